package ladder

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/measure"
	"github.com/pigarena/pigarena/results"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A rig is a ladder that runs, with the bots that have been entered on it.
type rig struct {
	*testing.T
	*Ladder
	dir, shared string // bots may read the second
	terms       Terms
	specs       map[string]bots.Spec
	stop        func()

	mu     sync.Mutex
	latest *contest.Record
}

func newRig(t *testing.T, players, tables int) *rig {
	t.Helper()
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("needs python3")
	}
	t.Setenv("PIGARENA_CACHE", t.TempDir())
	rules := pig.Standard()
	rules.Target, rules.Players = 20, players
	s := results.NewSettings(rules, "e2-ladder")
	s.Games, s.Tables, s.Scoring, s.Limits.MoveTimeout, s.Limits.MoveAverage = 12, tables, arena.BestScoring(s), time.Hour, time.Hour
	r := &rig{T: t, dir: t.TempDir(), shared: t.TempDir(), terms: Terms{s, []string{"hold:4", "hold:9", "hold:15"}}, specs: map[string]bots.Spec{}}
	r.start()
	t.Cleanup(func() { r.stop() })
	return r
}

func (r *rig) start() {
	publish := func(record *contest.Record) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.latest = record
	}
	options := Options{Path: filepath.Join(r.dir, "ladder.db"), Publish: publish, Saved: func() {}}
	options.AllowRead, options.OnNotice = []string{r.shared}, func(n results.Notice) { r.Error(n) }
	r.Ladder = Open(options, r.terms)
	must(0, r.Announce())
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { r.Ladder.Run(ctx) })
	r.stop = func() { cancel(); running.Wait() }
}

const remembers = "calls = 0\ndef should_hold(a, b, t):\n    global calls\n    calls += 1\n    %s\n    return t >= 5 + calls %% 7\n"

func (r *rig) enter(name, code string) {
	path := filepath.Join(must(os.MkdirTemp(r.dir, "")), "bot.py")
	must(0, os.WriteFile(path, []byte(code), 0o600))
	r.specs[name] = bots.Spec{Name: name, Path: path}
	bot := must(contest.Open(r.Context(), r.terms.Settings, contest.Setup{Bots: []bots.Spec{r.specs[name]}})).Entrants[0]
	entry := must(measure.Verdict(r.Context(), r.terms.Settings, bot.Launcher))
	entry.Name, entry.Source = name, bot.Source
	r.Enter(entry, r.terms.Settings)
}

func holdsAt(total int) string {
	return fmt.Sprintf("def should_hold(a, b, t): return t >= %d\n", total)
}

func (r *rig) until(what string, holds func(*results.Leaderboard) bool) {
	r.Helper()
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(10 * time.Millisecond) {
		r.mu.Lock()
		board := r.latest.Board
		r.mu.Unlock()
		if holds(board) {
			return
		} else if time.Now().After(deadline) {
			r.Fatalf("the ladder never has %s: %+v", what, board.Standings)
		}
	}
}

// settles waits for the digest of an ordinary run of the same bots.
func (r *rig) settles() (digest string) {
	r.Helper()
	config := contest.Config{Settings: r.terms.Settings, NoRecord: true}
	for _, name := range r.terms.Landmarks {
		config.Bots = append(config.Bots, bots.Spec{House: name})
	}
	for _, spec := range r.specs {
		config.Bots = append(config.Bots, spec)
	}
	digest = must(contest.Run(r.Context(), config)).Board.Digest
	r.until("a fresh run's digest", func(b *results.Leaderboard) bool { return b.Digest == digest && !b.Partial })
	return digest
}

func TestTheLadderIsAlwaysTheRecordOfAnOrdinaryRun(t *testing.T) {
	for name, shape := range map[string][2]int{"two players": {2, 0}, "sampled tables of three": {3, 4}} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, shape[0], shape[1])
			r.enter("ada", holdsAt(6))
			r.enter("bo", fmt.Sprintf(remembers, ""))
			r.enter("cy", holdsAt(7))
			r.settles()
			r.enter("ada", holdsAt(12))
			r.Withdraw("cy")
			delete(r.specs, "cy")
			r.terms.Landmarks = []string{"hold:4", "hold:9", "hold:11"}
			r.SetTerms(r.terms)
			digest := r.settles()
			r.stop()
			if verified := must(contest.Verify(t.Context(), r.Path, contest.Check{})); verified.Header.Digest != digest {
				t.Errorf("the record has the digest %q, want %s", verified.Header.Digest, digest)
			}

			// Nothing is played again after a restart, so the bots' files are not needed.
			must(0, os.Remove(r.specs["bo"].Path))
			r.start()
			r.until("its results again", func(b *results.Leaderboard) bool { return b.Digest == digest && !b.Partial })
		})
	}
}

func TestABotThatHangsKeepsNobodyElseFromBeingRanked(t *testing.T) {
	r := newRig(t, 2, 0)
	// It answers in its trial, and later waits for as long as a file is there.
	gate := filepath.Join(r.shared, "gate")
	r.stop()
	r.enter("ada", "import os, time\n"+fmt.Sprintf(remembers, fmt.Sprintf("while os.path.exists(%q): time.sleep(0.05)", gate)))
	ada := r.Entries()["ada"]
	must(0, os.WriteFile(gate, nil, 0o600))
	r.start()
	r.Enter(ada, r.terms.Settings)
	tablesOf := func(b *results.Leaderboard, name string) int {
		if i := slices.IndexFunc(b.Standings, func(s results.Standing) bool { return s.Name == name }); i >= 0 {
			return b.Standings[i].Tables
		}
		return -1
	}
	r.until("ada, with no result", func(b *results.Leaderboard) bool { return tablesOf(b, "ada") == 0 })
	r.enter("bo", holdsAt(7))
	r.until("bo, against the landmarks", func(b *results.Leaderboard) bool { return tablesOf(b, "bo") == 3 && b.Partial })
	must(0, os.Remove(gate))
	r.settles()
}
