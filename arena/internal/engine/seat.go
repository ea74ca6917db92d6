package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A seat keeps a bot playing through one batch: it starts and restarts it, and decides which game each fault costs.
type seat struct {
	*Bot
	index     int
	job       *Job
	player    Player
	unstarted error // a failure to start that no request has been blamed for yet
	launches  int
	asked     int
	charges   []results.Charge
	strikes   Strikes
	retired   bool // set once the bot has forfeited the rest of the batch

	// The current wave. There is room for a request and an action for each of the games.
	games    []*game
	requests []protocol.Request
	actions  []pig.Action
	blamed   []*game
}

func (j *Job) newSeat(index, window int) *seat {
	s := &seat{Bot: j.Bots[index], index: index, job: j}
	s.games, s.actions = make([]*game, 0, window), make([]pig.Action, window)
	if s.Policy == nil {
		s.requests = NewRequests(window, j.Settings.Rules)
	}
	return s
}

// NewRequests returns requests to fill in place, with their Opponents side by side.
func NewRequests(count int, rules pig.Rules) []protocol.Request {
	requests, each := make([]protocol.Request, count), rules.Players-1
	opponents := make([]int, count*each)
	for i := range requests {
		requests[i].Opponents = opponents[i*each : (i+1)*each : (i+1)*each]
	}
	return requests
}

// enqueue puts a game into the next wave.
func (s *seat) enqueue(g *game) {
	g.asked, g.slot = s.index, len(s.games)
	if s.Policy == nil {
		request := &s.requests[g.slot]
		request.Game = s.job.gameID(g)
		g.ReadPosition(&request.Position)
	}
	s.games = append(s.games, g)
}

// answerWave sets an action for each of the wave's games that is not blamed.
func (s *seat) answerWave(ctx context.Context) error {
	if s.Policy != nil {
		for i, g := range s.games {
			s.actions[i] = s.Policy.Action(g.spot())
		}
		return nil
	}
	if len(s.games) == 0 {
		return nil
	}
	inFlight := len(s.games)
	s.asked += inFlight
	s.start(ctx)
	if s.unstarted != nil {
		inFlight = 0
	}
	fault, err := s.ask(ctx, 0, len(s.games))
	if fault == nil {
		return err
	}
	// How far the bot had got depends on how the pipe cut up its replies, so
	// ask again, one request at a time, to see which one it fails on.
	next, explained := 0, fault.Shared
	if inFlight <= 1 || fault.Kind.EndsBatch() {
		s.blame(0, fault)
		s.holdAgainst(true)
		next, explained = 1, true
	}
	for i := next; i < len(s.games) && !s.retired; i++ {
		again, err := s.ask(ctx, i, i+1)
		if err != nil {
			return err
		}
		if again != nil {
			s.blame(i, again)
			s.holdAgainst(len(s.games) <= narrowWindow || 4*len(s.blamed) > i+1)
			explained = true
		}
	}
	spared := slices.IndexFunc(s.games, func(g *game) bool { return !slices.Contains(s.blamed, g) })
	if !explained && spared >= 0 {
		s.blame(spared, fault)
		s.holdAgainst(len(s.games) <= narrowWindow)
	}
	return nil
}

// holdAgainst counts a fault towards the bot's being hopeless, if it is telling. In a wide
// wave a few are not: they come long before the wins of the games that they are few among.
func (s *seat) holdAgainst(isTelling bool) {
	if isTelling && s.Account != nil {
		s.Account.faults.Add(1)
		s.Account.judge()
	}
}

// ask blames slips itself. It returns either a fault that has ended the player, or the arena's error.
func (s *seat) ask(ctx context.Context, from, to int) (*results.Fault, error) {
	s.start(ctx)
	err := s.unstarted
	if err == nil {
		err = s.player.Decide(s.requests[from:to], s.actions[from:to])
	}
	if err == nil {
		return nil, nil
	}
	if slips, ok := errors.AsType[results.Slips](err); ok {
		for _, slip := range slips {
			s.blame(from+slip.Request, slip.Fault)
		}
		return nil, nil
	}
	s.stop()
	return AssignBlame(ctx, err)
}

// AssignBlame sorts an error. Once the run is cancelled, nothing is a bot's fault.
func AssignBlame(ctx context.Context, err error) (*results.Fault, error) {
	if err == nil {
		return nil, nil
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if fault, ok := errors.AsType[*results.Fault](err); ok {
		return fault, nil
	}
	return nil, err
}

func (s *seat) blame(request int, fault *results.Fault) {
	g := s.games[request]
	s.blamed = append(s.blamed, g)
	charge := results.Charge{Deal: g.deal, Seat: s.index, Fault: *fault}
	if len(s.charges) >= quotedFaults && !fault.Kind.EndsBatch() {
		charge.Output, charge.Advice = "", ""
	}
	s.charges = append(s.charges, charge)
	s.retired = s.strikes.Add(s.job.Settings.Limits, fault.Kind) || s.retired
}

// quotedFaults bounds the traces that a batch keeps of a bot, which may err in every game.
const quotedFaults = 20

// Strikes counts a seat's faults in one batch against the limit.
type Strikes int

// Add counts a fault, and reports whether it costs the seat the rest of the batch.
func (s *Strikes) Add(limits results.Limits, kind results.FaultKind) (retires bool) {
	if kind == results.Raised {
		return false
	}
	*s++
	return kind.EndsBatch() || (limits.MaxFaults != results.AnyFaults && int(*s) >= limits.MaxFaults)
}

func (s *seat) observe(ctx context.Context, event *protocol.Event) {
	s.start(ctx)
	if s.unstarted == nil {
		s.player.Observe(event)
	}
}

func (s *seat) start(ctx context.Context) {
	if s.player != nil || s.unstarted != nil {
		return
	}
	j := s.job
	hello := j.Settings.Hello(j.Key.BotSeed(j.Header.FirstDeal, j.Header.Leg, s.index, s.launches))
	s.launches++
	if player, err := s.Launcher.Launch(ctx, hello, j.Settings.Limits); err != nil {
		s.unstarted = err
	} else {
		s.player = player
	}
}

func (s *seat) stop() {
	if s.player != nil {
		s.player.Close()
	}
	s.player, s.unstarted = nil, nil
}
