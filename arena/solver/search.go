package solver

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pigarena/pigarena/arena/pig"
)

// ErrUnsettled is for rules that the solver Covers, but under which the best play may go on almost for ever.
var ErrUnsettled = errors.New("the solver's values do not settle under these rules, as games can go on almost for ever")

var solutions cache[*Solution]

// Optimal returns the play that maximises the chance to win against itself. The
// work, at most some seconds, is shared between callers and outlives ctx.
func Optimal(ctx context.Context, rules pig.Rules) (*Solution, error) {
	if err := Covers(rules); err != nil {
		return nil, err
	}
	return solutions.get(ctx, rules, solveOptimal)
}

func solveOptimal(rules pig.Rules) (*Solution, error) {
	s := newSearch(newBoard(rules))
	s.setLastTurns(s.waiting, func(opponent, mark int) float64 { return s.afterClosing(mark, opponent) })
	err := s.run(s.unknowns(), func(guess, result []float64) {
		for _, strip := range s.strips {
			for n := range strip.length {
				high, low := strip.first+n*strip.step, strip.second-n
				if high < low {
					continue
				}
				settle(&s.waiting.starts[s.cell(low, high)], &s.waiting.starts[s.cell(high, low)], func() (line, line) {
					return s.bestTurn(high, low, guess[low]).opposite(), s.bestTurn(low, high, guess[high]).opposite()
				})
			}
			s.land(s.waiting, strip, guess)
		}
		s.collect(s.waiting, result)
	})
	if err != nil || !s.stopsInTime() {
		return nil, ErrUnsettled
	}
	return s.Solution, nil
}

// stopsInTime shows that holding is best from the ceiling on, so that cutting a final round off there changes nothing:
// even a roll that made the lead quite safe would not be worth its risk.
func (s *search) stopsInTime() bool {
	for score := 0; s.hasFinalRound() && score < s.target; score++ {
		for opponent := range s.target {
			risk := float64(s.loseTurn*(1-s.afterLoss(score, opponent))) +
				float64(s.loseScore*(1-s.afterLoss(0, opponent)))
			if 1-s.afterClosing(s.ceiling, opponent) > risk+mostDoubt/maxMeanTurns {
				return false
			}
		}
	}
	return true
}

// BestResponse returns the play that maximises the chance to win against one bot.
func BestResponse(ctx context.Context, opponent *Turns) (*Solution, error) {
	if opponent.overflow*maxMeanTurns > mostDoubt {
		return nil, errors.New("the opponent rolls on further past the target than the solver follows")
	}
	s := newSearch(opponent.board)
	moving, n := s.newSheet(), s.unknowns()
	s.setLastTurns(s.waiting, func(other, mark int) float64 { return 1 - opponent.catches(other, mark) })
	s.setLastTurns(moving, func(score, mark int) float64 { return s.chase.of(mark + 1 - score) })
	err := s.run(2*n, func(guess, result []float64) {
		if ctx.Err() != nil {
			copy(result, guess) // which ends the search
			return
		}
		for _, strip := range s.strips {
			for step := range strip.length {
				score, other := strip.first+step*strip.step, strip.second-step
				end := opponent.at(other, score)
				if end == nil {
					continue
				}
				moves, banked := &moving.starts[s.cell(score, other)], moving.banked[s.cell(score, 0):]
				rest := end.lose + end.banked(other, banked) + float64(end.wipe*guess[n+score])
				settle(&s.waiting.starts[s.cell(other, score)], moves, func() (line, line) {
					return s.bestTurn(score, other, guess[other]),
						line{rest + float64((1-end.moves)**moves), 1 - end.moves}
				})
			}
			s.land(s.waiting, strip, guess[:n])
			s.land(moving, strip, guess[n:])
		}
		s.collect(s.waiting, result[:n])
		s.collect(moving, result[n:])
	})
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	} else if err != nil {
		return nil, err
	}
	return s.Solution, nil
}

// A search is a Solution being filled in.
type search struct {
	*Solution
	best, rolled []line // scratch space, by turn total
}

// A line is a chance, and how it varies with the guess that it was computed from.
type line struct{ value, slope float64 }

func (l line) opposite() line { return line{1 - l.value, -l.slope} }

func newSearch(b *board) *search {
	s := &search{Solution: &Solution{board: b, waiting: b.newSheet()}}
	for score := range b.target {
		s.rolling = append(s.rolling, make([]float64, b.target*(b.ceiling-score)))
	}
	s.best, s.rolled = make([]line, b.ceiling+b.largestGain()), make([]line, b.ceiling+b.largestGain())
	if !b.hasFinalRound() {
		return s
	}
	s.chase = b.reach(math.MaxInt)
	s.safety = make([]float64, len(s.chase))
	for lead := len(s.safety) - 1; lead >= 0; lead-- {
		for _, g := range b.gains {
			s.safety[lead] += float64(g.chance * s.afterClosing(lead+g.points, 0))
		}
		for _, g := range b.forcing {
			s.safety[lead] += float64(g.chance * s.afterEscape(lead+g.points))
		}
	}
	return s
}

func (s *search) run(unknowns int, sweep func(guess, result []float64)) error {
	guess := make([]float64, unknowns)
	if s.isOneWay() {
		sweep(guess, make([]float64, unknowns))
	} else if !fixpoint(guess, sweep) {
		return ErrUnsettled
	}
	if floats.HasNaN(s.waiting.starts) { // where neither player has a chance to move that a number can hold
		return ErrUnsettled
	}
	return nil
}

// settle finds x and y, where evaluate gives y as a function of x and x as a function of y. Both are linear while the
// choices stay the same, so Newton's method lands exactly after a few steps.
func settle(x, y *float64, evaluate func() (yOfX, xOfY line)) {
	const maxSteps, tolerance = 100, 1e-14
	for range maxSteps {
		yOfX, xOfY := evaluate()
		xError, yError := xOfY.value-*x, yOfX.value-*y
		if gap := math.Abs(xError) + math.Abs(yError); gap < tolerance || math.IsNaN(gap) {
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
	totals, gains, forcing, best, rolled := s.ceiling-score, s.gains, s.forcing, s.best, s.rolled
	rolling := s.rolling[score][opponent*totals : (opponent+1)*totals]
	holding := s.waiting.banked[s.cell(opponent, score):s.cell(opponent+1, 0)]
	bust := line{float64(s.loseTurn*s.afterLoss(score, opponent)) + float64(s.loseScore*afterWipe), s.loseTurn}
	for total := totals + s.largestGain() - 1; total >= totals; total-- {
		best[total] = line{s.afterClosing(score+total, opponent), 0}
		if forcing != nil {
			escaped := s.afterEscape(score + total - opponent)
			rolled[total] = line{escaped + float64(s.stretch*bust.value), float64(s.stretch * bust.slope)}
		}
	}
	var roll line
	for total := totals - 1; total >= 0; total-- {
		roll = bust
		// Backwards, so that the newest value is the last one needed.
		for _, g := range slices.Backward(gains) {
			next := best[total+g.points]
			roll.value += float64(g.chance * next.value)
			roll.slope += float64(g.chance * next.slope)
		}
		if forcing != nil {
			for _, g := range forcing {
				next := rolled[total+g.points]
				roll.value += float64(g.chance * next.value)
				roll.slope += float64(g.chance * next.slope)
			}
			rolled[total] = roll
		}
		rolling[total], best[total] = roll.value, roll
		if holding[total] > roll.value {
			best[total] = line{holding[total], 0}
		}
	}
	return roll
}
