package arena

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/pigarena/pigarena/arena/internal/engine"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// ErrNoSuchGame reports a bot, table or game that a record does not have.
var ErrNoSuchGame = errors.New("no such game")

// A Replay is one game, roll by roll.
type Replay struct {
	// Number counts the table's games from 1. The legs of a deal are side by side.
	Number int
	// Seats names the bots, starting with the one that moves first.
	Seats []string
	// Turns are the game's turn_end events.
	Turns []protocol.Event
	// Scores are the final ones, by seat, and Winner is a seat or pig.Nobody.
	Scores   []int
	Winner   int
	Forfeits []Forfeit
	// Unplayed marks a game of a pairing that was computed: the seed gives it, but it did not count.
	Unplayed bool
	// Asked has, by turn, how many decisions the player made. A hold that wins outright is none.
	Asked []int
}

// A Decision is a choice that a player made.
type Decision struct {
	Turn int // an index into the game's Turns
	// Scores are by seat, and must not be changed.
	Scores           []int
	TurnTotal, Rolls int
	Action           pig.Action
}

// Decisions yields all players' in the order of play.
func (r *Replay) Decisions(rules pig.Rules) iter.Seq[Decision] {
	return func(yield func(Decision) bool) {
		scores := make([]int, len(r.Seats))
		for n, turn := range r.Turns {
			d := Decision{Turn: n, Scores: scores}
			for left := r.Asked[n]; left > 0; {
				throw := rules.Throw(turn.Dice[d.Rolls])
				d.TurnTotal, d.Rolls = d.TurnTotal+int(throw.Points), d.Rolls+1
				if throw.Again {
					continue
				}
				d.Action, left = pig.HoldIf(d.Rolls == len(turn.Dice)), left-1
				if !yield(d) {
					return
				}
			}
			scores = turn.Scores
		}
	}
}

// A Forfeit is a bot's dropping out of a game.
type Forfeit struct {
	Table []string
	Game  int
	Bot   string
	// Fault is the cause. If Inherited, it was in another game, and cost the bot the rest of the batch.
	Fault     results.Fault
	Inherited bool
}

// A Replayer shows the games of a stored tournament. It runs no bot, and is safe for concurrent use.
type Replayer struct {
	audit       *audit
	tablesByBot func() map[string][]*table
}

// NewReplayer reads the tournament as far as it has been played.
func NewReplayer(archive Archive) (*Replayer, error) {
	a, err := openAudit(archive)
	if err != nil {
		return nil, err
	}
	return &Replayer{a, sync.OnceValue(func() map[string][]*table {
		byBot := map[string][]*table{}
		for i := range a.all {
			for _, bot := range a.all[i].Table {
				byBot[bot] = append(byBot[bot], &a.all[i])
			}
		}
		return byBot
	})}, nil
}

// Game returns one game of the table of the given bots, in any order.
func (r *Replayer) Game(ctx context.Context, bots []string, number int) (*Replay, error) {
	t, err := r.table(bots)
	if err != nil {
		return nil, err
	}
	deal, leg, last := (number-1)/len(bots), (number-1)%len(bots), r.audit.settings.Deals()*len(bots)
	for deals := range dealRanges(&r.audit.settings) {
		if number < 1 || deal >= deals.first+deals.deals {
			continue
		}
		var found *Replay
		err := r.watch(ctx, t, deals, leg, func(n int) bool { return n == number }, func(game *Replay) { found = game })
		if err == nil && found == nil {
			err = fmt.Errorf("%w: game %d has not been played yet", ErrNoSuchGame, number)
		}
		return found, err
	}
	return nil, fmt.Errorf("%w: this table's games are numbered 1 to %d", ErrNoSuchGame, last)
}

// Games calls visit with each game of a table, batch by batch.
func (r *Replayer) Games(ctx context.Context, bots []string, visit func(*Replay)) error {
	t, err := r.table(bots)
	for deals := range dealRanges(&r.audit.settings) {
		for leg := 0; err == nil && leg < len(bots); leg++ {
			err = r.watch(ctx, t, deals, leg, func(int) bool { return true }, visit)
		}
	}
	return err
}

// Forfeits lists the games that a bot dropped out of, by table and game.
func (r *Replayer) Forfeits(bot string) ([]Forfeit, error) {
	if err := r.checkBot(bot); err != nil {
		return nil, err
	}
	var forfeits []Forfeit
	for _, t := range r.tablesByBot()[bot] {
		for deals := range dealRanges(&r.audit.settings) {
			stored, err := r.audit.archive.Batches(t.Table, deals.first)
			if err != nil {
				return nil, err
			}
			for i := range stored {
				for _, forfeit := range stored[i].Forfeits {
					if explained := explain(&stored[i], forfeit); explained.Bot == bot {
						forfeits = append(forfeits, explained)
					}
				}
			}
		}
	}
	slices.SortFunc(forfeits, func(a, b Forfeit) int { return cmp.Or(slices.Compare(a.Table, b.Table), a.Game-b.Game) })
	return forfeits, nil
}

func explain(batch *results.Batch, forfeit results.Forfeit) Forfeit {
	f := Forfeit{Table: batch.Table, Game: engine.GameNumber(batch, forfeit.Deal),
		Bot: batch.Table[batch.Seats[forfeit.Seat]], Inherited: true}
	for _, charge := range batch.Charges {
		own, retires := charge.Deal == forfeit.Deal, charge.Kind != results.Raised
		if charge.Seat == forfeit.Seat && f.Inherited && (own || (retires && !f.Fault.Kind.EndsBatch())) {
			f.Fault, f.Inherited = charge.Fault, !own
		}
	}
	return f
}

func (r *Replayer) checkBot(name string) error {
	switch entry := r.audit.record.Entry(name); {
	case entry == nil:
		return fmt.Errorf("%w: the record has no bot %q", ErrNoSuchGame, name)
	case entry.Excluded != "":
		return fmt.Errorf("%w: %s was excluded before play: it %s", ErrNoSuchGame, name, entry.Notice().Message)
	}
	return nil
}

func (r *Replayer) table(bots []string) (*table, error) {
	for _, name := range bots {
		if err := r.checkBot(name); err != nil {
			return nil, err
		}
	}
	t := r.audit.table(slices.Sorted(slices.Values(bots)))
	if t == nil {
		return nil, fmt.Errorf("%w: no table seats exactly %s; each has %d different bots",
			ErrNoSuchGame, strings.Join(bots, ", "), r.audit.settings.Rules.Players)
	}
	return t, nil
}

// watch replays a batch, if it has been played, and shows the wanted games.
func (r *Replayer) watch(ctx context.Context, t *table, deals dealRange, leg int,
	wanted func(int) bool, visit func(*Replay)) error {
	j := r.audit.job(t, deals, leg)
	var stored *results.Batch
	if r.audit.unsolved(t) {
		legs, err := r.audit.archive.Batches(t.Table, deals.first)
		if stored = findLeg(legs, leg); stored == nil || err != nil {
			return err
		}
	} else if !r.audit.solvable(t) {
		return engine.Discrepancyf(t.Table, "an exact result is recorded for a pairing that must be played")
	}
	return j.Watch(ctx, stored, wanted, func(game engine.Transcript) {
		replay := &Replay{Number: game.Number, Turns: game.Turns, Scores: game.Scores,
			Winner: game.Winner, Unplayed: stored == nil, Asked: game.Asked}
		for _, bot := range j.Bots {
			replay.Seats = append(replay.Seats, bot.Name)
		}
		for _, forfeit := range game.Forfeits {
			if stored != nil {
				replay.Forfeits = append(replay.Forfeits, explain(stored, forfeit))
				continue
			}
			fault := results.Fault{Kind: results.Raised, Message: "errs in this position, by its table"}
			replay.Forfeits = append(replay.Forfeits,
				Forfeit{Table: t.Table, Game: game.Number, Bot: j.Bots[forfeit.Seat].Name, Fault: fault})
		}
		visit(replay)
	})
}
