package solver

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/pigarena/pigarena/arena/pig"
)

// holdMargin is how much better holding must be for the best play to hold. It keeps rounding from deciding near-ties.
const holdMargin = 1e-9

// A Solution is the best play against one opponent, with its chances to win. It is safe for concurrent use.
type Solution struct {
	target  int
	odds    odds
	rolling [][]float64 // the mover's chance if it rolls, by score, opponent and turn total
	waiting []float64   // the chance while the opponent is to move, by opponent and score
}

// Chance returns the mover's chance to win after a choice, with the best play
// from then on. A turn's opening roll is Roll at a turn total of 0.
func (s *Solution) Chance(spot Spot, action pig.Action) float64 {
	switch banked := spot.Score + spot.TurnTotal; {
	case banked >= s.target:
		return 1
	case action == pig.Hold:
		return s.waiting[spot.Opponent*s.target+banked]
	default:
		return s.rolling[spot.Score][spot.Opponent*(s.target-spot.Score)+spot.TurnTotal]
	}
}

// Best returns the best choice.
func (s *Solution) Best(spot Spot) pig.Action {
	wins := spot.Score+spot.TurnTotal >= s.target
	return pig.HoldIf(wins || s.Chance(spot, pig.Hold) > s.Chance(spot, pig.Roll)+holdMargin)
}

// NextHold returns the lowest turn total, from the spot's on, at which the best choice is to hold.
func (s *Solution) NextHold(spot Spot) int {
	for s.Best(spot) == pig.Roll {
		spot.TurnTotal++
	}
	return spot.TurnTotal
}

// Value returns the mover's chance to win with the best play.
func (s *Solution) Value(spot Spot) float64 {
	if spot.TurnTotal == 0 {
		return s.Chance(spot, pig.Roll)
	}
	return max(s.Chance(spot, pig.Roll), s.Chance(spot, pig.Hold))
}

// Opening returns the chances to win a whole game, moving first and second.
func (s *Solution) Opening() (first, second float64) { return s.Value(Spot{}), s.waiting[0] }

// Luck returns how far a roll from the spot moved the mover's chance. Its mean
// over the roll's outcomes is 0, however anybody plays afterwards.
func (s *Solution) Luck(from Spot, points pig.Points) float64 {
	var after float64
	switch points {
	case pig.LoseTurn:
		after = s.waiting[from.Opponent*s.target+from.Score]
	case pig.LoseScore:
		after = s.waiting[from.Opponent*s.target]
	default:
		after = s.Value(Spot{from.Score, from.Opponent, from.TurnTotal + int(points)})
	}
	return after - s.Chance(from, pig.Roll)
}

// solved keeps the last few solutions, which take up to 64 MB each.
var solved struct {
	sync.Mutex
	recent []*cachedSolution
}

type cachedSolution struct {
	rules    pig.Rules
	done     chan struct{} // closed once solution and err are set
	solution *Solution
	err      error
}

// Optimal returns the play that maximises the chance to win against itself. The
// work, at most some seconds, is shared between callers and outlives ctx.
func Optimal(ctx context.Context, rules pig.Rules) (*Solution, error) {
	const kept = 4
	if err := Covers(rules); err != nil {
		return nil, err
	}
	solved.Lock()
	i := slices.IndexFunc(solved.recent, func(c *cachedSolution) bool { return c.rules == rules })
	if i < 0 {
		fresh := &cachedSolution{rules: rules, done: make(chan struct{})}
		i, solved.recent = 0, append([]*cachedSolution{fresh}, solved.recent[:min(kept-1, len(solved.recent))]...)
		go func() {
			defer close(fresh.done)
			fresh.solution, fresh.err = solveOptimal(rules)
		}()
	}
	cached := solved.recent[i]
	solved.Unlock()
	select {
	case <-cached.done:
		return cached.solution, cached.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func solveOptimal(rules pig.Rules) (*Solution, error) {
	s := newSearch(rules)
	target := s.target
	return s.run(target, func(wiped, result []float64) {
		for high := target - 1; high >= 0; high-- {
			for low := high; low >= 0; low-- {
				highWaits, lowWaits := &s.waiting[low*target+high], &s.waiting[high*target+low]
				settle(highWaits, lowWaits, func() (line, line) {
					return s.bestTurn(high, low, wiped[low]).opposite(), s.bestTurn(low, high, wiped[high]).opposite()
				})
			}
			result[high] = s.waiting[high*target]
		}
	})
}

// BestResponse returns the play that maximises the chance to win against one bot.
func BestResponse(ctx context.Context, opponent *Turns) (*Solution, error) {
	s := newSearch(opponent.rules)
	target := s.target
	moving := make([]float64, target) // the chance at the start of a turn, by the opponent's score
	// The unknowns are the chances after being wiped, and then after the opponent is.
	solution, err := s.run(2*target, func(wiped, result []float64) {
		if ctx.Err() != nil {
			copy(result, wiped) // which ends the search
			return
		}
		for score := target - 1; score >= 0; score-- {
			clear(moving)
			for other := target - 1; other >= 0; other-- {
				end := opponent.at(other, score)
				if end == nil {
					continue
				}
				rest := end.lose + end.banked(other, moving) + float64(end.wipe*wiped[target+score])
				settle(&s.waiting[other*target+score], &moving[other], func() (line, line) {
					return s.bestTurn(score, other, wiped[other]),
						line{rest + float64((1-end.moves)*moving[other]), 1 - end.moves}
				})
				result[other] = s.waiting[other*target]
			}
			result[target+score] = moving[0]
		}
	})
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return solution, err
}

// A search is a Solution being filled in.
type search struct {
	*Solution
	best []line // scratch space, by turn total
}

// A line is a chance, and how it varies with the guess that it was computed from.
type line struct{ value, slope float64 }

func (l line) opposite() line { return line{1 - l.value, -l.slope} }

func newSearch(rules pig.Rules) *search {
	target := rules.Target
	s := &search{Solution: &Solution{target: target, odds: oddsOf(rules), waiting: make([]float64, target*target)}}
	for score := range target {
		s.rolling = append(s.rolling, make([]float64, target*(target-score)))
	}
	s.best = make([]line, target+s.odds.largestGain())
	return s
}

func (s *search) run(unknowns int, sweep func(wiped, result []float64)) (*Solution, error) {
	wiped := make([]float64, unknowns)
	if !s.odds.wipes() {
		sweep(wiped, make([]float64, unknowns))
	} else if !fixpoint(wiped, sweep) {
		return nil, errors.New("the solver's values do not settle under these rules")
	}
	return s.Solution, nil
}

// settle finds x and y, where evaluate gives y as a function of x and x as a function of y. Both are linear while the
// choices stay the same, so Newton's method lands exactly after a few steps.
func settle(x, y *float64, evaluate func() (yOfX, xOfY line)) {
	const maxSteps, tolerance = 100, 1e-14
	for range maxSteps {
		yOfX, xOfY := evaluate()
		xError, yError := xOfY.value-*x, yOfX.value-*y
		if math.Abs(xError)+math.Abs(yError) < tolerance {
			return
		}
		xStep := (xError + float64(xOfY.slope*yError)) / (1 - float64(xOfY.slope*yOfX.slope))
		newX, newY := *x+xStep, *y+yError+float64(yOfX.slope*xStep)
		*y, *x = newY, newX
	}
}

// bestTurn fills in the chances of rolling at one pair of scores, and returns
// the chance at the start of the turn as a function of the chance after pigging out.
func (s *search) bestTurn(score, opponent int, afterWipe float64) line {
	totals := s.target - score
	rolling := s.rolling[score][opponent*totals : (opponent+1)*totals]
	holding := s.waiting[opponent*s.target+score : (opponent+1)*s.target]
	bust := line{float64(s.odds.loseTurn*holding[0]) + float64(s.odds.loseScore*afterWipe), s.odds.loseTurn}
	for total := totals; total < totals+s.odds.largestGain(); total++ {
		s.best[total] = line{1, 0}
	}
	var roll line
	for total := totals - 1; total >= 0; total-- {
		roll = bust
		// Backwards, so that the newest value is the last one needed.
		for _, g := range slices.Backward(s.odds.gains) {
			next := s.best[total+g.points]
			roll.value += float64(g.chance * next.value)
			roll.slope += float64(g.chance * next.slope)
		}
		rolling[total], s.best[total] = roll.value, roll
		if holding[total] > roll.value {
			s.best[total] = line{holding[total], 0}
		}
	}
	return roll
}
