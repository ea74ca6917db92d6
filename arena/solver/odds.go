package solver

import (
	"slices"

	"github.com/pigarena/pigarena/arena/pig"
)

// odds is the distribution of one roll.
type odds struct {
	loseTurn, loseScore float64
	// After gains the player chooses, and after forcing ones must roll. Both ascend.
	gains, forcing []gain
	// escape is the chance that a roll, with all that it forces, does not lose the turn.
	// stretch is how many rolls those are on average.
	escape, stretch float64
}

type gain struct {
	points int
	chance float64
}

func oddsOf(rules pig.Rules) (o odds) {
	again := 0.0
	for _, c := range rules.Odds() {
		switch {
		case c.Points == pig.LoseTurn:
			o.loseTurn = c.Chance
		case c.Points == pig.LoseScore:
			o.loseScore = c.Chance
		case c.Again:
			o.forcing, again = append(o.forcing, gain{int(c.Points), c.Chance}), again+c.Chance
		default:
			o.gains, o.escape = append(o.gains, gain{int(c.Points), c.Chance}), o.escape+c.Chance
		}
	}
	o.stretch = 1 / (1 - again)
	o.escape = float64(o.escape * o.stretch)
	return o
}

func (o *odds) wipes() bool { return o.loseScore > 0 }

func (o *odds) leastGain() int {
	if o.forcing != nil {
		return min(o.gains[0].points, o.forcing[0].points)
	}
	return o.gains[0].points
}

func (o *odds) largestGain() int {
	largest := o.gains[len(o.gains)-1].points
	if o.forcing != nil {
		return max(largest, o.forcing[len(o.forcing)-1].points)
	}
	return largest
}

// A reach has, for each number of points, the chance that a player who is about to roll gets to hold so many more.
type reach []float64

// negligible is a chance that is lost in the rounding of any result.
const negligible = 1e-18

func (r reach) of(points int) float64 {
	if points >= len(r) {
		return 0
	}
	return r[max(points, 0)]
}

// reach goes on until the chance is negligible, or the points are longest.
func (o *odds) reach(longest int) reach {
	r := reach{o.escape}
	for points := 1; points <= longest && r[points-1] > negligible; points++ {
		chance := 0.0
		for _, g := range o.gains {
			if g.points >= points {
				chance += g.chance
			} else {
				chance += float64(g.chance * r[points-g.points])
			}
		}
		for _, g := range o.forcing {
			chance += float64(g.chance * r.of(points-g.points))
		}
		r = append(r, chance)
	}
	return r
}

// mostMargin keeps a solution within about 128 MB.
func mostMargin(target int) int {
	const most, cells = 500, 16 << 20
	return min(most, cells/(target*target)-target/2)
}

// margin returns how far past the target a final round is followed: so far that a lead is safe enough to make another
// roll a mistake, and that the roll which settles on half of that lead stays within it, whatever it forces.
func (o odds) margin() int {
	const least, tooFar, rare = 64, 1000, 1e-13
	safe := slices.IndexFunc(append(o.reach(tooFar), 0), func(chance float64) bool {
		return chance <= (o.loseTurn+o.loseScore)/8
	})
	// With no more choices, what reaches a total is a run of forced rolls and one more.
	run := odds{forcing: o.forcing, escape: 1}
	forced := slices.IndexFunc(append(run.reach(tooFar), 0), func(chance float64) bool { return chance <= rare })
	return max(least, safe, safe/2+forced+o.largestGain())
}
