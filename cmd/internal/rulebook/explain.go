package rulebook

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
)

// An Explanation is of house rules. Its JSON form is the program's JSON output.
type Explanation struct {
	Rules     pig.Rules `json:"rules"`
	Sentences []string  `json:"sentences"`
	Idle      []string  `json:"never_apply,omitempty"`
	// Figures are for two players, however many the rules seat. If there are none, Unsolved says why.
	Figures  *Figures `json:"figures,omitempty"`
	Unsolved string   `json:"unsolved,omitempty"`
}

// Figures say what kind of game perfect play makes.
type Figures struct {
	Turns float64 `json:"turns"` // of both players together, in a mean game
	First float64 `json:"first_player_wins"`
	// BestHold is the N for which hold:N does best against perfect play, which wins the share Skill against it.
	BestHold int     `json:"best_hold"`
	Skill    float64 `json:"optimal_wins"`
}

// Explain takes rules that pass Validate. It is quick, and leaves the figures to Measure.
func Explain(rules pig.Rules) *Explanation {
	return &Explanation{Rules: rules, Sentences: append(describeGoal(rules), Sentences(rules)...),
		Idle: idleRules(rules)}
}

// Measure adds the figures, or why there are none.
func (e *Explanation) Measure(ctx context.Context) error {
	rules := e.Rules
	rules.Players = 2
	s, err := solve(ctx, rules)
	if err == nil {
		err = s.findBestHold(ctx)
	}
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		e.Unsolved = err.Error()
	default:
		e.Figures = &s.Figures
	}
	return nil
}

// A study is rules being measured.
type study struct {
	Figures
	rules   pig.Rules
	optimal *solver.Turns
}

// solve fills in all but the best hold.
func solve(ctx context.Context, rules pig.Rules) (*study, error) {
	solution, err := solver.Optimal(ctx, rules)
	if err != nil {
		return nil, err
	}
	s := &study{rules: rules, optimal: solution.Turns()}
	s.First, _ = solution.Opening()
	turns, ends := solver.Length(s.optimal, s.optimal)
	if s.Turns = turns; !ends {
		return nil, fmt.Errorf("even with perfect play, games are so long that some would be void at %d turns",
			pig.MaxTurns)
	}
	return s, nil
}

// against returns the share that perfect play wins against hold:N, or 1 if games may be void.
func (s *study) against(n int) float64 {
	turns, _ := solver.Reduce(s.rules, func(at solver.Spot) pig.Action { // the rules have been solved
		banked := at.Score + at.TurnTotal
		return pig.HoldIf(at.Opponent < s.rules.Target && (at.TurnTotal >= n || banked >= s.rules.Target))
	})
	if first, second, ok := solver.Pair(s.optimal, turns); ok {
		return (first + second) / 2
	}
	return 1
}

// findBestHold tries every total up to the target, or until a run of them makes games too long.
func (s *study) findBestHold(ctx context.Context) error {
	const run = 8
	s.Skill = 2
	for from := 1; from <= s.rules.Target; from += run {
		shares := make([]float64, min(run, s.rules.Target+1-from))
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i := range shares {
			group.Go(func() error {
				if ctx.Err() == nil {
					shares[i] = s.against(from + i)
				}
				return ctx.Err()
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		if best := slices.Min(shares); best < s.Skill {
			s.Skill, s.BestHold = best, from+slices.Index(shares, best)
		} else if best == 1 && s.Skill < 1 {
			break
		}
	}
	return nil
}

// Lines sets the explanation out for students.
func (e *Explanation) Lines(width int) []string {
	lines := []string{e.Rules.House.Name(), ""}
	lines = append(append(lines, e.Sentences...), "")
	rows := [][]string{{"A roll can", "Chance"}}
	for _, o := range e.Rules.Odds() {
		rows = append(rows, []string{describeOutcome(o.Throw), percent(o.Chance)})
	}
	lines = append(append(lines, terminal.Columns(rows, "lr", width)...), "")
	for _, idle := range e.Idle {
		lines = append(lines, "This rule never applies: "+idle)
	}
	return lines
}

// FigureLines follow Lines, once Measure has run.
func (e *Explanation) FigureLines() []string {
	if e.Figures == nil {
		return []string{"There are no figures for perfect play: " + e.Unsolved + "."}
	}
	return e.Figures.lines()
}

func percent(chance float64) string {
	if chance < 0.001 {
		return fmt.Sprintf("%.2g%%", 100*chance)
	}
	return fmt.Sprintf("%.2f%%", 100*chance)
}

func (f *Figures) lines() []string {
	return []string{
		fmt.Sprintf("Between two perfect players, a game lasts %.1f turns on average, and the first wins %s of games.",
			f.Turns, percent(f.First)),
		fmt.Sprintf("Of the bots that hold at a fixed total, hold:%d does best against perfect play, which beats it "+
			"in %s of games.", f.BestHold, percent(f.Skill)),
	}
}
