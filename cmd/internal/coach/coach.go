// Package coach finds what a bot's mistakes cost, and words them as advice.
//
// A decision's cost is the chance to win that it gives away, given the best play afterwards. Weighted by how often the
// bot meets them, the costs add up to the whole gap between the bot's win rate and the best one.
package coach

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/measure"
	"github.com/pigarena/pigarena/cmd/internal/notebook"
	"github.com/pigarena/pigarena/results"
)

// MaxGames bounds a sample, which is kept in memory.
const MaxGames = 10_000_000

// ErrImpureOpponent refuses an opponent to which no best response can be computed.
var ErrImpureOpponent = errors.New("the best response can be computed only to a pure bot")

// Coach judges the first of two entrants against the second, which if optimal is its own best response.
func Coach(ctx context.Context, t arena.Tournament, againstOptimal bool) (*Report, error) {
	if err := solver.Covers(t.Settings.Rules); err != nil {
		return nil, err
	}
	t.Settings.Scoring, t.PrefersGames = results.Exact, true
	t.Settings = t.Settings.InLeastEdition()
	entries, err := t.Admit(ctx)
	if err != nil {
		return nil, err
	}
	rules, name, against := t.Settings.Rules, t.Entrants[0].Name, t.Entrants[1].Name
	admitted := &results.Record{Settings: t.Settings, Entries: entries}
	opponent := turnsOf(admitted, against)
	if opponent == nil {
		return nil, fmt.Errorf("%w, and %s is not one", ErrImpureOpponent, against)
	}
	var best *solver.Solution
	if againstOptimal {
		best, err = solver.Optimal(ctx, rules)
	} else {
		best, err = solver.BestResponse(ctx, opponent)
	}
	if err != nil {
		return nil, err
	}
	bot, tally := turnsOf(admitted, name), newTally(rules, best)
	report := &Report{Bot: name, Against: against, Rules: rules}
	report.Exact = bot != nil && solver.Visit(bot, opponent, tally.add)
	if !report.Exact {
		if bot != nil && t.Notify != nil {
			t.Notify(results.Notice{
				Kind: results.Remark, Setting: "games",
				Message: "these bots' games may be void or run very long, so they are played, which is slow; " +
					"fewer games are quicker",
			})
		}
		if err := sample(ctx, t, admitted, tally, report); err != nil {
			return nil, err
		}
	}
	tally.fill(report)
	return report, nil
}

// sample plays games, and judges each of the bot's decisions in them.
func sample(ctx context.Context, t arena.Tournament, admitted *results.Record, tally *tally, report *Report) error {
	t.Settings.Scoring = results.Adjusted // or a bot with a table would be computed
	book := notebook.New(t.Settings)
	if err := notebook.Copy(book, admitted, nil); err != nil {
		return err
	}
	t.Journal = book
	board, err := t.Run(ctx)
	if err != nil {
		return err
	}
	replayer, err := arena.NewReplayer(book)
	if err != nil {
		return err
	}
	report.Games, report.Seed = board.TableGames, board.Seed
	costs := make([]float64, report.Games/2) // by deal
	unfinished := 0
	err = replayer.Games(ctx, []string{report.Bot, report.Against}, func(game *arena.Replay) {
		if len(game.Forfeits) > 0 || game.Winner == pig.Nobody {
			unfinished++
		}
		before := tally.total
		tally.addGame(game, report.Bot, 1/float64(report.Games))
		costs[(game.Number-1)/2] += (tally.total - before) * float64(len(costs))
	})
	report.Error = 1
	if deals := float64(len(costs)); deals > 1 {
		variance := results.Measure(costs, 1).Scatter[0] / (deals * (deals - 1))
		report.Error = min(1, distuv.StudentsT{Sigma: 1, Nu: deals - 1}.Quantile(0.975)*math.Sqrt(variance))
	}
	if unfinished > 0 {
		match := board.Matches[0]
		// Such a game can end in anybody's turn, so its cost is what the decisions leave unexplained.
		how, bot := forfeits, slices.Index(match.Bots, report.Bot)
		if 2*match.Void > unfinished {
			how = stalls
		}
		tally.addRest(how, float64(unfinished)/float64(report.Games), max(0, match.Score[bot]))
		report.Error = match.Error[bot]
	}
	return err
}

// addGame judges each of one bot's decisions in a game.
func (t *tally) addGame(game *arena.Replay, bot string, weight float64) {
	seat := slices.Index(game.Seats, bot)
	for d := range game.Decisions(t.rules) {
		if game.Turns[d.Turn].Seat == seat {
			spot := solver.Spot{Score: d.Scores[seat], Opponent: d.Scores[1-seat], TurnTotal: d.TurnTotal}
			t.add(spot, d.Action, weight)
		}
	}
}

// A Reviewer judges recorded bots against optimal play, without running them. It is safe for concurrent use.
type Reviewer struct {
	rules   pig.Rules
	best    *solver.Solution
	optimal *solver.Turns
}

// NewReviewer takes the optimal solution of the rules.
func NewReviewer(rules pig.Rules, best *solver.Solution) *Reviewer {
	return &Reviewer{rules, best, best.Turns()}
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

// turnsOf returns nil for a bot that has no policy.
func turnsOf(admitted *results.Record, name string) *solver.Turns {
	if policy := measure.Policy(admitted.Settings.Rules, *admitted.Entry(name)); policy != nil {
		return policy.Turns()
	}
	return nil
}
