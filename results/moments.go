package results

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// z95 is the half-width of a 95% interval, in standard errors.
const z95 = 1.959963984540054

// Moments summarise a sample of deals. A deal's score is, for each bot, its mean result over the deal's legs.
//
// Products are converted explicitly, which stops the compiler from fusing
// multiply-adds: a record's moments must be the same on every processor.
type Moments struct {
	Deals   int
	Mean    []float64 // by bot
	Scatter []float64 // the summed products of deviations from Mean, row by row
}

// Measure summarises scores, which holds a score for each of the bots, deal after deal.
func Measure(scores []float64, bots int) Moments {
	m := Moments{Deals: len(scores) / bots, Mean: make([]float64, bots), Scatter: make([]float64, bots*bots)}
	for a := range bots {
		sum := 0.0
		for i := a; i < len(scores); i += bots {
			sum += scores[i]
		}
		m.Mean[a] = sum / float64(m.Deals)
		for b := range a + 1 {
			sum = 0
			for i := 0; i < len(scores); i += bots {
				sum += float64((scores[i+a] - m.Mean[a]) * (scores[i+b] - m.Mean[b]))
			}
			m.Scatter[a*bots+b], m.Scatter[b*bots+a] = sum, sum
		}
	}
	return m
}

func pool(rounds []Round) Moments {
	bots := len(rounds[0].Scores.Mean)
	all := Moments{Mean: make([]float64, bots), Scatter: make([]float64, bots*bots)}
	for _, round := range rounds {
		all.Deals += round.Scores.Deals
		for a, mean := range round.Scores.Mean {
			all.Mean[a] += float64(mean * float64(round.Scores.Deals))
		}
	}
	for a := range all.Mean {
		all.Mean[a] /= float64(all.Deals)
	}
	for _, round := range rounds {
		part, deals := round.Scores, float64(round.Scores.Deals)
		for i, scatter := range part.Scatter {
			a, b := i/bots, i%bots
			all.Scatter[i] += scatter + float64(deals*(part.Mean[a]-all.Mean[a])*(part.Mean[b]-all.Mean[b]))
		}
	}
	return all
}

func (m Moments) spread() float64 {
	sum := 0.0
	for a := range m.Mean {
		sum += m.Scatter[a*len(m.Mean)+a]
	}
	return sum
}

// An estimate is a table's shares of wins, with their uncertainty.
type estimate struct {
	deals      int
	share      []float64
	covariance []float64 // of share, row by row; nil for a solved pairing
	// deviations are those of the first bot's share by each sample of a sampled pairing. Their squares add up to
	// the variance of the share, widened so that z95 gives Student's interval.
	deviations []float64
}

func (m *Match) estimate() estimate {
	if m.Solved != nil {
		share := min(max((m.Solved.First+m.Solved.Second)/2, 0), 1)
		return estimate{share: []float64{share, 1 - share}, deviations: m.Solved.deviations()}
	}
	all := pool(m.Rounds)
	strata, bots, deals := stratify(m.Rounds, all), len(all.Mean), float64(all.Deals)
	within := Moments{all.Deals, all.Mean, make([]float64, bots*bots)}
	for _, s := range strata {
		floats.Add(within.Scatter, s.Scatter)
	}
	freedom, spread := max(deals-float64(len(strata)), 1), within.spread()
	e := estimate{deals: all.Deals, share: make([]float64, bots), covariance: within.Scatter}
	for bot, mean := range all.Mean {
		e.share[bot] = min(max(mean, 0), 1) // subtracting luck may overshoot
	}
	scale := 1 / (deals * freedom)
	if spread < 1e-12 {
		// Deals that all ended alike do not prove that the next one would. Allow for one game's changing hands.
		oneGame := 1 / float64(bots*bots)
		for i := range e.covariance {
			e.covariance[i] = -oneGame / float64(bots-1)
			if i/bots == i%bots {
				e.covariance[i] = oneGame
			}
		}
	} else {
		scale *= dependence(strata, deals, spread)
	}
	floats.Scale(scale, e.covariance)
	if len(strata) > 1 {
		addOrderLuck(e.covariance, strata, deals, spread/freedom)
	}
	return e
}

func (s Solved) deviations() []float64 {
	if !s.Sampled() {
		return nil
	}
	deviations := s.Samples[:]
	floats.AddConst(-floats.Sum(deviations)/TableSamples, deviations)
	floats.Scale(student95(TableSamples-1)/z95/math.Sqrt(TableSamples*(TableSamples-1)), deviations)
	return deviations
}

// dependence returns the factor by which to widen the variance of the mean when the rounds of one order differ by more
// than their deals explain, as they do when a bot learns within a batch. It is a random-effects analysis of variance.
// spread is that of the deals about their order's mean.
func dependence(strata []stratum, deals, spread float64) float64 {
	const leastFreedom, significance = 3, 0.01
	var rounds int
	var within, squares, lumps float64
	for _, s := range strata {
		for _, round := range s.rounds {
			size := float64(round.Scores.Deals)
			rounds, within = rounds+1, within+round.Scores.spread()
			squares, lumps = squares+size*size, lumps+size*size/float64(s.Deals)
		}
	}
	freedom := float64(rounds - len(strata))
	if freedom < leastFreedom || deals < 2*float64(rounds) {
		return 1
	}
	between, perDeal := spread-within, within/(deals-float64(rounds))
	if between <= perDeal*(distuv.ChiSquared{K: freedom}).Quantile(1-significance) {
		return 1
	}
	perRound := (between - freedom*perDeal) / (deals - lumps)
	variance := perDeal/deals + perRound*squares/(deals*deals)
	stretch := student95(int(freedom)) / z95
	return max(1, variance*stretch*stretch/(spread/(deals*(deals-float64(len(strata))))))
}

// margin returns the half-width of the 95% interval of a bot's share.
func (e estimate) margin(bot int) float64 {
	if e.covariance == nil {
		return z95 * floats.Norm(e.deviations, 2)
	}
	return min(1, student95(max(e.deals-1, 1))*math.Sqrt(max(0, e.covariance[bot*len(e.share)+bot])))
}

// smallStudent95 has the quantiles up to 100 degrees of freedom, as each costs more than the rest of a match's result.
var smallStudent95 = sync.OnceValue(func() []float64 {
	quantiles := make([]float64, 101)
	for freedom := 1; freedom < len(quantiles); freedom++ {
		quantiles[freedom] = distuv.StudentsT{Sigma: 1, Nu: float64(freedom)}.Quantile(0.975)
	}
	return quantiles
})

func student95(freedom int) float64 {
	if freedom <= 100 {
		return smallStudent95()[freedom]
	}
	// The expansion's first term is good to 0.02% here.
	return z95 + (z95*z95*z95+z95)/(4*float64(freedom))
}
