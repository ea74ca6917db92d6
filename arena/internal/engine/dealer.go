package engine

import (
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A game is one deal being played. Between a dealer's calls it is either over or waiting for a decision.
type game struct {
	pig.Game
	deal        int
	rolls       int
	dice        turnDice
	asked, slot int    // the seat that a referee's wave asks, and the game's place among its requests
	decisions   bitLog // everybody's
	unforeseen  bitLog // those of the seats without a policy, at a table where some have one
	forfeits    []results.Forfeit
	luck        float64 // seat 0's, less seat 1's
	turn        []throw // this turn's throws, if the game is watched
}

// spot returns the mover's position in a two-player game.
func (g *game) spot() solver.Spot {
	scores := g.Scores()
	return solver.Spot{Score: scores[g.Seat()], Opponent: scores[1-g.Seat()], TurnTotal: g.TurnTotal()}
}

func (g *game) addLuck(seat int, luck float64) { g.luck += float64(float64(1-2*seat) * luck) }

// A dealer moves one batch's games from decision to decision, wherever the decisions come from.
type dealer struct {
	cup
	rules    pig.Rules
	fresh    pig.Game
	solution *solver.Solution             // set when luck is measured
	watch    func(*game, *protocol.Event) // if set, gets each turn_end event, which is then reused
	event    protocol.Event
	supply   func() throw // if set, throws in place of the cup
	faces    []int
	// mostRolls, unless it is 0, is the length at which a game is void.
	mostRolls int
}

func newDealer(rules pig.Rules, key Key, solution *solver.Solution) *dealer {
	return &dealer{cup: newCup(rules, key), rules: rules, fresh: pig.NewGame(rules), solution: solution}
}

// reset readies g for a deal. It makes no roll, so seats can still drop out first.
func (d *dealer) reset(g *game, deal int) {
	g.Game, g.deal, g.rolls, g.luck = d.fresh, deal, 0, 0
	g.forfeits, g.turn = g.forfeits[:0], g.turn[:0]
	g.decisions.reset()
	g.unforeseen.reset()
}

// open makes opening rolls until somebody must decide.
func (d *dealer) open(g *game) {
	for !g.Over() && g.TurnTotal() == 0 {
		d.startTurn(&g.dice, g.deal, g.Seat(), g.Lap())
		d.roll(g)
	}
}

// act plays the mover's decision.
func (d *dealer) act(g *game, action pig.Action) {
	g.decisions.push(action)
	if action == pig.Roll {
		d.roll(g)
	} else {
		seat := g.Seat()
		g.Hold()
		d.endTurn(g, seat, pig.Held)
	}
	d.open(g)
}

func (d *dealer) roll(g *game) {
	seat, t := g.Seat(), d.throw(&g.dice)
	if d.supply != nil {
		t = d.supply()
	}
	g.rolls++
	if d.solution != nil {
		g.addLuck(seat, d.solution.Luck(g.spot(), d.points[t]))
	}
	if d.watch != nil {
		g.turn = append(g.turn, t)
	}
	if outcome := g.Roll(d.points[t]); outcome != pig.Asked {
		d.endTurn(g, seat, outcome)
	}
	if g.rolls == d.mostRolls {
		g.Abandon()
	}
}

// dropOut removes a seat, unless it is gone already. The caller must then open.
func (d *dealer) dropOut(g *game, seat int) {
	if g.Over() || g.DroppedOut(seat) {
		return
	}
	g.forfeits = append(g.forfeits, results.Forfeit{Deal: g.deal, Seat: seat, Rolls: g.rolls})
	mover, before := g.Seat(), g.Scores()[g.Seat()]
	g.DropOut(seat)
	if seat == mover {
		d.endTurn(g, seat, pig.Forfeited)
		return
	}
	if d.watch != nil {
		d.report(g, seat, nil, pig.Forfeited)
	}
	if g.Scores()[mover] != before { // the drop-out made holding a win
		d.endTurn(g, mover, pig.Held)
	}
}

func (d *dealer) endTurn(g *game, seat int, outcome pig.Outcome) {
	if d.watch != nil {
		d.report(g, seat, g.turn, outcome)
	}
}

func (d *dealer) report(g *game, seat int, throws []throw, outcome pig.Outcome) {
	e := &d.event
	*e = protocol.Event{Type: protocol.TurnEnd, Seat: seat, Dice: e.Dice[:0], Outcome: outcome, Scores: g.Scores()}
	if need := len(throws) * d.dice; len(d.faces) < need {
		d.faces = make([]int, 2*need)
	}
	for i, t := range throws {
		faces := d.faces[i*d.dice : (i+1)*d.dice]
		t.spell(faces)
		e.Dice = append(e.Dice, faces)
	}
	g.turn = g.turn[:len(g.turn)-len(throws)]
	d.watch(g, e)
}

// A Dealer is a dealer with one game, for callers that bring the dice and the decisions.
type Dealer struct {
	dealer *dealer
	game   game
}

// NewDealer is arena.NewDealer.
func NewDealer(rules pig.Rules, roll func(faces []int), turnEnded func(*protocol.Event)) *Dealer {
	d := &Dealer{newDealer(rules, Key{}, nil), game{Game: pig.NewGame(rules)}}
	d.dealer.watch = func(_ *game, e *protocol.Event) { turnEnded(e) }
	d.dealer.supply = func() (t throw) {
		faces := make([]int, rules.Dice())
		roll(faces)
		for _, face := range faces {
			t = t*6 + throw(face-1)
		}
		return t
	}
	return d
}

// Game returns a copy of the game as it stands.
func (d *Dealer) Game() *pig.Game { return new(d.game.Game) }

// Open makes opening rolls until somebody must decide. It is due at the start, and after drop-outs.
func (d *Dealer) Open() { d.dealer.open(&d.game) }

// Act plays the mover's decision, and then opens.
func (d *Dealer) Act(action pig.Action) { d.dealer.act(&d.game, action) }

// DropOut removes a seat, unless it is gone already or the game is over.
func (d *Dealer) DropOut(seat int) { d.dealer.dropOut(&d.game, seat) }
