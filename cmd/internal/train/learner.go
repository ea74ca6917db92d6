package train

import (
	"context"
	"errors"
	"fmt"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// mostRestarts ends a run: a bot that keeps losing its process learns little.
const mostRestarts = 20

// A learner is a Launcher whose players are all one process, which outlives them. It serves one at a time.
type learner struct {
	launcher   arena.Launcher
	name, spec string
	events     contest.Events

	process      arena.Player
	starts, game int
	lastFault    results.Notice
}

func (l *learner) Launch(ctx context.Context, hello protocol.Hello, limits results.Limits) (arena.Player, error) {
	if l.process != nil {
		return l, nil
	} else if l.starts++; l.starts > mostRestarts+1 {
		l.events.Notify(l.lastFault) // its batch, which would tell of it, does not end
		return nil, fmt.Errorf("%s has been restarted after %d faults, so the training stops", l.name, mostRestarts)
	}
	process, err := l.launcher.Launch(context.WithoutCancel(ctx), hello, limits)
	if fault, ok := errors.AsType[*results.Fault](err); ok {
		l.events.Notify(fault.Notice("", l.name))
		return nil, contest.Refuse(contest.CannotPlay, l.spec, "%s cannot play", l.name)
	} else if err != nil {
		return nil, err
	}
	if l.process = process; l.starts == 1 && process.Mode() != protocol.Sequential {
		l.events.Notify(results.Notice{Kind: results.Remark, Bot: l.name,
			Message: "is not told how its turns and games end, so it has little to learn from",
			Fix:     `give it a protocol loop of its own that says "sequential", as "pigarena new python DIR" writes`})
	}
	return l, nil
}

func (l *learner) Mode() protocol.Mode { return protocol.Sequential }

// Decide and Observe number the games through the whole run, where each batch would begin again at 1.
func (l *learner) Decide(requests []protocol.Request, actions []pig.Action) error {
	request := requests[0] // a sequential bot is asked no more at once
	request.Game = l.game
	err := l.process.Decide([]protocol.Request{request}, actions)
	if err != nil && !errors.As(err, new(results.Slips)) {
		if fault, ok := errors.AsType[*results.Fault](err); ok {
			l.lastFault = fault.Notice("", l.name)
		}
		l.process.Close()
		l.process = nil
	}
	return err
}

func (l *learner) Observe(event *protocol.Event) {
	if event.Type == protocol.GameStart {
		l.game++
	}
	if numbered := *event; l.process.Mode() == protocol.Sequential {
		numbered.Game = l.game
		l.process.Observe(&numbered)
	}
}

func (l *learner) Close() {}

// finish ends the bot's input, and gives it time to save. An error there is the run's, as what it learnt may be lost.
func (l *learner) finish() error {
	if l.process == nil {
		return nil
	}
	defer l.process.Close()
	if process, ok := l.process.(interface{ Finish() *results.Fault }); ok {
		if fault := process.Finish(); fault != nil {
			l.events.Notify(fault.Notice("", "at the end of its input, "+l.name))
			return fmt.Errorf("%s did not end cleanly, and may not have saved what it learnt", l.name)
		}
	}
	return nil
}
