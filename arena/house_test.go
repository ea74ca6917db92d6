package arena_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/internal/drawn"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

func parsed(text string) pig.Rules {
	rules, err := pig.ParseRules(text)
	if err != nil {
		panic(err)
	}
	return rules
}

const (
	onesPigOut = "[[roll]]\nwhen = 'ones > 0'\nthen = 'pig-out'\n"
	swapText   = onesPigOut + "[[hold]]\nwhen = 'score % 10 == opponent % 10'\nscore = 'opponent'\nopponent = 'score'\n"
)

func TestPlayedResultsAgreeWithComputedOnesUnderDrawnRules(t *testing.T) {
	long(t)
	t.Parallel()
	cases, computed := 0, 0 // -short draws fewer
	rapid.Check(t, func(t *rapid.T) {
		rules := drawn.Rules(t, 14)
		pair := rapid.SampledFrom([][]string{{"hold:4", "optimal"}, {"rolls:2", "hold:7"}, {"hold:2", "hold:5"}}).Draw(t, "bots")
		run := func(scoring results.Scoring) results.MatchResult {
			tournament := tournamentOf(rules, sampleSize(4000), houseEntrants(pair...)...)
			tournament.Settings.Scoring = scoring
			board, err := tournament.Run(context.Background())
			if err != nil {
				t.Fatal(err)
			}
			return board.Matches[0]
		}
		exact := run(results.Exact)
		if cases++; !exact.Exact {
			return
		}
		computed++
		for _, scoring := range []results.Scoring{results.Wins, results.Adjusted} {
			if played := run(scoring); math.Abs(played.Score[0]-exact.Score[0]) > 2*played.Error[0]+1e-3 {
				t.Fatalf("%s gives %v ± %v, and the solver %v", scoring, played.Score[0], played.Error[0], exact.Score[0])
			}
		}
	})
	if computed == 0 || 100*computed < 80*cases {
		t.Errorf("only %d of %d pairings were computed", computed, cases)
	}
}

func TestAFileThatSpellsAVariantGivesItsGames(t *testing.T) {
	t.Parallel()
	file := parsed("players = 3\ndice = 2\n[[roll]]\nwhen = 'high == 1'\nthen = 'pig-out'\n[[roll]]\nadd = 'total - ones'")
	var hashes [2][]results.Hash
	for i, rules := range []pig.Rules{file, {Variant: pig.Hog, Target: 100, Players: 3}} {
		tournament := latestOf(0, rules, 60, houseEntrants("hold:30", "hold:50", "random")...)
		d := admitFirst(t, &tournament)
		leaderboardOf(t, tournament)
		for _, batch := range d.batches {
			hashes[i] = append(hashes[i], batch.Hash)
		}
	}
	if len(hashes[0]) == 0 || !slices.Equal(hashes[0], hashes[1]) {
		t.Errorf("the batches are %v", hashes)
	}
}

func TestTheDigestCoversWhatRulesMeanAndNotTheirSpelling(t *testing.T) {
	t.Parallel()
	digest := func(text string) string {
		return leaderboardOf(t, tournamentOf(parsed("target = 30\n"+text), 20, houseEntrants("hold:8", "hold:12")...)).Digest
	}
	const respelt = "name = 'Other'\nfaces = [6, 5, 4, 3, 2, 1, 1]\nweights = [2, 2, 2, 2, 2, 1, 1]\n" +
		"[[roll]]\nwhen = 'total > 1'\nadd = 'high'\n[[roll]]\nthen = 'pig-out'\n" +
		"[[hold]]\nwhen = '(score - opponent) % 10 == 0'\nopponent = 'score'\nscore = 'opponent'"
	if digest(swapText) != digest(respelt) {
		t.Error("another spelling has another digest")
	}
	// These bots never get there, so the games are the same.
	if digest(swapText) == digest(swapText+"[[hold]]\nwhen = 'score == 1 && opponent == 0'\nscore = 2") {
		t.Error("another meaning has the same digest")
	}
}

func TestWhatTheFirstEditionRefusedIsInTheSecond(t *testing.T) {
	t.Parallel()
	final := pig.Rules{Target: 30, Players: 2, FinalRound: true}
	for _, c := range []struct {
		rules   pig.Rules
		scoring results.Scoring
		want    results.Edition
	}{
		{parsed(onesPigOut), results.Wins, 2}, {final, results.Exact, 2}, {quickRules(3), results.Adjusted, 2},
		{pig.Rules{Target: 260, Players: 2}, results.Adjusted, 2},
		{final, results.Wins, 1}, {quickRules(3), results.Wins, 1}, {quickRules(2), results.Exact, 1},
	} {
		tournament := tournamentOf(c.rules, 12, houseEntrants("hold:8", "hold:12", "hold:20")...)
		tournament.Settings.Scoring = c.scoring
		if board := leaderboardOf(t, tournament); board.Edition != c.want {
			t.Errorf("%v by %s is in edition %d", c.rules, c.scoring, board.Edition)
		}
	}
}

func TestAFinalRoundIsComputedForABotThatGivesUpInIt(t *testing.T) {
	t.Parallel()
	naive := arena.InProcess("naive", protocol.PureBot(func(p pig.Position) pig.Action { return pig.HoldIf(p.TurnTotal >= 12) }))
	tournament := latestOf(0, pig.Rules{Target: 30, Players: 2, FinalRound: true}, 40_000, append(houseEntrants("hold:12"), naive)...)
	played, margin := shareOf(leaderboardOf(t, tournament), "naive")
	tournament.Settings.Scoring = results.Exact
	board := leaderboardOf(t, tournament)
	exact, _ := shareOf(board, "naive")
	if checkNear(t, "the played share", played, exact, 2*margin); !board.Matches[0].Exact || exact > 0.49 {
		t.Errorf("the pairing is %+v", board.Matches[0])
	}
}

// The shares are exact. A gain is how many independent games one is worth, over all of the bots.
func TestAdjustedScoresAtLargeTablesAreUnbiasedAndSharp(t *testing.T) {
	long(t)
	t.Parallel()
	for _, c := range []struct {
		holds  []int
		shares []float64
		gain   float64
	}{
		{[]int{15, 20, 25}, []float64{0.250576, 0.353688, 0.395736}, 26},
		{[]int{20, 22, 25, 28}, []float64{0.234120, 0.223872, 0.281172, 0.260835}, 63},
		{[]int{18, 21, 24, 27, 30, 33}, []float64{0.113814, 0.141474, 0.184926, 0.184169, 0.168085, 0.207533}, 11},
	} {
		var specs []string
		for _, n := range c.holds {
			specs = append(specs, fmt.Sprint("hold:", n))
		}
		seeds, deals := firstOrCalibrated(4, 200), 1500
		tournament := tournamentOf(pig.Rules{Target: 100, Players: len(specs)}, deals*len(specs), houseEntrants(specs...)...)
		tournament.Settings.Scoring = results.Adjusted
		errors, stated, plain, covered := make([][]float64, len(specs)), 0.0, 0.0, 0.0
		for seed := range seeds[len(seeds)-1] {
			tournament.Settings.Seed = fmt.Sprint(seed)
			match := leaderboardOf(t, tournament).Matches[0]
			for i, share := range c.shares {
				errors[i] = append(errors[i], match.Score[i]-share)
				plain, stated = plain+share*(1-share)/float64(match.Games), stated+match.Error[i]*match.Error[i]/(1.96*1.96)
				covered += map[bool]float64{true: 1}[math.Abs(match.Score[i]-share) <= match.Error[i]]
			}
		}
		all := slices.Concat(errors...)
		count := float64(len(all))
		for i := range errors {
			checkNear(t, "the mean error of "+specs[i], stat.Mean(errors[i], nil), 0, 4*math.Sqrt(stated/count/float64(len(errors[i]))))
		}
		actual := plain / (count * stat.Variance(all, nil))
		t.Logf("%v: a gain of %.1f by the intervals and %.1f by the errors; %.1f%% covered", c.holds, plain/stated, actual, 100*covered/count)
		if plain/stated < 0.8*c.gain || (calibrating && (actual < 0.8*c.gain || math.Abs(covered/count-0.95) > 0.02)) {
			t.Errorf("%v falls short of a gain of %v, or of its intervals", c.holds, c.gain)
		}
	}
}

func TestHardIsTheStrongestHouseBotInTheSecondEdition(t *testing.T) {
	long(t)
	t.Parallel()
	swap := parsed("players = 3\n" + swapText)
	cases := []pig.Rules{{Target: 100, Players: 2, FinalRound: true}, {Variant: pig.Hog, Target: 100, Players: 3}, {Target: 100, Players: 3}}
	if exhaustive {
		cases = append(cases, swap, pig.Rules{Target: 100, Players: 5, FinalRound: true}, pig.Rules{Target: 300, Players: 2},
			pig.Rules{Variant: pig.TwoDice, Target: 100, Players: 4}, pig.Rules{Variant: pig.Hog, Target: 100, Players: 3, FinalRound: true})
	}
	for _, rules := range cases {
		for _, rival := range []string{"medium", "keep-pace", "score-base", "four-turns", "hold:25", "hold:50"} {
			duel := latestOf(0, rules, 12_000, houseEntrants("hard", rival)...)
			result, err := duel.Duel(t.Context(), arena.Hypotheses{Elo0: 0, Elo1: 4, Alpha: 0.01, Beta: 0.01})
			if err != nil || result.Elo <= 0 || result.Faults > 0 {
				t.Errorf("%v, against %s: %+v, %v", rules, rival, result, err)
			}
		}
	}
}

func TestHardNeverFaultsUnderDrawnRules(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		rules := drawn.Rules(t, 20)
		rules.Players = rapid.IntRange(3, 6).Draw(t, "players")
		quitter := crashingAt("quitter", protocol.Interleaved, 5, oneIn(30))
		others := houseEntrants("hard", "hold:3", "hold:9", "random", "rolls:2")[:rules.Players-1]
		tournament := tournamentOf(rules, 30, append(others, quitter)...)
		tournament.Settings.Scoring = results.Adjusted
		board, err := tournament.Run(context.Background())
		if err != nil || standingOf(board, "hard").Faults > 0 {
			t.Fatal(err, board)
		}
	})
}

func TestADuelAtALargeTableIsOneAgainstCopies(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		new, old string
		want     arena.Verdict
	}{{"hold:15", "hold:9", arena.Stronger}, {"hold:9", "hold:15", arena.NotStronger}} {
		result, err := tournamentOf(quickRules(4), 100_000, houseEntrants(c.new, c.old)...).
			Duel(t.Context(), arena.Hypotheses{Elo1: 20, Alpha: 0.05, Beta: 0.05})
		if err != nil || result.Verdict != c.want || result.Scoring != results.Adjusted || result.Old != c.old {
			t.Fatalf("%+v, %v", result, err)
		}
		checkNear(t, "the gap", result.Elo, 400*math.Log10(3*result.Score/(1-result.Score)), 1e-9)
		checkNear(t, "the seats' mean", (result.First+3*result.Second)/4, result.Score, 1e-9)
	}
}
