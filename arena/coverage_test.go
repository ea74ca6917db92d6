package arena_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// calibrating is set by the build tag calibration, for a change to the ratings, the intervals or the luck adjustment.
var calibrating bool

// firstOrCalibrated is firstOrAll for cases that each take a minute or so.
func firstOrCalibrated[T any](cases ...T) []T {
	if calibrating {
		return cases
	}
	return cases[:1]
}

// checkCoverage plays a tournament on many seeds. Its 95% intervals must hold
// the truth 93 to 97 times in 100, for the scores and for the ratings.
func checkCoverage(t *testing.T, tournament arena.Tournament, truth *results.Leaderboard) {
	t.Helper()
	const seeds = 1000
	diary := new(diary)
	if tournament.Settings.Scoring != results.Exact { // where each seed draws its own tables
		diary = admitFirst(t, &tournament)
	}
	var scores, ratings []float64 // 1 where the interval held the truth
	note := func(into *[]float64, covered bool) { *into = append(*into, map[bool]float64{true: 1}[covered]) }
	for seed := range seeds {
		tournament.Settings.Seed, diary.batches = fmt.Sprint(seed), nil
		board := leaderboardOf(t, tournament)
		for i, match := range board.Matches {
			if want := truth.Matches[i].Score[0]; want > 0 && want < 1 {
				note(&scores, math.Abs(match.Score[0]-want) <= match.Error[0])
			}
		}
		for _, s := range board.Standings {
			if want := standingOf(truth, s.Name); want.Bound == "" {
				note(&ratings, s.EloLow <= want.Elo && want.Elo <= s.EloHigh)
			}
		}
	}
	t.Logf("scores are covered %.1f times in 100, and ratings %.1f", 100*stat.Mean(scores, nil), 100*stat.Mean(ratings, nil))
	checkNear(t, "the coverage of scores", stat.Mean(scores, nil), 0.95, 0.02)
	checkNear(t, "the coverage of ratings", stat.Mean(ratings, nil), 0.95, 0.02)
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

func TestIntervalsCoverTheTruthInAMessyField(t *testing.T) {
	long(t)
	t.Parallel()
	level := func(r protocol.Request, _ *rand.Rand) bool { return r.Score > 15 && r.Score == r.Opponents[0] }
	hog := func(players int) pig.Rules {
		return pig.Rules{Variant: pig.Hog, Target: 100, Players: players, FinalRound: players > 3}
	}
	field := func(bot arena.Entrant) []arena.Entrant { return append(houseEntrants("hold:6", "hold:12"), bot) }
	type c struct {
		name    string
		scoring results.Scoring
		arena.Tournament
	}
	for _, c := range firstOrCalibrated(
		c{"a crash at some scores", results.Adjusted, latestOf(0, quickRules(2), 300, field(crashingAt("x", protocol.Interleaved, 10, level))...)},
		c{"a crash by chance", results.Adjusted, latestOf(0, quickRules(2), 600, field(crashingAt("x", protocol.Interleaved, 10, oneIn(1000)))...)},
		c{"a hopeless bot", results.Wins, latestOf(0, quickRules(2), 200, append(field(hopeless()), houseEntrants("keep-pace")...)...)},
		c{"hog for three", results.Wins, latestOf(0, hog(3), 600, houseEntrants("hold:35", "hold:50", "hold:60")...)},
		c{"hog for four", results.Wins, latestOf(0, hog(4), 480, houseEntrants("hold:10", "hold:30", "hold:50", "hold:90")...)},
	) {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			long := c.Tournament
			long.Settings.Scoring, c.Settings.Scoring = c.scoring, c.scoring
			long.Settings.Games *= 400 // which leaves the truth a twentieth of the error
			checkCoverage(t, c.Tournament, leaderboardOf(t, long))
		})
	}
}

// The first edition draws its orders, so their luck is a large part of the error, and far from normal.
func TestIntervalsMatchTheSpreadWhereOrdersAreDrawn(t *testing.T) {
	long(t)
	t.Parallel()
	for _, tournament := range firstOrCalibrated(
		tournamentOf(pig.Rules{Variant: pig.Hog, Target: 100, Players: 3}, 1900, houseEntrants("hold:20", "hold:35", "hold:50")...),
		tournamentOf(pig.Rules{Variant: pig.Hog, Target: 100, Players: 4, FinalRound: true}, 4000, houseEntrants("hold:10", "hold:30", "hold:50", "hold:90")...),
		tournamentOf(pig.Rules{Target: 30, Players: 4}, 4000, houseEntrants("hold:6", "hold:10", "hold:15", "hold:20")...),
	) {
		const seeds = 400
		book := admitFirst(t, &tournament)
		shares, stated := make([][]float64, len(tournament.Entrants)), []float64{}
		for seed := range seeds {
			tournament.Settings.Seed, book.batches = fmt.Sprint(seed), nil
			match := leaderboardOf(t, tournament).Matches[0]
			for bot, share := range match.Score {
				shares[bot], stated = append(shares[bot], share), append(stated, match.Error[bot]/1.96)
			}
		}
		variance := 0.0
		for _, own := range shares {
			variance += stat.Variance(own, nil)
		}
		ratio := floats.Norm(stated, 2) / math.Sqrt(seeds*variance)
		t.Logf("under %v the stated error is %.2f times the real one", tournament.Settings.Rules, ratio)
		checkNear(t, "the stated error over the real one", ratio, 1, 0.2)
	}
}

// trueShare is the share of wins in classic Pig of two bots that hold as holdsBetween does, by value iteration.
func trueShare(target int, bots [2][2]int) float64 {
	opening := make([][2]float64, target*target) // the mover's chance, by the two scores and then by the mover
	for range 100 {
		for i := range 2 * target * target {
			mover, score, other := i%2, i/2/target, i/2%target
			low, high := bots[mover][0], bots[mover][1]
			wins := slices.Repeat([]float64{1}, target+6) // by the score with the turn total
			for sum := target - 1; sum >= score; sum-- {
				roll := (1 - opening[other*target+score][1-mover] + floats.Sum(wins[sum+2:sum+7])) / 6
				holds := min(1, max(0, float64(sum-score-low+1)/float64(high-low+1)))
				wins[sum] = holds*(1-opening[other*target+sum][1-mover]) + (1-holds)*roll
			}
			opening[i/2][mover] = wins[score]
		}
	}
	return (opening[0][0] + 1 - opening[0][1]) / 2
}

func TestIntervalsOfSampledTablesCoverTheTruth(t *testing.T) {
	long(t)
	t.Parallel()
	type field struct {
		target int
		holds  [][2]int
	}
	for _, c := range firstOrCalibrated(
		field{12, [][2]int{{2, 8}, {4, 10}, {6, 6}}}, field{15, [][2]int{{5, 12}, {8, 8}}}, field{15, [][2]int{{5, 12}, {2, 16}}},
	) {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			t.Parallel()
			tournament := exactly(pig.Rules{Target: c.target, Players: 2})
			record := results.Record{Settings: tournament.Settings}
			for i, holds := range c.holds {
				name := fmt.Sprint(i)
				bot := withoutRolls(function(name, holdsBetween(holds[0], holds[1])))
				if holds[0] == holds[1] {
					bot = arena.InProcess(name, houseBot(fmt.Sprint("hold:", holds[0])))
				}
				tournament.Entrants, record.Entries = append(tournament.Entrants, bot), append(record.Entries, results.Entry{Name: name})
				for j := range i {
					share := trueShare(c.target, [2][2]int{c.holds[j], holds})
					matchIn(&record, fmt.Sprint(j), name).Solved = &results.Solved{First: share, Second: share}
				}
			}
			truth, err := record.Leaderboard()
			if err != nil {
				t.Fatal(err)
			}
			checkCoverage(t, tournament, truth)
		})
	}
}
