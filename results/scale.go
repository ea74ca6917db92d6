package results

// Some bots would bend the scale for all others: a score that is all but perfect, either way, has no steady rating,
// and a bot that ran out of time forfeited only to those whom it met last. They are set aside, and rated afterwards.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A Bound says which end of a rating's interval is all that the results show.
type Bound string

// The bounds.
const (
	AtMost  Bound = "at_most"  // it never won
	AtLeast Bound = "at_least" // it never lost
)

const (
	// openEnd is how far off the other end of such an interval is put, as JSON has no infinity.
	openEnd = 10_000
	// unseenGames is how many games a run of all losses or all wins may have missed by chance, at 95%: -ln 0.05.
	unseenGames = 3
	// Below hardlyEver, one win more or less would move a rating by hundreds. Below noShare there is only rounding.
	hardlyEver, noShare = 0.001, 1e-12
)

// A rating is one bot's Elo, with its interval.
type rating struct {
	elo, low, high float64
	bound          Bound
}

// A scale is a field's ratings.
type scale struct {
	bots   []rating
	place  []int // each bot's index in fitted, or -1 if it was set aside
	fitted ratings
}

// A field is what a scale is made of.
type field struct {
	tables    []observation
	outOfTime []bool
	twins     [][]int // has every bot once, with those that are rated as one with it
	guarded   bool    // sets aside the scores that are all but perfect
}

func (f *field) rate() (*scale, error) {
	aside, waves := f.setAside()
	s, core := &scale{bots: make([]rating, len(aside)), place: make([]int, len(aside))}, model{prior: priorGames}
	for bot := range aside {
		if s.place[bot] = -1; !aside[bot] {
			s.place[bot] = core.bots
			core.bots++
		}
	}
	core.tables = f.tables
	if waves != nil {
		core.tables = nil
		for _, o := range f.tables {
			if kept := o.among(s.place); len(kept.bots) > 1 {
				core.tables = append(core.tables, kept)
			}
		}
	}
	var err error
	if s.fitted, err = core.fit(); err != nil {
		return nil, err
	}
	for _, twins := range f.twins {
		if !aside[twins[0]] {
			s.join(twins)
		}
	}
	for _, wave := range slices.Backward(waves) {
		for _, twins := range wave {
			shared := s.against(f.tables, twins, aside)
			for _, bot := range twins {
				s.bots[bot] = shared
			}
		}
		for _, bot := range slices.Concat(wave...) {
			aside[bot] = false
		}
	}
	return s, nil
}

// setAside goes in waves, as a bot may have won only against those of the wave before. Some bot always stays.
func (f *field) setAside() (aside []bool, waves [][][]int) {
	aside, left := make([]bool, len(f.outOfTime)), f.twins
	take := func(leaves func(twins []int) bool) bool {
		stay := slices.DeleteFunc(slices.Clone(left), leaves)
		if len(stay) == 0 || len(stay) == len(left) {
			return false
		}
		wave := slices.DeleteFunc(slices.Clone(left), func(twins []int) bool { return !leaves(twins) })
		for _, bot := range slices.Concat(wave...) {
			aside[bot] = true
		}
		left, waves = stay, append(waves, wave)
		return true
	}
	take(func(twins []int) bool { return f.outOfTime[twins[0]] })
	for more := f.guarded; more; {
		tallies := f.tally(aside)
		more = take(func(twins []int) bool { t := tallies[twins[0]]; return t.won < hardlyEver*t.games }) ||
			take(func(twins []int) bool { t := tallies[twins[0]]; return t.lost < hardlyEver*t.won })
	}
	return aside, waves
}

// A tally says what a bot and its twins did against the others that are not set aside.
type tally struct{ games, won, lost float64 }

// tally is indexed by the first of each set of twins.
func (f *field) tally(aside []bool) []tally {
	tallies, first := make([]tally, len(aside)), make([]int, len(aside))
	for _, twins := range f.twins {
		for _, bot := range twins {
			first[bot] = twins[0]
		}
	}
	for _, o := range f.tables {
		for i, bot := range o.bots {
			met, lost := false, 0.0
			for j, other := range o.bots {
				if !aside[other] && first[other] != first[bot] {
					met, lost = true, lost+o.share[j]
				}
			}
			if t := &tallies[first[bot]]; met {
				t.games, t.won, t.lost = t.games+o.games, t.won+o.games*o.share[i], t.lost+o.games*lost
			}
		}
	}
	return tallies
}

// among returns the table without the bots whose place is -1, and with the others numbered by their places.
func (o *observation) among(place []int) observation {
	kept := observation{games: o.games, void: o.void, deviations: o.deviations}
	for i, bot := range o.bots {
		if place[bot] < 0 {
			continue
		}
		kept.bots, kept.share = append(kept.bots, place[bot]), append(kept.share, o.share[i])
		for j, other := range o.bots {
			if o.covariance != nil && place[other] >= 0 {
				kept.covariance = append(kept.covariance, o.covariance[i*len(o.bots)+j])
			}
		}
	}
	return kept
}

// join gives twins the mean of their fitted strengths, since only luck has parted them.
func (s *scale) join(twins []int) {
	average := func(rowOf func(place int) []float64) {
		mean := rowOf(s.place[twins[0]])
		for _, bot := range twins[1:] {
			floats.Add(mean, rowOf(s.place[bot]))
		}
		floats.Scale(1/float64(len(twins)), mean)
		for _, bot := range twins[1:] {
			copy(rowOf(s.place[bot]), mean)
		}
	}
	average(func(place int) []float64 { return s.fitted.strength[place : place+1] })
	for _, factor := range []*mat.Dense{s.fitted.half, s.fitted.bread} {
		if factor != nil { // a covariance is linear in a row of each
			average(factor.RawRowView)
		}
	}
	for _, bot := range twins {
		elo, margin := s.fitted.elo(s.place[bot]), s.fitted.margin(s.place[bot])
		s.bots[bot] = rating{elo: elo, low: elo - margin, high: elo + margin}
	}
}

// against rates twins by their games with the bots that have a rating already, which they leave as it is.
func (s *scale) against(tables []observation, twins []int, unrated []bool) rating {
	type meeting struct{ games, odds float64 } // the odds are the opponents' together
	var meetings []meeting
	var games, wins float64
	for _, o := range tables {
		for i, bot := range o.bots {
			if !slices.Contains(twins, bot) {
				continue
			}
			m := meeting{games: o.games * (o.share[i] + o.void)}
			for j, other := range o.bots {
				if !unrated[other] {
					m.games += o.games * o.share[j]
					m.odds += math.Exp((s.bots[other].elo - meanElo) / eloPerStrength)
				}
			}
			if m.odds > 0 {
				meetings, games, wins = append(meetings, m), games+m.games, wins+o.games*o.share[i]
			}
		}
	}
	eloFor := func(wins float64) float64 {
		low, high := -100.0, 100.0
		for range 60 {
			strength, expected := (low+high)/2, 0.0
			for _, m := range meetings {
				expected += m.games / (1 + m.odds*math.Exp(-strength))
			}
			if expected < wins {
				low = strength
			} else {
				high = strength
			}
		}
		return meanElo + eloPerStrength*low
	}
	half, unseen := min(0.5, games/4), min(unseenGames, games*0.95)
	switch {
	case games == 0:
		return rating{elo: meanElo, low: meanElo - openEnd, high: meanElo + openEnd}
	case wins <= noShare*games:
		return rating{eloFor(half), eloFor(half) - openEnd, eloFor(unseen), AtMost}
	case games-wins <= noShare*games:
		return rating{eloFor(games - half), eloFor(games - unseen), eloFor(games-half) + openEnd, AtLeast}
	}
	elo, margin := eloFor(wins), eloMargin(games/(wins*(games-wins)))
	return rating{elo: elo, low: elo - margin, high: elo + margin}
}

// tooClose reports whether the gap between two bots is within its error.
func (s *scale) tooClose(a, b int) bool {
	x, y := s.bots[a], s.bots[b]
	if s.place[a] < 0 || s.place[b] < 0 {
		return x.low <= y.high && y.low <= x.high
	}
	return math.Abs(x.elo-y.elo) <= max(s.fitted.gapMargin(s.place[a], s.place[b]), sameElo)
}
