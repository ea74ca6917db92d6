package bots_test

// The choices auto, require and off, and how the level is reported.

import (
	"strings"
	"testing"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/results"
)

const unconfinedWarning = "WITHOUT A SANDBOX"

func TestTheLevelIsInTheLeaderboard(t *testing.T) {
	t.Parallel()
	inSettings(t, some(4, append([]setting{{asUser, results.SandboxNone}}, fewSettings...)), func(t *testing.T, s site) {
		s.need("python3")
		s.writePython("mine.py", "")
		s.writePython("ours.py", s.testSource("attempts.py")+`attempt("read a bot", lambda: read("mine.py"))`)
		got := s.play(contest{}, "mine.py", "ours=cmd:python3 ours.py", "hold:9")
		if warned := strings.Contains(got.Warnings, unconfinedWarning); warned != (s.level == results.SandboxNone) {
			t.Errorf("warned is %t:\n%s", warned, got.Warnings)
		}
		for name, level := range map[string]results.Confinement{"mine": s.level, "ours": results.SandboxCommand, "hold:9": ""} {
			if stated := got.standing(name).Sandbox; stated != level {
				t.Errorf("%s has the level %q, want %q", name, stated, level)
			}
		}
		if !s.verdicts("ours", 1)["read a bot"] {
			t.Error("a cmd: bot was confined")
		}
	})
}

func TestRequireStartsOnlyIfEveryBotIsConfined(t *testing.T) {
	t.Parallel()
	settings := []setting{{asUser, results.SandboxFull}, {asUser, results.SandboxNone}, {asUser, results.SandboxBasic}, {asRoot, results.SandboxNone}}
	inSettings(t, some(2, settings), func(t *testing.T, s site) {
		s.need("python3")
		s.writePython("mine.py", `import sys; print("started", file=sys.stderr)`)
		required := contest{Sandbox: bots.SandboxRequire}
		refusal := func(specs ...string) string {
			cmd := s.arena(required, specs...)
			output, err := cmd.CombinedOutput()
			if cmd.ProcessState.ExitCode() != statusUnconfined {
				t.Errorf("want ErrUnconfined, got %v: %s", err, output)
			}
			return string(output)
		}
		wantPhrases(t, refusal("mine.py", "ours=cmd:python3 mine.py"), "ours is a cmd: bot", "enter it as a file or folder")
		if !s.confined() {
			wantPhrases(t, refusal("mine.py", "hold:9"), "the sandbox is required", "Landlock", "Linux 5.13")
		}
		if s.log("mine")+s.log("ours") != "" {
			t.Error("a refused run started a bot")
		}
		bot := "mine.py"
		if !s.confined() {
			bot = "hold:5" // house bots need no sandbox
		}
		got := s.play(required, bot, "hold:9")
		got.wantNoFaults(2)
		if strings.Contains(got.Warnings, unconfinedWarning) {
			t.Errorf("a needless warning:\n%s", got.Warnings)
		}
	})
}
