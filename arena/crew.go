package arena

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/pigarena/pigarena/arena/internal/admit"
	"github.com/pigarena/pigarena/arena/internal/engine"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A Crew runs a tournament's bots somewhere else. It must be safe for concurrent use.
type Crew interface {
	// Do has the assignment done, and calls accept with each outcome, which may be wrong, until one is taken. accept
	// refuses an outcome with a *Discrepancy, and has stored it when it returns nil.
	Do(ctx context.Context, a *Assignment, accept func(*Outcome) error) error
}

// An Assignment is a bot to admit or a batch to play, as a plain value. It never holds the seed.
type Assignment struct {
	Settings results.Settings
	// Bots are the table's, in order, or else the one bot to admit.
	Bots []results.Entry
	// Batch is nil for an admission. Key gives its dice and those of no other table, or else, under exact
	// scoring, draws a random bot's table.
	Batch *results.Batch
	Key   []byte
}

// An Outcome is a done Assignment: the Entry of an admission, or else the Batch.
type Outcome struct {
	Entry *results.Entry
	Batch *results.Batch
	// Sandboxes follow the assignment's Bots.
	Sandboxes []results.Confinement
}

// Do does the assignment here. entrants follow its Bots; one with a policy needs no Launcher.
func (a *Assignment) Do(ctx context.Context, entrants []Entrant) (*Outcome, error) {
	outcome := &Outcome{}
	for _, entrant := range entrants {
		outcome.Sandboxes = append(outcome.Sandboxes, entrant.Source.Sandbox)
	}
	if err := a.validate(); err != nil {
		return nil, err
	}
	if a.Batch == nil {
		outcome.Entry = &results.Entry{Name: entrants[0].Name, Source: entrants[0].Source}
		var options admit.Options
		copy(options.Key[:], a.Key)
		return outcome, admit.Bot(ctx, a.Settings, outcome.Entry, entrants[0].Launcher, options)
	}
	entrants = slices.Clone(entrants)
	defer openAccounts(a.Settings, entrants).Stop()
	f, err := newField(a.Settings, a.Bots, entrants)
	if err != nil {
		return nil, err
	}
	j := &engine.Job{Settings: &f.settings, Header: *a.Batch, Key: engine.Key(a.Key)}
	for _, bot := range a.Batch.Seats {
		j.Bots = append(j.Bots, f.bots[bot])
	}
	batch, err := j.Play(ctx, new(atomic.Int64))
	if err != nil {
		return nil, err
	}
	outcome.Batch = &batch.Batch
	return outcome, nil
}

func (a *Assignment) validate() error {
	settings := a.Settings
	settings.Seed = "none"
	sound := len(a.Bots) == 1
	if b, seats := a.Batch, settings.Rules.Players; b != nil {
		sound = len(a.Key) == len(engine.Key{}) && len(a.Bots) == seats && len(b.Table) == seats &&
			b.Deals > 0 && b.Deals <= settings.Batching.Largest &&
			slices.Equal(slices.Sorted(slices.Values(b.Seats)), slices.Collect(indexes(seats))) &&
			!slices.ContainsFunc(a.Bots, func(e results.Entry) bool { return e.Excluded != "" })
	}
	if !sound {
		return errors.New("the assignment is malformed")
	}
	return settings.Validate()
}

func (r *run) assignment(bots ...results.Entry) *Assignment {
	a := &Assignment{Settings: r.Settings, Bots: bots}
	a.Settings.Seed = ""
	return a
}

// admitElsewhere calls keep with the entry before the crew may forget it.
func (r *run) admitElsewhere(ctx context.Context, entrant Entrant, keep func(results.Entry) error) error {
	a := r.assignment(results.Entry{Name: entrant.Name})
	if r.Settings.Scoring == results.Exact {
		key := admit.TableKey(r.Settings)
		a.Key = key[:]
	}
	return r.Crew.Do(ctx, a, func(o *Outcome) error {
		if o.Entry == nil || len(o.Sandboxes) != 1 {
			return engine.Discrepancyf(nil, "the admission of %s is malformed", entrant.Name)
		}
		entry := results.Entry{Name: entrant.Name, Source: entrant.Source, Mode: o.Entry.Mode, Policy: o.Entry.Policy}
		entry.Found, entry.Table = o.Entry.Found, o.Entry.Table
		explanations := []results.NoticeKind{results.Excluded, results.Demoted, results.Errs}
		if notice := o.Entry.Notice(); slices.Contains(explanations, notice.Kind) {
			entry.Explain(notice)
		}
		entry.Source.Sandbox = o.Sandboxes[0]
		f, err := newField(r.Settings, []results.Entry{entry}, nil)
		if err == nil {
			err = f.checkFindings([]results.Entry{entry})
		}
		mode, _ := protocol.ParseMode(string(entry.Mode))
		unsettled := entry.Mode != "" && (mode != entry.Mode || mode == protocol.Auto)
		if err != nil || (entry.Excluded == "") != (entry.Mode != "") || unsettled {
			return engine.Discrepancyf(nil, "the admission of %s is malformed", entrant.Name)
		}
		return cmp.Or(keep(entry), r.journal(Journal.Sync))
	})
}

// playElsewhere trusts the crew with the decisions alone: all else is derived from them here.
func (r *run) playElsewhere(ctx context.Context, j *engine.Job, open *openRound) error {
	a := r.assignment()
	a.Batch, a.Key = &j.Header, j.Key[:]
	entries := make([]*results.Entry, len(j.Header.Table))
	r.mu.Lock()
	for i, name := range j.Header.Table {
		entries[i] = find(r.entries, func(e results.Entry) int { return cmp.Compare(e.Name, name) })
		a.Bots = append(a.Bots, results.Entry{Name: name, Mode: entries[i].Mode, Policy: entries[i].Policy})
	}
	r.mu.Unlock()
	return r.Crew.Do(ctx, a, func(o *Outcome) error {
		if o.Batch == nil || len(o.Sandboxes) != len(entries) {
			return engine.Discrepancyf(j.Header.Table, "%s is malformed", engine.DescribeBatch(&j.Header))
		}
		o.Batch.Table, o.Batch.FirstDeal, o.Batch.Leg = j.Header.Table, j.Header.FirstDeal, j.Header.Leg
		batch, err := j.Check(ctx, o.Batch)
		for i := 0; err == nil && i < len(entries); i++ {
			if a.Bots[i].Policy == nil {
				err = r.noteConfinement(entries[i], o.Sandboxes[i])
			}
		}
		if err != nil {
			return err
		}
		return cmp.Or(r.collect(open, batch, true), r.journal(Journal.Sync))
	})
}
