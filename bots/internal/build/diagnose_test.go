package build

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/results"
)

func TestAFailureToStartIsNamedForWhatItIs(t *testing.T) {
	t.Parallel()
	const game, asItWas = "is a game for a person", "as it was"
	for _, c := range []struct {
		file, code string
		erred      bool
		says       string
	}{
		{"a.py", "print('Hello. Get ready.')\naction = input('Type: ')\nif action.lower() == 'hold': 1", false, game},
		{"a.js", `rl.question("Roll again? ", (action) => action.trim())`, false, game},
		{"a.cpp", "int main() { std::cin >> again; }", false, game},
		{"a.py", "print('Hello')", false, "has no function called choose in a.py"},
		{"a.py", "def show(): pass\ndef chose(): pass", false, "if chose() is the strategy"},
		{"a.py", "class A:\n  def choose(self): pass", false, "with no self"},
		{"a.py", "x = 1\nprint(‘hold’)", true, "line 2 of a.py has a word processor's curly quote, ‘"},
		{"a.py", "print('“hold”' + 1) # it’s", true, asItWas},
		{"a.py", "input()\nprint('READY')", false, asItWas},
		{"a.py", "import json\nask = json.loads(input())", false, asItWas},
		{"a.py", "import kit\ndef choose(): input()\nkit.serve(choose)", false, asItWas},
		{"a.py", "input()\ndef choose(): pass", true, asItWas},
	} {
		s := files{c.file: c.code}.source(t)
		program := Program{Language: s.entry.Language, source: s}
		got := program.Explain(&results.Fault{Message: asItWas, Output: c.file}, c.erred)
		if !strings.Contains(got.Error(), c.says) || (c.says == asItWas && got.Advice != "") {
			t.Errorf("%q: got %v, want %q", c.code, got, c.says)
		}
	}
}

func TestAnotherLanguageIsNamed(t *testing.T) {
	t.Parallel()
	_, err := files{"Pig/Pig.csproj": "", "Pig/Program.CS": "", "bot.txt": ""}.source(t).Entry()
	wantFault(t, err, "is written in C# (Pig/Program.CS)")
}

func TestAScriptWithWindowsLineEndsIsNamed(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("it has no #! scripts")
	}
	dir := files{"run": "#!/bin/sh\r\nexec ./pig\r\n"}.folder(t)
	if err := os.Chmod(filepath.Join(dir, "run"), 0o700); err != nil {
		t.Fatal(err)
	}
	source, err := Inspect(dir)
	if err == nil {
		_, err = (&Builder{}).Build(t.Context(), source)
	}
	wantFault(t, err, "is a script with Windows line ends")
}

func TestTheLinkerSaysWhatIsMissing(t *testing.T) {
	t.Parallel()
	need(t, "cc")
	for code, says := range map[string]string{
		"int plan(void);\nint main(void) { return plan(); }": "plan",
		"int chooses(void) { return 1; }":                    "if chooses() is the strategy",
	} {
		_, err := (&Builder{Cache: t.TempDir()}).Build(t.Context(), files{"a.c": code}.source(t))
		wantFault(t, err, says)
	}
}
