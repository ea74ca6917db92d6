package solver

// Any guess at the chances, if it is fixed before play, measures luck without bias. This one has each player race
// alone, and combines the turns on which they would finish, in playing order. It looks at a hold rule, or at a final
// round, only in the turn that is being played.

import (
	"context"

	"github.com/pigarena/pigarena/arena/pig"
)

// A State is a game between two rolls.
type State struct {
	// By seat: the banked scores, and who has dropped out.
	Scores [pig.MaxPlayers]int
	Out    [pig.MaxPlayers]bool
	// Closer began the final round, or is pig.Nobody.
	Mover, Closer int
	TurnTotal     int
	// Forced is set if the mover has points at stake, and yet must roll.
	Forced bool
}

// Shares have a number for each seat.
type Shares [pig.MaxPlayers]float64

// StateOf returns that of a game which is not over.
func StateOf(g *pig.Game) State {
	s := State{Mover: g.Seat(), Closer: g.Closer(), TurnTotal: g.TurnTotal()}
	for seat, score := range g.Scores() {
		s.Scores[seat], s.Out[seat] = score, g.DroppedOut(seat)
	}
	return s
}

// A Race estimates the chances under any rules, at any table. It is safe for concurrent use.
type Race struct {
	odds
	timetable
	rules     pig.Rules
	holds     *pig.HoldTable
	breakEven int
	usual     int // the turn total at which players are taken to hold
	chase     reach
}

var steadyRaces, boldRaces cache[*Race]

// Estimate returns the race of players who always hold at one total, as plain bots do, and so suits their luck.
// The work, at most some seconds, is shared as that of Optimal is.
func Estimate(ctx context.Context, rules pig.Rules) (*Race, error) {
	if err := rules.Validate(); err != nil {
		return nil, err
	}
	return steadyRaces.get(ctx, rules, func(rules pig.Rules) (*Race, error) {
		r := newRace(rules)
		habits := r.habits(min(2*r.breakEven+r.largestGain(), rules.Target), 0.025)
		steady := habit{r.breakEven, r.turnTo(r.breakEven)}
		if rules.Target <= min(10*r.breakEven, MaxTarget) { // where it matters how few turns can add up to it
			steady = quickest(habits, rules.Target)
		}
		r.usual = steady.limit
		r.timetable = newTimetable(steady.offers(habits, rules.Target), pig.MaxTurns/rules.Players)
		return r, nil
	})
}

// boldRace is that of players who take more risks when there is less time, as good ones do.
func boldRace(rules pig.Rules) (*Race, error) {
	const farthest, spacing, mostExact = 6, 0.2, 600
	r := newRace(rules)
	habits, offers := r.habits(min(farthest*r.breakEven, rules.Target), spacing), make([][]*turn, rules.Target)
	for score := range offers {
		needed := rules.Target - score
		for i, h := range habits {
			if 2*h.limit >= min(r.breakEven, needed) && (i == 0 || habits[i-1].limit < needed) {
				offers[score] = append(offers[score], &habits[i].turn)
			}
		}
		if needed <= min(farthest*r.breakEven, mostExact) {
			offers[score] = append(offers[score], new(r.turnTo(needed)))
		}
	}
	r.usual, r.timetable = r.breakEven, newTimetable(offers, pig.MaxTurns/rules.Players)
	return r, nil
}

func newRace(rules pig.Rules) *Race {
	const longestChase = 20 * pig.MaxTarget
	r := &Race{odds: oddsOf(rules), rules: rules, holds: rules.Holds(), breakEven: rules.BreakEven()}
	if rules.FinalRound {
		r.chase = r.reach(longestChase)
	}
	return r
}

// A lineup is the players who are left, in the order in which they move after this turn. So the mover is the last.
type lineup struct {
	seats, scores [pig.MaxPlayers]int
	mover         int
	toPlay        int // how many still have a turn, if a final round has begun, or else -1
}

func (r *Race) lineup(s *State) lineup {
	l := lineup{mover: -1, toPlay: -1}
	for n := 1; n <= r.rules.Players; n++ {
		seat := (s.Mover + n) % r.rules.Players
		if seat == s.Closer {
			l.toPlay = l.mover + 1
		}
		if !s.Out[seat] {
			l.mover++
			l.seats[l.mover], l.scores[l.mover] = seat, s.Scores[seat]
		}
	}
	return l
}

// best returns the first of the highest scores from a place on, but for the mover's.
func (l *lineup) best(from int) int {
	for place := from; place < l.mover; place++ {
		if l.scores[place] > l.scores[from] {
			from = place
		}
	}
	return from
}

// limit returns the turn total at which the mover is taken to hold.
func (r *Race) limit(l *lineup) int {
	if l.toPlay >= 0 {
		return max(1, l.scores[l.best(0)]+1-l.scores[l.mover])
	}
	return min(r.usual, r.rules.Target-l.scores[l.mover])
}

// isPlain reports whether the race just goes on, once the mover's turn ends with a score.
func (r *Race) isPlain(l *lineup, score int, held bool) bool {
	if l.toPlay >= 0 || score >= r.rules.Target {
		return false
	} else if !held || r.holds == nil {
		return true
	}
	_, _, rule := r.holds.After(score, l.scores[l.best(0)])
	return rule == 0
}
