package alias

import (
	"context"
	"errors"
	"sync"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// Redact returns a notice that quotes nothing of its bot, as paths, stack traces and prints give names away.
func Redact(n results.Notice) results.Notice {
	plain := results.Notice{Kind: n.Kind, Bot: n.Bot, Fault: n.Fault, Message: "crashed or exited during play"}
	switch n.Fault {
	case results.Timeout, results.LongLine, results.Flood, results.BrokenLimit, results.TooSlow, results.OutOfTime:
		plain.Message = n.Message // which is all the arena's own words
	case results.WrongID:
		plain.Message = "replied with a wrong id"
	case results.BadReply:
		plain.Message = "gave a bad reply"
	case results.Raised:
		plain.Message = "raised an error or returned a wrong value"
	default:
		if n.Kind == results.Excluded {
			plain.Message = "could not be built or started, or failed its trial games"
		}
	}
	return plain
}

// Discreet returns a launcher whose faults are redacted. The first whole fault of each kind goes to tell.
func Discreet(launcher arena.Launcher, tell func(*results.Fault)) arena.Launcher {
	return &redactor{Launcher: launcher, tell: tell}
}

type redactor struct {
	arena.Launcher
	tell func(*results.Fault)
	told sync.Map // of results.FaultKind
}

func (l *redactor) redact(err error, started bool) error {
	if slips, ok := errors.AsType[results.Slips](err); ok {
		plain, _ := errors.AsType[*results.Fault](l.redact(slips[0].Fault, true))
		for i := range slips {
			slips[i].Fault = plain
		}
		return slips
	}
	fault, ok := errors.AsType[*results.Fault](err)
	if !ok {
		return err
	}
	if _, again := l.told.LoadOrStore(fault.Kind, true); !again {
		l.tell(fault)
	}
	if fault.Kind == results.Crash && !started {
		return &results.Fault{Kind: fault.Kind, Message: "could not be built or started"}
	}
	return &results.Fault{Kind: fault.Kind, Message: Redact(fault.Notice("", "")).Message, Shared: fault.Shared}
}

func (l *redactor) Launch(ctx context.Context, hello protocol.Hello, limits results.Limits) (arena.Player, error) {
	player, err := l.Launcher.Launch(ctx, hello, limits)
	if err != nil {
		return nil, l.redact(err, false)
	}
	return discreetPlayer{player, l}, nil
}

type discreetPlayer struct {
	arena.Player
	launcher *redactor
}

// Unwrap lets the arena see what the bot said in its ready.
func (p discreetPlayer) Unwrap() arena.Player { return p.Player }

func (p discreetPlayer) Decide(requests []protocol.Request, actions []pig.Action) error {
	return p.launcher.redact(p.Player.Decide(requests, actions), true)
}
