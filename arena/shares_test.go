package arena_test

// The expected chances and shares were computed or simulated apart from this project.

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// Each is the first bot's chance moving first and second, to 100.
var knownChances = []struct {
	variant       pig.Variant
	a, b          string
	first, second float64
}{
	{pig.Classic, "optimal", "hold:20", 0.571498430, 0.508342065},
	{pig.Classic, "optimal", "hold:25", 0.551273833, 0.490864726},
	{pig.Classic, "optimal", "keep-pace", 0.535051943, 0.474160804},
	{pig.Classic, "hold:20", "medium", 0.534698326, 0.465301674},
	{pig.Classic, "hold:25", "hold:20", 0.543482422, 0.479966084},
	{pig.Classic, "hold:21", "hold:20", 0.525837389, 0.457373829},
	{pig.Classic, "hold:100", "hold:20", 0.120580263, 0.111520452},
	{pig.TwoDice, "hold:25", "hold:20", 0.519640931, 0.481453499},
	{pig.BigPig, "hold:25", "hold:20", 0.536297942, 0.484774403},
}

func TestPlayedGamesAgreeWithKnownChances(t *testing.T) {
	games := sampleSize(50_000)
	for _, c := range knownChances {
		tournament := tournamentOf(pig.Rules{Variant: c.variant, Target: 100, Players: 2}, games, houseEntrants(c.a, c.b)...)
		diary := admitFirst(t, &tournament)
		leaderboardOf(t, tournament)
		var bySeat [2]float64
		for _, batch := range diary.batches {
			for seat, bot := range batch.Seats {
				if batch.Table[bot] == c.a {
					bySeat[seat] += float64(batch.Wins[bot]) / float64(games/2)
				}
			}
		}
		for seat, want := range []float64{c.first, c.second} {
			checkNear(t, fmt.Sprint(c, " in seat ", seat), bySeat[seat], want, 3.5*math.Sqrt(want*(1-want)/float64(games/2)))
		}
	}
}

func TestPlayedGamesAgreeWithKnownShares(t *testing.T) {
	for _, c := range []struct {
		rules  pig.Rules
		bots   []string
		shares []float64
	}{
		{pig.Rules{}, []string{"hold:15", "hold:20", "hold:25"}, []float64{0.2506, 0.3536, 0.3958}},
		{pig.Rules{FinalRound: true}, []string{"hold:10", "hold:25"}, []float64{0.4036, 0.5964}},
		{pig.Rules{Variant: pig.Hog}, []string{"hold:15", "hold:25", "hold:60"}, []float64{0.0004, 0.0442, 0.9555}},
		{pig.Rules{Variant: pig.TwoDice, FinalRound: true}, []string{"hold:12", "hold:20", "hold:30", "hold:40"}, []float64{0.2376, 0.2780, 0.2574, 0.2271}},
	} {
		c.rules.Target, c.rules.Players = 100, len(c.bots)
		games := sampleSize(60_000)
		tournament := tournamentOf(c.rules, games, houseEntrants(c.bots...)...)
		tournament.Settings.Batching.First, tournament.Settings.Batching.Largest = 100, 100 // the known shares are over all orders
		board := leaderboardOf(t, tournament)
		for i, want := range c.shares {
			got, _ := shareOf(board, c.bots[i])
			checkNear(t, fmt.Sprint(c.rules, ": ", c.bots[i]), got, want, 0.0002+3.5*math.Sqrt(want*(1-want)/float64(games)))
		}
	}
}

func TestExactScoringGivesTheKnownChancesOnAnySeed(t *testing.T) {
	for _, c := range knownChances {
		tournament := tournamentOf(pig.Rules{Variant: c.variant, Target: 100, Players: 2}, 2000, houseEntrants(c.a, c.b)...)
		tournament.Settings.Scoring = results.Exact
		admitFirst(t, &tournament)
		board := leaderboardOf(t, tournament)
		score, margin := shareOf(board, c.a)
		checkNear(t, fmt.Sprint(c), score, (c.first+c.second)/2, 1e-6)
		if leader := board.Standings[0]; !board.Matches[0].Exact || margin != 0 || leader.Games != 0 || leader.EloLow != leader.EloHigh {
			t.Errorf("%v: got %+v and %+v", c, board.Matches, leader)
		}
		tournament.Settings.Seed = "another"
		other := leaderboardOf(t, tournament)
		other.Seed, other.Commitment = board.Seed, board.Commitment
		if diff := cmp.Diff(board, other); diff != "" {
			t.Errorf("%v: %s", c, diff)
		}
	}
}

func TestExactScoringPlaysWhatItCannotCompute(t *testing.T) {
	// The two that never hold would stall each other.
	tournament := tournamentOf(pig.Rules{Target: 150, Players: 2}, 20, houseEntrants("hold:1", "hold:200", "hold:201", "random")...)
	tournament.Settings.Scoring = results.Exact
	exact := leaderboardOf(t, tournament)
	tournament.Settings.Scoring = results.Adjusted
	for i, adjusted := range leaderboardOf(t, tournament).Matches {
		got := exact.Matches[i]
		if computed := got.Bots[0] == "hold:1" && got.Bots[1] != "random"; got.Exact != computed || !computed && !cmp.Equal(got, adjusted) {
			t.Errorf("got %+v, beside the adjusted %+v", got, adjusted)
		}
	}
}

func TestMirroringAndAdjustingMultiplyAGamesWorth(t *testing.T) {
	games := max(sampleSize(40_000), 10_000)
	for _, c := range []struct {
		a, b               string
		mirrored, adjusted float64
	}{{"hold:10", "hold:35", 1.2, 11}, {"hold:25", "hold:20", 2.5, 27}, {"optimal", "hold:20", 2.3, 80}, {"optimal", "keep-pace", 3.6, 2000}} {
		tournament := tournamentOf(pig.Standard(), games, houseEntrants(c.a, c.b)...)
		admitFirst(t, &tournament)
		for scoring, known := range map[results.Scoring]float64{results.Wins: c.mirrored, results.Adjusted: c.adjusted} {
			tournament.Settings.Scoring = scoring
			score, margin := shareOf(leaderboardOf(t, tournament), c.a)
			worth := score * (1 - score) / float64(games) * 1.96 * 1.96 / (margin * margin)
			t.Logf("%s against %s, by %s: %.1f games", c.a, c.b, scoring, worth)
			checkNear(t, fmt.Sprint(c, " by ", scoring, ", relative to the known worth,"), worth/known, 1, 0.2)
		}
	}
}

// A grudge holds later after a lost game.
type grudge struct{ seat, holdAt int }

func (g *grudge) Decide(r protocol.Request) pig.Action { return pig.HoldIf(r.TurnTotal >= g.holdAt) }

func (g *grudge) Observe(e protocol.Event) {
	switch {
	case e.Type == protocol.GameStart:
		g.seat = e.Seat
	case e.Type == protocol.GameEnd && e.Winner == g.seat:
		g.holdAt = 4
	case e.Type == protocol.GameEnd:
		g.holdAt = 25
	}
}

// quitter faults when it has been unlucky, which a careless adjustment would repay.
func quitter(mode protocol.Mode) arena.Entrant {
	return funcEntrant("quitter", mode, func(protocol.Hello) protocol.StrategyFunc {
		return func(r protocol.Request) pig.Action {
			if r.Opponents[0] > r.Score+15 && r.TurnTotal > 8 {
				panic("behind")
			}
			return pig.HoldIf(r.TurnTotal >= 12)
		}
	})
}

// The two scorings share their games, so they differ by the mean luck, which should be 0.
func TestAdjustedScoresAreUnbiased(t *testing.T) {
	stateful := arena.InProcess("grudge", protocol.Bot{New: func(protocol.Hello) (protocol.Strategy, error) { return &grudge{holdAt: 12}, nil }})
	for _, c := range []struct {
		variant   pig.Variant
		bot       arena.Entrant
		maxFaults int
	}{
		{pig.Classic, inMode("random", protocol.Interleaved), 5},
		{pig.BigPig, inMode("random", protocol.Interleaved), 5},
		{pig.TwoDice, stateful, 5},
		{pig.Classic, quitter(protocol.Sequential), 1000},
		{pig.Classic, quitter(protocol.Interleaved), 20}, // which gives up games in flight
	} {
		tournament := tournamentOf(pig.Rules{Variant: c.variant, Target: 30, Players: 2}, sampleSize(60_000), c.bot, inMode("hold:15", protocol.Pure))
		tournament.Settings.Limits.MaxFaults, tournament.Settings.Batching = c.maxFaults, results.Batching{First: 200, Largest: 200, Window: 64}
		wins := leaderboardOf(t, tournament)
		tournament.Settings.Scoring = results.Adjusted
		adjusted := leaderboardOf(t, tournament)
		if adjusted.Digest != wins.Digest || !cmp.Equal(adjusted.Matches[0].Wins, wins.Matches[0].Wins) {
			t.Errorf("%s: the scoring changes the games", c.bot.Name)
		}
		if faults := standingOf(wins, c.bot.Name).Faults; (faults > 0) != (c.bot.Name == "quitter") {
			t.Errorf("%s has %d faults", c.bot.Name, faults)
		}
		got, _ := shareOf(adjusted, c.bot.Name)
		want, _ := shareOf(wins, c.bot.Name)
		// A game's luck varies about as much as its result, by 0.5 at most.
		checkNear(t, fmt.Sprint(c.variant, ": the score of ", c.bot.Name), got, want, 3*0.5/math.Sqrt(float64(wins.TableGames)))
	}
}

// A bot that draws one of two policies for each game has a known chance.
func TestAdjustedScoreOfARandomBotIsItsTrueChance(t *testing.T) {
	mixture := funcEntrant("mixture", protocol.Interleaved, func(hello protocol.Hello) protocol.StrategyFunc {
		random, limits := rand.New(rand.NewPCG(uint64(hello.Seed), 0)), map[int]int{}
		return func(r protocol.Request) pig.Action {
			if limits[r.Game] == 0 {
				limits[r.Game] = 21 + 4*random.IntN(2)
			}
			return pig.HoldIf(r.TurnTotal >= limits[r.Game])
		}
	})
	tournament := tournamentOf(pig.Standard(), sampleSize(30_000), mixture, inMode("hold:20", protocol.Pure))
	tournament.Settings.Scoring = results.Adjusted
	score, margin := shareOf(leaderboardOf(t, tournament), "mixture")
	checkNear(t, "the score", score, (0.543482422+0.479966084+0.525837389+0.457373829)/4, 1.5*margin)
}
