package main

// What a cluster gains and costs. Run each benchmark once: -benchtime 1x.

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"testing"
)

// benchRun enters that many copies of a command, and keeps a record as a real run would.
func (l *lab) benchRun(copies int, command string, flags ...string) []string {
	run := slices.Concat([]string{"run", "--seed", longSeed}, patientLimits, flags)
	for i := range copies {
		run = append(run, fmt.Sprintf("bot%d=cmd:%s", i, command))
	}
	return slices.Clip(run)
}

// Whole runs are timed: connecting and admission too. Eleven bots make 110 batches,
// long enough that starting processes does not fill a small machine.
func BenchmarkEightWorkers(b *testing.B) {
	l := newLab(b)
	run := l.benchRun(11, "testbot --delay 5ms", "--target", "12", "--games", "52", "--hub", l.organiserToken)
	l.worker()
	l.timed("run", "random", "hold:8", "--games", "2", "--hub", l.organiserToken) // makes the queue
	one := l.timed(run...)
	for range 7 {
		l.worker()
	}
	eight := median(func() float64 { return l.timed(run...) })
	b.ReportMetric(one, "s-one-worker")
	b.ReportMetric(one/eight, "x-one-worker")
}

// The hub, the organiser and the worker share the cores that the local run has to itself.
func BenchmarkHubOverhead(b *testing.B) {
	l, slots := newLab(b), strconv.Itoa(min(runtime.GOMAXPROCS(0), 4))
	need(b, "python3")
	l.write("thinker.py", thinkingBot)
	run := l.benchRun(4, "python3 thinker.py", "--games", "100")
	l.bareWorker(nil, "--hub", l.workerToken, "--workers", slots, "--allow-commands")
	l.timed("run", "random", "hold:8", "--games", "2", "--hub", l.organiserToken) // makes the queue
	b.ReportMetric(median(func() float64 {
		return l.timed(append(run, "--hub", l.organiserToken)...) / l.timed(append(run, "--workers", slots)...)
	}), "x-local")
}

// thinkingBot computes for a fixed part of a millisecond before each move.
const thinkingBot = `import json, sys
for line in sys.stdin:
    m = json.loads(line)
    if m["type"] == "hello":
        print(json.dumps({"type": "ready", "mode": "interleaved"}), flush=True)
    elif m["type"] == "decide":
        sum(range(20000))
        print(json.dumps({"id": m["id"], "action": "hold" if m["turn_total"] >= 20 else "roll"}), flush=True)
`
