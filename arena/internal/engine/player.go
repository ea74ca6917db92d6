package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A Launcher starts fresh players of one bot. It must be safe for concurrent use.
type Launcher interface {
	// Launch returns a player that is ready, and that ends when ctx does. An
	// error that the bot is to blame for is a *results.Fault.
	Launch(ctx context.Context, hello protocol.Hello, limits results.Limits) (Player, error)
}

// A Player is one session of a bot. One goroutine uses it at a time, and it keeps none of the slices that it is given.
type Player interface {
	// Mode returns the bot's promise.
	Mode() protocol.Mode
	// Decide sets an action for each request. An error that the bot is to blame
	// for is a *results.Fault. After any error but results.Slips the player is only closed.
	Decide(requests []protocol.Request, actions []pig.Action) error
	// Observe passes on an event. If that fails, the next Decide does.
	Observe(event *protocol.Event)
	// Close ends the session. Closing twice is harmless.
	Close()
}

// Ignored returns what a player has said that it never reads. One that wraps another has an Unwrap method.
func Ignored(p Player) protocol.Columns {
	switch p := p.(type) {
	case interface{ Ignores() protocol.Columns }:
		return p.Ignores()
	case interface{ Unwrap() Player }:
		return Ignored(p.Unwrap())
	}
	return 0
}

// Local launches a bot in this process.
type Local protocol.Bot

// Launch implements Launcher.
func (l Local) Launch(_ context.Context, hello protocol.Hello, _ results.Limits) (_ Player, err error) {
	defer blamePanic(&err)
	p := &localPlayer{}
	if p.mode, err = protocol.ParseMode(string(l.Mode)); err == nil {
		p.strategy, err = l.New(hello)
	}
	if err != nil {
		return nil, &results.Fault{Kind: results.Crash, Message: "could not start: " + err.Error()}
	}
	if p.mode != protocol.Auto {
		p.observer, _ = p.strategy.(protocol.Observer)
	}
	return p, nil
}

// IsLocal reports whether a player is known to run in this process.
func IsLocal(player Player) bool {
	if timed, ok := player.(*timedPlayer); ok {
		player = timed.Player
	}
	_, isLocal := player.(*localPlayer)
	return isLocal
}

type localPlayer struct {
	mode     protocol.Mode
	strategy protocol.Strategy
	observer protocol.Observer
	failure  error
}

func (p *localPlayer) Mode() protocol.Mode { return p.mode }

func (p *localPlayer) Decide(requests []protocol.Request, actions []pig.Action) error {
	if p.failure != nil {
		return p.failure
	}
	if p.mode == protocol.Auto {
		return p.decideEach(requests, actions)
	}
	return p.decide(requests, actions)
}

// decideEach lets a panic cost one request.
func (p *localPlayer) decideEach(requests []protocol.Request, actions []pig.Action) error {
	var slips results.Slips
	for i := range requests {
		if fault, ok := errors.AsType[*results.Fault](p.decide(requests[i:i+1], actions[i:])); ok {
			fault.Kind, actions[i] = results.Raised, pig.Roll
			slips = append(slips, results.Slip{Request: i, Fault: fault})
		}
	}
	if slips != nil {
		return slips
	}
	return nil
}

func (p *localPlayer) decide(requests []protocol.Request, actions []pig.Action) (err error) {
	defer blamePanic(&err)
	for i := range requests {
		if actions[i] = p.strategy.Decide(requests[i]); actions[i] > pig.Hold {
			message := fmt.Sprintf("chose the unknown action %d", uint8(actions[i]))
			return &results.Fault{Kind: results.BadReply, Message: message}
		}
	}
	return nil
}

func (p *localPlayer) Observe(event *protocol.Event) {
	if p.observer != nil && p.failure == nil {
		defer blamePanic(&p.failure)
		p.observer.Observe(*event)
	}
}

func (p *localPlayer) Close() {}

func blamePanic(err *error) {
	if cause := recover(); cause != nil {
		*err = &results.Fault{Kind: results.Crash, Message: fmt.Sprint("panicked: ", cause)}
	}
}
