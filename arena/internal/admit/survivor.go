package admit

import (
	"context"
	"errors"

	"github.com/pigarena/pigarena/arena/internal/engine"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// Each position at which a bot stops costs a start. Past these counts, in one call and in all, games are cheaper.
const mostStopsAtOnce, mostStops = 40, 300

// survivors launches players that turn a bot's stopping at certain positions into slips, as a function's loop does.
// A fault that no one position explains still ends them.
type survivors struct {
	launcher engine.Launcher
	stops    int
}

func (s *survivors) Launch(ctx context.Context, h protocol.Hello, limits results.Limits) (engine.Player, error) {
	player, err := s.launcher.Launch(ctx, h, limits)
	if err != nil || player.Mode() == protocol.Auto {
		return player, err
	}
	return &survivor{Player: player, all: s, restart: func() (engine.Player, error) {
		h.Seed = engine.Key{}.BotSeed(h.Seed, 0, 0, 0) // or it would draw the same numbers again
		return s.launcher.Launch(ctx, h, limits)
	}}, nil
}

type survivor struct {
	engine.Player
	all     *survivors
	restart func() (engine.Player, error)
}

func (s *survivor) Unwrap() engine.Player { return s.Player }

func (s *survivor) Decide(requests []protocol.Request, actions []pig.Action) error {
	first, err := s.ask(requests, actions)
	if first == nil || err != nil {
		return err
	}
	var slips results.Slips
	for i := range requests {
		fault, err := s.ask(requests[i:i+1], actions[i:i+1])
		if fault == nil && err == nil {
			continue
		}
		if own, ok := errors.AsType[results.Slips](err); ok {
			slips = append(slips, results.Slip{Request: i, Fault: own[0].Fault})
			continue
		} else if err != nil {
			return err
		}
		if s.all.stops++; len(slips) >= mostStopsAtOnce || s.all.stops > mostStops {
			return fault
		}
		if s.all.stops <= 3 || s.all.stops%16 == 0 { // was it the position, and not chance or the calls before?
			if again, _ := s.ask(requests[i:i+1], actions[i:i+1]); again == nil {
				return fault
			}
		}
		slips, first = append(slips, results.Slip{Request: i, Fault: fault}), nil
	}
	if first != nil {
		return first
	}
	return slips
}

// ask returns a fault that a position may explain, once the bot has been restarted, or else Decide's error.
func (s *survivor) ask(requests []protocol.Request, actions []pig.Action) (*results.Fault, error) {
	err := s.Player.Decide(requests, actions)
	fault, ok := errors.AsType[*results.Fault](err)
	if !ok || (fault.Kind != results.Crash && fault.Kind != results.BadReply) {
		return nil, err
	}
	s.Close()
	player, err := s.restart()
	if err != nil {
		return nil, err
	}
	s.Player = player
	return fault, nil
}
