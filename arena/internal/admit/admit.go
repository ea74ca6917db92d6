// Package admit tries each bot alone before play, on dice that are the same in every tournament. So how
// a bot is admitted depends neither on the seed nor on the field.
package admit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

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

// houseOpponent is the opponent of trial games.
var houseOpponent = &engine.Bot{Mode: protocol.Pure, Launcher: engine.Local(protocol.PureBot(
	func(p pig.Position) pig.Action { return pig.HoldIf(p.TurnTotal >= 20) }))}

// A candidate is a bot being tried.
type candidate struct {
	settings results.Settings
	launcher engine.Launcher
	slow     func() // if set, is called if the bot must be tabulated though that will take long
}

// Bot settles in the entry how its bot is played, or that it is not. slow may be nil.
func Bot(ctx context.Context, settings results.Settings, entry *results.Entry, bot engine.Launcher, slow func()) error {
	defer engine.KeepToACore(true)()
	settings.Limits.MaxFaults = 1
	a := candidate{settings, bot, slow}
	player, err := a.launch(ctx, trialKey.BotSeed(0, 0, 0, 0))
	if err == nil {
		defer player.Close()
		err = a.trial(ctx, player)
	}
	if err != nil {
		fault, err := engine.AssignBlame(ctx, err)
		if fault != nil {
			entry.Explain(fault.Notice(results.Excluded, entry.Name))
		}
		return err
	}
	entry.Mode = player.Mode()
	if entry.Mode != protocol.Pure {
		return nil
	}
	return a.testPromise(ctx, entry)
}

func (a candidate) launch(ctx context.Context, seed int) (engine.Player, error) {
	return a.launcher.Launch(ctx, protocol.Hello{Rules: a.settings.Rules, Seed: seed}, a.settings.Limits)
}

// trial plays games until one has no fault. Otherwise it returns the fault for which the bot is excluded.
func (a candidate) trial(ctx context.Context, first engine.Player) error {
	tape := &recorder{launcher: a.launcher, ready: first}
	var fault results.Fault
	games := 0
	mute := func() bool { return games >= muteTrialGames && len(tape.answers) == 0 }
	for deal := 0; games < trialGames && !mute() && fault.Kind != results.TooSlow; deal++ {
		answered := len(tape.answers)
		batch, err := a.playHouse(ctx, tape, first.Mode(), deal, 1)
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
	for range seats {
		j.Bots = append(j.Bots, houseOpponent)
	}
	j.Bots[firstDeal%seats] = &engine.Bot{Launcher: launcher, Mode: mode}
	return j.Play(ctx, new(atomic.Int64))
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

const (
	questionWave = 256
	// Each of the retests asks a fresh process a sample of the first one's
	// positions: a large one if the bot is fast enough to have a policy.
	retests                  = 2
	policySample, liveSample = 8192, 512
	liveSampleGames          = 16

	// A bot is too slow to tabulate past the grace plus so much an answer, or past the limit.
	policyGrace, policyPerAnswer, policyLimit = 2 * time.Second, 250 * time.Microsecond, 2 * time.Minute
)

var errSlowPolicy = errors.New("too slow to tabulate")

// A brokenPromise is a position with two answers.
type brokenPromise pig.Position

func (b brokenPromise) Error() string {
	return fmt.Sprintf("says that it is pure, but both rolled and held with a score of %d against %v "+
		"and a turn total of %d", b.Score, b.Opponents, b.TurnTotal)
}

// testPromise gives a pure bot's entry its policy, or the slower mode that it must be played in.
func (a candidate) testPromise(ctx context.Context, entry *results.Entry) error {
	policy, answers, err := a.tabulate(ctx)
	if errors.Is(err, errSlowPolicy) {
		entry.Explain(results.Notice{Kind: results.Demoted,
			Message: "answers too slowly to be asked for its whole policy, so it is played live"})
		err = nil
	}
	if err == nil && policy == nil {
		answers, err = a.sampleGames(ctx)
	}
	for round := 0; err == nil && round < retests; round++ {
		err = a.retest(ctx, answers, round)
	}
	if broken, ok := errors.AsType[brokenPromise](err); ok {
		entry.Mode = protocol.Sequential
		entry.Explain(results.Notice{Kind: results.Demoted, Message: broken.Error() + ", so it is played as sequential",
			Fix: `a bot that is random or reads "rolls" should say "interleaved"`})
		return nil
	}
	fault, err := engine.AssignBlame(ctx, err)
	if fault != nil {
		notice := fault.Notice(results.Demoted, entry.Name)
		notice.Message = "faulted while its promise to be pure was tested, so it is played live: it " + fault.Message
		entry.Mode = protocol.Interleaved
		entry.Explain(notice)
	} else if err == nil && policy != nil {
		entry.Policy = policy.Bytes()
	}
	return err
}

// Policy asks a pure bot for its policy again, however slow it is. It is nil if the bot faults.
func Policy(ctx context.Context, settings results.Settings, launcher engine.Launcher) ([]byte, error) {
	settings.Scoring = results.Exact
	policy, _, err := candidate{settings: settings, launcher: launcher}.tabulate(ctx)
	if err != nil {
		_, err = engine.AssignBlame(ctx, err)
		return nil, err
	}
	return policy.Bytes(), nil
}

// tabulate returns the bot's policy and a sample of its answers, or nothing under rules that have no policies.
func (a candidate) tabulate(ctx context.Context) (*solver.Policy, []answer, error) {
	if covered := solver.Covers(a.settings.Rules) == nil; !covered {
		return nil, nil, nil
	}
	player, err := a.launch(ctx, trialKey.BotSeed(0, 1, 0, 0))
	if err != nil {
		return nil, nil, err
	}
	defer player.Close()

	var sample []answer
	random, began, asked := engine.NewShuffler("pigarena table"), time.Now(), 0
	requests := engine.NewRequests(questionWave, a.settings.Rules)
	ask := func(questions []solver.Question, actions []pig.Action) error {
		allowed := min(policyGrace+time.Duration(asked)*policyPerAnswer, policyLimit)
		if late := time.Since(began) > allowed; late && a.settings.Scoring != results.Exact {
			return errSlowPolicy
		} else if late && a.slow != nil {
			a.slow()
			a.slow = nil
		}
		for i, q := range questions {
			r := &requests[i]
			r.Game, r.Score, r.Opponents[0], r.TurnTotal, r.Rolls = asked+i+1, q.Score, q.Opponent, q.TurnTotal, q.Rolls
		}
		if err := errors.Join(ctx.Err(), player.Decide(requests[:len(questions)], actions)); err != nil {
			return err
		}
		for i := range questions {
			asked++
			slot := len(sample)
			if slot < policySample {
				sample = append(sample, answer{})
			} else if slot = random.Below(asked); slot >= policySample {
				continue
			}
			sample[slot] = answer{requests[i].Position, actions[i]}
			sample[slot].position.Opponents = []int{questions[i].Opponent} // the request's are reused
		}
		return nil
	}
	policy, err := solver.Tabulate(a.settings.Rules, questionWave, ask)
	return policy, sample, err
}

// sampleGames returns a sample of the bot's answers in real games.
func (a candidate) sampleGames(ctx context.Context) ([]answer, error) {
	tape := &recorder{launcher: a.launcher}
	batch, err := a.playHouse(ctx, tape, protocol.Pure, trialGames+1, liveSampleGames)
	if err != nil {
		return nil, err
	}
	if len(batch.Charges) > 0 {
		return nil, &batch.Charges[0].Fault
	}
	var sample []answer
	order := engine.NewShuffler("pigarena games").Permutation(len(tape.answers))
	for _, i := range order[:min(len(order), liveSample)] {
		sample = append(sample, tape.answers[i])
	}
	return sample, nil
}

// retest asks a fresh process again, changing all that a pure bot must ignore: seed, order, game and count of rolls.
func (a candidate) retest(ctx context.Context, answers []answer, round int) error {
	player, err := a.launch(ctx, trialKey.BotSeed(0, 2+round, 0, 0))
	if err != nil {
		return err
	}
	defer player.Close()
	random := engine.NewShuffler("pigarena retest", fmt.Sprint(round))
	requests, actions := make([]protocol.Request, questionWave), make([]pig.Action, questionWave)
	game := 1_000_003 * (round + 1)
	for wave := range slices.Chunk(random.Permutation(len(answers)), questionWave) {
		for i, n := range wave {
			game++
			requests[i] = protocol.Request{Game: game, Position: answers[n].position}
			requests[i].Rolls = 1 + random.Below(max(1, requests[i].TurnTotal/2))
		}
		if err := player.Decide(requests[:len(wave)], actions[:len(wave)]); err != nil {
			return err
		}
		for i, n := range wave {
			if actions[i] != answers[n].action {
				return brokenPromise(answers[n].position)
			}
		}
	}
	return nil
}
