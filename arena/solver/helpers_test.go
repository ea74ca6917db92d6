package solver_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/protocol"
)

// The same cases run every time, unless -rapid.seed asks for others.
func init() { _ = flag.Set("rapid.seed", "1") }

type choice func(solver.Spot) pig.Action

func twoPlayers(variant pig.Variant, target int) pig.Rules {
	return pig.Rules{Variant: variant, Target: target, Players: 2}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func policyOf(rules pig.Rules, choose choice) *solver.Policy {
	return must(solver.Tabulate(rules, 256, func(questions []solver.Question, actions []pig.Action) error {
		for i, q := range questions {
			actions[i] = choose(q.Spot)
		}
		return nil
	}))
}

func holdAt(total int) choice {
	return func(s solver.Spot) pig.Action { return pig.HoldIf(s.TurnTotal >= total) }
}

type houseKey struct {
	rules pig.Rules
	name  string
}

var housePolicies = map[houseKey]*solver.Policy{}

func house(rules pig.Rules, name string) *solver.Policy {
	key := houseKey{rules, name}
	if housePolicies[key] == nil {
		strategy, opponents := must(must(bots.House(name)).New(protocol.Hello{Rules: rules})), make([]int, 1)
		housePolicies[key] = policyOf(rules, func(s solver.Spot) pig.Action {
			opponents[0] = s.Opponent
			return strategy.Decide(protocol.Request{Position: pig.Position{Score: s.Score, Opponents: opponents, TurnTotal: s.TurnTotal, InFinalRound: s.Opponent >= rules.Target}})
		})
	}
	return housePolicies[key]
}

func pair(t rapid.TB, a, b *solver.Policy) (first, second float64) {
	t.Helper()
	first, second, ok := solver.Pair(a.Turns(), b.Turns())
	if !ok {
		t.Fatal("the pairing was not computed")
	}
	return first, second
}

func near(t rapid.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if within := math.Abs(got-want) <= tolerance; !within {
		t.Errorf("%s is %.10f, want %.10f ± %.2g", what, got, want, tolerance)
	}
}

func drawRules(t *rapid.T) pig.Rules {
	variant := rapid.SampledFrom([]pig.Variant{pig.Classic, pig.TwoDice, pig.BigPig, pig.Hog}).Draw(t, "variant")
	return twoPlayers(variant, 32-rapid.IntRange(0, 30).Draw(t, "target below 32"))
}

// drawChoice returns base with a share of its choices reversed, spot by spot.
func drawChoice(t *rapid.T, base choice) choice {
	seed, noise := rapid.Uint64().Draw(t, "seed"), rapid.SampledFrom([]float64{0.1, 0.5, 0.01}).Draw(t, "noise")
	return func(s solver.Spot) pig.Action {
		coin := rand.NewPCG(seed, uint64(s.Score<<16|s.Opponent<<8|s.TurnTotal)*0x9e3779b97f4a7c15)
		return pig.HoldIf((base(s) == pig.Hold) != (float64(coin.Uint64()) < noise*math.MaxUint64))
	}
}

func drawPolicy(t *rapid.T, rules pig.Rules) *solver.Policy {
	return policyOf(rules, drawChoice(t, holdAt(rapid.IntRange(1, 30).Draw(t, "hold at"))))
}

// playOut plays one game by the rules alone, and returns the winning seat.
func playOut(rules pig.Rules, dice *rand.Rand, seats ...choice) int {
	var faces [2]int
	g := pig.NewGame(rules)
	for !g.Over() {
		faces[0], faces[1] = 1+dice.IntN(6), 1+dice.IntN(6)
		if g.Roll(rules.Points(faces[:rules.Dice()])) != pig.Asked {
			continue
		}
		seat, scores := g.Seat(), g.Scores()
		if seats[seat](solver.Spot{Score: scores[seat], Opponent: scores[1-seat], TurnTotal: g.TurnTotal()}) == pig.Hold {
			g.Hold()
		}
	}
	return g.Winner()
}

func optimal(t testing.TB, rules pig.Rules) *solver.Solution {
	return must(solver.Optimal(t.Context(), rules))
}
