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
	var table *solver.Table
	var answers []answer
	err := patiently(func() (err error) {
		table, answers, err = a.tabulate(ctx)
		return err
	})
	if errors.Is(err, errSlowPolicy) {
		entry.Explain(results.Notice{Kind: results.Demoted,
			Message: "answers too slowly to be asked for its whole policy, so it is played live"})
		err = nil
	}
	if err == nil && table == nil {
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
	if err == nil && table != nil {
		a.keep(table, entry)
	}
	return err
}

// hasTables reports whether a table of the bot's answers could be had, and be of use.
func (a candidate) hasTables() bool {
	rules := a.settings.Rules
	return (!rules.FinalRound || a.settings.Scoring == results.Exact) && solver.Covers(rules) == nil
}

// keep gives an entry its bot's answers. A final round has no last position, so no policy can play it for the bot.
func (a candidate) keep(table *solver.Table, entry *results.Entry) {
	if policy := table.Policy(); policy != nil && !a.settings.Rules.FinalRound {
		entry.Policy = policy.Bytes()
	} else if a.settings.Scoring == results.Exact {
		entry.Table = table.Bytes()
	}
}

// pose puts each question into a game of its own, after those that have been asked.
func (a candidate) pose(requests []protocol.Request, questions []solver.Question, asked int) {
	for i, q := range questions {
		r := &requests[i]
		r.Game, r.Score, r.Opponents[0], r.TurnTotal, r.Rolls = asked+i+1, q.Score, q.Opponent, q.TurnTotal, q.Rolls
		r.InFinalRound = q.Opponent >= a.settings.Rules.Target
	}
}

// tabulate returns the bot's table and a sample of its answers, or nothing where there are no tables.
func (a candidate) tabulate(ctx context.Context) (*solver.Table, []answer, error) {
	if !a.hasTables() {
		return nil, nil, nil
	}
	player, err := a.launch(ctx, trialKey.BotSeed(0, 1, 0, 0))
	if err != nil {
		return nil, nil, err
	}
	defer player.Close()

	sample, opponents := make([]answer, 0, policySample), make([]int, policySample)
	random, pace, asked := engine.NewShuffler("pigarena table"), a.newPace(solver.Shape{Samples: 1}), 0
	requests, actions := engine.NewRequests(questionWave, a.settings.Rules), make([]pig.Action, questionWave)
	ask := func(questions []solver.Question, answers []solver.Answer) error {
		if err := pace(asked); err != nil {
			return err
		}
		a.pose(requests, questions, asked)
		n := len(questions)
		if err := errors.Join(ctx.Err(), player.Decide(requests[:n], actions[:n])); err != nil {
			return err
		}
		for i := range questions {
			answers[i] = solver.Answer(pig.HoldIf(actions[i] == pig.Hold))
			asked++
			slot := len(sample)
			if slot < policySample {
				sample = append(sample, answer{})
			} else if slot = random.Below(asked); slot >= policySample {
				continue
			}
			sample[slot] = answer{requests[i].Position, actions[i]}
			opponents[slot] = questions[i].Opponent // the request's are reused
			sample[slot].position.Opponents = opponents[slot : slot+1 : slot+1]
		}
		return nil
	}
	table, err := solver.Fill(a.settings.Rules, solver.Shape{Samples: 1}, questionWave, ask)
	return table, sample, err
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
