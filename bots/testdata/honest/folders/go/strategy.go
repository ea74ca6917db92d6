package main

func holds(score, best, total int, finalRound bool, target int) bool {
	if finalRound {
		return score+total > best
	}
	return score+total >= target || (max(score, best) < target-31 && total >= max(19, best-score-14))
}
