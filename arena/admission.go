package arena

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/pigarena/pigarena/results"
)

// begin admits the bots and lays out the tables.
func (t Tournament) begin(ctx context.Context) (*run, error) {
	if err := t.Validate(); err != nil {
		return nil, err
	}
	r := &run{Tournament: t, own: &results.Record{}, unchanged: map[string]bool{}, reported: map[faultReport]bool{}}
	var err error
	if t.Journal != nil {
		if r.own, err = t.Journal.Record(); err != nil {
			return nil, err
		}
		r.resumed = slices.ContainsFunc(r.own.Entries, results.Entry.Settled)
	}
	if t.Earlier != nil {
		if r.earlier, err = t.Earlier.Record(); err != nil {
			return nil, err
		}
	}
	if err := r.admitAll(ctx); err != nil {
		return nil, err
	}
	for i := 0; t.Admitted != nil && i < len(r.entries); i++ {
		t.Admitted(r.entries[i])
	}
	if r.field, err = newField(t.Settings, r.entries, t.Entrants); err != nil {
		return nil, err
	}
	if seats := t.Settings.Rules.Players; len(r.bots) < seats {
		return nil, fmt.Errorf("%w: %d of %d, and a table needs %d", ErrTooFewBots, len(r.bots), len(r.entries), seats)
	}
	r.all = r.tables()
	for i := range r.all {
		if match := findMatch(r.own, r.all[i].Table); match != nil {
			r.all[i].Rounds, r.all[i].Solved = slices.Clone(match.Rounds), match.Solved
		}
	}
	return r, nil
}

func (r *run) admitAll(ctx context.Context) error {
	entrants := r.sortedEntrants()
	r.entries = make([]results.Entry, len(entrants))
	meter := r.startStage(Admitting, int64(len(entrants)))
	defer meter.stop()
	// More would distort how fast a bot seems to fill its table.
	workers := min(cmp.Or(r.Workers, MaxWorkers), 2*runtime.GOMAXPROCS(0))
	err := forEach(ctx, workers, indexes(len(entrants)), func(ctx context.Context, i int) error {
		defer meter.done.Add(1)
		if entry := r.own.Entry(entrants[i].Name); entry != nil && entry.Settled() {
			r.entries[i] = *entry
			return r.noteConfinement(&r.entries[i], entrants[i].Source.Sandbox)
		}
		entry, err := r.admitOne(ctx, entrants[i])
		if err != nil {
			return err
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		r.entries[i] = entry
		if entry.Excluded != "" {
			r.warn("%s is excluded: it %s", entry.Name, entry.Excluded)
		} else if entry.Warning != "" {
			r.warn("%s %s", entry.Name, entry.Warning)
		}
		if r.Journal == nil {
			return nil
		}
		return r.Journal.SaveEntry(entry)
	})
	for _, entrant := range entrants {
		r.unchanged[entrant.Name] = r.reusableEntry(entrant) != nil
	}
	return err
}

// noteConfinement keeps a resumed record true: it states the weakest level that the bot played under.
func (r *run) noteConfinement(entry *results.Entry, now results.Confinement) error {
	was := entry.Source.Sandbox
	if entry.Excluded != "" || now == was || now == results.SandboxFull || (was != results.SandboxFull && was != results.SandboxBasic) {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	entry.Source.Sandbox = now
	return r.Journal.SaveEntry(*entry)
}

func (r *run) admitOne(ctx context.Context, entrant Entrant) (entry results.Entry, err error) {
	if earlier := r.reusableEntry(entrant); earlier != nil {
		entry = *earlier
		entry.Source = entrant.Source
		return entry, nil
	}
	if entry, err = admit(ctx, r.Settings, entrant); err != nil {
		return entry, err
	}
	if own := r.own.Entry(entrant.Name); own != nil && own.Late {
		entry.Late = true
	} else if r.earlier != nil {
		entry.Late = r.earlier.IsLate(r.Settings.Seed, entrant.Name, entrant.Source)
	}
	return entry, nil
}

// reusableEntry returns the bot's entry in the earlier tournament, if its games there still hold.
func (r *run) reusableEntry(entrant Entrant) *results.Entry {
	if r.earlier == nil || r.earlier.Settings.Conflict(r.Settings) != "" {
		return nil
	}
	entry := r.earlier.Entry(entrant.Name)
	if entry == nil || entry.Mode == "" || !entry.Source.Same(entrant.Source) || entry.Source.Sandbox != entrant.Source.Sandbox {
		return nil
	}
	return entry
}
