package arena

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/pigarena/pigarena/arena/internal/admit"
	"github.com/pigarena/pigarena/arena/internal/engine"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/results"
)

// Rerun plays the stored batches of an archive again, with the tournament's Entrants and the archive's settings. It
// returns a *Discrepancy for the first decision that differs, which names the bot. It leaves
// out the batches in which a bot was out of time.
func (t Tournament) Rerun(ctx context.Context, archive Archive) error {
	a, err := openAudit(archive)
	if err != nil {
		return err
	}
	entries, err := t.retabulate(ctx, a.record)
	if err != nil {
		return err
	}
	now, err := newField(a.settings, entries, t.Entrants)
	if err != nil {
		return err
	}
	meter := t.startStage(Playing, a.games())
	defer meter.stop()
	workers := cmp.Or(t.Workers, now.defaultWorkers())
	err = a.inOrder(ctx, workers, func(ctx context.Context, at *table, r dealRange) error {
		stored, err := a.archive.Batches(at.Table, r.first)
		for i := 0; err == nil && i < len(stored); i++ {
			if slices.ContainsFunc(stored[i].Charges, isOutOfTime) {
				meter.done.Add(int64(r.deals)) // no two runs are out of time at the same decision
				continue
			}
			j := a.job(at, r, stored[i].Leg)
			var bots []*engine.Bot
			for _, bot := range j.Bots {
				bots = append(bots, now.bots[slices.Index(a.bots, bot)])
			}
			err = j.Rerun(ctx, &stored[i], bots, &meter.done)
		}
		return err
	})
	for i := 0; err == nil && i < len(a.bots); i++ {
		err = comparePolicies(a.bots[i], now.bots[i], a.settings.Rules.Target)
	}
	return err
}

func isOutOfTime(charge results.Charge) bool { return charge.Kind == results.OutOfTime }

// retabulate returns the record's entries with the policies that the bots give now.
func (t Tournament) retabulate(ctx context.Context, record *results.Record) ([]results.Entry, error) {
	entries := slices.Clone(record.Entries)
	meter := t.startStage(Admitting, int64(len(entries)))
	defer meter.stop()
	workers := cmp.Or(t.Workers, runtime.GOMAXPROCS(0))
	return entries, forEach(ctx, workers, indexes(len(entries)), func(ctx context.Context, i int) error {
		defer meter.done.Add(1)
		entry := &entries[i]
		n := slices.IndexFunc(t.Entrants, func(e Entrant) bool { return e.Name == entry.Name })
		if n < 0 && entry.Mode != "" {
			return fmt.Errorf("the bot %q is not among the entrants", entry.Name)
		}
		if entry.Answers() == nil {
			return nil
		}
		return admit.Again(ctx, record.Settings, entry, t.Entrants[n].Launcher)
	})
}

// comparePolicies finds a difference that no recorded game came across.
func comparePolicies(was, is *engine.Bot, target int) error {
	switch {
	case was.Table != nil && (is.Table == nil || !bytes.Equal(was.Table.Bytes(), is.Table.Bytes())),
		was.Policy != nil && is.Table != nil:
		return engine.Discrepancyf(nil, "%s no longer gives the answers that the record has of it", was.Name)
	case was.Policy == nil || (is.Policy != nil && bytes.Equal(was.Policy.Bytes(), is.Policy.Bytes())):
		return nil
	case is.Policy == nil:
		return engine.Discrepancyf(nil, "%s gave its policy in the record, but now it faults", was.Name)
	}
	for n := range target * target * target {
		spot := solver.Spot{Score: n / target / target, Opponent: n / target % target, TurnTotal: n % target}
		if spot.Score+spot.TurnTotal < target && was.Policy.Action(spot) != is.Policy.Action(spot) {
			return engine.Discrepancyf(nil, "%s, with %d against %d and a turn total of %d, "+
				"chose to %v in its recorded policy, but now chooses to %v",
				was.Name, spot.Score, spot.Opponent, spot.TurnTotal, was.Policy.Action(spot), is.Policy.Action(spot))
		}
	}
	return engine.Discrepancyf(nil, "the recorded policy of %s has bits set that stand for no position", was.Name)
}
