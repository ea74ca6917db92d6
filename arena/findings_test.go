package arena_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// changesAfter plays by one strategy for so many calls, and then by another.
func changesAfter(calls int, before, after shouldHold) shouldHold {
	return func(c *call) bool {
		if c.count > calls {
			return after(c)
		}
		return before(c)
	}
}

// panics is a flag that is set when the opponent gets near the target, and never cleared.
func panics(calm shouldHold) shouldHold {
	return func(c *call) bool {
		if c.BestOpponent() > 20 {
			c.kept = 1
		}
		return c.kept == 0 && calm(c)
	}
}

// admitted sums up an entry.
func admitted(e results.Entry) string {
	return strings.Join(strings.Fields(fmt.Sprint(e.Found, " ", e.Mode, " ",
		map[bool]string{true: "policy "}[e.Policy != nil], map[bool]string{true: "table "}[e.Table != nil], e.Notice().Kind)), " ")
}

func TestTheArenaFindsWhatABotDependsOn(t *testing.T) {
	t.Parallel()
	const memory, chance = "memory sequential", "chance interleaved"
	var clock atomic.Int64
	rarely := func(c *call) bool { return c.TurnTotal >= 12 != (c.random.IntN(400) == 0) }
	for name, c := range map[string]struct {
		hold shouldHold
		// These are under exact scoring, by wins, and with three players. The last ones may be left untried.
		want []string
	}{
		"is pure":                {holdsAt(12), []string{"scores pure policy", "scores pure policy", "scores pure"}},
		"draws but does not use": {holdsBetween(12, 12), []string{"scores pure policy", "scores pure policy", "scores pure"}},
		"errs":                   {holdsAt(12).erringIf(atSeven), []string{"scores pure table errs", "scores pure", "scores pure"}},
		"counts rolls":           {holdsAfter(3), []string{"rolls interleaved table", "rolls interleaved", "rolls interleaved"}},
		"counts rolls at one pair of scores": {func(c *call) bool {
			return c.TurnTotal >= 12 || (c.Score == 12 && c.Opponents[0] == 29 && c.Rolls == 3)
		}, []string{"rolls interleaved table", "rolls interleaved"}},
		"is random":        {holdsBetween(8, 16), []string{chance + " table", chance, chance}},
		"is rarely random": {rarely, []string{chance + " table", chance, chance}},
		"is random at one score": {func(c *call) bool {
			return c.TurnTotal >= 12 || (c.Score == 13 && c.random.IntN(2) == 0)
		}, []string{chance + " table", chance}},
		"errs at random": {holdsAt(12).erringIf(func(c *call) bool { return c.random.IntN(50) == 0 }),
			[]string{chance + " table errs", chance, chance}},
		"counts its calls": {holdsEvery(4), []string{memory, memory, memory}},
		"counts its own rolls": {func(c *call) bool {
			c.kept = (c.kept + 1) * min(c.Rolls-1, 1)
			return c.kept >= 3
		}, []string{memory, memory, memory}},
		"draws once": {func(c *call) bool {
			if c.count == 1 {
				c.kept = c.random.IntN(1000)
			}
			return c.TurnTotal*50 >= c.kept
		}, []string{memory, memory, memory}},
		"reads a clock":                {func(*call) bool { return clock.Add(1)%7 < 2 }, []string{memory, memory, memory}},
		"never clears a flag":          {panics(holdsAt(12)), []string{memory, memory, memory}},
		"is random until a flag":       {panics(holdsBetween(8, 16)), []string{memory, memory, memory}},
		"changes early":                {changesAfter(300, holdsAt(8), holdsAt(16)), []string{memory, memory, memory}},
		"changes within its table":     {changesAfter(3000, holdsAt(8), holdsAt(16)), []string{memory, memory}},
		"changes near its table's end": {changesAfter(7000, holdsAt(12), holdsAt(4)), []string{memory, memory}},
		"turns random":                 {changesAfter(3000, holdsAt(8), holdsBetween(8, 16)), []string{memory, memory}},
		"is random and changes early":  {changesAfter(300, holdsBetween(4, 8), holdsBetween(8, 16)), []string{memory, memory, memory}},
		"is random and changes late":   {changesAfter(20_000, holdsBetween(8, 16), holdsBetween(4, 8)), []string{memory}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for i, want := range c.want {
				scoring, bot := []results.Scoring{results.Exact, results.Wins, results.Wins}[i], function(name, c.hold)
				tap := tapInto(&bot)
				entry, _ := admitBeside(t, quickRules(2+i/2), scoring, bot)
				if got := admitted(entry); got != want || tap.running.Load() != 0 {
					t.Errorf("%s, %d players: got %q, want %q; %d still run", scoring, 2+i/2, got, want, tap.running.Load())
				}
			}
		})
	}
}

func TestABotTooLargeForATableIsStillKnownToCountRolls(t *testing.T) {
	t.Parallel()
	bot := function("bold", func(c *call) bool { return c.Score > 100 && c.Rolls >= 3 || c.Rolls >= 40 })
	entry, _ := admitBeside(t, pig.Rules{Target: 250, Players: 2}, results.Exact, bot)
	if got := admitted(entry); got != "rolls interleaved" {
		t.Errorf("got %q", got)
	}
}

// failAfter makes a fault of so many calls once a bot has been asked that many positions, in all its processes.
func failAfter(bot *arena.Entrant, positions, calls int, fault results.Fault) *wiretap {
	tap := tapInto(bot)
	tap.onDecide = func(requests []protocol.Request) error {
		if positions -= len(requests); positions >= 0 || calls == 0 {
			return nil
		}
		calls--
		return new(fault)
	}
	return tap
}

func TestInDoubtABotIsPlayed(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		hold      shouldHold
		positions int
		want      string
	}{
		{holdsAt(12), 1000, "unknown sequential demoted"},
		{holdsAt(12), 6000, "unknown interleaved demoted"},
		{holdsBetween(8, 16), 6000, "unknown sequential demoted"},
		{holdsBetween(8, 16), 20_000, "unknown interleaved demoted"},
	} {
		bot := function("shaky", c.hold)
		tap := failAfter(&bot, c.positions, 1, results.Fault{Kind: results.Crash, Message: "crashed"})
		entry, warnings := admitBeside(t, quickRules(2), results.Exact, bot)
		if got := admitted(entry); got != c.want || !strings.Contains(warnings, "so it is played: it crashed") || tap.running.Load() != 0 {
			t.Errorf("after %d positions: got %q with the warnings %q, want %q", c.positions, got, warnings, c.want)
		}
	}
}

func TestAFunctionThatAlwaysErrsIsExcludedWithoutARestart(t *testing.T) {
	t.Parallel()
	bot, launches := function("broken", holdsAt(9).erringIf(holdsAt(0))), 0
	tapInto(&bot).onLaunch = func(protocol.Hello) error { launches++; return nil }
	entry, _ := admitBeside(t, quickRules(2), results.Exact, bot)
	if admitted(entry) != "excluded" || entry.Notice().Fault != results.Raised || launches != 1 {
		t.Errorf("after %d launches it is %+v", launches, entry)
	}
}

// No one position need have been too slow, and the bot gets shorter lines from then on.
func TestATimeoutOfALongLineCostsNoTable(t *testing.T) {
	t.Parallel()
	shared := results.Fault{Kind: results.Timeout, Message: "timed out", Shared: true}
	for _, bot := range []arena.Entrant{function("a", holdsAt(12)), function("a", holdsBetween(8, 16)), inMode("hold:12", protocol.Pure)} {
		want, _ := admitBeside(t, quickRules(2), results.Exact, bot)
		for _, positions := range []int{500, 5000} {
			uneven := bot
			failAfter(&uneven, positions, 1, shared)
			if got, _ := admitBeside(t, quickRules(2), results.Exact, uneven); admitted(got) != admitted(want) || !bytes.Equal(got.Answers(), want.Answers()) {
				t.Errorf("after %d positions: got %q, want %q and the same answers", positions, admitted(got), admitted(want))
			}
		}
		tournament := tournamentOf(quickRules(2), 2, bot, arena.InProcess("z", houseBot("hold:9")))
		tournament.Settings.Scoring = results.Exact
		record := archiveOf(t, tournament)
		failAfter(&tournament.Entrants[0], 500, 1, shared)
		if err := tournament.Rerun(t.Context(), record); err != nil {
			t.Errorf("the rerun of %q gives %v", admitted(want), err)
		}
	}
}

func TestTheArenasOwnTroubleIsNoFinding(t *testing.T) {
	t.Parallel()
	trouble := errors.New("no more processes")
	for failing := 1; failing <= 3; failing++ {
		tournament, launches := tournamentOf(quickRules(2), 2, append(houseEntrants("hold:9"), function("a", holdsBetween(8, 16)))...), 0
		tap := tapInto(&tournament.Entrants[1])
		tap.onLaunch = func(protocol.Hello) error {
			launches++
			return map[int]error{failing: trouble}[launches]
		}
		if _, err := tournament.Admit(t.Context()); !errors.Is(err, trouble) || tap.running.Load() != 0 {
			t.Errorf("at launch %d: got %v, and %d still run", failing, err, tap.running.Load())
		}
	}
}
