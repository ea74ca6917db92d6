package arena

import (
	"iter"
	"slices"

	"github.com/pigarena/pigarena/arena/internal/engine"
	"github.com/pigarena/pigarena/arena/pig"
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

// tablesOf lists the tables of a field, sorted, each as ascending indexes into the sorted names.
func tablesOf(settings *results.Settings, names []string) [][]int {
	count, sampled := settings.Plan(len(names))
	if sampled {
		return sampleTables(settings.Seed, names, settings.Rules.Players, count)
	}
	tables := make([][]int, 0, count)
	var extend func(table []int, from int)
	extend = func(table []int, from int) {
		if len(table) == settings.Rules.Players {
			tables = append(tables, slices.Clone(table))
			return
		}
		for bot := from; bot < len(names); bot++ {
			extend(append(table, bot), bot+1)
		}
	}
	extend(nil, 0)
	return tables
}

// A sample is a set of different tables.
type sample struct {
	tables [][]int
	taken  map[[pig.MaxPlayers]int]bool
	counts []int // of tables, by bot
}

// sampleTables draws count different tables, fewer than there are, at which
// every bot sits equally often, give or take one.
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

// rebalance gives a seat of a busy bot to an idle one, and reports whether it
// had to. It touches the chain only when nothing else will do.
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
