package pig

import "slices"

// An Action is a player's choice after a scoring roll.
type Action uint8

// The two choices.
const (
	Roll Action = iota
	Hold
)

func (a Action) String() string {
	if a == Hold {
		return "hold"
	}
	return "roll"
}

// HoldIf returns Hold when the condition is true, and otherwise Roll.
func HoldIf(condition bool) Action {
	if condition {
		return Hold
	}
	return Roll
}

// A Position is what a player knows when asked to roll or hold.
type Position struct {
	Score int
	// Opponents holds the banked scores in playing order, the next player first.
	Opponents []int
	TurnTotal int
	// Rolls counts this turn's rolls.
	Rolls int
	// InFinalRound is set once somebody has banked the target.
	InFinalRound bool
	// TurnsAfter is how many players move after this one in a final round.
	TurnsAfter int
}

// BestOpponent returns the highest banked score among the opponents.
func (p Position) BestOpponent() int { return slices.Max(p.Opponents) }
