//go:build exhaustive

package solver_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pigarena/pigarena/arena/internal/drawn"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
)

// A plainModel finds a game's values by iterating over the states of pig.Game, and knows nothing of the solver.
type plainModel struct {
	rules  pig.Rules
	states []plainState
	index  map[[6]int]int
}

type plainState struct {
	seat, winner int
	spot         solver.Spot
	isChoice     bool
	held         int
	rolled       []int // by the rules' Odds
}

// add cuts a turn off far past any total that matters.
func (m *plainModel) add(g pig.Game, isChoice bool) int {
	scores, seat := g.Scores(), g.Seat()
	key := [6]int{scores[0], scores[1], seat, g.TurnTotal(), g.Closer(), map[bool]int{true: 1}[isChoice]}
	if g.Over() {
		key = [6]int{-1, g.Winner()}
	} else if g.TurnTotal() > m.rules.Target+plainCutOff {
		g.Hold()
		return m.add(g, false)
	}
	if i, known := m.index[key]; known {
		return i
	}
	i := len(m.states)
	state := plainState{seat: seat, winner: g.Winner(), isChoice: isChoice,
		spot: solver.Spot{Score: scores[seat], Opponent: scores[1-seat], TurnTotal: g.TurnTotal()}}
	m.index[key], m.states = i, append(m.states, state)
	if g.Over() {
		return i
	}
	for _, o := range m.rules.Odds() {
		next := g
		asks := next.Throw(o.Throw) == pig.Asked && !o.Again
		state.rolled = append(state.rolled, m.add(next, asks))
	}
	if isChoice {
		g.Hold()
		state.held = m.add(g, false)
	}
	m.states[i] = state
	return i
}

const plainCutOff = 70

// value returns the first seat's chance. A nil choice plays its best.
func (m *plainModel) value(seats ...choice) float64 {
	values, odds := make([]float64, len(m.states)), m.rules.Odds()
	for change := 1.0; change > 1e-12; {
		change = 0
		for i, s := range slices.Backward(m.states) {
			value := map[bool]float64{true: 1}[s.rolled == nil && s.winner == 0]
			for n, next := range s.rolled {
				value += odds[n].Chance * values[next]
			}
			held, choose := values[s.held], seats[s.seat]
			if s.isChoice && ((choose == nil && (held > value) == (s.seat == 0)) || (choose != nil && choose(s.spot) == pig.Hold)) {
				value = held
			}
			change, values[i] = max(change, math.Abs(value-values[i])), value
		}
	}
	return values[0]
}

func TestTheSolverAgreesWithPlainIterationUnderDrawnRules(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		rules := drawn.Rules(t, 9)
		if rules.FinalRound {
			rules.Target = min(rules.Target, 4)
		}
		model := &plainModel{rules: rules, index: map[[6]int]int{}}
		model.add(pig.NewGame(rules), false)
		noisy, far := drawChoice(t, holdAt(rapid.IntRange(1, 8).Draw(t, "hold at"))), rules.Target+12
		erratic := func(s solver.Spot) pig.Action { return pig.HoldIf(noisy(s) == pig.Hold || s.TurnTotal > far) }
		best, bot := must(solver.Optimal(context.Background(), rules)), policyOf(rules, erratic).Turns()

		first, _ := best.Opening()
		near(t, "optimal play's chance", first, model.value(nil, nil), 1e-7)
		first, second, ok := solver.Pair(bot, best.Turns())
		if !ok {
			t.Skip("games may be void")
		}
		near(t, "the bot's chance against it", first, model.value(erratic, best.Best), 1e-7)
		response, _ := must(solver.BestResponse(context.Background(), bot)).Opening()
		near(t, "the best response's chance", response, model.value(nil, erratic), 1e-7)

		cost := 0.0
		solver.Visit(bot, best.Turns(), func(spot solver.Spot, action pig.Action, perGame float64) {
			cost += perGame * (best.Value(spot) - best.Chance(spot, action))
		})
		near(t, "the cost of its mistakes", cost, 0.5-(first+second)/2, 1e-7)
	})
}
