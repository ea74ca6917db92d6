package tune

// Every range is a row of values, so a candidate is a point of a grid, and none is scored twice. A grid that fits the
// budget is tried whole. Otherwise CMA-ES finds the region, as it needs no slope and a strategy's score has only
// steps; a climb finds the top; and what is left of the budget shows each constant's effect.

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat/combin"
)

// A point has an index into each range.
type point []int

func (p point) with(axis, index int) point {
	moved := slices.Clone(p)
	moved[axis] = index
	return moved
}

// failed is the score of a candidate that cannot play.
const failed = -1

// mostShown is how many of a constant's values are shown at most, besides the best.
const mostShown = 20

// A search tries points. Its result depends on the seed and the scores alone, and not on the workers.
type search struct {
	sizes   []int
	start   point // the nearest to the values as written
	budget  int
	seed    string
	workers chan struct{} // holds a token for each candidate that is being scored
	score   func(context.Context, point) (float64, error)

	mu    sync.Mutex
	tried map[string]*attempt
}

type attempt struct {
	point
	score func() (float64, error)
}

func (a *attempt) value() float64 {
	score, _ := a.score() // an error has ended the search
	return score
}

// gridSize stops counting past the budget.
func (s *search) gridSize() int {
	size := 1
	for _, n := range s.sizes {
		size = min(size*n, s.budget+1)
	}
	return size
}

func (s *search) isWhole() bool { return s.gridSize() <= s.budget }

// run returns, for each axis, the points that show its effect. They all pass through one point.
func (s *search) run(ctx context.Context) (around point, lines [][]point, err error) {
	s.tried = map[string]*attempt{}
	if s.isWhole() {
		var grid []point
		for _, p := range combin.Cartesian(s.sizes) {
			grid = append(grid, p)
		}
		err = s.tryAll(ctx, grid, s.budget)
		return s.best(), s.lines(s.best(), mostShown), err
	}
	shown := min(mostShown/2-1, max(2, s.budget/4/len(s.sizes)))
	spare := s.budget - len(slices.Concat(s.lines(s.start, shown)...)) + len(s.sizes)
	err = cmp.Or(s.tryAll(ctx, []point{s.start}, s.budget), s.explore(ctx, spare*3/4))
	for err == nil && !slices.Equal(around, s.best()) && (around == nil || s.spent() <= spare) {
		err = s.climb(ctx, spare)
		around = s.best()
		lines = s.lines(around, shown)
		err = cmp.Or(err, s.tryAll(ctx, slices.Concat(lines...), s.budget))
	}
	return around, lines, err
}

func (s *search) spent() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.tried)
}

// attemptAt returns nil for a new point, once so many have been tried.
func (s *search) attemptAt(ctx context.Context, p point, limit int) *attempt {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := fmt.Sprint(p)
	if s.tried[key] == nil && len(s.tried) < limit {
		s.tried[key] = &attempt{p, sync.OnceValues(func() (float64, error) {
			s.workers <- struct{}{}
			defer func() { <-s.workers }()
			if ctx.Err() != nil {
				return failed, context.Cause(ctx)
			}
			return s.score(ctx, p)
		})}
	}
	return s.tried[key]
}

// tryAll leaves out the points past a limit on all that are tried.
func (s *search) tryAll(ctx context.Context, points []point, limit int) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cap(s.workers))
	for _, p := range points {
		if a := s.attemptAt(ctx, p, limit); a != nil {
			group.Go(func() error { _, err := a.score(); return err })
		}
	}
	return group.Wait()
}

// ranked returns the points from the best. Of equals, the nearest to the values as written comes first.
func (s *search) ranked() (points []point) {
	distance := func(p point) (sum float64) {
		for axis, index := range p {
			sum += math.Abs(float64(index-s.start[axis])) / float64(s.sizes[axis])
		}
		return sum
	}
	for _, a := range slices.SortedFunc(maps.Values(s.tried), func(a, b *attempt) int {
		return cmp.Or(cmp.Compare(b.value(), a.value()), cmp.Compare(distance(a.point), distance(b.point)),
			slices.Compare(a.point, b.point))
	}) {
		points = append(points, a.point)
	}
	return points
}

func (s *search) best() point { return s.ranked()[0] }

// lines returns, for each axis, a point and up to so many others across that range.
func (s *search) lines(through point, others int) [][]point {
	lines := make([][]point, len(s.sizes))
	for axis, size := range s.sizes {
		indexes, count := []int{through[axis]}, min(others, size)
		if size <= others+1 {
			count = size
		}
		for i := range count {
			indexes = append(indexes, (2*i*(size-1)+count-1)/max(1, 2*(count-1)))
		}
		slices.Sort(indexes)
		for _, index := range slices.Compact(indexes) {
			lines[axis] = append(lines[axis], through.with(axis, index))
		}
	}
	return lines
}

// explore runs CMA-ES over the ranges, each scaled from 0 to 1, for as many generations as the limit allows.
func (s *search) explore(ctx context.Context, limit int) error {
	const spread, outsidePenalty = 0.3, 0.1
	n := len(s.sizes)
	var wide mat.Cholesky
	wide.Factorize(mat.NewDiagDense(n, slices.Repeat([]float64{spread * spread}, n)))
	method := &optimize.CmaEsChol{InitStepSize: spread, InitCholesky: &wide, Population: 6 + 2*n,
		Src: rand.NewChaCha8(sha256.Sum256([]byte("pigarena tune " + s.seed)))}
	end := &ending{search: s, last: limit - method.Population}
	if end.Converged(nil) != optimize.NotTerminated {
		return nil
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	problem := optimize.Problem{Status: func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() }}
	problem.Func = func(x []float64) float64 {
		if end.isReached { // the next generation is sent before the search stops
			return 0
		}
		p, outside := make(point, n), 0.0
		for axis, size := range s.sizes {
			inside := min(max(x[axis], 0), 1)
			p[axis], outside = min(int(inside*float64(size)), size-1), outside+math.Abs(x[axis]-inside)
		}
		score, err := s.attemptAt(ctx, p, s.budget).score()
		if err != nil {
			cancel(err)
		}
		return outsidePenalty*outside - score
	}
	settings := &optimize.Settings{Concurrent: method.Population, Converger: end}
	_, _ = optimize.Minimize(problem, slices.Repeat([]float64{0.5}, n), settings, method) // what it tried stands
	return context.Cause(ctx)
}

// An ending stops CMA-ES between generations, when another may pass the limit or several have brought nothing new.
type ending struct {
	search           *search
	last, seen, idle int
	isReached        bool
}

func (*ending) Init(int) {}

func (e *ending) Converged(*optimize.Location) optimize.Status {
	const mostIdle = 5
	if e.idle++; e.search.spent() > e.seen {
		e.seen, e.idle = e.search.spent(), 0
	}
	if e.seen > e.last || e.idle == mostIdle {
		e.isReached = true
		return optimize.FunctionConvergence
	}
	return optimize.NotTerminated
}

// climb moves the best point along the axes by ever shorter strides, and at last along two at once, as up a ridge.
func (s *search) climb(ctx context.Context, limit int) error {
	const firstStrides = 8 // to a range
	for strides := firstStrides; s.spent() < limit; {
		from := s.best()
		neighbours := s.around(from, strides)
		err := s.tryAll(ctx, neighbours, limit)
		isShortest := strides >= slices.Max(s.sizes)
		for i := 0; err == nil && isShortest && i < len(neighbours) && slices.Equal(from, s.best()); i++ {
			err = s.tryAll(ctx, s.around(neighbours[i], strides), limit)
		}
		switch {
		case err != nil || (isShortest && slices.Equal(from, s.best())):
			return err
		case slices.Equal(from, s.best()):
			strides *= 2
		}
	}
	return nil
}

// around returns the points that are a stride from one, along each axis.
func (s *search) around(from point, strides int) (points []point) {
	for axis, size := range s.sizes {
		stride := max(1, size/strides)
		points = append(points, from.with(axis, max(from[axis]-stride, 0)),
			from.with(axis, min(from[axis]+stride, size-1)))
	}
	return points
}
