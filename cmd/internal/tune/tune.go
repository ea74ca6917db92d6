// Package tune searches for the best values of some constants in a bot's source.
package tune

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/span"
	"github.com/pigarena/pigarena/results"
)

// The limits of a search.
const (
	MaxParams = 20
	MaxBudget = 100_000
)

// A Config is a search. Its Setup has the one bot, and the opponents.
type Config struct {
	contest.Setup
	Settings results.Settings
	Params   []Param
	Budget   int    // how many candidates may be tried
	Out      string // where Save will write, if it is to
}

// Values are those of the constants, by name.
type Values map[string]float64

// A Trial is one candidate's mean result against the opponents.
type Trial struct {
	Params Values   `json:"params"`
	Score  *float64 `json:"score"` // null if it could not play
	Error  float64  `json:"error"` // the half-width of the 95% interval of Score
	Exact  bool     `json:"exact"`
	// Problem says why it could not play, or else what cost it games.
	Problem string `json:"problem,omitempty"`

	notice results.Notice
}

// An Effect is how the score goes with one constant, while the others stay as in the result's Around.
type Effect struct {
	Name   string  `json:"name"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
	Trials []Trial `json:"trials"` // by rising value
}

// A Result is a finished search. Its JSON form is the program's JSON output.
type Result struct {
	Bot     string    `json:"bot"`
	Against []string  `json:"against"`
	Rules   pig.Rules `json:"rules"`
	Seed    string    `json:"seed,omitempty"`
	// Method is "grid" if every candidate was tried, and else "cma-es".
	Method string `json:"method"`
	// Best, and the bot as it was Written, are scored on dice that the search did not see.
	Best    Trial    `json:"best"`
	Written Trial    `json:"written"`
	Around  Values   `json:"around"`
	Effects []Effect `json:"effects"`
	Trials  []Trial  `json:"trials"` // from the best, as the search scored them

	source *source
}

// Save writes the best version of the bot, to a path that must not exist.
func (r *Result) Save(path string) error { return r.source.save(path, r.Best.Params) }

// Words writes some values as the source would, in the order of the Effects.
func (r *Result) Words(values Values) string {
	var words []string
	for _, param := range r.source.params {
		if value, exists := values[param.Name]; exists {
			words = append(words, param.Name+" = "+span.Text(value))
		}
	}
	return strings.Join(words, ", ")
}

// Tune runs a search. A candidate that cannot play is a Trial like any other, unless none can.
func Tune(ctx context.Context, c Config) (*Result, error) {
	source, err := readSource(c.Bots[0], c.Params)
	if err == nil {
		err = source.checkOut(c.Out)
	}
	named, unnamed := bots.Name(c.Bots)
	if err := cmp.Or(err, unnamed); err != nil {
		return nil, contest.AsInvalid(err)
	}
	scorer, err := newScorer(ctx, c, source)
	if err != nil {
		return nil, err
	}
	r := &Result{Bot: named[0].Name, Rules: c.Settings.Rules, Seed: c.Settings.Seed, source: source}
	for _, opponent := range scorer.opponents {
		r.Against = append(r.Against, opponent.Name)
	}
	if err := r.search(ctx, c, scorer); err != nil {
		return nil, err
	}
	events := c.Events
	r.tellOfProblems(events)
	if r.Best = r.Trials[0]; r.Best.Score == nil {
		return nil, contest.Refuse(contest.CannotPlay, c.Bots[0].String(), "no candidate can play")
	}
	if !r.Best.Exact { // the best of many is partly the luckiest
		c.Settings.Seed = results.SeedPrefix + results.Commitment("fresh "+c.Settings.Seed)
		c.Events = contest.Events{OnProgress: c.OnProgress}
		if scorer, err = newScorer(ctx, c, source); err == nil {
			r.Best, err = scorer.score(ctx, r.Best.Params)
		}
	}
	if err == nil {
		r.Written, err = scorer.score(ctx, source.written())
	}
	if err == nil && r.Written.Score != nil && r.Best.Score != nil && *r.Written.Score > *r.Best.Score+1e-12 {
		events.Remark("", "no candidate does as well as the bot as it is written, so keep that, or try other ranges")
	}
	return r, err
}

func (r *Result) search(ctx context.Context, c Config, scorer *scorer) error {
	params, workers := r.source.params, cmp.Or(c.Workers, runtime.GOMAXPROCS(0))
	workers = min(workers, max(1, bots.MaxWorkers(c.Settings.Rules.Players)))
	s := &search{budget: c.Budget, seed: c.Settings.Seed, workers: make(chan struct{}, workers)}
	for i, param := range params {
		s.sizes = append(s.sizes, param.Range.Len())
		s.start = append(s.start, param.Range.Nearest(r.source.constants[i].Value))
	}
	valuesAt := func(p point) Values {
		values := Values{}
		for axis, index := range p {
			values[params[axis].Name] = params[axis].Range.At(index)
		}
		return values
	}
	var mu sync.Mutex
	trials, done := map[string]Trial{}, c.Counter("trying candidates", min(s.gridSize(), c.Budget))
	s.score = func(ctx context.Context, p point) (float64, error) {
		defer done()
		trial, err := scorer.score(ctx, valuesAt(p))
		mu.Lock()
		defer mu.Unlock()
		trials[fmt.Sprint(p)] = trial
		return *cmp.Or(trial.Score, new(float64(failed))), err
	}
	around, lines, err := s.run(ctx)
	if err != nil {
		return err
	}
	trialsAt := func(points []point) (found []Trial) {
		for _, p := range points {
			if trial, wasTried := trials[fmt.Sprint(p)]; wasTried {
				found = append(found, trial)
			}
		}
		return found
	}
	if r.Method, r.Around, r.Trials = "cma-es", valuesAt(around), trialsAt(s.ranked()); s.isWhole() {
		r.Method = "grid"
	}
	for axis, param := range params {
		low, high := param.Range.At(0), param.Range.At(param.Range.Len()-1)
		r.Effects = append(r.Effects, Effect{param.Name, low, high, trialsAt(lines[axis])})
	}
	return nil
}

// Spread returns the gap between the best and the worst score, unless fewer than two values have one.
func (e Effect) Spread() (gap float64, isMeasured bool) {
	var scores []float64
	for _, trial := range e.Trials {
		if trial.Score != nil {
			scores = append(scores, *trial.Score)
		}
	}
	if len(scores) < 2 {
		return 0, false
	}
	return slices.Max(scores) - slices.Min(scores), true
}

// tellOfProblems gives the whole story of one candidate that could not play, and of one that lost games by faults.
// It also names the constants that change nothing.
func (r *Result) tellOfProblems(events contest.Events) {
	for _, effect := range r.Effects {
		if gap, isMeasured := effect.Spread(); isMeasured && gap == 0 {
			events.Remark("", "%s made no difference: is it unused, or set again further on?", effect.Name)
		}
	}
	for _, canPlay := range []bool{false, true} {
		others := func(t Trial) bool { return t.Problem == "" || (t.Score != nil) != canPlay }
		troubled := slices.DeleteFunc(slices.Clone(r.Trials), others)
		if len(troubled) == 0 {
			continue
		}
		notice := troubled[0].notice
		notice.Kind, notice.Bot = "", "with "+r.Words(troubled[0].Params)+", "+r.Bot
		if len(troubled) > 1 {
			notice.Bot = fmt.Sprintf("%d candidates had trouble, like this one: %s", len(troubled), notice.Bot)
		}
		events.Notify(notice)
	}
}
