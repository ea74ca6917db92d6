// Package respond works out the best play against some bots, and writes a strategy as a bot.
package respond

import (
	"context"
	"errors"
	"slices"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/measure"
	"github.com/pigarena/pigarena/results"
)

// MaxOpponents bounds a search, which keeps some megabytes for each.
const MaxOpponents = 100

// A Showing is the strategy's chance to win against one opponent, or against all on average.
type Showing struct {
	Score  float64 `json:"score"`
	First  float64 `json:"score_first"`
	Second float64 `json:"score_second"`
	// Bound is what a strategy could get that knew whom it played.
	Bound float64 `json:"bound"`
	// Exact is false against a random bot, of whose answers there is only a sample.
	Exact bool `json:"exact"`
}

// An Opponent is a bot with the strategy's showing against it.
type Opponent struct {
	Name string `json:"name"`
	Showing
}

// A Result is one strategy against some bots. Its JSON form is part of the program's JSON output.
type Result struct {
	Rules pig.Rules `json:"rules"`
	Seed  string    `json:"seed,omitempty"` // unless all is exact
	Showing
	Against []Opponent `json:"against"`

	Policy *solver.Policy `json:"-"`
}

// Respond finds the strategy for a setup's opponents, under rules that the solver covers.
func Respond(ctx context.Context, settings results.Settings, setup contest.Setup) (*Result, error) {
	if len(setup.Against) > MaxOpponents {
		return nil, contest.Refuse(contest.Invalid, "", "%d opponents are too many: the limit is %d",
			len(setup.Against), MaxOpponents)
	}
	settings.Scoring = results.Exact
	opponents, err := setup.AdmitAgainst(ctx, settings)
	if err != nil {
		return nil, err
	}
	turns := make([]*solver.Turns, len(opponents))
	for i, opponent := range opponents {
		if turns[i] = measure.Turns(settings.Rules, *opponent.Known); turns[i] == nil {
			return nil, contest.Refuse(contest.NoResponse, opponent.Name,
				"%s may remember earlier turns, or did not give its answers, so no best response to it can be computed",
				opponent.Name)
		}
	}
	step := setup.Counter("solving", len(turns)+min(len(turns)-1, 1)*solver.MaxImprovements)
	response, err := solver.Respond(ctx, settings.Rules, turns, step)
	if err != nil && ctx.Err() == nil && !errors.Is(err, solver.ErrUnsettled) {
		return nil, &contest.Refusal{Code: contest.NoResponse, Err: err}
	} else if err != nil {
		return nil, err
	}
	r, weight := &Result{Rules: settings.Rules, Policy: response.Policy}, 1/float64(len(turns))
	for i, opponent := range opponents {
		s := Showing{First: response.First[i], Second: response.Second[i],
			Exact: opponent.Known.Found != results.OnChance}
		s.Score = (s.First + s.Second) / 2
		s.Bound = max(response.Bound[i], s.Score) // which rounding may have parted
		r.Score, r.Bound = r.Score+weight*s.Score, r.Bound+weight*s.Bound
		r.First, r.Second = r.First+weight*s.First, r.Second+weight*s.Second
		r.Against = append(r.Against, Opponent{opponent.Name, s})
	}
	if r.Exact = !slices.ContainsFunc(r.Against, func(o Opponent) bool { return !o.Exact }); !r.Exact {
		r.Seed = settings.Seed
	}
	return r, nil
}

// Best returns the strategy's choice in any spot before a last turn.
func (r *Result) Best() func(solver.Spot) pig.Action {
	ceiling := solver.Ceiling(r.Rules)
	return func(at solver.Spot) pig.Action {
		if at.Score+at.TurnTotal >= ceiling {
			return pig.Hold
		}
		return r.Policy.Action(at)
	}
}

// Names returns the opponents'.
func (r *Result) Names() (names []string) {
	for _, opponent := range r.Against {
		names = append(names, opponent.Name)
	}
	return names
}
