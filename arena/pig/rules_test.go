package pig_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/arena/pig"
)

func TestPoints(t *testing.T) {
	for _, c := range []struct {
		variant pig.Variant
		faces   []int
		want    pig.Points
	}{
		{pig.Classic, []int{1}, pig.LoseTurn},
		{pig.Classic, []int{2}, 2},
		{pig.Classic, []int{6}, 6},
		{pig.TwoDice, []int{1, 5}, pig.LoseTurn},
		{pig.TwoDice, []int{5, 1}, pig.LoseTurn},
		{pig.TwoDice, []int{1, 1}, pig.LoseScore},
		{pig.TwoDice, []int{3, 6}, 9},
		{pig.TwoDice, []int{4, 4}, 8},
		{pig.BigPig, []int{1, 5}, pig.LoseTurn},
		{pig.BigPig, []int{5, 1}, pig.LoseTurn},
		{pig.BigPig, []int{1, 1}, pig.LoseScore},
		{pig.BigPig, []int{3, 6}, 9},
		{pig.BigPig, []int{4, 4}, 16},
		{pig.Hog, []int{1}, pig.LoseTurn},
		{pig.Hog, []int{1, 1}, pig.LoseTurn},
		{pig.Hog, []int{1, 1, 1, 1, 1}, pig.LoseTurn},
		{pig.Hog, []int{1, 4}, 4},
		{pig.Hog, []int{4, 4}, 8},
		{pig.Hog, []int{1, 6, 1, 2, 1}, 8},
	} {
		rules := pig.Rules{Variant: c.variant, Target: 100, Players: len(c.faces) + 1}
		if got := rules.Points(c.faces); got != c.want {
			t.Errorf("%v scores %v as %d, want %d", c.variant, c.faces, got, c.want)
		}
	}
}

func TestDice(t *testing.T) {
	for players := 2; players <= 6; players++ {
		for variant, want := range map[pig.Variant]int{pig.Classic: 1, pig.TwoDice: 2, pig.BigPig: 2, pig.Hog: players - 1} {
			if got := (pig.Rules{Variant: variant, Players: players}).Dice(); got != want {
				t.Errorf("%v for %d players throws %d dice, want %d", variant, players, got, want)
			}
		}
	}
}

func TestValidate(t *testing.T) {
	for _, c := range []struct {
		rules pig.Rules
		want  string
	}{
		{pig.Rules{Target: 2, Players: 2}, ""},
		{pig.Rules{Variant: pig.Hog, Target: 10_000, Players: 6, FinalRound: true}, ""},
		{pig.Rules{Target: 1, Players: 2}, "target 1 "},
		{pig.Rules{Target: 10_001, Players: 2}, "target 10001 "},
		{pig.Rules{Target: 100, Players: 1}, "players 1 "},
		{pig.Rules{Target: 100, Players: 7}, "players 7 "},
		{pig.Rules{Variant: 5, Target: 100, Players: 2}, "variant(5)"},
		{pig.Rules{Variant: pig.House, Target: 100, Players: 2}, "rules file"},
	} {
		err := c.rules.Validate()
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %q", c.rules, err, c.want)
		}
	}
}

func TestStandardRulesAsJSON(t *testing.T) {
	const want = `{"variant":"classic","target":100,"players":2,"final_round":false}`
	if got, err := json.Marshal(pig.Standard()); err != nil || string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestVariantNames(t *testing.T) {
	for name, want := range map[string]pig.Variant{"classic": pig.Classic, "two-dice": pig.TwoDice, "Big-Pig": pig.BigPig, "HOG": pig.Hog} {
		var got pig.Variant
		if err := got.UnmarshalText([]byte(name)); err != nil || got != want || got.String() != strings.ToLower(name) {
			t.Errorf("%q reads as %v, %v", name, got, err)
		}
	}
	if err := new(pig.Variant).UnmarshalText([]byte("bigpig")); err == nil || !strings.Contains(err.Error(), "big-pig") {
		t.Errorf("a mistyped variant gives %v, want the list of variants", err)
	}
}
