package web

// The costly parts of a bot's page, which are kept from one reading of a record to the next.

import (
	"context"
	"crypto/sha256"
	"errors"
	"math/bits"
	"sync"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/contest"
)

// sampleGames bounds the games that a bot without a policy is judged on, and sampleTurns their length.
// They come from so many of its tables, strong and weak.
const sampleGames, sampleTurns, sampleTables = 2000, 100_000, 4

// studies are those of one run's bots.
type studies struct {
	mu       sync.Mutex
	byBot    map[string]study
	byPolicy map[[sha256.Size]byte]Strategy // which twins share
	Examiner
}

type study struct {
	faults         contest.Faults
	lost, examples []arena.Forfeit // examples are from computed pairings
	strategy       Strategy
	// Each part is made anew once its stamp has changed.
	faultsStamp, strategyStamp stamp
}

type stamp struct {
	count   int64
	isFinal bool
}

// study looks again at a bot's faults when it has more, and at its choices when its games have doubled.
func (v *view) study(ctx context.Context, place int) (_ study, err error) {
	bot, known := v.Board.Standings[place], v.studies
	known.mu.Lock()
	s := known.byBot[bot.Name]
	known.mu.Unlock()
	if now := (stamp{bot.Faults, !v.Board.Partial}); now != s.faultsStamp && bot.Faults > 0 {
		forfeits, err := v.Forfeits(bot.Name)
		if err != nil {
			return s, err
		}
		s.faults, s.faultsStamp = contest.SumUp(bot, forfeits), now
		s.lost = chooseLost(s.faults, forfeits)
	}
	now := stamp{int64(bits.Len64(uint64(bot.Games) + uint64(bot.Tables))), !v.Board.Partial}
	isStale := s.strategy.Holds == nil || (s.strategy.Sampled && now != s.strategyStamp)
	if isStale && bot.Tables > 0 && v.HasStrategies {
		if s.strategy, s.examples, err = v.examine(ctx, place); err != nil {
			return s, err
		}
		s.strategyStamp = now
	}
	known.mu.Lock()
	defer known.mu.Unlock()
	if known.byBot == nil {
		known.byBot = map[string]study{}
	}
	known.byBot[bot.Name] = s
	return s, nil
}

// examine also returns a few uncounted games in which the bot errs.
func (v *view) examine(ctx context.Context, place int) (s Strategy, examples []arena.Forfeit, err error) {
	const mostExamples = 3
	bot := v.Board.Standings[place].Name
	if policy := v.Policy(bot); policy != nil {
		s, err = v.studies.ofPolicy(ctx, v.Board.Rules, policy)
		return s, nil, err
	}
	games, err := v.sample(ctx, v.tablesOf(place, sampleTables))
	if err != nil {
		return s, nil, err
	}
	for _, game := range games {
		for _, forfeit := range game.Forfeits {
			if game.Unplayed && forfeit.Bot == bot && len(examples) < mostExamples {
				examples = append(examples, forfeit)
			}
		}
	}
	s, err = v.studies.Games(ctx, v.Board.Rules, bot, games)
	return s, examples, err
}

func (all *studies) ofPolicy(ctx context.Context, rules pig.Rules, policy *solver.Policy) (s Strategy, err error) {
	key := sha256.Sum256(policy.Bytes())
	all.mu.Lock()
	s, isKnown := all.byPolicy[key]
	all.mu.Unlock()
	if isKnown {
		return s, nil
	} else if s, err = all.Policy(ctx, rules, policy); err != nil {
		return s, err
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byPolicy == nil {
		all.byPolicy = map[[sha256.Size]byte]Strategy{}
	}
	all.byPolicy[key] = s
	return s, nil
}

var errEnough = errors.New("the sample is full")

// sample returns some games from each of the tables.
func (v *view) sample(ctx context.Context, tables [][]string) (games []*arena.Replay, err error) {
	count := len(tables)
	for i := 0; err == nil && i < count; i++ {
		tableCtx, stop := context.WithCancelCause(ctx)
		taken, turns := 0, 0
		err = v.Games(tableCtx, tables[i], func(game *arena.Replay) {
			taken, turns = taken+1, turns+len(game.Turns)
			if taken > sampleGames/count || turns > sampleTurns/count {
				stop(errEnough)
			} else {
				games = append(games, game)
			}
		})
		stop(nil)
		if errors.Is(err, errEnough) {
			err = nil
		}
	}
	return games, err
}
