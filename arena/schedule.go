package arena

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sort"
	"sync"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/pigarena/pigarena/arena/internal/engine"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A dealRange is the deals of one round.
type dealRange struct {
	index, first, deals int
}

// dealRanges cuts a table's deals into ranges. Small ones come first, so that
// short runs spread over the workers; large ones later spare process starts.
func dealRanges(settings *results.Settings) iter.Seq[dealRange] {
	if orders := balancedOrders(settings); orders > 1 {
		return balancedRanges(settings, orders)
	}
	return func(yield func(dealRange) bool) {
		size, total := settings.Batching.First, settings.Deals()
		for r := (dealRange{}); r.first < total; r.index, r.first = r.index+1, r.first+r.deals {
			if r.index > 0 && r.index%2 == 0 {
				size = min(2*size, settings.Batching.Largest)
			}
			r.deals = min(size, total-r.first)
			if !yield(r) {
				return
			}
		}
	}
}

// balancedOrders returns how many orders around the table take turns, or 0 if they are drawn.
func balancedOrders(settings *results.Settings) int {
	if !settings.Edition.Method().BalancesOrders {
		return 0
	}
	return engine.Orders(settings.Rules.Players, settings.Deals())
}

// balancedRanges comes in cycles of a range for each order. They are equal, but for one deal in the last cycle.
func balancedRanges(settings *results.Settings, orders int) iter.Seq[dealRange] {
	return func(yield func(dealRange) bool) {
		r, total := dealRange{}, settings.Deals()
		for size := settings.Batching.First; r.first < total; size = min(2*size, settings.Batching.Largest) {
			cycle := min(size*orders, total-r.first)
			for order := range min(orders, cycle) {
				if r.deals = (cycle + orders - 1 - order) / orders; !yield(r) {
					return
				}
				r.index, r.first = r.index+1, r.first+r.deals
			}
		}
	}
}

// A field is the admitted bots: all that turns a place in the schedule into a job, to play or to replay.
type field struct {
	settings results.Settings
	bots     []*engine.Bot    // sorted by name
	solution *solver.Solution // measures luck, or else race does, if it is subtracted
	race     *solver.Race
	turns    map[*engine.Bot]func() reduction // reduces each bot's policy or table when it is first needed
}

// A reduction is a bot's turns: by all that is known of it, and by each sample alone, of which most bots have one.
type reduction struct {
	all      *solver.Turns
	bySample []*solver.Turns
}

// newField takes the entries sorted by name, and the entrants if any bot is to be run.
func newField(settings results.Settings, entries []results.Entry, entrants []Entrant) (*field, error) {
	launchers := map[string]Launcher{}
	for _, entrant := range entrants {
		launchers[entrant.Name] = entrant.Launcher
	}
	f := &field{settings: settings, turns: map[*engine.Bot]func() reduction{}}
	for _, entry := range entries {
		if entry.Excluded != "" {
			continue
		}
		bot := &engine.Bot{Name: entry.Name, Launcher: launchers[entry.Name], Mode: entry.Mode}
		bot.Account, _ = bot.Launcher.(*engine.Account)
		var err error
		switch {
		case entry.Policy != nil && settings.Rules.FinalRound:
			err = errors.New("no policy can stand in for a bot in a final round")
		case entry.Policy != nil:
			bot.Policy, err = solver.ReadPolicy(settings.Rules, entry.Policy)
		case entry.Table != nil:
			bot.Table, err = solver.ReadTable(settings.Rules, entry.Table)
		}
		if bot.Table != nil && bot.Table.Samples != 1 && bot.Table.Samples != results.TableSamples {
			err = fmt.Errorf("it has %d samples", bot.Table.Samples)
		}
		if err != nil {
			return nil, fmt.Errorf("the policy of %q is damaged: %w", entry.Name, err)
		}
		if entry.Answers() != nil {
			f.turns[bot] = sync.OnceValue(func() reduction { return reduce(bot) })
		}
		f.bots = append(f.bots, bot)
	}
	return f, nil
}

// checkFindings names a bot whose finding is not one that admission gives with its mode and its answers.
func (f *field) checkFindings(entries []results.Entry) error {
	for _, e := range entries {
		bot := find(f.bots, func(b *engine.Bot) int { return cmp.Compare(b.Name, e.Name) })
		if bot == nil {
			continue
		}
		table, fits := (*bot).Table, false
		plain := table != nil && table.Shape == solver.Shape{Samples: 1}
		switch e.Found {
		case "":
			fits = e.Table == nil || (e.Mode == protocol.Pure && plain && f.settings.Rules.FinalRound)
		case results.OnScores:
			fits = e.Mode == protocol.Pure && (e.Table == nil || plain)
		case results.OnRolls:
			counts := table != nil && table.Shape == solver.Shape{ByRolls: true, Samples: 1}
			fits = e.Mode == protocol.Interleaved && (e.Answers() == nil || counts)
		case results.OnChance:
			fits = e.Mode == protocol.Interleaved && (e.Answers() == nil || (table != nil && table.Samples > 1))
		case results.OnMemory, results.InDoubt:
			fits = e.Mode != protocol.Pure && e.Answers() == nil
		}
		if !fits {
			return engine.Discrepancyf(nil, "%q is said to depend on %.40q, which does not fit how it is played",
				e.Name, e.Found)
		}
	}
	return nil
}

func reduce(bot *engine.Bot) reduction {
	if bot.Policy != nil {
		turns := bot.Policy.Turns()
		return reduction{turns, []*solver.Turns{turns}}
	}
	all, bySample := bot.Table.Turns()
	return reduction{all, bySample}
}

// measureLuck makes jobs subtract luck, if the scoring does.
func (f *field) measureLuck(ctx context.Context) (err error) {
	if f.settings.Scoring == results.Wins {
		return nil
	}
	if f.solution, err = solver.Solve(ctx, f.settings.Rules); f.solution == nil && err == nil {
		f.race, err = solver.Estimate(ctx, f.settings.Rules)
	}
	return err
}

// A table is a match in the making.
type table struct {
	results.Match
	bots []*engine.Bot
}

// tables returns the field's tables, sorted. The entries, which may be more than the field's, say who is an opponent.
func (f *field) tables(entries []results.Entry) []table {
	names, opponents := make([]string, len(f.bots)), map[string]bool{}
	for i, bot := range f.bots {
		names[i] = bot.Name
	}
	for _, entry := range entries {
		if entry.Opponent {
			opponents[entry.Name] = true
		}
	}
	var planned [][]int // each as ascending indexes into the names
	if len(opponents) > 0 {
		planned = gauntletTables(names, opponents, f.settings.Rules.Players)
	} else if count, sampled := f.settings.Plan(len(names)); sampled {
		planned = sampleTables(f.settings.Seed, names, f.settings.Rules.Players, count)
	} else if count > 0 {
		planned = combin.Combinations(len(names), f.settings.Rules.Players)
	}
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
	j := &engine.Job{Settings: &f.settings, Key: engine.KeyOf(f.settings.Seed, t.Table)}
	j.Solution, j.Race = f.solution, f.race
	var seats []int
	if orders := balancedOrders(&f.settings); orders > 1 {
		seats = engine.BalancedSeating(j.Key, len(t.bots), r.index%orders, leg)
	} else {
		seats = engine.Seating(j.Key, len(t.bots), r.index, leg)
	}
	j.Header = results.Batch{Table: t.Table, FirstDeal: r.first, Deals: r.deals, Leg: leg, Seats: seats}
	for _, bot := range seats {
		j.Bots = append(j.Bots, t.bots[bot])
	}
	return j
}

// solvable reports whether the scoring would rather compute the table than play it.
func (f *field) solvable(t *table) bool {
	return f.settings.Scoring == results.Exact && f.turns[t.bots[0]] != nil && f.turns[t.bots[1]] != nil
}

// solve returns nil for a table that must be played.
func (f *field) solve(t *table) *results.Solved {
	if !f.solvable(t) {
		return nil
	}
	a, b := f.turns[t.bots[0]](), f.turns[t.bots[1]]()
	first, second, ok := solver.Pair(a.all, b.all)
	if !ok {
		return nil
	}
	solved := &results.Solved{First: first, Second: second}
	for i := 0; len(a.bySample)+len(b.bySample) > 2 && i < len(solved.Samples); i++ {
		solved.Samples[i] = solver.Share(a.bySample[i%len(a.bySample)], b.bySample[i%len(b.bySample)])
	}
	return solved
}

// findLeg returns nil if the batches lack that leg.
func findLeg(batches []results.Batch, leg int) *results.Batch {
	if i := slices.IndexFunc(batches, func(b results.Batch) bool { return b.Leg == leg }); i >= 0 {
		return &batches[i]
	}
	return nil
}

// find returns the item of a sorted list that compares as 0, or nil.
func find[T any](sorted []T, compare func(T) int) *T {
	if i, found := sort.Find(len(sorted), func(i int) int { return -compare(sorted[i]) }); found {
		return &sorted[i]
	}
	return nil
}

func findMatch(record *results.Record, names []string) *results.Match {
	return find(record.Matches, func(m results.Match) int { return slices.Compare(m.Table, names) })
}

// findRound returns nil if the match, which may be nil, lacks exactly that range.
func findRound(match *results.Match, r dealRange) *results.Round {
	if match == nil {
		return nil
	}
	return find(match.Rounds, func(n results.Round) int { return cmp.Or(n.FirstDeal-r.first, n.Scores.Deals-r.deals) })
}

// joinLegs sums up all legs of a range, given in order.
func joinLegs(legs []*engine.Played) results.Round {
	engine.FitLuck(legs)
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
