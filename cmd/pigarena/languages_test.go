package main

// Bots in every language, entered as files, folders and executables.

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// honestBot returns the absolute path of something under testdata/bots.
func honestBot(t testing.TB, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("testdata", "bots", name))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func honestSource(t testing.TB, name string) string {
	t.Helper()
	source, err := os.ReadFile(honestBot(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

// wantScoreBase checks that the bots, under these names, play exactly as score-base does.
func (w workspace) wantScoreBase(names, bots []string, flags ...string) {
	w.t.Helper()
	common := slices.Concat([]string{"run", "--games", "30", "--target", "45", "--seed", longSeed, "--no-record"}, patient, flags)
	board, stderr := w.leaderboard(slices.Concat(common, bots)...)
	for _, name := range names {
		standingOf(w.t, board, name)
		common = append(common, name+"=score-base")
	}
	if house, _ := w.leaderboard(common...); board.Digest != house.Digest {
		w.t.Errorf("%q do not play as score-base: %+v\n%s", bots, board.Standings, stderr)
	}
}

func TestPythonJavaScriptAndCPlayEachOtherInEveryMode(t *testing.T) {
	t.Parallel()
	need(t, "python3", "node", "cc")
	files := []string{"in_python.py", "in_javascript.js", "in_c.c"}
	for _, modes := range []string{"sequential sequential sequential", "interleaved interleaved interleaved", "pure pure pure", "pure interleaved sequential"} {
		t.Run(modes, func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t)
			var names []string
			for i, mode := range strings.Fields(modes) {
				w.write(files[i], strings.ReplaceAll(honestSource(t, "files/"+files[i]), "pure", mode))
				names = append(names, strings.TrimSuffix(files[i], filepath.Ext(files[i])))
			}
			w.wantScoreBase(names, files)
		})
	}
}

func TestEveryLanguageAsAFileAndAsAFolder(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ tool, file, folder string }{
		{"python3", "in_python.py", "python"},
		{"node", "in_javascript.js", "javascript"},
		{"javac", "InJava.java", "java"},
		{"cc", "in_c.c", "c"},
		{"c++", "in_cpp.cpp", "cpp"},
		{"go", "in_go.go", "go"},
	} {
		t.Run(c.folder, func(t *testing.T) {
			t.Parallel()
			need(t, c.tool)
			names := []string{strings.TrimSuffix(c.file, filepath.Ext(c.file)), c.folder}
			bots := []string{honestBot(t, "files/"+c.file), honestBot(t, "folders/"+c.folder)}
			// These rules use every field of a request.
			newWorkspace(t).wantScoreBase(names, bots, "hold:9", "--players", "3", "--final-round")
		})
	}
}

func TestAFieldOfFilesFoldersAndExecutables(t *testing.T) {
	t.Parallel()
	need(t, "go")
	w := newWorkspace(t)
	source, executable := honestSource(t, "files/in_go.go"), "class/cyd"
	if runtime.GOOS == "windows" {
		executable += ".exe"
	}
	w.write("class/ada.go", source)
	w.write("class/bo b/src/solution.go", source)
	w.write("class/bo b/README.md", "My bot")
	for _, clutter := range []string{".DS_Store", "._ada.go", "__MACOSX/ada.go", "Thumbs.db"} {
		w.write("class/"+clutter, "clutter")
	}
	if got := capture(w.command("go", "build", "-trimpath", "-o", executable, "class/ada.go")); got.status != 0 {
		t.Fatal(got.stderr)
	}
	w.wantScoreBase([]string{"ada", "bo b", "cyd"}, []string{"--field", "class"})

	w.write("class/dee.go", "package main\n\nfunc main() { undefinedName() }\n")
	board, _ := w.leaderboard("run", "--field", "class", "--games", "2", "--target", "10", "--no-record")
	wantPhrases(t, exclusionOf(t, board, "dee"), "does not compile", "undefinedName", "mend the first error")
	if len(board.Excluded) != 1 {
		t.Errorf("excluded %+v, want dee alone", board.Excluded)
	}
}

func TestTheRightFilesRunUnderDistinctNames(t *testing.T) {
	t.Parallel()
	need(t, "python3")
	w := newWorkspace(t)
	holdAt := func(total string) string {
		return strings.ReplaceAll(honestSource(t, "files/in_python.py"), "holds(message, target)", `message["turn_total"] >= `+total)
	}
	w.write("my", "#!/bin/sh\nexit 1\n")
	w.write("my bot/a.py", holdAt("5"))
	w.write("a/bot.py", holdAt("10"))
	w.write("b/bot.py", holdAt("15"))
	if capture(w.command("python3", "-P", "-c", "")).status == 0 { // an older Python cannot be kept from importing it
		w.write("b/json.py", "raise SystemExit('a classmate took the name of a standard module')")
	}
	common := []string{"run", "--games", "40", "--target", "20", "--seed", longSeed, "--no-record"}
	board, stderr := w.leaderboard(append(common, "b/bot.py", "my bot/a.py", "a/bot.py")...)
	if house, _ := w.leaderboard(append(common, "a=hold:5", "a/bot=hold:10", "b/bot=hold:15")...); board.Digest != house.Digest {
		t.Errorf("wrong files or names: %+v\n%s", board.Standings, stderr)
	}
}
