package arena

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/pigarena/pigarena/arena/internal/admit"
	"github.com/pigarena/pigarena/results"
)

// admitRest settles each entry that is not, unless its bot is slow and gives way.
func (r *run) admitRest(ctx context.Context, givesWay bool) error {
	isSettled := func(i int) bool { return r.entries[i].Settled() }
	rest := slices.DeleteFunc(slices.Collect(indexes(len(r.entries))), isSettled)
	meter := r.startStage(Admitting, int64(len(rest)))
	defer meter.stop()
	// More would distort how fast a bot seems to give its policy.
	workers := min(cmp.Or(r.Workers, MaxWorkers), 2*runtime.GOMAXPROCS(0))
	if r.Crew != nil {
		workers = cmp.Or(r.Workers, MaxWorkers)
	}
	return forEach(ctx, workers, slices.Values(rest), func(ctx context.Context, i int) error {
		defer meter.done.Add(1)
		entrant := r.Entrants[i]
		if entry := r.own.Entry(entrant.Name); entry != nil && entry.Settled() {
			r.entries[i] = *entry
			return r.noteConfinement(&r.entries[i], entrant.Source.Sandbox)
		}
		return r.admitOne(ctx, entrant, &r.entries[i], meter, givesWay)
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

func (r *run) admitOne(ctx context.Context, entrant Entrant, into *results.Entry, meter *meter, givesWay bool) error {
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
	switch err := r.try(ctx, entrant.Launcher, &entry, meter, givesWay); {
	case errors.Is(err, errSetAside):
		return nil
	case err != nil:
		return err
	}
	return keep(entry)
}

// try admits a bot here, and tells of it if it is slow.
func (r *run) try(ctx context.Context, bot Launcher, entry *results.Entry, meter *meter, givesWay bool) error {
	var left atomic.Int64 // a time.Duration, once its table is under way
	tell := func(key, consequence string) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.tellOfSlow(entry.Name, key, consequence)
	}
	account := r.accounts.Of(entry.Name)
	look := func() bool {
		if slowness(account) == 0 {
			return false
		}
		meter.holdUp(entry.Name, time.Duration(left.Load()))
		if perAnswer, _ := account.Pace(); givesWay && perAnswer >= crawling {
			tell("trial", "it is tried once the others have played")
		}
		return givesWay
	}
	slow := func(estimate time.Duration) {
		left.Store(int64(estimate))
		tell("table", "an exact result needs its answer in every position, which will take about "+roughly(estimate))
	}
	defer meter.holdUp("", 0)
	options := admit.Options{Key: admit.TableKey(r.Settings), NoSamples: r.PlaysRandomBots, Slow: slow}
	return watched(ctx, look, func(ctx context.Context) error {
		return admit.Bot(ctx, r.Settings, entry, bot, options)
	})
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
