package arena

import (
	"slices"

	"github.com/pigarena/pigarena/arena/internal/engine"
	"github.com/pigarena/pigarena/arena/pig"
)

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
