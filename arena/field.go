package arena

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/pigarena/pigarena/arena/internal/engine"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/results"
)

// A field is the admitted bots and their tables: all that turns a place in the
// schedule into a job, for playing and for replaying alike.
type field struct {
	settings results.Settings
	bots     []*engine.Bot // sorted by name
	solution *solver.Solution
	// turns reduces each bot's policy when it is first needed.
	turns map[*engine.Bot]func() *solver.Turns
}

// newField takes the entries sorted by name, and the entrants if any bot is to be run.
func newField(settings results.Settings, entries []results.Entry, entrants []Entrant) (*field, error) {
	launchers := map[string]Launcher{}
	for _, entrant := range entrants {
		launchers[entrant.Name] = entrant.Launcher
	}
	f := &field{settings: settings, turns: map[*engine.Bot]func() *solver.Turns{}}
	for _, entry := range entries {
		if entry.Excluded != "" {
			continue
		}
		bot := &engine.Bot{Name: entry.Name, Launcher: launchers[entry.Name], Mode: entry.Mode}
		if entry.Policy != nil {
			var err error
			if bot.Policy, err = solver.ReadPolicy(settings.Rules, entry.Policy); err != nil {
				return nil, fmt.Errorf("the policy of %q is damaged: %w", entry.Name, err)
			}
			f.turns[bot] = sync.OnceValue(bot.Policy.Turns)
		}
		f.bots = append(f.bots, bot)
	}
	return f, nil
}

// measureLuck makes jobs subtract luck, if the scoring does.
func (f *field) measureLuck(ctx context.Context) (err error) {
	if f.settings.Scoring != results.Wins {
		f.solution, err = solver.Optimal(ctx, f.settings.Rules)
	}
	return err
}

// A table is a match in the making.
type table struct {
	results.Match
	bots []*engine.Bot
}

// tables returns the field's tables, sorted.
func (f *field) tables() []table {
	names := make([]string, len(f.bots))
	for i, bot := range f.bots {
		names[i] = bot.Name
	}
	planned := tablesOf(&f.settings, names)
	tables := make([]table, len(planned))
	for i, members := range planned {
		t := &tables[i]
		t.Table, t.bots = make([]string, len(members)), make([]*engine.Bot, len(members))
		for n, member := range members {
			t.Table[n], t.bots[n] = names[member], f.bots[member]
		}
	}
	return tables
}

func (f *field) job(t *table, r dealRange, leg int) *engine.Job {
	key := engine.KeyOf(f.settings.Seed, t.Table)
	j := &engine.Job{Settings: &f.settings, Key: key, Solution: f.solution, Header: results.Batch{
		Table: t.Table, FirstDeal: r.first, Deals: r.deals, Leg: leg, Seats: engine.Seating(key, len(t.bots), r.index, leg),
	}}
	for _, bot := range j.Header.Seats {
		j.Bots = append(j.Bots, t.bots[bot])
	}
	return j
}

// solvable reports whether the scoring would rather compute the table than play it.
func (f *field) solvable(t *table) bool {
	return f.settings.Scoring == results.Exact && t.bots[0].Policy != nil && t.bots[1].Policy != nil
}

// solve returns nil for a table that must be played.
func (f *field) solve(t *table) *results.Solved {
	if !f.solvable(t) {
		return nil
	}
	first, second, ok := solver.Pair(f.turns[t.bots[0]](), f.turns[t.bots[1]]())
	if !ok {
		return nil
	}
	return &results.Solved{First: first, Second: second}
}

// findLeg returns nil if the batches lack that leg.
func findLeg(batches []results.Batch, leg int) *results.Batch {
	if i := slices.IndexFunc(batches, func(b results.Batch) bool { return b.Leg == leg }); i >= 0 {
		return &batches[i]
	}
	return nil
}

// findMatch returns nil if the record has no result for the table.
func findMatch(record *results.Record, names []string) *results.Match {
	i, found := slices.BinarySearchFunc(record.Matches, names,
		func(m results.Match, names []string) int { return slices.Compare(m.Table, names) })
	if !found {
		return nil
	}
	return &record.Matches[i]
}

// findRound returns nil if the match, which may be nil, lacks exactly that range.
func findRound(match *results.Match, r dealRange) *results.Round {
	if match == nil {
		return nil
	}
	i, found := slices.BinarySearchFunc(match.Rounds, r.first, compareFirstDeal)
	if !found || match.Rounds[i].Scores.Deals != r.deals {
		return nil
	}
	return &match.Rounds[i]
}

func compareFirstDeal(round results.Round, firstDeal int) int { return round.FirstDeal - firstDeal }

// joinLegs sums up all legs of a range, given in order.
func joinLegs(legs []*engine.Played) results.Round {
	bots := len(legs)
	round := results.Round{FirstDeal: legs[0].FirstDeal}
	scores := make([]float64, len(legs[0].Scores))
	for _, leg := range legs {
		round.Count(&leg.Batch)
		for i, score := range leg.Scores {
			scores[i] += score
		}
	}
	for i := range scores {
		scores[i] /= float64(bots)
	}
	round.Scores = results.Measure(scores, bots)
	return round
}
