package main

// The sandbox on workers.

import (
	"fmt"
	"os"
	"testing"

	landlocksys "github.com/landlock-lsm/go-landlock/landlock/syscall"

	"github.com/pigarena/pigarena/results"
)

func TestClusterWorkersConfineBotsByDefault(t *testing.T) {
	t.Parallel()
	if _, err := landlocksys.LandlockGetABIVersion(); err != nil && os.Getenv("CI") == "" {
		t.Skip("needs Landlock")
	}
	need(t, "python3")
	l := newLab(t)
	l.write("private.txt", "the worker's own")
	// It plays only where it cannot read the file.
	l.write("nosy.py", fmt.Sprintf("try:\n    open(%q)\n    raise SystemExit('read it')\nexcept OSError:\n    pass\n", l.path("private.txt"))+honestSource(t, "files/in_python.py"))
	run, local := l.plan("nosy.py", "hold:8", "hold:9", "--games", "20", "--no-record")

	careless := l.bareWorker(nil, "--hub", l.workerToken, "--sandbox", "off")
	unconfined, _ := l.leaderboard(append(run, "--hub", l.organiserToken)...)
	wantPhrases(t, exclusionOf(t, unconfined, "nosy"), "read it")

	strict := l.organise(append(run, "--sandbox", "require")...)
	careless.says("the organiser requires the sandbox")
	careless.stop(os.Interrupt)
	l.bareWorker(nil, "--hub", l.workerToken)
	for _, board := range []results.Leaderboard{strict.finishesAs(local), l.organise(run...).finishesAs(local)} {
		if level := standingOf(t, board, "nosy").Sandbox; level != standingOf(t, local, "nosy").Sandbox {
			t.Errorf("the bot's level is %q, unlike in a local run", level)
		}
	}
}
