package solver_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
)

func TestNoPolicyBeatsOptimal(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		rules := drawRules(t)
		solution := must(solver.Optimal(ctx, rules))
		best := policyOf(rules, solution.Best)
		// Slight changes to optimal play are the likeliest to beat it.
		for _, rival := range []*solver.Policy{drawPolicy(t, rules), policyOf(rules, drawChoice(t, solution.Best))} {
			if first, second := pair(t, rival, best); (first+second)/2 > 0.5+1e-8 {
				t.Errorf("a rival wins %v moving first and %v moving second", first, second)
			}
		}
		first, second := must(solver.BestResponse(ctx, best.Turns())).Opening()
		near(t, "the best response's share", (first+second)/2, 0.5, 1e-8)
	})
}

func TestBestResponseWinsWhatItClaims(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		rules := drawRules(t)
		opponent := drawPolicy(t, rules)
		response := must(solver.BestResponse(ctx, opponent.Turns()))
		wantFirst, wantSecond := response.Opening()
		first, second := pair(t, policyOf(rules, response.Best), opponent)
		near(t, "the chance moving first", first, wantFirst, 1e-8)
		near(t, "the chance moving second", second, wantSecond, 1e-8)
		if first, second = pair(t, house(rules, "optimal"), opponent); first > wantFirst+1e-8 || second > wantSecond+1e-8 {
			t.Errorf("optimal wins %v and %v, the best response only %v and %v", first, second, wantFirst, wantSecond)
		}
	})
}

func TestLuckHasMeanZeroInEverySpot(t *testing.T) {
	for _, variant := range []pig.Variant{pig.Classic, pig.TwoDice, pig.BigPig} {
		rules := twoPlayers(variant, 36)
		solution, ways := optimal(t, rules), map[pig.Points]float64{}
		for throw := range 36 {
			ways[rules.Points([]int{1 + throw%6, 1 + throw/6}[:rules.Dice()])]++
		}
		for score := range rules.Target {
			for opponent := range rules.Target {
				for total := range rules.Target - score {
					spot, mean := solver.Spot{Score: score, Opponent: opponent, TurnTotal: total}, 0.0
					for points, count := range ways {
						mean += solution.Luck(spot, points) * count / 36
					}
					if pigOut := solution.Luck(spot, pig.LoseTurn); mean < -1e-11 || mean > 1e-11 || pigOut >= 0 {
						t.Fatalf("%v, %+v: the mean luck is %g, and that of pigging out %g", variant, spot, mean, pigOut)
					}
				}
			}
		}
	}
}

func TestUncoveredRulesAreRefusedByName(t *testing.T) {
	if err := solver.Covers(twoPlayers(pig.BigPig, 250)); err != nil {
		t.Error(err)
	}
	longTurns := must(pig.ParseRules("final-round = true\ndice = 4\n[[roll]]\nwhen = 'ones == 4'\nthen = 'pig-out'"))
	for want, rules := range map[string]pig.Rules{
		"2 players, not 3": {Target: 100, Players: 3},
		"final round":      longTurns,
		"not 251":          {Target: 251, Players: 2},
		"target 0":         {Players: 2},
	} {
		_, solving := solver.Optimal(t.Context(), rules)
		_, tabulating := solver.Tabulate(rules, 1, nil)
		_, reading := solver.ReadPolicy(rules, nil)
		for _, err := range []error{solver.Covers(rules), solving, tabulating, reading} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%v gives %v, want a mention of %q", rules, err, want)
			}
		}
	}
}

func TestBestResponseStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	opponent := policyOf(twoPlayers(pig.TwoDice, 30), holdAt(20))
	if _, err := solver.BestResponse(ctx, opponent.Turns()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
