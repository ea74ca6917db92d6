package coach

// A bot can hold too early in one part of a situation and roll too long in
// another. Such advice reads as a contradiction, unless it says which part is which.

import (
	"fmt"
	"maps"
	"slices"
)

// A measure is a number that a bot can compare, and the words for being under a value and for reaching it.
type measure struct {
	of             func(Mistake) int
	under, reaches func(value int) string
}

func wording(format string) func(int) string {
	return func(value int) string { return fmt.Sprintf(format, value) }
}

// leadWording words a lead, or if it is negative a lag, with the phrase for each.
func leadWording(lead, lag string) func(int) string {
	return func(value int) string {
		phrase, gap := lead, value
		if value <= 0 {
			phrase, gap = lag, 1-value
		}
		if gap == 1 {
			return phrase
		}
		return fmt.Sprintf("%s by %d or more", phrase, gap)
	}
}

var (
	scoreMeasures = []measure{
		{func(m Mistake) int { return m.Score }, wording("when you have under %d"), wording("when you have %d or more")},
		{func(m Mistake) int { return m.Opponent }, wording("when the opponent has under %d"), wording("when the opponent has %d or more")},
		{
			func(m Mistake) int { return m.Score - m.Opponent },
			leadWording("when you are not ahead", "when you are behind"), leadWording("when you are ahead", "when you are not behind"),
		},
	}
	totalMeasure = measure{func(m Mistake) int { return m.TurnTotal }, wording("at turn totals under %d"), wording("at turn totals of %d or more")}
)

// A part is one side of a value of a measure.
type part struct {
	measure
	value int
	below bool
}

func (p part) has(m Mistake) bool { return (p.of(m) < p.value) == p.below }

func (p part) String() string {
	if p.below {
		return p.under(p.value)
	}
	return p.reaches(p.value)
}

// contrast returns the part of its situation that has most of the cost of a
// habit and little of its opposite's. It prefers the scores, which say more than a turn total.
func (t *tally) contrast(key groupKey, mistakes []Mistake) (_ part, found bool) {
	early, long := groupKey{key.situation, holdsEarly}, groupKey{key.situation, rollsLong}
	if !t.isShown(early) || !t.isShown(long) {
		return part{}, false
	}
	best, share := t.split(early, long, mistakes, scoreMeasures)
	if other, otherShare := t.split(early, long, mistakes, []measure{totalMeasure}); share < 0.7 && otherShare > share {
		best, share = other, otherShare
	}
	best.below = best.below == (key == early)
	return best, share > 0.5
}

// isShown reports whether a group's advice is among the Lines.
func (t *tally) isShown(key groupKey) bool {
	own, costlier := t.groups[key], 0
	if own == nil || own.cost < visible {
		return false
	}
	for _, g := range t.groups {
		if g.cost > own.cost {
			costlier++
		}
	}
	return costlier < mostShown
}

// split returns the part that has the first group and not the second, and the lesser of their shares of cost that this puts right.
func (t *tally) split(first, second groupKey, mistakes []Mistake, measures []measure) (best part, share float64) {
	for _, by := range measures {
		shares := map[int][2]float64{} // of each group, by value
		for _, m := range mistakes {
			if i := slices.Index([]groupKey{first, second}, m.group); i >= 0 {
				at := shares[by.of(m)]
				at[i] += m.Cost / t.groups[m.group].cost
				shares[by.of(m)] = at
			}
		}
		var under [2]float64
		for _, value := range slices.Sorted(maps.Keys(shares)) {
			if right := min(under[0], 1-under[1]); right > share {
				best, share = part{by, value, true}, right
			}
			if right := min(1-under[0], under[1]); right > share {
				best, share = part{by, value, false}, right
			}
			under[0], under[1] = under[0]+shares[value][0], under[1]+shares[value][1]
		}
	}
	return best, share
}
