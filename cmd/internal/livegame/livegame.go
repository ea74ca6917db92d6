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

// A Step is one thing that happened: a roll, a hold or a drop-out.
type Step struct {
	Seat    int      `json:"seat"`
	Dice    []int    `json:"dice,omitempty"`
	Total   int      `json:"total"`             // the turn total, also of a turn that this step loses
	Outcome string   `json:"outcome,omitempty"` // empty while the turn goes on
	Scores  []int    `json:"scores,omitempty"`  // set when the turn ends
	Message string   `json:"message,omitempty"` // why a bot dropped out
	Details []string `json:"details,omitempty"` // the lines that follow the message
	// Fault is what Explain was given, so that a page can hide the bot's output.
	Fault results.Notice `json:"-"`
}

// Explain says why the step's bot dropped out.
func (s *Step) Explain(fault results.Notice) {
	lines := fault.Lines()
	s.Fault, s.Message, s.Details = fault, lines[0], append([]string(nil), lines[1:]...)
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
	first := g.rollOff(players)
	g.Players, g.dealer = slices.Concat(players[first:], players[:first]), arena.NewDealer(g.Rules, g.roll, g.turnEnded)
	failures := make([]error, len(players))
	for seat, player := range g.Players {
		if player.Launcher == nil {
			continue
		}
		hello := protocol.Hello{Rules: g.Rules, Seed: int(dice.Int32())}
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

// Chances returns the mover's chance to win after rolling and after holding, with optimal play from then on.
func (g *Game) Chances(best *solver.Solution) (roll, hold float64) {
	p := g.State().Position()
	spot := solver.Spot{Score: p.Score, Opponent: p.Opponents[0], TurnTotal: p.TurnTotal}
	return best.Chance(spot, pig.Roll), best.Chance(spot, pig.Hold)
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
	for i := range faces {
		faces[i] = g.die()
	}
	g.total += max(0, int(g.Rules.Points(faces)))
	g.steps = append(g.steps, Step{Seat: g.State().Seat(), Dice: faces, Total: g.total})
}

// turnEnded completes the step that ended the turn. Nobody else's drop-out can: one during play is the mover's.
func (g *Game) turnEnded(event *protocol.Event) {
	step := &g.steps[len(g.steps)-1]
	step.Outcome, step.Scores, g.total = event.Outcome.String(), slices.Clone(event.Scores), 0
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
	step.Explain(fault.Notice("", ""))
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
