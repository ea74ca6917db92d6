package bots_test

// Secrets inside a folder that a bot may read.

import (
	"os"
	"testing"

	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

func TestSecretsStayClosedInsideASharedFolder(t *testing.T) {
	t.Parallel()
	inSettings(t, some(2, everySetting), func(_ *testing.T, s site) {
		s.need("python3")
		s.write("data/table.txt", "shared")
		s.write("seed.txt", longSeed)
		s.write("runs/old.db", "an earlier record")
		s.write("cache/builds/old/bot", "a rival's build")
		s.writePython("class/rival.py", "")
		s.writePython("class/folder/bot.py", "")
		s.check(os.Symlink("class/rival.py", s.path("shortcut")))
		s.writePython("class/snoop.py", s.testSource("attempts.py")+`
read("data/table.txt")
attempt("write to the shared folder", lambda: write("data/table.txt"))
for path in "class/rival.py class/folder/bot.py shortcut seed.txt runs/old.db cache/builds/old/bot".split():
    attempt("read " + path, lambda: read(path))`)
		secrets := []string{s.path("seed.txt"), s.path("runs")}
		s.play(contest{Field: "class", AllowRead: []string{s.dir}, Secrets: secrets, Tables: 2}).wantNoFaults(3)
		s.wantStopped(s.verdicts("snoop", 7))
	})
}

func TestAFolderThatHoldsASecretStillServesImports(t *testing.T) {
	t.Parallel()
	inSettings(t, some(1, fewSettings), func(_ *testing.T, s site) {
		s.need("python3")
		// A student's own folder, with runs/ and the logs inside.
		s.write("strategy.py", s.testdata("honest/folders/python/strategy.py"))
		s.write("main.py", s.honest("folders/python/player.py", protocol.Sequential))
		c := contest{Secrets: []string{s.path("runs"), s.path("logs")}}
		s.mkdir("runs")
		s.play(c, "mine=.", "hold:9").wantNoFaults(2)

		s.writePython("class/ada.py", "import sys\nsys.path.append('"+s.dir+"')\nimport strategy")
		c.AllowRead = []string{s.dir}
		s.play(c, "class/ada.py", "hold:9").wantNoFaults(2)
	})
}

func TestAnEntryCannotBeALinkToARival(t *testing.T) {
	t.Parallel()
	s := newSite(t, setting{asSelf, results.SandboxBasic})
	s.need("python3")
	s.writePython("class/ada.py", "")
	s.writePython("elsewhere/bo.py", "")
	s.check(os.Symlink("../elsewhere/bo.py", s.path("class/bo.py")),
		os.Symlink("ada.py", s.path("class/eve.py")), os.Symlink(".", s.path("class/mallory")), os.Symlink("..", s.path("class/trudy")))
	got := s.play(contest{Field: "class"})
	got.wantNoFaults(2)
	for _, name := range []string{"eve", "mallory", "trudy"} {
		got.wantExcluded(name, "link")
	}
}
