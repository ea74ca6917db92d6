package arena

// Before play each bot is tried alone, on dice that are the same in every
// tournament. So how it is admitted depends neither on the seed nor on the field.

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

const (
	// trialGames is how many games a bot has to finish one.
	trialGames = 10
	// muteTrialGames is fewer, for a bot that never answers: each may cost a timeout.
	muteTrialGames = 3
	// trialDeals bounds the search for games that ask the bot anything, which at a tiny target none may.
	trialDeals = 100
)

var trialKey = keyOf("trial", nil)

// sparring is the opponent of trial games.
var sparring = &contestant{mode: protocol.Pure, launcher: localLauncher(protocol.PureBot(func(p pig.Position) pig.Action {
	return pig.HoldIf(p.TurnTotal >= 20)
}))}

type audition struct {
	settings results.Settings
	launcher Launcher
	// slow, if set, is called if the bot must be tabulated though that will take long.
	slow func()
}

// admit settles how a bot is played, or that it is not.
func admit(ctx context.Context, settings results.Settings, entrant Entrant, slow func()) (results.Entry, error) {
	defer keepToACore(true)()
	entry := results.Entry{Name: entrant.Name, Source: entrant.Source}
	settings.Limits.MaxFaults = 1
	a := audition{settings, entrant.Launcher, slow}

	player, err := a.launch(ctx, trialKey.botSeed(0, 0, 0, 0))
	fault, err := assignBlame(ctx, err)
	if fault != nil {
		entry.Excluded = fault.Error()
	}
	if fault != nil || err != nil {
		return entry, err
	}
	defer player.Close()
	if entry.Excluded, err = a.trial(ctx, player); entry.Excluded != "" || err != nil {
		return entry, err
	}
	if entry.Mode = player.Mode(); entry.Mode == protocol.Pure {
		err = a.testPromise(ctx, &entry)
	}
	return entry, err
}

func (a audition) launch(ctx context.Context, seed int) (Player, error) {
	return a.launcher.Launch(ctx, protocol.Hello{Rules: a.settings.Rules, Seed: seed}, a.settings.Limits)
}

// trial plays games until one has no fault. Otherwise it returns why the bot is excluded.
func (a audition) trial(ctx context.Context, first Player) (reason string, err error) {
	tape := &recorder{launcher: a.launcher, ready: first}
	var fault results.Fault
	games := 0
	for deal := 0; games < trialGames && (games < muteTrialGames || len(tape.answers) > 0) && fault.Kind != results.TooSlow; deal++ {
		answered := len(tape.answers)
		batch, err := a.spar(ctx, tape, first.Mode(), deal, 1)
		switch {
		case err != nil:
			return "", err
		case len(batch.Charges) > 0:
			fault = batch.Charges[0].Fault
			games++
		case len(tape.answers) > answered || deal >= trialDeals:
			return "", nil
		}
	}
	if games == 1 {
		return fault.Error(), nil
	}
	return fmt.Sprintf("faulted in each of %d trial games: it %v", games, &fault), nil
}

// spar plays the bot against sparring partners, from a seat that varies with firstDeal.
func (a audition) spar(ctx context.Context, launcher Launcher, mode protocol.Mode, firstDeal, deals int) (*played, error) {
	seats := a.settings.Rules.Players
	j := job{settings: &a.settings, key: trialKey, header: results.Batch{
		Table: make([]string, seats), FirstDeal: firstDeal, Deals: deals, Seats: seating(trialKey, seats, 0, 0),
	}}
	for range seats {
		j.bots = append(j.bots, sparring)
	}
	j.bots[firstDeal%seats] = &contestant{launcher: launcher, mode: mode}
	return j.play(ctx, new(atomic.Int64))
}

// An answer is a bot's action in a position.
type answer struct {
	position pig.Position
	action   pig.Action
}

// A recorder is a Launcher for one seat that keeps the bot's answers.
type recorder struct {
	launcher Launcher
	// ready, if set, serves as the first launch.
	ready   Player
	answers []answer
}

func (r *recorder) Launch(ctx context.Context, hello protocol.Hello, limits results.Limits) (_ Player, err error) {
	player := r.ready
	if r.ready = nil; player == nil {
		if player, err = r.launcher.Launch(ctx, hello, limits); err != nil {
			return nil, err
		}
	}
	return recordedPlayer{player, r}, nil
}

type recordedPlayer struct {
	Player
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
