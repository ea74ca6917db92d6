package tune

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/contest/contesttest"
)

var paceSeeds = 1

func searchOf(budget, workers int, seed string, score func(point) float64, sizes ...int) *search {
	return &search{sizes: sizes, start: make(point, len(sizes)), budget: budget, seed: seed, workers: make(chan struct{}, workers),
		score: func(_ context.Context, p point) (float64, error) { return score(p), nil }}
}

// The constants run from 10 to 40, 1 to 20 and 50 to 100, and start at the low ends.
func TestTheSearchFindsKeepPaceFromPoorConstants(t *testing.T) {
	if testing.Short() {
		t.Skip("computes hundreds of pairings")
	}
	t.Parallel()
	const keepPace = 0.49539
	rules := pig.Standard()
	optimal := contesttest.Must(solver.Optimal(t.Context(), rules)).Turns()
	var known sync.Map
	score := func(p point) float64 {
		once, _ := known.LoadOrStore(fmt.Sprint(p), sync.OnceValue(func() float64 {
			return solver.Share(contesttest.Must(solver.Reduce(rules, func(s solver.Spot) pig.Action {
				limit := 10 + p[0] + int(math.Round(float64(s.Opponent-s.Score)/float64(1+p[1])))
				return pig.HoldIf(max(s.Score, s.Opponent) < 50+p[2] && s.TurnTotal >= limit)
			})), optimal)
		}))
		return once.(func() float64)()
	}
	for seed := range paceSeeds {
		s := searchOf(300, 2, fmt.Sprint(seed), score, 31, 20, 51)
		if _, _, err := s.run(t.Context()); err != nil || score(s.best()) < keepPace-0.0005 {
			t.Errorf("seed %d ends at %v with %v, %v", seed, s.best(), score(s.best()), err)
		}
	}
}

func TestASearchKeepsToItsBudgetWhateverTheWorkers(t *testing.T) {
	t.Parallel()
	hill := func(p point) float64 {
		if p[0]%7 == 3 {
			return failed
		}
		return 1 - math.Hypot(float64(p[0]-p[1]-20), float64(p[1]-30)/3)/1000
	}
	for _, budget := range []int{1, 2, 9, 40, 300, 6000} {
		var first []point
		for _, workers := range []int{1, 5} {
			var calls atomic.Int64
			s := searchOf(budget, workers, "seed", func(p point) float64 { calls.Add(1); return hill(p) }, 100, 60, 1)
			around, lines, err := s.run(t.Context())
			if err != nil || int(calls.Load()) != s.spent() || s.spent() > budget || len(lines) != 3 || around == nil {
				t.Fatalf("a budget of %d makes %d calls for %d points, with %v", budget, calls.Load(), s.spent(), err)
			}
			if budget >= 300 && hill(s.best()) < 0.9996 {
				t.Errorf("a budget of %d ends at %v", budget, s.best())
			}
			if workers == 1 {
				first = s.ranked()
			} else if diff := cmp.Diff(first, s.ranked()); diff != "" {
				t.Errorf("a budget of %d (-1 worker +5):\n%s", budget, diff)
			}
		}
	}
}

func TestTheArenasOwnErrorEndsASearch(t *testing.T) {
	t.Parallel()
	for _, after := range []int64{0, 20, 200} {
		s, broken := searchOf(300, 2, "seed", nil, 100, 100, 100), errors.New("the disk is full")
		var calls atomic.Int64
		s.score = func(_ context.Context, p point) (float64, error) {
			if calls.Add(1) > after {
				return 0, broken
			}
			return float64(p[0]*p[1]%97) / 100, nil
		}
		if _, _, err := s.run(t.Context()); !errors.Is(err, broken) || calls.Load() > after+20 {
			t.Errorf("after %d it ends with %v, and %d calls", after, err, calls.Load())
		}
	}
}
