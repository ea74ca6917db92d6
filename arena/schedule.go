package arena

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"sort"
	"sync"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/pigarena/pigarena/arena/internal/engine"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/results"
)

// A dealRange is the deals of one round.
type dealRange struct {
	index, first, deals int
}

// dealRanges cuts a table's deals into ranges. Small ones come first, so that
// short runs spread over the workers; large ones later spare process starts.
func dealRanges(settings *results.Settings) iter.Seq[dealRange] {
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

// A sample is a set of different tables.
type sample struct {
	tables [][]int
	taken  map[[pig.MaxPlayers]int]bool
	counts []int // of tables, by bot
}

// sampleTables draws count of the possible tables, not all, at which every bot sits equally often, give or take one.
func sampleTables(seed string, names []string, seats, count int) [][]int {
	random := engine.NewShuffler(append([]string{"pigarena sample", seed}, names...)...)
	s := sample{taken: map[[pig.MaxPlayers]int]bool{}, counts: make([]int, len(names))}

	// A chain of overlapping tables comes first, so that every two bots can be compared.
	order := random.Permutation(len(names))
	for start := 0; start < len(order)-1; start += seats - 1 {
		table := make([]int, seats)
		for i := range table {
			table[i] = order[(start+i)%len(order)]
		}
		s.add(table)
	}
	chain := len(s.tables)
	for len(s.tables) < count {
		for table := range slices.Chunk(random.Permutation(len(names)), seats) {
			if len(table) == seats && len(s.tables) < count {
				s.add(table)
			}
		}
	}
	for s.rebalance(chain) {
	}
	slices.SortFunc(s.tables, slices.Compare)
	return s.tables
}

func setOf(table []int) (set [pig.MaxPlayers]int) {
	slices.Sort(table)
	copy(set[:], table)
	return set
}

func (s *sample) add(table []int) {
	if set := setOf(table); !s.taken[set] {
		s.taken[set] = true
		s.tables = append(s.tables, table)
		for _, bot := range table {
			s.counts[bot]++
		}
	}
}

// rebalance gives a busy bot's seat to an idle one, and reports whether it had to. It touches the chain last.
func (s *sample) rebalance(chain int) bool {
	most, least := slices.Max(s.counts), slices.Min(s.counts)
	if most-least <= 1 {
		return false
	}
	busy, idle := slices.Index(s.counts, most), slices.Index(s.counts, least)
	// As busy has more tables than idle, one of them is new with idle in its place.
	for n := range s.tables {
		table := s.tables[(chain+n)%len(s.tables)]
		seat := slices.Index(table, busy)
		if seat < 0 || slices.Contains(table, idle) {
			continue
		}
		swapped := slices.Clone(table)
		swapped[seat] = idle
		if set := setOf(swapped); !s.taken[set] {
			delete(s.taken, setOf(table))
			s.taken[set] = true
			copy(table, swapped)
			s.counts[busy]--
			s.counts[idle]++
			return true
		}
	}
	return false
}

// A field is the admitted bots: all that turns a place in the schedule into a job, to play or to replay.
type field struct {
	settings results.Settings
	bots     []*engine.Bot // sorted by name
	solution *solver.Solution
	turns    map[*engine.Bot]func() *solver.Turns // reduces each bot's policy when it is first needed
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
	var planned [][]int // each as ascending indexes into the names
	if count, sampled := f.settings.Plan(len(names)); sampled {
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
	j := &engine.Job{Settings: &f.settings, Key: engine.KeyOf(f.settings.Seed, t.Table), Solution: f.solution}
	seats := engine.Seating(j.Key, len(t.bots), r.index, leg)
	j.Header = results.Batch{Table: t.Table, FirstDeal: r.first, Deals: r.deals, Leg: leg, Seats: seats}
	for _, bot := range seats {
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
