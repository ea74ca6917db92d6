package results_test

import (
	"encoding/json"
	"math"
	"slices"
	"testing"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// roundOf takes each deal's winners, one per leg; pig.Nobody is a void game.
func roundOf(seats int, winners []int) results.Round {
	round := results.Round{Wins: make([]int, seats), Faults: make([]int, seats)}
	scores := make([]float64, len(winners))
	for game, winner := range winners {
		if winner != pig.Nobody {
			round.Wins[winner]++
			scores[game-game%seats+winner] += 1 / float64(seats)
		}
	}
	round.Scores = results.Measure(scores, seats)
	return round
}

func repeat(winner, games int) []int { return slices.Repeat([]int{winner}, games) }

// played is a match in which both legs of a deal go the same way, so that each
// deal is worth one independent game.
func played(a, b string, aDeals, bDeals, voidDeals int) results.Match {
	winners := slices.Concat(repeat(0, 2*aDeals), repeat(1, 2*bDeals), repeat(pig.Nobody, 2*voidDeals))
	return results.Match{Table: []string{a, b}, Rounds: []results.Round{roundOf(2, winners)}}
}

func solved(a, b string, share float64) results.Match {
	return results.Match{Table: []string{a, b}, Solved: &results.Solved{First: share, Second: share}}
}

// recordOf enters the matches' bots, for so many games a table.
func recordOf(games int, matches ...results.Match) *results.Record {
	record := &results.Record{Settings: results.NewSettings(pig.Standard(), "seed"), Matches: matches}
	record.Settings.Games, record.Settings.Rules.Players = games, len(matches[0].Table)
	var names []string
	for _, match := range matches {
		names = append(names, match.Table...)
		if match.Solved != nil {
			record.Settings.Scoring = results.Exact
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		record.Entries = append(record.Entries, results.Entry{Name: name, Mode: protocol.Pure})
	}
	return record
}

// rate also checks that every figure is finite, as JSON has no others.
func rate(t *testing.T, record *results.Record) *results.Leaderboard {
	t.Helper()
	board, err := record.Leaderboard()
	if err == nil {
		_, err = json.Marshal(board)
	}
	if err != nil {
		t.Fatal(err)
	}
	return board
}

func standing(board *results.Leaderboard, name string) results.Standing {
	return board.Standings[slices.IndexFunc(board.Standings, func(s results.Standing) bool { return s.Name == name })]
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if within := math.Abs(got-want) <= tolerance; !within {
		t.Errorf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}

// fourBots has known ratings.
func fourBots() *results.Record {
	return recordOf(200,
		played("A", "B", 60, 40, 0), played("A", "C", 70, 30, 0), played("A", "D", 85, 15, 0),
		played("B", "C", 55, 45, 0), played("B", "D", 75, 25, 0), played("C", "D", 65, 35, 0))
}
