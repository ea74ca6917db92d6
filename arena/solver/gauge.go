package solver

import "github.com/pigarena/pigarena/arena/pig"

type race = Race // which a Gauge does not export

// A Gauge has the scratch space for using a race. It is not safe for concurrent use.
type Gauge struct {
	*race
	spread     spread
	mixed, own []float64 // the mover's row of the timetable: over several scores, and at one
	plans      map[leg]plan
}

// Gauge returns a new one.
func (r *Race) Gauge() *Gauge {
	return &Gauge{race: r, mixed: make([]float64, len(r.ahead)), own: make([]float64, len(r.ahead))}
}

// Luck returns how far the rolls of one turn, from its start, moved each seat's chance. Its mean is 0, however
// anybody plays, and so is its sum.
func (g *Gauge) Luck(start *State, throws []pig.Throw) (luck Shares) {
	l, total := g.lineup(start), 0
	g.spread.reset()
	for _, t := range throws {
		g.spread.put(total, t, 1)
		g.spread.extend(total + g.largestGain() + 1)
		g.spread.roll(&g.odds, total, -1, g.spread.forced)
		total += int(t.Points)
	}
	byPlace, mean := g.weigh(&l), 0.0
	for _, share := range byPlace {
		mean += share / float64(l.mover+1)
	}
	for place, seat := range l.seats[:l.mover+1] {
		luck[seat] = byPlace[place] - mean
	}
	return luck
}

// chances returns each seat's chance to win. The mover's is that of its best plan, and the others share the rest.
func (g *Gauge) chances(s *State) (chances Shares) {
	l := g.lineup(s)
	g.spread.reset()
	own, hold := g.choices(s)
	if g.spread.extend(s.TurnTotal + 1); s.Forced || s.TurnTotal == 0 {
		g.spread.forced[s.TurnTotal] = 1
	} else {
		g.spread.asked[s.TurnTotal], own = 1, max(own, hold)
	}
	byPlace, others := g.weigh(&l), 0.0
	for place := range l.mover {
		byPlace[place] = max(byPlace[place], 0) + negligible
		others += byPlace[place]
	}
	if own = min(max(own, 0), 1); own+others < 0.5 { // most such games are void, so say who is nearer
		own = (own + negligible) / (own + negligible + others)
	}
	for place, seat := range l.seats[:l.mover] {
		chances[seat] = (1 - own) * byPlace[place] / others
	}
	chances[s.Mover] = own
	return chances
}

// weigh plays the spread out, and adds up the chances, by place, over the ways that it ends.
func (g *Gauge) weigh(l *lineup) (sum Shares) {
	score, limit, s := l.scores[l.mover], g.limit(l), &g.spread
	s.finish(&g.odds, limit)
	// The chances are linear in the mover's row, so the plain endings can be mixed first.
	from, to := g.steps(l)
	mixed, mass := g.mixed[:to], 0.0
	clear(mixed)
	add := func(end int, held bool, weight float64) {
		if weight == 0 {
			return
		} else if !g.isPlain(l, end, held) {
			g.addEnding(&sum, *l, end, held, weight)
			return
		}
		mass, from = mass+weight, min(from, g.begins[end])
		for step, chance := range g.rows[end][:to] {
			mixed[step] += float64(weight * float64(chance))
		}
	}
	add(score, false, s.pass)
	add(0, false, s.wipe)
	for total := limit; total < s.totals; total++ {
		add(score+total, true, s.asked[total])
	}
	g.addRace(&sum, l, mixed, mass, from)
	return sum
}

// steps returns those in which one of the mover's rivals may be the first of them to finish.
func (g *Gauge) steps(l *lineup) (from, to int) {
	const decided = 1e-4
	if l.toPlay >= 0 {
		return 0, 0
	}
	from = len(g.ahead)
	for _, score := range l.scores[:l.mover] {
		from = min(from, g.begins[score])
	}
	for to = from; to < len(g.ahead); to++ {
		unfinished := 1.0
		for _, score := range l.scores[:l.mover] {
			unfinished *= float64(g.rows[score][to])
		}
		if unfinished < decided {
			return from, to + 1
		}
	}
	return from, to
}

// addEnding adds the chances, times a weight, after a turn that ends with a score.
func (g *Gauge) addEnding(sum *Shares, l lineup, score int, held bool, weight float64) {
	l.scores[l.mover] = score
	switch {
	case l.toPlay >= 0:
		g.addFinalRound(sum, &l, weight)
	case score >= g.rules.Target && g.rules.FinalRound:
		l.toPlay = l.mover
		g.addFinalRound(sum, &l, weight)
	case score >= g.rules.Target:
		sum[l.mover] += weight
	default:
		if best := l.best(0); held {
			l.scores[l.mover], l.scores[best], _ = g.holds.After(score, l.scores[best])
		}
		from, to := g.steps(&l)
		for step, chance := range g.rows[l.scores[l.mover]][:to] {
			g.own[step] = float64(weight * float64(chance))
		}
		g.addRace(sum, &l, g.own[:to], weight, min(from, g.begins[l.scores[l.mover]]))
	}
}

// addFinalRound has each player who is yet to move roll until ahead of the present leader.
func (g *Gauge) addFinalRound(sum *Shares, l *lineup, weight float64) {
	leader := l.best(l.toPlay)
	if l.scores[l.mover] > l.scores[leader] {
		leader = l.mover
	}
	for place := l.toPlay - 1; place >= 0; place-- {
		overtakes := float64(weight * g.chase.of(l.scores[leader]+1-l.scores[place]))
		sum[place], weight = sum[place]+overtakes, weight-overtakes
	}
	sum[leader] += weight
}

// addRace takes the mover's row, which starts out as mass, and the first step at which anybody may finish.
func (g *Gauge) addRace(sum *Shares, l *lineup, own []float64, mass float64, from int) {
	var before, now, first Shares // of not having finished; first is that of all earlier players
	for place := range l.mover {
		before[place] = 1
	}
	before[l.mover] = mass
	for step := from; step < len(own); step++ {
		ahead, product := g.ahead[step], 1.0
		for place := range l.mover + 1 {
			if now[place] = own[step]; place < l.mover {
				now[place] = float64(g.rows[l.scores[place]][step])
			}
			first[place] = product
			product *= before[place] - float64(ahead*(before[place]-now[place]))
		}
		product = 1
		for place := l.mover; place >= 0; place-- {
			finishes := before[place] - now[place]
			sum[place] += float64(finishes * first[place] * product)
			product *= now[place] + float64(ahead*finishes)
		}
		before = now
	}
}
