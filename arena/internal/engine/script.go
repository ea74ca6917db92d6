package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A script asks no bot: seats with a policy follow it, and the rest comes from a recorded batch, which may be damaged.
type script struct {
	*Job
	dealer    *dealer
	decisions bitLog
	used      int
	forfeits  []results.Forfeit
	ledger    *ledger
	fast      *fastDice // set if games without a forfeit can take the fast path
}

// A spectator follows a replay. It must not keep what it is given.
type spectator struct {
	turnEnded func(*game, *protocol.Event) // may be nil
	gameEnded func(*game)
}

var errDecisionsRunOut = errors.New("the decisions run out")

// replay derives a batch anew from its recorded decisions and forfeits.
func (j *Job) replay(ctx context.Context, recorded *results.Batch, watcher *spectator) (*Played, error) {
	s := script{Job: j, dealer: j.newDealer(), ledger: j.newLedger(), forfeits: recorded.Forfeits}
	s.decisions = bitLog{recorded.Decisions, 8 * len(recorded.Decisions)}
	if watcher == nil && j.hasFastPath(&s.dealer.cup) {
		s.fast = j.newFastDice(&s.dealer.cup)
	} else if watcher == nil && j.Settings.Rules.Players == 2 {
		s.dealer.ahead = newLookahead(&s.dealer.cup, j.Key)
	}
	if watcher != nil {
		s.dealer.watch = watcher.turnEnded
	}
	g := new(game)
	for deal := j.Header.FirstDeal; deal < j.Header.FirstDeal+j.Header.Deals; deal++ {
		if deal%64 == 0 && ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if err := s.playGame(g, deal); err != nil {
			return nil, fmt.Errorf("%w in game %d", err, GameNumber(&j.Header, deal))
		}
		if watcher != nil {
			watcher.gameEnded(g)
		}
	}
	batch := s.ledger.close()
	batch.Decisions, batch.Charges = recorded.Decisions, recorded.Charges
	switch spare := s.decisions.length - s.used; {
	case len(s.forfeits) > 0:
		return nil, fmt.Errorf("a forfeit does not fit game %d", GameNumber(&j.Header, s.forfeits[0].Deal))
	case spare >= 8 || (spare > 0 && recorded.Decisions[len(recorded.Decisions)-1]>>(8-spare) != 0):
		return nil, errors.New("decisions are left over after the last game")
	}
	return batch, nil
}

// playGame plays a deal and books it.
func (s *script) playGame(g *game, deal int) error {
	if s.fast != nil && (len(s.forfeits) == 0 || s.forfeits[0].Deal != deal) && s.playFast(g, deal) {
		return nil
	}
	s.dealer.reset(g, deal)
	for !g.Over() {
		if len(s.forfeits) > 0 && s.dropOut(g) {
			continue
		}
		if g.TurnTotal() == 0 {
			s.dealer.open(g)
			continue
		}
		var action pig.Action
		switch policy := s.Bots[g.Seat()].Policy; {
		case policy != nil && len(s.forfeits) == 0 && !s.dealer.rules.FinalRound:
			at := g.spot()
			s.dealer.finishTurn(g, policy.From(at.Score, at.Opponent))
			continue
		case policy != nil:
			action = policy.Action(g.spot())
		case s.imagined:
			answer := s.fromTable(g)
			if answer == solver.Errs {
				s.dealer.dropOut(g, g.Seat())
				continue
			}
			action = pig.Action(answer)
		case s.used < s.decisions.length:
			action = s.decisions.at(s.used)
			s.used++
		default:
			return errDecisionsRunOut
		}
		s.dealer.act(g, action)
	}
	s.ledger.book(g, g.Winner(), g.Scores())
	return nil
}

// fromTable takes a random bot's samples in turn.
func (s *script) fromTable(g *game) solver.Answer {
	table := s.Bots[g.Seat()].Table
	return table.Answer(solver.Question{Spot: g.spot(), Rolls: g.Position().Rolls}, (g.deal+g.Lap())%table.Samples)
}

// dropOut plays the next forfeit if it is due.
func (s *script) dropOut(g *game) bool {
	next := s.forfeits[0]
	due := next.Deal == g.deal && next.Rolls == g.rolls
	if !due || next.Seat < 0 || next.Seat >= len(s.Bots) || g.DroppedOut(next.Seat) {
		return false
	}
	s.forfeits = s.forfeits[1:]
	s.dealer.dropOut(g, next.Seat)
	return true
}

// GameNumber counts a table's games from 1, with the legs of a deal side by side.
func GameNumber(batch *results.Batch, deal int) int { return deal*len(batch.Table) + batch.Leg + 1 }

// A Discrepancy is a stored fact that the seed and the decisions do not bear out.
type Discrepancy struct {
	Table   []string // empty for a fact about the whole tournament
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

func (j *Job) check(ctx context.Context, stored *results.Batch, watcher *spectator) (*Played, error) {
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
	if err := j.checkFaults(stored); err != nil {
		return nil, problem("%v", err)
	}
	return batch, nil
}

// checkFaults says how a batch's faults and forfeits fail to account for each other, if they do.
func (j *Job) checkFaults(batch *results.Batch) error {
	forfeited := map[[2]int]bool{}
	for _, f := range batch.Forfeits {
		forfeited[[2]int{f.Deal, f.Seat}] = true
	}
	strikes, retired := make([]Strikes, len(j.Bots)), make([]bool, len(j.Bots))
	for _, c := range batch.Charges {
		if !forfeited[[2]int{c.Deal, c.Seat}] {
			return fmt.Errorf("a fault is recorded in game %d, which that bot did not forfeit",
				GameNumber(batch, c.Deal))
		}
		delete(forfeited, [2]int{c.Deal, c.Seat})
		retired[c.Seat] = strikes[c.Seat].Add(j.Settings.Limits, c.Kind) || retired[c.Seat]
	}
	for _, f := range batch.Forfeits {
		if bot := j.Bots[f.Seat]; bot.Policy != nil || (forfeited[[2]int{f.Deal, f.Seat}] && !retired[f.Seat]) {
			return fmt.Errorf("no fault accounts for the forfeit of %s in game %d", bot.Name, GameNumber(batch, f.Deal))
		}
	}
	return nil
}

// DescribeBatch names a batch within its table.
func DescribeBatch(b *results.Batch) string {
	return fmt.Sprintf("the batch of deals %d to %d, leg %d", b.FirstDeal, b.FirstDeal+b.Deals-1, b.Leg)
}
