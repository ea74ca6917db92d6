package arena_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// latestOf is tournamentOf in the latest edition, on the numbered seed.
func latestOf(seed int, rules pig.Rules, games int, entrants ...arena.Entrant) arena.Tournament {
	settings := results.NewSettings(rules, fmt.Sprint(results.SeedPrefix, seed))
	settings.Games = games
	return arena.Tournament{Settings: settings, Entrants: entrants}
}

func computing(t arena.Tournament) arena.Tournament {
	t.Settings.Scoring = results.Exact
	return t
}

// crashingAt holds at a turn total, and stops where it is told to.
func crashingAt(name string, mode protocol.Mode, holdAt int, stops func(protocol.Request, *rand.Rand) bool) arena.Entrant {
	return funcEntrant(name, mode, func(h protocol.Hello) protocol.StrategyFunc {
		random := rand.New(rand.NewPCG(uint64(h.Seed), 1))
		return func(r protocol.Request) pig.Action {
			if stops(r, random) {
				panic("on purpose")
			}
			return pig.HoldIf(r.TurnTotal >= holdAt)
		}
	})
}

func whenLevelPast60(r protocol.Request, _ *rand.Rand) bool {
	return r.Score > 60 && r.Score == r.Opponents[0]
}

func oneIn(n int) func(protocol.Request, *rand.Rand) bool {
	return func(_ protocol.Request, random *rand.Rand) bool { return random.IntN(n) == 0 }
}

func namesOf(board *results.Leaderboard, except ...string) (names []string) {
	for _, s := range board.Standings {
		if !slices.Contains(except, s.Name) {
			names = append(names, s.Name)
		}
	}
	return names
}

func TestCleanPairingsPlayTheSameGamesInBothEditions(t *testing.T) {
	t.Parallel()
	for _, rules := range []pig.Rules{quickRules(2), {Variant: pig.BigPig, Target: 30, Players: 2, FinalRound: true}} {
		entrants := append(houseEntrants("hold:10", "rolls:3", "random"), inMode("keep-pace", protocol.Sequential))
		tournament := tournamentOf(rules, 2100, entrants...)
		first := leaderboardOf(t, tournament)
		tournament.Settings = tournament.Settings.InEdition(results.LatestEdition)
		if second := leaderboardOf(t, tournament); second.Digest != first.Digest || second.Edition != 2 {
			t.Errorf("under %v, edition %d has the digest %s, and edition 1 %s", rules, second.Edition, second.Digest, first.Digest)
		}
	}
}

func TestARareCrashCostsOneGameHoweverManyArePlayed(t *testing.T) {
	t.Parallel()
	const trueShare = 0.469316340
	for _, games := range []int{400, sampleSize(40_000)} {
		tournament := latestOf(1, pig.Standard(), games,
			crashingAt("ratio", protocol.Interleaved, 20, whenLevelPast60), houseEntrants("hold:20")[0])
		tournament.Settings.Scoring = results.Adjusted
		book := &diary{}
		tournament.Journal = book
		score, margin := shareOf(leaderboardOf(t, tournament), "ratio")
		checkNear(t, fmt.Sprint("its share of ", games, " games"), score, trueShare, 1.5*margin)
		for _, batch := range book.batches {
			if len(batch.Forfeits) != len(batch.Charges) {
				t.Errorf("%d faults cost %d games", len(batch.Charges), len(batch.Forfeits))
			}
		}
	}
}

func TestAMaximumOfFaultsStillBindsIfItIsAskedFor(t *testing.T) {
	t.Parallel()
	tournament := latestOf(1, quickRules(2), 2000, crashingAt("frail", protocol.Interleaved, 10, oneIn(100)), houseEntrants("hold:10")[0])
	tournament.Settings.Limits.MaxFaults = 3
	if frail := standingOf(leaderboardOf(t, tournament), "frail"); frail.Faults != 6 || frail.Score > 0.1 {
		t.Errorf("it has %d faults and a score of %.3f", frail.Faults, frail.Score)
	}
}

func TestACrasherMovesAnExactFieldOnlyByItsTrueResults(t *testing.T) {
	t.Parallel()
	field := houseEntrants("hold:19", "hold:20", "medium", "hold:24", "hold:25", "hold:26", "keep-pace")
	want := namesOf(leaderboardOf(t, computing(latestOf(0, pig.Standard(), 2000, field...))))
	for _, crasher := range []arena.Entrant{
		crashingAt("crasher", protocol.Pure, 20, whenLevelPast60), crashingAt("crasher", protocol.Interleaved, 20, oneIn(5000)),
	} {
		for seed := range firstOrAll(1, 5)[0] + 1 {
			board := leaderboardOf(t, computing(latestOf(seed, pig.Standard(), 2000, append(field, crasher)...)))
			if got := namesOf(board, "crasher"); !slices.Equal(got, want) {
				t.Errorf("on seed %d the others' order is %v, want %v", seed, got, want)
			}
			if a, b := standingOf(board, "hold:20"), standingOf(board, "medium"); a.Rank != b.Rank || a.Score != b.Score {
				t.Errorf("twins stand apart: %+v and %+v", a, b)
			}
		}
	}
}

func TestOneRandomBotLeavesTheOrderToTheStatedError(t *testing.T) {
	t.Parallel()
	field := houseEntrants("hold:9", "hold:10", "hold:11", "hold:12", "hold:13", "keep-pace", "optimal", "random")
	var first *results.Leaderboard
	for seed := range 6 {
		board := leaderboardOf(t, computing(latestOf(seed, quickRules(2), 2000, field...)))
		if first == nil {
			first = board
		}
		if random := standingOf(board, "random"); random.Games != 0 || random.Found != results.OnChance {
			t.Fatalf("the random bot was not computed: %+v", random)
		}
		for i, s := range board.Standings[:len(field)-1] {
			if next := board.Standings[i+1]; !s.CloseToNext && standingOf(first, s.Name).Rank > standingOf(first, next.Name).Rank {
				t.Errorf("seed %d puts %s clearly above %s, and seed 0 below", seed, s.Name, next.Name)
			}
		}
	}
}

func TestEveryOrderAroundATableGetsItsShare(t *testing.T) {
	t.Parallel()
	rules := pig.Rules{Variant: pig.Hog, Target: 100, Players: 4, FinalRound: true}
	games, tolerance := 24_000, 0.01
	if exhaustive {
		games, tolerance = 240_000, 0.004
	}
	for seed := range 3 {
		board := leaderboardOf(t, latestOf(seed, rules, games, houseEntrants("hold:10", "hold:30", "hold:50", "hold:90")...))
		for i, want := range []float64{0.3908, 0.3990, 0.1264, 0.0837} {
			checkNear(t, board.Matches[0].Bots[i], board.Matches[0].Score[i], want, tolerance)
		}
	}
}

func TestEachBotFollowsEachOtherEquallyOften(t *testing.T) {
	t.Parallel()
	specs := []string{"hold:5", "hold:6", "hold:7", "hold:8", "hold:9", "hold:10"}
	for _, c := range []struct{ players, deals, orders int }{
		{3, 40, 2}, {3, 5000, 2}, {4, 60, 6}, {5, 40, 4}, {5, 480, 24}, {6, 50, 10}, {6, 1920, 120},
	} {
		book := &diary{}
		tournament := latestOf(c.deals, pig.Rules{Target: 10, Players: c.players}, c.players*c.deals, houseEntrants(specs[:c.players]...)...)
		tournament.Journal = book
		leaderboardOf(t, tournament)
		follows, seatings := map[[2]int]int{}, map[string]int{}
		for _, batch := range book.batches {
			seatings[fmt.Sprint(batch.Seats)] += batch.Deals
			for seat, bot := range batch.Seats {
				follows[[2]int{bot, batch.Seats[(seat+1)%c.players]}] += batch.Deals
			}
		}
		for pair, games := range follows {
			if want := c.players * c.deals / (c.players - 1); games != want || len(follows) != c.players*(c.players-1) {
				t.Errorf("%+v: %v sit side by side in %d games, want %d", c, pair, games, want)
			}
		}
		for seats, deals := range seatings {
			if deals != c.deals/c.orders || len(seatings) != c.orders*c.players {
				t.Errorf("%+v: %s, one of %d seatings, gets %d deals", c, seats, len(seatings), deals)
			}
		}
	}
}

func TestAdjustingIsNeverWorseThanCounting(t *testing.T) {
	long(t)
	t.Parallel()
	for _, pair := range [][]string{{"keep-pace", "hold:1"}, {"optimal", "random"}, {"keep-pace", "hold:25"}} {
		for seed := range 5 {
			tournament := latestOf(seed, pig.Standard(), 2000, houseEntrants(pair...)...)
			_, counted := shareOf(leaderboardOf(t, tournament), pair[0])
			tournament.Settings.Scoring = results.Adjusted
			score, adjusted := shareOf(leaderboardOf(t, tournament), pair[0])
			if adjusted > 1.01*counted || score > 1 || (pair[1] == "hold:25" && adjusted > counted/5) {
				t.Errorf("%v on seed %d: %.4f ± %.4f, where counting gives ± %.4f", pair, seed, score, adjusted, counted)
			}
		}
	}
}

func TestNoShareLiesOutsideItsRangeInAnyEdition(t *testing.T) {
	long(t)
	t.Parallel()
	for seed := range 20 {
		tournament := latestOf(seed, pig.Standard(), 60, houseEntrants("keep-pace", "hold:1")...)
		tournament.Settings = tournament.Settings.InEdition(results.Edition(1 + seed%2))
		tournament.Settings.Scoring = results.Adjusted
		if score := leaderboardOf(t, tournament).Matches[0].Score; slices.Min(score) < 0 || slices.Max(score) > 1 {
			t.Errorf("seed %d gives the shares %v", seed, score)
		}
		duel, err := tournament.Duel(t.Context(), arena.Hypotheses{Elo1: 2, Alpha: 0.05, Beta: 0.05})
		if err != nil {
			t.Fatal(err)
		}
		tournament.Entrants[1] = inMode("hold:1", protocol.Sequential) // so that they play
		played, err := tournament.Duel(t.Context(), duel.Hypotheses)
		if err != nil {
			t.Fatal(err)
		}
		for _, d := range []*arena.DuelResult{duel, played} {
			if low, high := min(d.First, d.Second), max(d.First, d.Second); low < 0 || d.Score < low || d.Score > high || high > 1 {
				t.Errorf("seed %d: a duel's %v does not lie between %v and %v", seed, d.Score, d.First, d.Second)
			}
		}
	}
}

// hopeless passes its trial, in which it falls far behind, and stops whenever it might win.
func hopeless() arena.Entrant {
	return crashingAt("hopeless", protocol.Sequential, 1, func(r protocol.Request, _ *rand.Rand) bool { return r.Score+r.TurnTotal >= 20 })
}

func TestABotThatNeverWinsHasABoundAndMovesNobody(t *testing.T) {
	t.Parallel()
	for _, players := range []int{2, 3} {
		field := houseEntrants("hold:6", "hold:10", "hold:15")
		var bounds []float64
		for _, games := range []int{600, 6000} {
			board := leaderboardOf(t, latestOf(1, quickRules(players), games, append(field, hopeless())...))
			last := board.Standings[3]
			if last.Name != "hopeless" || last.Bound != results.AtMost || last.EloLow > last.Elo-1000 || board.Standings[2].CloseToNext {
				t.Fatalf("the last is %+v", last)
			}
			bounds = append(bounds, last.EloHigh)
			checkNear(t, "the others' mean", (board.Standings[0].Elo+board.Standings[1].Elo+board.Standings[2].Elo)/3, 1500, 1e-6)
			if players == 2 {
				for _, alone := range leaderboardOf(t, latestOf(1, quickRules(2), games, field...)).Standings {
					checkNear(t, alone.Name, standingOf(board, alone.Name).Elo, alone.Elo, 1e-6)
					checkNear(t, alone.Name+"'s interval", standingOf(board, alone.Name).EloHigh, alone.EloHigh, 1e-6)
				}
			}
		}
		checkNear(t, "the fall of the bound with ten times the games", bounds[0]-bounds[1], 400, 10)
	}
}

func TestATurnWithoutEndIsCutShort(t *testing.T) {
	t.Parallel()
	var greedy []arena.Entrant
	for _, name := range []string{"a", "b", "c", "d", "e", "f"} {
		greedy = append(greedy, arena.InProcess(name, protocol.PureBot(func(pig.Position) pig.Action { return pig.Roll })))
	}
	tournament := latestOf(1, pig.Rules{Variant: pig.Hog, Target: 100, Players: 6, FinalRound: true}, 6, greedy...)
	book := &diary{}
	tournament.Journal = book
	if match := leaderboardOf(t, tournament).Matches[0]; match.Void != 6 {
		t.Errorf("%d of %d games are void", match.Void, match.Games)
	}
	if decisions := 8 * len(book.batches[0].Decisions); decisions < 99_000 || decisions > 100_000 {
		t.Errorf("a game has %d decisions", decisions)
	}
}
