package tune

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/results"
)

// A scorer plays each candidate in a gauntlet of its own. All play under one name, and so with the same dice.
type scorer struct {
	setup     contest.Setup
	settings  results.Settings
	source    *source
	opponents []arena.Entrant
}

func newScorer(ctx context.Context, c Config, source *source) (*scorer, error) {
	s := &scorer{setup: c.Alone(), settings: c.Settings, source: source}
	s.setup.BuildAfresh, s.settings.Scoring = true, arena.BestScoring(s.settings)
	unhurried := s.settings // the time budget is for candidates
	unhurried.Limits.Budget = 0
	var err error
	s.opponents, err = c.AdmitAgainst(ctx, unhurried)
	return s, err
}

func (s *scorer) score(ctx context.Context, values Values) (Trial, error) {
	trial, setup := Trial{Params: values}, s.setup
	setup.Replace = s.source.with(values)
	f, remove, err := setup.OpenOne(ctx, s.settings, bots.Spec{Name: contest.StandIn, Path: s.source.path})
	defer remove()
	if err != nil {
		return trial, err
	}
	f.Entrants = append(f.Entrants, s.opponents...)
	f.Notify = func(n results.Notice) {
		isGraver := trial.Problem == "" || n.Kind == results.LostRest
		if n.Bot == contest.StandIn && n.Kind != results.Slow && n.Fault != "" && isGraver {
			trial.notice, trial.Problem = n, n.Message
		}
	}
	board, err := f.Run(ctx)
	if errors.Is(err, arena.ErrTooFewBots) {
		return trial, nil
	} else if err != nil || board.Standings[0].OutOfTime { // the opponents come last
		return trial, err
	}
	// A random bot's pairings share its samples, so their errors add up; those of games are independent.
	var shared, independent float64
	for _, match := range board.Matches {
		if margin := match.Error[slices.Index(match.Bots, contest.StandIn)]; match.Sampled {
			shared += margin
		} else {
			independent += margin * margin
		}
	}
	own := board.Standings[0]
	trial.Score, trial.Exact = &own.Score, own.Exact == own.Tables
	trial.Error = math.Sqrt(shared*shared+independent) / float64(own.Tables)
	return trial, nil
}
