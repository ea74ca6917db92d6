// Package protocol speaks protocol 1, in which the arena and a bot exchange one JSON object per line.
//
// To write a bot, describe it as a [Bot] and pass it to [Serve]. The Append
// functions, [Lines] and [ParseReply] are the arena's side of the wire.
package protocol

import (
	"fmt"
	"strings"

	"github.com/pigarena/pigarena/arena/pig"
)

const version = 1

// A Mode is a bot's promise about its memory. It decides how fast the bot can be played.
type Mode string

// The modes, from the most demanding to the least.
const (
	// Sequential bots may remember anything. They play one game at a time and get events.
	Sequential Mode = "sequential"
	// Interleaved bots may be random, and keep any memory per game.
	Interleaved Mode = "interleaved"
	// Pure bots answer from the scores, the turn total, TurnsAfter and the rules alone.
	Pure Mode = "pure"
	// Auto bots promise nothing and get no events: the arena finds out which of the other modes suits them.
	Auto Mode = "auto"
)

// ParseMode reads a mode's name. The empty name means Sequential.
func ParseMode(name string) (Mode, error) {
	switch mode := Mode(strings.ToLower(strings.TrimSpace(name))); mode {
	case "":
		return Sequential, nil
	case Sequential, Interleaved, Pure, Auto:
		return mode, nil
	default:
		return "", fmt.Errorf("unknown mode %.40q: use sequential, interleaved or pure", name)
	}
}

// Hello opens a bot's session.
type Hello struct {
	Rules pig.Rules
	// Seed, below 2^31, is for the bot's own randomness. It tells nothing of the dice.
	Seed int
	// Bulk offers to send decide_many lines.
	Bulk bool
	// Edition is the tournament's, or 0 for the first.
	Edition int
}

// A Request asks for one decision.
type Request struct {
	// Game tells the session's games apart.
	Game int
	pig.Position
	// Seed, unless it is 0, is for the bot to seed its generator with before it decides. Only an Auto bot gets one.
	Seed int
}

// An EventType says which fields of an Event are set.
type EventType string

// The events that a sequential bot gets.
const (
	GameStart EventType = "game_start" // Seat is the bot's own
	TurnEnd   EventType = "turn_end"   // Seat, Dice, Outcome and Scores
	GameEnd   EventType = "game_end"   // Winner and Scores
)

// An Event reports what happened in a game.
type Event struct {
	Type EventType
	Game int
	Seat int
	// Dice holds the faces of each roll of the turn.
	Dice    [][]int
	Outcome pig.Outcome
	// Scores holds the banked scores by seat.
	Scores []int
	// HoldRule is the house's hold rule that applied at the end of a turn, from 1, or 0 for none.
	HoldRule int
	// Winner is a seat, or pig.Nobody after a void game.
	Winner int
}

// A Strategy chooses between rolling and holding. The request's Opponents are only valid during the call.
type Strategy interface {
	Decide(Request) pig.Action
}

// StrategyFunc makes a function a Strategy.
type StrategyFunc func(Request) pig.Action

// Decide calls f.
func (f StrategyFunc) Decide(r Request) pig.Action { return f(r) }

// An Observer is a sequential Strategy that wants the events. The event's slices are only valid during the call.
type Observer interface {
	Observe(Event)
}

// A Bot is a player written in Go. It can run as a process, through Serve, or inside a tournament's own process.
type Bot struct {
	Mode Mode
	// New returns the strategy for one session. Sessions may run concurrently.
	New func(Hello) (Strategy, error)
}

// PureBot makes a bot of a function that keeps the promise of Pure.
func PureBot(decide func(pig.Position) pig.Action) Bot {
	strategy := StrategyFunc(func(r Request) pig.Action { return decide(r.Position) })
	return Bot{Mode: Pure, New: func(Hello) (Strategy, error) { return strategy, nil }}
}
