package main

// --sandbox auto, require and off, and how the level is reported.

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/results"
)

const unconfinedWarning = "WITHOUT A SANDBOX"

func TestTheLevelIsInTheLeaderboardAndTheRecord(t *testing.T) {
	t.Parallel()
	notes := map[results.Confinement]string{
		results.SandboxFull:  "Sandbox: full for mine;",
		results.SandboxBasic: "Sandbox: basic, without namespaces, for mine;",
		results.SandboxNone:  "Sandbox: none on this system, so unconfined, for mine;",
		results.SandboxOff:   "Sandbox: off, so unconfined, for mine;",
	}
	inSettings(t, append([]setting{{asUser, results.SandboxNone}}, fewSettings...), func(t *testing.T, s site) {
		s.need("python3")
		s.writePython("mine.py", "")
		s.writePython("ours.py", s.testSource("attempts.py")+`attempt("read a bot", lambda: read("mine.py"))`)
		board, stderr := s.play("mine.py", "ours=cmd:python3 ours.py", "hold:9", "--target", "5", "--out", "final.db")
		if warned := strings.Contains(stderr, unconfinedWarning); warned != (s.level == results.SandboxNone) {
			t.Errorf("warned is %t:\n%s", warned, stderr)
		}
		for name, level := range map[string]results.Confinement{"mine": s.level, "ours": results.SandboxCommand, "hold:9": ""} {
			recorded := s.askRecord("final.db", fmt.Sprintf("SELECT count(*) FROM bots WHERE name = '%s' AND sandbox = '%s'", name, level))
			if got := standingOf(t, board, name).Sandbox; got != level || recorded != 1 {
				t.Errorf("%s has the level %q, want %q, which is recorded %d times", name, got, level, recorded)
			}
		}
		if !s.verdicts("ours", 1)["read a bot"] {
			t.Error("a cmd: bot was confined")
		}
		wantPhrases(t, s.pigarena("show", "final.db").endsWith(t, 0).stdout, notes[s.level], "unconfined, as cmd: lines are, for ours")
	})
}

func TestRequireStartsOnlyIfEveryBotIsConfined(t *testing.T) {
	t.Parallel()
	settings := []setting{{asUser, results.SandboxFull}, {asUser, results.SandboxBasic}, {asUser, results.SandboxNone}, {asRoot, results.SandboxNone}}
	inSettings(t, settings, func(t *testing.T, s site) {
		s.need("python3")
		s.writePython("mine.py", `import sys; print("started", file=sys.stderr)`)
		require := func(bots ...string) outcome {
			return capture(s.arena(shortRun(append(bots, "--sandbox", "require", "--out", "final.db")...)...))
		}
		require("mine.py", "ours=cmd:python3 mine.py").endsWith(t, 2, "ours is a cmd: bot", "enter it as a file or folder")
		if !s.confined() {
			require("mine.py", "hold:9").endsWith(t, 2, "the sandbox is required", "Landlock", "Linux 5.13")
		}
		if _, err := os.Stat(s.path("final.db")); err == nil || s.log("mine")+s.log("ours") != "" {
			t.Error("a refused run left a record or started a bot")
		}
		bot := "mine.py"
		if !s.confined() {
			bot = "hold:5" // house bots need no sandbox
		}
		board, stderr := s.boardOf(require(bot, "hold:9"))
		wantNoFaults(t, board, stderr, 2)
		if strings.Contains(stderr, unconfinedWarning) {
			t.Errorf("a needless warning:\n%s", stderr)
		}
	})
}
