package solver

import (
	"slices"

	"github.com/pigarena/pigarena/arena/pig"
)

// Turns is a Policy or a Table reduced to how its turn ends at each pair of scores, which
// is all that a pairing needs. It is safe for concurrent use.
type Turns struct {
	*board
	policy   *Policy  // nil for a Table's
	index    []uint32 // finds a cell in distinct; 0 where the bot never gets
	distinct []turn
	brisk    bool    // the bot ends any game soon enough to rule out a void one
	overflow float64 // the highest chance of a turn's passing the ceiling of a final round
}

// A turn is the distribution of a turn's end.
type turn struct {
	win, wipe float64 // win is the chance to reach the goal
	lose      float64 // the chance of an error, which loses the game
	moves     float64 // the chance of anything but passing the dice with scores unchanged, errors included
	least     int
	banks     []float64 // banks[n] is the chance to bank least+n points, short of the goal
}

func newTurns(b *board) *Turns {
	return &Turns{board: b, index: make([]uint32, b.target*b.ceiling), distinct: make([]turn, 1)}
}

// Turns reduces the policy.
func (p *Policy) Turns() *Turns {
	r, e := p.newReducer(), newExplorer(p.board, Shape{})
	for len(e.starts) > 0 {
		at := e.starts[len(e.starts)-1]
		e.starts = e.starts[:len(e.starts)-1]
		e.holdAll(at, r.add(at.Score, at.Opponent))
	}
	r.bound()
	return r.Turns
}

func (p *Policy) turnsAt(reached []bool) *Turns {
	r := p.newReducer()
	for cell, isReached := range reached {
		if isReached {
			r.add(cell/r.ceiling, cell%r.ceiling)
		}
	}
	r.bound()
	return r.Turns
}

// A reducer makes a policy's Turns. Rows that are alike at one score share the result.
type reducer struct {
	*Turns
	room  path
	known []map[string]uint32
}

func (p *Policy) newReducer() reducer {
	r := reducer{newTurns(p.board), newPath(p.board.ceiling), make([]map[string]uint32, p.board.target)}
	r.policy = p
	return r
}

func (r reducer) add(score, opponent int) *turn {
	if r.known[score] == nil {
		r.known[score] = map[string]uint32{}
	}
	row := r.policy.holds.row(score, opponent)
	index := r.known[score][string(row)]
	if opponent >= r.target { // each last turn has a goal of its own
		index = r.keep(r.follow(score, opponent, row, r.room))
	} else if index == 0 {
		index = r.keep(r.follow(score, opponent, row, r.room))
		r.known[score][string(row)] = index
	}
	r.index[r.cell(score, opponent)] = index
	return &r.distinct[index]
}

// Reduce returns the turns of a bot that is a function of the spot, under rules that the solver Covers.
func Reduce(rules pig.Rules, choose func(Spot) pig.Action) (*Turns, error) {
	if err := Covers(rules); err != nil {
		return nil, err
	}
	return newBoard(rules).reduce(choose), nil
}

// Turns returns those of the best play.
func (s *Solution) Turns() *Turns { return s.reduce(s.Best) }

func (b *board) reduce(choose func(Spot) pig.Action) *Turns {
	p := &Policy{board: b, holds: b.newSpotSet()}
	return p.turnsAt(newExplorer(b, Shape{Samples: 1}).explore(func(at Spot) pig.Action {
		action := choose(at)
		if action == pig.Hold {
			p.holds.add(at)
		}
		return action
	}))
}

func (t *Turns) keep(end turn) uint32 {
	t.distinct = append(t.distinct, end)
	return uint32(len(t.distinct) - 1)
}

// at returns nil for scores at which the bot never starts a turn.
func (t *Turns) at(score, opponent int) *turn {
	if i := t.index[t.cell(score, opponent)]; i != 0 {
		return &t.distinct[i]
	}
	return nil
}

// catches returns the chance that the bot wins by its last turn.
func (t *Turns) catches(score, mark int) float64 { return t.distinct[t.index[t.cell(score, mark)]].win }

// MeanHold returns the mean turn total of the turns that the bot does not lose at a
// pair of scores, where a win counts as reaching the target. ok is false if there are none.
func (t *Turns) MeanHold(score, opponent int) (total float64, ok bool) {
	end := t.at(score, opponent)
	if end == nil || (end.win == 0 && len(end.banks) == 0) {
		return 0, false
	}
	return end.meanHold(t.target - score), true
}

// MeanHold is that of [Turns], for the best play at any pair of scores short of the target.
func (s *Solution) MeanHold(score, opponent int) float64 {
	row := make(choices, s.ceiling/8+1)
	for total := 1; total < s.ceiling-score; total++ {
		if s.Best(Spot{score, opponent, total}) == pig.Hold {
			row.set(total)
		}
	}
	end := s.follow(score, opponent, row, newPath(s.ceiling))
	return end.meanHold(s.target - score)
}

func (t *turn) meanHold(needed int) float64 {
	total := t.win * float64(needed)
	for n, chance := range t.banks {
		total += chance * float64(min(t.least+n, needed))
	}
	return total / (t.moves - t.wipe - t.lose)
}

// A path has the chance that a turn gets to each total short of its goal: with a choice, and with none.
type path struct{ asked, forced []float64 }

func newPath(totals int) path { return path{make([]float64, totals), make([]float64, totals)} }

// roll carries the chance of rolling from a total on to the next totals, or into the turn's end.
func (o *odds) roll(total int, chance float64, to path, end *turn) {
	end.wipe += float64(chance * o.loseScore)
	for _, g := range o.gains {
		if next := total + g.points; next < len(to.asked) {
			to.asked[next] += float64(chance * g.chance)
		} else {
			end.win += float64(chance * g.chance)
		}
	}
	for _, g := range o.forcing {
		if next, again := total+g.points, float64(chance*g.chance); next < len(to.forced) {
			to.forced[next] += again
		} else {
			end.win += float64(again * o.escape)
			end.wipe += float64(again * o.loseScore * o.stretch)
		}
	}
}

// follow plays out one turn, and leaves its path in the room.
func (b *board) follow(score, opponent int, row choices, room path) turn {
	totals := b.goal(opponent) - score
	p := path{room.asked[:totals], room.forced[:totals]}
	clear(p.asked)
	clear(p.forced)
	p.forced[0] = 1
	var end turn
	for total, chance := range p.asked {
		if chance > 0 && row.Action(total) == pig.Hold {
			if end.banks == nil {
				end.least = total
			}
			end.banks = append(append(end.banks, make([]float64, total-end.least-len(end.banks))...), chance)
			end.moves, chance = end.moves+chance, 0
		}
		if chance += p.forced[total]; chance > 0 {
			b.roll(total, chance, p, &end)
		}
	}
	if score == 0 { // wiping 0 changes nothing
		end.wipe = 0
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

// bound sets brisk and overflow. For the first, it lets the opponent's score always be the one that slows the bot most.
func (t *Turns) bound() {
	const limit = maxMeanTurns / 2 // every other turn is the bot's
	left := make([]float64, t.ceiling)
	for score := t.target - 1; score >= 0; score-- {
		for opponent := range t.target {
			if end := t.at(score, opponent); end != nil {
				left[score] = max(left[score], (1+end.banked(score, left)+float64(end.wipe*limit))/end.moves)
				if t.hasFinalRound() {
					t.overflow = max(t.overflow, end.win)
				}
			}
		}
	}
	t.brisk = t.holds == nil && slices.Max(left) <= limit // a hold rule may set the bot back
}
