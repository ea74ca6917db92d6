package arena_test

// Pairings that are computed from the tables of function bots.

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

func exactly(rules pig.Rules, entrants ...arena.Entrant) arena.Tournament {
	tournament := tournamentOf(rules, 2000, entrants...)
	tournament.Settings.Scoring = results.Exact
	return tournament
}

func TestFunctionsGetTheirKnownChances(t *testing.T) {
	if testing.Short() {
		t.Skip("asks for whole tables")
	}
	t.Parallel()
	crasher := holdsAt(20).erringIf(func(c *call) bool { return c.Score > 60 && c.Score == c.Opponents[0] })
	for want, bot := range map[float64]arena.Entrant{
		0.477806997: function("rolls", holdsAfter(5)),
		0.469316340: function("crasher", crasher),
		0.485095279: withoutRolls(function("random", holdsBetween(15, 25))),
	} {
		board := leaderboardOf(t, exactly(pig.Standard(), houseEntrants("hold:20")[0], bot))
		score, margin := shareOf(board, bot.Name)
		match, random := board.Matches[0], bot.Name == "random"
		t.Logf("%s wins %.9f ± %.9f", bot.Name, score, margin)
		checkNear(t, bot.Name, score, want, max(margin, 1e-8))
		if match.Games != 0 || match.Exact == random || match.Sampled != random || (margin > 0) != random || margin > 0.002 {
			t.Errorf("the match is %+v", match)
		}
	}
}

func TestComputedAndPlayedResultsAgree(t *testing.T) {
	t.Parallel()
	wild := shouldHold(func(c *call) bool { return c.Rolls > c.random.IntN(4) })
	field := []arena.Entrant{
		function("errs", holdsAt(14).erringIf(func(c *call) bool { return c.TurnTotal == 8 && c.Score <= c.Opponents[0] })),
		function("rolls", holdsAfter(2)),
		function("wild", wild.erringIf(func(c *call) bool { return c.random.IntN(20) == 0 })),
	}
	for _, variant := range firstOrAll(pig.TwoDice, pig.Classic, pig.BigPig, pig.Hog) {
		tournament := exactly(pig.Rules{Variant: variant, Target: 25, Players: 2}, field...)
		tournament.Settings.Games = sampleSize(20_000)
		record := archiveOf(t, tournament)
		computed, err := record.record.Leaderboard()
		if err != nil {
			t.Fatal(err)
		}
		for _, tournament.Settings.Scoring = range []results.Scoring{results.Wins, results.Adjusted} {
			for i, played := range leaderboardOf(t, tournament).Matches {
				want := computed.Matches[i]
				what := fmt.Sprint(variant, played.Bots, tournament.Settings.Scoring)
				checkNear(t, what, played.Score[0], want.Score[0], 2*math.Hypot(played.Error[0], want.Error[0]))
				if want.Games > 0 || played.Games == 0 {
					t.Errorf("%s: %d games stand beside %d", what, played.Games, want.Games)
				}
			}
		}
		// The games that a replay imagines follow the tables too.
		for _, match := range computed.Matches[1:] {
			wins, games := 0.0, float64(tournament.Settings.Games)
			err := replayerOf(t, record).Games(t.Context(), match.Bots, func(game *arena.Replay) {
				if game.Unplayed && game.Seats[game.Winner] == match.Bots[0] {
					wins++
				}
			})
			if checkNear(t, fmt.Sprint(variant, match.Bots, " replayed"), wins/games, match.Score[0], 2/math.Sqrt(games)); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestAFunctionPlaysTheGamesOfItsTwinThatPromises(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		spec    string
		hold    shouldHold
		players int
		scoring results.Scoring
	}{
		{"hold:12", holdsAt(12), 2, results.Exact},
		{"hold:12", holdsAt(12), 2, results.Wins},
		{"hold:12", holdsAt(12), 3, results.Wins},
		{"rolls:3", holdsAfter(3), 2, results.Adjusted},
	} {
		var digests []string
		for _, bot := range []arena.Entrant{houseEntrants(c.spec)[0], function(c.spec, c.hold)} {
			tournament := tournamentOf(quickRules(c.players), 120, append(houseEntrants("random", "hold:7"), bot)...)
			tournament.Settings.Scoring = c.scoring
			digests = append(digests, leaderboardOf(t, tournament).Digest)
		}
		if len(slices.Compact(digests)) != 1 {
			t.Errorf("%s with %d players, %s: the digests differ", c.spec, c.players, c.scoring)
		}
	}
}

func TestWorkersAndOrderChangeNothingForFunctions(t *testing.T) {
	t.Parallel()
	tournament := everyKind()
	tournament.Workers = 1
	want := leaderboardOf(t, tournament)
	tournament.Workers = 8
	slices.Reverse(tournament.Entrants)
	if diff := cmp.Diff(want, leaderboardOf(t, tournament)); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyTheSeedDrawsARandomBotsTable(t *testing.T) {
	t.Parallel()
	tournament := exactly(quickRules(2), function("a", holdsBetween(8, 16)), function("b", holdsBetween(8, 16)), function("c", holdsAfter(3)))
	one := entriesOf(t, tournament)
	tournament.Settings.Seed += "2"
	other := entriesOf(t, tournament)
	if !bytes.Equal(one[0].Table, one[1].Table) || bytes.Equal(one[0].Table, other[0].Table) || !bytes.Equal(one[2].Table, other[2].Table) {
		t.Error("copies must share a table, and only a random bot's may change with the seed")
	}
}

func TestADuelIsExactUnlessATableIsSampled(t *testing.T) {
	t.Parallel()
	for exact, hold := range map[bool]shouldHold{true: holdsAfter(1).erringIf(atSeven), false: holdsBetween(2, 4)} {
		tournament := tournamentOf(quickRules(2), 2000, function("new", hold), inMode("hold:12", protocol.Pure))
		got, err := tournament.Duel(t.Context(), arena.Hypotheses{Elo1: 10, Alpha: 0.05, Beta: 0.05})
		if err != nil || got.Exact != exact || (got.Games == 0) != exact || got.Verdict != arena.NotStronger {
			t.Errorf("got %+v, %v; want exact: %t", got, err, exact)
		}
	}
}
