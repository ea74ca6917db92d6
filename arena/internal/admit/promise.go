package admit

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pigarena/pigarena/arena/internal/engine"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A bot that says it is pure gives its policy, and is held to it.

const (
	questionWave = 256
	// Each of the retests asks a fresh process a sample of the first one's
	// positions: a large one if the bot is fast enough to have a policy.
	retests                  = 2
	policySample, liveSample = 8192, 512
	liveSampleGames          = 16
)

// A brokenPromise is a position with two answers.
type brokenPromise pig.Position

func (b brokenPromise) Error() string {
	return fmt.Sprintf("says that it is pure, but both rolled and held with a score of %d against %v "+
		"and a turn total of %d", b.Score, b.Opponents, b.TurnTotal)
}

// testPromise gives a pure bot's entry its policy, or the slower mode that it must be played in.
func (a candidate) testPromise(ctx context.Context, entry *results.Entry) error {
	var policy *solver.Policy
	var answers []answer
	err := patiently(func() (err error) {
		policy, answers, err = a.tabulate(ctx)
		return err
	})
	if errors.Is(err, errSlowPolicy) {
		entry.Explain(results.Notice{Kind: results.Demoted,
			Message: "answers too slowly to be asked for its whole policy, so it is played live"})
		err = nil
	}
	if err == nil && policy == nil {
		answers, err = a.sampleGames(ctx)
	}
	if a.settings.Edition.Method().TestsPromises { // only these were given in the order of play
		answers = append(answers, a.tried[:min(len(a.tried), liveSample)]...)
	}
	for round := 0; err == nil && round < retests; round++ {
		err = patiently(func() error { return a.retest(ctx, answers, round) })
	}
	if broken, ok := errors.AsType[brokenPromise](err); ok {
		return a.demote(ctx, entry, broken)
	}
	fault, err := engine.AssignBlame(ctx, err)
	if fault != nil {
		notice := fault.Notice(results.Demoted, entry.Name)
		notice.Message = "faulted while its promise to be pure was tested, so it is played live: it " + fault.Message
		entry.Mode = protocol.Interleaved
		entry.Explain(notice)
		err := a.reduce(ctx, entry)
		if entry.Found == results.OnMemory { // which it has not said that it keeps apart by game
			entry.Mode = protocol.Sequential
		}
		return err
	}
	if err == nil && policy != nil {
		entry.Policy = policy.Bytes()
	}
	return err
}

// pose puts each question into a game of its own, after those that have been asked.
func pose(requests []protocol.Request, questions []solver.Question, asked int) {
	for i, q := range questions {
		r := &requests[i]
		r.Game, r.Score, r.Opponents[0], r.TurnTotal, r.Rolls = asked+i+1, q.Score, q.Opponent, q.TurnTotal, q.Rolls
	}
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
	random, pace, asked := engine.NewShuffler("pigarena table"), a.newPace(solver.Shape{Samples: 1}), 0
	requests := engine.NewRequests(questionWave, a.settings.Rules)
	ask := func(questions []solver.Question, actions []pig.Action) error {
		if err := pace(asked); err != nil {
			return err
		}
		pose(requests, questions, asked)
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
