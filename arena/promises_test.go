package arena_test

import (
	"math/rand/v2"
	"testing"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// looped enters a strategy that only its hello seeds, as a bot with a loop of its own is.
func looped(mode protocol.Mode, start func(*rand.Rand) func(protocol.Request) bool) arena.Entrant {
	return funcEntrant("bot", mode, func(h protocol.Hello) protocol.StrategyFunc {
		holds := start(rand.New(rand.NewPCG(uint64(h.Seed), 7)))
		return func(r protocol.Request) pig.Action { return pig.HoldIf(holds(r)) }
	})
}

func TestWhatABotWithItsOwnLoopDependsOn(t *testing.T) {
	t.Parallel()
	type strategy = func(protocol.Request) bool
	for name, c := range map[string]struct {
		start func(*rand.Rand) strategy
		want  results.Finding
	}{
		"a threshold": {func(*rand.Rand) strategy { return func(r protocol.Request) bool { return r.TurnTotal >= 10 } }, results.OnScores},
		"a count":     {func(*rand.Rand) strategy { return func(r protocol.Request) bool { return r.Rolls >= 3 } }, results.OnRolls},
		"a fresh draw": {func(g *rand.Rand) strategy {
			return func(r protocol.Request) bool { return r.TurnTotal >= 6+g.IntN(9) }
		}, results.OnChance},
		"a drawn count": {func(g *rand.Rand) strategy {
			return func(r protocol.Request) bool { return r.Rolls >= 2+g.IntN(3) }
		}, results.OnChance},
		"a gamble far behind": {func(g *rand.Rand) strategy {
			return func(r protocol.Request) bool {
				return (r.Opponents[0]-r.Score > 24 && g.IntN(10) == 0) || r.TurnTotal >= 10
			}
		}, results.OnChance},
		"a draw for each turn": {func(g *rand.Rand) strategy {
			limit := 10
			return func(r protocol.Request) bool {
				if r.Rolls == 1 {
					limit = 8 + g.IntN(7)
				}
				return r.TurnTotal >= limit
			}
		}, results.OnMemory},
		"a draw for each game": {func(g *rand.Rand) strategy {
			limits := map[int]int{}
			return func(r protocol.Request) bool {
				if limits[r.Game] == 0 {
					limits[r.Game] = 8 + g.IntN(7)
				}
				return r.TurnTotal >= limits[r.Game]
			}
		}, results.OnMemory},
		"a draw at the start": {func(g *rand.Rand) strategy {
			limit := 5 + g.IntN(15)
			return func(r protocol.Request) bool { return r.TurnTotal >= limit }
		}, results.OnMemory},
		"a count of its game's calls": {func(*rand.Rand) strategy {
			calls := map[int]int{}
			return func(r protocol.Request) bool { calls[r.Game]++; return r.TurnTotal >= 8+calls[r.Game] }
		}, results.OnMemory},
		"a cycle of thresholds": {func(*rand.Rand) strategy {
			calls := 0
			return func(r protocol.Request) bool { calls++; return r.TurnTotal >= 2+calls%9 }
		}, results.OnMemory},
		"a late change of mind": {func(g *rand.Rand) strategy {
			calls := 0
			return func(r protocol.Request) bool { calls++; return r.TurnTotal >= 6+g.IntN(9)+5*min(calls/40_000, 1) }
		}, results.OnMemory},
	} {
		for _, mode := range []protocol.Mode{protocol.Interleaved, protocol.Pure} {
			if mode == protocol.Pure && c.want == results.OnScores {
				continue
			}
			entry := entriesOf(t, computing(latestOf(1, quickRules(2), 2, looped(mode, c.start), houseEntrants("hold:10")[0])))[0]
			want := protocol.Interleaved
			if c.want == results.OnScores {
				want = protocol.Pure
			} else if c.want == results.OnMemory && mode == protocol.Pure {
				want = protocol.Sequential
			}
			if entry.Found != c.want || entry.Mode != want || (entry.Answers() == nil) != (c.want == results.OnMemory) {
				t.Errorf("%s that says %s depends on %q and plays as %s, with %d bytes of answers",
					name, mode, entry.Found, entry.Mode, len(entry.Answers()))
			}
			if warned := entry.Notice().Kind == results.Demoted; warned != (mode == protocol.Pure) {
				t.Errorf("%s that says %s gets the warning %q", name, mode, entry.Warning)
			}
		}
	}
}

func TestBotsThatRememberNothingAreComputed(t *testing.T) {
	t.Parallel()
	drawing := looped(protocol.Pure, func(g *rand.Rand) func(protocol.Request) bool {
		return func(r protocol.Request) bool { return r.TurnTotal >= 15+g.IntN(11) }
	})
	for _, c := range []struct {
		bot             arena.Entrant
		want, tolerance float64
	}{
		{houseEntrants("rolls:5")[0], 0.477806997, 1e-8},
		{crashingAt("crasher", protocol.Pure, 20, whenLevelPast60), 0.469316340, 1e-8},
		{drawing, 0.485095279, 0.002},
	} {
		board := leaderboardOf(t, computing(latestOf(1, pig.Standard(), 2, c.bot, houseEntrants("hold:20")[0])))
		score, _ := shareOf(board, c.bot.Name)
		if checkNear(t, c.bot.Name, score, c.want, c.tolerance); board.Matches[0].Games != 0 {
			t.Errorf("%s was played", c.bot.Name)
		}
	}
}

func TestACrashThatNoPositionExplainsIsPlayed(t *testing.T) {
	t.Parallel()
	for name, stops := range map[string]func(protocol.Request, *rand.Rand) bool{
		"now and then":       oneIn(2000),
		"often":              oneIn(100),
		"in a whole quarter": func(r protocol.Request, _ *rand.Rand) bool { return r.Score > 15 && r.Opponents[0] > 15 },
	} {
		bot := crashingAt("bot", protocol.Interleaved, 10, stops)
		entry := entriesOf(t, computing(latestOf(1, quickRules(2), 2, bot, houseEntrants("hold:10")[0])))[0]
		if entry.Answers() != nil || entry.Mode != protocol.Interleaved || entry.Warning != "" {
			t.Errorf("a bot that stops %s plays as %s, on %q, with the warning %q", name, entry.Mode, entry.Found, entry.Warning)
		}
	}
}

func TestABrokenPromiseFallsNoFurtherThanItMust(t *testing.T) {
	t.Parallel()
	for _, players := range []int{2, 3} {
		tournament := latestOf(1, quickRules(players), 2, append(houseEntrants("hold:10", "hold:11"), inMode("rolls:3", protocol.Pure))...)
		if entry := entriesOf(t, tournament)[2]; entry.Mode != protocol.Interleaved || entry.Found != results.OnRolls {
			t.Errorf("with %d players it plays as %s, on %q", players, entry.Mode, entry.Found)
		}
	}
}

func TestARecordOfMessyBotsVerifiesAndReruns(t *testing.T) {
	t.Parallel()
	level := func(r protocol.Request, _ *rand.Rand) bool { return r.Score > 24 && r.Score == r.Opponents[0] }
	entrants := append(houseEntrants("random", "rolls:3"), inMode("hold:8", protocol.Sequential),
		crashingAt("level", protocol.Pure, 10, level), crashingAt("frail", protocol.Interleaved, 10, oneIn(300)),
		looped(protocol.Pure, func(g *rand.Rand) func(protocol.Request) bool {
			return func(r protocol.Request) bool { return r.Rolls >= 2+g.IntN(3) }
		}))
	for _, tournament := range []arena.Tournament{
		computing(latestOf(1, quickRules(2), 1200, entrants...)), latestOf(1, quickRules(4), 400, entrants...),
	} {
		a := archiveOf(t, tournament)
		if _, err := arena.Verify(t.Context(), a, true, nil); err != nil {
			t.Error(err)
		}
		if err := tournament.Rerun(t.Context(), a); err != nil {
			t.Error(err)
		}
	}
}

func TestAPureBotThatCrashesAndRemembersPlaysOneGameAtATime(t *testing.T) {
	t.Parallel()
	bot := looped(protocol.Pure, func(*rand.Rand) func(protocol.Request) bool {
		calls := 0
		return func(r protocol.Request) bool {
			if calls++; r.Score == 0 && r.Opponents[0] == 3 {
				panic("on purpose")
			}
			return r.TurnTotal >= 2+calls%9
		}
	})
	entry := entriesOf(t, computing(latestOf(1, quickRules(2), 2, bot, houseEntrants("hold:10")[0])))[0]
	if entry.Mode != protocol.Sequential || entry.Notice().Fault != results.Crash {
		t.Errorf("it plays as %s, with the warning %q", entry.Mode, entry.Warning)
	}
}
