package results

// Ratings are one joint maximum-likelihood fit of Luce's model, which for two players is Bradley and Terry's: a bot of
// strength s wins at a table with a chance proportional to exp(s). Strengths have mean 0, so "an average player" has
// strength 0. docs/ratings.md explains the choices.

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pigarena/pigarena/arena/pig"
)

const (
	meanElo        = 1500
	eloPerStrength = 400 / math.Ln10
	// priorGames is the weight of each bot's imagined draw with an average player, which keeps a perfect score finite.
	priorGames = 1
)

// An observation is one table as the fit sees it.
type observation struct {
	bots                   []int
	games                  float64
	share                  []float64 // from 0 to 1
	void                   float64   // the share of void games
	covariance, deviations []float64 // as in estimate
}

type model struct {
	bots   int
	tables []observation
	prior  float64
}

// ratings holds the fitted strengths. Their covariance is half times bread, of
// which only a few entries are ever needed. Both are nil if no table was played.
type ratings struct {
	strength    []float64
	half, bread *mat.Dense
}

func (r ratings) covariance(a, b int) float64 {
	if r.half == nil {
		return 0
	}
	return floats.Dot(r.half.RawRowView(a), r.bread.RawRowView(b)) // bread is symmetric
}

func (r ratings) elo(bot int) float64 { return meanElo + eloPerStrength*r.strength[bot] }

func (r ratings) margin(bot int) float64 { return eloMargin(r.covariance(bot, bot)) }

// gapMargin returns the half-width of the 95% interval of the gap between two bots.
func (r ratings) gapMargin(a, b int) float64 {
	return eloMargin(r.covariance(a, a) + r.covariance(b, b) - 2*r.covariance(a, b))
}

func eloMargin(variance float64) float64 { return z95 * eloPerStrength * math.Sqrt(max(variance, 0)) }

var errSingular = errors.New("the ratings cannot be fitted to these results")

// fit climbs the likelihood by Newton's method. It is concave, so halving a step that overshoots is enough to converge.
func (m *model) fit() (ratings, error) {
	const maxSteps, longestStep, tolerance = 200, 4.0, 1e-7
	strength, next := make([]float64, m.bots), make([]float64, m.bots)
	curvature := mat.NewDense(m.bots, m.bots, nil)
	for range maxSteps {
		m.information(curvature, strength)
		step := newtonStep(curvature, m.gradient(strength))
		length := floats.Norm(step, math.Inf(1))
		if math.IsNaN(floats.Sum(step)) {
			return ratings{}, errSingular
		}
		scale := min(1, longestStep/length)
		floats.AddScaledTo(next, strength, scale, step)
		// Short steps are safe, and their gain would be lost in rounding.
		if length > 0.1 {
			for before := m.likelihood(strength); scale*length > 0.1 && m.likelihood(next) < before; {
				scale /= 2
				floats.AddScaledTo(next, strength, scale, step)
			}
		}
		strength, next = next, strength
		if length < tolerance {
			break // convergence is quadratic: the next step would be lost in rounding
		}
	}
	return m.sandwich(strength, curvature)
}

// newtonStep returns the step that keeps the mean strength at 0, by conjugate gradients scaled by the diagonal. A few
// passes over the pairings usually suffice, where factoring the matrix would grow with the cube of the bots.
func newtonStep(curvature *mat.Dense, gradient []float64) []float64 {
	n := len(gradient)
	step, residual := make([]float64, n), gradient
	direction, scaled, bent, weights := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	for i := range weights {
		weights[i] = 1 / curvature.At(i, i)
	}
	var first, last float64
	for pass := range 4*n + 20 {
		// The constraint takes up whatever is common to all bots.
		floats.AddConst(-floats.Dot(weights, residual)/floats.Sum(weights), residual)
		size := floats.Dot(residual, floats.MulTo(scaled, weights, residual))
		if pass == 0 {
			first, last = size, 1
		}
		if size <= 1e-20*first {
			break
		}
		floats.AddScaledTo(direction, scaled, size/last, direction)
		for i := range bent {
			bent[i] = floats.Dot(curvature.RawRowView(i), direction)
		}
		stride := size / floats.Dot(direction, bent)
		floats.AddScaled(step, stride, direction)
		floats.AddScaled(residual, -stride, bent)
		last = size
	}
	return step
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// chances returns the model's chance for each bot at the table.
func (o *observation) chances(strength []float64) (p [pig.MaxPlayers]float64) {
	sum, top := 0.0, math.Inf(-1)
	for _, bot := range o.bots {
		top = max(top, strength[bot])
	}
	for i, bot := range o.bots {
		p[i] = math.Exp(max(strength[bot]-top, -700)) // neither infinite nor 0, however far apart they are
		sum += p[i]
	}
	for i := range o.bots {
		p[i] /= sum
	}
	return p
}

func (m *model) likelihood(strength []float64) float64 {
	sum := 0.0
	for _, s := range strength {
		sum -= m.prior * (math.Abs(s)/2 + math.Log1p(math.Exp(-math.Abs(s)))) // half a win and half a loss
	}
	for _, o := range m.tables {
		p := o.chances(strength)
		for i, bot := range o.bots {
			sum += o.games * o.share[i] * math.Log(p[i])
			if o.void > 0 {
				sum += o.games * o.void * math.Log(logistic(-strength[bot]))
			}
		}
	}
	return sum
}

func (m *model) gradient(strength []float64) []float64 {
	gradient := make([]float64, m.bots)
	for bot, s := range strength {
		gradient[bot] = m.prior * (0.5 - logistic(s))
	}
	for _, o := range m.tables {
		p, decided := o.chances(strength), floats.Sum(o.share)
		for i, bot := range o.bots {
			gradient[bot] += o.games * (o.share[i] - decided*p[i])
			if o.void > 0 {
				gradient[bot] -= o.games * o.void * logistic(strength[bot])
			}
		}
	}
	return gradient
}

// information sets curvature to the likelihood's negated second derivatives.
func (m *model) information(curvature *mat.Dense, strength []float64) {
	n, cells := m.bots, curvature.RawMatrix().Data
	clear(cells)
	for bot, s := range strength {
		cells[bot*n+bot] = m.prior * logistic(s) * logistic(-s)
	}
	for _, o := range m.tables {
		p, decided := o.chances(strength), o.games*floats.Sum(o.share)
		for i, a := range o.bots {
			for j, b := range o.bots[:i] {
				weight := decided * p[i] * p[j]
				cells[a*n+b] -= weight
				cells[b*n+a] -= weight
				cells[a*n+a] += weight
				cells[b*n+b] += weight
			}
			if o.void > 0 {
				cells[a*n+a] += o.games * o.void * logistic(strength[a]) * logistic(-strength[a])
			}
		}
	}
}

// sandwich adds the covariance of the strengths: the measured covariance of the
// gradient, between two copies of the constrained inverse curvature. This one
// step grows with the cube of the bots, and is skipped where all is exact.
func (m *model) sandwich(strength []float64, curvature *mat.Dense) (ratings, error) {
	n := m.bots
	if !slices.ContainsFunc(m.tables, func(o observation) bool { return o.covariance != nil || o.deviations != nil }) {
		return ratings{strength: strength}, nil
	}
	// All of a random bot's pairings share its samples, so they move the gradient together, sample by sample.
	bySample, meat := mat.NewDense(n, TableSamples, nil), mat.NewDense(n, n, nil)
	for _, o := range m.tables {
		if o.deviations != nil {
			floats.AddScaled(bySample.RawRowView(o.bots[0]), o.games, o.deviations)
			floats.AddScaled(bySample.RawRowView(o.bots[1]), -o.games, o.deviations)
		}
	}
	meat.Mul(bySample, bySample.T())
	for _, o := range m.tables {
		if o.covariance != nil {
			o.addGradientCovariance(meat, strength)
		}
	}
	// Games say nothing of a common shift, which the constraint forbids anyway.
	// Stiffening that direction changes no answer and keeps the matrix well conditioned.
	cells := curvature.RawMatrix().Data
	floats.AddConst(mat.Trace(curvature)/float64(n*n), cells)
	var factors mat.Cholesky
	if !factors.Factorize(mat.NewSymDense(n, cells)) {
		return ratings{}, errSingular
	}
	var inverse mat.SymDense
	_ = factors.InverseTo(&inverse) // only warns of conditioning
	var shift mat.VecDense
	shift.MulVec(&inverse, mat.NewVecDense(n, slices.Repeat([]float64{1}, n)))
	inverse.SymRankOne(&inverse, -1/mat.Sum(&shift), &shift)
	fitted := ratings{strength: strength, half: new(mat.Dense), bread: mat.DenseCopyOf(&inverse)}
	fitted.half.Mul(fitted.bread, meat)
	return fitted, nil
}

// addGradientCovariance uses that bot a's gradient is linear in the shares x:
// games * (x[a] + lean[a]*sum(x)) plus a constant, as void games are 1 - sum(x).
func (o *observation) addGradientCovariance(meat *mat.Dense, strength []float64) {
	k, p := len(o.bots), o.chances(strength)
	var lean, withSum [pig.MaxPlayers]float64
	for i, bot := range o.bots {
		lean[i] = logistic(strength[bot]) - p[i]
		withSum[i] = floats.Sum(o.covariance[i*k : (i+1)*k])
	}
	ofSum := floats.Sum(withSum[:k])
	for i, a := range o.bots {
		for j, b := range o.bots {
			covariance := o.covariance[i*k+j] + lean[i]*withSum[j] + lean[j]*withSum[i] + lean[i]*lean[j]*ofSum
			meat.Set(a, b, meat.At(a, b)+o.games*o.games*covariance)
		}
	}
}
