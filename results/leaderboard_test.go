package results_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/pigarena/pigarena/results"
)

// The prior moves Ordo's ratings for these wins by less than half a point.
func TestStandings(t *testing.T) {
	board := rate(t, fourBots())
	for i, want := range []struct {
		name        string
		elo, margin float64
		wins        int64
		close       bool
	}{{"A", 1626.68, 34, 430, false}, {"B", 1538.35, 32, 340, false}, {"C", 1481.95, 31, 280, false}, {"D", 1353.02, 35, 150, false}} {
		got := board.Standings[i]
		if got.Rank != i+1 || got.Name != want.name || got.Wins != want.wins || got.Games != 600 || got.CloseToNext != want.close {
			t.Errorf("got %+v, want %+v", got, want)
		}
		near(t, got.Name+"'s Elo", got.Elo, want.elo, 0.5)
		near(t, got.Name+"'s upper margin", got.EloHigh-got.Elo, want.margin, 1)
		near(t, got.Name+"'s lower margin", got.Elo-got.EloLow, want.margin, 1)
		near(t, got.Name+"'s score", got.Score, float64(want.wins)/600, 1e-12)
	}
	// Student's t for 99 degrees of freedom, on deals and not on games.
	near(t, "the error of 60:40", board.Matches[0].Error[0], 1.98422*math.Sqrt(0.6*0.4/99), 1e-6)
	if board.Partial || board.Done != 1 {
		t.Errorf("partial %t, done %v", board.Partial, board.Done)
	}
}

func TestNeighboursAreCloseUntilTheGamesTellThemApart(t *testing.T) {
	for scale, want := range map[int]bool{1: true, 10: false} {
		leader := rate(t, recordOf(200*scale, played("a", "b", 55*scale, 45*scale, 0))).Standings[0]
		if leader.CloseToNext != want || (leader.Beats == 0) != want {
			t.Errorf("55%% of %d deals gives %+v", 100*scale, leader)
		}
	}
}

func TestPerfectScoresAreFinite(t *testing.T) {
	for _, deals := range []int{1, 50, 1_000_000} {
		var matches []results.Match
		for _, table := range [][]string{{"a", "b"}, {"a", "c"}, {"a", "d"}, {"b", "c"}, {"b", "d"}, {"c", "d"}} {
			scores := results.Moments{Deals: deals, Mean: []float64{1, 0}, Scatter: make([]float64, 4)}
			matches = append(matches, results.Match{Table: table, Rounds: []results.Round{{Wins: []int{2 * deals, 0}, Faults: []int{0, 0}, Scores: scores}}})
		}
		board, sum := rate(t, recordOf(2*deals, matches...)), 0.0
		for i, s := range board.Standings {
			if sum += s.Elo; s.Name != "abcd"[i:i+1] || s.Rank != i+1 || s.EloLow >= s.Elo || s.EloHigh <= s.Elo {
				t.Errorf("%d deals: got %+v", deals, s)
			}
		}
		near(t, "the mean Elo", sum/4, 1500, 1e-6)
		if board.Matches[0].Error[0] <= 0 {
			t.Errorf("%d deals are taken for proof: %+v", deals, board.Matches[0])
		}
	}
}

func TestEqualResultsShareARank(t *testing.T) {
	splitDeals := results.Match{Table: []string{"a", "b"}, Rounds: []results.Round{roundOf(2, slices.Repeat([]int{0, 1}, 100))}}
	for _, record := range []*results.Record{
		recordOf(200, splitDeals, played("a", "c", 70, 30, 0), played("b", "c", 70, 30, 0)),
		recordOf(200, solved("a", "b", 0.5), solved("a", "c", 0.7), solved("b", "c", 0.7)),
	} {
		got := ""
		for _, s := range rate(t, record).Standings {
			got += fmt.Sprintf("%d %s beats %d close %t; ", s.Rank, s.Name, s.Beats, s.CloseToNext)
		}
		if want := "1 a beats 1 close true; 1 b beats 1 close false; 3 c beats 0 close false; "; got != want {
			t.Errorf("scoring %s: got %s", record.Settings.Scoring, got)
		}
	}
}

func TestExactTablesWeighTheSameAsPlayedOnes(t *testing.T) {
	mixed := fourBots()
	mixed.Matches[0], mixed.Matches[5] = solved("A", "B", 0.6), solved("C", "D", 0.65)
	board := rate(t, mixed)
	for i, want := range rate(t, fourBots()).Standings {
		got := board.Standings[i]
		near(t, got.Name+"'s Elo", got.Elo, want.Elo, 1e-6)
		if got.Exact != 1 || got.Tables != 3 || got.Games != 400 || got.EloHigh >= want.EloHigh {
			t.Errorf("got %+v, beside %+v", got, want)
		}
	}
}

func TestAdjustedMeansAreClamped(t *testing.T) {
	beyond := played("a", "b", 2, 0, 0)
	beyond.Rounds[0].Scores = results.Measure([]float64{1.3, -0.3, 0.9, 0.1}, 2)
	board := rate(t, recordOf(4, beyond))
	near(t, "the score", board.Standings[0].Score, 1, 0)
	near(t, "the other score", board.Standings[1].Score, 0, 0)
	near(t, "the Elo", board.Standings[0].Elo, rate(t, recordOf(4, played("a", "b", 2, 0, 0))).Standings[0].Elo, 1e-6)
}

func TestStallingTogetherGainsNothing(t *testing.T) {
	withVoid := func(void int) *results.Leaderboard {
		return rate(t, recordOf(200, played("a", "b", 50-void/2, 50-void/2, void), played("a", "c", 20, 80, 0), played("b", "c", 20, 80, 0)))
	}
	before := standing(withVoid(0), "a")
	for _, void := range []int{10, 50, 100} {
		board := withVoid(void)
		if match := board.Matches[0]; match.Void != 2*void || math.Abs(match.Score[0]-(0.5-float64(void)/200)) > 1e-12 {
			t.Errorf("%d void deals give %+v", void, match)
		}
		now := standing(board, "a")
		if now.Elo >= before.Elo {
			t.Errorf("%d void deals raise the Elo from %v to %v", void, before.Elo, now.Elo)
		}
		before = now
	}
	near(t, "the Elo when every game is void", rate(t, recordOf(200, played("a", "b", 0, 0, 100))).Standings[0].Elo, 1500, 1e-6)
}

// Luce's model wins in proportion to 10^(Elo/400).
func TestBiggerTablesRecoverTheirStrengths(t *testing.T) {
	winners := slices.Concat(repeat(0, 3000), repeat(1, 6000), repeat(2, 12_000))
	board := rate(t, recordOf(len(winners), results.Match{Table: []string{"a", "b", "c"}, Rounds: []results.Round{roundOf(3, winners)}}))
	for i, name := range []string{"a", "b", "c"} {
		near(t, name+"'s Elo", standing(board, name).Elo, 1500+float64(i-1)*400*math.Log10(2), 0.05)
	}
}

func TestAnUnfinishedRecordIsPartial(t *testing.T) {
	record := fourBots()
	record.Matches = record.Matches[:1]
	board := rate(t, record)
	near(t, "the fraction done", board.Done, 1.0/6, 1e-12)
	if idle := standing(board, "C"); !board.Partial || idle.Tables != 0 || !idle.CloseToNext {
		t.Errorf("partial %t, with %+v", board.Partial, idle)
	}
}
