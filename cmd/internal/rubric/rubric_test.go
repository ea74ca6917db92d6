package rubric

import (
	"math"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/cmd/internal/measure"
)

func winning(rates ...float64) (measured []measure.Result) {
	for _, rate := range rates {
		measured = append(measured, measure.Result{WinRate: rate})
	}
	return measured
}

func TestDefaultGrades(t *testing.T) {
	for name, c := range map[string]struct {
		measured     []measure.Result
		players      int
		points, want float64
	}{
		"cannot play":              {nil, 2, 100, 0},
		"plays, and always loses":  {winning(0, 0, 0), 2, 100, 40},
		"where marks start":        {winning(.40, .30, .35), 2, 100, 40},
		"half way against hold:20": {winning(0, .42, 0), 2, 100, 52.5},
		"where marks are full":     {winning(.65, .54, .49), 2, 100, 100},
		"one win makes up no loss": {winning(1, 0, 0), 2, 100, 55},
		"out of other points":      {winning(0, .42, 0), 2, 12.5, 6.56},
		"at a table of four":       {winning(0, .21, 0), 4, 100, 52.5},
	} {
		if got := Grade(Default().Marks(c.measured, c.players, c.points), c.points); got != c.want {
			t.Errorf("%s: the grade is %v, want %v", name, got, c.want)
		}
	}
}

func TestBonusFallsWithThePlaceAndNeverPassesFullMarks(t *testing.T) {
	for _, c := range []struct {
		place, among int
		want         float64
	}{{1, 5, 1}, {3, 5, 0.5}, {5, 5, 0}, {1, 1, 1}} {
		if got := Default().BonusMark(c.place, c.among, 20).Earned; got != c.want {
			t.Errorf("place %d of %d earns %v, want %v", c.place, c.among, got, c.want)
		}
	}
	if got := Grade(append(Default().Marks(winning(1, 1, 1), 2, 20), Default().BonusMark(1, 5, 20)), 20); got != 20 {
		t.Errorf("the best grade is %v of 20", got)
	}
}

func TestValidate(t *testing.T) {
	crowded := pig.Rules{Variant: pig.Hog, Target: 100, Players: 6, FinalRound: true}
	if err := Default().Validate(crowded); err != nil {
		t.Errorf("the default does not suit all rules: %v", err)
	}
	for says, spoil := range map[string]func(*Rubric){
		"must be house bots":    func(r *Rubric) { r.Opponents[0].Bot = "mine.py" },
		"use hard":              func(r *Rubric) { r.Opponents[0].Bot = "optimal" },
		"weight of 0 or more":   func(r *Rubric) { r.Opponents[0].Weight = math.NaN() },
		"zero_at below full_at": func(r *Rubric) { r.Opponents[0].ZeroAt = 70 },
		"both in percent":       func(r *Rubric) { r.Opponents[0].ZeroAt, r.Opponents[0].FullAt = 0.4, 0.6 },
		"some weight above 0":   func(r *Rubric) { r.Plays, r.Opponents = 0, nil },
		"plays must be":         func(r *Rubric) { r.Plays = -1 },
		"bonus must be":         func(r *Rubric) { r.Bonus = 101 },
		"games must be":         func(r *Rubric) { r.Games = 0 },
	} {
		r := Default()
		spoil(&r)
		if err := r.Validate(crowded); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want an error with %q", err, says)
		}
	}
}
