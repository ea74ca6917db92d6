package pig

import (
	"maps"
	"slices"
)

// Points are what one roll is worth: a positive addition to the turn total, LoseTurn or LoseScore.
type Points int

// The rolls that end a turn.
const (
	LoseTurn  Points = 0
	LoseScore Points = -1
)

// A Throw is what the rules make of one roll.
type Throw struct {
	Points Points
	// Again is set if the player must then roll again, unasked.
	Again bool
	// Rule is the house's roll rule that decided, from 1, or 0 for none.
	Rule int
}

// Dice returns how many dice one roll throws.
func (r Rules) Dice() int {
	switch r.Variant {
	case TwoDice, BigPig:
		return 2
	case Hog:
		return r.Players - 1
	case House:
		return r.House.file.Dice
	default:
		return 1
	}
}

var plainDie = []int{1, 2, 3, 4, 5, 6}

// Faces returns the different faces of a die, ascending. The caller must not change them.
func (r Rules) Faces() []int {
	if r.House != nil {
		return r.House.file.Faces
	}
	return plainDie
}

// Sides is Faces with those of a loaded die repeated, so that all are equally likely.
func (r Rules) Sides() []int {
	if r.House != nil {
		return r.House.sides
	}
	return plainDie
}

// Throws returns what each throw does. Its index has a digit for each die, the first one highest, which
// is an index into Faces. The caller must not change them.
func (r Rules) Throws() []Throw {
	if r.House != nil {
		return r.House.throws
	}
	faces, count := make([]int, r.Dice()), 1
	for range faces {
		count *= len(plainDie)
	}
	throws := make([]Throw, count)
	for t := range throws {
		for i, rest := 0, t; i < len(faces); i, rest = i+1, rest/len(plainDie) {
			faces[i] = plainDie[rest%len(plainDie)]
		}
		throws[t].Points = r.Points(faces)
	}
	return throws
}

// Throw judges one roll. There must be r.Dice() faces, each one of r.Faces().
func (r Rules) Throw(faces []int) Throw {
	if r.House == nil {
		return Throw{Points: r.Points(faces)}
	}
	t := 0
	for _, face := range faces {
		digit, _ := slices.BinarySearch(r.Faces(), face)
		t = t*len(r.Faces()) + digit
	}
	return r.House.throws[t]
}

// Points returns those of the Throw.
func (r Rules) Points(faces []int) Points {
	if r.House != nil {
		return r.Throw(faces).Points
	}
	sum, ones := 0, 0
	for _, face := range faces {
		if face == 1 {
			ones++
		} else {
			sum += face
		}
	}
	switch {
	case r.Variant == Classic || r.Variant == Hog:
		return Points(sum)
	case ones == 2:
		return LoseScore
	case ones == 1:
		return LoseTurn
	case r.Variant == BigPig && faces[0] == faces[1]:
		return Points(2 * sum)
	default:
		return Points(sum)
	}
}

// A Chance is how likely a roll is to have one outcome, by whichever Rule.
type Chance struct {
	Throw
	Chance float64
}

// Odds returns each distinct outcome of a roll, by rising points. Rules that play alike give the same bits.
func (r Rules) Odds() []Chance {
	faces, weights := r.Faces(), slices.Repeat([]int{1}, len(plainDie))
	if r.House != nil {
		weights = r.House.file.Weights
	}
	ways, all := map[Throw]float64{}, 0.0
	for t, throw := range r.Throws() {
		weight := 1.0
		for range r.Dice() {
			weight, t = float64(weight*float64(weights[t%len(faces)])), t/len(faces)
		}
		throw.Rule = 0
		ways[throw], all = ways[throw]+weight, all+weight
	}
	rank := func(t Throw) int { return 2*int(t.Points) + map[bool]int{true: 1}[t.Again] }
	var odds []Chance
	for _, t := range slices.SortedFunc(maps.Keys(ways), func(a, b Throw) int { return rank(a) - rank(b) }) {
		odds = append(odds, Chance{t, ways[t] / all})
	}
	return odds
}

// BreakEven returns the turn total at which a roll risks as many points as it adds on average: 20 in classic Pig.
func (r Rules) BreakEven() int {
	const rounding = 1e-9
	var gain, risk float64
	for _, o := range r.Odds() {
		if o.Points > 0 {
			gain += float64(o.Chance * float64(o.Points))
		} else {
			risk += o.Chance
		}
	}
	return min(max(int(gain/risk+rounding), 1), r.Target)
}
