package checkup

import (
	"context"
	"slices"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
)

// A habit is a way to play the first turn that is seldom meant.
type habit int

const (
	noHabit habit = iota
	neverHolds
	alwaysHolds
	swapsAnswers
)

// habitOf takes the answers at rising turn totals.
func habitOf(answers []pig.Action) habit {
	// Near the target even the best play rolls on, so the middle totals tell.
	middle := answers[min(len(answers)/2, 35):min(len(answers), 55)]
	switch firstRoll := slices.Index(answers, pig.Roll); {
	case !slices.Contains(answers, pig.Hold):
		return neverHolds
	case firstRoll < 0:
		return alwaysHolds
	case firstRoll > 1 && !slices.Contains(answers[firstRoll:], pig.Hold) && slices.Contains(middle, pig.Roll):
		return swapsAnswers
	}
	return noHabit
}

// badHabit excuses one that the best play has too, as it may under house rules.
func (c *checkup) badHabit(ctx context.Context, positions []pig.Position, answers []pig.Action) (habit, error) {
	found := habitOf(answers)
	if found == noHabit || c.Settings.Rules.House == nil {
		return found, nil
	}
	guide, err := solver.NewGuide(ctx, c.Settings.Rules)
	if err != nil {
		return noHabit, err
	}
	best := make([]pig.Action, len(answers))
	for i := range best {
		best[i] = guide.Best(positions[i])
	}
	if habitOf(best) == found {
		return noHabit, nil
	}
	return found, nil
}
