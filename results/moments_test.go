package results_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/results"
)

func TestMeasure(t *testing.T) {
	want := results.Moments{Deals: 4, Mean: []float64{0.5, 0.25}, Scatter: []float64{0.5, -0.25, -0.25, 0.25}}
	if diff := cmp.Diff(want, results.Measure([]float64{1, 0, 0, 0.5, 0.5, 0.5, 0.5, 0}, 2)); diff != "" {
		t.Error(diff)
	}
}

// noisyMatch has a true share of one half, from which each round strays by up to drift.
func noisyMatch(random *rand.Rand, rounds int, drift float64) (match results.Match, winners []int) {
	match.Table = []string{"a", "b"}
	for range rounds {
		share, games := 0.5+drift*(2*random.Float64()-1), make([]int, 200)
		for i := range games {
			if random.Float64() >= share {
				games[i] = 1
			}
		}
		match.Rounds, winners = append(match.Rounds, roundOf(2, games)), append(winners, games...)
	}
	return match, winners
}

func inOneRound(winners []int) results.MatchResult {
	return (&results.Match{Table: []string{"a", "b"}, Rounds: []results.Round{roundOf(2, slices.Clone(winners))}}).Result()
}

func TestIndependentRoundsPoolAsOne(t *testing.T) {
	random, widened := rand.New(rand.NewPCG(1, 1)), 0
	for range 500 {
		match, winners := noisyMatch(random, 8, 0)
		got, want := match.Result(), inOneRound(winners)
		near(t, "the score", got.Score[0], want.Score[0], 1e-12)
		if math.Abs(got.Error[0]-want.Error[0]) > 1e-12 {
			widened++
		}
	}
	if widened > 12 { // the test for dependence raises a false alarm 1 time in 100
		t.Errorf("%d of 500 intervals were widened", widened)
	}
}

// A bot that learns plays each batch in its own way, so a batch's deals go together.
func TestIntervalsWidenWhenRoundsDiffer(t *testing.T) {
	const trials = 2000
	random, covered, coveredByDeals := rand.New(rand.NewPCG(2, 2)), 0.0, 0.0
	for range trials {
		match, winners := noisyMatch(random, 10, 0.2)
		if got := match.Result(); math.Abs(got.Score[0]-0.5) <= got.Error[0] {
			covered++
		}
		if got := inOneRound(winners); math.Abs(got.Score[0]-0.5) <= got.Error[0] {
			coveredByDeals++
		}
	}
	t.Logf("coverage %.3f, and %.3f without widening", covered/trials, coveredByDeals/trials)
	near(t, "the coverage", covered/trials, 0.95, 0.02)
	if coveredByDeals/trials > 0.7 {
		t.Error("the rounds do not differ enough to need widening")
	}
}
