package results_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/results"
)

func inEdition2(record *results.Record) *results.Record {
	record.Settings = record.Settings.InEdition(2)
	return record
}

func order(board *results.Leaderboard) (names string) {
	for _, s := range board.Standings {
		names += s.Name
	}
	return names
}

// upset has a beat everybody narrowly, and b take more from c.
func upset() *results.Record {
	return recordOf(2000, solved("a", "b", 0.51), solved("a", "c", 0.55), solved("b", "c", 0.8))
}

func TestALeaderThatLosesHeadToHeadGetsANote(t *testing.T) {
	board := rate(t, upset())
	if page := write(t, board, results.Table); order(board) != "bac" || !strings.Contains(page, "b leads, but loses head to head to: a\n") {
		t.Errorf("the page is:\n%s", page)
	}
	if quiet := rate(t, fourBots()); quiet.LeaderLosesTo != nil {
		t.Errorf("a leader that beats all loses to %v", quiet.LeaderLosesTo)
	}
}

func TestRankingByBeats(t *testing.T) {
	record := upset()
	record.Settings.RankBy = results.ByBeats
	if board := rate(t, record); order(board) != "abc" || board.Standings[0].CloseToNext || board.LeaderLosesTo != nil {
		t.Errorf("the standings are %+v", board.Standings)
	}
	circle := recordOf(2000, solved("a", "b", 0.6), solved("a", "c", 0.3), solved("b", "c", 0.55))
	circle.Settings.RankBy = results.ByBeats
	if board := rate(t, circle); order(board) != "cba" || board.Standings[2].Rank != 3 {
		t.Errorf("among equals, the order by Elo is %+v", board.Standings)
	}
	if circle.Settings.Rules.Players = 3; circle.Settings.Validate() == nil {
		t.Error("three players can be ranked by beats")
	}
}

func TestPerfectScoresAreSetAsideInTurn(t *testing.T) {
	var matches []results.Match
	for i, a := range "abcde" {
		for _, b := range "abcde"[i+1:] {
			match := played(string(a), string(b), 100, 0, 0)
			if a == 'b' && b == 'c' {
				match = played("b", "c", 60, 40, 0)
			}
			matches = append(matches, match)
		}
	}
	board := rate(t, inEdition2(recordOf(200, matches...)))
	var bounds []results.Bound
	for _, s := range board.Standings {
		bounds = append(bounds, s.Bound)
	}
	if want := []results.Bound{results.AtLeast, "", "", results.AtMost, results.AtMost}; order(board) != "abcde" || !slices.Equal(bounds, want) {
		t.Fatalf("%s have the bounds %q", order(board), bounds)
	}
	near(t, "b's Elo", standing(board, "b").Elo, rate(t, recordOf(200, played("b", "c", 60, 40, 0))).Standings[0].Elo, 1e-6)
	if page := write(t, board, results.Table); !strings.Contains(page, "at most ") || !strings.Contains(page, "at least ") {
		t.Errorf("the page is:\n%s", page)
	}
}

func TestAFieldThatOnlyStallsIsStillRated(t *testing.T) {
	board := rate(t, inEdition2(recordOf(200, played("a", "b", 0, 0, 100))))
	if a, b := board.Standings[0], board.Standings[1]; a.Rank != b.Rank || a.Bound != "" {
		t.Errorf("they stand at %+v and %+v", a, b)
	}
}

func TestTwinsAreRatedAsOne(t *testing.T) {
	record := recordOf(200, played("a", "b", 58, 42, 0), played("a", "c", 70, 30, 0), played("b", "c", 50, 50, 0))
	record.Entries[0].Policy, record.Entries[1].Policy, record.Entries[2].Policy = []byte{1}, []byte{1}, []byte{2}
	apart := rate(t, record)
	board := rate(t, inEdition2(record))
	a, b := standing(board, "a"), standing(board, "b")
	if a.Rank != 1 || b.Rank != 1 || a.Twins != 1 || a.Beats != 0 || a.EloLow != b.EloLow || standing(apart, "b").Rank == 1 {
		t.Errorf("they stand at %+v and %+v", a, b)
	}
	near(t, "their Elo", a.Elo, (standing(apart, "a").Elo+standing(apart, "b").Elo)/2, 1e-9)
	c := standing(board, "c")
	near(t, "their error, which is half that of the third", a.EloHigh-a.Elo, (c.EloHigh-c.Elo)/2, 1e-6)
}

func TestASmallErrorIsNotShownAsNone(t *testing.T) {
	board := &results.Leaderboard{}
	for s, want := range map[results.Standing]string{
		{Tables: 2, Exact: 2, Elo: 1500, EloLow: 1500, EloHigh: 1500}:         "exact exact",
		{Tables: 2, Exact: 1, Elo: 1500, EloLow: 1499.98, EloHigh: 1500.02}:   "1499.98 to 1500.02 ±0.02",
		{Tables: 2, Exact: 2, Elo: 1500, EloLow: 1499.997, EloHigh: 1500.003}: "1499.997 to 1500.003 ±0.003",
		{Tables: 2, Elo: 1500, EloLow: 1495.5, EloHigh: 1504.5}:               "1495.5 to 1504.5 ±4.5",
	} {
		if span, margin := board.Interval(s); span+" "+margin != want {
			t.Errorf("got %q and %q, want %s", span, margin, want)
		}
	}
}

func TestOneWinInThousandsShiftsNobody(t *testing.T) {
	for wins := range 3 {
		board := rate(t, inEdition2(recordOf(6000, played("a", "b", 1800, 1200, 0), played("a", "c", 3000-wins, wins, 0), played("b", "c", 3000, 0, 0))))
		near(t, "the others' mean", (standing(board, "a").Elo+standing(board, "b").Elo)/2, 1500, 1e-6)
		if c := standing(board, "c"); !c.SetAside || c.Rank != 3 || (c.Bound == "") != (wins > 0) || c.EloHigh-c.EloLow < 200 {
			t.Errorf("with %d deals won, it stands at %+v", wins, c)
		}
	}
}
