package describe

import (
	"fmt"
	"math"
	"testing"

	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/contest/contesttest"
)

func TestMain(m *testing.M) { contesttest.Main(m) }

func describeBot(l *contesttest.Lab, bot, rules string, target int) *Description {
	return contesttest.Must(Describe(l.Context(), contesttest.Settings(rules, target, 2), l.Setup(bot)))
}

// The figures are from Neller's Nifty Assignment of 2010, and Durango Bill's analysis of Pig.
func TestThePublishedFigures(t *testing.T) {
	l := contesttest.NewLab(t)
	d := describeBot(l, "hold:20", "classic", 100)
	want := Chances{0: 0.624541, 20: 0.099713, 21: 0.094991, 22: 0.074189, 23: 0.054196, 24: 0.035198, 25: 0.017173}
	for points, chance := range want {
		l.Near(fmt.Sprint("banking ", points), d.FirstTurn[points], chance, 5e-7)
	}
	l.Near("the turns alone", *d.TurnsToTarget, 12.63, 0.01)
	if len(d.FirstTurn) != len(want) || d.Seed != "" || *d.HoldMap.Lowest[7][3] != 20 || d.HoldMap.Lowest[8][3] != nil {
		t.Errorf("got %+v", d)
	}
	l.Near("optimal play's first player", *describeBot(l, "optimal", "piglet", 10).First, 0.522479408, 1e-8)
	d = describeBot(l, "hold:100", "two-dice", 100)
	for score, chance := range map[int]float64{0: 0.009, 90: 0.532, 99: 0.694} {
		l.Near(fmt.Sprint("one turn from ", score), d.OneTurn[score], chance, 0.0005)
	}
}

func TestPlayedFiguresAgreeWithComputedOnes(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		bot, rules string
		players    int
	}{{"rolls:3", "classic", 2}, {"hold:9", "swap", 2}, {"hold:7", "swap", 3}, {"keep-pace", "doubles-roll-again-final", 2}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			l, settings := contesttest.NewLab(t), contesttest.Settings(c.rules, 30, c.players)
			settings.Games = 4000
			exact := contesttest.Must(Describe(t.Context(), settings, l.Setup(c.bot)))
			bot, played := contesttest.Must(l.Setup(c.bot).AdmitAlone(t.Context(), settings)), &Description{Rules: settings.Rules}
			if err := played.playAlone(t.Context(), settings, bot, contest.Events{}); err != nil || exact.AloneGames != 0 {
				t.Fatal(err, exact.AloneGames)
			}
			within := func(chance float64) float64 { return 4*math.Sqrt(chance*(1-chance)/4000) + 1e-3 }
			for name, pair := range map[string][2]Chances{"points": {played.FirstTurn, exact.FirstTurn}, "turns": {played.Turns, exact.Turns}} {
				l.Near("all "+name, pair[0].Total(), pair[1].Total(), 1e-9)
				for n, chance := range pair[1] {
					l.Near(fmt.Sprint(n, " ", name), pair[0][n], chance, within(chance))
				}
			}
			if err := played.playItself(t.Context(), settings, bot, contest.Events{}); err != nil || (exact.Games == 0) != (c.players == 2) {
				t.Fatal(err, exact.Games)
			}
			l.Near("the first player", *played.First, *exact.First, 2*played.FirstError)
			l.Near("a game's turns", played.GameTurns, exact.GameTurns, 0.04*exact.GameTurns)
			if seen, lowest := played.HoldMap.Lowest[0][0], exact.HoldMap.Lowest[0][0]; seen == nil || lowest == nil || *seen > *lowest {
				t.Errorf("its lowest hold is seen at %v, and is %v", seen, lowest)
			}
		})
	}
}

func TestVoidGamesAreNoLossesOfTheFirstPlayer(t *testing.T) {
	l, settings := contesttest.NewLab(t), contesttest.Settings("piglet", 30, 2)
	settings.Games = 40
	d := contesttest.Must(Describe(t.Context(), settings, l.Setup("hold:12")))
	if l.Near("the first player", *d.First, 0.5, d.FirstError); d.Void < 0.1 {
		t.Errorf("only %v of the games are void", d.Void)
	}
	settings.Games = 2
	if d := contesttest.Must(Describe(t.Context(), settings, l.Setup("hold:30"))); d.First != nil || d.Void != 1 || d.TurnsToTarget == nil {
		t.Errorf("got %+v", d)
	}
}

func TestMessyBotsAreDescribed(t *testing.T) {
	l := contesttest.NewLab(t)
	d := describeBot(l, l.Write("errs.py", "def should_hold(turn_total):\n    assert turn_total != 2\n    return True\n"), "classic", 10)
	l.Near("a first turn with no error", d.FirstTurn.Total(), 5.0/6, 1e-12)
	if d.AloneGames != 0 || d.Turns.Total() > 0.9 {
		t.Errorf("got %+v", d)
	}
	settings := contesttest.Settings("classic", 10, 2)
	settings.Games = 200
	l.Write("count.py", "calls = []\ndef should_hold():\n    calls.append(1)\n    return len(calls) % 2 == 0\n")
	for _, bot := range []string{"count.py", "random"} {
		d = contesttest.Must(Describe(t.Context(), settings, l.Setup(bot)))
		if l.Near("all games", d.Turns.Total(), 1, 1e-9); d.AloneGames != 200 || d.Games != 200 || d.Seed == "" || d.HoldMap.Exact {
			t.Errorf("%s: got %+v", bot, d)
		}
	}
	_, err := Describe(t.Context(), settings, l.Setup(l.Write("broken.py", "def choose(:\n")))
	l.Refused(err, "broken cannot play")
}
