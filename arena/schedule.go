package arena

import (
	"iter"
	"slices"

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

// tablesOf lists the tables of a field, sorted, each as ascending indexes into
// the sorted names.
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
