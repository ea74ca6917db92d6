package results

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// The expected figures are Ordo 1.2.6's, on the 400-point scale with no prior.
// It simulates its errors and prints them as whole numbers.
func TestFitAgreesWithOrdo(t *testing.T) {
	m := model{bots: 4}
	for _, c := range [][3]int{{0, 1, 60}, {0, 2, 70}, {0, 3, 85}, {1, 2, 55}, {1, 3, 75}, {2, 3, 65}} {
		p := float64(c[2]) / 100
		v := p * (1 - p) / 100
		m.tables = append(m.tables, observation{bots: c[:2], games: 100, share: []float64{p, 1 - p}, covariance: []float64{v, -v, -v, v}})
	}
	fitted, err := m.fit()
	if err != nil {
		t.Fatal(err)
	}
	for bot, want := range []struct{ elo, margin float64 }{{126.68, 34}, {38.35, 32}, {-18.05, 31}, {-146.98, 35}} {
		elo, margin := fitted.elo(bot)-1500, fitted.margin(bot)
		if agrees := math.Abs(elo-want.elo) <= 0.01 && math.Abs(margin-want.margin) <= 1; !agrees {
			t.Errorf("bot %d is rated %.3f ± %.2f, want %v", bot, elo, margin, want)
		}
	}
}

// At the maximum the gradient is the same for all bots: what holds their mean at 0.
// Chains and perfect scores are what conjugate gradients find hardest.
func TestFitReachesTheMaximum(t *testing.T) {
	const bots = 120
	for name, c := range map[string]struct {
		games float64
		// share is a's against b, or -1 if they do not meet.
		share func(a, b int) float64
	}{
		"a round robin":             {2000, func(a, b int) float64 { return logistic(float64(a%17-b%23) / 9) }},
		"a strict pecking order":    {1e6, func(int, int) float64 { return 0 }},
		"a chain":                   {2000, func(a, b int) float64 { return map[bool]float64{true: 0.45, false: -1}[b == a+1] }},
		"a chain of perfect scores": {1e6, func(a, b int) float64 { return map[bool]float64{true: 1, false: -1}[b == a+1] }},
		"leagues that never meet":   {1e6, func(a, b int) float64 { return map[bool]float64{true: 0.3, false: -1}[a%7 == b%7 && a%7 > 0] }},
	} {
		m := model{bots: bots, prior: priorGames}
		for b := range bots {
			for a := range b {
				if p := c.share(a, b); p >= 0 {
					m.tables = append(m.tables, observation{bots: []int{a, b}, games: c.games, share: []float64{p, 1 - p}})
				}
			}
		}
		fitted, err := m.fit()
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		gradient := m.gradient(fitted.strength)
		spread, mean := floats.Max(gradient)-floats.Min(gradient), floats.Sum(fitted.strength)/bots
		if reached := spread < 1e-12*c.games*bots && math.Abs(mean) < 1e-9; !reached {
			t.Errorf("%s: the gradient still varies by %g, about a mean strength of %g", name, spread, mean)
		}
	}
}
