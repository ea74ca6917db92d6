package results_test

// Pairings that are computed from a sample of a random bot's answers.

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/results"
)

// sampled is a pairing whose samples lie by turns above and below its share.
func sampled(a, b string, share, spread float64) results.Match {
	match := solved(a, b, share)
	for i := range match.Solved.Samples {
		match.Solved.Samples[i] = share + spread*float64(1-i%2*2)
	}
	return match
}

// studentsMargin is that of the mean of eight values which all lie 0.01 from it.
var studentsMargin = 2.364624252 * 0.01 / math.Sqrt(7)

func TestASampledPairingHasStudentsInterval(t *testing.T) {
	t.Parallel()
	record := recordOf(1e6, sampled("A", "B", 0.6, 0.01))
	before := *record.Matches[0].Solved
	board := rate(t, record)
	match := board.Matches[0]
	if !match.Sampled || match.Exact || match.Games != 0 || match.Void != 0 || board.Partial || *record.Matches[0].Solved != before {
		t.Errorf("the match is %+v, from %+v", match, record.Matches[0].Solved)
	}
	for bot, name := range match.Bots {
		near(t, "the error of "+name, match.Error[bot], studentsMargin, 1e-9)
		// Each of two bots has half of the gap.
		s, slope := standing(board, name), 200/math.Ln10/(0.6*0.4)
		near(t, "the margin of "+name, s.EloHigh-s.Elo, slope*studentsMargin, 1e-3)
		if s.Exact != 0 || s.Tables != 1 {
			t.Errorf("the standing is %+v", s)
		}
	}
}

func TestOnlyALeadBeyondTheSamplesErrorCounts(t *testing.T) {
	t.Parallel()
	for lead, beats := range map[float64]int{0.95 * studentsMargin: 0, 1.05 * studentsMargin: 1} {
		if s := standing(rate(t, recordOf(1e6, sampled("A", "B", 0.5+lead, 0.01))), "A"); s.Beats != beats || s.CloseToNext != (beats == 0) {
			t.Errorf("with a lead of %v the standing is %+v", lead, s)
		}
	}
}

func TestARandomBotsNoiseIsSharedByItsPairings(t *testing.T) {
	t.Parallel()
	// Its luck against both others is the same, whichever side of the table it is on.
	board := rate(t, recordOf(1e6, sampled("A", "R", 0.5, -0.01), solved("A", "Z", 0.501), sampled("R", "Z", 0.5, 0.01)))
	margin := func(name string) float64 { return standing(board, name).EloHigh - standing(board, name).Elo }
	gap := 400 / math.Ln10 / 0.25 * studentsMargin
	near(t, "the random bot's margin", margin("R"), gap*2/3, 1e-3)
	near(t, "another's margin", margin("A"), gap/3, 1e-3)

	board = rate(t, recordOf(1e6, sampled("A", "R", 0.7, -0.01), solved("A", "Z", 0.501), sampled("R", "Z", 0.3, 0.01)))
	if first := board.Standings[0]; first.Name != "A" || first.CloseToNext || board.Standings[1].EloHigh < first.Elo {
		t.Errorf("the noise should widen the others' intervals, and yet leave their order certain: %+v", board.Standings)
	}
}

func TestTheErrorsOfSamplesAndOfGamesAddUp(t *testing.T) {
	t.Parallel()
	variance := func(matches ...results.Match) float64 {
		s := standing(rate(t, recordOf(2000, matches...)), "A")
		return (s.EloHigh - s.Elo) * (s.EloHigh - s.Elo)
	}
	bySamples := variance(sampled("A", "B", 0.5, 0.05), solved("A", "C", 0.5))
	byGames := variance(solved("A", "B", 0.5), played("A", "C", 500, 500, 0))
	near(t, "the variance", variance(sampled("A", "B", 0.5, 0.05), played("A", "C", 500, 500, 0)), bySamples+byGames, 1e-6)
	if min(bySamples, byGames) < 1 {
		t.Errorf("the variances are %v and %v", bySamples, byGames)
	}
}

func TestALeaderboardSaysWhatWasFoundAndSampled(t *testing.T) {
	t.Parallel()
	record := recordOf(200, solved("A", "B", 0.5), sampled("A", "R", 0.6, 0.01), played("B", "R", 50, 50, 0))
	record.Entry("R").Found, record.Entry("B").Found = results.OnChance, results.OnRolls
	record.Entry("B").Explain(results.Notice{Kind: results.Errs, Message: "raised an error"})
	record.Entry("R").Explain(results.Notice{Kind: results.Demoted, Message: "is slow"})
	board := rate(t, record)
	var page strings.Builder
	encoded, err := json.Marshal(board)
	if err != nil || board.Write(&page, results.Markdown) != nil {
		t.Fatal("the leaderboard cannot be written")
	}
	for text, want := range map[string]int{
		`"depends_on":"rolls","errs":true`: 1, `"depends_on":"chance"`: 1, `"depends_on"`: 2, `"errs"`: 1, `"sampled":true`: 1,
		"1 of 3 pairings had a random bot": 1, "1 of 3 pairings could not be computed": 1, "each counted as a lost game: B\n": 1,
	} {
		if got := strings.Count(string(encoded)+page.String(), text); got != want {
			t.Errorf("%s appears %d times, want %d, in\n%s\n%s", text, got, want, encoded, &page)
		}
	}
}

func TestTheDigestCoversATable(t *testing.T) {
	t.Parallel()
	record := recordOf(200, sampled("A", "B", 0.6, 0.01))
	record.Entry("B").Table = []byte{1}
	before := record.Digest()
	if record.Entry("B").Table = []byte{2}; record.Digest() == before {
		t.Error("two tables give one digest")
	}
}
