package solver

// A player alone, who wants to reach the target in few turns.

import (
	"math"
	"slices"

	"github.com/pigarena/pigarena/arena/pig"
)

// A spread has weights on where a turn stands, which need not be chances: luck is a difference of them.
type spread struct {
	path
	pass, wipe float64
	totals     int // those from here on have no weight
}

func (s *spread) reset() {
	clear(s.asked[:s.totals])
	clear(s.forced[:s.totals])
	s.pass, s.wipe, s.totals = 0, 0, 0
}

func (s *spread) extend(totals int) {
	if s.totals = max(s.totals, totals); totals > len(s.asked) {
		more := make([]float64, totals)
		s.asked, s.forced = append(s.asked, more...), append(s.forced, more...)
	}
}

// put adds weight to where a throw from a total leads.
func (s *spread) put(total int, t pig.Throw, weight float64) {
	next := total + int(t.Points)
	switch s.extend(next + 1); {
	case t.Points == pig.LoseTurn:
		s.pass += weight
	case t.Points == pig.LoseScore:
		s.wipe += weight
	case t.Again:
		s.forced[next] += weight
	default:
		s.asked[next] += weight
	}
}

// roll adds weight to all that a roll from a total leads to.
func (s *spread) roll(o *odds, total int, weight float64, again []float64) {
	s.pass += float64(weight * o.loseTurn)
	s.wipe += float64(weight * o.loseScore)
	for _, g := range o.gains {
		s.asked[total+g.points] += float64(weight * g.chance)
	}
	for _, g := range o.forcing {
		again[total+g.points] += float64(weight * g.chance)
	}
}

// finish plays the turn out, holding from a limit on, so that asked has what is banked from there.
// Past the limit it follows one forced roll and no second, as a guess may.
func (s *spread) finish(o *odds, limit int) {
	s.extend(max(s.totals, limit) + 2*o.largestGain())
	for total := range s.totals {
		weight, again := s.forced[total], s.asked
		if total < limit {
			weight, again = weight+s.asked[total], s.forced
		}
		if weight != 0 {
			s.roll(o, total, weight, again)
		}
	}
}

// turnTo returns how a turn ends if the player holds from a limit on.
func (o *odds) turnTo(limit int) turn {
	var s spread
	s.extend(1)
	s.forced[0] = 1
	s.finish(o, limit)
	end := turn{wipe: s.wipe}
	clear(s.asked[:limit])
	end.settle(s.asked[:s.totals])
	return end
}

// A habit is holding from one turn total on, with the turn that this gives.
type habit struct {
	limit int
	turn
}

// habits returns some up to a highest limit. Each limit is above the last by 1, and by a share of it.
func (o *odds) habits(highest int, share float64) (all []habit) {
	for limit := 1; limit < highest; limit += 1 + int(share*float64(limit)) {
		all = append(all, habit{limit, o.turnTo(limit)})
	}
	return append(all, habit{highest, o.turnTo(highest)})
}

// quickest returns the habit with which the faster of two players needs the fewest turns.
func quickest(habits []habit, target int) (best habit) {
	fewest := math.Inf(1)
	for _, h := range habits {
		turns, t := 0.0, newTimetable(h.offers(habits, target), mostTrialTurns)
		for step, unfinished := range t.rows[0] {
			turns += float64(float64(unfinished) * float64(unfinished) / (2*t.ahead[step] - 1))
		}
		if turns < fewest {
			best, fewest = h, turns
		}
	}
	return best
}

const mostTrialTurns = 200

// offers returns the habit's one turn for each score.
func (h *habit) offers(habits []habit, target int) [][]*turn {
	offers := make([][]*turn, target)
	for score := range offers {
		offers[score] = []*turn{h.from(habits, target-score)}
	}
	return offers
}

// from returns the habit's turn when some points are needed, which may be fewer than its limit.
func (h *habit) from(habits []habit, needed int) *turn {
	if needed >= h.limit {
		return &h.turn
	}
	i, _ := slices.BinarySearchFunc(habits, needed, func(h habit, needed int) int { return h.limit - needed })
	return &habits[min(i, len(habits)-1)].turn
}

// short is banked, for values that end at the target and are 0 from there on.
func (t *turn) short(score int, values []float64) float64 {
	rest := values[min(score+t.least, len(values)):]
	return dot(t.banks[:min(len(t.banks), len(rest))], rest)
}

// A timetable has the chance that a lone player has not finished by each of some turns, from each score.
// The turns are all of the first few dozen, and then grow sparse, as the finish of a long game is vague.
type timetable struct {
	// ahead is, by step, the chance that the earlier of two players who both finish in it does so first.
	ahead  []float64
	begins []int       // by score, the first step at which the player may have finished
	rows   [][]float32 // by score and step
}

// newTimetable lets the player pick, among the turns on offer at each score, the best for each deadline.
func newTimetable(offers [][]*turn, mostTurns int) timetable {
	const sparseness, unlikely, mostWork = 0.3, 1e-5, 1 << 30
	target := len(offers)
	t := timetable{begins: make([]int, target), rows: make([][]float32, target)}
	before, now := slices.Repeat([]float64{1}, target), make([]float64, target)
	for turn, work := 0, 0; turn < mostTurns && before[0] > unlikely && work < mostWork; {
		stride := max(1, int(sparseness*math.Sqrt(float64(turn))))
		for range stride {
			for score, turns := range offers {
				now[score] = 1
				for _, end := range turns {
					stays := float64((1-end.moves)*before[score]) + float64(end.wipe*before[0])
					now[score], work = min(now[score], stays+end.short(score, before)), work+len(end.banks)
				}
				if now[score] < negligible { // as tiny numbers are slow
					now[score] = 0
				}
			}
			turn, before, now = turn+1, now, before
		}
		for score, chance := range before {
			if t.begins[score] == len(t.ahead) && chance > 1-unlikely/10 {
				t.begins[score], chance = len(t.ahead)+1, 1
			}
			t.rows[score] = append(t.rows[score], float32(chance))
		}
		t.ahead = append(t.ahead, (1+1/float64(stride))/2)
	}
	return t
}
