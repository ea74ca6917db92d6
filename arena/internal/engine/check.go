package engine

import (
	"context"
	"fmt"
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

// Discrepancyf returns a *Discrepancy.
func Discrepancyf(table []string, format string, args ...any) error {
	return &Discrepancy{table, fmt.Sprintf(format, args...)}
}

// Check replays a stored batch, and returns it if all of its facts agree.
func (j *Job) Check(ctx context.Context, stored *results.Batch) (*Played, error) {
	return j.check(ctx, stored, nil)
}

func (j *Job) check(ctx context.Context, stored *results.Batch, watcher spectator) (*Played, error) {
	problem := func(format string, args ...any) error {
		return Discrepancyf(j.Header.Table, "%s: %s", DescribeBatch(&j.Header), fmt.Sprintf(format, args...))
	}
	if stored.Deals != j.Header.Deals || !slices.Equal(stored.Seats, j.Header.Seats) {
		return nil, problem("it has %d deals in the seat order %v, but the schedule gives %d in %v",
			stored.Deals, stored.Seats, j.Header.Deals, j.Header.Seats)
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
func (j *Job) unexplained(batch *results.Batch) string {
	forfeited := map[[2]int]bool{}
	for _, forfeit := range batch.Forfeits {
		forfeited[[2]int{forfeit.Deal, forfeit.Seat}] = true
	}
	faults, retired := make([]int, len(j.Bots)), make([]bool, len(j.Bots))
	for _, charge := range batch.Charges {
		if !forfeited[[2]int{charge.Deal, charge.Seat}] {
			return fmt.Sprintf("a fault is recorded in game %d, which that bot did not forfeit", GameNumber(batch, charge.Deal))
		}
		delete(forfeited, [2]int{charge.Deal, charge.Seat})
		faults[charge.Seat]++
		retired[charge.Seat] = retired[charge.Seat] || Retires(j.Settings.Limits, charge.Kind, faults[charge.Seat])
	}
	for _, forfeit := range batch.Forfeits {
		if j.Bots[forfeit.Seat].Policy != nil || (forfeited[[2]int{forfeit.Deal, forfeit.Seat}] && !retired[forfeit.Seat]) {
			return fmt.Sprintf("no fault accounts for the forfeit of %s in game %d", j.Bots[forfeit.Seat].Name, GameNumber(batch, forfeit.Deal))
		}
	}
	return ""
}

// DescribeBatch names a batch within its table.
func DescribeBatch(b *results.Batch) string {
	return fmt.Sprintf("the batch of deals %d to %d, leg %d", b.FirstDeal, b.FirstDeal+b.Deals-1, b.Leg)
}
