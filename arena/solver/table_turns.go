package solver

import (
	"cmp"
	"slices"
)

// Turns reduces the table: all of its samples together, and each alone.
func (t *Table) Turns() (all *Turns, bySample []*Turns) {
	target, e := t.rules.Target, newExplorer(t.rules, Shape{})
	all = newTurns(t.rules)
	for range t.Samples {
		bySample = append(bySample, newTurns(t.rules))
	}
	// Rows are reduced as they are reached, and those that are alike at one score share the result.
	type row struct {
		sample, score int
		answers       string
	}
	known, ends, answers := map[row]uint16{}, make([]turn, t.Samples), []byte(nil)
	for len(e.starts) > 0 {
		at := e.starts[len(e.starts)-1]
		e.starts = e.starts[:len(e.starts)-1]
		for sample, turns := range bySample {
			answers = t.appendRow(answers[:0], at, sample)
			key := row{sample, at.Score, string(answers)}
			if known[key] == 0 {
				known[key] = uint16(len(turns.distinct))
				turns.distinct = append(turns.distinct, t.follow(all.odds, at, sample))
			}
			turns.index[at.Score*target+at.Opponent], ends[sample] = known[key], turns.distinct[known[key]]
			for n, chance := range ends[sample].banks {
				if chance > 0 {
					e.reach(at.Score+ends[sample].least+n, at.Opponent)
				}
			}
		}
		if t.Samples > 1 {
			all.index[at.Score*target+at.Opponent] = uint16(len(all.distinct))
			all.distinct = append(all.distinct, mean(ends))
		}
	}
	if t.Samples == 1 {
		all = bySample[0]
	}
	all.brisk = all.isBrisk()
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

// follow plays out one turn of one sample, roll by roll.
func (t *Table) follow(o odds, at Spot, sample int) (end turn) {
	totals := t.rules.Target - at.Score
	var room [3][MaxTarget]float64
	mass, next, banks := room[0][:totals], room[1][:totals], room[2][:totals]
	mass[0] = 1
	for rolls, low, high := 0, 0, 0; low <= high; rolls++ {
		from, to := low, high
		low, high = totals, 0
		for total := from; total <= to; total++ {
			chance, answer := mass[total], Rolls
			if chance == 0 {
				continue
			}
			mass[total], at.TurnTotal = 0, total
			if rolls > 0 {
				answer = t.Answer(Question{at, rolls}, sample)
			}
			switch answer {
			case Holds:
				banks[total] += chance
			case Errs:
				end.lose += chance
			default:
				if at.Score > 0 { // wiping 0 changes nothing
					end.wipe += float64(chance * o.loseScore)
				}
				for _, g := range o.gains {
					if sum := total + g.points; sum < totals {
						next[sum] += float64(chance * g.chance)
						low, high = min(low, sum), max(high, sum)
					} else {
						end.win += float64(chance * g.chance)
					}
				}
			}
		}
		mass, next = next, mass
	}
	end.settle(banks)
	return end
}

// settle takes the chance to bank each number of points, once all other chances are in.
func (t *turn) settle(banks []float64) {
	t.moves = t.win + t.wipe + t.lose
	end := 0
	for points, chance := range banks {
		if chance > 0 {
			t.least, t.moves, end = cmp.Or(t.least, points), t.moves+chance, points+1
		}
	}
	t.banks = slices.Clone(banks[t.least:end])
}

// mean returns the turn of a bot that draws one of the turns afresh each time.
func mean(ends []turn) (end turn) {
	var banks [MaxTarget]float64
	weight := 1 / float64(len(ends))
	for _, e := range ends {
		end.win += float64(weight * e.win)
		end.wipe += float64(weight * e.wipe)
		end.lose += float64(weight * e.lose)
		subtract(banks[e.least:], -weight, e.banks)
	}
	end.settle(banks[:])
	return end
}
