package contest_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// reuse also returns how often the puppet "old" was started.
func (l *lab) reuse(record string, c contest.Config) (board *results.Leaderboard, starts int) {
	l.Helper()
	before := l.starts("old")
	c.Reuse = l.path(record)
	board = l.run(c)
	return board, l.starts("old") - before
}

// scorings has the one that both plays and computes matches. The build tag exhaustive adds the others.
var scorings = []results.Scoring{results.Exact}

func TestReusePlaysOnlyTheMatchesOfNewAndChangedBots(t *testing.T) {
	const legs = 2
	for _, scoring := range scorings {
		t.Run(string(scoring), func(t *testing.T) {
			l := newLab(t)
			field := []string{
				"mended=hold:2", "hold:8", "keep-pace", l.puppet("old", protocol.Interleaved, "coin()"),
				l.puppet("shaky", protocol.Sequential, "(s, t) == (4, 7) and crash() or coin()"),
			}
			config := func(out, seed string) contest.Config {
				c := l.config(out, field...)
				c.Settings.Scoring, c.Settings.Games, c.Settings.Seed = scoring, 100, seed
				return c
			}
			first := l.run(config("1.db", "1"))
			same, starts := l.reuse("1.db", config("", ""))
			l.wantEqual(first, same)
			if starts != 0 || l.told(contest.LateEntry) != "" {
				t.Errorf("with nothing changed, the bot was started %d times, with the notices %v", starts, l.notices)
			}

			field = append(field[1:], "mended=hold:6", "newcomer=random")
			reused, starts := l.reuse("1.db", config("2.db", ""))
			told := strings.HasPrefix(l.told(contest.LateEntry), "mended, newcomer came after this seed was first used")
			if starts != 2*legs || lateBots(reused) != "mended newcomer" || !told {
				t.Errorf("the old bot was started %d times for 2 matches, and %q are late: %v", starts, lateBots(reused), l.notices)
			}
			l.wantEqual(l.run(config("", "1")), reused, cmpopts.IgnoreFields(results.Standing{}, "Late"))

			check(os.Remove(l.path("1.db")))
			l.wantEqual(reused, l.verified("2.db", contest.Check{}).Board)
			again, _ := l.reuse("2.db", config("", ""))
			l.wantEqual(reused, again) // the marks do not wash off
		})
	}
}

func TestReuseUnderOtherSettingsEqualsAFreshRun(t *testing.T) {
	l := newLab(t)
	field := []string{"random", l.puppet("old", protocol.Interleaved, "coin()")}
	l.run(l.config("1.db", field...))
	for i, c := range []struct {
		change   func(*results.Settings)
		conflict string
		starts   int
	}{
		{func(s *results.Settings) { s.Seed += "2" }, "the seed", 5},
		{func(s *results.Settings) { s.Rules.Variant = pig.TwoDice }, "the rules", 5},
		{func(s *results.Settings) { s.Scoring = results.Adjusted }, "the scoring", 5},
		{func(s *results.Settings) { s.Limits.MaxFaults = 9 }, "the limits", 5},
		// The first round of 100 games still holds.
		{func(s *results.Settings) { s.Games = 108 }, "", 2},
		{func(s *results.Settings) { s.Games = 100 }, "", 0},
	} {
		config := l.config("", field...)
		c.change(&config.Settings)
		fresh := l.run(config)
		reused, starts := l.reuse("1.db", config)
		l.wantEqual(fresh, reused)
		warned := strings.Contains(l.told(results.Remark), "differs from it in "+c.conflict)
		if starts != c.starts || warned != (c.conflict != "") {
			t.Errorf("case %d: %d starts, want %d; the notices are %v", i, starts, c.starts, l.notices)
		}
	}
}

func TestLateMarkSurvivesAStopDuringAdmission(t *testing.T) {
	l := newLab(t)
	l.run(l.config("1.db", "random", "hold:8"))
	c := l.config("t.db", "random", "hold:8", l.puppet("pup", protocol.Sequential, "coin()"))
	c.Reuse = l.path("1.db")
	l.interrupt(c, "pup", 1)
	if late := lateBots(l.board(l.resume(l.setup()))); late != "pup" {
		t.Errorf("the late bots are %q", late)
	}
}
