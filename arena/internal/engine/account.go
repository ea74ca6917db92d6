package engine

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// Accounts keep the time of a tournament's bots.
type Accounts struct {
	clock  *Clock
	byName map[string]*Account
}

// OpenAccounts starts their clock, until Stop.
func OpenAccounts(settings results.Settings, launchers map[string]Launcher) Accounts {
	all := Accounts{byName: map[string]*Account{}}
	for name, launcher := range launchers {
		a := &Account{launcher: launcher, limits: settings.Limits, players: settings.Rules.Players}
		a.open, a.close = context.WithCancelCause(context.Background())
		all.byName[name] = a
	}
	all.clock = StartClock(func(step time.Duration) {
		for _, a := range all.byName {
			a.tick(step)
		}
	})
	for _, a := range all.byName {
		a.clock = all.clock
	}
	return all
}

// Stop ends the timing.
func (all Accounts) Stop() {
	if all.clock != nil {
		all.clock.Stop()
	}
}

// Of returns nil for a bot that has none.
func (all Accounts) Of(name string) *Account { return all.byName[name] }

// An Account is a Launcher that times one bot, and ends its tournament once it is out of time.
type Account struct {
	launcher Launcher
	limits   results.Limits
	players  int
	clock    *Clock
	open     context.Context // its cause is the fault with which the bot ran out of time
	close    context.CancelCauseFunc

	waits, spent                  atomic.Int64 // the calls that are waiting for the bot now, and the time of all so far
	answers, starts, wins, faults atomic.Int64
	// These are the time.Durations of finished calls.
	answering, starting, wasted atomic.Int64
}

func (a *Account) tick(step time.Duration) {
	waits := a.waits.Load()
	if waits == 0 {
		return
	}
	if a.spent.Add(waits * int64(step)); a.limits.Budget > 0 && a.Spent() > a.limits.Budget {
		a.close(&results.Fault{Kind: results.OutOfTime, Setting: "time-budget",
			Message: fmt.Sprintf("used up its time budget of %v", a.limits.Budget),
			Advice:  "remove any sleep and do less work per decision, or ask the organiser for more time"})
	}
}

// Spent is how long the arena has waited for the bot's processes, to start or to answer.
func (a *Account) Spent() time.Duration { return time.Duration(a.spent.Load()) }

// WithinBudget cuts a time down to what the bot has left.
func (a *Account) WithinBudget(wanted time.Duration) time.Duration {
	if a.limits.Budget == 0 {
		return wanted
	}
	return min(wanted, max(a.limits.Budget-a.Spent(), 0))
}

// Answers counts those that the bot has given.
func (a *Account) Answers() int64 { return a.answers.Load() }

// Pace returns the mean time of an answer, with what its faults have wasted, and that of a start.
func (a *Account) Pace() (perAnswer, perStart time.Duration) {
	if answers := a.answers.Load(); answers > 0 {
		perAnswer = time.Duration((a.answering.Load() + a.wasted.Load()) / answers)
	}
	return perAnswer, time.Duration(a.starting.Load() / max(a.starts.Load(), 1))
}

// Close puts the bot out of time, as it already was when the tournament was interrupted.
func (a *Account) Close() {
	a.close(&results.Fault{Kind: results.OutOfTime, Message: "had run out of time earlier"})
}

// Closed reports whether the bot is out of time.
func (a *Account) Closed() bool { return a.open.Err() != nil }

// judge ends the tournament of a hopeless bot. A bot loses only wins by forfeiting, so it is wins that earn time for
// faults: for each, about what a game may legally take. However dear they are, a few faults are never too many.
func (a *Account) judge() {
	const graceMoves, graceFaults, movesPerSeat = 5, 4, 10
	wasted := time.Duration(a.wasted.Load())
	earned := float64(a.wins.Load()) * float64(movesPerSeat*a.players) * float64(a.limits.MoveAverage)
	isOverdrawn := float64(wasted-a.limits.StartTimeout-graceMoves*a.limits.MoveTimeout) > earned
	if isOverdrawn && a.faults.Load() >= a.wins.Load()+graceFaults {
		a.close(&results.Fault{Kind: results.OutOfTime,
			Message: fmt.Sprintf("wasted %v on faults, with too few wins to go on", wasted.Round(100*time.Millisecond)),
			Advice:  "mend its other faults"})
	}
}

// wait times a call, and returns the bot's running out of time in place of whatever that did to the call.
func (a *Account) wait(call func() error) (time.Duration, error) {
	if a.Closed() {
		return 0, context.Cause(a.open)
	}
	began := a.clock.Now()
	a.waits.Add(1)
	err := call()
	a.waits.Add(-1)
	if endsPlayer(err) && a.Closed() {
		err = context.Cause(a.open)
	}
	return a.clock.Now() - began, err
}

func endsPlayer(err error) bool { return err != nil && !errors.As(err, new(results.Slips)) }

// Launch implements Launcher.
func (a *Account) Launch(ctx context.Context, hello protocol.Hello, limits results.Limits) (Player, error) {
	ctx, cancel := context.WithCancel(ctx)
	unhook := context.AfterFunc(a.open, cancel) // so that a long wave does not outlast the budget
	p := &timedPlayer{account: a, onlyTime: limits.MaxFaults == results.AnyFaults}
	p.release = func() { unhook(); cancel() }
	var err error
	p.startup, err = a.wait(func() (err error) {
		p.Player, err = a.launcher.Launch(ctx, hello, limits)
		return err
	})
	if err != nil {
		p.failed(0, err)
		p.release()
		return nil, err
	}
	a.starts.Add(1)
	a.starting.Add(int64(p.startup))
	return p, nil
}

type timedPlayer struct {
	Player
	account *Account
	startup time.Duration
	// onlyTime is set where no count bounds the faults, as one does in a trial.
	onlyTime bool
	release  func()
}

func (p *timedPlayer) Unwrap() Player { return p.Player }

func (p *timedPlayer) Decide(requests []protocol.Request, actions []pig.Action) error {
	spent, err := p.account.wait(func() error { return p.Player.Decide(requests, actions) })
	if endsPlayer(err) {
		p.failed(spent, err)
	} else {
		p.account.answers.Add(int64(len(requests)))
		p.account.answering.Add(int64(spent))
	}
	return err
}

// failed counts the player's start too, as the next must start anew.
func (p *timedPlayer) failed(spent time.Duration, err error) {
	if errors.As(err, new(*results.Fault)) && p.onlyTime {
		p.account.wasted.Add(int64(p.startup + spent))
	}
}

func (p *timedPlayer) Close() {
	p.Player.Close()
	p.release()
}
