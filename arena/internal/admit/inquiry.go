package admit

// A bot that promises nothing is asked the same things in two processes, in different orders. If they agree it has no
// memory. If they agree only once its generator is seeded before each answer, it is random and has none either.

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
	tableWave = 2048
	// retestStride is the distance between the answers of a table that are asked for again. It is prime, so
	// that it does not keep step with the totals of a turn.
	retestStride = 83
)

// An inquiry finds out what one bot's answers depend on.
type inquiry struct {
	candidate
	first, second engine.Player
	probe         []protocol.Request
	found         results.Finding // set once the probe has shown no memory
	table         *solver.Table
	slip          *results.Fault // the first in the table
}

// investigate settles the entry of an Auto bot, of which it is lent a player.
func (a candidate) investigate(ctx context.Context, entry *results.Entry, lent *lender) error {
	q := &inquiry{candidate: a}
	fault, err := engine.AssignBlame(ctx, q.run(ctx, lent))
	if fault != nil && fault.Shared { // from now on it gets shorter lines
		q = &inquiry{candidate: a}
		fault, err = engine.AssignBlame(ctx, q.run(ctx, lent))
	}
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
	case q.table == nil || q.found == results.OnMemory:
	case q.table.Policy() != nil:
		entry.Policy = q.table.Policy().Bytes()
	case a.settings.Scoring == results.Exact:
		entry.Table = q.table.Bytes()
		if q.slip != nil {
			entry.Explain(q.slip.Notice(results.Errs, entry.Name))
		}
	}
	return err
}

func (q *inquiry) run(ctx context.Context, lent *lender) (err error) {
	hello := protocol.Hello{Rules: q.settings.Rules, Seed: trialKey.BotSeed(0, 0, 0, 0)}
	if q.first, err = lent.Launch(ctx, hello, q.settings.Limits); err != nil {
		return err
	}
	if q.second, err = q.launch(ctx, trialKey.BotSeed(0, 1, 0, 0)); err != nil {
		return err
	}
	defer q.second.Close()
	q.probe = probeOf(q.settings.Rules)
	answers, err := answersOf(q.first, q.probe)
	if err != nil {
		return err
	}
	differing, err := disagreements(q.second, q.probe, answers)
	if err == nil && differing == nil {
		differing, err = q.asSteady(ctx, answers)
	}
	if err != nil || differing == nil {
		return err
	}
	return q.asRandom(ctx, differing)
}

// asSteady goes on with a bot that has always answered alike so far. It returns where it then did not.
func (q *inquiry) asSteady(ctx context.Context, answers []solver.Answer) ([]protocol.Request, error) {
	q.found = results.OnScores
	if q.settings.Scoring != results.Exact && q.shape().ByRolls { // otherwise the table tells
		differing, err := disagreements(q.first, withOtherRolls(q.probe), answers)
		if differing != nil || err != nil {
			q.found = results.OnRolls
			return nil, err
		}
	}
	asked, answers, err := q.fill(ctx)
	if q.table == nil || err != nil {
		return nil, err
	}
	if q.table.ByRolls {
		q.found = results.OnRolls
	}
	return disagreements(q.first, asked, answers)
}

// asRandom tells chance from memory, for a bot that has answered these requests in two ways.
func (q *inquiry) asRandom(ctx context.Context, differing []protocol.Request) error {
	const mostSuspects, repeats = 64, 4
	q.found, q.table, q.slip = "", nil, nil
	seeded := slices.Concat(q.probe, slices.Repeat(differing[:min(len(differing), mostSuspects)], repeats))
	for i := range seeded {
		seeded[i].Seed = i + 1
	}
	answers, err := answersOf(q.first, seeded)
	if err != nil {
		return err
	}
	differing, err = disagreements(q.second, seeded, answers)
	if err == nil && differing == nil {
		q.found = results.OnChance
		if q.settings.Scoring != results.Exact {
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

func (q *inquiry) shape() solver.Shape {
	shape := solver.Shape{ByRolls: engine.Ignored(q.second)&protocol.RollsColumn == 0, Samples: 1}
	if q.found == results.OnChance {
		shape.Samples = results.TableSamples
	}
	return shape
}

// fill has the second player give its table, unless the rules have none or it would be too slow or too large.
// It returns some of the requests, with their answers.
func (q *inquiry) fill(ctx context.Context) (kept []protocol.Request, keptAnswers []solver.Answer, err error) {
	if covered := solver.Covers(q.settings.Rules) == nil; !covered {
		return nil, nil, nil
	}
	requests, actions := engine.NewRequests(tableWave, q.settings.Rules), make([]pig.Action, tableWave)
	if q.found == results.OnChance {
		requests[0].Seed = max(1, q.key.BotSeed(0, 0, 0, 0))
	}
	asked, pace := 0, q.newPace()
	ask := func(questions []solver.Question, answers []solver.Answer) error {
		pose(requests, questions, asked)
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
		shuffled[i].Game = 100_003 + i
	}
	again, err := answersOf(p, shuffled)
	for i := 0; err == nil && i < len(order); i++ {
		if again[i] != answers[order[i]] {
			differing = append(differing, shuffled[i])
		}
	}
	return differing, err
}

// Again asks a bot anew for the Policy or the Table in its entry, however slow it is. One that faults gives neither.
func Again(ctx context.Context, settings results.Settings, entry *results.Entry, launcher engine.Launcher) error {
	settings.Scoring = results.Exact
	q := inquiry{candidate: candidate{settings: settings, launcher: launcher, key: TableKey(settings)}, found: entry.Found}
	wasPolicy := entry.Policy != nil
	entry.Policy, entry.Table = nil, nil
	var policy *solver.Policy
	var err error
	if entry.Found == "" {
		policy, _, err = q.tabulate(ctx)
	} else if q.second, err = q.launch(ctx, trialKey.BotSeed(0, 1, 0, 0)); err == nil {
		defer q.second.Close()
		_, _, err = q.fill(ctx)
	}
	if q.table != nil && wasPolicy {
		policy = q.table.Policy()
	}
	if policy != nil {
		entry.Policy = policy.Bytes()
	} else if q.table != nil {
		entry.Table = q.table.Bytes()
	}
	_, err = engine.AssignBlame(ctx, err)
	return err
}
