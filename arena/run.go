package arena

import (
	"cmp"
	"context"
	"fmt"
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

// newRun reads the records, and starts the clock of the run's accounts, which the caller stops.
func (t Tournament) newRun() (r *run, err error) {
	if err := t.Validate(); err != nil {
		return nil, err
	}
	t.Entrants, t.Settings = t.sortedEntrants(), t.Settings.InLeastEdition()
	r = &run{Tournament: t, own: &results.Record{}, reported: map[results.Notice]bool{}, unchanged: map[string]bool{}}
	if t.Journal != nil {
		r.own, err = t.Journal.Record()
	}
	if t.Earlier != nil && err == nil {
		r.earlier, err = t.Earlier.Record()
	}
	if err != nil {
		return nil, err
	}
	r.resumed = slices.ContainsFunc(r.own.Entries, results.Entry.Settled)
	r.entries = blankEntries(t.Entrants)
	for _, entrant := range t.Entrants {
		r.unchanged[entrant.Name] = r.reusableEntry(entrant) != nil
	}
	if t.Crew == nil {
		r.accounts = openAccounts(t.Settings, t.Entrants)
	}
	return r, nil
}

// openAccounts puts each entrant's account in the place of its Launcher.
func openAccounts(settings results.Settings, entrants []Entrant) engine.Accounts {
	launchers := map[string]Launcher{}
	for _, entrant := range entrants {
		launchers[entrant.Name] = entrant.Launcher
	}
	accounts := engine.OpenAccounts(settings, launchers)
	for i := range entrants {
		entrants[i].Launcher = accounts.Of(entrants[i].Name)
	}
	return accounts
}

// goAhead admits the bots that are quick about it and, if any is not, finishes the tables of those.
func (r *run) goAhead(ctx context.Context) error {
	_, sampled := r.Settings.PlanFor(blankEntries(r.Entrants)) // then the tables depend on who is excluded
	if sampled || len(r.entries) == r.Settings.Rules.Players {
		return nil
	}
	if err := r.admitRest(ctx, true); err != nil {
		return err
	}
	ready := slices.DeleteFunc(slices.Clone(r.entries), func(e results.Entry) bool { return !e.Settled() })
	if len(ready) == len(r.entries) {
		return nil
	}
	if err := r.layOut(ready); err != nil {
		return err
	}
	if err := r.finishTables(ctx); err != nil {
		return err
	}
	r.own = &results.Record{Entries: r.own.Entries, Matches: r.record().Matches}
	return nil
}

// begin admits the bots that are left, and lays out all tables.
func (r *run) begin(ctx context.Context) error {
	if err := r.admitRest(ctx, false); err != nil {
		return err
	}
	for i := 0; r.Admitted != nil && i < len(r.entries); i++ {
		r.Admitted(r.entries[i])
	}
	if err := r.layOut(r.entries); err != nil {
		return err
	}
	if seats := r.Settings.Rules.Players; len(r.bots) < seats {
		return fmt.Errorf("%w: %d of %d, and a table needs %d", ErrTooFewBots, len(r.bots), len(r.entries), seats)
	}
	for _, entry := range r.entries {
		if entry.Opponent && entry.Excluded != "" { // without it the gauntlet would be another
			return fmt.Errorf("%w: the opponent %s is excluded", ErrTooFewBots, entry.Name)
		}
	}
	if len(r.all) == 0 {
		return fmt.Errorf("%w: only the gauntlet's opponents can", ErrTooFewBots)
	}
	return nil
}

func (r *run) layOut(entries []results.Entry) (err error) {
	if r.field, err = newField(r.Settings, entries, r.Entrants); err != nil {
		return err
	}
	r.all = r.tables(r.entries)
	for i := range r.all {
		t := &r.all[i]
		if match := findMatch(r.own, t.Table); match != nil {
			t.Rounds, t.Solved = slices.Clone(match.Rounds), match.Solved
		}
		r.keepOutOfTime(&t.Match)
		r.keepOutOfTime(r.earlierMatch(t))
	}
	return nil
}

// keepOutOfTime gives no new time to a bot that ran out of it in a match, which may be nil.
func (r *run) keepOutOfTime(match *results.Match) {
	for i := 0; match != nil && r.Crew == nil && i < len(match.Rounds); i++ {
		for _, bot := range match.Rounds[i].OutOfTime {
			r.accounts.Of(match.Table[bot]).Close()
		}
	}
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
