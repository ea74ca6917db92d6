package build

import (
	"bytes"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pigarena/pigarena/bots/internal/process"
)

// need skips a test whose program is not installed. In CI nothing may be skipped.
func need(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "" {
		t.Fatal("CI lacks " + program)
	} else if err != nil {
		t.Skip("needs " + program)
	}
}

func mustBuild(t *testing.T, b *Builder, f files) process.Command {
	t.Helper()
	program, err := b.Build(t.Context(), f.source(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { runtime.KeepAlive(program) }) // or its snapshot may be removed while the command runs
	return program.Command(512 << 20)
}

func outputOf(t *testing.T, program process.Command) string {
	t.Helper()
	var out, log bytes.Buffer
	if err := process.Run(t.Context(), program, time.Minute, &out, &log); err != nil {
		t.Fatalf("%v: %s", err, &log)
	}
	return strings.TrimSpace(out.String())
}

func goPrinting(text string) string {
	return "package main\nimport \"os\"\nfunc main() { for range 1 { os.Stdout.WriteString(\"" + text + "\") } }\n"
}

func TestBuildsAreCachedByContent(t *testing.T) {
	t.Parallel()
	cache := t.TempDir()
	first := mustBuild(t, &Builder{Cache: cache}, files{"a.go": goPrinting("one")})
	before, err := os.Stat(cache)
	if err != nil {
		t.Fatal(err)
	}
	again := mustBuild(t, &Builder{Cache: cache}, files{"renamed.go": goPrinting("one")})
	// Any build would make its work folder there.
	if after, err := os.Stat(cache); err != nil || !after.ModTime().Equal(before.ModTime()) || !slices.Equal(again.Args, first.Args) {
		t.Errorf("the same content was built again, as %q after %q (%v)", again.Args, first.Args, err)
	}
	changed := mustBuild(t, &Builder{Cache: cache}, files{"a.go": goPrinting("two")})
	if one, two := outputOf(t, first), outputOf(t, changed); one != "one" || two != "two" {
		t.Errorf("the two versions print %q and %q", one, two)
	}
	if entries, err := os.ReadDir(cache); len(entries) != 2 {
		t.Errorf("the cache holds %v (%v), want two builds", entries, err)
	}
}

func TestProgramsAsPeopleHandThemIn(t *testing.T) {
	t.Parallel()
	const (
		cMain    = "#include <stdio.h>\nconst char *word(void);\nint main(void) { puts(word()); }\n"
		cWord    = "const char *word(void) { return \"ok\"; }\n"
		javaMain = `public static void main(String[] a) { System.out.println("ok"); }`
	)
	for _, c := range []struct {
		name, tool string
		files      files
	}{
		{"a name like an option", "cc", files{"-o.C": "\uFEFF" + cMain + cWord}},
		{"an included source", "cc", files{"main.c": "#include \"word.c\"\n" + cMain, "word.c": cWord}},
		{"a second program", "cc", files{"main.c": cMain, "lib/word.c": cWord, "scratch.c": "int main() { return 1; }"}},
		{"the maths library", "cc", files{"a.c": "#include <math.h>\n#include <stdio.h>\nint main(int n, char **v) { if (cbrt(n) == 1) puts(\"ok\"); }"}},
		{"a name like a build constraint", "go", files{"_bot_plan9.go": goPrinting("ok")}},
		{"a module in a subfolder", "go", files{
			"bot/go.mod":       "module example.com/bot\ngo 1.22\n",
			"bot/cmd/x.go":     "package main\nimport \"example.com/bot/word\"\nfunc main() { word.Say() }\n",
			"bot/word/word.go": "package word\nimport \"os\"\nfunc Say() { os.Stdout.WriteString(\"ok\") }\n",
		}},
		{"a renamed class saved on Windows", "javac", files{"doe_42_Bot-1.java": "// by Zo\xeb\r\npackage my.pig;\r\npublic class Bot {" + javaMain + "}"}},
		{"a file that go build would skip", "go", files{"bot.go": "//go:build ignore\n\n" + goPrinting("ok")}},
		{"a helper class with a main of its own", "javac", files{
			"src/Main.java":   "class Main { public static void main(String[] a) { Helper.main(a); } }",
			"src/Helper.java": "class Helper {" + javaMain + "}",
		}},
		{"a main in a comment", "cc", files{"main.c": cMain, "word.c": cWord + "/*\nint main(void) { return 1; }\n*/"}},
		{"a data file", "python3", files{"main.py": "print(open('word.txt').read())", "word.txt": "ok"}},
		{"an ES module", "node", files{"main.mjs": `import { word } from "./word.mjs"; console.log(word)`, "word.mjs": `export const word = "ok"`}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			need(t, c.tool)
			if got := outputOf(t, mustBuild(t, &Builder{Cache: t.TempDir()}, c.files)); got != "ok" {
				t.Errorf("it prints %q", got)
			}
		})
	}
}

func TestACompileErrorIsQuotedAndNotCached(t *testing.T) {
	t.Parallel()
	for tool, f := range map[string]files{
		"go":    {"a.go": "package main\nfunc main() { missing++ }"},
		"cc":    {"a.c": "int main(void) { missing++; }"},
		"c++":   {"a.cpp": "int main() { missing++; }"},
		"javac": {"A.java": "class A { public static void main(String[] a) { missing++; } }"},
	} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			need(t, tool)
			b := &Builder{Cache: t.TempDir()}
			_, err := b.Build(t.Context(), f.source(t))
			wantFault(t, err, "does not compile")
			wantFault(t, err, "missing")
			if entries, err := os.ReadDir(b.Cache); len(entries) > 0 || err != nil {
				t.Errorf("the cache holds %v (%v)", entries, err)
			}
		})
	}
}

func TestPythonIsBufferedEverywhereAndLeavesNoLitter(t *testing.T) {
	need(t, "python3")
	t.Setenv("PYTHONUNBUFFERED", "1")
	program := mustBuild(t, &Builder{}, files{"main.py": "import sys, other\nprint(sys.stdout.write_through, hash('pig'))", "other.py": ""})
	if first, second := outputOf(t, program), outputOf(t, program); first != second || !strings.HasPrefix(first, "False") {
		t.Errorf("two runs print %q and %q", first, second)
	}
	if entries, err := os.ReadDir(program.Dir); len(entries) != 2 {
		t.Errorf("the bot's folder holds %v (%v)", entries, err)
	}
}
