package solver

import (
	"slices"

	"github.com/pigarena/pigarena/arena/pig"
)

// A board is the pairs of scores of two-player rules, and how play moves between them.
type board struct {
	odds
	target int
	// ceiling is the first score that is not followed: the target, unless there is a final round.
	ceiling int
	holds   *pig.HoldTable
	// falls are the cells to which a hold rule lowers the sum of the scores, ascending.
	falls []int
	// strips cover the pairs below the target, so that a hold leads to an earlier one, unless it falls.
	strips []strip
}

// A strip is the pairs from (first, second) on, where each next has its second 1 lower and its first step higher.
type strip struct{ first, second, step, length int }

func newBoard(rules pig.Rules) *board {
	target := rules.Target
	b := &board{odds: oddsOf(rules), target: target, ceiling: target, holds: rules.Holds()}
	if rules.FinalRound {
		b.ceiling += b.margin()
	}
	if b.holds == nil { // rows are kinder to the cache
		for first := target - 1; first >= 0; first-- {
			b.strips = append(b.strips, strip{first, target - 1, 0, target})
		}
		return b
	}
	for sum := 2 * (target - 1); sum >= 0; sum-- {
		low := max(0, sum-target+1)
		diagonal := strip{low, sum - low, 1, sum - 2*low + 1}
		b.strips = append(b.strips, diagonal)
		b.eachHold(diagonal, func(_, to int, falls bool) {
			if falls {
				b.falls = append(b.falls, to)
			}
		})
	}
	slices.Sort(b.falls)
	b.falls = slices.Compact(b.falls)
	return b
}

// Ceiling returns the first score that the solver does not follow, under rules that it Covers.
func Ceiling(rules pig.Rules) int {
	if rules.FinalRound {
		return rules.Target + oddsOf(rules).margin()
	}
	return rules.Target
}

func (b *board) hasFinalRound() bool { return b.ceiling > b.target }

// goal returns the score at which a turn ends unasked, against an opponent's.
func (b *board) goal(opponent int) int {
	if opponent >= b.target {
		return opponent + 1
	}
	return b.ceiling
}

// cell numbers a pair of scores. Those after the other player banks lie side by side.
func (b *board) cell(mover, other int) int { return mover*b.ceiling + other }

// eachHold visits the holds that bank a strip's scores, with the cells before and after any hold rule.
func (b *board) eachHold(s strip, visit func(from, to int, falls bool)) {
	for n := 0; b.holds != nil && n < s.length; n++ {
		held, other := s.first+n, s.second-n
		newHeld, newOther, _ := b.holds.After(held, other)
		visit(b.cell(other, held), b.cell(newOther, newHeld), newHeld+newOther < held+other)
	}
}

// A sheet has a value for each cell in which one side is to move: as its turn starts, and
// just after the other has banked, before any hold rule. Without hold rules they are one.
type sheet struct{ starts, banked []float64 }

func (b *board) newSheet() sheet { return b.sheetIn(make([]float64, b.sheetSize())) }

func (b *board) sheetSize() int {
	if b.holds != nil {
		return 2 * b.target * b.ceiling
	}
	return b.target * b.ceiling
}

func (b *board) sheetIn(room []float64) sheet {
	cells := b.target * b.ceiling
	return sheet{room[:cells], room[len(room)-cells:]}
}

// setLastTurns fills in the cells of a final round.
func (b *board) setLastTurns(s sheet, value func(mover, mark int) float64) {
	for mover := 0; b.hasFinalRound() && mover < b.target; mover++ {
		for mark := b.target; mark < b.ceiling; mark++ {
			s.banked[b.cell(mover, mark)] = value(mover, mark)
		}
	}
}

// Each side has its unknowns: the values after the other is wiped, by its own score, and then those of the falls.
func (b *board) unknowns() int { return b.target + len(b.falls) }

func (b *board) isOneWay() bool { return !b.wipes() && len(b.falls) == 0 }

func (b *board) fall(cell int) int {
	i, _ := slices.BinarySearch(b.falls, cell)
	return b.target + i
}

// land applies the hold rules, once the starts of a strip are in.
func (b *board) land(s sheet, done strip, guess []float64) {
	b.eachHold(done, func(from, to int, falls bool) {
		if s.banked[from] = s.starts[to]; falls {
			s.banked[from] = guess[b.fall(to)]
		}
	})
}

// collect reads a side's unknowns after a sweep.
func (b *board) collect(s sheet, result []float64) {
	for score := range b.target {
		result[score] = s.starts[b.cell(score, 0)]
	}
	for i, cell := range b.falls {
		result[b.target+i] = s.starts[cell]
	}
}
