package engine

// The referee keeps a window of games in flight and advances them in waves. In a wave every game gets one decision, and
// each bot is asked all of its games at once. The order of a wave depends on the games alone: not on timing, and not on
// whether a seat answers from a policy.

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// narrowWindow follows a restart where faults are not counted: a bot that is asked about
// fewer games at once is asked fewer again, and a further fault is laid on the right one.
const narrowWindow = 16

type referee struct {
	*Job
	dealer   *dealer
	ledger   *ledger
	recorded bitLog
	seats    []*seat
	watchers []*seat
	mixed    bool // set if a seat has a policy, whose decisions are not recorded
	window   int
	inFlight []*game
	parked   []*game // begun, but left out when the window narrowed
	begun    int
	ended    []*game // by their place in the batch, until all before them have ended too
	booked   int
	spare    []*game
}

func (j *Job) referee(ctx context.Context, finished *atomic.Int64) (*Played, error) {
	r := j.newReferee(ctx)
	defer KeepToACore(r.window > 1)()
	defer func() {
		for _, s := range r.seats {
			s.stop()
		}
	}()
	defer func() {
		if r.booked < j.Header.Deals { // its games will be played again, if at all
			finished.Add(-int64(r.booked))
		}
	}()
	for r.booked < j.Header.Deals {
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
	batch.Decisions = r.recorded.bytes
	for _, s := range r.seats {
		batch.Charges, batch.Asked = append(batch.Charges, s.charges...), append(batch.Asked, s.asked)
	}
	slices.SortStableFunc(batch.Charges, func(a, b results.Charge) int { return cmp.Compare(a.Deal, b.Deal) })
	return batch, nil
}

func (j *Job) newReferee(ctx context.Context) *referee {
	r := &referee{Job: j, dealer: j.newDealer(), ledger: j.newLedger(), ended: make([]*game, j.Header.Deals)}
	r.window = min(j.Settings.Batching.Window, j.Header.Deals)
	if slices.ContainsFunc(j.Bots, func(bot *Bot) bool { return bot.Mode == protocol.Sequential }) {
		r.window = 1
		r.dealer.watch = func(g *game, e *protocol.Event) { r.announce(ctx, g, e) }
	}
	for i := range j.Bots {
		s := j.newSeat(i, r.window)
		r.seats = append(r.seats, s)
		r.mixed = r.mixed || s.Policy != nil
		if s.Mode == protocol.Sequential {
			r.watchers = append(r.watchers, s)
		}
	}
	return r
}

func (r *referee) wave(ctx context.Context) error {
	for len(r.inFlight) < r.window && len(r.parked) > 0 {
		g := r.parked[0]
		r.parked = r.parked[1:]
		r.enter(ctx, g)
	}
	for len(r.inFlight) < r.window && r.begun < r.Header.Deals {
		r.begin(ctx)
	}
	faulted := false
	for _, s := range r.seats {
		if err := s.answerWave(ctx); err != nil {
			return err
		}
		faulted = faulted || len(s.blamed) > 0
		if s.strikes > 0 && !s.retired && r.Settings.Limits.MaxFaults == results.AnyFaults {
			r.window = min(r.window, narrowWindow)
		}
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
		s.games, s.blamed = s.games[:0], s.blamed[:0]
	}
	// One pass both moves a game and queues its next request, while it is in the cache.
	asked := r.inFlight
	r.inFlight = r.inFlight[:0]
	for _, g := range asked {
		if faulted && (g.Over() || g.TurnTotal() == 0) { // a drop-out has overtaken the request
			r.dealer.open(g)
		} else {
			s := r.seats[g.asked]
			if r.mixed && s.Policy == nil {
				g.unforeseen.push(s.actions[g.slot])
			}
			r.dealer.act(g, s.actions[g.slot])
		}
		r.carryOn(ctx, g)
	}
	return nil
}

// carryOn keeps a game in flight, unless it is over.
func (r *referee) carryOn(ctx context.Context, g *game) {
	if g.Over() {
		r.end(ctx, g)
		return
	}
	if len(r.inFlight) == r.window {
		r.parked = append(r.parked, g)
		return
	}
	r.inFlight = append(r.inFlight, g)
	r.seats[g.Seat()].enqueue(g)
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
	r.dealer.reset(g, r.Header.FirstDeal+r.begun)
	r.begun++
	for _, s := range r.watchers {
		if !s.retired {
			s.observe(ctx, &protocol.Event{Type: protocol.GameStart, Game: r.gameID(g), Seat: s.index})
		}
	}
	r.enter(ctx, g)
}

// enter puts a game in flight, without the seats that have retired.
func (r *referee) enter(ctx context.Context, g *game) {
	r.dropRetired(g)
	r.dealer.open(g)
	r.carryOn(ctx, g)
}

func (r *referee) end(ctx context.Context, g *game) {
	if len(r.watchers) > 0 {
		r.announce(ctx, g, &protocol.Event{Type: protocol.GameEnd, Winner: g.Winner(), Scores: g.Scores()})
	}
	if winner := g.Winner(); winner != pig.Nobody && r.Bots[winner].Account != nil {
		r.Bots[winner].Account.wins.Add(1)
	}
	r.ended[g.deal-r.Header.FirstDeal] = g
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
		if r.mixed {
			r.recorded.extend(&g.unforeseen)
		} else {
			r.recorded.extend(&g.decisions)
		}
		r.spare = append(r.spare, g)
	}
	return r.booked - before
}
