package results

import (
	"strings"
	"testing"
)

func TestNotesPointOnlyToAGridThatIsShown(t *testing.T) {
	t.Parallel()
	board := Leaderboard{Scoring: Exact, Matches: []MatchResult{{}}}
	for _, hasGrid := range []bool{false, true} {
		if notes := strings.Join(board.notes(terminalStyle, hasGrid), "\n"); strings.Contains(notes, "in the grid") != hasGrid {
			t.Errorf("with a grid: %v; the notes are %q", hasGrid, notes)
		}
	}
}
