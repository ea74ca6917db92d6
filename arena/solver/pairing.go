package solver

import (
	"slices"
	"sync"

	"github.com/pigarena/pigarena/arena/pig"
)

// Pair returns the chances that bot a beats bot b when a moves first and when it moves second. Both must be under the
// same rules. If ok is false, then with a chance above 1e-9 the game may be void, or a turn may pass the Ceiling,
// which the figures would not reflect.
func Pair(a, b *Turns) (first, second float64, ok bool) {
	p := newPairing(a, b)
	defer pairings.Put(p)
	if !p.isSound() || !p.evaluate(winning) {
		return 0, 0, false
	}
	return p.aMoves.starts[0], p.bMoves.starts[0], true
}

// Share is the mean of Pair's chances, whether or not games may be void. It is for one sample of a Table.
func Share(a, b *Turns) float64 {
	p := newPairing(a, b)
	defer pairings.Put(p)
	p.evaluate(winning)
	return p.opening()
}

// Length returns the mean number of turns in a game of two bots, over both seats. ok is as in Pair.
func Length(a, b *Turns) (turns float64, ok bool) {
	p := newPairing(a, b)
	defer pairings.Put(p)
	ok = p.isSound() && p.evaluate(counting)
	return p.opening(), ok
}

// A pairing holds a value for each pair of scores and each mover.
type pairing struct {
	*board
	a, b           *Turns
	aMoves, bMoves sheet
	room           []float64
}

// pairings spares the allocator, as a big field makes half a million of them.
var pairings = sync.Pool{New: func() any { return new(pairing) }}

func newPairing(a, b *Turns) *pairing {
	p := pairings.Get().(*pairing)
	p.a, p.b, p.board = a, b, a.board
	size := p.sheetSize()
	if len(p.room) != 2*size {
		p.room = make([]float64, 2*size)
	}
	p.aMoves, p.bMoves = p.sheetIn(p.room[:size]), p.sheetIn(p.room[size:])
	return p
}

func (p *pairing) opening() float64 { return (p.aMoves.starts[0] + p.bMoves.starts[0]) / 2 }

// A worth is what a pairing adds up: so much for each turn, for a win of a's, and for a turn that passes the ceiling.
type worth struct{ turn, win, overflow float64 }

var winning, counting, overflowing = worth{win: 1}, worth{turn: 1}, worth{overflow: 1}

// mostDoubt is the chance of all that a computed result may leave out.
const mostDoubt = 1e-9

// isSound reports whether void games and turns past the ceiling are ruled out.
func (p *pairing) isSound() bool {
	ends := p.a.brisk || p.b.brisk ||
		(p.evaluate(counting) && slices.Min(p.aMoves.starts) >= 0 && slices.Max(p.room) <= maxMeanTurns)
	return ends && (max(p.a.overflow, p.b.overflow)*maxMeanTurns <= mostDoubt ||
		(p.evaluate(overflowing) && p.opening() <= mostDoubt/2))
}

// evaluate fills in the expected total worth.
func (p *pairing) evaluate(w worth) bool {
	clear(p.room)
	p.setLastTurns(p.aMoves, func(score, mark int) float64 { return w.turn + float64(w.win*p.a.catches(score, mark)) })
	p.setLastTurns(p.bMoves, func(score, mark int) float64 {
		return w.turn + float64(w.win*(1-p.b.catches(score, mark)))
	})
	n := p.unknowns()
	if p.isOneWay() {
		p.sweep(w, make([]float64, 2*n))
		return true
	}
	return fixpoint(make([]float64, 2*n), func(guess, result []float64) {
		p.sweep(w, guess)
		p.collect(p.aMoves, result[:n])
		p.collect(p.bMoves, result[n:])
	})
}

func (p *pairing) sweep(w worth, guess []float64) {
	aGuess, bGuess, width, aWins := guess[:len(guess)/2], guess[len(guess)/2:], p.ceiling, w.win+w.overflow
	aMoves, bMoves := p.aMoves, p.bMoves
	for _, s := range p.strips {
		for n, i, j := 0, s.first, s.second; n < s.length; n, i, j = n+1, i+s.step, j-1 {
			a := p.a.at(i, j)
			if a == nil {
				continue
			}
			b := p.b.at(j, i)
			if b == nil {
				continue
			}
			fromA := w.turn + float64(aWins*a.win) + a.banked(i, bMoves.banked[j*width:]) + float64(a.wipe*bGuess[j])
			fromB := w.turn + float64(w.win*b.lose) + float64(w.overflow*b.win) +
				b.banked(j, aMoves.banked[i*width:]) + float64(b.wipe*aGuess[i])
			aMoves.starts[i*width+j], bMoves.starts[j*width+i] = alternate(fromA, a.moves, fromB, b.moves)
		}
		p.land(aMoves, s, aGuess)
		p.land(bMoves, s, bGuess)
	}
}

// alternate solves x = a + (1-aMoves)y and y = b + (1-bMoves)x: two players
// who pass the dice back and forth until a score changes.
func alternate(a, aMoves, b, bMoves float64) (x, y float64) {
	x = (a + float64((1-aMoves)*b)) / (aMoves + bMoves - float64(aMoves*bMoves))
	return x, b + float64((1-bMoves)*x)
}

// Visit calls visit for each spot in which bot a must choose against bot b, with its choice and the expected number of
// times a game, over both seats. It reports false, without a call, where Pair would or if a is a Table's.
func Visit(a, b *Turns, visit func(spot Spot, choice pig.Action, perGame float64)) bool {
	p := newPairing(a, b)
	defer pairings.Put(p)
	if a.policy == nil || !p.isSound() || !fixpoint(make([]float64, 2*p.unknowns()), p.flow) {
		return false
	}
	path := newPath(p.ceiling)
	for i := range p.target {
		for j := range p.ceiling {
			turns := p.aMoves.starts[p.cell(i, j)]
			if j >= p.target {
				turns = p.aMoves.banked[p.cell(i, j)]
			}
			if turns <= 0 {
				continue
			}
			p.follow(i, j, a.policy.holds.row(i, j), path)
			for total := 1; total < p.goal(j)-i; total++ {
				if mass := path.asked[total]; mass > 0 {
					visit(Spot{i, j, total}, a.policy.Action(Spot{i, j, total}), turns*mass)
				}
			}
		}
	}
	return true
}

// flow is sweep run forwards: it fills in the expected number of turns that
// start at each pair of scores, given how many start there after a wipe or a fall.
func (p *pairing) flow(guess, result []float64) {
	clear(p.room)
	n, sheets := p.unknowns(), [2]sheet{p.aMoves, p.bMoves}
	for side, s := range sheets {
		for score := range p.target {
			s.starts[p.cell(score, 0)] = guess[side*n+score]
		}
		for i, cell := range p.falls {
			s.starts[cell] += guess[side*n+p.target+i]
		}
		s.starts[0] += 0.5
	}
	for _, s := range slices.Backward(p.strips) {
		for side, moves := range sheets {
			p.eachHold(s, func(from, to int, falls bool) {
				if falls {
					result[side*n+p.fall(to)] += moves.banked[from]
				} else {
					moves.starts[to] += moves.banked[from]
				}
			})
		}
		for step := s.length - 1; step >= 0; step-- {
			i, j := s.first+step*s.step, s.second-step
			a, b := p.a.at(i, j), p.b.at(j, i)
			if a == nil || b == nil {
				continue
			}
			aTurns, bTurns := &p.aMoves.starts[p.cell(i, j)], &p.bMoves.starts[p.cell(j, i)]
			*aTurns, *bTurns = alternate(*aTurns, b.moves, *bTurns, a.moves)
			subtract(p.bMoves.banked[p.cell(j, i+a.least):], -*aTurns, a.banks)
			subtract(p.aMoves.banked[p.cell(i, j+b.least):], -*bTurns, b.banks)
			result[i] += float64(*bTurns * b.wipe)
			result[n+j] += float64(*aTurns * a.wipe)
		}
	}
}
