package solver_test

import (
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/pigarena/pigarena/arena/internal/drawn"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
)

// example returns shipped rules, or a built-in variant, with a final round if the name ends in -final.
func example(name string) (rules pig.Rules) {
	name, final := strings.CutSuffix(name, "-final")
	if rules = pig.Standard(); rules.Variant.UnmarshalText([]byte(name)) != nil {
		rules = must(pig.ParseRules(string(must(os.ReadFile("../../cmd/internal/rulebook/examples/" + name + ".toml")))))
	}
	rules.FinalRound = final
	return rules
}

// The expected chances were computed apart from this project, and are good to 1e-8.
func TestExactChancesUnderHouseRules(t *testing.T) {
	rules := map[string]pig.Rules{}
	for _, c := range []struct {
		rules         string
		target        int
		a, b          string
		first, second float64
	}{
		{"piglet", 2, "optimal", "optimal", 0.571428571, 0.428571429},
		{"piglet", 10, "optimal", "optimal", 0.522479408, 0.477520592},
		{"piglet", 10, "optimal", "hold:1", 0.602384862, 0.550550167},
		{"piglet", 10, "hold:2", "hold:1", 0.557206641, 0.510845656},
		{"snake-eyes-25", 100, "optimal", "optimal", 0.535963071, 0.464036929},
		{"snake-eyes-25", 100, "optimal", "hold:20", 0.608541342, 0.532746281},
		{"snake-eyes-25", 100, "hold:25", "hold:20", 0.571291692, 0.484276622},
		{"doubles-roll-again", 100, "optimal", "optimal", 0.518626575, 0.481373425},
		{"doubles-roll-again", 100, "optimal", "hold:20", 0.546041696, 0.509064688},
		{"doubles-roll-again", 100, "hold:25", "hold:20", 0.509737881, 0.474718681},
		{"swap", 100, "optimal", "optimal", 0.503287605, 0.496712395},
		{"swap", 100, "optimal", "hold:20", 0.741962664, 0.740609563},
		{"swap", 100, "hold:25", "hold:20", 0.553915855, 0.532519697},
		{"classic-final", 100, "optimal", "optimal", 0.527952324, 0.472047676},
		{"classic-final", 100, "optimal", "hold:20", 0.559424297, 0.502728999},
		{"classic-final", 100, "hold:25", "hold:20", 0.521347224, 0.466493428},
	} {
		t.Run(fmt.Sprint(c.rules, " ", c.target, " ", c.a, " ", c.b), func(t *testing.T) {
			if testing.Short() && c.a == "optimal" && c.target == 100 {
				t.Skip("a large solution")
			}
			if _, known := rules[c.rules]; !known {
				rules[c.rules] = example(c.rules)
			}
			rules := rules[c.rules]
			rules.Target = c.target
			first, second := pair(t, house(rules, c.a), house(rules, c.b))
			near(t, "the chance moving first", first, c.first, 1e-6)
			near(t, "the chance moving second", second, c.second, 1e-6)
			if c.b == "optimal" {
				first, second = must(solver.Optimal(t.Context(), rules)).Opening()
				near(t, "the solution's chance moving first", first, c.first, 1e-6)
				near(t, "the solution's chance moving second", second, c.second, 1e-6)
			}
		})
	}
}

func TestAFileGivesTheValuesOfTheVariantThatItSpells(t *testing.T) {
	const twoDice = "dice = 2\n[[roll]]\nwhen = 'ones == 2'\nthen = 'wipe'\n[[roll]]\nwhen = 'ones == 1'\nthen = 'pig-out'\n"
	for variant, text := range map[pig.Variant]string{
		pig.Classic: "[[roll]]\nwhen = 'ones > 0'\nthen = 'pig-out'",
		pig.Hog:     "[[roll]]\nwhen = 'high == 1'\nthen = 'pig-out'\n[[roll]]\nadd = 'total - ones'",
		pig.TwoDice: twoDice,
		pig.BigPig:  twoDice + "[[roll]]\nwhen = 'same'\nadd = '2 * total'",
	} {
		for _, final := range []bool{false, true} {
			builtIn, file := twoPlayers(variant, 40), must(pig.ParseRules(text))
			file.Target, file.FinalRound, builtIn.FinalRound = 40, final, final
			for _, bot := range []string{"optimal", "hold:15"} {
				first, second := pair(t, house(file, bot), house(file, "hold:10"))
				wantFirst, wantSecond := pair(t, house(builtIn, bot), house(builtIn, "hold:10"))
				if first != wantFirst || second != wantSecond {
					t.Errorf("%v, %s: the file gives %v and %v, want %v and %v", builtIn, bot, first, second, wantFirst, wantSecond)
				}
			}
		}
	}
}

func TestLuckAveragesZeroUnderDrawnRules(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		rules := drawn.Rules(t, 12)
		best, far := must(solver.Optimal(context.Background(), rules)), solver.Ceiling(rules)+20
		for range 50 {
			spot := solver.Spot{Score: rapid.IntRange(0, rules.Target-1).Draw(t, "score"),
				Opponent: rapid.IntRange(0, rules.Target-1).Draw(t, "opponent"), TurnTotal: rapid.IntRange(0, far).Draw(t, "total")}
			if rules.FinalRound && spot.TurnTotal%2 == 0 {
				spot.Opponent += far - spot.TurnTotal
			}
			mean := 0.0
			for _, o := range rules.Odds() {
				mean += o.Chance * best.LuckOf(spot, o.Throw)
			}
			near(t, fmt.Sprintf("the mean luck at %+v", spot), mean, 0, 1e-11)
		}
	})
}

func TestABotThatMayPassTheCeilingIsNotComputed(t *testing.T) {
	rules := example("classic-final")
	rules.Target = 30
	steady := house(rules, "hold:10").Turns()
	for limit, want := range map[int]bool{50: true, solver.Ceiling(rules): false} {
		if _, _, ok := solver.Pair(policyOf(rules, holdAt(limit)).Turns(), steady); ok != want {
			t.Errorf("a bot that holds at %d is computed: %v", limit, ok)
		}
	}
}

func TestAnEndlessGameHasNoLengthButHasAGuide(t *testing.T) {
	rules := must(pig.ParseRules("target = 60\nfaces = [0, 1]\n[[roll]]\nwhen = 'total == 0'\nthen = 'pig-out'\n[[hold]]\nscore = 'score % 7'"))
	guide := must(solver.NewGuide(t.Context(), rules))
	if _, ok := solver.Length(house(rules, "hold:2").Turns(), house(rules, "hold:3").Turns()); ok {
		t.Error("an endless game has a length")
	}
	if chances := guide.Chances(&solver.State{Closer: pig.Nobody}); math.Abs(chances[0]+chances[1]-1) > 1e-9 {
		t.Errorf("the guide's chances are %v", chances)
	}
}

// The shares of three or more players' wins are tested in package arena.
func TestARacesLuckAveragesZeroAndAddsUpToZero(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		rules := drawn.Rules(t, 300)
		rules.Players = rapid.IntRange(2, 6).Draw(t, "players")
		gauge := must(solver.Estimate(context.Background(), rules)).Gauge()
		start := solver.State{Mover: rapid.IntRange(0, rules.Players-1).Draw(t, "mover"), Closer: pig.Nobody}
		for seat := range rules.Players {
			start.Scores[seat] = rapid.IntRange(0, rules.Target-1).Draw(t, "score")
		}
		if other := rapid.IntRange(0, rules.Players-1).Draw(t, "other"); other != start.Mover && rules.FinalRound {
			start.Closer, start.Scores[other] = other, rules.Target+3
		} else if other != start.Mover && rules.Players > 2 {
			start.Out[other], start.Scores[other] = true, 0
		}
		odds := rules.Odds()
		before := slices.Repeat([]pig.Throw{odds[len(odds)-1].Throw}, rapid.IntRange(0, 8).Draw(t, "rolls"))
		change := gauge.Luck(&start, before)
		for _, o := range odds {
			luck := gauge.Luck(&start, append(slices.Clone(before), o.Throw))
			near(t, "the sum of the seats' luck", floats.Sum(luck[:]), 0, 1e-9)
			floats.AddScaled(change[:], -o.Chance, luck[:])
		}
		near(t, "the mean luck of one more roll", floats.Norm(change[:], 1), 0, 1e-9)
	})
}

func TestEstimatesAreNearTheSolution(t *testing.T) {
	rules := twoPlayers(pig.Classic, solver.MaxTarget+1)
	estimate, worst := must(solver.NewGuide(t.Context(), rules)), 0.0
	exact := must(solver.NewGuide(t.Context(), pig.Standard()))
	for n := range 1000 {
		s := solver.State{Closer: pig.Nobody, TurnTotal: n % 7 * 3}
		s.Scores[0], s.Scores[1] = n*37%80, n*53%100
		want := exact.Chances(&s)[0]
		s.Scores[0], s.Scores[1] = s.Scores[0]+rules.Target-100, s.Scores[1]+rules.Target-100
		worst = max(worst, math.Abs(estimate.Chances(&s)[0]-want))
	}
	t.Log(worst)
	if estimate.Solution != nil || worst > 0.04 {
		t.Errorf("an estimate is off by %v", worst)
	}
}
