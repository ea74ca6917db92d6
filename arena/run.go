package arena

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sort"
	"sync"

	"github.com/dustin/go-humanize/english"

	"github.com/pigarena/pigarena/arena/internal/engine"
	"github.com/pigarena/pigarena/results"
)

// A run is a tournament being played.
type run struct {
	Tournament
	*field
	entries   []results.Entry
	all       []table
	own       *results.Record // what the journal held at the start
	resumed   bool            // whether that may include batches
	earlier   *results.Record // nil without Tournament.Earlier
	unchanged map[string]bool // the bots whose games there still hold
	// afterRound, if set, is called with the lock held for each new round. Its error stops the run.
	afterRound func(*table, []*engine.Played) error

	mu       sync.Mutex              // guards the tables, the journal and warnings
	reported map[results.Notice]bool // by Bot and Fault alone, so that each is warned about once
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

// An openRound gathers the legs of one range at one table.
type openRound struct {
	table *table
	dealRange
	legs   []*engine.Played                // nil where one is yet to be played
	stored func() ([]results.Batch, error) // returns the legs that the journal already has
}

// A task is one leg to play, or a whole round to take over.
type task struct {
	round   *openRound
	leg     int
	earlier *results.Round
}

func (r *run) playTables(ctx context.Context) error {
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
	if err := r.measureLuck(ctx); err != nil {
		return err
	}
	meter := r.startStage(Playing, games)
	defer meter.stop()
	workers := r.defaultWorkers()
	if r.Crew != nil {
		workers = MaxWorkers
	}
	return forEach(ctx, cmp.Or(r.Workers, workers), r.tasks, func(ctx context.Context, t task) error {
		if t.earlier != nil {
			meter.done.Add(int64(seats * t.round.deals))
			return r.takeOver(t.round, t.earlier)
		}
		stored, err := t.round.stored()
		if err != nil {
			return err
		}
		j := r.job(t.round.table, t.round.dealRange, t.leg)
		kept := findLeg(stored, t.leg)
		if kept == nil && r.Crew != nil && j.RunsBots() { // a batch from policies is quicker to play than to send
			defer meter.done.Add(int64(t.round.deals))
			return r.playElsewhere(ctx, j, t.round)
		}
		var batch *engine.Played
		if kept == nil {
			batch, err = j.Play(ctx, &meter.done)
		} else {
			batch, err = j.Check(ctx, kept)
			meter.done.Add(int64(t.round.deals))
		}
		if err != nil {
			return err
		}
		return r.collect(t.round, batch, kept == nil)
	})
}

// tasks has every table play a range before any plays the next, so that an interrupted run is as even as it can be.
func (r *run) tasks(yield func(task) bool) {
	seats := r.Settings.Rules.Players
	for deals := range dealRanges(&r.Settings) {
		for i := range r.all {
			t := &r.all[i]
			if t.Solved != nil || findRound(findMatch(r.own, t.Table), deals) != nil {
				continue
			}
			round := &openRound{table: t, dealRange: deals, legs: make([]*engine.Played, seats)}
			round.stored = sync.OnceValues(func() ([]results.Batch, error) {
				if !r.resumed {
					return nil, nil
				}
				return r.Journal.Batches(t.Table, deals.first)
			})
			if earlier := findRound(r.earlierMatch(t), deals); earlier != nil && !r.resumed {
				if !yield(task{round: round, earlier: earlier}) {
					return
				}
				continue
			}
			for leg := range seats {
				if !yield(task{round: round, leg: leg}) {
					return
				}
			}
		}
	}
}

// collect books a batch, and its round if it was the last leg.
func (r *run) collect(open *openRound, batch *engine.Played, isNew bool) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.reportFaults(&batch.Batch)
	open.legs[batch.Leg] = batch
	var round *results.Round
	if !slices.Contains(open.legs, nil) {
		round = new(joinLegs(open.legs))
		open.table.add(round)
	}
	if r.Journal != nil && (isNew || round != nil) {
		if err := r.Journal.SaveBatch(&batch.Batch, round); err != nil {
			return err
		}
	}
	if round != nil && r.afterRound != nil {
		return r.afterRound(open.table, open.legs)
	}
	return nil
}

func (r *run) reportFaults(batch *results.Batch) {
	once := func(notice results.Notice) {
		if report := (results.Notice{Bot: notice.Bot, Fault: notice.Fault}); !r.reported[report] {
			r.reported[report] = true
			r.notify(notice)
		}
	}
	strikes := make([]engine.Strikes, len(batch.Seats))
	for _, charge := range batch.Charges {
		bot := batch.Table[batch.Seats[charge.Seat]]
		if charge.Kind == results.TooSlow {
			once(charge.Notice(results.LostBatch, bot))
			continue
		}
		once(charge.Notice(results.LostGame, bot))
		if strikes[charge.Seat].Add(r.Settings.Limits, charge.Kind) {
			limit := english.Plural(int(strikes[charge.Seat]), "fault", "")
			message := "reached the limit of " + limit + " in a batch of " + english.Plural(batch.Deals, "game", "")
			once(results.Notice{Kind: results.LostBatch, Bot: bot, Message: message, Setting: "max-faults"})
		}
	}
}

func (r *run) takeOver(open *openRound, round *results.Round) (err error) {
	var legs []results.Batch
	if r.Journal != nil {
		if legs, err = r.Earlier.Batches(open.table.Table, open.first); err != nil {
			return err
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	open.table.add(round)
	for i := range legs {
		completed := round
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
