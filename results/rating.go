package results

// Ratings are one joint maximum-likelihood fit of Luce's model, which for two
// players is Bradley and Terry's: a bot of strength s wins at a table with a
// chance proportional to exp(s). Strengths have mean 0, so "an average player"
// has strength 0. docs/ratings.md explains the choices.

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pigarena/pigarena/arena/pig"
)

const (
	meanElo        = 1500
	eloPerStrength = 400 / math.Ln10
	// priorGames is the weight of each bot's imagined draw with an average
	// player, which keeps a perfect score finite.
	priorGames = 1
)

// An observation is one table as the fit sees it.
type observation struct {
	bots  []int
	games float64
	// share is clamped to 0..1; void is the share of void games.
	share      []float64
	void       float64
	covariance []float64
}

type model struct {
	bots   int
	tables []observation
	prior  float64
}

// ratings holds the fitted strengths and their covariance.
type ratings struct {
	strength   []float64
	covariance *mat.Dense
}

func (r ratings) elo(bot int) float64 { return meanElo + eloPerStrength*r.strength[bot] }

func (r ratings) margin(bot int) float64 { return eloMargin(r.covariance.At(bot, bot)) }

// gapMargin returns the half-width of the 95% interval of the gap between two bots.
func (r ratings) gapMargin(a, b int) float64 {
	return eloMargin(r.covariance.At(a, a) + r.covariance.At(b, b) - 2*r.covariance.At(a, b))
}

func eloMargin(variance float64) float64 { return z95 * eloPerStrength * math.Sqrt(max(variance, 0)) }

var errSingular = errors.New("the ratings cannot be fitted to these results")

// fit climbs the likelihood by Newton's method. The likelihood is concave, so
// halving a step that overshoots is enough to converge.
func (m *model) fit() (ratings, error) {
	const maxSteps, longestStep, tolerance = 200, 4.0, 1e-11
	strength, next := make([]float64, m.bots), make([]float64, m.bots)
	var curvature mat.Cholesky
	for range maxSteps {
		if !curvature.Factorize(m.information(strength)) {
			return ratings{}, errSingular
		}
		step := constrain(&curvature, m.gradient(strength))
		length := floats.Norm(step, math.Inf(1))
		if length < tolerance {
			break
		}
		scale, before := min(1, longestStep/length), m.likelihood(strength)
		floats.AddScaledTo(next, strength, scale, step)
		// Short steps are safe, and their gain would be lost in rounding.
		for scale*length > 0.1 && m.likelihood(next) < before {
			scale /= 2
			floats.AddScaledTo(next, strength, scale, step)
		}
		strength, next = next, strength
		if length < 1e-7 {
			break // convergence is quadratic: the next step would be below the tolerance
		}
	}
	return ratings{strength, m.sandwich(strength, &curvature)}, nil
}

// constrain returns the Newton step that keeps the mean strength at 0.
func constrain(curvature *mat.Cholesky, gradient []float64) []float64 {
	step, shift := solve(curvature, gradient), solve(curvature, ones(len(gradient)))
	floats.AddScaled(step, -floats.Sum(step)/floats.Sum(shift), shift)
	return step
}

func solve(curvature *mat.Cholesky, b []float64) []float64 {
	x := mat.NewVecDense(len(b), nil)
	_ = curvature.SolveVecTo(x, mat.NewVecDense(len(b), b)) // only warns of conditioning; later steps mend the error
	return x.RawVector().Data
}

func ones(n int) []float64 {
	v := make([]float64, n)
	floats.AddConst(1, v)
	return v
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// chances returns the model's chance for each bot at the table.
func (o *observation) chances(strength []float64) (p [pig.MaxPlayers]float64) {
	sum := 0.0
	for i, bot := range o.bots {
		p[i] = math.Exp(strength[bot])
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
		sum += m.prior / 2 * math.Log(logistic(s)*logistic(-s))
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

// information returns the likelihood's negated second derivatives.
func (m *model) information(strength []float64) *mat.SymDense {
	n := m.bots
	cells := make([]float64, n*n)
	trace := 0.0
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
				trace += 2 * weight
			}
			if o.void > 0 {
				cells[a*n+a] += o.games * o.void * logistic(strength[a]) * logistic(-strength[a])
			}
		}
	}
	// Games say nothing of a common shift, which the constraint forbids anyway.
	// Stiffening that direction changes no answer and keeps the matrix well conditioned.
	floats.AddConst(trace/float64(n*n), cells)
	return mat.NewSymDense(n, cells)
}

// sandwich returns the covariance of the strengths: the measured covariance of
// the gradient, between two copies of the constrained inverse curvature.
func (m *model) sandwich(strength []float64, curvature *mat.Cholesky) *mat.Dense {
	n := m.bots
	meat, played := mat.NewDense(n, n, nil), false
	for _, o := range m.tables {
		if o.covariance != nil {
			o.addGradientCovariance(meat, strength)
			played = true
		}
	}
	if !played {
		return meat
	}
	var inverse mat.SymDense
	_ = curvature.InverseTo(&inverse) // as in solve
	shift := solve(curvature, ones(n))
	inverse.SymRankOne(&inverse, -1/floats.Sum(shift), mat.NewVecDense(n, shift))
	bread := mat.DenseCopyOf(&inverse)
	var half, covariance mat.Dense
	half.Mul(bread, meat)
	covariance.Mul(&half, bread)
	return &covariance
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
