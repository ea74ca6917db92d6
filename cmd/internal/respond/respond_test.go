package respond_test

import (
	"strings"
	"testing"

	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/contest/contesttest"
	"github.com/pigarena/pigarena/cmd/internal/respond"
	"github.com/pigarena/pigarena/results"
)

func TestMain(m *testing.M) { contesttest.Main(m) }

func TestTheWrittenBotWinsWhatIsStated(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		rules   string
		target  int
		against []string
	}{
		{"classic", 100, []string{"hold:20"}},
		{"swap", 25, []string{"# coding: none\n=hold:6", "rolls:3"}},
		{"doubles-roll-again-final", 15, []string{"hold:6", "optimal"}},
	} {
		t.Run(c.rules, func(t *testing.T) {
			l, settings := contesttest.NewLab(t), contesttest.Settings(c.rules, c.target, 2)
			r := contesttest.Must(respond.Respond(t.Context(), settings, l.Setup(append([]string{"against"}, c.against...)...)))
			var text strings.Builder
			if err := respond.WriteBot(&text, strings.Join(r.Names(), ", "), r.Rules, r.Best()); err != nil {
				t.Fatal(err)
			}
			settings.Scoring = results.Exact
			setup := l.Setup(append([]string{l.Write("best.py", text.String()), "against"}, c.against...)...)
			best := contesttest.Must(contest.Run(t.Context(), contest.Config{Setup: setup, Settings: settings, NoRecord: true})).Board.Standings[0]
			if l.Near("its score", best.Score, r.Score, 1e-9); best.Exact != len(c.against) || best.Errs || !r.Exact || r.Score > r.Bound {
				t.Errorf("it is stated as %+v, and entered as %+v", r.Showing, best)
			}
			if c.rules == "classic" {
				l.Near("moving first", r.First, 0.587367621, 1e-9)
				l.Near("moving second", r.Second, 0.522381972, 1e-9)
			}
		})
	}
}

func TestARandomOpponentIsSampledAndOneThatRemembersIsRefused(t *testing.T) {
	l, settings := contesttest.NewLab(t), contesttest.Settings("classic", 20, 2)
	if r := contesttest.Must(respond.Respond(t.Context(), settings, l.Setup("against", "random"))); r.Exact || r.Seed == "" || r.Score < 0.6 {
		t.Errorf("got %+v", r)
	}
	l.Write("count.py", "calls = []\ndef should_hold():\n    calls.append(1)\n    return len(calls) % 3 == 0\n")
	_, err := respond.Respond(t.Context(), settings, l.Setup("against", "hold:5", "count.py"))
	l.Refused(err, "count may remember")
	_, err = respond.Respond(t.Context(), settings, l.Setup("against", "hold:5", l.Write("broken.py", "def choose(:\n")))
	l.Refused(err, "broken cannot play")
}
