package coach

import (
	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
)

// A Reviewer judges recorded bots against optimal play, without running them. It is safe for concurrent use.
type Reviewer struct {
	rules   pig.Rules
	best    *solver.Solution
	optimal *solver.Turns
}

// NewReviewer takes the optimal solution of the rules.
func NewReviewer(rules pig.Rules, best *solver.Solution) (*Reviewer, error) {
	policy, err := solver.Tabulate(rules, 512, func(questions []solver.Question, actions []pig.Action) error {
		for i, q := range questions {
			actions[i] = best.Best(q.Spot)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &Reviewer{rules, best, policy.Turns()}, nil
}

// Policy returns the exact report on a pure bot, or nil if its games may be void.
func (r *Reviewer) Policy(bot *solver.Turns) *Report {
	tally, report := newTally(r.rules, r.best), &Report{Against: "optimal", Rules: r.rules, Exact: true}
	if !solver.Visit(bot, r.optimal, tally.add) {
		return nil
	}
	tally.fill(report)
	return report
}

// Games returns a report whose costs are those of the bot's decisions in some of its games.
func (r *Reviewer) Games(bot string, games []*arena.Replay) *Report {
	tally, report := newTally(r.rules, r.best), &Report{Rules: r.rules, Games: len(games)}
	for _, game := range games {
		tally.addGame(game, bot, 1/float64(len(games)))
	}
	tally.fill(report)
	return report
}
