package solver

import (
	"slices"

	"github.com/pigarena/pigarena/arena/pig"
)

// Turns is a Policy or a Table reduced to how its turn ends at each pair of scores, which
// is all that a pairing needs. It is safe for concurrent use.
type Turns struct {
	rules    pig.Rules
	policy   *Policy // nil for a Table's
	odds     odds
	index    []uint16 // finds a pair of scores in distinct; 0 where the bot never gets
	distinct []turn
	brisk    bool // the bot ends any game soon enough to rule out a void one
}

// A turn is the distribution of a turn's end.
type turn struct {
	win, wipe float64
	lose      float64 // the chance of an error, which loses the game
	moves     float64 // the chance of anything but passing the dice with scores unchanged, errors included
	least     int
	banks     []float64 // banks[n] is the chance to bank least+n points, short of the target
}

func newTurns(rules pig.Rules) *Turns {
	index := make([]uint16, rules.Target*rules.Target)
	return &Turns{rules: rules, odds: oddsOf(rules), index: index, distinct: make([]turn, 1)}
}

// Turns reduces the policy.
func (p *Policy) Turns() *Turns {
	target := p.rules.Target
	t, reached := newTurns(p.rules), p.reached()
	t.policy = p
	mass := make([]float64, target)
	for score := range target {
		known := map[string]uint16{}
		for opponent := range target {
			if !reached[score*target+opponent] {
				continue
			}
			row := p.holds.row(score, opponent)
			if known[string(row)] == 0 {
				known[string(row)] = uint16(len(t.distinct))
				t.distinct = append(t.distinct, t.odds.follow(score, row, mass[:target-score]))
			}
			t.index[score*target+opponent] = known[string(row)]
		}
	}
	t.brisk = t.isBrisk()
	return t
}

// at returns nil for scores at which the bot never starts a turn.
func (t *Turns) at(score, opponent int) *turn {
	if i := t.index[score*t.rules.Target+opponent]; i != 0 {
		return &t.distinct[i]
	}
	return nil
}

// MeanHold returns the mean turn total of the turns that the bot does not lose at a
// pair of scores, where a win counts as reaching the target. ok is false if there are none.
func (t *Turns) MeanHold(score, opponent int) (total float64, ok bool) {
	end := t.at(score, opponent)
	if end == nil || (end.win == 0 && len(end.banks) == 0) {
		return 0, false
	}
	return end.meanHold(t.rules.Target - score), true
}

// MeanHold is that of [Turns], for the best play at any pair of scores short of the target.
func (s *Solution) MeanHold(score, opponent int) float64 {
	mass := make([]float64, s.target-score)
	row := make(choices, len(mass)/8+1)
	for total := 1; total < len(mass); total++ {
		if s.Best(Spot{score, opponent, total}) == pig.Hold {
			row.set(total)
		}
	}
	end := s.odds.follow(score, row, mass)
	return end.meanHold(len(mass))
}

func (t *turn) meanHold(needed int) float64 {
	total := t.win * float64(needed)
	for n, chance := range t.banks {
		total += chance * float64(t.least+n)
	}
	return total / (t.moves - t.wipe - t.lose)
}

// follow plays out one turn, and leaves the chance of each turn total short of the target in mass.
func (o odds) follow(score int, row choices, mass []float64) turn {
	clear(mass)
	mass[0] = 1
	var end turn
	for total, chance := range mass {
		switch {
		case chance == 0:
		case total > 0 && row.Action(total) == pig.Hold:
			if end.banks == nil {
				end.least = total
			}
			end.banks = append(append(end.banks, make([]float64, total-end.least-len(end.banks))...), chance)
			end.moves += chance
		default:
			if score > 0 { // wiping 0 changes nothing
				end.wipe += float64(chance * o.loseScore)
			}
			for _, g := range o.gains {
				if next := total + g.points; next < len(mass) {
					mass[next] += float64(chance * g.chance)
				} else {
					end.win += float64(chance * g.chance)
				}
			}
		}
	}
	end.moves += end.win + end.wipe
	return end
}

// banked returns the expectation of values, which is by the mover's new score, over the turns that bank.
func (t *turn) banked(score int, values []float64) float64 {
	return dot(t.banks, values[score+t.least:])
}

// maxMeanTurns rules out void games. If the expected number of turns left is at most m from every position, n more have
// a chance of at most (n/m)e^(1-n/m), which is below 1e-9 for n = 25m.
const maxMeanTurns = pig.MaxTurns / 25

// isBrisk bounds the bot's expected turns to the target, letting the opponent's
// score always be the one that slows it most.
func (t *Turns) isBrisk() bool {
	const limit = maxMeanTurns / 2 // every other turn is the bot's
	target := t.rules.Target
	left := make([]float64, target)
	for score := target - 1; score >= 0; score-- {
		for opponent := range target {
			if end := t.at(score, opponent); end != nil {
				left[score] = max(left[score], (1+end.banked(score, left)+float64(end.wipe*limit))/end.moves)
			}
		}
	}
	return slices.Max(left) <= limit
}
