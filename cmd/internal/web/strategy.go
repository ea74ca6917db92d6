package web

import (
	"context"
	"fmt"
	"sync"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/coach"
)

// A Strategy is what a page says of a bot's choices.
type Strategy struct {
	Coach  string      `json:"coach,omitempty"` // introduces the Advice; empty where there is no coach
	Advice [][2]string `json:"advice,omitempty"`
	// The maps are by the bot's score and then the best opponent's. Compared is what optimal play does in the very
	// positions behind Holds, which if Sampled are those of some games.
	Holds    holdMap `json:"holds,omitempty"`
	Compared holdMap `json:"compared,omitempty"`
	Optimal  holdMap `json:"optimal,omitempty"`
	Sampled  bool    `json:"sampled,omitempty"`
	Band     int     `json:"band"` // the points of score in one band of a map
}

// An Examiner finds bots' strategies under one set of rules. The zero value is ready, and safe for concurrent use.
type Examiner struct {
	solving sync.Mutex
	judge   *judge
}

// A judge is optimal play, ready to be compared with.
type judge struct {
	best     *solver.Solution
	reviewer *coach.Reviewer
	holds    [][]float64 // its mean hold, by its score and its opponent's
}

// mapper has no judge where the solver does not apply.
func (e *Examiner) mapper(ctx context.Context, rules pig.Rules) (*mapper, error) {
	e.solving.Lock()
	defer e.solving.Unlock()
	if e.judge == nil {
		best, err := solver.Solve(ctx, rules)
		if best == nil {
			return &mapper{rules: rules}, err
		}
		e.judge = &judge{best, coach.NewReviewer(rules, best), make([][]float64, rules.Target)}
		for score := range rules.Target {
			for opponent := range rules.Target {
				e.judge.holds[score] = append(e.judge.holds[score], best.MeanHold(score, opponent))
			}
		}
	}
	return &mapper{rules: rules, judge: e.judge}, nil
}

// Policy examines a bot whose every choice is known.
func (e *Examiner) Policy(ctx context.Context, rules pig.Rules, policy *solver.Policy) (Strategy, error) {
	m, err := e.mapper(ctx, rules)
	turns := policy.Turns()
	m.addScores(turns.MeanHold)
	s := m.strategy()
	if m.judge != nil {
		s.advise(m.judge.reviewer.Policy(turns))
	}
	return s, err
}

// Games examines a bot by some of its games.
func (e *Examiner) Games(ctx context.Context, rules pig.Rules, bot string, games []*arena.Replay) (Strategy, error) {
	m, err := e.mapper(ctx, rules)
	for _, game := range games {
		m.addGame(bot, game)
	}
	s := m.strategy()
	if s.Sampled = true; m.judge != nil {
		s.advise(m.judge.reviewer.Games(bot, games))
	}
	return s, err
}

func (m *mapper) strategy() Strategy {
	s := Strategy{Holds: m.means(&m.own), Band: bandOf(m.rules)}
	if m.judge != nil {
		all := mapper{rules: m.rules}
		all.addScores(func(score, opponent int) (float64, bool) { return m.judge.holds[score][opponent], true })
		s.Compared, s.Optimal = m.means(&m.best), all.means(&all.own)
	}
	return s
}

func (s *Strategy) advise(report *coach.Report) {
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
