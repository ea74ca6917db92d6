package web

import (
	"slices"
	"testing"

	"github.com/pigarena/pigarena/results"
)

func TestALateBotMayOnlyHaveChanged(t *testing.T) {
	t.Parallel()
	if facts := describeStanding(&results.Leaderboard{}, results.Standing{Tables: 1, Late: true}); !slices.Contains(facts, "Entered or changed late") {
		t.Errorf("the profile says %q", facts)
	}
}
