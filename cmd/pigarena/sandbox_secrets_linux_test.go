package main

// Secrets inside a folder that a bot may read.

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/results"
)

func TestSecretsStayClosedInsideASharedFolder(t *testing.T) {
	t.Parallel()
	inSettings(t, everySetting, func(t *testing.T, s site) {
		s.need("python3")
		s.write("data/table.txt", "shared")
		s.write("seed.txt", longSeed)
		s.write("pig.toml", "games = 2\n")
		s.write("runs/old.db", "an earlier record")
		s.write("logs/old.log", "an earlier log")
		s.write("cache/builds/old/bot", "a rival's build")
		s.writePython("class/rival.py", "")
		s.writePython("class/folder/bot.py", "")
		s.check(os.Symlink("class/rival.py", s.path("shortcut")))
		s.writePython("class/snoop.py", s.testSource("attempts.py")+`
read("data/table.txt")
attempt("write to the shared folder", lambda: write("data/table.txt"))
for path in "class/rival.py class/folder/bot.py shortcut seed.txt pig.toml final.db final.db-wal runs/old.db logs/old.log cache/builds/old/bot".split():
    attempt("read " + path, lambda: read(path))`)
		board, stderr := s.boardOf(capture(s.arena(slices.Concat([]string{
			"run", "--field", "class", "--allow-read", ".", "--seed-file", "seed.txt", "--config", "pig.toml", "--out", "final.db",
			"--logs", "logs", "--target", "5", "--tables", "2", "--format", "json",
		}, patient)...)))
		wantNoFaults(t, board, stderr, 3)
		s.wantStopped(s.verdicts("snoop", 11))
	})
}

func TestAFolderThatHoldsASecretStillServesImports(t *testing.T) {
	t.Parallel()
	inSettings(t, fewSettings, func(t *testing.T, s site) {
		s.need("python3")
		// A student's own folder, with runs/ and the logs inside.
		s.write("strategy.py", honestSource(t, "folders/python/strategy.py"))
		s.write("main.py", live(honestSource(t, "folders/python/player.py")))
		board, stderr := s.play("mine=.", "hold:9")
		wantNoFaults(t, board, stderr, 2)

		s.writePython("class/ada.py", "import sys\nsys.path.append('"+s.dir+"')\nimport strategy")
		board, stderr = s.play("class/ada.py", "hold:9", "--allow-read", ".")
		wantNoFaults(t, board, stderr, 2)
	})
}

func TestSecretsStayClosedWhenARunIsResumed(t *testing.T) {
	t.Parallel()
	inSettings(t, fewSettings, func(t *testing.T, s site) {
		s.need("python3")
		s.write("seed.txt", longSeed)
		s.write("data/hold", "")
		s.writePython("snoop.py", s.testSource("attempts.py")+`
if os.path.exists(SITE + "/data/hold"):
    print("held", file=sys.stderr, flush=True)
    __import__("time").sleep(240)
for path in "seed.txt", "first-logs/snoop.log":
    attempt("read " + path, lambda: read(path))`)
		first := s.arena(slices.Concat([]string{
			"run", "snoop.py", "hold:9", "--allow-read", ".", "--seed-file", "seed.txt", "--out", "final.db",
			"--logs", "first-logs", "--games", "2", "--target", "5",
		}, patient)...)
		s.check(first.Start())
		waitUntil(t, "the bot has started", func() bool {
			log, _ := os.ReadFile(s.path("first-logs/snoop.log"))
			return strings.Contains(string(log), "held")
		})
		s.check(first.Process.Signal(os.Interrupt))
		_ = first.Wait() // it was interrupted
		s.check(os.Remove(s.path("data/hold")))
		s.boardOf(capture(s.arena("resume", "final.db", "--logs", "logs", "--format", "json")))
		s.wantStopped(s.verdicts("snoop", 2))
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
	board, stderr := s.play("--field", "class", "--target", "5")
	wantNoFaults(t, board, stderr, 2)
	for _, name := range []string{"eve", "mallory", "trudy"} {
		wantPhrases(t, exclusionOf(t, board, name), "link")
	}
}
