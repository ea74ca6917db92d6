package solver

import "github.com/pigarena/pigarena/arena/pig"

// An explorer finds the positions that a bot can reach, as its answers come in.
type explorer struct {
	Shape
	*board
	// By cell: where its turn can start, and what an opponent can have at stake, under hold rules.
	reached, offered []bool
	// asked is as a Table's layers. So is forced, for the positions in which the bot must roll.
	asked, forced [][]spotSet
	pending       []sampled
	tooLarge      bool // for a Table, so some positions have been left out
	// starts gets each pair of scores as it is reached, if there are no Samples to ask for.
	starts []Spot
}

// A sampled question is asked for one sample of a table.
type sampled struct {
	Question
	sample int
}

func newExplorer(b *board, shape Shape) *explorer {
	e := &explorer{Shape: shape, board: b, reached: make([]bool, b.target*b.ceiling)}
	if b.holds != nil {
		e.offered = make([]bool, len(e.reached))
	}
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
		e.hold(q.Score+q.TurnTotal, q.Opponent)
	case Rolls:
		e.roll(q)
	}
}

// explore answers all questions, and returns the cells at which the bot can start a turn.
func (e *explorer) explore(choose func(Spot) pig.Action) []bool {
	for len(e.pending) > 0 {
		q := e.pending[len(e.pending)-1]
		e.pending = e.pending[:len(e.pending)-1]
		e.answer(q, Answer(choose(q.Spot)))
	}
	return e.reached
}

func (e *explorer) hold(score, opponent int) {
	if max(score, opponent) < e.target { // else the bot has had its last turn
		score, opponent, _ = e.holds.After(score, opponent)
		e.reach(score, opponent)
	}
}

// holdAll follows each hold of a turn.
func (e *explorer) holdAll(from Spot, end *turn) {
	for n, chance := range end.banks {
		if chance > 0 {
			e.hold(from.Score+end.least+n, from.Opponent)
		}
	}
}

// reach notes that a turn can start at these scores, and so wherever the opponent's turn or a wipe leads.
func (e *explorer) reach(score, opponent int) {
	if opponent >= e.ceiling || e.reached[e.cell(score, opponent)] {
		return
	}
	e.reached[e.cell(score, opponent)] = true
	if e.Samples == 0 {
		e.starts = append(e.starts, Spot{score, opponent, 0})
	}
	for sample := range e.Samples {
		e.roll(sampled{Question{Spot: Spot{score, opponent, 0}}, sample})
	}
	e.opponentRolls(score, opponent)
	if e.wipes() {
		e.reach(score, 0)
		e.reach(0, opponent)
	}
}

// opponentRolls takes every roll of the opponent's for one that may be held, which can only add positions.
func (e *explorer) opponentRolls(score, from int) {
	for _, gains := range [...][]gain{e.gains, e.forcing} {
		for _, g := range gains {
			switch banked := from + g.points; {
			case e.holds == nil:
				e.reach(score, banked)
			case banked < e.ceiling && !e.offered[e.cell(score, banked)]:
				e.offered[e.cell(score, banked)] = true
				opponent, own, _ := e.holds.After(banked, score)
				e.reach(own, opponent)
				e.opponentRolls(score, banked)
			}
		}
	}
}

func (e *explorer) roll(from sampled) {
	depth := e.depth(from.Rolls + 1)
	if depth == len(e.asked) && !e.deepen() {
		return
	}
	totals := e.goal(from.Opponent) - from.Score
	asked := e.asked[depth][from.sample].row(from.Score, from.Opponent)
	next := sampled{Question{from.Spot, from.Rolls + 1}, from.sample}
	for _, g := range e.gains {
		next.TurnTotal = from.TurnTotal + g.points
		if next.TurnTotal < totals && asked.Action(next.TurnTotal) == pig.Roll {
			asked.set(next.TurnTotal)
			e.pending = append(e.pending, next)
		}
	}
	for _, g := range e.forcing {
		forced := &e.forced[depth][from.sample]
		next.TurnTotal = from.TurnTotal + g.points
		if next.TurnTotal < totals && !forced.has(next.Spot) {
			forced.add(next.Spot)
			e.roll(next)
		}
	}
}

// deepen adds a layer, unless there are too many for any table.
func (e *explorer) deepen() bool {
	if depth := len(e.asked); depth > 0 {
		e.tooLarge = depth > maxLayers || depth*e.Samples*len(e.asked[0][0].bits) > maxTableBytes
	}
	if e.tooLarge {
		return false
	}
	asked, forced := make([]spotSet, e.Samples), make([]spotSet, e.Samples)
	for sample := range e.Samples {
		if asked[sample] = e.newSpotSet(); e.forcing != nil {
			forced[sample] = e.newSpotSet()
		}
	}
	e.asked, e.forced = append(e.asked, asked), append(e.forced, forced)
	return true
}
