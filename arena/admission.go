package arena

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/pigarena/pigarena/arena/internal/admit"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// begin admits the bots and lays out the tables.
func (t Tournament) begin(ctx context.Context) (*run, error) {
	if err := t.Validate(); err != nil {
		return nil, err
	}
	r := &run{Tournament: t, own: &results.Record{}, reported: map[results.Notice]bool{}}
	var err error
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
	r.entries, r.unchanged = make([]results.Entry, len(entrants)), map[string]bool{}
	for _, entrant := range entrants {
		r.unchanged[entrant.Name] = r.reusableEntry(entrant) != nil
	}
	meter := r.startStage(Admitting, int64(len(entrants)))
	defer meter.stop()
	// More would distort how fast a bot seems to give its policy.
	workers := min(cmp.Or(r.Workers, MaxWorkers), 2*runtime.GOMAXPROCS(0))
	if r.Crew != nil {
		workers = cmp.Or(r.Workers, MaxWorkers)
	}
	return forEach(ctx, workers, indexes(len(entrants)), func(ctx context.Context, i int) error {
		defer meter.done.Add(1)
		if entry := r.own.Entry(entrants[i].Name); entry != nil && entry.Settled() {
			r.entries[i] = *entry
			return r.noteConfinement(&r.entries[i], entrants[i].Source.Sandbox)
		}
		return r.admitOne(ctx, entrants[i], &r.entries[i])
	})
}

// noteConfinement has the record state the weakest level that a bot played under, on any machine and any day.
func (r *run) noteConfinement(entry *results.Entry, now results.Confinement) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	was := entry.Source.Sandbox
	confined := was == results.SandboxFull || was == results.SandboxBasic
	if entry.Excluded != "" || now == was || now == results.SandboxFull || !confined {
		return nil
	}
	entry.Source.Sandbox = now
	return r.journal(func(j Journal) error { return j.SaveEntry(*entry) })
}

func (r *run) admitOne(ctx context.Context, entrant Entrant, into *results.Entry) error {
	if earlier := r.reusableEntry(entrant); earlier != nil {
		entry := *earlier
		entry.Source = entrant.Source
		return r.keepEntry(entry, into)
	}
	if entrant.Known != nil {
		entry := *entrant.Known
		entry.Name, entry.Source, entry.Warning, entry.Cause = entrant.Name, entrant.Source, "", nil
		return r.keepEntry(entry, into)
	}
	keep := func(entry results.Entry) error {
		own := r.own.Entry(entrant.Name)
		entry.Late = (own != nil && own.Late) ||
			(r.earlier != nil && r.earlier.IsLate(r.Settings.Seed, entrant.Name, entrant.Source))
		return r.keepEntry(entry, into)
	}
	if r.Crew != nil && entrant.Source.Hash != "" { // without a hash there is nothing to send
		return r.admitElsewhere(ctx, entrant, keep)
	}
	entry := results.Entry{Name: entrant.Name, Source: entrant.Source}
	err := admit.Bot(ctx, r.Settings, admit.TableKey(r.Settings), &entry, entrant.Launcher, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		fix := "it is played instead if the scoring is not exact"
		if entry.Mode == protocol.Pure { // by its own promise
			fix = `if it says "interleaved" in place of "pure", it is played instead`
		}
		r.notify(results.Notice{Kind: results.Remark, Bot: entrant.Name, Fix: fix,
			Message: "is slow, and an exact result needs its answer in every position, some 100,000 at a target of 100",
		})
	})
	if err != nil {
		return err
	}
	return keep(entry)
}

func (r *run) keepEntry(entry results.Entry, into *results.Entry) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	*into = entry
	if notice := entry.Notice(); notice.Kind != "" {
		r.notify(notice)
	}
	return r.journal(func(j Journal) error { return j.SaveEntry(entry) })
}

// reusableEntry returns the bot's entry in the earlier tournament, if its games there still hold.
func (r *run) reusableEntry(entrant Entrant) *results.Entry {
	if r.earlier == nil || r.earlier.Settings.Conflict(r.Settings) != "" {
		return nil
	}
	entry, now := r.earlier.Entry(entrant.Name), entrant.Source
	if entry == nil || entry.Mode == "" || !entry.Source.Same(now) || entry.Source.Sandbox != now.Sandbox {
		return nil
	}
	return entry
}
