package arena

import (
	"cmp"
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"sync"

	"github.com/pigarena/pigarena/arena/internal/engine"
	"github.com/pigarena/pigarena/results"
)

// A Discrepancy is a stored fact that the seed and the decisions do not bear out.
type Discrepancy = engine.Discrepancy

// Verify derives every roll, result and score of a stored tournament anew, from its seed and its decisions. It runs no
// bot. It returns the leaderboard, which may be partial, or a *Discrepancy. If whole is set, a missing result is one.
func Verify(ctx context.Context, archive Archive, whole bool, progress func(Progress)) (*results.Leaderboard, error) {
	a, err := openAudit(archive)
	if err != nil {
		return nil, err
	}
	if err := a.checkFindings(a.record.Entries); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(a.all, func(t table) bool { return a.unsolved(&t) }) {
		if err := a.measureLuck(ctx); err != nil {
			return nil, err
		}
	}
	meter := Tournament{Progress: progress}.startStage(Checking, a.games())
	defer meter.stop()
	err = a.inOrder(ctx, runtime.GOMAXPROCS(0), func(ctx context.Context, t *table, r dealRange) error {
		defer meter.done.Add(int64(r.deals * len(t.Table)))
		match := findMatch(a.record, t.Table)
		if match != nil && match.Solved != nil {
			return a.verifySolved(t, match, r)
		}
		if r.index == 0 && match != nil && a.solve(t) != nil {
			return engine.Discrepancyf(t.Table, "games are recorded for a pairing that exact scoring computes")
		}
		return a.verifyRound(ctx, t, r, findRound(match, r), whole)
	})
	if err != nil {
		return nil, err
	}
	return a.record.Leaderboard()
}

func (a *audit) verifySolved(t *table, match *results.Match, r dealRange) error {
	if r.index > 0 {
		return nil
	}
	solved := a.solve(t)
	if solved == nil {
		return engine.Discrepancyf(t.Table, "an exact result is recorded for a pairing that must be played")
	}
	if was := match.Solved; !nearlyEqual([]float64{solved.First, solved.Second}, []float64{was.First, was.Second}) {
		return engine.Discrepancyf(t.Table,
			"the exact chances are recorded as %v moving first and %v second, but the bots' policies give %v and %v",
			was.First, was.Second, solved.First, solved.Second)
	}
	if !nearlyEqual(solved.Samples[:], match.Solved.Samples[:]) {
		return engine.Discrepancyf(t.Table, "the shares by sample are recorded as %v, but the bots' tables give %v",
			match.Solved.Samples, solved.Samples)
	}
	return nil
}

func (a *audit) verifyRound(ctx context.Context, t *table, r dealRange, recorded *results.Round, whole bool) error {
	stored, err := a.archive.Batches(t.Table, r.first)
	if err != nil {
		return err
	}
	var legs []*engine.Played
	for leg := range t.Table {
		j := a.job(t, r, leg)
		kept := findLeg(stored, leg)
		if kept == nil {
			if whole || recorded != nil {
				return engine.Discrepancyf(t.Table, "%s is missing", engine.DescribeBatch(&j.Header))
			}
			continue
		}
		batch, err := j.Check(ctx, kept)
		if err != nil {
			return err
		}
		legs = append(legs, batch)
	}
	if recorded == nil && whole {
		return engine.Discrepancyf(t.Table, "the round from deal %d is missing", r.first)
	} else if recorded == nil {
		return nil
	}
	round := joinLegs(legs)
	if !slices.Equal(round.Hashes, recorded.Hashes) || !slices.Equal(round.Wins, recorded.Wins) ||
		!slices.Equal(round.Faults, recorded.Faults) || !slices.Equal(round.OutOfTime, recorded.OutOfTime) {
		return engine.Discrepancyf(t.Table,
			"the round from deal %d counts hashes, wins or faults that its batches do not have", r.first)
	}
	derived := round.Scores
	if !nearlyEqual(derived.Mean, recorded.Scores.Mean) || !nearlyEqual(derived.Scatter, recorded.Scores.Scatter) {
		return engine.Discrepancyf(t.Table,
			"the round from deal %d has the scores %v with the scatter %v, but its games give %v with %v",
			r.first, recorded.Scores.Mean, recorded.Scores.Scatter, derived.Mean, derived.Scatter)
	}
	return nil
}

func nearlyEqual(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Abs(x-y) <= 1e-10*max(1, math.Abs(x)) })
}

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
	a.all = a.tables(record.Entries)
	ranges := slices.Collect(dealRanges(&a.settings))
	for _, match := range record.Matches {
		if a.table(match.Table) == nil {
			return nil, engine.Discrepancyf(match.Table, "the schedule has no such table")
		}
		for _, round := range match.Rounds {
			planned := find(ranges, func(r dealRange) int { return cmp.Compare(r.first, round.FirstDeal) })
			if planned == nil || planned.deals != round.Scores.Deals || match.Solved != nil {
				return nil, engine.Discrepancyf(match.Table, "the schedule has no round of %d deals from deal %d",
					round.Scores.Deals, round.FirstDeal)
			}
		}
	}
	return a, nil
}

// table returns nil if the schedule has no such table.
func (a *audit) table(names []string) *table {
	return find(a.all, func(t table) int { return slices.Compare(t.Table, names) })
}

func (a *audit) unsolved(t *table) bool {
	match := findMatch(a.record, t.Table)
	return match == nil || match.Solved == nil
}

func (a *audit) games() int64 {
	return int64(len(a.all)) * int64(a.settings.Deals()*a.settings.Rules.Players)
}

// inOrder checks every range of every table concurrently, and yet returns the schedule's first discrepancy.
func (a *audit) inOrder(ctx context.Context, workers int, check func(context.Context, *table, dealRange) error) error {
	type place struct {
		number int
		table  *table
		deals  dealRange
	}
	var mu sync.Mutex
	var first error
	var firstAt int
	overtaken := func(number int) bool {
		mu.Lock()
		defer mu.Unlock()
		return first != nil && firstAt < number
	}
	places := func(yield func(place) bool) {
		number := 0
		for i := range a.all {
			for deals := range dealRanges(&a.settings) {
				number++
				if overtaken(number) || !yield(place{number, &a.all[i], deals}) {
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
