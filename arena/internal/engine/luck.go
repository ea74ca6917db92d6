package engine

import "math"

// FitLuck changes the Scores of a range's legs, which have all of their luck subtracted, so that they subtract only as
// much as explains their results. The solver's measure of luck says little of a game between unequal bots.
//
// Each deal's share is fitted to the other deals alone. Its own luck then still averages zero, so no bias comes in.
func FitLuck(legs []*Played) {
	const bots, leastDeals, mostShare, rounding = 2, 20, 2, 1e-9
	deals := len(legs[0].Luck)                                      // 0 where luck is not fitted
	results, luck := make([]float64, deals), make([]float64, deals) // the first bot's, summed over the legs
	var sumResults, sumLuck, sumProducts, sumSquares float64
	for deal := range deals {
		for _, leg := range legs {
			results[deal] += math.Round(leg.Scores[deal*bots]-leg.Scores[deal*bots+1]+2*leg.Luck[deal]) / 2
			luck[deal] += leg.Luck[deal]
		}
		sumResults, sumLuck = sumResults+results[deal], sumLuck+luck[deal]
		sumProducts += float64(results[deal] * luck[deal])
		sumSquares += float64(luck[deal] * luck[deal])
	}
	for deal := range deals {
		y, x, others, share := results[deal], luck[deal], float64(deals-1), 0.0
		meanLuck := (sumLuck - x) / others
		spread := sumSquares - float64(x*x) - float64((sumLuck-x)*meanLuck)
		if deals >= leastDeals && spread > rounding {
			share = min(max((sumProducts-float64(x*y)-float64((sumResults-y)*meanLuck))/spread, 0), mostShare)
		}
		for _, leg := range legs {
			scores, subtracted := leg.Scores[deal*bots:], float64(share*leg.Luck[deal])
			scores[0] = math.Round(scores[0]+leg.Luck[deal]) - subtracted
			scores[1] = math.Round(scores[1]-leg.Luck[deal]) + subtracted
		}
	}
}
