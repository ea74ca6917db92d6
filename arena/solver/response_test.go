package solver_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/pigarena/pigarena/arena/internal/drawn"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
)

func TestTheResponseToOneBotIsTheBest(t *testing.T) {
	rules := pig.Standard()
	r := must(solver.Respond(t.Context(), rules, []*solver.Turns{house(rules, "hold:20").Turns()}, func() {}))
	near(t, "moving first", r.First[0], 0.587367621, 1e-9)
	near(t, "moving second", r.Second[0], 0.522381972, 1e-9)
	// hold:20 never has 10 points, but other bots do.
	for total := 1; total < 60; total++ {
		if at := (solver.Spot{Score: 30, Opponent: 10, TurnTotal: total}); r.Policy.Action(at) != optimal(t, rules).Best(at) {
			t.Errorf("at %v it differs from optimal play", at)
		}
	}
}

func TestAResponseToSeveralLiesBetweenTheirOwnAndTheBound(t *testing.T) {
	gained := 0
	rapid.Check(t, func(r *rapid.T) {
		rules := drawn.Rules(r, 14)
		rules.Players = 2
		if solver.Covers(rules) != nil {
			return
		}
		var opponents []*solver.Turns
		for _, total := range rapid.SliceOfN(rapid.IntRange(1, 12), 2, 3).Draw(r, "totals") {
			opponents = append(opponents, must(solver.Reduce(rules, func(s solver.Spot) pig.Action {
				return pig.HoldIf(s.TurnTotal >= total && s.Opponent < rules.Target)
			})))
		}
		meanOf := func(response *solver.Response) (mean float64) {
			for _, opponent := range opponents {
				mean += solver.Share(response.Policy.Turns(), opponent) / float64(len(opponents))
			}
			return mean
		}
		all, err := solver.Respond(t.Context(), rules, opponents, func() {})
		if err != nil {
			return
		}
		best := 0.0
		for i, opponent := range opponents {
			own := (all.First[i] + all.Second[i]) / 2
			near(r, "its stated result", own, solver.Share(all.Policy.Turns(), opponent), 1e-9)
			alone := must(solver.Respond(t.Context(), rules, opponents[i:i+1], func() {}))
			near(r, "the bound", (alone.First[0]+alone.Second[0])/2, all.Bound[i], 1e-7)
			if best = max(best, meanOf(alone)); own > all.Bound[i]+1e-7 {
				r.Fatalf("it wins %v, past the bound of %v", own, all.Bound[i])
			}
		}
		if got := meanOf(all); got < best-1e-7 {
			r.Fatalf("it wins %v, but the response to one of them wins %v", got, best)
		} else if got > best+1e-6 {
			gained++
		}
	})
	if gained == 0 {
		t.Error("no compromise ever did better than the response to one bot")
	}
}
