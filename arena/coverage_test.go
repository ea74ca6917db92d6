package arena_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/results"
)

// checkCoverage plays a tournament on many seeds. Its 95% intervals must hold
// the truth 93 to 97 times in 100, for the scores and for the ratings.
func checkCoverage(t *testing.T, tournament arena.Tournament, truth *results.Leaderboard) {
	t.Helper()
	const seeds = 1000
	diary := admitFirst(t, &tournament)
	var scores, ratings float64
	for seed := range seeds {
		tournament.Settings.Seed, diary.batches = fmt.Sprint(seed), nil
		board := leaderboardOf(t, tournament)
		for i, match := range board.Matches {
			if math.Abs(match.Score[0]-truth.Matches[i].Score[0]) <= match.Error[0] {
				scores += 1 / float64(seeds*len(board.Matches))
			}
		}
		for _, s := range board.Standings {
			if elo := standingOf(truth, s.Name).Elo; s.EloLow <= elo && elo <= s.EloHigh {
				ratings += 1 / float64(seeds*len(board.Standings))
			}
		}
	}
	t.Logf("scores are covered %.1f times in 100, and ratings %.1f", 100*scores, 100*ratings)
	checkNear(t, "the coverage of scores", scores, 0.95, 0.02)
	checkNear(t, "the coverage of ratings", ratings, 0.95, 0.02)
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	if testing.Short() {
		t.Skip("needs many seeds")
	}
	for _, scoring := range firstOrAll(results.Wins, results.Adjusted) {
		t.Run(string(scoring), func(t *testing.T) {
			tournament := tournamentOf(pig.Rules{Target: 50, Players: 2}, 200, houseEntrants("hold:8", "hold:20", "keep-pace", "optimal")...)
			tournament.Settings.Scoring = results.Exact
			truth := leaderboardOf(t, tournament)
			tournament.Settings.Scoring = scoring
			checkCoverage(t, tournament, truth)
		})
	}
	if !exhaustive {
		return
	}
	t.Run("three players", func(t *testing.T) {
		// So many games leave the truth a twentieth of the error of those below.
		tournament := tournamentOf(pig.Rules{Target: 15, Players: 3}, 60_000, houseEntrants("hold:3", "hold:6", "hold:10", "hold:15")...)
		truth := leaderboardOf(t, tournament)
		tournament.Settings.Games, tournament.Settings.Batching.Window = 150, 16
		checkCoverage(t, tournament, truth)
	})
}
