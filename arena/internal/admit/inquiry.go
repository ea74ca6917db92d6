package admit

// A bot that promises nothing is asked the same things in two processes, in different orders. If they agree it has no
// memory. If they agree only once its generator is seeded before each answer, it is random and has none either.
// The order of play is always for a fresh process, as a memory may soon settle, like a flag that is never cleared.

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/pigarena/pigarena/arena/internal/engine"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

const (
	tableWave    = 2048
	mostSuspects = 64
	// retestStride is the distance between the answers of a table that are asked for again. It is prime, so
	// that it does not keep step with the totals of a turn.
	retestStride = 83
)

// An inquiry finds out what one bot's answers depend on.
type inquiry struct {
	candidate
	lent          *lender // has the first player
	first, second engine.Player
	probe         []protocol.Request
	found         results.Finding // set once the probe has shown no memory
	table         *solver.Table
	slip          *results.Fault // the first in the table
	ignoresRolls  bool           // is known although the bot has not said so
}

// gameID keeps a count of games within the ids of a batch, by which a bot may index an array.
func gameID(count int) int { return 1 + count%16_000 }

// investigate settles the entry of a bot that promised nothing. It asks about the suspects too.
func (a candidate) investigate(ctx context.Context, entry *results.Entry, lent *lender,
	suspects ...pig.Position) error {
	var q *inquiry
	fault, err := engine.AssignBlame(ctx, patiently(func() error {
		q = &inquiry{candidate: a, lent: lent, probe: probeOf(a.settings.Rules)}
		for i, position := range slices.Repeat(suspects, mostSuspects) {
			q.probe = append(q.probe, protocol.Request{Game: mostProbeGames + 1 + i, Position: position})
		}
		return q.run(ctx)
	}))
	entry.Found, entry.Mode = q.found, protocol.Interleaved
	switch {
	case q.found == "" || q.found == results.OnMemory:
		entry.Found, entry.Mode = cmp.Or(q.found, results.InDoubt), protocol.Sequential
	case fault != nil:
		entry.Found = results.InDoubt
	case q.found == results.OnScores:
		entry.Mode = protocol.Pure
	}
	switch {
	case fault != nil:
		notice := fault.Notice(results.Demoted, entry.Name)
		notice.Message = "could not be asked about every position, so it is played: it " + fault.Message
		entry.Explain(notice)
	case q.table != nil && q.found != results.OnMemory:
		if a.keep(q.table, entry); entry.Table != nil && q.slip != nil {
			entry.Explain(q.slip.Notice(results.Errs, entry.Name))
		}
	}
	return err
}

func (q *inquiry) borrow(ctx context.Context) (err error) {
	q.first, err = q.lent.Launch(ctx, q.settings.Hello(trialKey.BotSeed(0, 0, 0, 0)), q.settings.Limits)
	return err
}

func (q *inquiry) run(ctx context.Context) (err error) {
	if err = q.borrow(ctx); err != nil {
		return err
	}
	if err = q.renew(ctx, trialKey.BotSeed(0, 1, 0, 0)); err != nil {
		return err
	}
	defer func() { q.second.Close() }()
	answers, err := answersOf(q.second, q.probe)
	if err != nil {
		return err
	}
	differing, err := disagreements(q.first, q.probe, answers)
	if err == nil && differing == nil {
		differing, err = q.asSteady(ctx, answers)
	}
	if err == nil && differing == nil && q.table != nil && q.second.Mode() != protocol.Auto {
		return q.tryOtherSeeds(ctx, answers)
	} else if err != nil || differing == nil {
		return err
	}
	q.found, q.table, q.slip = "", nil, nil
	if q.isSpared { // whether by chance or by memory, it is played
		return nil
	}
	if differing = differing[:min(len(differing), mostSuspects)]; q.second.Mode() != protocol.Auto {
		return q.asTossing(ctx, differing)
	}
	return q.asRandom(ctx, differing)
}

// renew makes the second player a fresh process.
func (q *inquiry) renew(ctx context.Context, seed int) error {
	if q.second != nil {
		q.second.Close()
	}
	player, err := q.launch(ctx, seed)
	if err == nil {
		q.second = player
	}
	return err
}

// asSteady goes on with a bot that has always answered alike so far. It returns where it then did not.
func (q *inquiry) asSteady(ctx context.Context, answers []solver.Answer) ([]protocol.Request, error) {
	q.found = results.OnScores
	exact := q.settings.Scoring == results.Exact
	if !exact { // where only a policy is of use
		if differing, err := q.tryRolls(answers); q.found == results.OnRolls || err != nil {
			return differing, err
		}
	}
	kept, keptAnswers, err := q.fill(ctx)
	switch {
	case err != nil || (q.table == nil && !exact):
		return nil, err
	case q.table == nil:
		return q.tryRolls(answers)
	case q.table.ByRolls:
		q.found = results.OnRolls
	}
	return disagreements(q.first, kept, keptAnswers)
}

// tryRolls finds without a table whether the count of rolls matters. It returns where the bot itself has changed.
func (q *inquiry) tryRolls(answers []solver.Answer) ([]protocol.Request, error) {
	if !q.shape().ByRolls {
		return nil, nil
	}
	if differing, err := disagreements(q.first, withOtherRolls(q.probe), answers); differing == nil || err != nil {
		return nil, err
	}
	q.found = results.OnRolls
	return disagreements(q.first, q.probe, answers)
}

// asRandom tells chance from memory, for a bot that has answered these requests in two ways.
func (q *inquiry) asRandom(ctx context.Context, differing []protocol.Request) error {
	const repeats = 4
	seeded := slices.Concat(q.probe, slices.Repeat(differing, repeats))
	for i := range seeded {
		seeded[i].Seed = i + 1
	}
	answers, err := answersOf(q.first, seeded)
	if err != nil {
		return err
	}
	differing, err = disagreements(q.second, seeded, answers)
	if err == nil && differing == nil {
		differing, err = q.afresh(ctx, seeded, answers)
	}
	if err == nil && differing == nil {
		q.found = results.OnChance
		if !q.samples() {
			return nil
		}
		if _, _, err = q.fill(ctx); err == nil { // some memories show only after many calls
			differing, err = disagreements(q.second, seeded, answers)
		}
	}
	if differing != nil {
		q.found = results.OnMemory
	}
	return err
}

// afresh asks a new process in the same order, and returns the requests unless they all get the answers.
func (q *inquiry) afresh(ctx context.Context, requests []protocol.Request,
	answers []solver.Answer) ([]protocol.Request, error) {
	q.lent.close()
	if err := q.borrow(ctx); err != nil {
		return nil, err
	}
	if again, err := answersOf(q.first, requests); err != nil || slices.Equal(again, answers) {
		return nil, err
	}
	return requests, nil
}

func (q *inquiry) shape() solver.Shape {
	shape := solver.Shape{ByRolls: !q.ignoresRolls && engine.Ignored(q.second)&protocol.RollsColumn == 0, Samples: 1}
	if q.found == results.OnChance {
		shape.Samples = results.TableSamples
	}
	return shape
}

// fill has the second player give its table, unless the rules have none or it would be too slow or too large.
// It returns some of the requests, with their answers.
func (q *inquiry) fill(ctx context.Context) (kept []protocol.Request, keptAnswers []solver.Answer, err error) {
	if !q.hasTables() {
		return nil, nil, nil
	}
	requests, actions := engine.NewRequests(tableWave, q.settings.Rules), make([]pig.Action, tableWave)
	switch seed := max(1, q.Key.BotSeed(0, 0, 0, 0)); {
	case q.found != results.OnChance:
	case q.second.Mode() == protocol.Auto:
		requests[0].Seed = seed
	default:
		if err := q.renew(ctx, seed); err != nil {
			return nil, nil, err
		}
	}
	asked, pace := 0, q.newPace(q.shape())
	ask := func(questions []solver.Question, answers []solver.Answer) error {
		q.pose(requests, questions, asked)
		for i := range questions {
			requests[i].Game = gameID(asked + i)
		}
		if err := cmp.Or(context.Cause(ctx), pace(asked)); err != nil {
			return err
		}
		slip, err := decide(q.second, requests[:len(questions)], actions, answers)
		requests[0].Seed, q.slip = 0, cmp.Or(q.slip, slip)
		for i := asked % retestStride; i < len(questions); i += retestStride {
			kept, keptAnswers = append(kept, requests[i]), append(keptAnswers, answers[i])
			kept[len(kept)-1].Opponents = []int{questions[i].Opponent} // the request's are reused
		}
		asked += len(questions)
		return err
	}
	q.table, err = solver.Fill(q.settings.Rules, q.shape(), tableWave, ask)
	if errors.Is(err, errSlowPolicy) || errors.Is(err, solver.ErrLargeTable) {
		err = nil
	}
	return kept, keptAnswers, err
}

// decide is Decide, with a slip as an answer. It returns the first slip.
func decide(p engine.Player, requests []protocol.Request, actions []pig.Action,
	answers []solver.Answer) (*results.Fault, error) {
	err := p.Decide(requests, actions[:len(requests)])
	for i := range requests {
		answers[i] = solver.Answer(actions[i])
	}
	slips, ok := errors.AsType[results.Slips](err)
	if !ok {
		return nil, err
	}
	for _, slip := range slips {
		answers[slip.Request] = solver.Errs
	}
	return slips[0].Fault, nil
}

func answersOf(p engine.Player, requests []protocol.Request) ([]solver.Answer, error) {
	answers := make([]solver.Answer, len(requests))
	_, err := decide(p, requests, make([]pig.Action, len(requests)), answers)
	return answers, err
}

// disagreements asks in another order and in other games, and returns the requests that do not get the answers.
func disagreements(p engine.Player, requests []protocol.Request,
	answers []solver.Answer) (differing []protocol.Request, _ error) {
	order, shuffled := engine.NewShuffler("pigarena inquiry").Permutation(len(requests)), slices.Clone(requests)
	for i, n := range order {
		shuffled[i] = requests[n]
		shuffled[i].Game = gameID(1000 + i)
	}
	again, err := answersOf(p, shuffled)
	for i := 0; err == nil && i < len(order); i++ {
		if again[i] != answers[order[i]] {
			differing = append(differing, shuffled[i])
		}
	}
	return differing, err
}
