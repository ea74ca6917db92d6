package main

import (
	"slices"
	"testing"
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
	t.Parallel()
	need(t, "python3")
	w := newWorkspace(t)
	w.write("counter.py", oneCoreBot)
	run := slices.Concat([]string{"run", "counter.py", "cmd:python3 counter.py", "hold:5", "hold:6", "--games", "4", "--target", "12", "--no-record"}, patient)
	for _, workers := range []string{"1", "12"} {
		board, stderr := w.leaderboard(slices.Concat(run, []string{"--workers", workers})...)
		faults := int64(len(board.Excluded))
		for _, standing := range board.Standings {
			faults += standing.Faults
		}
		if faults > 0 {
			t.Errorf("with %s workers:\n%s", workers, stderr)
		}
	}
}
