package solver

import (
	"fmt"
	"testing"

	"github.com/pigarena/pigarena/arena/pig"
)

func TestAHoldAt20Turn(t *testing.T) {
	policy, err := Tabulate(pig.Standard(), 256, func(questions []Question, actions []pig.Action) error {
		for i, q := range questions {
			actions[i] = pig.HoldIf(q.TurnTotal >= 20)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	scores := make([]float64, 100)
	for score := range scores {
		scores[score] = float64(score)
	}
	first := policy.Turns().at(0, 0)
	if got := fmt.Sprintf("%.6f %.6f", 1-first.moves, first.banked(0, scores)); got != "0.624541 8.141795" {
		t.Errorf("the chance to pig out and the mean score are %s", got)
	}
}
