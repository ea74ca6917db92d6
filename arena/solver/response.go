package solver

// A bot is never told whom it plays, so against several it needs one strategy for all. That is found by policy
// iteration: at each pair of scores it plays the turn that is best on average, with each opponent weighted by how
// often games against it get there. This ends at a strategy that no change at one pair of scores improves.

import (
	"context"
	"errors"
	"slices"

	"github.com/pigarena/pigarena/arena/pig"
)

// A Response is one strategy against some bots. Its figures follow them.
type Response struct {
	// Policy has a choice in every spot. Where none of the bots gets, it is optimal play's.
	Policy *Policy
	// First and Second are its chances to win, moving first and second. Bound is the mean of those two
	// for the BestResponse to that bot alone.
	First, Second, Bound []float64
}

// MaxImprovements is how often Respond calls its step at most, besides once for each opponent.
const MaxImprovements = 40

// Respond returns the strategy with the best mean result that it finds against some bots, all under the given rules.
// Against one bot that is the best of all. It calls step as it goes.
func Respond(ctx context.Context, rules pig.Rules, opponents []*Turns, step func()) (*Response, error) {
	optimal, err := Solve(ctx, rules)
	if err != nil {
		return nil, err
	}
	var bounds []float64
	var alone *Solution
	for _, opponent := range opponents {
		if alone, err = BestResponse(ctx, opponent); err != nil {
			return nil, err
		}
		first, second := alone.Opening()
		bounds = append(bounds, (first+second)/2)
		step()
	}
	last, usual := opponents[len(opponents)-1], rules.BreakEven()
	policy := last.everywhere(func(at Spot) pig.Action {
		switch {
		case last.at(at.Opponent, at.Score) != nil:
			return alone.Best(at)
		case optimal != nil:
			return optimal.Best(at)
		}
		return pig.HoldIf(at.TurnTotal >= usual)
	})
	best, outlooks := assess(policy, opponents)
	if best == nil {
		return nil, errors.New("games against such a bot may go on too long to be computed")
	}
	for n := 0; len(opponents) > 1 && n < MaxImprovements && ctx.Err() == nil; n++ {
		next, nextOutlooks := assess(improve(best.Policy, outlooks), opponents)
		if step(); next == nil || next.total() <= best.total()+1e-12 {
			break
		}
		best, outlooks = next, nextOutlooks
	}
	best.Bound = bounds
	return best, context.Cause(ctx)
}

func (r *Response) total() (sum float64) {
	for i := range r.First {
		sum += r.First[i] + r.Second[i]
	}
	return sum
}

// everywhere returns a policy that rolls on in a last turn, and asks choose about all other spots.
func (b *board) everywhere(choose func(Spot) pig.Action) *Policy {
	p := &Policy{board: b, holds: b.newSpotSet()}
	for score := range b.target {
		for opponent := range b.target {
			p.setRow(score, opponent, choose)
		}
	}
	return p
}

func (p *Policy) setRow(score, opponent int, choose func(Spot) pig.Action) {
	row := p.holds.row(score, opponent)
	clear(row)
	for total := 1; total < p.board.ceiling-score; total++ {
		if choose(Spot{score, opponent, total}) == pig.Hold {
			row.set(total)
		}
	}
}

// An outlook is how a policy fares against one opponent.
type outlook struct {
	opponent *Turns
	waiting  sheet     // its chance while the opponent is to move
	turns    []float64 // how many of its turns start in each cell
}

// assess returns nil if some pairing cannot be computed.
func assess(policy *Policy, opponents []*Turns) (*Response, []outlook) {
	b := policy.board
	own := policy.turnsAt(slices.Repeat([]bool{true}, b.target*b.ceiling))
	r, outlooks := &Response{Policy: policy}, make([]outlook, len(opponents))
	for i, opponent := range opponents {
		p := newPairing(own, opponent)
		if !p.isSound() || !p.evaluate(winning) {
			return nil, nil
		}
		r.First, r.Second = append(r.First, p.aMoves.starts[0]), append(r.Second, p.bMoves.starts[0])
		outlooks[i] = outlook{opponent: opponent, waiting: b.sheetIn(slices.Clone(p.room[b.sheetSize():]))}
		if !fixpoint(make([]float64, 2*p.unknowns()), p.flow) {
			return nil, nil
		}
		outlooks[i].turns = slices.Clone(p.aMoves.starts)
		pairings.Put(p)
	}
	return r, outlooks
}

// improve returns a policy that plays each turn as well as it can, given the old one afterwards.
func improve(old *Policy, outlooks []outlook) *Policy {
	const unseen = 1e-30 // the weight of an opponent that could get to some scores, but does not against this policy
	b := old.board
	p, s := &Policy{board: b, holds: old.holds}, newSearch(b)
	p.holds.bits = slices.Clone(old.holds.bits)
	weights := make([]float64, len(outlooks))
	for score := range b.target {
		for opponent := range b.target {
			sum := 0.0
			for i, o := range outlooks {
				if weights[i] = 0; o.opponent.at(opponent, score) != nil {
					weights[i] = max(o.turns[b.cell(score, opponent)], unseen)
				}
				sum += weights[i]
			}
			if sum == 0 {
				continue
			}
			// The search reads only these values of its sheet for one turn.
			from, to := b.cell(opponent, score), b.cell(opponent+1, 0)
			afterLoss, afterWipe := 0.0, 0.0
			clear(s.waiting.banked[from:to])
			for i, o := range outlooks {
				weight := weights[i] / sum
				subtract(s.waiting.banked[from:to], -weight, o.waiting.banked[from:to])
				afterLoss += float64(weight * o.waiting.starts[from])
				afterWipe += float64(weight * o.waiting.starts[b.cell(opponent, 0)])
			}
			s.waiting.starts[from] = afterLoss
			s.bestTurn(score, opponent, afterWipe)
			p.setRow(score, opponent, s.Best)
		}
	}
	return p
}
