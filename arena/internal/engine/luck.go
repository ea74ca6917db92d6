package engine

import "math"

// FitLuck changes the Scores of a range's legs, which have all of their luck subtracted, so that they subtract only as
// much as explains their results. Any measure of luck says little of a game between unequal bots.
//
// Each deal's share is fitted to the other deals alone. Its own luck then still averages zero, so no bias comes in.
// All bots have one share, so that their scores still add up.
func FitLuck(legs []*Played) {
	const leastFreedom, mostShare, rounding = 20, 2, 1e-9
	bots, size := len(legs), len(legs[0].Luck)                    // 0 where luck is not fitted
	results, luck := make([]float64, size), make([]float64, size) // summed over the legs
	sumResults, sumLuck := make([]float64, bots), make([]float64, bots)
	var sumProducts, sumSquares float64
	for i := range size {
		for _, leg := range legs {
			results[i] += math.Round(leg.Scores[i] + leg.Luck[i])
			luck[i] += leg.Luck[i]
		}
		sumResults[i%bots] += results[i]
		sumLuck[i%bots] += luck[i]
		sumProducts += float64(results[i] * luck[i])
		sumSquares += float64(luck[i] * luck[i])
	}
	deals := size / bots
	for first := 0; first < size; first += bots {
		products, spread, share := sumProducts, sumSquares, 0.0
		for bot := range bots {
			y, x := results[first+bot], luck[first+bot]
			meanLuck := (sumLuck[bot] - x) / float64(deals-1)
			products -= float64(x*y) + float64((sumResults[bot]-y)*meanLuck)
			spread -= float64(x*x) + float64((sumLuck[bot]-x)*meanLuck)
		}
		if (deals-1)*(bots-1) >= leastFreedom-1 && spread > rounding {
			share = min(max(products/spread, 0), mostShare)
		}
		for _, leg := range legs {
			for i := first; i < first+bots; i++ {
				leg.Scores[i] = math.Round(leg.Scores[i]+leg.Luck[i]) - float64(share*leg.Luck[i])
			}
		}
	}
}
