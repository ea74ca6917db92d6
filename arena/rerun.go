package arena

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// Rerun plays the stored batches of an archive again, with the tournament's
// Entrants and the archive's settings. It returns a *Discrepancy for the first
// decision that differs, which names the bot.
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
	err = a.inOrder(ctx, cmp.Or(t.Workers, now.defaultWorkers()), func(ctx context.Context, at *table, r dealRange) error {
		stored, err := a.archive.Batches(at.Table, r.first)
		for i := 0; err == nil && i < len(stored); i++ {
			j, games := a.job(at, r, stored[i].Leg), &recordedGames{batch: &stored[i]}
			if _, err = j.check(ctx, &stored[i], games); err != nil {
				break
			}
			for seat, bot := range j.bots {
				j.bots[seat] = now.bots[slices.Index(a.bots, bot)]
			}
			j.expected = games
			_, err = j.play(ctx, &meter.done)
		}
		return err
	})
	for i := 0; err == nil && i < len(a.bots); i++ {
		err = comparePolicies(a.bots[i], now.bots[i], a.settings.Rules.Target)
	}
	return err
}

// retabulate returns the record's entries with the policies that the bots give now.
func (t Tournament) retabulate(ctx context.Context, record *results.Record) ([]results.Entry, error) {
	entries, settings := slices.Clone(record.Entries), record.Settings
	settings.Scoring = results.Exact // so that no bot is too slow for its table this time
	meter := t.startStage(Admitting, int64(len(entries)))
	defer meter.stop()
	return entries, forEach(ctx, cmp.Or(t.Workers, runtime.GOMAXPROCS(0)), indexes(len(entries)), func(ctx context.Context, i int) error {
		defer meter.done.Add(1)
		entry := &entries[i]
		n := slices.IndexFunc(t.Entrants, func(e Entrant) bool { return e.Name == entry.Name })
		if n < 0 && entry.Mode != "" {
			return fmt.Errorf("the bot %q is not among the entrants", entry.Name)
		}
		if entry.Policy == nil {
			return nil
		}
		entry.Policy = nil
		policy, _, err := audition{settings: settings, launcher: t.Entrants[n].Launcher}.tabulate(ctx)
		if err == nil {
			entry.Policy = policy.Bytes()
		}
		_, err = assignBlame(ctx, err) // a bot that faults is played live, which shows where
		return err
	})
}

// comparePolicies finds a difference that no recorded game came across.
func comparePolicies(was, is *contestant, target int) error {
	switch {
	case was.policy == nil || (is.policy != nil && bytes.Equal(was.policy.Bytes(), is.policy.Bytes())):
		return nil
	case is.policy == nil:
		return discrepancy(nil, "%s filled its table in the record, but now it faults", was.name)
	}
	for n := range target * target * target {
		spot := solver.Spot{Score: n / target / target, Opponent: n / target % target, TurnTotal: n % target}
		if spot.Score+spot.TurnTotal < target && was.policy.Action(spot) != is.policy.Action(spot) {
			return discrepancy(nil, "%s, with %d against %d and a turn total of %d, chose to %v in its recorded table, but now chooses to %v",
				was.name, spot.Score, spot.Opponent, spot.TurnTotal, was.policy.Action(spot), is.policy.Action(spot))
		}
	}
	return discrepancy(nil, "the recorded table of %s has bits set that stand for no position", was.name)
}

// recordedGames collects a batch's games from a replay.
type recordedGames struct {
	batch     *results.Batch
	decisions []bitLog // by game
}

func (*recordedGames) turnEnded(*game, *protocol.Event) {}

func (r *recordedGames) gameEnded(g *game) {
	r.decisions = append(r.decisions, bitLog{slices.Clone(g.decisions.bytes), g.decisions.length})
}

// faultAt returns the recorded fault of the game's mover at this point, or nil.
func (r *recordedGames) faultAt(g *game) *results.Fault {
	for _, charge := range r.batch.Charges {
		if charge.Deal == g.deal && charge.Seat == g.Seat() && slices.Contains(r.batch.Forfeits, results.Forfeit{Deal: g.deal, Seat: g.Seat(), Rolls: g.rolls}) {
			return &charge.Fault
		}
	}
	return nil
}

// compareWave checks a wave's answers against the record. Going wave by wave,
// not game by game, finds the cause and not an effect: one changed decision
// shifts the random numbers that the opponent uses in other games.
func (r *referee) compareWave() error {
	for _, s := range r.seats {
		for i, g := range s.games {
			was, is := "", "chooses to "+s.actions[i].String()
			recorded, fault := r.expected.decisions[g.deal-r.header.FirstDeal], r.expected.faultAt(g)
			blamed := slices.Index(s.blamed, g)
			switch {
			case blamed >= 0 && fault == nil:
				was, is = "did not fault", s.charges[len(s.charges)-len(s.blamed)+blamed].Message
			case fault != nil && blamed < 0:
				was = fault.Message
			case fault != nil || s.retired || g.decisions.length >= recorded.length:
			case recorded.at(g.decisions.length) != s.actions[i]:
				was = "chose to " + recorded.at(g.decisions.length).String()
			}
			if was != "" {
				return discrepancy(r.header.Table, "in game %d, at decision %d, %s %s, but now it %s",
					gameNumber(&r.header, g.deal), g.decisions.length+1, describeMover(s.name, g.Position()), was, is)
			}
		}
	}
	return nil
}

func describeMover(name string, p pig.Position) string {
	return fmt.Sprintf("%s (with %d against %v and a turn total of %d)", name, p.Score, p.Opponents, p.TurnTotal)
}
