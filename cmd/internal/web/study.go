package web

// The costly parts of a bot's page, which are kept from one reading of a record to the next.

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"sync"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/coach"
	"github.com/pigarena/pigarena/cmd/internal/contest"
)

// sampleGames bounds the games that a bot without a policy is judged on, and sampleTurns their length.
const sampleGames, sampleTurns = 2000, 100_000

// studies are those of one run's bots.
type studies struct {
	mu    sync.Mutex
	byBot map[string]study

	solving sync.Mutex
	judge   *judge
}

// A judge is optimal play, ready to be compared with.
type judge struct {
	best     *solver.Solution
	reviewer *coach.Reviewer
	holds    [][]float64 // its mean hold, by its score and its opponent's
}

type study struct {
	faults         contest.Faults
	lost, examples []arena.Forfeit // examples are from computed pairings
	strategy       strategy
	// Each part is made anew once its stamp has changed.
	faultsStamp, strategyStamp stamp
}

type stamp struct {
	count   int64
	isFinal bool
}

// A strategy is what a page says of a bot's choices.
type strategy struct {
	Coach  string      `json:"coach,omitempty"` // introduces the Advice; empty where there is no coach
	Advice [][2]string `json:"advice,omitempty"`
	// The maps are by the bot's score and then the best opponent's. Compared is what optimal play does in the very
	// positions behind Holds, which if Sampled are those of some games.
	Holds    holdMap `json:"holds,omitempty"`
	Compared holdMap `json:"compared,omitempty"`
	Optimal  holdMap `json:"optimal,omitempty"`
	Sampled  bool    `json:"sampled,omitempty"`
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

// solve returns nil where the solver does not apply.
func (v *view) solve(ctx context.Context) (*judge, error) {
	known, rules := v.studies, v.Board.Rules
	known.solving.Lock()
	defer known.solving.Unlock()
	if known.judge != nil {
		return known.judge, nil
	}
	best, err := solver.Solve(ctx, rules)
	if best == nil {
		return nil, err
	}
	known.judge = &judge{best, coach.NewReviewer(rules, best), make([][]float64, rules.Target)}
	for score := range rules.Target {
		for opponent := range rules.Target {
			known.judge.holds[score] = append(known.judge.holds[score], best.MeanHold(score, opponent))
		}
	}
	return known.judge, nil
}

// examine also returns a few uncounted games in which the bot errs.
func (v *view) examine(ctx context.Context, place int) (s strategy, examples []arena.Forfeit, _ error) {
	const mostExamples = 3
	j, err := v.solve(ctx)
	if err != nil {
		return s, nil, err
	}
	bot, m := v.Board.Standings[place].Name, mapper{rules: v.Board.Rules, judge: j}
	if policy := v.Policy(bot); policy != nil {
		turns := policy.Turns()
		if m.addScores(turns.MeanHold); j != nil {
			s.advise(j.reviewer.Policy(turns))
		}
	} else {
		games, err := v.sample(ctx, v.tablesOf(place))
		if err != nil {
			return s, nil, err
		}
		for _, game := range games {
			m.addGame(bot, game)
			for _, forfeit := range game.Forfeits {
				if game.Unplayed && forfeit.Bot == bot && len(examples) < mostExamples {
					examples = append(examples, forfeit)
				}
			}
		}
		if s.Sampled = true; j != nil {
			s.advise(j.reviewer.Games(bot, games))
		}
	}
	if s.Holds = m.means(&m.own); j != nil {
		all := mapper{rules: m.rules}
		all.addScores(func(score, opponent int) (float64, bool) { return j.holds[score][opponent], true })
		s.Compared, s.Optimal = m.means(&m.best), all.means(&all.own)
	}
	return s, examples, nil
}

func (s *strategy) advise(report *coach.Report) {
	if report == nil {
		return
	}
	cost := fmt.Sprintf("cost it %.2f points, or wins in 100 games", 100*report.Cost)
	s.Coach = fmt.Sprintf("In %d of its games, judged by optimal play, its choices %s.", report.Games, cost)
	if report.Exact {
		rate := 100 * report.WinRate
		s.Coach = fmt.Sprintf("It wins %.2f%% of games against optimal play, so its mistakes %s.", rate, cost)
	}
	for _, advice := range report.Costliest(3) {
		s.Advice = append(s.Advice, [2]string{advice.Sentence(), advice.Fix})
	}
}

var errEnough = errors.New("the sample is full")

// sample returns some games from up to four of the tables, strong and weak.
func (v *view) sample(ctx context.Context, tables [][]string) (games []*arena.Replay, err error) {
	count := min(4, len(tables))
	for i := 0; err == nil && i < count; i++ {
		tableCtx, stop := context.WithCancelCause(ctx)
		taken, turns := 0, 0
		err = v.Games(tableCtx, tables[i*len(tables)/count], func(game *arena.Replay) {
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
