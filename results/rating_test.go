package results

import (
	"math"
	"testing"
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
