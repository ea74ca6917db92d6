// Package admit tries each bot alone before play, on dice that are the same in every tournament. So how
// a bot is admitted depends neither on the seed nor on the field, though the seed draws a random bot's table.
package admit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/pigarena/pigarena/arena/internal/engine"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

const (
	trialGames     = 10  // how many games a bot has to finish one
	muteTrialGames = 3   // fewer for a bot that never answers: each may cost a timeout
	trialDeals     = 100 // bounds the search for games that ask the bot anything, which at a tiny target none may
)

var trialKey = engine.KeyOf("trial", nil)

// usualHold is a turn total at which a plain bot might hold. Those of the built-in variants are part of their editions.
func usualHold(rules pig.Rules) int {
	if rules.House != nil {
		return rules.BreakEven()
	}
	return 20
}

// houseOpponent returns the opponent of trial games.
func houseOpponent(rules pig.Rules) *engine.Bot {
	holdsAt := usualHold(rules)
	return &engine.Bot{Mode: protocol.Pure, Launcher: engine.Local(protocol.PureBot(
		func(p pig.Position) pig.Action { return pig.HoldIf(p.TurnTotal >= holdsAt) }))}
}

// Options concern a bot's table.
type Options struct {
	// Key draws the samples of a random bot's, and should be TableKey's.
	Key engine.Key
	// PrefersGames is arena.Tournament's.
	PrefersGames bool
	// Expect, if set, is given a way to estimate how many more answers are needed, if the bot cannot be spared them.
	Expect func(answers func() int)
}

// A candidate is a bot being tried.
type candidate struct {
	settings results.Settings
	launcher engine.Launcher
	clock    *engine.Clock
	Options
	tried    []answer // its answers in its trial
	isSpared bool     // a table is welcome, but only if it comes quickly
}

// TableKey is the same for every bot, so that copies of a random one get the same table.
func TableKey(settings results.Settings) engine.Key { return engine.KeyOf(settings.Seed, nil) }

// Bot settles in the entry how its bot is played, or that it is not.
func Bot(ctx context.Context, settings results.Settings, entry *results.Entry, bot engine.Launcher, o Options) error {
	leaveCore := sync.OnceFunc(engine.KeepToACore(true))
	defer leaveCore()
	settings.Limits.MaxFaults = 1
	a := candidate{settings: settings, launcher: bot, clock: engine.StartClock(nil), Options: o}
	defer a.clock.Stop()
	player, err := a.launch(ctx, trialKey.BotSeed(0, 0, 0, 0))
	if engine.IsLocal(player) { // it takes turns with no process, and would only wait for its core
		leaveCore()
	}
	var lent *lender
	tape := &recorder{launcher: bot, ready: player}
	if err == nil && player.Mode() == protocol.Auto {
		lent = &lender{bot, player}
		defer lent.close()
		tape = &recorder{launcher: lent}
	} else if err == nil {
		defer player.Close()
	}
	if err == nil {
		err = a.trial(ctx, tape, player.Mode())
	}
	if err != nil {
		fault, err := engine.AssignBlame(ctx, err)
		if fault != nil {
			entry.Explain(fault.Notice(results.Excluded, entry.Name))
		}
		return err
	}
	a.tried = tape.answers
	if mode := player.Mode(); mode != protocol.Sequential &&
		(mode != protocol.Interleaved || (a.reduces() && !a.PrefersGames)) {
		readsRolls := mode != protocol.Pure && engine.Ignored(player)&protocol.RollsColumn == 0
		a.expect(solver.Shape{Samples: 1, ByRolls: readsRolls})
	}
	switch entry.Mode = player.Mode(); entry.Mode {
	case protocol.Auto:
		return a.investigate(ctx, entry, lent)
	case protocol.Pure:
		return a.testPromise(ctx, entry)
	case protocol.Interleaved:
		return a.reduce(ctx, entry)
	default: // it is told of every turn, and no inquiry could show that it makes nothing of any of them
		return nil
	}
}

// samples reports whether a random bot's table is of use.
func (a candidate) samples() bool { return a.settings.Scoring == results.Exact && !a.PrefersGames }

func (a candidate) launch(ctx context.Context, seed int) (engine.Player, error) {
	return a.launcher.Launch(ctx, a.settings.Hello(seed), a.settings.Limits)
}

// patiently asks once more if a line of many positions has timed out, since the bot then gets shorter ones.
func patiently(ask func() error) error {
	err := ask()
	if fault, ok := errors.AsType[*results.Fault](err); ok && fault.Shared {
		return ask()
	}
	return err
}

// trial plays games until one has no fault. Otherwise it returns the fault for which the bot is excluded.
func (a candidate) trial(ctx context.Context, tape *recorder, mode protocol.Mode) error {
	var fault results.Fault
	games := 0
	mute := func() bool { return games >= muteTrialGames && len(tape.answers) == 0 }
	for deal := 0; games < trialGames && !mute() && !fault.Kind.EndsBatch(); deal++ {
		answered := len(tape.answers)
		batch, err := a.playHouse(ctx, tape, mode, deal, 1)
		switch {
		case err != nil:
			return err
		case len(batch.Charges) > 0:
			fault = batch.Charges[0].Fault
			games++
		case len(tape.answers) > answered || deal >= trialDeals:
			return nil
		}
	}
	if games > 1 {
		fault.Message = fmt.Sprintf("faulted in each of %d trial games: it %s", games, fault.Message)
	}
	return &fault
}

// playHouse plays the bot against the houseOpponent, from a seat that varies with firstDeal.
func (a candidate) playHouse(ctx context.Context, launcher engine.Launcher, mode protocol.Mode,
	firstDeal, deals int) (*engine.Played, error) {
	seats := a.settings.Rules.Players
	j := engine.Job{Settings: &a.settings, Key: trialKey, Header: results.Batch{
		Table: make([]string, seats), FirstDeal: firstDeal, Deals: deals, Seats: engine.Seating(trialKey, seats, 0, 0),
	}}
	j.Bots = slices.Repeat([]*engine.Bot{houseOpponent(a.settings.Rules)}, seats)
	j.Bots[firstDeal%seats] = &engine.Bot{Launcher: launcher, Mode: mode}
	return j.Play(ctx, new(atomic.Int64))
}

// AnswersPerGame returns how many decisions a game asks of a bot that holds at the usual total.
func AnswersPerGame(ctx context.Context, settings results.Settings) (float64, error) {
	const deals = 32
	plain := houseOpponent(settings.Rules).Launcher
	batch, err := candidate{settings: settings}.playHouse(ctx, plain, protocol.Pure, 0, deals)
	if err != nil {
		return 0, err
	}
	return float64(batch.Asked[0]) / deals, nil
}

// An answer is a bot's action in a position.
type answer struct {
	position pig.Position
	action   pig.Action
}

// A recorder is a Launcher for one seat that keeps the bot's answers.
type recorder struct {
	launcher engine.Launcher
	ready    engine.Player // if set, serves as the first launch
	answers  []answer
}

func (r *recorder) Launch(ctx context.Context, h protocol.Hello, limits results.Limits) (_ engine.Player, err error) {
	player := r.ready
	r.ready = nil
	if player == nil {
		if player, err = r.launcher.Launch(ctx, h, limits); err != nil {
			return nil, err
		}
	}
	return recordedPlayer{player, r}, nil
}

type recordedPlayer struct {
	engine.Player
	tape *recorder
}

func (p recordedPlayer) Decide(requests []protocol.Request, actions []pig.Action) error {
	const maxAnswers = 1 << 16
	err := p.Player.Decide(requests, actions)
	for i := 0; err == nil && i < len(requests) && len(p.tape.answers) < maxAnswers; i++ {
		position := requests[i].Position
		position.Opponents = append([]int(nil), position.Opponents...)
		p.tape.answers = append(p.tape.answers, answer{position, actions[i]})
	}
	return err
}
