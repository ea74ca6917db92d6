package engine

// Most games are between two players with one or two dice, and are neither watched nor cut short. The fast path plays
// those several times faster than the dealer, whose time goes on mispredicted branches: every roll may end the turn.
//
// It takes a turn's first eight dice at once, and turns them into a path: a set of bits, one for each turn total that
// they reach before a pig-out. The turn stops at the lowest bit that the path shares with the totals where the player
// holds or wins. The few turns that go on are finished a roll at a time.

import (
	"math/bits"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
)

// hasFastPath reports whether the fast path can play a job's games. Under house rules it measures no luck, as a path
// leaves out the rolls that force another.
func (j *Job) hasFastPath(c *cup) bool {
	rules := j.Settings.Rules
	return rules.Players == 2 && !rules.FinalRound && j.Race == nil &&
		(rules.House == nil || (j.Solution == nil && c.canLeap()))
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

// A duo is a fast game, from the side of the player who is to move.
type duo struct {
	turn, score, opponent, target int
	singleRolls                   int // those that followed their turns' first leaps
}

// mostSingleRolls keeps a fast game, with its first leaps, below an edition's MostRolls, which only the dealer counts.
const mostSingleRolls = 99_000 - stretch*pig.MaxTurns

func (d *duo) isOver() bool { return d.opponent >= d.target || d.turn == pig.MaxTurns }

// playFast plays a deal and books it, without touching g.Game. It leaves to the dealer a game of very many rolls, and
// one whose recorded decisions run out.
func (s *script) playFast(g *game, deal int) (isBooked bool) {
	d, used := duo{target: s.dealer.rules.Target}, s.used
	g.begin(deal)
	for !d.isOver() {
		s.fast.startLeaps(g.deal, d.turn)
		for end := d.turn + len(s.fast.leaps); d.turn < end && !d.isOver(); {
			if s.fast.stops[0] == nil || !s.fast.leapOn(&d, &g.decisions) {
				s.playTurn(g, &d)
			}
		}
	}
	if d.singleRolls > mostSingleRolls || s.used > s.decisions.length {
		s.used = used
		return false
	}
	winner, scores := pig.Nobody, [2]int{}
	scores[d.turn&1], scores[1-d.turn&1] = d.score, d.opponent
	if d.opponent >= d.target {
		winner = 1 - d.turn&1
	}
	s.ledger.book(g, winner, scores[:])
	return true
}

// stopRow is past the highest target for which stops are made. With a power of two, a column would share its few
// places in the cache.
const stopRow = 120

// stops has, for each pair of scores, the turn totals at which a policy holds or wins.
type stops [1 << 14]uint64

func stopsOf(policy *solver.Policy, target int) *stops {
	all := new(stops)
	for score := range target {
		for opponent := range target {
			all[score*stopRow+opponent] = bitsFrom(policy.From(score, opponent), 0) | winningTotals(target-score)
		}
	}
	return all
}

// warm reads stops into the cache. In a large field they have left it, and games would wait for each line in turn.
func (s *stops) warm(target int) (sum uint64) {
	const line = 8
	for i := 0; i < target*stopRow; i += line {
		sum += s[i]
	}
	return sum
}

func winningTotals(needed int) uint64 { return ^uint64(0) << (min(max(needed, 0), 63) & 63) }

// leapOn is playTurn for the rest of a run, without all that two policies do not need.
// It stops before a turn that its first leap does not end, and then reports false.
func (f *fastDice) leapOn(d *duo, decisions *bitLog) (isDone bool) {
	score, opponent, next, target := d.score, d.opponent, d.turn%len(f.leaps), d.target
	chosen, count := uint64(0), 0
	for ; next < len(f.leaps) && opponent < target && count <= longestPath-stretch; next++ {
		l := &f.leaps[next]
		stop := l.path & f.stops[next&1][(score*stopRow+opponent)&(len(stops{})-1)]
		held := isSet(stop)
		if held < isSet(l.end) {
			break
		}
		count += bits.OnesCount64(l.path & (stop - 1) &^ stop)
		chosen, count = chosen|uint64(held)<<(count&63), count+held
		score, opponent = opponent, (score+bits.TrailingZeros64(stop)&63)&(isSet(l.wipes)&^held-1)
	}
	if opponent >= target { // a hold that wins is no decision
		count--
		chosen &^= 1 << (count & 63)
	}
	decisions.pushBits(chosen, count)
	d.score, d.opponent, d.turn = score, opponent, d.turn&^(len(f.leaps)-1)+next
	return next == len(f.leaps) || opponent >= target
}

func (s *script) playTurn(g *game, d *duo) {
	f, seat, inRun, policy := s.fast, d.turn&1, d.turn%len(run{}), s.Bots[d.turn&1].Policy
	for total, l, isFirst := 0, f.leaps[inRun], true; ; isFirst = false {
		var holds uint64
		if policy != nil {
			holds = bitsFrom(policy.From(d.score, d.opponent), total) // other scores' bits are on totals that win
		} else {
			holds = recordedHolds(l.path, bitsFrom(s.decisions.bytes, s.used))
		}
		wins := winningTotals(d.target - d.score - total)
		stop := l.path & (holds | wins)
		stop &= -stop
		rolled := l.path & (stop - 1)
		rolls, held := bits.OnesCount64(rolled), isSet(stop&^wins)
		if g.decisions.pushBits(uint64(held)<<rolls, rolls+held); policy == nil {
			s.used += rolls + held
		}
		if s.Solution != nil {
			from := solver.Spot{Score: d.score, Opponent: d.opponent, TurnTotal: total}
			s.addLuck(g, seat, from, rolled|stop, stop, &l)
		}
		if isSet(l.end) <= isSet(stop) {
			score := (d.score + (total+bits.TrailingZeros64(stop))&-isSet(stop)) & (isSet(l.wipes)&^isSet(stop) - 1)
			d.score, d.opponent, d.turn = d.opponent, score, d.turn+1
			if f.holds != nil && stop != 0 {
				d.opponent, d.score, _ = f.holds.After(d.opponent, d.score)
			}
			return
		}
		if d.singleRolls++; d.singleRolls > mostSingleRolls {
			d.turn = pig.MaxTurns
			return
		}
		if isFirst {
			f.turn.aim(g.deal, seat, d.turn>>1)
			f.turn.block, f.turn.used = f.blocks[inRun], stretch*isSet(l.end>>1) // with no points, it begins anew
		}
		total, l = total+bits.TrailingZeros64(l.end), f.roll()
	}
}

// addLuck goes through the rolls of a leap that were made from a spot: a path, and the loss after it unless it stops.
func (s *script) addLuck(g *game, seat int, from solver.Spot, path, stop uint64, l *leap) {
	for start := from.TurnTotal; path != 0; path &= path - 1 {
		total := start + bits.TrailingZeros64(path)
		g.addLuck(seat, s.Solution.Luck(from, pig.Points(total-from.TurnTotal)))
		from.TurnTotal = total
	}
	if stop|l.end == 0 {
		g.addLuck(seat, s.Solution.Luck(from, pig.Points(-isSet(l.wipes))))
	}
}
