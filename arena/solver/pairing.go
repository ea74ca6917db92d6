package solver

import (
	"slices"
	"sync"

	"github.com/pigarena/pigarena/arena/pig"
)

// Pair returns the chances that bot a beats bot b when a moves first and when it moves second. Both must be under the
// same rules. If ok is false, the game may be void with a chance above 1e-9, which the figures would not reflect.
func Pair(a, b *Turns) (first, second float64, ok bool) {
	p := newPairing(a, b)
	defer pairings.Put(p)
	if !p.ends() || !p.evaluate(0, 1) {
		return 0, 0, false
	}
	return p.aMoves[0], p.bMoves[0], true
}

// Share is the mean of Pair's chances, whether or not games may be void. It is for one sample of a Table.
func Share(a, b *Turns) float64 {
	p := newPairing(a, b)
	defer pairings.Put(p)
	p.evaluate(0, 1)
	return (p.aMoves[0] + p.bMoves[0]) / 2
}

// A pairing holds a value for each pair of scores and each mover.
type pairing struct {
	a, b   *Turns
	target int
	// Each is indexed by the mover's score, then the other's, so that the
	// values after the other bot banks lie side by side.
	aMoves, bMoves []float64
}

// pairings spares the allocator, as a big field makes half a million of them.
var pairings = sync.Pool{New: func() any { return new(pairing) }}

func newPairing(a, b *Turns) *pairing {
	p := pairings.Get().(*pairing)
	p.a, p.b, p.target = a, b, a.rules.Target
	if len(p.aMoves) != p.target*p.target {
		p.aMoves, p.bMoves = make([]float64, p.target*p.target), make([]float64, p.target*p.target)
	}
	return p
}

// ends reports whether void games are ruled out.
func (p *pairing) ends() bool {
	if p.a.brisk || p.b.brisk {
		return true
	}
	return p.evaluate(1, 0) && slices.Min(p.aMoves) >= 0 &&
		max(slices.Max(p.aMoves), slices.Max(p.bMoves)) <= maxMeanTurns
}

// evaluate fills in the expected total of perTurn for each turn, plus prize if a wins.
func (p *pairing) evaluate(perTurn, prize float64) bool {
	clear(p.aMoves)
	clear(p.bMoves)
	target := p.target
	// The values after b is wiped, by a's score, and then after a is, by b's.
	wiped := make([]float64, 2*target)
	if !p.a.odds.wipes() {
		p.sweep(perTurn, prize, wiped)
		return true
	}
	return fixpoint(wiped, func(guess, result []float64) {
		p.sweep(perTurn, prize, guess)
		for score := range target {
			result[score], result[target+score] = p.aMoves[score*target], p.bMoves[score*target]
		}
	})
}

func (p *pairing) sweep(perTurn, prize float64, wiped []float64) {
	target := p.target
	for i := target - 1; i >= 0; i-- {
		aMoves := p.aMoves[i*target : (i+1)*target]
		for j := target - 1; j >= 0; j-- {
			a := p.a.at(i, j)
			if a == nil {
				continue
			}
			b := p.b.at(j, i)
			if b == nil {
				continue
			}
			bMoves := p.bMoves[j*target : (j+1)*target]
			fromA := perTurn + float64(prize*a.win) + a.banked(i, bMoves) + float64(a.wipe*wiped[target+j])
			fromB := perTurn + float64(prize*b.lose) + b.banked(j, aMoves) + float64(b.wipe*wiped[i])
			aMoves[j], bMoves[i] = alternate(fromA, a.moves, fromB, b.moves)
		}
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
	target := p.target
	if a.policy == nil || !p.ends() || !fixpoint(make([]float64, 2*target), p.flow) {
		return false
	}
	mass := make([]float64, target)
	for i := range target {
		for j := range target {
			turns := p.aMoves[i*target+j]
			if turns <= 0 {
				continue
			}
			a.odds.follow(i, a.policy.holds.row(i, j), mass[:target-i])
			for total := 1; total < target-i; total++ {
				if mass[total] > 0 {
					visit(Spot{i, j, total}, a.policy.Action(Spot{i, j, total}), turns*mass[total])
				}
			}
		}
	}
	return true
}

// flow is sweep run forwards: it fills in the expected number of turns that
// start at each pair of scores, given how many start there after a wipe.
func (p *pairing) flow(wiped, newlyWiped []float64) {
	target := p.target
	clear(p.aMoves)
	clear(p.bMoves)
	for score := range target {
		p.aMoves[score*target], p.bMoves[score*target] = wiped[score], wiped[target+score]
	}
	p.aMoves[0] += 0.5
	p.bMoves[0] += 0.5
	for i := range target {
		for j := range target {
			a, b := p.a.at(i, j), p.b.at(j, i)
			if a == nil || b == nil {
				continue
			}
			aMoves, bMoves := p.aMoves[i*target:(i+1)*target], p.bMoves[j*target:(j+1)*target]
			aMoves[j], bMoves[i] = alternate(aMoves[j], b.moves, bMoves[i], a.moves)
			subtract(bMoves[i+a.least:], -aMoves[j], a.banks)
			subtract(aMoves[j+b.least:], -bMoves[i], b.banks)
			newlyWiped[i] += float64(bMoves[i] * b.wipe)
			newlyWiped[target+j] += float64(aMoves[j] * a.wipe)
		}
	}
}
