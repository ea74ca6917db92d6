package engine

// Most games are between two players with one die, and are neither watched nor cut short. The fast path plays such a
// game several times faster than the dealer, whose time goes on mispredicted branches: every roll may end the turn.
//
// It takes eight dice at once, and turns them into a path: a set of bits, one
// for each turn total that they pass through before a 1. The turn stops at the
// lowest bit that the path shares with the totals where the player holds or wins.

import (
	"crypto/aes"
	"math/bits"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
)

// hasFastPath reports whether the fast path plays by these rules.
func hasFastPath(rules pig.Rules) bool {
	return rules.Players == 2 && rules.Dice() == 1 && !rules.FinalRound && rules.House == nil
}

// strides has, for a byte of dice, the factor that moves a bit on by its points.
// A 1 clears the bit, and a byte that is skipped leaves it.
var strides = func() (factors [256]uint8) {
	for b := range factors {
		if b >= fairBytes {
			factors[b] = 1
		} else if points := pig.Standard().Points([]int{b%6 + 1}); points != pig.LoseTurn {
			factors[b] = 1 << points
		}
	}
	return factors
}()

const stretch = aes.BlockSize / 2

// walk returns the points that the dice add up to, roll by roll, and the last of them: 0 after a 1.
func walk(dice *[stretch]byte) (path, end uint64) {
	a := uint64(strides[dice[0]])
	b := a * uint64(strides[dice[1]])
	c := b * uint64(strides[dice[2]])
	d := c * uint64(strides[dice[3]])
	e := d * uint64(strides[dice[4]])
	f := e * uint64(strides[dice[5]])
	g := f * uint64(strides[dice[6]])
	h := g * uint64(strides[dice[7]])
	return (a | b | c | d | e | f | g | h) &^ 1, h
}

// recordedHolds returns the path from the first hold among the decisions on.
func recordedHolds(path, decisions uint64) uint64 {
	rolls := (decisions - 1) &^ decisions
	for range stretch {
		path &= path - rolls&1
		rolls >>= 1
	}
	return path
}

// isSet returns 1 unless a path is empty, without a branch.
func isSet(path uint64) int { return int(-path >> 63) }

// playFast plays a game that has been reset. It leaves g.Game alone, and returns how that would end.
func (s *script) playFast(g *game) (winner int, scores [2]int) {
	target := s.dealer.rules.Target
	var score, opponent int
	for turn := range pig.MaxTurns {
		seat := turn & 1
		if turn%len(s.ahead) == 0 {
			s.dealer.startTurns(s.ahead[:], g.deal, turn)
		}
		dice, policy := &s.ahead[turn%len(s.ahead)], s.Bots[seat].Policy
		for total, half := 0, 0; ; half ^= stretch {
			path, end := walk((*[stretch]byte)(dice.block[half&stretch:]))
			var holds uint64
			if policy != nil {
				holds = bitsFrom(policy.From(score, opponent), total) // other scores' bits are on totals that win
			} else {
				holds = recordedHolds(path, bitsFrom(s.decisions.bytes, s.used))
			}
			wins := ^uint64(0) << (min(target-score-total, 63) & 63)
			stop := path & (holds | wins)
			stop &= -stop
			rolled := path & (stop - 1)
			rolls, held := bits.OnesCount64(rolled), isSet(stop&^wins)
			g.decisions.pushRun(rolls, held)
			if policy == nil {
				s.used += rolls + held
			}
			if s.Solution != nil {
				from := solver.Spot{Score: score, Opponent: opponent, TurnTotal: total}
				s.addLuck(g, seat, from, rolled|stop, stop|end == 0)
			}
			if isSet(end) <= isSet(stop) {
				score += (total + bits.TrailingZeros64(stop)) * isSet(stop)
				break
			}
			total += bits.TrailingZeros64(end)
			if half == stretch {
				s.dealer.nextBlock(dice)
			}
		}
		if score >= target {
			scores[seat], scores[1-seat] = score, opponent
			return seat, scores
		}
		score, opponent = opponent, score
	}
	return pig.Nobody, [2]int{score, opponent}
}

// addLuck goes through the rolls of a path from a spot, and a 1 after them.
func (s *script) addLuck(g *game, seat int, from solver.Spot, path uint64, pigsOut bool) {
	for start := from.TurnTotal; path != 0; path &= path - 1 {
		total := start + bits.TrailingZeros64(path)
		g.addLuck(seat, s.Solution.Luck(from, pig.Points(total-from.TurnTotal)))
		from.TurnTotal = total
	}
	if pigsOut {
		g.addLuck(seat, s.Solution.Luck(from, pig.LoseTurn))
	}
}
