package contest_test

import (
	"strings"
	"testing"

	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/results"
)

func TestTheSeedOrTheEarlierRecordSaysTheEdition(t *testing.T) {
	l := newLab(t)
	for _, c := range []struct {
		out, seed, reuse string
		given, want      results.Edition
	}{
		{"new.db", "", "", 0, 2},
		{"old.db", longSeed, "", 0, 1},
		{"raised.db", longSeed, "", 2, 2},
		{"lowered.db", "e2-" + longSeed, "", 1, 1},
		{"a.db", "", "old.db", 0, 1},
		{"b.db", "", "raised.db", 0, 2},
		{"c.db", "", "lowered.db", 0, 1},
		{"d.db", "", "old.db", 2, 2},
		{"e.db", "e2-" + longSeed, "old.db", 0, 2},
	} {
		config := l.config(c.out, "hold:5", "hold:8")
		if config.Settings.Seed, config.Edition = c.seed, c.given; c.reuse != "" {
			config.Reuse = l.path(c.reuse)
		}
		l.run(config)
		settings := l.verified(c.out, contest.Check{}).Facts.Settings
		if counts := settings.Limits.MaxFaults == 5; settings.Edition != c.want || counts != (c.want == 1) {
			t.Errorf("%+v: the record has %+v", c, settings)
		}
		if refused := strings.Contains(l.told(results.Remark), "differs from it in the edition"); refused != (c.out == "d.db") {
			t.Errorf("%+v: it says %q", c, l.told(results.Remark))
		}
	}
}

func TestTheFirstEditionSaysWhenTheSecondIsSounder(t *testing.T) {
	l := newLab(t)
	for _, c := range []struct {
		bots    []string
		players int
		scoring results.Scoring
		want    string
	}{
		{[]string{"hold:5", "hold:8", "rolls:2"}, 2, results.Wins, ""},
		{[]string{"hold:5", "hold:8"}, 2, results.Exact, ""},
		{[]string{"hold:5", "hold:8", "rolls:2"}, 3, results.Wins, "equal deals"},
		{[]string{"hold:5", "rolls:2"}, 2, results.Exact, "remember nothing"},
		{[]string{"hold:5", "twin=hold:5", "hold:8"}, 2, results.Wins, "one rank"},
	} {
		for _, edition := range []results.Edition{1, 2} {
			config := l.config("", c.bots...)
			config.Settings.Rules.Players, config.Settings.Scoring, config.Edition = c.players, c.scoring, edition
			l.run(config)
			told := l.told(contest.SounderEdition)
			if wanted := edition == 1 && c.want != ""; (told != "") != wanted || (wanted && !strings.Contains(told, c.want)) {
				t.Errorf("%+v in edition %d says %q", c, edition, told)
			}
		}
	}
}

func TestMoreGamesReuseOnlyRangesOfTheSameOrder(t *testing.T) {
	l := newLab(t)
	play := func(out, reuse string, deals int) *results.Leaderboard {
		config := l.config(out, "hold:3", "hold:5", "hold:7", "hold:9")
		config.Settings.Rules.Players, config.Settings.Games, config.Edition, config.Reuse = 4, 4*deals, 2, reuse
		return l.run(config)
	}
	play("few.db", "", 6) // whose range from deal 4 is the fifth order's, where below it is the third's
	reused := play("more.db", l.path("few.db"), 8)
	l.wantEqual(play("", "", 8), reused)
	l.verified("more.db", contest.Check{})
}
