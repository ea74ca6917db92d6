package solver_test

// The expected chances were computed apart from this project, by plain value
// iteration, and are good to 1e-8.

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
)

func TestExactChances(t *testing.T) {
	for _, c := range []struct {
		variant       pig.Variant
		target        int
		a, b          string
		first, second float64
	}{
		{pig.Classic, 100, "optimal", "optimal", 0.530592725, 0.469407275},
		{pig.Classic, 100, "hold:20", "hold:20", 0.534698326, 0.465301674},
		{pig.Classic, 100, "optimal", "hold:20", 0.571498430, 0.508342065},
		{pig.Classic, 100, "optimal", "hold:25", 0.551273833, 0.490864726},
		{pig.Classic, 100, "optimal", "keep-pace", 0.535051943, 0.474160804},
		{pig.Classic, 100, "hold:25", "hold:20", 0.543482422, 0.479966084},
		{pig.Classic, 100, "hold:21", "hold:20", 0.525837389, 0.457373829},
		{pig.Classic, 100, "hold:100", "hold:20", 0.120580263, 0.111520452},
		{pig.Hog, 100, "hold:25", "hold:20", 0.543482422, 0.479966084}, // for two players, hog is classic
		{pig.Classic, 50, "optimal", "optimal", 0.546150844, 0.453849156},
		{pig.Classic, 200, "optimal", "optimal", 0.521529324, 0.478470676},
		{pig.TwoDice, 100, "optimal", "optimal", 0.519558894, 0.480441106},
		{pig.TwoDice, 100, "hold:25", "hold:20", 0.519640931, 0.481453499},
		{pig.BigPig, 100, "optimal", "optimal", 0.523715126, 0.476284874},
		{pig.BigPig, 100, "hold:25", "hold:20", 0.536297942, 0.484774403},
	} {
		t.Run(fmt.Sprint(c.variant, " ", c.target, " ", c.a, " ", c.b), func(t *testing.T) {
			if testing.Short() && c.b == "optimal" && (c.variant != pig.Classic || c.target > 100) {
				t.Skip("a large solution")
			}
			rules := twoPlayers(c.variant, c.target)
			first, second := pair(t, house(rules, c.a), house(rules, c.b))
			near(t, "the chance moving first", first, c.first, 1e-6)
			near(t, "the chance moving second", second, c.second, 1e-6)
			if c.b == "optimal" {
				first, second = optimal(t, rules).Opening()
				near(t, "the solution's chance moving first", first, c.first, 1e-6)
				near(t, "the solution's chance moving second", second, c.second, 1e-6)
			}
		})
	}
}

func TestBestResponseToHoldAt20(t *testing.T) {
	first, second := must(solver.BestResponse(t.Context(), house(pig.Standard(), "hold:20").Turns())).Opening()
	near(t, "the chance moving first", first, 0.587367621, 1e-6)
	near(t, "the chance moving second", second, 0.522381972, 1e-6)
	// As Neller and Presser (2004) print them.
	if got := fmt.Sprintf("%.2f%% %.2f%%", 100*first, 100*(1-second)); got != "58.74% 47.76%" {
		t.Errorf("the first player's chances are %s", got)
	}
}

func TestPublishedFigures(t *testing.T) {
	rules := pig.Standard()
	if first, _ := optimal(t, rules).Opening(); fmt.Sprintf("%.4f", first) != "0.5306" {
		t.Errorf("the first player's chance is %v", first)
	}
	for name, want := range map[string]string{"four-turns": "3.318%", "score-base": "1.886%", "keep-pace": "0.921%"} {
		first, second := pair(t, house(rules, "optimal"), house(rules, name))
		if got := fmt.Sprintf("%.3f%%", 100*(first+second-1)); got != want {
			t.Errorf("optimal leads %s by %s, want %s", name, got, want)
		}
	}
}

func TestOptimalPlayIsNoThreshold(t *testing.T) {
	solution := optimal(t, pig.Standard())
	for total := 2; total <= 28; total++ {
		want := pig.HoldIf(total >= 22 && total != 27)
		if got := solution.Best(solver.Spot{Score: 41, Opponent: 49, TurnTotal: total}); got != want {
			t.Errorf("at 41 against 49 with %d the best is to %v", total, got)
		}
	}
	for from, want := range map[int]int{2: 22, 26: 26, 27: 28} {
		if got := solution.NextHold(solver.Spot{Score: 41, Opponent: 49, TurnTotal: from}); got != want {
			t.Errorf("from %d the next hold is %d, want %d", from, got, want)
		}
	}
}

// Records hold these hashes, so they must not change with the processor or the code.
func TestOptimalPolicyIsPinned(t *testing.T) {
	for variant, want := range map[pig.Variant]string{
		pig.Classic: "b21865ff27c638562305a90c48a7568b9a41cc5c384bf1ce5c4c69621496b07c",
		pig.TwoDice: "f316da77de7bef66e03dee749069a0fa19f8e9ad905d6c27a9fb6d3366e5529d",
		pig.BigPig:  "74458fa5f25adc86d4a5561c34c984d92015b10961197e64b247339c78992870",
	} {
		if testing.Short() && variant != pig.Classic {
			continue
		}
		if got := fmt.Sprintf("%x", sha256.Sum256(house(twoPlayers(variant, 100), "optimal").Bytes())); got != want {
			t.Errorf("%v hashes to %s", variant, got)
		}
	}
}
