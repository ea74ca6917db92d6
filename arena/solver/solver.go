// Package solver computes two-player Pig instead of playing it: optimal play, the exact result of two fixed policies,
// the luck of a roll and the cost of a decision.
//
// Scores only rise, so each pair of scores depends on higher pairs alone, and on itself through pigging out. One
// backward sweep over the pairs therefore solves a game. Where a score can be wiped, the values after a wipe are
// guessed and the sweep is repeated until they agree with its result.
//
// Every product is converted with float64(...), which stops the compiler from
// fusing multiply-adds, so that all processors compute the same bits.
package solver

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/pigarena/pigarena/arena/pig"
)

// MaxTarget is the highest target that the solver covers. Time and memory grow with its cube.
const MaxTarget = 250

// Covers returns nil if the solver applies to the rules, and otherwise an error that names the rule in the way.
func Covers(rules pig.Rules) error {
	switch {
	case rules.Players != 2:
		return fmt.Errorf("the solver covers 2 players, not %d", rules.Players)
	case rules.FinalRound:
		return errors.New("the solver does not cover the final round")
	case rules.Target > MaxTarget:
		return fmt.Errorf("the solver covers a target of up to %d, not %d", MaxTarget, rules.Target)
	}
	return rules.Validate()
}

// A Spot is a two-player position in which the mover must choose.
type Spot struct {
	Score, Opponent, TurnTotal int
}

// odds is the distribution of one roll.
type odds struct {
	loseTurn, loseScore float64
	gains               []gain // ascending
}

type gain struct {
	points int
	chance float64
}

func oddsOf(rules pig.Rules) odds {
	ways, throws := map[pig.Points]float64{}, 36.0
	for first := 1; first <= 6; first++ {
		for second := 1; second <= 6; second++ {
			ways[rules.Points([]int{first, second}[:rules.Dice()])]++
		}
	}
	o := odds{loseTurn: ways[pig.LoseTurn] / throws, loseScore: ways[pig.LoseScore] / throws}
	for _, points := range slices.Sorted(maps.Keys(ways)) {
		if points > 0 {
			o.gains = append(o.gains, gain{int(points), ways[points] / throws})
		}
	}
	return o
}

func (o odds) wipes() bool { return o.loseScore > 0 }

func (o odds) largestGain() int { return o.gains[len(o.gains)-1].points }
