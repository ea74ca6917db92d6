package arena

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sort"
	"sync"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/pigarena/pigarena/arena/internal/engine"
	"github.com/pigarena/pigarena/results"
)

// An openRound gathers the legs of one range at one table.
type openRound struct {
	table *table
	dealRange
	earlier *results.Round                  // if set, is taken over whole
	legs    []*engine.Played                // nil where one is yet to be played
	stored  func() ([]results.Batch, error) // returns the legs that the journal already has
}

// A task is one leg to play, or a whole round to take over.
type task struct {
	round    *openRound
	leg      int
	slowness time.Duration // of its table, when it was set aside
}

func (r *run) playTables(ctx context.Context) (err error) {
	seats, games := r.Settings.Rules.Players, int64(0)
	for _, t := range r.all {
		if t.Solved == nil {
			games += int64(seats * r.Settings.Deals())
		}
		for _, round := range t.Rounds {
			games -= int64(seats * round.Scores.Deals)
		}
	}
	if games == 0 {
		return nil
	}
	workers := cmp.Or(r.Workers, r.defaultWorkers())
	if r.Crew != nil {
		workers = cmp.Or(r.Workers, MaxWorkers)
	}
	if r.forecast, err = r.newForecast(ctx, workers); err != nil {
		return err
	}
	if err := r.measureLuck(ctx); err != nil {
		return err
	}
	meter := r.startStage(Playing, games)
	defer meter.stop()
	var last []task
	err = forEach(ctx, workers, r.tasks, func(ctx context.Context, t task) error {
		err := r.do(ctx, t, meter, len(r.all) > 1)
		if errors.Is(err, errSetAside) {
			r.mu.Lock()
			defer r.mu.Unlock()
			last, err = append(last, t), nil
		}
		return err
	})
	if err != nil || last == nil {
		return err
	}
	for i := range last {
		last[i].slowness = last[i].round.table.slowness()
	}
	slices.SortStableFunc(last, func(a, b task) int { return cmp.Compare(a.slowness, b.slowness) })
	return forEach(ctx, workers, slices.Values(last), func(ctx context.Context, t task) error {
		return r.do(ctx, t, meter, false)
	})
}

// do may end with errSetAside, if there are other tables to give way to.
func (r *run) do(ctx context.Context, t task, meter *meter, givesWay bool) error {
	open := t.round
	if open.earlier != nil {
		meter.done.Add(int64(len(open.table.Table) * open.deals))
		return r.takeOver(open)
	}
	stored, err := open.stored()
	if err != nil {
		return err
	}
	var batch *engine.Played
	j, kept := r.job(open.table, open.dealRange, t.leg), findLeg(stored, t.leg)
	switch {
	case kept != nil:
		batch, err = j.Check(ctx, kept)
		meter.done.Add(int64(open.deals))
	case !j.RunsBots(): // which is quicker to play than to send
		batch, err = j.Play(ctx, &meter.done)
	case r.Crew != nil:
		defer meter.done.Add(int64(open.deals))
		return r.playElsewhere(ctx, j, open)
	case givesWay && open.table.slowness() > 0:
		r.lookAt(open.table, meter)
		return errSetAside
	default:
		look := func() bool {
			r.lookAt(open.table, meter)
			return givesWay && open.table.slowness() > 0
		}
		err = watched(ctx, look, func(ctx context.Context) (err error) {
			batch, err = j.Play(ctx, &meter.done)
			return err
		})
	}
	if err != nil {
		return err
	}
	return r.collect(open, batch, kept == nil)
}

// openRanges has every table play a range before any plays the next, so that an interrupted run is even.
func (r *run) openRanges(yield func(openRound) bool) {
	for deals := range dealRanges(&r.Settings) {
		for i := range r.all {
			t := &r.all[i]
			if t.Solved != nil || findRound(findMatch(r.own, t.Table), deals) != nil {
				continue
			}
			round := openRound{table: t, dealRange: deals}
			// Another number of games may have given the same deals another order.
			if earlier := findRound(r.earlierMatch(t), deals); earlier != nil && !r.resumed &&
				(earlier.Order == nil || slices.Equal(earlier.Order, r.job(t, deals, 0).Header.Seats)) {
				round.earlier = earlier
			}
			if !yield(round) {
				return
			}
		}
	}
}

func (r *run) tasks(yield func(task) bool) {
	for round := range r.openRanges {
		legs := 1
		if round.earlier == nil {
			legs = len(round.table.Table)
			round.legs = make([]*engine.Played, legs)
		}
		round.stored = sync.OnceValues(func() ([]results.Batch, error) {
			if !r.resumed {
				return nil, nil
			}
			return r.Journal.Batches(round.table.Table, round.first)
		})
		for leg := range legs {
			if !yield(task{round: &round, leg: leg}) {
				return
			}
		}
	}
}

// collect books a batch, and its round if it was the last leg.
func (r *run) collect(open *openRound, batch *engine.Played, isNew bool) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.reportFaults(&batch.Batch)
	r.forecast.book(batch)
	open.legs[batch.Leg] = batch
	var round *results.Round
	legs := open.legs
	if !slices.Contains(legs, nil) {
		round, open.legs = new(joinLegs(legs)), nil // a task that was set aside keeps its round alive
		open.table.add(round)
	}
	if r.Journal != nil && (isNew || round != nil) {
		if err := r.Journal.SaveBatch(&batch.Batch, round); err != nil {
			return err
		}
	}
	if round != nil && r.afterRound != nil {
		return r.afterRound(open.table, legs)
	}
	return nil
}

func (r *run) reportFaults(batch *results.Batch) {
	once := func(notice results.Notice) {
		r.notifyOnce(results.Notice{Bot: notice.Bot, Fault: notice.Fault}, notice)
	}
	strikes := make([]engine.Strikes, len(batch.Seats))
	for _, charge := range batch.Charges {
		switch bot := batch.Table[batch.Seats[charge.Seat]]; charge.Kind {
		case results.OutOfTime:
			once(charge.Notice(results.LostRest, bot))
		case results.TooSlow:
			once(charge.Notice(results.LostBatch, bot))
		default:
			once(charge.Notice(results.LostGame, bot))
			if strikes[charge.Seat].Add(r.Settings.Limits, charge.Kind) {
				limit := english.Plural(int(strikes[charge.Seat]), "fault", "")
				message := "reached the limit of " + limit + " in a batch of " + english.Plural(batch.Deals, "game", "")
				once(results.Notice{Kind: results.LostBatch, Bot: bot, Message: message, Setting: "max-faults"})
			}
		}
	}
}

func (r *run) takeOver(open *openRound) (err error) {
	var legs []results.Batch
	if r.Journal != nil {
		if legs, err = r.Earlier.Batches(open.table.Table, open.first); err != nil {
			return err
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	open.table.add(open.earlier)
	for i := range legs {
		completed := open.earlier
		if i < len(legs)-1 {
			completed = nil
		}
		if err := r.Journal.SaveBatch(&legs[i], completed); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) add(round *results.Round) {
	i, _ := sort.Find(len(t.Rounds), func(i int) int { return round.FirstDeal - t.Rounds[i].FirstDeal })
	t.Rounds = slices.Insert(t.Rounds, i, *round)
}
