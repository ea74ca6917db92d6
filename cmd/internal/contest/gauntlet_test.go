package contest_test

import (
	"strings"
	"testing"

	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/results"
)

func TestRangesOfHouseBotsAreSpeltOut(t *testing.T) {
	for words, want := range map[string]string{
		"a.py hold:15..17 rolls:2..6:2 x=hold:3": "a.py hold:15 hold:16 hold:17 rolls:2 rolls:4 rolls:6 x=hold:3",
		"cmd:seq=1..3 ../a.py C:a..py":           "cmd:seq=1..3 ../a.py C:a..py",
		"hold:30..15":                            "the range is empty",
		"hold:1..1500 rolls:1..600":              "2,100 bots, and the limit is 2,000",
		"hold:0..3":                              "whole numbers from 1",
		"hold:1..2:0.5":                          "whole numbers from 1",
		"x=hold:1..2":                            "cannot share a name",
		"hold:1...5":                             "LOW..HIGH",
	} {
		expanded, err := contest.Expand(strings.Fields(words))
		if got := strings.Join(expanded, " "); got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s gives %q, %v; want %q", words, got, err, want)
		}
	}
}

func TestAGauntletIsRecordedReusedAndRerun(t *testing.T) {
	l := newLab(t)
	c := l.config("t.db", "ada=hold:5", "bo=rolls:2")
	c.Against, c.Anonymous = l.setup("cy=hold:8", "random").Bots, true
	board := l.run(c)
	if board.Tables != 4 || !board.Standings[2].Opponent || board.Standings[1].Opponent {
		t.Fatalf("got %+v", board)
	}
	l.wantEqual(board, l.verified("t.db", contest.Check{Setup: l.setup(), Rerun: true}).Board)

	// The same bots in a round robin take over the gauntlet's tables, but not its sides.
	robin := l.config("", "ada=hold:5", "bo=rolls:2", "cy=hold:8", "random")
	robin.Anonymous = true
	want := l.run(robin)
	robin.Reuse = l.path("t.db")
	l.wantEqual(want, l.run(robin))

	c.Out, c.Against = l.path("u.db"), l.setup("gone.py").Bots
	_, err := contest.Run(t.Context(), c)
	l.wantRefusal(err, contest.MissingBot, "gone.py is missing")
}

func TestAnExactFinalRoundKeepsThePureBotsTables(t *testing.T) {
	l := newLab(t)
	c := l.config("t.db", "hold:5", "hold:8")
	c.Settings.Rules.FinalRound, c.Settings.Scoring = true, results.Exact
	board := l.run(c)
	if !board.Matches[0].Exact {
		t.Fatalf("the pairing was played: %+v", board.Matches)
	}
	l.wantEqual(board, l.verified("t.db", contest.Check{Setup: l.setup(), Rerun: true}).Board)
}
