package results

// With three or more players it matters who follows whom, and all deals of a round have one order around the table. So
// the luck of the dice is measured within the orders, and the luck of how the deals fell among the orders is added.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"
)

// A stratum is the rounds that have one order around the table.
type stratum struct {
	order  []int // from bot 0 on
	rounds []Round
	Moments
}

// stratify returns one stratum of all rounds if they are too short to show the spread within an order.
func stratify(rounds []Round, all Moments) []stratum {
	var strata []stratum
	for _, round := range rounds {
		order := round.Order
		if first := slices.Index(order, 0); first > 0 {
			order = slices.Concat(order[first:], order[:first])
		}
		i := slices.IndexFunc(strata, func(s stratum) bool { return slices.Equal(s.order, order) })
		if i < 0 {
			i, strata = len(strata), append(strata, stratum{order: order})
		}
		strata[i].rounds = append(strata[i].rounds, round)
	}
	if len(strata) == 1 || all.Deals < 2*len(strata) {
		return []stratum{{rounds: rounds, Moments: all}}
	}
	for i := range strata {
		strata[i].Moments = pool(strata[i].rounds)
	}
	return strata
}

// A circle is an order together with its reverse, which the schedule plays side by side.
type circle struct {
	order      []int
	mean, tilt []float64 // the half sum and the half difference of the two directions' scores
	deals      float64   // how many independent deals each of those is worth
	// weight is the two directions' share of the table's deals, and lean the difference between their shares.
	weight, lean float64
}

func circlesOf(strata []stratum, deals float64) (circles []circle) {
	for i, s := range strata {
		reverse := slices.Clone(s.order)
		slices.Reverse(reverse[1:])
		n, share := float64(s.Deals), float64(s.Deals)/deals
		if j := slices.IndexFunc(strata, func(r stratum) bool { return slices.Equal(r.order, reverse) }); j < 0 {
			circles = append(circles, circle{order: s.order, mean: s.Mean, deals: n, weight: share, lean: share})
		} else if back := float64(strata[j].Deals); j > i {
			c := circle{order: s.order, mean: slices.Clone(s.Mean), deals: 4 / (1/n + 1/back)}
			c.weight, c.lean = (n+back)/deals, (n-back)/deals
			floats.Add(c.mean, strata[j].Mean)
			floats.Scale(0.5, c.mean)
			c.tilt = floats.SubTo(make([]float64, len(c.mean)), s.Mean, c.mean)
			circles = append(circles, c)
		}
	}
	return circles
}

// addOrderLuck adds to a table's covariance what comes of weighing the orders unequally, given that they were drawn at
// random. noise is the variance of one deal within an order, summed over the bots.
func addOrderLuck(covariance []float64, strata []stratum, deals, noise float64) {
	const leastDeals = 16 // a circle of fewer shows only its dice
	bots, played := len(strata[0].Mean), circlesOf(strata, deals)
	circles := slices.DeleteFunc(slices.Clone(played), func(c circle) bool { return c.deals < leastDeals })
	centre := make([]float64, bots)
	var total, squares, leaning float64
	for _, c := range played {
		leaning += c.lean * c.lean
	}
	for _, c := range circles {
		floats.AddScaled(centre, c.deals, c.mean)
		total, squares = total+c.deals, squares+c.deals*c.deals
	}
	floats.Scale(1/total, centre)

	means, tilts := mat.NewDense(bots, bots, nil), mat.NewDense(bots, bots, nil)
	var tilted, tiltedDeals float64
	for _, c := range circles {
		apart := mat.NewVecDense(bots, floats.SubTo(make([]float64, bots), c.mean, centre))
		means.RankOne(means, c.deals, apart, apart)
		if c.tilt != nil {
			tilt := mat.NewVecDense(bots, c.tilt)
			tilts.RankOne(tilts, c.deals, tilt, tilt)
			tilted, tiltedDeals = tilted+1, tiltedDeals+c.deals
		}
	}
	add := func(scatter *mat.Dense, freedom, weight float64) {
		// The dice explain some of the spread, and may explain all: three standard deviations of it are let pass.
		spread, explained := mat.Trace(scatter), freedom*noise
		if freedom > 0 && spread > explained*(1+3*math.Sqrt(2/(freedom*float64(bots-1)))) {
			floats.AddScaled(covariance, weight*(1-explained/spread), scatter.RawMatrix().Data)
		}
	}
	add(tilts, tilted, leaning/tiltedDeals)
	if seen := float64(len(circles)); seen > 1 {
		// Balancing the neighbours leaves a little to the circles that were not played: up to 3% of the spread, in hog.
		const beyondNeighbours = 0.04
		all := float64(combin.NumPermutations(bots-1, bots-1) / 2)
		imbalance := (1-1/all)*unevenness(played) + beyondNeighbours*(1/float64(len(played))-1/all)
		add(means, seen-1, imbalance/(total-squares/total))
	}
}

// unevenness is 0 if every two bots are neighbours in equally many deals, and 1 if all deals have one circle.
func unevenness(circles []circle) float64 {
	bots := len(circles[0].order)
	due, together := 2/float64(bots-1), make([]float64, bots*bots)
	for _, c := range circles {
		for seat, bot := range c.order {
			next := c.order[(seat+1)%bots]
			together[max(bot, next)*bots+min(bot, next)] += c.weight
		}
	}
	sum := 0.0
	for a := range bots {
		for _, weight := range together[a*bots : a*bots+a] {
			sum += (weight - due) * (weight - due)
		}
	}
	return sum / (float64(bots) * (1 - due))
}
