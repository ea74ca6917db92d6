package arena_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A faultTrial is one range of 100 deals, in which the first bot can be made to fail.
type faultTrial struct {
	arena.Tournament
	tap      *wiretap
	diary    *diary
	warnings []string
}

const faultyBot = "hold:10"

func newFaultTrial(t *testing.T, players int, mode protocol.Mode) *faultTrial {
	t.Helper()
	rules := quickRules(players)
	rules.Target = 100 // so that every bot is asked in every game
	field := append([]arena.Entrant{inMode(faultyBot, mode)}, houseEntrants("rolls:2", "rolls:3")...)[:players]
	f := &faultTrial{Tournament: tournamentOf(rules, 100*players, field...)}
	f.Settings.Batching.First = 100 // one batch a leg
	f.Workers, f.diary = 1, admitFirst(t, &f.Tournament)
	f.tap, f.Warn = tapInto(&field[0]), func(message string) { f.warnings = append(f.warnings, message) }
	return f
}

func (f *faultTrial) failIn(kind results.FaultKind, games ...int) {
	f.tap.onDecide = func(requests []protocol.Request) error {
		if slices.ContainsFunc(requests, func(r protocol.Request) bool { return slices.Contains(games, r.Game) }) {
			return faultOf(kind)
		}
		return nil
	}
}

// blamed returns the games, as the bot numbers them, that a batch charges and forfeits.
func blamed(t *testing.T, batch results.Batch) (charged, forfeited []int) {
	t.Helper()
	check := func(deal, seat int) int {
		if name := batch.Table[batch.Seats[seat]]; name != faultyBot {
			t.Errorf("%s is blamed in deal %d", name, deal)
		}
		return deal + 1
	}
	for _, charge := range batch.Charges {
		charged = append(charged, check(charge.Deal, charge.Seat))
	}
	for _, forfeit := range batch.Forfeits {
		forfeited = append(forfeited, check(forfeit.Deal, forfeit.Seat))
	}
	return charged, forfeited
}

func TestAFaultCostsOnlyItsOwnGame(t *testing.T) {
	for players := 2; players <= 3; players++ {
		digests := map[string]bool{}
		for _, mode := range everyMode[:2] {
			f := newFaultTrial(t, players, mode)
			f.failIn(results.Timeout, 17, 60)
			board := leaderboardOf(t, f.Tournament)
			digests[board.Digest] = true
			for _, batch := range f.diary.batches {
				if charged, forfeited := blamed(t, batch); !slices.Equal(charged, []int{17, 60}) || !slices.Equal(forfeited, charged) {
					t.Errorf("%d players, %s: charged %v and forfeited %v", players, mode, charged, forfeited)
				}
			}
			if got := standingOf(board, faultyBot); got.Faults != int64(2*players) || got.Wins == 0 || board.Matches[0].Void != 0 {
				t.Errorf("%d players, %s: got %+v and %+v", players, mode, got, board.Matches)
			}
			if len(f.warnings) != 1 || !strings.HasPrefix(f.warnings[0], faultyBot) || !strings.Contains(f.warnings[0], "on purpose") {
				t.Errorf("%d players, %s: the warnings are %q", players, mode, f.warnings)
			}
		}
		if len(digests) != 1 {
			t.Errorf("%d players: a fault in a wave changes other games than a fault alone", players)
		}
	}
}

func TestAFaultThatDoesNotRecurIsLaidOnTheWavesFirstGame(t *testing.T) {
	f := newFaultTrial(t, 2, protocol.Interleaved)
	var wave, askedAgain []int
	var seeds []int
	f.tap.onLaunch = func(hello protocol.Hello) error {
		seeds = append(seeds, hello.Seed)
		return nil
	}
	f.tap.onDecide = func(requests []protocol.Request) error {
		switch {
		case wave == nil && len(requests) > 10 && requests[0].Game > 1:
			for _, r := range requests {
				wave = append(wave, r.Game)
			}
			return faultOf(results.Crash)
		case len(askedAgain) < len(wave):
			if askedAgain = append(askedAgain, requests[0].Game); len(requests) != 1 {
				t.Errorf("asked %d at once after a fault", len(requests))
			}
		}
		return nil
	}
	board := leaderboardOf(t, f.Tournament)
	charged, forfeited := blamed(t, f.diary.batches[0])
	if !slices.Equal(askedAgain, wave) || !slices.Equal(charged, wave[:1]) || !slices.Equal(forfeited, charged) || standingOf(board, faultyBot).Faults != 1 {
		t.Errorf("after the wave %v, asked %v, charged %v and forfeited %v", wave, askedAgain, charged, forfeited)
	}
	if len(seeds) != 3 || seeds[0] == seeds[1] {
		t.Errorf("the seeds are %v, want one for each leg and another for the restart", seeds)
	}
}

func TestTooManyFaultsForfeitTheRestOfTheBatch(t *testing.T) {
	for _, c := range []struct {
		kind                  results.FaultKind
		maxFaults             int
		charged, forfeitsFrom int
	}{
		{results.Crash, 3, 3, 30},
		{results.WrongID, 1, 1, 10},
		{results.TooSlow, 5, 1, 10},
	} {
		f := newFaultTrial(t, 3, protocol.Sequential)
		f.Settings.Limits.MaxFaults = c.maxFaults
		f.failIn(c.kind, 10, 20, 30, 40)
		board := leaderboardOf(t, f.Tournament)
		wantCharged := []int{10, 20, 30}[:c.charged]
		wantForfeited := slices.Clone(wantCharged)
		for game := c.forfeitsFrom + 1; game <= 100; game++ {
			wantForfeited = append(wantForfeited, game)
		}
		// Each batch gives the bot a fresh start.
		for _, batch := range f.diary.batches {
			if charged, forfeited := blamed(t, batch); !slices.Equal(charged, wantCharged) || !slices.Equal(forfeited, wantForfeited) {
				t.Errorf("%+v: charged %v and forfeited %v", c, charged, forfeited)
			}
		}
		if wins := board.Matches[0].Wins; wins[0] >= 3*c.forfeitsFrom || wins[1] == 0 || wins[2] < 2*wins[1] || board.Matches[0].Void != 0 {
			t.Errorf("%+v: the others did not play on: %+v", c, board.Matches[0])
		}
	}
}

func TestABotThatAlwaysFailsLosesEveryGameInBoundedLaunches(t *testing.T) {
	for _, mode := range everyMode[:2] {
		for _, c := range []struct {
			kind             results.FaultKind
			atLaunch         bool
			faults, launches int
		}{{results.Crash, false, 5, 6}, {results.Timeout, true, 5, 5}, {results.TooSlow, false, 1, 1}} {
			f, launches := newFaultTrial(t, 2, mode), 0
			f.tap.onDecide = func([]protocol.Request) error { return faultOf(c.kind) }
			f.tap.onLaunch = func(protocol.Hello) error {
				if launches++; c.atLaunch {
					return faultOf(c.kind)
				}
				return nil
			}
			board := leaderboardOf(t, f.Tournament)
			if got := standingOf(board, faultyBot); got.Wins != 0 || board.Standings[0].Wins != 200 || got.Faults != int64(2*c.faults) || launches > 2*c.launches {
				t.Errorf("%s, %+v: %d launches, and %+v", mode, c, launches, board.Standings)
			}
		}
	}
}

type fullJournal struct {
	*diary
	err error
}

func (j fullJournal) SaveBatch(*results.Batch, *results.Round) error { return j.err }
func (fullJournal) Sync() error                                      { return nil }

func TestTheArenasOwnTroublesBlameNobodyAndLeaveNothing(t *testing.T) {
	trouble := errors.New("too many open files")
	for name, arrange := range map[string]func(*faultTrial, context.CancelCauseFunc){
		"launching": func(f *faultTrial, _ context.CancelCauseFunc) {
			f.tap.onLaunch = func(protocol.Hello) error { return trouble }
		},
		"asking": func(f *faultTrial, _ context.CancelCauseFunc) {
			f.tap.onDecide = func([]protocol.Request) error { return trouble }
		},
		"saving": func(f *faultTrial, _ context.CancelCauseFunc) { f.Journal = fullJournal{f.diary, trouble} },
		// An interrupt also kills the bots, which then seem to crash.
		"interrupted": func(f *faultTrial, cancel context.CancelCauseFunc) {
			f.tap.onDecide = func([]protocol.Request) error {
				cancel(trouble)
				return faultOf(results.Crash)
			}
		},
	} {
		for _, mode := range everyMode[:2] {
			for _, admitted := range []bool{false, true} {
				t.Run(fmt.Sprint(name, " ", mode, " ", admitted), func(t *testing.T) {
					defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
					ctx, cancel := context.WithCancelCause(t.Context())
					defer cancel(nil)
					f := newFaultTrial(t, 2, mode)
					if f.Workers, f.Progress = 8, func(arena.Progress) {}; !admitted {
						f.diary.entries = nil
					}
					arrange(f, cancel)
					if _, err := f.Run(ctx); !errors.Is(err, trouble) || len(f.warnings) > 0 || len(f.diary.batches) > 0 || f.tap.running.Load() != 0 {
						t.Errorf("got %v, the warnings %q, %d batches and %d open players", err, f.warnings, len(f.diary.batches), f.tap.running.Load())
					}
				})
			}
		}
	}
}
