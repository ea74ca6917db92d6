package train_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/contest/contesttest"
	"github.com/pigarena/pigarena/cmd/internal/train"
	"github.com/pigarena/pigarena/results"
)

func TestMain(m *testing.M) { contesttest.Main(m) }

// diarist holds at once until it has seen 100 games, and then at 10. It notes what it saw when its input ends.
const diarist = `import json, os, sys
games, seats, wins, ended = [], set(), 0, 0
for line in sys.stdin:
    m = json.loads(line)
    if m["type"] == "hello":
        print(json.dumps({"type": "ready"}), flush=True)
    elif m["type"] == "game_start":
        games.append(m["game"])
        seat = m["seat"]
        seats.add(seat)
    elif m["type"] == "game_end":
        wins, ended = wins + (m["winner"] == seat), ended + 1
    elif m["type"] == "decide":
        assert m["game"] == games[-1]
        DECIDE
        print(json.dumps({"id": m["id"], "action": "hold" if m["turn_total"] >= (10 if len(games) > 100 else 1) else "roll"}), flush=True)
END
with open(os.path.join(os.environ["PIGARENA_KEEP"], "diary"), "a") as diary:
    print(games == list(range(1, len(games) + 1)), ended, len(seats), wins, file=diary)
`

func configOf(l *contesttest.Lab, decide, end string, against ...string) train.Config {
	bot := l.Write("bot.py", strings.NewReplacer("DECIDE", decide, "END", end).Replace(diarist))
	c := train.Config{Setup: l.Setup(append([]string{bot, "against"}, against...)...), Points: 2}
	c.Settings, c.Keep = contesttest.Settings("classic", 30, 2), l.Path("memory/deep")
	c.Settings.Games = 200
	return c
}

func TestOneProcessPlaysAllGamesAndKeepsItsFolder(t *testing.T) {
	l := contesttest.NewLab(t)
	c, diary := configOf(l, "", "", "hold:10", "rolls:3"), ""
	for _, players := range []int{2, 3} {
		c.Settings.Rules.Players = players
		r := contesttest.Must(train.Train(t.Context(), c))
		before, after := r.Curve[0], r.Curve[1]
		if len(r.Curve) != 2 || after.Games != 198+players || after.Score-after.Error <= before.Score+before.Error {
			t.Errorf("%d players: got %+v", players, r)
		}
		if diary += fmt.Sprintln("True", after.Games, players, before.Wins+after.Wins); l.Read("memory/deep/diary") != diary {
			t.Errorf("the bot noted %q, want %q", l.Read("memory/deep/diary"), diary)
		}
	}
}

func TestAConfinedLearnerWritesNowhereElse(t *testing.T) {
	l := contesttest.NewLab(t)
	c := configOf(l, "", `open(os.environ["PIGARENA_KEEP"] + "/../escaped", "w")`, "hold:10")
	if contesttest.Must(contest.Open(t.Context(), c.Settings, c.Alone())).Sources[0].Sandbox == results.SandboxNone {
		t.Skip("there is no sandbox here")
	}
	r, err := train.Train(t.Context(), c)
	if _, absent := os.Stat(l.Path("memory/escaped")); absent == nil || r == nil || err == nil {
		t.Fatalf("got %v and %v", r, err)
	}
	l.Match(err.Error()+l.Told(), `(?s)may not have saved.*at the end of its input, bot .*(PermissionError|Read-only)`)
}

func TestAFaultCostsOneGameAndARestart(t *testing.T) {
	l := contesttest.NewLab(t)
	r := contesttest.Must(train.Train(t.Context(), configOf(l, "assert games[-1] != 150", "", "hold:10")))
	if r.Restarts != 1 || r.Curve[0].Faults != 0 || r.Curve[1].Faults != 1 {
		t.Errorf("got %+v", r)
	}
	l.Match(l.Told(), `(?s)^bot .*AssertionError`)
}

func TestTheFaultThatEndsATrainingIsShown(t *testing.T) {
	l := contesttest.NewLab(t)
	_, err := train.Train(t.Context(), configOf(l, "1 / 0", "", "hold:10"))
	l.Match(fmt.Sprint(err)+l.Told(), `(?s)after 20 faults.*ZeroDivisionError`)
}

func TestAnInterruptedLearnerStillSaves(t *testing.T) {
	l := contesttest.NewLab(t)
	c := configOf(l, "", "", "hold:10")
	c.Settings.Games, c.Points = 100_000, 1000
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	c.OnProgress = func(p arena.Progress) {
		if p.Stage == "training" && p.Done > 100 {
			interrupt()
		}
	}
	if r, err := train.Train(ctx, c); !errors.Is(err, context.Canceled) || len(r.Curve) == 0 {
		t.Fatalf("got %+v and %v", r, err)
	}
	l.Match(l.Read("memory/deep/diary"), `^True \d+ 2 \d+\n$`)
}

func TestWhatCannotBeTrainedIsRefused(t *testing.T) {
	l := contesttest.NewLab(t)
	for keep, want := range map[string]string{l.Dir: "holds .*bot.py", ".": "holds .*train", l.Path(l.Write("a", "")): "is a file"} {
		c := configOf(l, "", "", "hold:10")
		c.Keep = keep
		_, err := train.Train(t.Context(), c)
		l.Refused(err, want)
	}
	_, err := train.Train(t.Context(), configOf(l, "", "(", "hold:10"))
	l.Refused(err, "bot cannot play")
}
