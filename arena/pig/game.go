package pig

import "math"

// An Outcome says how a turn stands after a move.
type Outcome uint8

// The outcomes. Every one but Asked ends the turn.
const (
	Asked Outcome = iota // the player must choose to roll or hold
	Held
	PiggedOut
	Wiped
	Forfeited
)

func (o Outcome) String() string {
	return [...]string{"asked", "hold", "pig_out", "wipe", "forfeit"}[o]
}

// Nobody is the winner of a void or unfinished game.
const Nobody = -1

// A Game is the state of one game. It is a plain value: a copy is a snapshot.
// Seats count from 0, and seat 0 starts. Each turn opens with a call of Roll.
type Game struct {
	rules     Rules
	holds     *HoldTable
	holdRule  int
	scores    [MaxPlayers]int
	out       [MaxPlayers]bool
	seat      int
	turnTotal int
	rolls     int
	winsAt    int // the turn total at which holding wins outright
	turns     int
	lap       int
	left      int // players who have not dropped out
	closer    int // who began the final round, or Nobody
	winner    int
	over      bool
}

// NewGame starts a game under rules that pass Validate.
func NewGame(rules Rules) Game {
	g := Game{rules: rules, holds: rules.Holds(), left: rules.Players, closer: Nobody, winner: Nobody}
	g.winsAt = g.winningTotal()
	return g
}

// Over reports whether the game has been won or is void.
func (g *Game) Over() bool { return g.over }

// Winner returns the winning seat, or Nobody.
func (g *Game) Winner() int { return g.winner }

// Seat returns whose turn it is.
func (g *Game) Seat() int { return g.seat }

// Closer returns the seat that began the final round, or Nobody.
func (g *Game) Closer() int { return g.closer }

// Lap returns how many turns the player to move has had before this one.
func (g *Game) Lap() int { return g.lap }

// TurnTotal returns the points at stake in this turn.
func (g *Game) TurnTotal() int { return g.turnTotal }

// Scores returns the banked scores by seat. The slice follows the game and must not be changed.
func (g *Game) Scores() []int { return g.scores[:g.rules.Players] }

// DroppedOut reports whether a seat has left the game.
func (g *Game) DroppedOut(seat int) bool { return g.out[seat] }

// Position returns the view of the player to move.
func (g *Game) Position() (p Position) {
	g.ReadPosition(&p)
	return p
}

// ReadPosition is Position for a hot loop: it overwrites p, and reuses its Opponents.
func (g *Game) ReadPosition(p *Position) {
	players, mover := g.rules.Players, g.seat
	if len(p.Opponents) != players-1 {
		p.Opponents = make([]int, players-1)
	}
	for i := range p.Opponents {
		seat := mover + 1 + i
		p.Opponents[i] = g.scores[min(uint(seat), uint(seat-players))] // wraps around without a branch
	}
	p.Score, p.TurnTotal, p.Rolls, p.TurnsAfter = g.scores[mover], g.turnTotal, g.rolls, 0
	p.InFinalRound = g.closer != Nobody
	if p.InFinalRound {
		p.TurnsAfter = g.turnsAfter()
	}
}

// Roll plays a roll. When holding would win outright, it holds for the player.
func (g *Game) Roll(points Points) Outcome {
	g.turnTotal += int(points)
	g.rolls++
	if points > 0 && g.turnTotal < g.winsAt {
		return Asked
	}
	return g.settle(points)
}

// Throw is Roll for any rules. If the throw is to be rolled again, the outcome is Asked, but the player has no choice.
func (g *Game) Throw(t Throw) Outcome {
	if !t.Again {
		return g.Roll(t.Points)
	}
	g.turnTotal += int(t.Points)
	g.rolls++
	return Asked
}

// HoldRule returns the house's hold rule that applied to the latest hold, from 1, or 0 for none.
func (g *Game) HoldRule() int { return g.holdRule }

func (g *Game) settle(points Points) Outcome {
	switch points {
	case LoseTurn:
		g.endTurn()
		return PiggedOut
	case LoseScore:
		g.scores[g.seat] = 0
		g.endTurn()
		return Wiped
	default:
		g.Hold()
		return Held
	}
}

// Hold banks the turn total and ends the turn.
func (g *Game) Hold() {
	g.scores[g.seat] += g.turnTotal
	if g.holds != nil {
		g.applyHoldRule()
	}
	if g.scores[g.seat] >= g.rules.Target && g.closer == Nobody {
		if !g.rules.FinalRound {
			g.over, g.winner = true, g.seat
			return
		}
		g.closer = g.seat
	}
	g.endTurn()
}

func (g *Game) applyHoldRule() {
	if g.holdRule = 0; g.closer != Nobody {
		return
	}
	best := Nobody
	for seat := g.after(g.seat); seat != g.seat; seat = g.after(seat) {
		if !g.out[seat] && (best == Nobody || g.scores[seat] > g.scores[best]) {
			best = seat
		}
	}
	g.scores[g.seat], g.scores[best], g.holdRule = g.holds.After(g.scores[g.seat], g.scores[best])
}

// DropOut removes a player from a game that is not over, in or out of turn.
func (g *Game) DropOut(seat int) {
	if g.out[seat] {
		return
	}
	g.out[seat], g.scores[seat] = true, 0
	g.left--
	switch {
	case g.left == 1:
		g.over, g.winner = true, g.leader(0)
	case seat == g.seat:
		g.endTurn()
	default:
		g.winsAt = g.winningTotal()
		if g.rolls > 0 && g.turnTotal >= g.winsAt {
			g.Hold()
		}
	}
}

// Abandon makes the game void, unless it has been won.
func (g *Game) Abandon() { g.over = true }

func (g *Game) endTurn() {
	g.turnTotal, g.rolls = 0, 0
	g.turns++
	for {
		g.seat = g.after(g.seat)
		if g.seat == 0 {
			g.lap++
		}
		if g.seat == g.closer {
			g.over, g.winner = true, g.leader(g.closer)
			return
		}
		if !g.out[g.seat] {
			break
		}
	}
	g.over = g.turns >= MaxTurns
	g.winsAt = g.rules.Target - g.scores[g.seat]
	if g.rules.FinalRound {
		g.winsAt = g.winningTotal()
	}
}

func (g *Game) winningTotal() int {
	switch {
	case !g.rules.FinalRound:
		return g.rules.Target - g.scores[g.seat]
	case g.closer == Nobody || g.turnsAfter() > 0:
		return math.MaxInt
	}
	best := 0
	for seat, score := range g.Scores() {
		if seat != g.seat {
			best = max(best, score)
		}
	}
	return best + 1 - g.scores[g.seat]
}

// leader returns the best seat still in the game. Scanning from the first to
// bank in the final round gives a tie to whoever reached the score first.
func (g *Game) leader(first int) int {
	best := Nobody
	for n, seat := 0, first; n < g.rules.Players; n, seat = n+1, g.after(seat) {
		if !g.out[seat] && (best == Nobody || g.scores[seat] > g.scores[best]) {
			best = seat
		}
	}
	return best
}

func (g *Game) turnsAfter() int {
	count := 0
	for seat := g.after(g.seat); seat != g.closer; seat = g.after(seat) {
		if !g.out[seat] {
			count++
		}
	}
	return count
}

func (g *Game) after(seat int) int {
	if seat+1 == g.rules.Players {
		return 0
	}
	return seat + 1
}
