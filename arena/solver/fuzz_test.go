package solver_test

import (
	"bytes"
	"testing"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
)

// A record's policy may hold any bits, also in spots that no bot is asked about.
func FuzzReadPolicy(f *testing.F) {
	for variant := range uint8(4) {
		for _, pattern := range [][]byte{{0}, {0xff}, {0xf0, 0xff, 0}, {1, 0, 0, 0, 0x80}} {
			f.Add(variant, 3*variant+2, pattern)
		}
	}
	f.Fuzz(func(t *testing.T, variant, target uint8, pattern []byte) {
		rules := pig.Rules{Variant: pig.Variant(variant % 4), Target: 2 + int(target%12), Players: 2}
		bold, err := solver.Tabulate(rules, 64, func(_ []solver.Question, actions []pig.Action) error { clear(actions); return nil })
		if err != nil {
			t.Fatal(err)
		}
		size := len(bold.Bytes())
		if _, err := solver.ReadPolicy(rules, pattern); (err == nil) != (len(pattern) == size) {
			t.Fatalf("%d bytes for a policy of %d give %v", len(pattern), size, err)
		}
		if len(pattern) == 0 {
			return
		}
		encoded := bytes.Repeat(pattern, size/len(pattern)+1)[:size]
		policy, err := solver.ReadPolicy(rules, bytes.Clone(encoded))
		if err != nil || !bytes.Equal(policy.Bytes(), encoded) {
			t.Fatalf("the policy does not come back: %v", err)
		}
		first, second, ok := solver.Pair(policy.Turns(), bold.Turns())
		otherFirst, otherSecond, otherOK := solver.Pair(bold.Turns(), policy.Turns())
		const slack = 1e-6
		for _, game := range [][2]float64{{first, otherSecond}, {second, otherFirst}} {
			sum := game[0] + game[1]
			if sound := min(game[0], game[1]) > -slack && sum > 1-slack && sum < 1+slack; ok && otherOK && !sound {
				t.Errorf("the two bots' chances in one game are %v", game)
			}
		}
	})
}
