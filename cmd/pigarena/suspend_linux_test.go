package main

import (
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

// gambler says that it is pure, which only its whole table belies. It marks the start of that table's questions.
const gambler = `import json, random, sys, time
for n, line in enumerate(sys.stdin):
    m = json.loads(line)
    if m["type"] == "hello":
        random.seed(m["seed"])
        print('{"type":"ready","mode":"pure"}', flush=True)
    elif m["type"] == "decide":
        if n == 300 and m["game"] == 300:
            print("asked for a table", file=sys.stderr, flush=True)
            time.sleep(0.3)
        hold = random.random() < 0.5 if m["opponents"][0] - m["score"] > 37 else m["turn_total"] >= 12
        print(json.dumps({"id": m["id"], "action": "hold" if hold else "roll"}), flush=True)
`

func TestSuspendingTheArenaChangesNothing(t *testing.T) {
	long(t)
	t.Parallel()
	need(t, "python3")
	w := newWorkspace(t)
	mustWork(t, os.WriteFile(w.path("gambler.py"), []byte(gambler), 0o600))
	args := append([]string{"run", "gambler.py", "hold:10", "--target", "40", "--games", "100", "--seed", longSeed, "--no-record"}, patient...)
	want := w.pigarena(args...).endsWith(t, 0)

	var stdout, stderr strings.Builder
	cmd := w.command("pigarena", append(args, "--logs", "logs")...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	mustWork(t, cmd.Start())
	for began := time.Now(); ; time.Sleep(5 * time.Millisecond) {
		if log, _ := os.ReadFile(w.path("logs/gambler.log")); len(log) > 0 {
			break
		} else if time.Since(began) > time.Minute {
			t.Fatal("the table was never begun")
		}
	}
	mustWork(t, cmd.Process.Signal(syscall.SIGSTOP))
	time.Sleep(3 * time.Second) // past the grace for a policy
	mustWork(t, cmd.Process.Signal(syscall.SIGCONT))
	mustWork(t, cmd.Wait())
	if stdout.String() != want.stdout || stderr.String() != want.stderr || !strings.Contains(want.stderr, "says that it is pure") {
		t.Errorf("suspended, it printed:\n%s%s\nand otherwise:\n%s%s", &stderr, &stdout, want.stderr, want.stdout)
	}
}
