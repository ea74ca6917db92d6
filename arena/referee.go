package arena

// The referee keeps a window of games in flight and advances them in waves. In
// a wave every game gets one decision, and each bot is asked all of its games at
// once. The order of a wave depends on the games alone: not on timing, and not
// on whether a seat answers from a table.

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

type referee struct {
	*job
	dealer   *dealer
	ledger   *ledger
	seats    []*seat
	watchers []*seat
	window   int
	inFlight []*game
	begun    int
	// ended holds games, by their place in the batch, until all before them have ended too.
	ended  []*game
	booked int
	spare  []*game
}

func (j *job) referee(ctx context.Context, finished *atomic.Int64) (*played, error) {
	r := j.newReferee(ctx)
	defer func() {
		for _, s := range r.seats {
			s.stop()
		}
	}()
	for r.booked < j.header.Deals {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if err := r.wave(ctx); err != nil {
			return nil, err
		}
		if count := r.book(); count > 0 {
			finished.Add(int64(count))
		}
	}
	batch := r.ledger.close()
	for _, s := range r.seats {
		batch.Charges = append(batch.Charges, s.charges...)
	}
	slices.SortStableFunc(batch.Charges, func(a, b results.Charge) int { return cmp.Compare(a.Deal, b.Deal) })
	return batch, nil
}

func (j *job) newReferee(ctx context.Context) *referee {
	r := &referee{job: j, dealer: j.newDealer(), ledger: newLedger(j.header), window: j.settings.Batching.Window, ended: make([]*game, j.header.Deals)}
	for i, bot := range j.bots {
		s := &seat{contestant: bot, index: i, job: j, actions: make([]pig.Action, r.window), scores: make([]int, 0, r.window*len(j.bots))}
		r.seats = append(r.seats, s)
		if bot.mode == protocol.Sequential {
			r.watchers = append(r.watchers, s)
		}
	}
	if len(r.watchers) > 0 {
		r.window = 1
		r.dealer.watch = func(g *game, e *protocol.Event) { r.announce(ctx, g, e) }
	}
	return r
}

func (r *referee) wave(ctx context.Context) error {
	for len(r.inFlight) < r.window && r.begun < r.header.Deals {
		r.begin(ctx)
	}
	for _, s := range r.seats {
		s.clearWave()
	}
	for _, g := range r.inFlight {
		r.seats[g.Seat()].enqueue(g)
	}
	faulted := false
	for _, s := range r.seats {
		if err := s.answerWave(ctx); err != nil {
			return err
		}
		faulted = faulted || len(s.blamed) > 0
	}
	if r.expected != nil {
		if err := r.compareWave(); err != nil {
			return err
		}
	}
	if faulted {
		r.enforce()
	}
	for _, s := range r.seats {
		for i, g := range s.games {
			if faulted && (g.Over() || g.TurnTotal() == 0) { // a drop-out has overtaken the request
				r.dealer.open(g)
				continue
			}
			if s.policy == nil {
				g.unforeseen.push(s.actions[i])
			}
			r.dealer.act(g, s.actions[i])
		}
	}
	r.inFlight = slices.DeleteFunc(r.inFlight, func(g *game) bool {
		if g.Over() {
			r.end(ctx, g)
		}
		return g.Over()
	})
	return nil
}

// enforce drops each seat from the games that it was blamed in, and retired seats from all.
func (r *referee) enforce() {
	for _, s := range r.seats {
		for _, g := range s.blamed {
			r.dealer.dropOut(g, s.index)
		}
	}
	for _, g := range r.inFlight {
		r.dropRetired(g)
	}
}

func (r *referee) dropRetired(g *game) {
	for _, s := range r.seats {
		if s.retired {
			r.dealer.dropOut(g, s.index)
		}
	}
}

func (r *referee) begin(ctx context.Context) {
	var g *game
	if last := len(r.spare) - 1; last >= 0 {
		g, r.spare = r.spare[last], r.spare[:last]
	} else {
		g = new(game)
	}
	r.dealer.reset(g, r.header.FirstDeal+r.begun)
	r.begun++
	for _, s := range r.watchers {
		if !s.retired {
			s.observe(ctx, &protocol.Event{Type: protocol.GameStart, Game: r.gameID(g), Seat: s.index})
		}
	}
	r.dropRetired(g)
	if r.dealer.open(g); g.Over() {
		r.end(ctx, g)
	} else {
		r.inFlight = append(r.inFlight, g)
	}
}

func (r *referee) end(ctx context.Context, g *game) {
	if len(r.watchers) > 0 {
		r.announce(ctx, g, &protocol.Event{Type: protocol.GameEnd, Winner: g.Winner(), Scores: g.Scores()})
	}
	r.ended[g.deal-r.header.FirstDeal] = g
}

func (r *referee) announce(ctx context.Context, g *game, event *protocol.Event) {
	event.Game = r.gameID(g)
	for _, s := range r.watchers {
		if !s.retired && !g.DroppedOut(s.index) {
			s.observe(ctx, event)
		}
	}
}

// book enters the ended games that are next in deal order, and returns how many.
func (r *referee) book() int {
	before := r.booked
	for ; r.booked < len(r.ended) && r.ended[r.booked] != nil; r.booked++ {
		g := r.ended[r.booked]
		r.ledger.book(g, g.Winner(), g.Scores())
		r.spare = append(r.spare, g)
	}
	return r.booked - before
}
