package results

import (
	"cmp"
	"slices"
)

// A Ranking is what a leaderboard is ordered by. The empty one is ByElo.
type Ranking string

// The rankings.
const (
	ByElo   Ranking = "elo"
	ByBeats Ranking = "beats" // by the opponents beaten, and then by Elo
)

// sameElo is the gap below which two ratings differ only by rounding.
const sameElo = 1e-6

// twins groups the standings, which follow the entries, by their bots' answers, if the edition rates such bots as one.
func (l *Leaderboard) twins(r *Record) (groups [][]int) {
	byAnswers := map[bool]map[string]int{false: {}, true: {}} // the two sides of a gauntlet meet different bots
	for bot, standing := range l.Standings {
		group, known := len(groups), false
		answers := r.Entry(standing.Name).Answers()
		if l.Edition.Method().GuardsRatings && answers != nil && standing.Tables > 0 && !standing.OutOfTime {
			side := byAnswers[standing.Opponent]
			if group, known = side[string(answers)]; !known {
				group, side[string(answers)] = len(groups), len(groups)
			}
		}
		if !known {
			groups = append(groups, nil)
		}
		groups[group] = append(groups[group], bot)
	}
	return groups
}

// level gives twins one score, and the count of beaten opponents that all of them reached.
func (l *Leaderboard) level(twins []int) {
	score, beats := 0.0, l.Standings[twins[0]].Beats
	for _, bot := range twins {
		score, beats = score+l.Standings[bot].Score, min(beats, l.Standings[bot].Beats)
	}
	for _, bot := range twins {
		l.Standings[bot].Score, l.Standings[bot].Beats = score/float64(len(twins)), beats
		l.Standings[bot].Twins = len(twins) - 1
	}
}

// countBeats lets a bot that ran out of time lose to all, and not only to those whom it met last.
func (l *Leaderboard) countBeats(index map[string]int) {
	for _, match := range l.Matches {
		for i := 0; len(match.Bots) == 2 && i < 2; i++ {
			bot, opponent := &l.Standings[index[match.Bots[i]]], l.Standings[index[match.Bots[1-i]]]
			if !bot.OutOfTime && (opponent.OutOfTime || match.beats(i)) {
				bot.Beats++
			}
		}
	}
}

// beats reports whether a bot won a pairing by more than the error.
func (m MatchResult) beats(bot int) bool { return m.Score[bot]-m.Error[bot] > 0.5+1e-9 }

func (l *Leaderboard) rank(rated *scale, index map[string]int) {
	standings := l.Standings
	for bot, r := range rated.bots {
		s := &standings[bot]
		s.Elo, s.EloLow, s.EloHigh, s.Bound, s.SetAside = r.elo, r.low, r.high, r.bound, rated.place[bot] < 0
	}
	beforeElo := func(a, b Standing) int {
		switch {
		case a.Opponent && !b.Opponent:
			return 1
		case b.Opponent && !a.Opponent:
			return -1
		case l.RankBy != ByBeats:
			return 0
		}
		return b.Beats - a.Beats
	}
	slices.SortStableFunc(standings, func(a, b Standing) int {
		return cmp.Or(beforeElo(a, b), cmp.Compare(b.Elo, a.Elo))
	})
	level := func(a, b Standing) bool { return beforeElo(a, b) == 0 && a.Elo-b.Elo < sameElo }
	for first := 0; first < len(standings); {
		last := first
		for last < len(standings) && level(standings[first], standings[last]) {
			standings[last].Rank = first + 1
			last++
		}
		slices.SortFunc(standings[first:last], func(a, b Standing) int { return cmp.Compare(a.Name, b.Name) })
		first = last
	}
	for i := range len(standings) - 1 {
		this, next := &standings[i], standings[i+1]
		this.CloseToNext = this.Tables == 0 || next.Tables == 0 ||
			(beforeElo(*this, next) == 0 && rated.tooClose(index[this.Name], index[next.Name]))
	}
}

// upsets returns the lower bots that beat the leader by Elo head to head, best first.
func (l *Leaderboard) upsets() (names []string) {
	if l.Rules.Players != 2 || l.RankBy == ByBeats || l.Partial || l.opponents() != nil {
		return nil
	}
	leader, winners := l.Standings[0].Name, map[string]bool{}
	for _, match := range l.Matches {
		if i := slices.Index(match.Bots, leader); i >= 0 && match.beats(1-i) {
			winners[match.Bots[1-i]] = true
		}
	}
	return l.namesWhere(func(s Standing) bool { return winners[s.Name] && s.Rank > 1 && !s.OutOfTime })
}
