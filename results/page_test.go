package results

import (
	"strings"
	"testing"

	"github.com/pigarena/pigarena/results/internal/render"
)

func TestNotesPointOnlyToAGridThatIsShown(t *testing.T) {
	t.Parallel()
	board := Leaderboard{Scoring: Exact, Matches: []MatchResult{{}}}
	for _, hasGrid := range []bool{false, true} {
		page := &render.Page{}
		board.notes(page, hasGrid)
		if notes := strings.Join(page.Lines, "\n"); strings.Contains(notes, "in the grid") != hasGrid {
			t.Errorf("with a grid: %v; the notes are %q", hasGrid, notes)
		}
	}
}
