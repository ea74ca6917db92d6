package solver

// The best way to play one turn, if the race tells what each of its endings is worth.

import (
	"slices"

	"github.com/pigarena/pigarena/arena/pig"
)

// A plan has the mover's chances after rolling and after holding, by turn total, with the best choices in this turn.
type plan struct{ roll, hold []float64 }

// A leg is part of a turn: the totals from one on.
type leg struct {
	lineup
	from int
}

// choices returns the mover's chances after rolling and after holding.
func (g *Gauge) choices(s *State) (roll, hold float64) {
	const mostPlans = 2048
	length := 2*g.breakEven + g.largestGain()
	at := leg{g.lineup(s), s.TurnTotal / length * length}
	at.seats = [pig.MaxPlayers]int{}
	p, known := g.plans[at]
	if !known {
		if p = g.plan(&at.lineup, at.from, length); g.plans == nil || len(g.plans) == mostPlans {
			g.plans = map[leg]plan{}
		}
		g.plans[at] = p
	}
	return p.roll[s.TurnTotal-at.from], p.hold[s.TurnTotal-at.from]
}

// plan covers so many totals, and looks ahead to the end of the game if that is in sight.
func (g *Gauge) plan(l *lineup, from, length int) plan {
	const sight = 4 // lengths
	score := l.scores[l.mover]
	totals := max(g.rules.Target, l.scores[l.best(0)]+1) - score - from
	switch {
	case totals > sight*length && l.toPlay < 0:
		totals = 0
	case g.rules.FinalRound:
		totals = min(totals, 2*pig.MaxTarget) + length
	}
	totals = max(totals, length)
	ending, room := g.endings(l), totals+g.largestGain()
	p, best := plan{make([]float64, room), make([]float64, room)}, make([]float64, room)
	lost := float64(g.loseTurn*ending(score, false)) + float64(g.loseScore*ending(0, false))
	for total := room - 1; total >= 0; total-- {
		p.hold[total] = ending(score+from+total, true)
		if total >= totals {
			p.roll[total], best[total] = float64(g.escape*p.hold[total])+float64(g.stretch*lost), p.hold[total]
			continue
		}
		roll := lost
		for _, gain := range g.gains {
			roll += float64(gain.chance * best[total+gain.points])
		}
		for _, gain := range g.forcing {
			roll += float64(gain.chance * p.roll[total+gain.points])
		}
		p.roll[total], best[total] = roll, max(roll, p.hold[total])
	}
	return plan{slices.Clone(p.roll[:length]), slices.Clone(p.hold[:length])}
}

// endings returns the mover's chance after a turn that ends with a score.
func (g *Gauge) endings(l *lineup) func(score int, held bool) float64 {
	usual := g.unbeaten(l, nil)
	return func(score int, held bool) (chance float64) {
		unbeaten := usual
		switch changed := *l; {
		case l.toPlay >= 0 || score >= g.rules.Target:
			var sum Shares
			g.addEnding(&sum, *l, score, held, 1)
			return sum[l.mover]
		case !g.isPlain(l, score, held):
			score, changed.scores[l.best(0)], _ = g.holds.After(score, l.scores[l.best(0)])
			unbeaten = g.unbeaten(&changed, g.own[:0])
		}
		for step, before := g.begins[score], 1.0; step < len(unbeaten); step++ {
			now := float64(g.rows[score][step])
			chance, before = chance+float64((before-now)*unbeaten[step]), now
		}
		return chance
	}
}

// In a final round, these are about how often a last turn wins for a mover, and for a rival, who would have
// finished in it. They were fitted by play against the house bots.
const catchesUp, caught = 0.8, 0.65

// unbeaten returns, by step, the chance that no rival is ahead of a mover who finishes in it.
func (g *Gauge) unbeaten(l *lineup, room []float64) []float64 {
	if l.toPlay >= 0 {
		return nil
	}
	from, to := g.steps(l)
	for range to {
		room = append(room, 1)
	}
	for _, score := range l.scores[:l.mover] {
		row := g.rows[score]
		for step, before := max(from-1, 0), 1.0; step < to; step++ {
			now := float64(row[step])
			behind := before - float64(g.ahead[step]*(before-now))
			if g.rules.FinalRound && g.ahead[step] == 1 && step+1 < len(row) {
				behind += float64(catchesUp*(before-now)) - float64(caught*(now-float64(row[step+1])))
			}
			room[step], before = room[step]*behind, now
		}
	}
	return room
}
