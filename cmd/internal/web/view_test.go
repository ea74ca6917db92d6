package web

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/public"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

func viewOf(t *testing.T, settings results.Settings, entrants []arena.Entrant) *view {
	t.Helper()
	shown, err := public.Privacy{}.Tournament(record(t, settings, entrants, true))
	if err != nil {
		t.Fatal(err)
	}
	return newView(shown, "", new(studies))
}

func TestThePageHasTheTerminalsFigures(t *testing.T) {
	for _, scoring := range []results.Scoring{results.Wins, results.Adjusted, results.Exact} {
		settings := shortGames(scoring)
		settings.Games = 16 // whose shares end in a 5, which is where roundings differ
		v := viewOf(t, settings, class())
		lines, _ := v.Board.Lines(0)
		terminal, data := strings.Join(strings.Fields(strings.Join(lines, " ")), " "), v.overview()
		for place, row := range v.summary().Rows {
			wantText(t, terminal, fmt.Sprintf("%d %s %.1f %s %s ", data.Ranks[place], row.Name, row.Elo, row.Span, row.Rate))
			cells := row.Name
			for rival, rate := range data.Rates[place] {
				if cells += " "; rate < 0 {
					cells += "-"
					continue
				} else if data.Estimates != nil && slices.Contains(data.Estimates[place], rival) {
					cells += "~"
				}
				cells += fmt.Sprintf("%.*f", data.Decimals, float64(rate)/100)
			}
			wantText(t, terminal, cells+" ")
		}
		if scoring == results.Exact && !slices.Equal(data.Ranks, []int{1, 1, 1, 4}) {
			t.Errorf("the ranks are %v", data.Ranks)
		}
	}
}

func TestOptimalPlayIsNeverMappedAsAMistake(t *testing.T) {
	for _, final := range []bool{false, true} {
		settings := shortGames(results.Wins)
		settings.Rules.Target, settings.Rules.FinalRound, settings.Games = 60, final, 400
		best, err := solver.Optimal(t.Context(), settings.Rules)
		if err != nil {
			t.Fatal(err)
		}
		// It promises nothing, and so is judged by its games.
		perfect := protocol.PureBot(func(p pig.Position) pig.Action {
			return best.Best(solver.Spot{Score: p.Score, Opponent: p.BestOpponent(), TurnTotal: p.TurnTotal})
		})
		perfect.Mode = protocol.Interleaved
		v := viewOf(t, settings, []arena.Entrant{arena.InProcess("perfect", perfect), holdingAt("timid", 6)})
		p, err := v.profile(t.Context(), v.places["perfect"])
		if err != nil || !p.Sampled || !slices.EqualFunc(p.Holds, p.Compared, slices.Equal) {
			t.Errorf("with a final round %v, got %+v, %v", final, p, err)
		}
		if p, err = v.profile(t.Context(), v.places["timid"]); err != nil || p.Compared[0][0] < p.Holds[0][0]+5 {
			t.Errorf("a timid bot has %+v, %v", p, err)
		}
	}
}
