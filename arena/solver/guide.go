package solver

import (
	"context"
	"errors"

	"github.com/pigarena/pigarena/arena/pig"
)

// A Guide knows the chances of good players under any rules: by the optimal Solution if there is one, and else
// by estimates. It is not safe for concurrent use.
type Guide struct {
	Solution *Solution // nil if the chances are estimates
	rules    pig.Rules
	gauge    *Gauge
}

// Solve is Optimal, but returns nil and no error under rules that have no solution.
func Solve(ctx context.Context, rules pig.Rules) (*Solution, error) {
	if isCovered := Covers(rules) == nil; !isCovered {
		return nil, rules.Validate()
	}
	solution, err := Optimal(ctx, rules)
	if errors.Is(err, ErrUnsettled) {
		err = nil
	}
	return solution, err
}

// NewGuide shares its work as Optimal does.
func NewGuide(ctx context.Context, rules pig.Rules) (*Guide, error) {
	solution, err := Solve(ctx, rules)
	if solution != nil || err != nil {
		return &Guide{Solution: solution, rules: rules}, err
	}
	race, err := boldRaces.get(ctx, rules, boldRace)
	if err != nil {
		return nil, err
	}
	return &Guide{rules: rules, gauge: race.Gauge()}, nil
}

func (s *State) spot() Spot { return Spot{s.Scores[s.Mover], s.Scores[1-s.Mover], s.TurnTotal} }

// Chances returns each seat's chance to win.
func (g *Guide) Chances(s *State) (chances Shares) {
	switch {
	case g.Solution == nil:
		return g.gauge.chances(s)
	case s.Forced:
		chances[s.Mover] = g.Solution.afterRoll(s.spot())
	default:
		chances[s.Mover] = g.Solution.Value(s.spot())
	}
	chances[1-s.Mover] = 1 - chances[s.Mover]
	return chances
}

// Choices returns the mover's chances after rolling and after holding.
func (g *Guide) Choices(s *State) (roll, hold float64) {
	if g.Solution == nil {
		return g.gauge.choices(s)
	}
	return g.Solution.Chance(s.spot(), pig.Roll), g.Solution.Chance(s.spot(), pig.Hold)
}

// Best returns the best choice that it knows. It rolls in a position that no game gets to, as a typed request can.
func (g *Guide) Best(p pig.Position) pig.Action {
	rules, s := g.rules, State{Closer: pig.Nobody, TurnTotal: p.TurnTotal}
	s.Scores[0] = p.Score
	copy(s.Scores[1:], p.Opponents)
	best, lowest := p.BestOpponent(), min(p.Score, p.TurnTotal)
	for _, score := range p.Opponents {
		lowest = min(lowest, score)
	}
	const farthest = 100 * pig.MaxTarget
	switch banked := p.Score + p.TurnTotal; {
	case lowest < 0 || len(p.Opponents) != rules.Players-1 || max(best, p.Score, p.TurnTotal) > farthest:
		return pig.Roll
	case best >= rules.Target && (banked <= best || !rules.FinalRound):
		return pig.Roll
	case p.Score >= rules.Target || (banked >= rules.Target && !rules.FinalRound):
		return pig.Hold
	case g.Solution != nil:
		return g.Solution.Best(s.spot())
	case p.InFinalRound || best >= rules.Target:
		s.Closer = 1 + min(max(p.TurnsAfter, 0), rules.Players-2)
	}
	roll, hold := g.gauge.choices(&s)
	if roll+hold == 0 { // the race has no end in sight
		return pig.HoldIf(p.TurnTotal >= g.gauge.breakEven)
	}
	return pig.HoldIf(hold >= roll)
}
