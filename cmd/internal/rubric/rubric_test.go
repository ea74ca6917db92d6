package rubric

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/cmd/internal/measure"
	"github.com/pigarena/pigarena/results"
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
		if got := Grade(Default(results.Settings{}).Marks(c.measured, c.players, c.points), c.points); got != c.want {
			t.Errorf("%s: the grade is %v, want %v", name, got, c.want)
		}
	}
}

func TestBonusFallsWithThePlaceAndNeverPassesFullMarks(t *testing.T) {
	for _, c := range []struct {
		place, among int
		want         float64
	}{{1, 5, 1}, {3, 5, 0.5}, {5, 5, 0}, {1, 1, 1}} {
		if got := Default(results.Settings{}).BonusMark(c.place, c.among, 20).Earned; got != c.want {
			t.Errorf("place %d of %d earns %v, want %v", c.place, c.among, got, c.want)
		}
	}
	if got := Grade(append(Default(results.Settings{}).Marks(winning(1, 1, 1), 2, 20), Default(results.Settings{}).BonusMark(1, 5, 20)), 20); got != 20 {
		t.Errorf("the best grade is %v of 20", got)
	}
}

func TestValidate(t *testing.T) {
	crowded := pig.Rules{Variant: pig.Hog, Target: 100, Players: 6, FinalRound: true}
	if err := Default(results.Settings{}).Validate(crowded); err != nil {
		t.Errorf("the default does not suit all rules: %v", err)
	}
	for says, spoil := range map[string]func(*Rubric){
		"must be house bots":    func(r *Rubric) { r.Opponents[0].Bot = "mine.py" },
		"use hard":              func(r *Rubric) { r.Opponents[0].Bot = "optimal" },
		"weight of 0 or more":   func(r *Rubric) { r.Opponents[0].Weight = math.NaN() },
		"zero_at below full_at": func(r *Rubric) { r.Opponents[0].ZeroAt.Percent = 70 },
		"both in percent":       func(r *Rubric) { r.Opponents[0].ZeroAt.Percent, r.Opponents[0].FullAt.Percent = 0.4, 0.6 },
		`a house bot or "best"`: func(r *Rubric) { r.Opponents[0].FullAt = Level{Bot: "bset"} },
		"some weight above 0":   func(r *Rubric) { r.Plays, r.Opponents = 0, nil },
		"plays must be":         func(r *Rubric) { r.Plays = -1 },
		"bonus must be":         func(r *Rubric) { r.Bonus = 101 },
		"games must be":         func(r *Rubric) { r.Games = 0 },
	} {
		r := Default(results.Settings{})
		spoil(&r)
		if err := r.Validate(crowded); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want an error with %q", err, says)
		}
	}
}

// gradeOf returns a house bot's grade under the default rubric, with the rubric's warning.
func gradeOf(t *testing.T, rules pig.Rules, seed, house string) (float64, string) {
	t.Helper()
	settings := results.NewSettings(rules, seed)
	r := Default(settings)
	if r.Games = 600; r.Validate(rules) != nil {
		t.Fatal(r.Validate(rules))
	}
	r, warning, err := r.Fit(t.Context(), settings)
	bot, _ := measure.House(settings, house)
	var measured []measure.Result
	if err == nil {
		measured, err = r.Measure(t.Context(), bot)
	}
	if err != nil {
		t.Fatal(err)
	}
	return Grade(r.Marks(measured, rules.Players, 100), 100), warning
}

func TestTheDefaultFitsTheRulesInTheSecondEdition(t *testing.T) {
	if testing.Short() {
		t.Skip("solves large rules")
	}
	twoDice := pig.Rules{Variant: pig.TwoDice, Target: 100, Players: 2}
	for _, c := range []struct {
		rules     pig.Rules
		seed, bot string
		want      float64
		warns     bool
	}{
		{twoDice, "42", "optimal", 95.86, true},
		{twoDice, "e2-42", "optimal", 100, false},
		{twoDice, "e2-42", "hold:9", 40, false},
		{pig.Standard(), "e2-42", "hold:10", 46.45, false},
		{pig.Rules{Target: 40, Players: 2, FinalRound: true}, "e2-42", "hard", 100, false},
		{pig.Rules{Variant: pig.Hog, Target: 100, Players: 3}, "e2-42", "hard", 100, false},
		{pig.Rules{Variant: pig.Hog, Target: 100, Players: 3}, "e2-42", "hold:10", 40, false},
		{pig.Rules{Target: 2, Players: 2}, "e2-42", "hold:5", 100, false}, // where nobody has a choice
	} {
		if grade, warning := gradeOf(t, c.rules, c.seed, c.bot); grade != c.want || (warning != "") != c.warns {
			t.Errorf("%v, seed %s: %s gets %v, with the warning %q", c.rules, c.seed, c.bot, grade, warning)
		}
	}
}

func TestLevelsThatTurnOutReversedAreRefused(t *testing.T) {
	settings := results.NewSettings(pig.Rules{Target: 30, Players: 2}, "e2-1")
	for _, ends := range [][2]Level{{{Bot: best}, {Bot: "hold:5"}}, {{Percent: 90}, {Bot: best}}, {{Bot: "hold:20"}, {Percent: 20}}} {
		r := Rubric{Games: 100, Opponents: []Opponent{{"hold:20", 1, ends[0], ends[1]}}}
		if _, _, err := r.Fit(t.Context(), settings); !errors.Is(err, ErrOrder) {
			t.Errorf("%v gives %v", ends, err)
		}
	}
}

func TestAMarkSaysWhoseResultsItLiesBetween(t *testing.T) {
	r := Rubric{Opponents: []Opponent{{"hold:20", 1, Level{30, "hold:10"}, Level{50, best}}}}
	const want = "marks start at 30%, as hold:10 wins, and are full at 50%, as the best play wins"
	if mark := r.Marks(winning(0.35), 2, 100)[1]; math.Abs(mark.Earned-25) > 1e-9 || !strings.HasSuffix(mark.Reason, want) {
		t.Errorf("the mark is %+v", mark)
	}
}
