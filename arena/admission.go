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
			r.entries[i], r.entries[i].Opponent = *entry, entrant.Opponent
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
	account := r.accounts.Of(entry.Name)    // nil with a crew, which leaves here only bots that could not be built
	var needed atomic.Pointer[func() int64] // the answers that are yet to come, once a table is due
	options := admit.Options{Key: admit.TableKey(r.Settings), PrefersGames: r.PrefersGames}
	options.Expect = func(answers func() int) {
		if account == nil {
			return
		}
		before := account.Answers()
		needed.Store(new(func() int64 { return max(int64(answers())+before-account.Answers(), int64(answers()/20)) }))
	}
	look := func() bool {
		if slowness(account) == 0 {
			return false
		}
		perAnswer, _ := account.Pace()
		var left time.Duration
		if answers := needed.Load(); answers != nil {
			left = account.WithinBudget(time.Duration((*answers)()) * perAnswer)
		}
		meter.holdUp(entry.Name, left)
		r.mu.Lock()
		defer r.mu.Unlock()
		if left >= worthTelling {
			r.tellOfSlow(entry.Name, "table",
				"an exact result needs its answer in every position, which will take about "+roughly(left))
		} else if left == 0 && perAnswer >= crawling {
			r.tellOfSlow(entry.Name, "trial", "its trial takes long")
		}
		return givesWay
	}
	defer meter.holdUp("", 0)
	return watched(ctx, look, func(ctx context.Context) error {
		return admit.Bot(ctx, r.Settings, entry, bot, options)
	})
}

func (r *run) keepEntry(entry results.Entry, into *results.Entry) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	entry.Opponent = into.Opponent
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
