package arena

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/pigarena/pigarena/arena/internal/engine"
	"github.com/pigarena/pigarena/results"
)

// A run is a tournament being played.
type run struct {
	Tournament
	*field
	entries   []results.Entry
	accounts  engine.Accounts // empty with a crew
	all       []table
	own       *results.Record // what the journal held at the start
	resumed   bool            // whether that may include batches
	earlier   *results.Record // nil without Tournament.Earlier
	unchanged map[string]bool // the bots whose games there still hold
	// afterRound, if set, is called with the lock held for each new round. Its error stops the run.
	afterRound func(*table, []*engine.Played) error

	mu       sync.Mutex // guards the tables, the journal, the forecast and warnings
	forecast *forecast
	reported map[results.Notice]bool
}

// notifyOnce drops a notice if one has been given under the same key.
func (r *run) notifyOnce(key, notice results.Notice) {
	if !r.reported[key] {
		r.reported[key] = true
		r.notify(notice)
	}
}

func (r *run) notify(notice results.Notice) {
	if r.Notify != nil {
		r.Notify(notice)
	}
	if r.Warn != nil {
		r.Warn(notice.String())
	}
}

// journal makes a call, if there is a journal.
func (r *run) journal(call func(Journal) error) error {
	if r.Journal == nil {
		return nil
	}
	return call(r.Journal)
}

func (r *run) record() *results.Record {
	record := &results.Record{Settings: r.Settings, Entries: r.entries, Matches: make([]results.Match, 0, len(r.all))}
	for _, t := range r.all {
		if t.Solved != nil || len(t.Rounds) > 0 {
			record.Matches = append(record.Matches, t.Match)
		}
	}
	return record
}

// earlierMatch returns the table's match in the earlier tournament, if it still holds.
func (r *run) earlierMatch(t *table) *results.Match {
	if r.earlier == nil || slices.ContainsFunc(t.Table, func(name string) bool { return !r.unchanged[name] }) {
		return nil
	}
	return findMatch(r.earlier, t.Table)
}

// finishTables computes or plays all that the tables lack.
func (r *run) finishTables(ctx context.Context) error {
	if err := r.solveTables(ctx); err != nil {
		return err
	}
	return r.playTables(ctx)
}

func (r *run) solveTables(ctx context.Context) error {
	var open []*table
	for i := range r.all {
		if t := &r.all[i]; r.solvable(t) && t.Solved == nil && len(t.Rounds) == 0 {
			open = append(open, t)
		}
	}
	meter := r.startStage(Solving, int64(len(open)))
	defer meter.stop()
	workers := cmp.Or(r.Workers, runtime.GOMAXPROCS(0))
	return forEach(ctx, workers, slices.Values(open), func(_ context.Context, t *table) error {
		defer meter.done.Add(1)
		if match := r.earlierMatch(t); match != nil {
			t.Solved = match.Solved
		} else {
			t.Solved = r.solve(t)
		}
		if t.Solved == nil || r.Journal == nil {
			return nil
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		return r.Journal.SaveSolved(t.Table, *t.Solved)
	})
}
