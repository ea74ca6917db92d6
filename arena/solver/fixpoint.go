package solver

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// fixpoint repeats sweep, which maps a guess to a better one, until the two agree. The last call of sweep is the one
// that agreed. It reports false if that never happens, as in games that may go on almost for ever.
//
// Plain repetition needs hundreds of sweeps when wipes are frequent. Anderson's acceleration needs tens: it takes the
// mix of past results whose residuals cancel best.
func fixpoint(guess []float64, sweep func(guess, result []float64)) bool {
	const maxSweeps, memory, tolerance = 600, 12, 1e-13
	// The changes from sweep to sweep, transformed so that those of the residual are orthonormal.
	var residualSteps, resultSteps [][]float64
	var lastResidual, lastResult []float64
	for range maxSweeps {
		result := make([]float64, len(guess))
		sweep(guess, result)
		residual := difference(result, guess)
		if largest(residual) <= tolerance*max(1, largest(result)) {
			return true
		} else if floats.HasNaN(result) {
			return false
		}
		if len(residualSteps) == memory {
			residualSteps, resultSteps = nil, nil
		}
		if lastResult != nil {
			residualStep, resultStep := difference(residual, lastResidual), difference(result, lastResult)
			before := math.Sqrt(dot(residualStep, residualStep))
			for i, earlier := range residualSteps {
				overlap := dot(earlier, residualStep)
				subtract(residualStep, overlap, earlier)
				subtract(resultStep, overlap, resultSteps[i])
			}
			if length := math.Sqrt(dot(residualStep, residualStep)); length > 1e-8*before {
				for i := range residualStep {
					residualStep[i] /= length
					resultStep[i] /= length
				}
				residualSteps, resultSteps = append(residualSteps, residualStep), append(resultSteps, resultStep)
			} else {
				residualSteps, resultSteps = nil, nil
			}
		}
		lastResidual, lastResult = residual, result
		copy(guess, result)
		for i, step := range residualSteps {
			subtract(guess, dot(step, residual), resultSteps[i])
		}
	}
	return false
}

// dot and subtract stand in for gonum's, whose assembly rounds products differently from one processor to another.
func dot(a, b []float64) float64 {
	sum := 0.0
	b = b[:len(a)]
	for i, x := range a {
		sum += float64(x * b[i])
	}
	return sum
}

func subtract(from []float64, times float64, v []float64) {
	for i, x := range v {
		from[i] -= float64(times * x)
	}
}

func difference(a, b []float64) []float64 { return floats.SubTo(make([]float64, len(a)), a, b) }

func largest(v []float64) float64 { return floats.Norm(v, math.Inf(1)) }
