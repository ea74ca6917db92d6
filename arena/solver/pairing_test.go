package solver_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
)

func TestPairAgreesWithPlayedGames(t *testing.T) {
	games := 10_000.0
	if testing.Short() {
		games = 500
	}
	rapid.Check(t, func(t *rapid.T) {
		rules := drawRules(t)
		a, b := drawPolicy(t, rules), drawPolicy(t, rules)
		first, second := pair(t, a, b)
		dice := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "dice"), 0))
		var lossesFirst, winsSecond float64
		for range int(games) {
			lossesFirst += float64(playOut(rules, dice, a.Action, b.Action))
			winsSecond += float64(playOut(rules, dice, b.Action, a.Action))
		}
		tolerance := func(p float64) float64 { return 4.5 * math.Sqrt(p*(1-p)/games) }
		near(t, "the share moving first", 1-lossesFirst/games, first, tolerance(first))
		near(t, "the share moving second", winsSecond/games, second, tolerance(second))
	})
}

func TestPairIsTheSameFromEitherSide(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rules := drawRules(t)
		a, b := drawPolicy(t, rules), drawPolicy(t, rules)
		first, second := pair(t, a, b)
		otherFirst, otherSecond := pair(t, b, a)
		near(t, "the sum when a starts", first+otherSecond, 1, 1e-10)
		near(t, "the sum when b starts", second+otherFirst, 1, 1e-10)
	})
}

func TestPairDeclinesGamesThatMayBeVoid(t *testing.T) {
	const never, always = 1000, 1
	for _, c := range []struct {
		rules pig.Rules
		a, b  int
		ok    bool
	}{
		{twoPlayers(pig.Classic, 30), never, never, true},
		{twoPlayers(pig.Classic, 150), never, never, false},
		{twoPlayers(pig.Classic, 150), never, always, true},
		{twoPlayers(pig.TwoDice, 100), always, always, true},
		{twoPlayers(pig.TwoDice, 150), never, never, false},
	} {
		a, b := policyOf(c.rules, holdAt(c.a)).Turns(), policyOf(c.rules, holdAt(c.b)).Turns()
		first, second, ok := solver.Pair(a, b)
		if ok != c.ok || ok && !(0 < second && second < first && first < 1) {
			t.Errorf("%v, holding at %d and %d: got %v, %v, %t", c.rules, c.a, c.b, first, second, ok)
		}
		visits := 0
		if ok := solver.Visit(a, b, func(solver.Spot, pig.Action, float64) { visits++ }); ok != c.ok || ok != (visits > 0) {
			t.Errorf("%v, holding at %d and %d: %d visits, %t", c.rules, c.a, c.b, visits, ok)
		}
	}
}

// What each choice gives away, times how often it is made, is the whole gap.
func TestVisitsAccountForTheGapToTheBestResponse(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		rules := drawRules(t)
		a, b := drawPolicy(t, rules), drawPolicy(t, rules)
		best, cost := must(solver.BestResponse(ctx, b.Turns())), 0.0
		solver.Visit(a.Turns(), b.Turns(), func(spot solver.Spot, action pig.Action, perGame float64) {
			cost += perGame * (best.Value(spot) - best.Chance(spot, action))
		})
		first, second := pair(t, a, b)
		bestFirst, bestSecond := best.Opening()
		near(t, "the cost", cost, (bestFirst+bestSecond-first-second)/2, 1e-9)
	})
}
