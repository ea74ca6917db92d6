package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

var ignoreLateMarks = cmpopts.IgnoreFields(results.Standing{}, "Late")

func lateBots(board results.Leaderboard) string {
	var late []string
	for _, s := range board.Standings {
		if s.Late {
			late = append(late, s.Name)
		}
	}
	return strings.Join(slices.Sorted(slices.Values(late)), " ")
}

// countedRun also returns how often the puppet "old" was started.
func (w workspace) countedRun(args ...string) (board results.Leaderboard, stderr string, starts int) {
	w.t.Helper()
	before := w.puppetStarts("old")
	board, stderr = w.leaderboard(slices.Concat([]string{"run", "--target", "12"}, patientLimits, args)...)
	return board, stderr, w.puppetStarts("old") - before
}

func TestReusePlaysOnlyTheMatchesOfNewAndChangedBots(t *testing.T) {
	t.Parallel()
	const legs = 2
	for _, scoring := range []string{"wins", "adjusted", "exact"} {
		t.Run(scoring, func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t)
			field := []string{
				"--scoring", scoring, "--games", "100", "hold:8", "keep-pace",
				w.puppet("old", puppet{Mode: protocol.Interleaved}), w.puppet("shaky", puppet{CrashAt: [2]int{4, 7}}), "mended=hold:2",
			}
			first, _, _ := w.countedRun(append(field, "--seed", "1", "--out", "1.db")...)

			same, stderr, starts := w.countedRun(append(field, "--reuse", "1.db", "--no-record")...)
			if equalBoards(t, first, same); starts != 0 || strings.Contains(stderr, "secret") {
				t.Errorf("with nothing changed, the bot was started %d times, and stderr was:\n%s", starts, stderr)
			}

			field = append(field[:len(field)-1], "mended=hold:6", "newcomer=random")
			reused, stderr, starts := w.countedRun(append(field, "--reuse", "1.db", "--out", "2.db")...)
			if starts != 2*legs || lateBots(reused) != "mended newcomer" || !strings.Contains(stderr, "mended, newcomer came after this seed was first used") {
				t.Errorf("the old bot was started %d times for 2 matches, %q are late, and stderr was:\n%s", starts, lateBots(reused), stderr)
			}
			fresh, _, _ := w.countedRun(append(field, "--seed", "1", "--no-record")...)
			equalBoards(t, fresh, reused, ignoreLateMarks)

			if err := os.Remove(w.path("1.db")); err != nil {
				t.Fatal(err)
			}
			verified, _ := w.leaderboard("verify", "2.db")
			equalBoards(t, reused, verified)
			// Reusing once more must not wash the marks off.
			again, _, _ := w.countedRun(append(field, "--reuse", "2.db", "--no-record")...)
			equalBoards(t, reused, again)
		})
	}
}

func TestReuseUnderOtherSettingsEqualsAFreshRun(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	field := []string{"random", w.puppet("old", puppet{Mode: protocol.Interleaved})}
	w.countedRun(append(field, "--games", "2200", "--seed", "1", "--out", "1.db")...)
	for _, c := range []struct {
		flags, conflict string
		starts          int
	}{
		{"--games 2200 --seed 2", "the seed", 5},
		{"--games 2200 --seed 1 --variant two-dice", "the rules", 5},
		{"--games 2200 --seed 1 --scoring adjusted", "the scoring", 5},
		{"--games 2200 --seed 1 --max-faults 9", "the limits", 5},
		// The first round of 2000 games still holds.
		{"--games 2400 --seed 1", "", 2},
		{"--games 2000 --seed 1", "", 0},
	} {
		args := slices.Concat(field, strings.Fields(c.flags), []string{"--no-record"})
		fresh, _, _ := w.countedRun(args...)
		reused, stderr, starts := w.countedRun(append(args, "--reuse", "1.db")...)
		equalBoards(t, fresh, reused)
		if warned := strings.Contains(stderr, "differs from it in "+c.conflict); starts != c.starts || warned != (c.conflict != "") {
			t.Errorf("%s: %d starts, want %d; stderr:\n%s", c.flags, starts, c.starts, stderr)
		}
	}
}

func TestReuseOfAKilledRunEqualsAFreshRun(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	live, unbroken := w.heldRun(5)
	live.untilBatches(3)
	live.stop(os.Kill)
	w.releasePuppet("pup")
	reused, _, _ := w.countedRun("random", w.puppet("pup", puppet{Mode: protocol.Interleaved}), "--games", "2200", "--reuse", "t.db", "--out", "new.db")
	verified, _ := w.leaderboard("verify", "new.db")
	equalBoards(t, unbroken, reused)
	equalBoards(t, unbroken, verified)
}

func TestLateMarkSurvivesAKillDuringAdmission(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.countedRun("random", "hold:8", "--games", "20", "--out", "1.db")
	w.holdPuppet("pup", 1)
	live := w.startLive(slices.Concat([]string{
		"run", "random", "hold:8", w.puppet("pup", puppet{}), "--target", "12", "--games", "20", "--reuse", "1.db", "--out", "t.db",
	}, patientLimits)...)
	live.untilStart("pup", 1)
	live.stop(os.Kill)
	w.releasePuppet("pup")
	if board, _ := w.leaderboard("resume", "t.db"); lateBots(board) != "pup" {
		t.Errorf("the late bots are %q", lateBots(board))
	}
}
