// Package parlour plays one game of Pig between people and bots, a choice at a
// time. The browser and the terminal both show what it reports.
package parlour

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A Guest is a player. A person has no Launcher.
type Guest struct {
	Name     string
	Launcher arena.Launcher
}

// A Step is one thing that happened: a roll, a hold or a drop-out.
type Step struct {
	Seat int   `json:"seat"`
	Dice []int `json:"dice,omitempty"`
	// Total is the turn total, also of a turn that this step loses.
	Total int `json:"total"`
	// Outcome is empty while the turn goes on.
	Outcome string `json:"outcome,omitempty"`
	// Scores are set when the turn ends.
	Scores []int `json:"scores,omitempty"`
	// Message says why a bot dropped out.
	Message string `json:"message,omitempty"`
}

// A RollOff is one round of rolling for the first turn.
type RollOff struct {
	Names []string `json:"names"`
	Faces []int    `json:"faces"`
}

// A Game is not safe for concurrent use. Its bots live until Close, or until the context of New ends.
type Game struct {
	Rules pig.Rules
	// Guests are by seat: the winner of the RollOff comes first, and the others keep their order.
	Guests  []Guest
	RollOff []RollOff

	state   pig.Game
	dice    *rand.Rand
	players []arena.Player // by seat; nil for a person, or a bot that has dropped out
	turn    [][]int
	steps   []Step
	closed  bool
}

// ErrNoChoice refuses a choice when no person is being asked.
var ErrNoChoice = errors.New("the game is over")

// New rolls off, starts the bots and plays until a person must choose.
func New(ctx context.Context, settings results.Settings, guests []Guest, dice *rand.Rand) (*Game, []Step, error) {
	g := &Game{Rules: settings.Rules, state: pig.NewGame(settings.Rules), dice: dice, players: make([]arena.Player, len(guests))}
	first := g.rollOff(guests)
	g.Guests = slices.Concat(guests[first:], guests[:first])
	failures := make([]error, len(guests))
	for seat, guest := range g.Guests {
		if guest.Launcher == nil {
			continue
		}
		player, err := guest.Launcher.Launch(ctx, protocol.Hello{Rules: g.Rules, Seed: int(dice.Int32())}, settings.Limits)
		if failures[seat] = err; err == nil {
			g.players[seat] = player
			g.tell(seat, &protocol.Event{Type: protocol.GameStart, Seat: seat})
		}
	}
	// Only now, so that every bot hears of each drop-out.
	for seat, failure := range failures {
		if failure == nil || g.state.Over() {
			continue
		}
		if err := g.dropOut(seat, failure); err != nil {
			g.Close()
			return nil, nil, err
		}
	}
	steps, err := g.advance()
	return g, steps, err
}

func (g *Game) rollOff(guests []Guest) (winner int) {
	rivals := make([]int, len(guests))
	for i := range rivals {
		rivals[i] = i
	}
	for len(rivals) > 1 {
		var round RollOff
		for _, i := range rivals {
			round.Names, round.Faces = append(round.Names, guests[i].Name), append(round.Faces, g.die())
		}
		var tied []int
		for n, i := range rivals {
			if round.Faces[n] == slices.Max(round.Faces) {
				tied = append(tied, i)
			}
		}
		g.RollOff, rivals = append(g.RollOff, round), tied
	}
	return rivals[0]
}

func (g *Game) die() int { return 1 + g.dice.IntN(6) }

// State returns a copy of the game as it stands.
func (g *Game) State() *pig.Game { return new(g.state) }

// Choose plays a person's choice, and then on until a person must choose again.
func (g *Game) Choose(action pig.Action) ([]Step, error) {
	if g.closed {
		return nil, ErrNoChoice
	}
	g.act(action)
	return g.advance()
}

// Chances returns the mover's chance to win after rolling and after holding, with optimal play from then on.
func (g *Game) Chances(best *solver.Solution) (roll, hold float64) {
	p := g.state.Position()
	spot := solver.Spot{Score: p.Score, Opponent: p.Opponents[0], TurnTotal: p.TurnTotal}
	return best.Chance(spot, pig.Roll), best.Chance(spot, pig.Hold)
}

func (g *Game) advance() (steps []Step, err error) {
	for err == nil && !g.state.Over() {
		seat, choice := g.state.Seat(), []pig.Action{pig.Roll}
		if g.state.TurnTotal() > 0 && g.players[seat] == nil {
			break
		}
		if g.state.TurnTotal() > 0 {
			err = g.players[seat].Decide([]protocol.Request{{Game: 1, Position: g.state.Position()}}, choice)
		}
		if err == nil {
			g.act(choice[0])
		} else {
			err = g.dropOut(seat, err)
		}
	}
	if g.state.Over() {
		g.tellAll(&protocol.Event{Type: protocol.GameEnd, Winner: g.state.Winner(), Scores: g.state.Scores()})
	}
	if g.state.Over() || err != nil {
		g.Close()
	}
	steps, g.steps = g.steps, nil
	return steps, err
}

func (g *Game) act(action pig.Action) {
	step, outcome := Step{Seat: g.state.Seat(), Total: g.state.TurnTotal()}, pig.Held
	if action == pig.Hold {
		g.state.Hold()
	} else {
		for range g.Rules.Dice() {
			step.Dice = append(step.Dice, g.die())
		}
		points := g.Rules.Points(step.Dice)
		g.turn, step.Total, outcome = append(g.turn, step.Dice), step.Total+max(0, int(points)), g.state.Roll(points)
	}
	g.note(step, outcome)
}

func (g *Game) note(step Step, outcome pig.Outcome) {
	if outcome != pig.Asked {
		step.Outcome, step.Scores = outcome.String(), slices.Clone(g.state.Scores())
		g.tellAll(&protocol.Event{Type: protocol.TurnEnd, Seat: step.Seat, Dice: g.turn, Outcome: outcome, Scores: step.Scores})
		g.turn = nil
	}
	g.steps = append(g.steps, step)
}

// dropOut returns err unless it is the bot's fault.
func (g *Game) dropOut(seat int, err error) error {
	fault, ok := errors.AsType[*results.Fault](err)
	if !ok {
		return err
	}
	if g.players[seat] != nil {
		g.players[seat].Close()
		g.players[seat] = nil
	}
	step := Step{Seat: seat, Total: g.state.TurnTotal(), Message: fault.Error()}
	g.state.DropOut(seat)
	g.note(step, pig.Forfeited)
	return nil
}

func (g *Game) tell(seat int, event *protocol.Event) {
	if player := g.players[seat]; player != nil && player.Mode() == protocol.Sequential {
		event.Game = 1
		player.Observe(event)
	}
}

func (g *Game) tellAll(event *protocol.Event) {
	for seat := range g.players {
		g.tell(seat, event)
	}
}

// Close ends the game and its bots. Closing twice is harmless.
func (g *Game) Close() {
	g.closed = true
	for seat, player := range g.players {
		if player != nil {
			player.Close()
			g.players[seat] = nil
		}
	}
}
