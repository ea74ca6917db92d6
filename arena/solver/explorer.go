package solver

import "github.com/pigarena/pigarena/arena/pig"

// An explorer finds the positions that a bot can reach, as its answers come in.
type explorer struct {
	Shape
	target  int
	odds    odds
	reached []bool      // by pair of scores
	asked   [][]spotSet // as a Table's layers
	pending []sampled
	// starts gets each pair of scores as it is reached, if there are no Samples to ask for.
	starts []Spot
}

// A sampled question is asked for one sample of a table.
type sampled struct {
	Question
	sample int
}

func newExplorer(rules pig.Rules, shape Shape) *explorer {
	target := rules.Target
	e := &explorer{Shape: shape, target: target, odds: oddsOf(rules), reached: make([]bool, target*target)}
	e.reach(0, 0)
	return e
}

// take moves up to window questions into the room of the last wave. Taking the newest keeps the list short.
func (e *explorer) take(wave []sampled, window int) []sampled {
	rest := max(0, len(e.pending)-window)
	wave, e.pending = append(wave[:0], e.pending[rest:]...), e.pending[:rest]
	return wave
}

func (e *explorer) answer(q sampled, answer Answer) {
	switch answer {
	case Holds:
		e.reach(q.Score+q.TurnTotal, q.Opponent)
	case Rolls:
		e.roll(q)
	}
}

// reach notes that a turn can start at these scores, and so wherever the opponent's turn or a wipe leads.
func (e *explorer) reach(score, opponent int) {
	if opponent >= e.target || e.reached[score*e.target+opponent] {
		return
	}
	e.reached[score*e.target+opponent] = true
	if e.Samples == 0 {
		e.starts = append(e.starts, Spot{score, opponent, 0})
	}
	for sample := range e.Samples {
		e.roll(sampled{Question{Spot: Spot{score, opponent, 0}}, sample})
	}
	for _, g := range e.odds.gains {
		e.reach(score, opponent+g.points)
	}
	if e.odds.wipes() {
		e.reach(score, 0)
		e.reach(0, opponent)
	}
}

func (e *explorer) roll(from sampled) {
	depth := e.depth(from.Rolls + 1)
	if depth == len(e.asked) {
		e.asked = append(e.asked, make([]spotSet, e.Samples))
		for sample := range e.Samples {
			e.asked[depth][sample] = newSpotSet(e.target)
		}
	}
	asked := e.asked[depth][from.sample].row(from.Score, from.Opponent)
	for _, g := range e.odds.gains {
		total := from.TurnTotal + g.points
		if from.Score+total < e.target && asked.Action(total) == pig.Roll {
			asked.set(total)
			next := Question{Spot{from.Score, from.Opponent, total}, from.Rolls + 1}
			e.pending = append(e.pending, sampled{next, from.sample})
		}
	}
}
