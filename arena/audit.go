package arena

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/pigarena/pigarena/arena/internal/engine"
	"github.com/pigarena/pigarena/results"
)

// An audit is a stored tournament whose shape fits its settings.
type audit struct {
	*field
	archive Archive
	record  *results.Record
	all     []table
}

func openAudit(archive Archive) (*audit, error) {
	record, err := archive.Record()
	if err != nil {
		return nil, err
	}
	if err := checkScoring(record.Settings); err != nil {
		return nil, engine.Discrepancyf(nil, "%v", err)
	}
	a := &audit{archive: archive, record: record}
	if a.field, err = newField(record.Settings, record.Entries, nil); err != nil {
		return nil, engine.Discrepancyf(nil, "%v", err)
	}
	a.all = a.tables()
	ranges := slices.Collect(dealRanges(&a.settings))
	for i := range record.Matches {
		match := &record.Matches[i]
		if a.table(match.Table) == nil {
			return nil, engine.Discrepancyf(match.Table, "the schedule has no such table")
		}
		for _, round := range match.Rounds {
			n, found := slices.BinarySearchFunc(ranges, round.FirstDeal, func(r dealRange, first int) int { return r.first - first })
			if !found || ranges[n].deals != round.Scores.Deals || match.Solved != nil {
				return nil, engine.Discrepancyf(match.Table, "the schedule has no round of %d deals from deal %d", round.Scores.Deals, round.FirstDeal)
			}
		}
	}
	return a, nil
}

// table returns nil if the schedule has no such table.
func (a *audit) table(names []string) *table {
	i, found := slices.BinarySearchFunc(a.all, names, func(t table, names []string) int { return slices.Compare(t.Table, names) })
	if !found {
		return nil
	}
	return &a.all[i]
}

func (a *audit) unsolved(t *table) bool {
	match := findMatch(a.record, t.Table)
	return match == nil || match.Solved == nil
}

func (a *audit) games() int64 {
	return int64(len(a.all)) * int64(a.settings.Deals()*a.settings.Rules.Players)
}

// inOrder checks every range of every table concurrently. Of several
// discrepancies it returns the first in the schedule, whatever the timing.
func (a *audit) inOrder(ctx context.Context, workers int, check func(context.Context, *table, dealRange) error) error {
	type place struct {
		number int
		table  *table
		deals  dealRange
	}
	var (
		mu      sync.Mutex
		first   error
		firstAt int
	)
	overtaken := func(number int) bool {
		mu.Lock()
		defer mu.Unlock()
		return first != nil && firstAt < number
	}
	places := func(yield func(place) bool) {
		number := 0
		for i := range a.all {
			for deals := range dealRanges(&a.settings) {
				if number++; overtaken(number) || !yield(place{number, &a.all[i], deals}) {
					return
				}
			}
		}
	}
	err := forEach(ctx, workers, places, func(ctx context.Context, p place) error {
		if overtaken(p.number) {
			return nil
		}
		err := check(ctx, p.table, p.deals)
		if !errors.As(err, new(*Discrepancy)) {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		if first == nil || p.number < firstAt {
			first, firstAt = err, p.number
		}
		return nil
	})
	if err != nil {
		return err
	}
	return first
}
