package solver

import "github.com/pigarena/pigarena/arena/pig"

// holdMargin is how much better holding must be for the best play to hold. It keeps rounding from deciding near-ties.
const holdMargin = 1e-9

// A Solution is the best play against one opponent, with its chances to win. It is safe for concurrent use.
type Solution struct {
	*board
	rolling [][]float64 // the mover's chance if it rolls, by score, opponent and turn total
	waiting sheet       // the chance while the opponent is to move
	// In a final round, chase gives the chances of a last turn. safety is, by the lead of a player
	// who is past the ceiling and must roll, the chance to hold after that and not be caught.
	chase  reach
	safety []float64
}

// Chance returns the mover's chance to win after a choice, with the best play
// from then on. A turn's opening roll is Roll at a turn total of 0.
func (s *Solution) Chance(spot Spot, action pig.Action) float64 {
	switch banked := spot.Score + spot.TurnTotal; {
	case s.wins(spot):
		return 1
	case action == pig.Roll:
		return s.afterRoll(spot)
	case spot.Opponent >= s.target:
		return 0
	case banked >= s.ceiling:
		return s.afterClosing(banked, spot.Opponent)
	default:
		return s.waiting.banked[s.cell(spot.Opponent, banked)]
	}
}

// wins reports whether holding wins outright.
func (s *Solution) wins(spot Spot) bool {
	return spot.Score+spot.TurnTotal >= s.goal(spot.Opponent) && (spot.Opponent >= s.target || !s.hasFinalRound())
}

// afterRoll is also for a roll that is forced although holding would win.
func (s *Solution) afterRoll(spot Spot) float64 {
	banked := spot.Score + spot.TurnTotal
	switch {
	case spot.Opponent >= s.target:
		return s.chase.of(spot.Opponent + 1 - banked)
	case banked < s.ceiling:
		return s.rolling[spot.Score][spot.Opponent*(s.ceiling-spot.Score)+spot.TurnTotal]
	}
	lost := float64(s.loseTurn*s.afterLoss(spot.Score, spot.Opponent)) +
		float64(s.loseScore*s.afterLoss(0, spot.Opponent))
	return s.afterEscape(banked-spot.Opponent) + float64(s.stretch*lost)
}

func (s *Solution) afterEscape(lead int) float64 {
	if lead < len(s.safety) {
		return s.safety[lead]
	}
	return s.escape
}

// afterClosing is the chance after banking the ceiling or more.
func (s *Solution) afterClosing(score, opponent int) float64 { return 1 - s.chase.of(score+1-opponent) }

func (s *Solution) afterLoss(score, opponent int) float64 {
	if opponent >= s.target {
		return 0
	}
	return s.waiting.starts[s.cell(opponent, score)]
}

// Best returns the best choice.
func (s *Solution) Best(spot Spot) pig.Action {
	banked := spot.Score + spot.TurnTotal
	if banked >= s.goal(spot.Opponent) {
		return pig.Hold
	}
	hold, roll := s.Chance(spot, pig.Hold), s.Chance(spot, pig.Roll)
	if banked >= s.target && spot.Opponent < s.target { // where a near-tie must not prolong a turn that has no end
		return pig.HoldIf(roll <= hold+holdMargin)
	}
	return pig.HoldIf(hold > roll+holdMargin)
}

// NextHold returns the lowest turn total, from the spot's on, at which the best choice is to hold.
func (s *Solution) NextHold(spot Spot) int {
	for s.Best(spot) == pig.Roll {
		spot.TurnTotal++
	}
	return spot.TurnTotal
}

// Value returns the mover's chance to win with the best play.
func (s *Solution) Value(spot Spot) float64 {
	switch banked := spot.Score + spot.TurnTotal; {
	case spot.TurnTotal == 0:
		return s.Chance(spot, pig.Roll)
	case max(banked, spot.Opponent) < s.target: // nearly every call, which is once a roll
		return max(s.rolling[spot.Score][spot.Opponent*(s.ceiling-spot.Score)+spot.TurnTotal],
			s.waiting.banked[s.cell(spot.Opponent, banked)])
	case banked >= s.ceiling && spot.Opponent < s.target:
		return s.Chance(spot, pig.Hold)
	}
	return max(s.Chance(spot, pig.Roll), s.Chance(spot, pig.Hold))
}

// Opening returns the chances to win a whole game, moving first and second.
func (s *Solution) Opening() (first, second float64) { return s.Value(Spot{}), s.waiting.starts[0] }

// Luck returns how far a roll from the spot moved the mover's chance. Its mean
// over the roll's outcomes is 0, however anybody plays afterwards.
func (s *Solution) Luck(from Spot, points pig.Points) float64 {
	var after float64
	switch points {
	case pig.LoseTurn:
		after = s.afterLoss(from.Score, from.Opponent)
	case pig.LoseScore:
		after = s.afterLoss(0, from.Opponent)
	default:
		after = s.Value(Spot{from.Score, from.Opponent, from.TurnTotal + int(points)})
	}
	return after - s.afterRoll(from)
}

// LuckOf is Luck for any rules.
func (s *Solution) LuckOf(from Spot, t pig.Throw) float64 {
	if !t.Again {
		return s.Luck(from, t.Points)
	}
	return s.afterRoll(Spot{from.Score, from.Opponent, from.TurnTotal + int(t.Points)}) - s.afterRoll(from)
}
