package main

// The figures of docs/speed.md. Each benchmark takes medians itself, so run it once: -benchtime 1x.

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

var compiledPair = []string{"a=cmd:pigarena bot hold:20 --mode interleaved", "b=cmd:pigarena bot hold:20 --mode interleaved"}

// timed returns the seconds that a command takes, which must succeed.
func (w workspace) timed(args ...string) float64 {
	return seconds(func() {
		if got := w.pigarena(args...); got.status != 0 {
			w.t.Fatalf("pigarena %q: %s", args, got.stderr)
		}
	})
}

// recordedDecisions counts the decisions of a record's only table, to the byte.
func recordedDecisions(w workspace, name string) float64 {
	file, err := store.Open(w.path(name))
	mustWork(w.t, err)
	defer func() { mustWork(w.t, file.Close()) }()
	record, err := file.Record()
	mustWork(w.t, err)
	bits := 0
	for _, round := range record.Matches[0].Rounds {
		batches, err := file.Batches(record.Matches[0].Table, round.FirstDeal)
		mustWork(w.t, err)
		for _, batch := range batches {
			bits += 8 * len(batch.Decisions)
		}
	}
	return float64(bits)
}

func BenchmarkInterleavedAgainstLockStep(b *testing.B) {
	b.ReportMetric(median(func() float64 {
		w := newWorkspace(b)
		took := w.timed(append([]string{"run", "--games", "200000", "--out", "r.db"}, compiledPair...)...)
		return recordedDecisions(w, "r.db") / took / lockStep(w, "pigarena", "bot", "hold:20")
	}), "x-lock-step")
}

func BenchmarkMemoryOfTenMillionGames(b *testing.B) {
	for name, field := range map[string][]string{"tables": {"hold:20", "keep-pace"}, "live": {"rolls:5", "random"}} {
		cmd := newWorkspace(b).command("pigarena", append([]string{"run", "--games", "10000000"}, field...)...)
		mustWork(b, cmd.Run())
		b.ReportMetric(float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)*1024/1e6, "MB-"+name)
	}
}

func BenchmarkRecording(b *testing.B) {
	var tables []string
	for total := 10; total < 40; total++ {
		tables = append(tables, fmt.Sprint("hold:", total))
	}
	for name, args := range map[string][]string{"tables": append(tables, "--games", "4000"), "live": append(compiledPair[:2:2], "--games", "100000")} {
		var bytesPerGame, verifying []float64
		b.ReportMetric(median(func() float64 {
			w := newWorkspace(b)
			without := w.timed(append([]string{"run", "--no-record"}, args...)...)
			with := w.timed(append([]string{"run", "--out", "r.db"}, args...)...)
			info, err := os.Stat(w.path("r.db"))
			mustWork(b, err)
			board, _ := w.leaderboard("show", "r.db")
			games := float64(board.Tables * board.TableGames)
			bytesPerGame = append(bytesPerGame, float64(info.Size())/games)
			fromTables := with
			if name == "live" {
				fromTables = w.timed("run", "hold:20", "medium", "--games", "100000", "--out", "t.db")
			}
			verifying = append(verifying, w.timed("verify", "r.db")/fromTables)
			return with / without
		}), "x-unrecorded-"+name)
		b.ReportMetric(middle(bytesPerGame), "B/game-"+name)
		b.ReportMetric(middle(verifying), "verify/tables-"+name)
	}
}

func BenchmarkSolver(b *testing.B) {
	const pairings = 1000
	entrants, err := bots.Open(b.Context(), []bots.Spec{{House: "optimal"}, {House: "keep-pace"}}, bots.Options{})
	mustWork(b, err)
	entries, err := arena.Tournament{Settings: results.NewSettings(pig.Standard(), "speed"), Entrants: entrants}.Admit(b.Context())
	mustWork(b, err)
	var turns []*solver.Turns
	for _, entry := range entries {
		policy, err := solver.ReadPolicy(pig.Standard(), entry.Policy)
		mustWork(b, err)
		turns = append(turns, policy.Turns())
	}
	b.ReportMetric(median(func() float64 {
		return seconds(func() {
			for range pairings {
				solver.Pair(turns[0], turns[1])
			}
		}) / pairings / bareGame()
	}), "games/pairing")
	// A whole process, as this one has the solution cached.
	w := newWorkspace(b)
	b.ReportMetric(median(func() float64 { return w.timed("solve", "--at", "0,0,0") / bareGame() }), "games/solve")
}

func BenchmarkConfinement(b *testing.B) {
	need(b, "cc", "python3")
	source := func(name string) string {
		path, err := filepath.Abs(filepath.Join("testdata", "speed", name))
		mustWork(b, err)
		return path
	}
	launch := map[bots.Sandbox]func() float64{}
	for _, sandbox := range []bots.Sandbox{bots.SandboxRequire, bots.SandboxOff} {
		entrants, err := bots.Open(b.Context(), []bots.Spec{{Path: source("bulk.c")}}, bots.Options{Sandbox: sandbox})
		mustWork(b, err)
		launch[sandbox] = func() float64 {
			const launches = 100
			return seconds(func() {
				for range launches {
					player, err := entrants[0].Launcher.Launch(b.Context(), protocol.Hello{Rules: pig.Standard()}, results.NewSettings(pig.Standard(), "").Limits)
					mustWork(b, err)
					player.Close()
				}
			}) / launches
		}
	}
	b.ReportMetric(median(func() float64 { return 1000 * (launch[bots.SandboxRequire]() - launch[bots.SandboxOff]()) }), "ms/launch")

	w := newWorkspace(b)
	for name, games := range map[string]string{"bulk.c": "200000", "plain.py": "10000"} {
		run := func(sandbox string) float64 {
			return w.timed("run", "a="+source(name), "b="+source(name), "--games", games, "--seed", "speed", "--no-record", "--sandbox", sandbox)
		}
		b.ReportMetric(median(func() float64 { return run("require") / run("off") }), "x-unconfined-"+name)
	}
}
