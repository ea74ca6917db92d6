package arena

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/results"
)

// A Discrepancy is a stored fact that the seed and the decisions do not bear out.
type Discrepancy struct {
	// Table is empty for a fact about the whole tournament.
	Table   []string
	Problem string
}

func (d *Discrepancy) Error() string {
	if len(d.Table) == 0 {
		return d.Problem
	}
	return fmt.Sprintf("at the table of %s: %s", strings.Join(d.Table, ", "), d.Problem)
}

func discrepancy(table []string, format string, args ...any) error {
	return &Discrepancy{table, fmt.Sprintf(format, args...)}
}

// Verify derives every roll, result and score of a stored tournament anew, from
// its seed and its decisions. It runs no bot. It returns the leaderboard, which
// may be partial, or a *Discrepancy. If whole is set, a missing result is one.
func Verify(ctx context.Context, archive Archive, whole bool, progress func(Progress)) (*results.Leaderboard, error) {
	a, err := openAudit(archive)
	if err != nil {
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
			return discrepancy(t.Table, "games are recorded for a pairing that exact scoring computes")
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
		return discrepancy(t.Table, "an exact result is recorded for a pairing that must be played")
	}
	if !nearlyEqual([]float64{solved.First, solved.Second}, []float64{match.Solved.First, match.Solved.Second}) {
		return discrepancy(t.Table, "the exact chances are recorded as %v, but the bots' tables give %v", *match.Solved, *solved)
	}
	return nil
}

func (a *audit) verifyRound(ctx context.Context, t *table, r dealRange, recorded *results.Round, whole bool) error {
	stored, err := a.archive.Batches(t.Table, r.first)
	if err != nil {
		return err
	}
	var legs []*played
	for leg := range t.Table {
		j := a.job(t, r, leg)
		kept := findLeg(stored, leg)
		if kept == nil {
			if whole || recorded != nil {
				return discrepancy(t.Table, "%s is missing", describeBatch(&j.header))
			}
			continue
		}
		batch, err := j.check(ctx, kept, nil)
		if err != nil {
			return err
		}
		legs = append(legs, batch)
	}
	if recorded == nil {
		if whole {
			return discrepancy(t.Table, "the round from deal %d is missing", r.first)
		}
		return nil
	}
	round := joinLegs(legs)
	if !slices.Equal(round.Hashes, recorded.Hashes) || !slices.Equal(round.Wins, recorded.Wins) || !slices.Equal(round.Faults, recorded.Faults) {
		return discrepancy(t.Table, "the round from deal %d counts hashes, wins or faults that its batches do not have", r.first)
	}
	derived := round.Scores
	if !nearlyEqual(derived.Mean, recorded.Scores.Mean) || !nearlyEqual(derived.Scatter, recorded.Scores.Scatter) {
		return discrepancy(t.Table, "the round from deal %d has the scores %v with the scatter %v, but its games give %v with %v",
			r.first, recorded.Scores.Mean, recorded.Scores.Scatter, derived.Mean, derived.Scatter)
	}
	return nil
}

func nearlyEqual(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Abs(x-y) <= 1e-10*max(1, math.Abs(x)) })
}

// check replays a stored batch, and returns it if all of its facts agree.
func (j *job) check(ctx context.Context, stored *results.Batch, watcher spectator) (*played, error) {
	problem := func(format string, args ...any) error {
		return discrepancy(j.header.Table, "%s: %s", describeBatch(&j.header), fmt.Sprintf(format, args...))
	}
	if stored.Deals != j.header.Deals || !slices.Equal(stored.Seats, j.header.Seats) {
		return nil, problem("it has %d deals in the seat order %v, but the schedule gives %d in %v", stored.Deals, stored.Seats, j.header.Deals, j.header.Seats)
	}
	batch, err := j.replay(ctx, stored, watcher)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil:
		return nil, problem("its decisions do not fit the seed's dice: %v", err)
	case batch.Hash != stored.Hash:
		return nil, problem("its hash is not that of the games which the seed and the decisions give")
	case !slices.Equal(batch.Wins, stored.Wins):
		return nil, problem("its win counts are %v, but its games give %v", stored.Wins, batch.Wins)
	}
	if unexplained := j.unexplained(stored); unexplained != "" {
		return nil, problem("%s", unexplained)
	}
	return batch, nil
}

// unexplained says how a batch's faults and forfeits fail to account for each other, if they do.
func (j *job) unexplained(batch *results.Batch) string {
	forfeited := map[[2]int]bool{}
	for _, forfeit := range batch.Forfeits {
		forfeited[[2]int{forfeit.Deal, forfeit.Seat}] = true
	}
	faults, retired := make([]int, len(j.bots)), make([]bool, len(j.bots))
	for _, charge := range batch.Charges {
		if !forfeited[[2]int{charge.Deal, charge.Seat}] {
			return fmt.Sprintf("a fault is recorded in game %d, which that bot did not forfeit", gameNumber(batch, charge.Deal))
		}
		delete(forfeited, [2]int{charge.Deal, charge.Seat})
		faults[charge.Seat]++
		retired[charge.Seat] = retired[charge.Seat] || retires(j.settings.Limits, charge.Kind, faults[charge.Seat])
	}
	for _, forfeit := range batch.Forfeits {
		if j.bots[forfeit.Seat].policy != nil || (forfeited[[2]int{forfeit.Deal, forfeit.Seat}] && !retired[forfeit.Seat]) {
			return fmt.Sprintf("no fault accounts for the forfeit of %s in game %d", j.bots[forfeit.Seat].name, gameNumber(batch, forfeit.Deal))
		}
	}
	return ""
}

func describeBatch(b *results.Batch) string {
	return fmt.Sprintf("the batch of deals %d to %d, leg %d", b.FirstDeal, b.FirstDeal+b.Deals-1, b.Leg)
}
