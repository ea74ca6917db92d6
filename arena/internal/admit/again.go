package admit

import (
	"context"

	"github.com/pigarena/pigarena/arena/internal/engine"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/results"
)

// Again asks a bot anew for the Policy or the Table in its entry, however slow it is. One that faults gives neither.
func Again(ctx context.Context, settings results.Settings, entry *results.Entry, launcher engine.Launcher) error {
	defer engine.KeepToACore(true)()
	settings.Scoring = results.Exact
	a := candidate{settings: settings, launcher: launcher, clock: engine.StartClock(nil)}
	a.Key = TableKey(settings)
	defer a.clock.Stop()
	q := inquiry{candidate: a, found: entry.Found}
	if table, err := solver.ReadTable(settings.Rules, entry.Table); err == nil && entry.Found == results.OnChance {
		q.ignoresRolls = !table.ByRolls
	}
	wasPolicy := entry.Policy != nil
	entry.Policy, entry.Table = nil, nil
	err := patiently(func() (err error) {
		if entry.Found == "" {
			q.table, _, err = a.tabulate(ctx)
			return err
		}
		q.launcher = a.surviving()
		if err = q.renew(ctx, trialKey.BotSeed(0, 1, 0, 0)); err == nil {
			_, _, err = q.fill(ctx)
			q.second.Close()
		}
		return err
	})
	if q.table != nil && wasPolicy {
		a.keep(q.table, entry)
	} else if q.table != nil {
		entry.Table = q.table.Bytes()
	}
	_, err = engine.AssignBlame(ctx, err)
	return err
}
