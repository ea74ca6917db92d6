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
	luck        solver.Shares
	turn        []throw // this turn's throws, if the game is watched
	// If a race measures luck, it does so by the turn: these are the turn's start, and its throws so far.
	start    solver.State
	unjudged []pig.Throw
}

// spot returns the mover's position in a two-player game.
func (g *game) spot() solver.Spot {
	scores := g.Scores()
	return solver.Spot{Score: scores[g.Seat()], Opponent: scores[1-g.Seat()], TurnTotal: g.TurnTotal()}
}

// addLuck is for two players.
func (g *game) addLuck(seat int, luck float64) {
	g.luck[seat&1] += luck
	g.luck[^seat&1] -= luck
}

// A dealer moves one batch's games from decision to decision, wherever the decisions come from.
type dealer struct {
	cup
	rules pig.Rules
	fresh pig.Game
	// One of these is set when luck is measured.
	solution *solver.Solution
	gauge    *solver.Gauge
	watch    func(*game, *protocol.Event) // if set, gets each turn_end event, which is then reused
	event    protocol.Event
	supply   func() throw // if set, throws in place of the cup
	spelt    []int
	ahead    *lookahead // may be set if games of two are played one at a time
	// mostRolls, unless it is 0, is the length at which a game is void.
	mostRolls int
}

func newDealer(rules pig.Rules, key Key) *dealer {
	return &dealer{cup: newCup(rules, key), rules: rules, fresh: pig.NewGame(rules)}
}

// reset readies g for a deal. It makes no roll, so seats can still drop out first.
func (d *dealer) reset(g *game, deal int) {
	g.Game = d.fresh
	g.begin(deal)
}

// begin resets all but the scores, which the fast path keeps for itself.
func (g *game) begin(deal int) {
	g.deal, g.rolls, g.luck = deal, 0, solver.Shares{}
	g.forfeits, g.turn = g.forfeits[:0], g.turn[:0]
	g.decisions.reset()
	g.unforeseen.reset()
}

// open makes opening rolls until somebody must decide.
func (d *dealer) open(g *game) {
	for !g.Over() && g.TurnTotal() == 0 {
		if d.ahead != nil {
			d.ahead.startTurn(&g.dice, g.deal, g.Seat(), g.Lap())
		} else {
			d.startTurn(&g.dice, g.deal, g.Seat(), g.Lap())
		}
		for again := true; again; {
			again = d.roll(g)
		}
	}
}

// act plays the mover's decision.
func (d *dealer) act(g *game, action pig.Action) {
	g.decisions.push(action)
	if action == pig.Roll {
		for again := true; again; {
			again = d.roll(g)
		}
	} else {
		seat := g.Seat()
		g.Hold()
		d.endTurn(g, seat, pig.Held)
	}
	if g.TurnTotal() == 0 { // most decisions need no call
		d.open(g)
	}
}

// finishTurn is act for all that is left of a turn. holds has a bit for each turn total. The caller must then open.
func (d *dealer) finishTurn(g *game, holds []byte) {
	for total := g.TurnTotal(); total > 0 && !g.Over(); total = g.TurnTotal() {
		if holds[total>>3]>>(total&7)&1 != 0 {
			seat := g.Seat()
			g.decisions.push(pig.Hold)
			g.Hold()
			d.endTurn(g, seat, pig.Held)
			return
		}
		g.decisions.push(pig.Roll)
		for again := true; again; {
			again = d.roll(g)
		}
	}
}

// roll makes a roll, and reports whether the rules force another.
func (d *dealer) roll(g *game) (again bool) {
	seat, t := g.Seat(), d.throw(&g.dice)
	if d.supply != nil {
		t = d.supply()
	}
	g.rolls++
	if d.solution != nil || d.gauge != nil {
		d.weigh(g, d.throws[t])
	}
	if d.watch != nil {
		g.turn = append(g.turn, t)
	}
	thrown := &d.throws[t]
	if again = thrown.Again; again {
		g.Throw(*thrown)
	} else if outcome := g.Roll(thrown.Points); outcome != pig.Asked {
		d.endTurn(g, seat, outcome)
	}
	if g.rolls == d.mostRolls {
		g.Abandon()
		d.judge(g)
		return false
	}
	return again
}

// weigh takes note of a throw's luck, before it is played.
func (d *dealer) weigh(g *game, t pig.Throw) {
	if d.solution != nil {
		g.addLuck(g.Seat(), d.solution.LuckOf(g.spot(), t))
		return
	}
	if len(g.unjudged) == 0 {
		g.start = solver.StateOf(&g.Game)
	}
	g.unjudged = append(g.unjudged, t)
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
	} else if g.Over() {
		d.judge(g)
	}
}

// judge adds the luck of the turn's rolls.
func (d *dealer) judge(g *game) {
	if len(g.unjudged) == 0 {
		return
	}
	for seat, luck := range d.gauge.Luck(&g.start, g.unjudged) {
		g.luck[seat] += luck
	}
	g.unjudged = g.unjudged[:0]
}

func (d *dealer) endTurn(g *game, seat int, outcome pig.Outcome) {
	if d.gauge != nil {
		d.judge(g)
	}
	if d.watch != nil {
		d.report(g, seat, g.turn, outcome)
	}
}

func (d *dealer) report(g *game, seat int, throws []throw, outcome pig.Outcome) {
	e := &d.event
	*e = protocol.Event{Type: protocol.TurnEnd, Seat: seat, Dice: e.Dice[:0], Outcome: outcome, Scores: g.Scores()}
	if outcome == pig.Held {
		e.HoldRule = g.HoldRule()
	}
	if need := len(throws) * d.dice; len(d.spelt) < need {
		d.spelt = make([]int, 2*need)
	}
	for i, t := range throws {
		faces := d.spelt[i*d.dice : (i+1)*d.dice]
		d.spell(t, faces)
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
	d := &Dealer{newDealer(rules, Key{}), game{Game: pig.NewGame(rules)}}
	d.dealer.watch = func(_ *game, e *protocol.Event) { turnEnded(e) }
	d.dealer.supply = func() (t throw) {
		faces := make([]int, rules.Dice())
		roll(faces)
		for _, face := range faces {
			t = t*throw(len(d.dealer.faces)) + throw(d.dealer.digitOf(face))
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
