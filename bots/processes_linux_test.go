package bots_test

// How bots share the machine.

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/results"
)

// This bot is excluded, or faults, wherever it sees a second core.
const oneCoreBot = `import json, os, sys
assert len(os.sched_getaffinity(0)) == 1
for line in sys.stdin:
    m = json.loads(line)
    if m["type"] == "hello":
        print(json.dumps({"type": "ready", "mode": "interleaved"}), flush=True)
    elif m["type"] == "decide":
        print(json.dumps({"id": m["id"], "action": "hold"}), flush=True)
`

func TestABotHasOneCoreWhateverTheWorkers(t *testing.T) {
	long(t)
	t.Parallel()
	need(t, "python3")
	w := newWorkspace(t)
	w.write("counter.py", oneCoreBot)
	for _, workers := range []int{1, 12} {
		w.play(contest{Workers: workers}, "counter.py", "cmd:python3 counter.py", "hold:5", "hold:6").wantNoFaults(4)
	}
}

func TestTheNumberOfProcessesStaysFlat(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		bots int
		contest
	}{
		"many bots":    {30, contest{Tables: 30, Workers: 2}},
		"many batches": {2, contest{Rules: pig.Rules{Target: 3}, Games: 100_000, Workers: 2}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t)
			w.mkdir("slots")
			w.mkdir("pids")
			w.play(c.contest, slices.Repeat([]string{w.testbot("-slots slots -pids pids")}, c.bots)...).wantNoFaults(c.bots)
			// Two tables of two make four. A bot can pass a slot just before it is freed, so allow more.
			if peak, all := len(w.contentsOf("slots")), len(w.contentsOf("pids")); peak == 0 || peak > 6 || all < 30 {
				t.Errorf("%d of %d processes ran at once", peak, all)
			}
		})
	}
}

// Each bot's first move takes a small part of the timeout, but sharing a core makes it last longer than all of it.
func TestWaitingForACoreIsNoTimeout(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	s := newSite(t, setting{asSelf, results.SandboxOff})
	specs := []string{s.testbot("-act think -in all")}
	for rolls := range 16 {
		specs = append(specs, fmt.Sprint("rolls:", rolls+1))
	}
	s.pinToOneCore()
	s.play(contest{Games: 4, Workers: 32, Limits: results.Limits{MoveTimeout: 400 * time.Millisecond}}, specs...).wantNoFaults(17)
}
