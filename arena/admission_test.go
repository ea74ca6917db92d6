package arena_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// admitBeside returns how a bot is admitted beside enough sound ones, and the warnings.
func admitBeside(t *testing.T, rules pig.Rules, scoring results.Scoring, bot arena.Entrant) (entry results.Entry, warnings string) {
	t.Helper()
	tournament := tournamentOf(rules, 2, append(houseEntrants("rolls:1", "rolls:2", "rolls:3"), bot)...)
	tournament.Settings.Scoring, tournament.Warn = scoring, func(message string) { warnings += message + "\n" }
	entry = *(&results.Record{Entries: entriesOf(t, tournament)}).Entry(bot.Name)
	return entry, warnings
}

func TestABrokenPromiseIsPlayedAsSequential(t *testing.T) {
	for name, start := range map[string]func(protocol.Hello) protocol.StrategyFunc{
		"counts rolls": func(protocol.Hello) protocol.StrategyFunc {
			return func(r protocol.Request) pig.Action { return pig.HoldIf(r.Rolls >= 4) }
		},
		"reads the game": func(protocol.Hello) protocol.StrategyFunc {
			return func(r protocol.Request) pig.Action { return pig.HoldIf(r.TurnTotal >= 10+r.Game%3) }
		},
		"reads the seed": func(h protocol.Hello) protocol.StrategyFunc {
			return func(r protocol.Request) pig.Action { return pig.HoldIf(r.TurnTotal >= 10+h.Seed%10) }
		},
		"tosses a fixed coin": func(protocol.Hello) protocol.StrategyFunc {
			coin := rand.New(rand.NewPCG(1, 2))
			return func(r protocol.Request) pig.Action { return pig.HoldIf(r.TurnTotal >= 15 || coin.IntN(50) == 0) }
		},
		"remembers": func(protocol.Hello) protocol.StrategyFunc {
			last := 0
			return func(r protocol.Request) pig.Action {
				defer func() { last = r.TurnTotal }()
				return pig.HoldIf(last >= 10)
			}
		},
	} {
		// The second rules have no tables, so the promise is tested on games.
		for _, rules := range []pig.Rules{quickRules(2), {Target: 100, Players: 3}} {
			entry, warnings := admitBeside(t, rules, results.Wins, funcEntrant(name, protocol.Pure, start))
			if entry.Mode != protocol.Sequential || entry.Policy != nil || !strings.HasPrefix(warnings, name+" says that it is pure") {
				t.Errorf("%v: a bot that %s is %s, with the warnings %q", rules, name, entry.Mode, warnings)
			}
		}
	}
}

func TestAKeptPromiseGivesATableWhereTheSolverApplies(t *testing.T) {
	for rules, tabulated := range map[pig.Rules]bool{
		quickRules(2): true, quickRules(3): false, {Target: 30, Players: 2, FinalRound: true}: false, {Target: 251, Players: 2}: false,
	} {
		entry, warnings := admitBeside(t, rules, results.Wins, inMode("keep-pace", protocol.Pure))
		if entry.Mode != protocol.Pure || (entry.Policy != nil) != tabulated || warnings != "" {
			t.Errorf("%v: %s, with a table of %d bytes and the warnings %q", rules, entry.Mode, len(entry.Policy), warnings)
		}
	}
}

func TestABotThatFaultsWhileTabulatedIsPlayedLive(t *testing.T) {
	entry, warnings := admitBeside(t, quickRules(2), results.Exact, arena.InProcess("brittle", protocol.PureBot(func(p pig.Position) pig.Action {
		if p.Score == 0 && p.Opponents[0] == 29 && p.TurnTotal == 25 {
			panic("a rare position")
		}
		return pig.HoldIf(p.TurnTotal >= 20)
	})))
	if entry.Mode != protocol.Interleaved || entry.Policy != nil || !strings.Contains(warnings, "played live") || !strings.Contains(warnings, "a rare position") {
		t.Errorf("%s, with the warnings %q", entry.Mode, warnings)
	}
}

// The clock in a synctest bubble is fake, and moves only when the bot sleeps.
func TestASlowBotIsTabulatedOnlyForExactScoring(t *testing.T) {
	slow := arena.InProcess("slow", protocol.PureBot(func(p pig.Position) pig.Action {
		time.Sleep(5 * time.Millisecond)
		return pig.HoldIf(p.TurnTotal >= 10)
	}))
	for scoring, tabulated := range map[results.Scoring]bool{results.Wins: false, results.Exact: true} {
		onSimulatedClock(t, func(t *testing.T) {
			entry, warnings := admitBeside(t, quickRules(2), scoring, slow)
			if entry.Mode != protocol.Pure || (entry.Policy != nil) != tabulated || strings.Contains(warnings, "too slowly") == tabulated {
				t.Errorf("%s scoring: %s, with a table of %d bytes and the warnings %q", scoring, entry.Mode, len(entry.Policy), warnings)
			}
		})
	}
}

func TestUnfitBotsAreExcludedAndTheOthersPlay(t *testing.T) {
	sound := houseEntrants("hold:10", "random")
	want := leaderboardOf(t, tournamentOf(quickRules(2), 100, sound...))
	for reason, bot := range map[string]protocol.Bot{
		"no licence":       {New: func(protocol.Hello) (protocol.Strategy, error) { return nil, errors.New("no licence") }},
		"panicked: early":  {New: func(protocol.Hello) (protocol.Strategy, error) { panic("early") }},
		"unknown mode":     {Mode: "fast"},
		"trial games":      protocol.PureBot(func(pig.Position) pig.Action { panic("always") }),
		"unknown action 7": protocol.PureBot(func(pig.Position) pig.Action { return 7 }),
	} {
		tournament := tournamentOf(quickRules(2), 100, append(slices.Clone(sound), arena.InProcess("unfit", bot))...)
		warnings := ""
		tournament.Warn = func(message string) { warnings += message }
		got := leaderboardOf(t, tournament)
		if len(got.Excluded) != 1 || got.Excluded[0].Name != "unfit" || !strings.Contains(got.Excluded[0].Reason, reason) || !strings.Contains(warnings, reason) {
			t.Errorf("%s: excluded %+v, with the warnings %q", reason, got.Excluded, warnings)
		}
		got.Excluded, got.Notices = want.Excluded, want.Notices
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", reason, diff)
		}
		tournament.Entrants = tournament.Entrants[1:]
		if _, err := tournament.Run(t.Context()); !errors.Is(err, arena.ErrTooFewBots) {
			t.Errorf("%s: one sound bot gives %v", reason, err)
		}
	}
}

func TestOneCleanTrialGameIsEnough(t *testing.T) {
	bot, faults := inMode("hold:10", protocol.Sequential), 0
	tapInto(&bot).onDecide = func([]protocol.Request) error {
		if faults < 2 {
			faults++
			return faultOf(results.Crash)
		}
		return nil
	}
	if entry, _ := admitBeside(t, pig.Standard(), results.Wins, bot); entry.Excluded != "" || faults != 2 {
		t.Errorf("after %d faults: %+v", faults, entry)
	}
}

// An opponent that wins before the bot is ever asked proves nothing about it.
func TestABotThatNeverAnswersIsExcludedUnderAnyRules(t *testing.T) {
	broken := arena.InProcess("broken", protocol.Bot{Mode: protocol.Interleaved, New: func(protocol.Hello) (protocol.Strategy, error) {
		return protocol.StrategyFunc(func(protocol.Request) pig.Action { panic("always") }), nil
	}})
	for variant := pig.Classic; variant <= pig.Hog; variant++ {
		for players := 2; players <= 3; players++ {
			for _, target := range []int{10, 20, 30, 50, 100} {
				rules := pig.Rules{Variant: variant, Target: target, Players: players}
				if entry, _ := admitBeside(t, rules, results.Wins, broken); entry.Excluded == "" {
					t.Errorf("%v: admitted as %s", rules, entry.Mode)
				}
			}
		}
	}
}
