package coach

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
)

// A habit is a kind of mistake.
type habit string

const (
	holdsEarly habit = "holds_too_early"
	rollsLong  habit = "rolls_too_long"
	forfeits   habit = "forfeits"
	stalls     habit = "void_games"
)

// A situation is a part of the game that a beginner can test for with one or two comparisons.
type situation struct {
	phrase string
	has    func(solver.Spot) bool
}

const lastTurn = "in the last turn of the final round"

// situations are tried in order, and the last takes the rest.
func situations(target int) []situation {
	near, far, lead := (4*target+4)/5, (3*target+4)/5, (target+4)/5
	return []situation{
		{lastTurn, func(s solver.Spot) bool { return s.Opponent >= target }},
		{fmt.Sprintf("when the opponent has %d or more", near), func(s solver.Spot) bool { return s.Opponent >= near }},
		{fmt.Sprintf("when you have %d or more and the opponent has under %d", far, near),
			func(s solver.Spot) bool { return s.Score >= far }},
		{fmt.Sprintf("when the opponent has %d to %d and you have under %d", far, near-1, far),
			func(s solver.Spot) bool { return s.Opponent >= far }},
		{fmt.Sprintf("when both have under %d and you are behind by %d or more", far, lead),
			func(s solver.Spot) bool { return s.Opponent-s.Score >= lead }},
		{fmt.Sprintf("when both have under %d and you are ahead by %d or more", far, lead),
			func(s solver.Spot) bool { return s.Score-s.Opponent >= lead }},
		{fmt.Sprintf("when both have under %d and the scores differ by less than %d", far, lead),
			func(solver.Spot) bool { return true }},
	}
}

type groupKey struct {
	situation string
	habit     habit
}

// A group sums up mistakes. Its totals are weighted by cost.
type group struct {
	cost, perGame float64
	total, better float64 // the turn totals at which the bot erred and at which the best play holds
	ruled         float64 // the cost of mistakes in which a hold rule is at stake
	race          float64 // the cost of mistakes where the best play goes for the target
}

// A tally sums up a bot's mistakes, in chances to win a game.
type tally struct {
	rules      pig.Rules
	best       *solver.Solution
	situations []situation
	groups     map[groupKey]*group
	spots      map[solver.Spot]*Mistake
	total      float64
}

func newTally(rules pig.Rules, best *solver.Solution) *tally {
	groups, spots := map[groupKey]*group{}, map[solver.Spot]*Mistake{}
	return &tally{rules: rules, best: best, situations: situations(rules.Target), groups: groups, spots: spots}
}

// add judges a decision that the bot makes perGame times a game.
func (t *tally) add(spot solver.Spot, action pig.Action, perGame float64) {
	loss := t.best.Value(spot) - t.best.Chance(spot, action)
	if action == t.best.Best(spot) || loss <= 0 {
		return
	}
	situation := t.situations[slices.IndexFunc(t.situations, func(s situation) bool { return s.has(spot) })]
	key, from := groupKey{situation.phrase, holdsEarly}, spot
	if action == pig.Roll {
		key.habit, from.TurnTotal = rollsLong, 1
	}
	g, cost, better := t.count(key, perGame, loss), perGame*loss, t.best.NextHold(from)
	if t.rules.Holds() != nil && t.meetsHoldRule(spot, action) {
		g.ruled += cost
	}
	g.total += cost * float64(spot.TurnTotal)
	g.better += cost * float64(better)
	if spot.Score+better >= t.rules.Target && !t.rules.FinalRound {
		g.race += cost
	}
	mistake := t.spots[spot]
	if mistake == nil {
		mistake = &Mistake{
			Score: spot.Score, Opponent: spot.Opponent, TurnTotal: spot.TurnTotal,
			Action: action.String(), Better: t.best.Best(spot).String(), Loss: loss, group: key,
		}
		t.spots[spot] = mistake
	}
	mistake.PerGame += perGame
	mistake.Cost += cost
}

// meetsHoldRule reports whether a hold rule applies to the hold that was made or missed, or to the one to wait for.
func (t *tally) meetsHoldRule(spot solver.Spot, action pig.Action) bool {
	_, _, rule := t.rules.Holds().After(spot.Score+spot.TurnTotal, spot.Opponent)
	if rule == 0 && action == pig.Hold {
		_, _, rule = t.rules.Holds().After(spot.Score+t.best.NextHold(spot), spot.Opponent)
	}
	return rule != 0
}

// addRest charges the games that were never finished with the rest of the gap down to the bot's win rate.
func (t *tally) addRest(how habit, perGame, winRate float64) {
	first, second := t.best.Opening()
	t.count(groupKey{habit: how}, perGame, max(0, (first+second)/2-winRate-t.total)/perGame)
}

func (t *tally) count(key groupKey, perGame, loss float64) *group {
	if t.groups[key] == nil {
		t.groups[key] = &group{}
	}
	g := t.groups[key]
	g.cost += perGame * loss
	g.perGame += perGame
	t.total += perGame * loss
	return g
}

func (t *tally) fill(report *Report) {
	const listed = 10
	first, second := t.best.Opening()
	report.BestWinRate, report.Cost = (first+second)/2, t.total
	report.WinRate = report.BestWinRate - report.Cost

	mistakes := slices.SortedFunc(maps.Values(t.spots), func(a, b *Mistake) int {
		if a.Cost != b.Cost {
			return cmp.Compare(b.Cost, a.Cost)
		}
		return cmp.Or(a.Score-b.Score, a.Opponent-b.Opponent, a.TurnTotal-b.TurnTotal)
	})
	report.Mistakes, report.Advice = []Mistake{}, []Advice{}
	for _, mistake := range mistakes[:min(listed, len(mistakes))] {
		report.Mistakes = append(report.Mistakes, *mistake)
	}
	for key, g := range t.groups {
		advice := Advice{Situation: key.situation, Habit: string(key.habit), Cost: g.cost, PerGame: g.perGame}
		where, contrasted := t.contrast(key, mistakes)
		mostly := ""
		if contrasted {
			mostly = ", mostly " + where.words(where.value, where.below)
		}
		advice.Text, advice.Fix = g.words(key, mostly)
		fits := func(m *Mistake) bool { return m.group == key && (!contrasted || where.has(m)) }
		if i := slices.IndexFunc(mistakes, fits); i >= 0 {
			advice.Example = mistakes[i]
		}
		report.Advice = append(report.Advice, advice)
	}
	slices.SortFunc(report.Advice, func(a, b Advice) int {
		return cmp.Or(cmp.Compare(b.Cost, a.Cost), cmp.Compare(a.Text, b.Text))
	})
}

func (g *group) words(key groupKey, mostly string) (text, fix string) {
	costs := mostly + ": this costs " + points(g.cost)
	total, better := math.Round(g.total/g.cost), math.Round(g.better/g.cost)
	switch {
	case key.habit == forfeits:
		return "you forfeit games by faults" + costs, "Mend the fault that is described above."
	case key.habit == stalls:
		return "games reach the limit of turns and are void" + costs, "Hold often enough to finish."
	case g.ruled > g.cost/2 && key.habit == rollsLong:
		return key.situation + " you roll too long" + costs, "You mostly roll on where a rule would reward holding."
	case g.ruled > g.cost/2:
		fix = "This is mostly a rule about holding: you hold where it hurts you, or short of where it would help."
	case key.habit == rollsLong:
		fix = fmt.Sprintf("You typically roll on at %.0f, where the best play holds from about %.0f.", total, better)
		return key.situation + " you roll too long" + costs, fix
	case key.situation == lastTurn:
		fix = "Holding while you are not ahead loses the game: roll until you lead."
	case g.race > g.cost/2:
		fix = fmt.Sprintf("You typically bank %.0f, where the best play mostly rolls on to the target.", total)
	default:
		fix = fmt.Sprintf("You typically bank %.0f, where the best play rolls on to about %.0f.", total, better)
	}
	return key.situation + " you hold too early" + costs, fix
}

// A bot can hold too early in one part of a situation and roll too long in
// another. Such advice reads as a contradiction, unless it says which part is which.

// A yardstick is a number that a bot can compare, and the words for being below a value or not.
type yardstick struct {
	of    func(*Mistake) int
	words func(value int, below bool) string
}

func wording(under, reaches string) func(int, bool) string {
	return func(value int, below bool) string {
		if below {
			return fmt.Sprintf(under, value)
		}
		return fmt.Sprintf(reaches, value)
	}
}

// leadWords words a lead, or if it is not positive a lag.
func leadWords(value int, below bool) string {
	side, gap := "ahead", value
	if value <= 0 {
		side, gap, below = "behind", 1-value, !below
	}
	if below {
		side = "not " + side
	}
	if gap == 1 {
		return "when you are " + side
	}
	return fmt.Sprintf("when you are %s by %d or more", side, gap)
}

var scoreYardsticks = []yardstick{
	{func(m *Mistake) int { return m.Score }, wording("when you have under %d", "when you have %d or more")},
	{func(m *Mistake) int { return m.Opponent },
		wording("when the opponent has under %d", "when the opponent has %d or more")},
	{func(m *Mistake) int { return m.Score - m.Opponent }, leadWords},
}

var totalYardsticks = []yardstick{
	{func(m *Mistake) int { return m.TurnTotal }, wording("at turn totals under %d", "at turn totals of %d or more")},
}

// A part is one side of a value of a yardstick.
type part struct {
	yardstick
	value int
	below bool
}

func (p part) has(m *Mistake) bool { return (p.of(m) < p.value) == p.below }

// contrast returns the part of its situation that has most of the cost of a
// habit and little of its opposite's. It prefers the scores, which say more than a turn total.
func (t *tally) contrast(key groupKey, mistakes []*Mistake) (_ part, found bool) {
	early, long := groupKey{key.situation, holdsEarly}, groupKey{key.situation, rollsLong}
	if !t.isShown(early) || !t.isShown(long) {
		return part{}, false
	}
	best, share := t.split(early, long, mistakes, scoreYardsticks)
	if other, otherShare := t.split(early, long, mistakes, totalYardsticks); share < 0.7 && otherShare > share {
		best, share = other, otherShare
	}
	best.below = best.below == (key == early)
	return best, share > 0.5
}

// isShown reports whether a group's advice is among the Lines.
func (t *tally) isShown(key groupKey) bool {
	own, costlier := t.groups[key], 0
	if own == nil || own.cost < visible {
		return false
	}
	for _, g := range t.groups {
		if g.cost > own.cost {
			costlier++
		}
	}
	return costlier < mostShown
}

// split returns the part that has the first group and not the second, and the lesser share of cost that it puts right.
func (t *tally) split(first, second groupKey, mistakes []*Mistake, yardsticks []yardstick) (best part, share float64) {
	for _, by := range yardsticks {
		shares := map[int][2]float64{} // of each group, by value
		for _, m := range mistakes {
			if i := slices.Index([]groupKey{first, second}, m.group); i >= 0 {
				at := shares[by.of(m)]
				at[i] += m.Cost / t.groups[m.group].cost
				shares[by.of(m)] = at
			}
		}
		var under [2]float64
		for _, value := range slices.Sorted(maps.Keys(shares)) {
			if right := min(under[0], 1-under[1]); right > share {
				best, share = part{by, value, true}, right
			}
			if right := min(1-under[0], under[1]); right > share {
				best, share = part{by, value, false}, right
			}
			under[0], under[1] = under[0]+shares[value][0], under[1]+shares[value][1]
		}
	}
	return best, share
}
