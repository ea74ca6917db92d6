package bots_test

// Bots in every language, entered as files, folders and executables.

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
)

func (w workspace) testdata(name string) string {
	w.t.Helper()
	source, err := os.ReadFile(filepath.Join("testdata", name))
	w.check(err)
	return string(source)
}

// honest returns the source of a bot that plays as score-base. Only a sequential one's process plays every game.
func (w workspace) honest(name string, mode protocol.Mode) string {
	w.t.Helper()
	return strings.ReplaceAll(w.testdata("honest/"+name), "pure", string(mode))
}

// wantScoreBase checks that the bots of these names, and any others, played exactly as score-base would have.
func (w workspace) wantScoreBase(got outcome, names []string, others ...string) {
	w.t.Helper()
	got.wantNoFaults(len(names) + len(others))
	for _, name := range names {
		others = append(others, name+"=score-base")
	}
	got.wantGamesOf(w.play(contest{Rules: got.Rules, Games: got.TableGames}, others...), "score-base")
}

// thirtyGames has a target that is far enough for every branch of score-base.
var thirtyGames = contest{Rules: pig.Rules{Target: 45}, Games: 30}

func TestPythonJavaScriptAndCPlayEachOtherInEveryMode(t *testing.T) {
	t.Parallel()
	need(t, "python3", "node", "cc")
	files := []string{"in_python.py", "in_javascript.js", "in_c.c"}
	for _, modes := range some(1, []string{"pure interleaved sequential", "sequential sequential sequential", "interleaved interleaved interleaved", "pure pure pure"}) {
		t.Run(modes, func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t)
			var names []string
			for i, mode := range strings.Fields(modes) {
				w.write(files[i], w.honest("files/"+files[i], protocol.Mode(mode)))
				names = append(names, strings.TrimSuffix(files[i], filepath.Ext(files[i])))
			}
			w.wantScoreBase(w.play(thirtyGames, files...), names)
		})
	}
}

func TestEveryLanguageAsAFileAndAsAFolder(t *testing.T) {
	t.Parallel()
	for _, c := range some(2, []struct{ tool, file, folder string }{
		{"python3", "in_python.py", "python"},
		{"node", "in_javascript.js", "javascript"},
		{"javac", "InJava.java", "java"},
		{"cc", "in_c.c", "c"},
		{"c++", "in_cpp.cpp", "cpp"},
		{"go", "in_go.go", "go"},
	}) {
		t.Run(c.folder, func(t *testing.T) {
			t.Parallel()
			need(t, c.tool)
			w := newWorkspace(t)
			w.write(c.file, w.honest("files/"+c.file, protocol.Pure))
			w.check(os.CopyFS(w.path(c.folder), os.DirFS("testdata/honest/folders/"+c.folder)))
			// These rules use every field of a request.
			got := w.play(contest{Rules: pig.Rules{Target: 45, Players: 3, FinalRound: true}, Games: 30}, c.file, c.folder, "hold:9")
			w.wantScoreBase(got, []string{strings.TrimSuffix(c.file, filepath.Ext(c.file)), c.folder}, "hold:9")
		})
	}
}

func TestAFieldOfFilesFoldersAndExecutables(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	need(t, "go")
	w := newWorkspace(t)
	source, executable := w.honest("files/in_go.go", protocol.Pure), "class/cyd"
	if runtime.GOOS == "windows" {
		executable += ".exe"
	}
	w.write("class/ada.go", source)
	w.write("class/bo b/src/solution.go", source)
	w.write("class/bo b/README.md", "My bot")
	for _, clutter := range []string{".DS_Store", "._ada.go", "__MACOSX/ada.go", "Thumbs.db"} {
		w.write("class/"+clutter, "clutter")
	}
	w.wantStatus(0, w.command("go", "build", "-trimpath", "-o", executable, "class/ada.go"))
	w.write("class/dee.go", "package main\n\nfunc main() { undefinedName() }\n")
	c := thirtyGames
	c.Field = "class"
	got := w.play(c)
	w.wantScoreBase(got, []string{"ada", "bo b", "cyd"})
	got.wantExcluded("dee", "does not compile", "undefinedName", "mend the first error")
	if len(got.Excluded) != 1 {
		t.Errorf("excluded %+v, want dee alone", got.Excluded)
	}
}

func TestTheRightFilesRunUnderDistinctNames(t *testing.T) {
	t.Parallel()
	need(t, "python3")
	w := newWorkspace(t)
	holdAt := func(total string) string {
		return strings.ReplaceAll(w.honest("files/in_python.py", protocol.Interleaved), "holds(message, target)", `message["turn_total"] >= `+total)
	}
	w.write("my", "#!/bin/sh\nexit 1\n")
	w.write("my bot/a.py", holdAt("5"))
	w.write("a/bot.py", holdAt("10"))
	w.write("b/bot.py", holdAt("15"))
	if w.command("python3", "-P", "-c", "").Run() == nil { // an older Python cannot be kept from importing it
		w.write("b/json.py", "raise SystemExit('a classmate took the name of a standard module')")
	}
	got := w.play(contest{Games: 40}, "b/bot.py", "my bot/a.py", "a/bot.py")
	got.wantGamesOf(w.play(contest{Games: 40}, "a=hold:5", "a/bot=hold:10", "b/bot=hold:15"), "the right files and names")
}
