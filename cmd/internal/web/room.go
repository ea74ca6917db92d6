package web

import (
	"context"
	cryptorand "crypto/rand"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/livegame"
	"github.com/pigarena/pigarena/cmd/internal/rulebook"
	"github.com/pigarena/pigarena/results"
)

// A room holds one game, and all that a page needs to take it up again.
type room struct {
	id      string
	visitor string
	request gameRequest
	rules   pig.Rules
	expiry  *time.Timer
	kill    context.CancelFunc

	// These are guarded by the lobby.
	processes      int
	solved, isOver bool
	touched        time.Time

	mu    sync.Mutex // held while the game moves
	game  *livegame.Game
	guide *solver.Guide // nil unless hints were asked for
	moves int
	// past has the step that ended each turn, and the last one. A turn can have thousands.
	past []livegame.Step
}

// A gameReply says what has happened since the last one, and how the game stands.
type gameReply struct {
	ID      string             `json:"id"`
	Names   []string           `json:"names"`
	RollOff []livegame.RollOff `json:"roll_off"`
	Steps   []livegame.Step    `json:"steps"`
	Seat    int                `json:"seat"`
	Total   int                `json:"total"`
	Final   bool               `json:"final_round"`
	Over    bool               `json:"over"`
	Winner  int                `json:"winner"`
	Hint    *livegame.Hint     `json:"hint,omitempty"`
	// Move counts the choices so far. One that is sent with this number is made once, however often it is sent.
	Move int `json:"move"`
	// Game is set if the Steps are from the start, which for a game that is taken up again are only the room's past.
	Game *gameFacts `json:"game,omitempty"`
}

type gameFacts struct {
	StageRules
	People    []bool      `json:"people"` // by seat
	HowToPlay []string    `json:"how_to_play"`
	Request   gameRequest `json:"request"`
}

func (r *room) start(ctx context.Context, limits results.Limits, guests []livegame.Player) (gameReply, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.solved {
		guide, err := solver.NewGuide(ctx, r.rules)
		if err != nil {
			return gameReply{}, err
		}
		if r.request.Hints {
			r.guide = guide
		}
	}
	var seed [32]byte
	_, _ = cryptorand.Read(seed[:]) // never fails
	settings := results.Settings{Rules: r.rules, Limits: limits, Edition: results.LatestEdition}
	game, steps, err := livegame.New(ctx, settings, guests, rand.New(rand.NewChaCha8(seed)))
	if r.game = game; err != nil {
		return gameReply{}, err
	}
	r.remember(steps)
	return r.fromStart(steps), nil
}

// anyMove is the number of a choice that is sent without one.
const anyMove = -1

// choose answers a choice that has been made already, here or on another page, with the whole game.
func (r *room) choose(action pig.Action, move int) (gameReply, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if move != anyMove && move != r.moves {
		return r.fromStart(slices.Clone(r.past)), nil
	}
	steps, err := r.game.Choose(action)
	if err != nil {
		return gameReply{}, err
	}
	r.moves++
	r.remember(steps)
	return r.reply(steps), nil
}

func (r *room) whole() gameReply {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.fromStart(slices.Clone(r.past))
}

func (r *room) remember(steps []livegame.Step) {
	for _, step := range steps {
		if last := len(r.past) - 1; last >= 0 && r.past[last].Outcome == "" {
			r.past = r.past[:last]
		}
		r.past = append(r.past, step)
	}
	if r.game.State().Over() {
		r.guide = nil
	}
}

func (r *room) fromStart(steps []livegame.Step) gameReply {
	reply := r.reply(steps)
	reply.Game = &gameFacts{StageRules: StageRulesOf(r.rules), HowToPlay: rulebook.HowToPlay(r.rules),
		Request: r.request}
	for _, player := range r.game.Players {
		reply.Game.People = append(reply.Game.People, player.Launcher == nil)
	}
	return reply
}

func (r *room) reply(steps []livegame.Step) gameReply {
	state := r.game.State()
	reply := gameReply{ID: r.id, RollOff: r.game.RollOff, Steps: steps, Seat: state.Seat(), Total: state.TurnTotal(),
		Final: !state.Over() && state.Position().InFinalRound, Over: state.Over(), Winner: state.Winner(),
		Move: r.moves}
	for _, player := range r.game.Players {
		reply.Names = append(reply.Names, player.Name)
	}
	if r.guide != nil {
		reply.Hint = r.game.Hint(r.guide)
	}
	return reply
}

func (r *room) close() {
	r.expiry.Stop()
	r.kill()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.game != nil {
		r.game.Close()
	}
}
