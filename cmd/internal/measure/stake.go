package measure

import "github.com/pigarena/pigarena/arena/pig"

// Stake returns a turn's total as it ended. It goes by the dice, as a hold rule may have changed the score.
func Stake(rules pig.Rules, dice [][]int) (total int) {
	for _, faces := range dice {
		total += max(0, int(rules.Throw(faces).Points))
	}
	return total
}
