package solver_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
)

func TestTabulateAsksOnceAboutEverySpotThatArises(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rules, window := drawRules(t), rapid.IntRange(1, 300).Draw(t, "window")
		choose, asked := drawChoice(t, holdAt(10)), map[solver.Spot]bool{}
		policy := must(solver.Tabulate(rules, window, func(questions []solver.Question, actions []pig.Action) error {
			for i, q := range questions {
				if asked[q.Spot] || i >= window || q.Score+q.TurnTotal >= rules.Target || q.Rolls < 1 || q.TurnTotal < 2*q.Rolls {
					t.Fatalf("question %d is %+v; asked before: %t", i, q, asked[q.Spot])
				}
				asked[q.Spot], actions[i] = true, choose(q.Spot)
			}
			return nil
		}))
		if !bytes.Equal(policy.Bytes(), policyOf(rules, choose).Bytes()) {
			t.Fatal("the window changes the policy")
		}
		policy = must(solver.ReadPolicy(rules, policy.Bytes()))
		dice := rand.New(rand.NewPCG(1, 2))
		fromTable := func(s solver.Spot) pig.Action {
			if !asked[s] || policy.Action(s) != choose(s) {
				t.Fatalf("the table says %v in %+v; asked: %t", policy.Action(s), s, asked[s])
			}
			return policy.Action(s)
		}
		erratic := func(solver.Spot) pig.Action { return pig.HoldIf(dice.IntN(2) == 0) }
		for range 100 {
			playOut(rules, dice, fromTable, erratic)
			playOut(rules, dice, erratic, fromTable)
		}
	})
}

func TestTabulateSkipsSpotsThatTheBotCannotReach(t *testing.T) {
	policyOf(twoPlayers(pig.Classic, 50), func(s solver.Spot) pig.Action {
		banked := s.Score == 0 || 20 <= s.Score && s.Score <= 25 || s.Score >= 40
		if !banked || s.Opponent == 1 || s.TurnTotal == 1 || s.TurnTotal > 25 {
			t.Fatalf("a bot that holds at 20 is asked about %+v", s)
		}
		return pig.HoldIf(s.TurnTotal >= 20)
	})
}

func TestTabulateStopsAtAnError(t *testing.T) {
	broken := errors.New("broken")
	if _, err := solver.Tabulate(pig.Standard(), 8, func([]solver.Question, []pig.Action) error { return broken }); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}

func TestReadPolicyRefusesAnotherTarget(t *testing.T) {
	encoded := policyOf(twoPlayers(pig.Classic, 20), holdAt(5)).Bytes()
	if _, err := solver.ReadPolicy(twoPlayers(pig.Classic, 21), encoded); err == nil {
		t.Error("got no error")
	}
}
