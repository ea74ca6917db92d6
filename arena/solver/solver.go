// Package solver computes Pig instead of playing it: optimal play, the exact result of two fixed policies, the luck of
// a roll and the cost of a decision. Where it cannot, as with three players, a [Race] gives estimates.
//
// Where scores only rise, each pair of scores depends on higher pairs alone, and on itself through pigging out. One
// backward sweep over the pairs therefore solves a game. Where a wipe or a hold rule can lower them, the values that
// follow are guessed and the sweep is repeated until they agree with its result.
//
// Every product is converted with float64(...), which stops the compiler from
// fusing multiply-adds, so that all processors compute the same bits.
package solver

import (
	"fmt"

	"github.com/pigarena/pigarena/arena/pig"
)

// MaxTarget is the highest target that the solver covers. Time and memory grow with its cube.
const MaxTarget = 250

// Covers returns nil if the solver applies to the rules, and otherwise an error that names the rule in the way.
func Covers(rules pig.Rules) error {
	switch {
	case rules.Players != 2:
		return fmt.Errorf("the solver covers 2 players, not %d", rules.Players)
	case rules.Target > MaxTarget:
		return fmt.Errorf("the solver covers a target of up to %d, not %d", MaxTarget, rules.Target)
	}
	if err := rules.Validate(); err != nil || !rules.FinalRound {
		return err
	}
	if most := mostMargin(rules.Target); oddsOf(rules).margin() > most {
		return fmt.Errorf("a final round is followed up to %d points past this target, "+
			"and under these rules a turn can well go further", most)
	}
	return nil
}

// A Spot is a two-player position in which the mover must choose. If the Opponent has reached
// the target, it is in the last turn of a final round.
type Spot struct {
	Score, Opponent, TurnTotal int
}
