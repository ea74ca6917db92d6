// Package livegame plays a game of Pig between people and bots, a choice at a time, for the browser and the terminal.
package livegame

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

// A Player is a bot or a person. A person has no Launcher.
type Player struct {
	Name     string
	Launcher arena.Launcher
}

// A RollOff is one round of rolling for the first turn.
type RollOff struct {
	Names []string `json:"names"`
	Faces []int    `json:"faces"`
}

// A Game is not safe for concurrent use. Its bots live until Close, or until the context of New ends.
type Game struct {
	Rules   pig.Rules
	Players []Player // by seat: the winner of the RollOff comes first, and the others keep their order
	RollOff []RollOff

	dealer *arena.Dealer
	words  ruleWords
	dice   *rand.Rand
	bots   []arena.Player // by seat; nil for a person, or a bot that has dropped out
	steps  []Step         // not returned yet
	total  int            // the turn total as of the last step
	closed bool
}

// ErrNoChoice refuses a choice when no person is being asked.
var ErrNoChoice = errors.New("the game is over")

// New rolls off, starts the bots and plays until a person must choose.
func New(ctx context.Context, settings results.Settings, players []Player, dice *rand.Rand) (*Game, []Step, error) {
	g := &Game{Rules: settings.Rules, dice: dice, bots: make([]arena.Player, len(players))}
	g.words = wordsOf(g.Rules)
	first := g.rollOff(players)
	g.Players, g.dealer = slices.Concat(players[first:], players[:first]), arena.NewDealer(g.Rules, g.roll, g.turnEnded)
	failures := make([]error, len(players))
	for seat, player := range g.Players {
		if player.Launcher == nil {
			continue
		}
		hello := settings.Hello(int(dice.Int32()))
		if bot, err := player.Launcher.Launch(ctx, hello, settings.Limits); err != nil {
			failures[seat] = err
		} else {
			g.bots[seat] = bot
			tell(&protocol.Event{Type: protocol.GameStart, Seat: seat}, bot)
		}
	}
	// Only now, so that every bot hears of each drop-out.
	var err error
	for seat, failure := range failures {
		if failure != nil && err == nil && !g.State().Over() {
			err = g.dropOut(seat, failure)
		}
	}
	steps, err := g.advance(err)
	return g, steps, err
}

func (g *Game) rollOff(players []Player) (winner int) {
	rivals := make([]int, len(players))
	for i := range rivals {
		rivals[i] = i
	}
	for len(rivals) > 1 {
		var round RollOff
		for _, i := range rivals {
			round.Names, round.Faces = append(round.Names, players[i].Name), append(round.Faces, g.die())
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
func (g *Game) State() *pig.Game { return g.dealer.Game() }

// Choose plays a person's choice, and then on until a person must choose again.
func (g *Game) Choose(action pig.Action) ([]Step, error) {
	if g.closed {
		return nil, ErrNoChoice
	}
	g.act(action)
	return g.advance(nil)
}

// A Hint is the mover's chance to win after each choice, with good play from then on.
type Hint struct {
	Roll      float64 `json:"roll"`
	Hold      float64 `json:"hold"`
	Estimated bool    `json:"estimated,omitempty"`
}

// Hint is for a game that is not over.
func (g *Game) Hint(guide *solver.Guide) *Hint {
	hint := &Hint{Estimated: guide.Solution == nil}
	hint.Roll, hint.Hold = guide.Choices(new(solver.StateOf(g.State())))
	return hint
}

// advance plays the bots' choices, unless the game has already failed with err.
func (g *Game) advance(err error) ([]Step, error) {
	for err == nil {
		g.dealer.Open()
		state, choice := g.State(), []pig.Action{pig.Roll}
		if state.Over() || g.bots[state.Seat()] == nil {
			break
		}
		err = g.bots[state.Seat()].Decide([]protocol.Request{{Game: 1, Position: state.Position()}}, choice)
		if err == nil {
			g.act(choice[0])
		} else {
			err = g.dropOut(state.Seat(), err)
		}
	}
	if state := g.State(); state.Over() {
		tell(&protocol.Event{Type: protocol.GameEnd, Winner: state.Winner(), Scores: state.Scores()}, g.bots...)
	}
	if g.State().Over() || err != nil {
		g.Close()
	}
	steps := g.steps
	g.steps = nil
	return steps, err
}

func (g *Game) act(action pig.Action) {
	if action == pig.Hold {
		g.steps = append(g.steps, Step{Seat: g.State().Seat(), Total: g.total})
	}
	g.dealer.Act(action)
}

func (g *Game) roll(faces []int) {
	for i, sides := 0, g.Rules.Sides(); i < len(faces); i++ {
		faces[i] = sides[g.dice.IntN(len(sides))]
	}
	step := g.words.rolled(g.State().Seat(), g.total, faces)
	g.steps, g.total = append(g.steps, step), step.Total
}

// turnEnded completes the step that ended the turn. Nobody else's drop-out can: one during play is the mover's.
func (g *Game) turnEnded(event *protocol.Event) {
	g.words.end(&g.steps[len(g.steps)-1], event)
	g.total = 0
	tell(event, g.bots...)
}

// dropOut returns err unless it is the bot's fault.
func (g *Game) dropOut(seat int, err error) error {
	fault, ok := errors.AsType[*results.Fault](err)
	if !ok {
		return err
	}
	g.closeSeat(seat)
	step := Step{Seat: seat, Total: g.total}
	step.explain(fault)
	g.steps = append(g.steps, step)
	g.dealer.DropOut(seat)
	return nil
}

func tell(event *protocol.Event, bots ...arena.Player) {
	event.Game = 1
	for _, bot := range bots {
		if bot != nil && bot.Mode() == protocol.Sequential {
			bot.Observe(event)
		}
	}
}

func (g *Game) closeSeat(seat int) {
	if g.bots[seat] != nil {
		g.bots[seat].Close()
		g.bots[seat] = nil
	}
}

// Close ends the game and its bots. Closing twice is harmless.
func (g *Game) Close() {
	g.closed = true
	for seat := range g.bots {
		g.closeSeat(seat)
	}
}
