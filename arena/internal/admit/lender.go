package admit

import (
	"context"
	"errors"

	"github.com/pigarena/pigarena/arena/internal/engine"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A lender is a Launcher that hands out one player again and again, for as long as it lives: a start costs more than
// thousands of answers.
type lender struct {
	launcher engine.Launcher
	player   engine.Player
}

func (l *lender) Launch(ctx context.Context, h protocol.Hello, limits results.Limits) (engine.Player, error) {
	if l.player == nil {
		player, err := l.launcher.Launch(ctx, h, limits)
		if err != nil {
			return nil, err
		}
		l.player = player
	}
	return loan{l.player, l}, nil
}

func (l *lender) close() {
	if l.player != nil {
		l.player.Close()
		l.player = nil
	}
}

type loan struct {
	engine.Player
	lender *lender
}

func (l loan) Decide(requests []protocol.Request, actions []pig.Action) error {
	err := l.Player.Decide(requests, actions)
	if err != nil && !errors.As(err, new(results.Slips)) {
		l.lender.close()
	}
	return err
}

func (loan) Close() {}
