package main

// choose returns "roll" to roll again, or "hold" to bank the turn total.
//
// myScore and opponentScore are the points that each of you has banked.
// turnTotal is this turn's points, which you lose if you pig out.
func choose(myScore, opponentScore, turnTotal int) string {
	if turnTotal >= 10 {
		return "hold"
	}
	return "roll"
}
