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

// Discreet returns a launcher whose faults quote nothing of the bot, as paths,
// stack traces and prints give names away. The first whole fault of each kind goes to tell.
func Discreet(launcher arena.Launcher, tell func(*results.Fault)) arena.Launcher {
	return &discreetLauncher{Launcher: launcher, tell: tell}
}

type discreetLauncher struct {
	arena.Launcher
	tell func(*results.Fault)
	told sync.Map // of results.FaultKind
}

var plainMessages = map[results.FaultKind]string{
	results.WrongID:  "replied with a wrong id",
	results.BadReply: "gave a bad reply",
}

// censor words a crash as given, since its kind alone does not say how far the bot got.
func (l *discreetLauncher) censor(err error, crash string) error {
	fault, ok := errors.AsType[*results.Fault](err)
	if !ok {
		return err
	}
	if _, again := l.told.LoadOrStore(fault.Kind, true); !again {
		l.tell(fault)
	}
	censored := &results.Fault{Kind: fault.Kind, Message: fault.Message}
	if plain, quotesBot := plainMessages[fault.Kind]; quotesBot {
		censored.Message = plain
	} else if fault.Kind == results.Crash {
		censored.Message = crash
	}
	return censored
}

func (l *discreetLauncher) Launch(ctx context.Context, hello protocol.Hello, limits results.Limits) (arena.Player, error) {
	player, err := l.Launcher.Launch(ctx, hello, limits)
	if err != nil {
		return nil, l.censor(err, "could not be built or started")
	}
	return discreetPlayer{player, l}, nil
}

type discreetPlayer struct {
	arena.Player
	launcher *discreetLauncher
}

func (p discreetPlayer) Decide(requests []protocol.Request, actions []pig.Action) error {
	if err := p.Player.Decide(requests, actions); err != nil {
		return p.launcher.censor(err, "crashed or exited during play")
	}
	return nil
}
