// Package rubric turns a bot's results against fixed house bots into a grade.
package rubric

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/measure"
)

// A Rubric shares out the marks. Plays and the opponents' weights together make a full grade.
type Rubric struct {
	Plays     float64    `toml:"plays" json:"plays"` // earned by a bot that is admitted to play
	Opponents []Opponent `toml:"opponents" json:"opponents"`
	// Bonus is in percent of a full grade: all for the class's first, 0 for its last.
	Bonus float64 `toml:"bonus" json:"bonus"`
	// Games is how many are played against an opponent when the result cannot be computed.
	Games int `toml:"games" json:"games"`
}

// An Opponent has a weight, which is earned in proportion between two win rates.
type Opponent struct {
	Bot    string  `toml:"bot" json:"bot"`
	Weight float64 `toml:"weight" json:"weight"`
	ZeroAt Level   `toml:"zero_at" json:"zero_at"`
	FullAt Level   `toml:"full_at" json:"full_at"`
}

// Validate names the first value that is out of range.
func (r Rubric) Validate(rules pig.Rules) error {
	within := func(x, limit float64) bool { return x >= 0 && x <= limit } // false for a NaN
	for _, o := range r.Opponents {
		if _, err := bots.House(o.Bot); err != nil {
			return fmt.Errorf("the rubric's opponents must be house bots, and %w", err)
		}
		for _, name := range []string{o.Bot, o.ZeroAt.Bot, o.FullAt.Bot} {
			if _, err := bots.House(name); err != nil && name != "" && name != best {
				return fmt.Errorf(`zero_at and full_at are a percentage, a house bot or "best", and %w`, err)
			}
			if err := solver.Covers(rules); err != nil && name == "optimal" {
				return fmt.Errorf("the rubric's opponent optimal needs the solver, but %w: use hard", err)
			}
		}
		zero, full := o.ZeroAt.Percent, o.FullAt.Percent
		isOrdered := o.ZeroAt != o.FullAt && (o.FullAt.Bot != "" || full > max(zero, 1))
		if !within(o.Weight, 1e6) || !within(zero, 100) || !within(full, 100) || !isOrdered {
			return fmt.Errorf("the rubric's opponent %s needs a weight of 0 or more, "+
				"and zero_at below full_at, both in percent, such as 35 and 52", o.Bot)
		}
	}
	switch {
	case !within(r.Plays, 1e6) || r.total() == 0:
		return errors.New("the rubric's plays must be 0 or more, and some weight above 0")
	case !within(r.Bonus, 100):
		return errors.New("the rubric's bonus must be from 0 to 100 percent")
	case r.Games < 1 || r.Games > 10_000_000:
		return errors.New("the rubric's games must be from 1 to 10000000")
	}
	return nil
}

func (r Rubric) total() float64 {
	total := r.Plays
	for _, o := range r.Opponents {
		total += o.Weight
	}
	return total
}

// Measure plays the bot against each opponent.
func (r Rubric) Measure(ctx context.Context, bot measure.Bot) (_ []measure.Result, err error) {
	if bot, err = bot.Tabulated(ctx); err != nil {
		return nil, err
	}
	measured := make([]measure.Result, len(r.Opponents))
	for i, o := range r.Opponents {
		if measured[i], err = bot.Against(ctx, o.Bot, r.Games); err != nil {
			return nil, err
		}
	}
	return measured, nil
}

// A Mark is one line of a grade, in points.
type Mark struct {
	Name, Reason string
	Earned, Most float64
}

// Marks applies a rubric that has been Fit to what Measure returned, which is nil for a bot that cannot play.
func (r Rubric) Marks(measured []measure.Result, players int, points float64) []Mark {
	scale := points / r.total()
	marks := []Mark{{Name: "Plays", Reason: "the bot cannot play", Most: scale * r.Plays}}
	if measured != nil {
		marks[0].Earned, marks[0].Reason = marks[0].Most, "the bot plays"
	}
	for i, o := range r.Opponents {
		mark := Mark{Name: "Against " + o.Bot, Reason: "not played", Most: scale * o.Weight}
		if i < len(measured) {
			mark.Earned = mark.Most * earned(100*measured[i].WinRate, o.ZeroAt.at(players), o.FullAt.at(players))
			start := o.ZeroAt.describe(players)
			if o.ZeroAt.Bot != "" {
				start += ","
			}
			mark.Reason = fmt.Sprintf("wins %v; marks start at %s and are full at %s",
				measured[i], start, o.FullAt.describe(players))
		}
		marks = append(marks, mark)
	}
	return marks
}

// earned returns a share of the marks. Under rules that leave no room for skill, full may be no higher than zero.
func earned(percent, zero, full float64) float64 {
	const rounding = 1e-6
	if percent >= full-rounding {
		return 1
	}
	return max(percent-zero, 0) / max(full-zero, rounding)
}

// BonusMark is for a place, from 1, among the class's bots that played.
// The reason leaves the place out: where it is a twin's, it would tell the student that somebody plays the same.
func (r Rubric) BonusMark(place, among int, points float64) Mark {
	most := points * r.Bonus / 100
	return Mark{Name: "Bonus", Reason: fmt.Sprintf("for its place in a class of %d", among), Most: most,
		Earned: most * (1 - float64(place-1)/float64(max(among-1, 1)))}
}

// Grade adds up marks, to two decimals. A bonus never lifts it past the points.
func Grade(marks []Mark, points float64) float64 {
	sum := 0.0
	for _, mark := range marks {
		sum += mark.Earned
	}
	return min(Round(sum), points)
}

// Round rounds to two decimals.
func Round(points float64) float64 { return math.Round(100*points) / 100 }
