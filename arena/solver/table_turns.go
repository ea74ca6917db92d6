package solver

import (
	"cmp"
	"slices"
)

// Turns reduces the table: all of its samples together, and each alone.
func (t *Table) Turns() (all *Turns, bySample []*Turns) {
	b := t.board
	e, room := newExplorer(b, Shape{}), turnRoom{newPath(b.ceiling), newPath(b.ceiling), make([]float64, b.ceiling)}
	all = newTurns(b)
	for range t.Samples {
		bySample = append(bySample, newTurns(b))
	}
	// Rows are reduced as they are reached, and those that are alike at one score share the result.
	type row struct {
		sample, score, goal int
		answers             string
	}
	known, ends, answers := map[row]uint32{}, make([]turn, t.Samples), []byte(nil)
	for len(e.starts) > 0 {
		at := e.starts[len(e.starts)-1]
		e.starts = e.starts[:len(e.starts)-1]
		for sample, turns := range bySample {
			answers = t.appendRow(answers[:0], at, sample)
			key := row{sample, at.Score, b.goal(at.Opponent), string(answers)}
			if known[key] == 0 {
				known[key] = turns.keep(t.follow(at, sample, room))
			}
			turns.index[b.cell(at.Score, at.Opponent)], ends[sample] = known[key], turns.distinct[known[key]]
			e.holdAll(at, &ends[sample])
		}
		if t.Samples > 1 {
			all.index[b.cell(at.Score, at.Opponent)] = all.keep(mean(ends, room.banks))
		}
	}
	if t.Samples == 1 {
		all = bySample[0]
	}
	all.bound()
	return all, bySample
}

func (t *Table) appendRow(answers []byte, at Spot, sample int) []byte {
	for _, samples := range t.layers {
		l := &samples[sample]
		answers = append(answers, l.holds.row(at.Score, at.Opponent)...)
		if l.errs.bits != nil {
			answers = append(answers, l.errs.row(at.Score, at.Opponent)...)
		}
	}
	return answers
}

// turnRoom is scratch space, which is all 0 between turns.
type turnRoom struct {
	now, next path
	banks     []float64
}

// follow plays out one turn of one sample, roll by roll.
func (t *Table) follow(at Spot, sample int, room turnRoom) (end turn) {
	totals, least, largest := t.board.goal(at.Opponent)-at.Score, t.board.leastGain(), t.board.largestGain()
	now := path{room.now.asked[:totals], room.now.forced[:totals]}
	next := path{room.next.asked[:totals], room.next.forced[:totals]}
	now.forced[0] = 1
	for rolls, low, high := 0, 0, 0; low <= high; rolls++ {
		from, to := low, high
		low, high = totals, 0
		for at.TurnTotal = from; at.TurnTotal <= to; at.TurnTotal++ {
			total := at.TurnTotal
			asked, rolling := now.asked[total], now.forced[total]
			now.asked[total], now.forced[total] = 0, 0
			if asked > 0 {
				switch t.Answer(Question{at, rolls}, sample) {
				case Holds:
					room.banks[total] += asked
				case Errs:
					end.lose += asked
				default:
					rolling += asked
				}
			}
			if rolling > 0 {
				t.board.roll(total, rolling, next, &end)
				low, high = min(low, total+least), min(total+largest, totals-1)
			}
		}
		now, next = next, now
	}
	if at.Score == 0 { // wiping 0 changes nothing
		end.wipe = 0
	}
	end.settle(room.banks[:totals])
	return end
}

// settle takes the chance to bank each number of points, once all other chances are in, and clears them.
func (t *turn) settle(banks []float64) {
	t.moves = t.win + t.wipe + t.lose
	end := 0
	for points, chance := range banks {
		if chance > 0 {
			t.least, t.moves, end = cmp.Or(t.least, points), t.moves+chance, points+1
		}
	}
	t.banks = slices.Clone(banks[t.least:end])
	clear(banks[t.least:end])
}

// mean returns the turn of a bot that draws one of the turns afresh each time.
func mean(ends []turn, banks []float64) (end turn) {
	weight := 1 / float64(len(ends))
	for _, e := range ends {
		end.win += float64(weight * e.win)
		end.wipe += float64(weight * e.wipe)
		end.lose += float64(weight * e.lose)
		subtract(banks[e.least:], -weight, e.banks)
	}
	end.settle(banks)
	return end
}
