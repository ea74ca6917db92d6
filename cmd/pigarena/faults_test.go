package main

// The flags that limit bots, and how faults are told. The tests of package bots have each kind of fault.

import (
	"slices"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/results"
)

// patient are limits that no test reaches: a run that waits for one of them hangs.
var patient = []string{"--start-timeout", "1h", "--move-timeout", "1h"}

const longSeed = "a seed too long to guess, number 1"

// trounce plays the test bot, as "tested", for two batches of 20 games against a
// bot so weak that only a forfeit loses a game.
func (w workspace) trounce(botFlags string, flags ...string) (results.Leaderboard, string) {
	w.t.Helper()
	args := []string{"run", "tested=cmd:testbot " + botFlags, "rolls:1", "--games", "40", "--seed", longSeed}
	if !slices.Contains(flags, "--out") {
		args = append(args, "--no-record")
	}
	return w.leaderboard(slices.Concat(args, patient, flags)...)
}

func standingOf(t testing.TB, board results.Leaderboard, name string) results.Standing {
	t.Helper()
	i := slices.IndexFunc(board.Standings, func(s results.Standing) bool { return s.Name == name })
	if i < 0 {
		t.Fatalf("%s did not play: standings %+v, excluded %+v", name, board.Standings, board.Excluded)
	}
	return board.Standings[i]
}

func exclusionOf(t testing.TB, board results.Leaderboard, name string) string {
	t.Helper()
	i := slices.IndexFunc(board.Excluded, func(e results.Exclusion) bool { return e.Name == name })
	if i < 0 {
		t.Fatalf("%s is not excluded: standings %+v", name, board.Standings)
	}
	return board.Excluded[i].Reason
}

func wantTally(t testing.TB, board results.Leaderboard, wins, faults int64) {
	t.Helper()
	if got := standingOf(t, board, "tested"); got.Games != 40 || got.Wins != wins || got.Faults != faults {
		t.Errorf("%d wins and %d faults in %d games, want %d and %d in 40", got.Wins, got.Faults, got.Games, wins, faults)
	}
	if got := standingOf(t, board, "rolls:1"); got.Wins != 40-wins || got.Faults != 0 {
		t.Errorf("the opponent has %d wins and %d faults, want %d and 0", got.Wins, got.Faults, 40-wins)
	}
}

func wantPhrases(t testing.TB, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is missing from:\n%s", phrase, text)
		}
	}
}

func wantNoFaults(t testing.TB, board results.Leaderboard, stderr string, bots int) {
	t.Helper()
	if len(board.Standings) != bots || slices.ContainsFunc(board.Standings, func(s results.Standing) bool { return s.Faults > 0 }) {
		t.Errorf("want %d bots and no faults, got %+v\n%s", bots, board.Standings, stderr)
	}
}

func TestFaultsAreWarnedOfWithTheFlagToChange(t *testing.T) {
	t.Parallel()
	board, stderr := newWorkspace(t).trounce("-mode sequential -act hang -in 3,5,7", "--move-timeout", "500ms", "--max-faults", "2", "--workers", "2")
	wantTally(t, board, 2*3, 2*2)
	wantPhrases(t, stderr, "did not reply within the move timeout of 500ms", "--move-timeout", "--max-faults")
	if n := strings.Count(stderr, "warning: tested forfeits a game"); n != 1 || len(stderr) > 2000 {
		t.Errorf("want one short warning, got %d in %d bytes:\n%.3000s", n, len(stderr), stderr)
	}
}

func TestLogsKeepStderrAndChatterWithinALimit(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	_, stderr := w.trounce("-style chatter -act spill -in 7", "--logs", "logs")
	wantPhrases(t, stderr, "warning: tested printed a line that is no reply")
	log := w.contentsOf("logs")[0]
	if !strings.Contains(log, "thinking hard\n") || !strings.Contains(log, "debug debug") || len(log) != maxLogSize {
		t.Errorf("want %d bytes of chatter and stderr, got %d: %.200q", maxLogSize, len(log), log)
	}
}

func TestPassingTheMoveAverageForfeitsTheRestOfTheBatch(t *testing.T) {
	t.Parallel()
	board, stderr := newWorkspace(t).trounce("-mode sequential -act dawdle -in 3", "--move-timeout", "1s", "--move-average", "1ms", "--workers", "2")
	wantTally(t, board, 2*2, 2)
	wantPhrases(t, stderr, "tested forfeits the rest of a batch: it is too slow", "move average of 1ms", "--move-average")
}

func TestTooFewBotsLeftIsAFailure(t *testing.T) {
	t.Parallel()
	got := newWorkspace(t).pigarena("run", "hold:20", "mute=cmd:testbot -act hang -in start", "--start-timeout", "200ms")
	if got.status != exitFailed || got.stdout != "" {
		t.Errorf("status %d and output %q, want 1 and none", got.status, got.stdout)
	}
	wantPhrases(t, got.stderr, "warning: mute is excluded: it did not say ready within the start timeout of 200ms", "--start-timeout", "too few bots can play")
}
