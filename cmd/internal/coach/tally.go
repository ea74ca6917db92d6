package coach

import (
	"cmp"
	"fmt"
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

// situations are tried in order, and the last takes the rest.
func situations(target int) []situation {
	near, far, lead := (4*target+4)/5, (3*target+4)/5, (target+4)/5
	return []situation{
		{fmt.Sprintf("when the opponent has %d or more", near), func(s solver.Spot) bool { return s.Opponent >= near }},
		{fmt.Sprintf("when you have %d or more and the opponent has under %d", far, near), func(s solver.Spot) bool { return s.Score >= far }},
		{fmt.Sprintf("when the opponent has %d to %d and you have under %d", far, near-1, far), func(s solver.Spot) bool { return s.Opponent >= far }},
		{fmt.Sprintf("when both have under %d and you are behind by %d or more", far, lead), func(s solver.Spot) bool { return s.Opponent-s.Score >= lead }},
		{fmt.Sprintf("when both have under %d and you are ahead by %d or more", far, lead), func(s solver.Spot) bool { return s.Score-s.Opponent >= lead }},
		{fmt.Sprintf("when both have under %d and the scores differ by less than %d", far, lead), func(solver.Spot) bool { return true }},
	}
}

type groupKey struct {
	situation string
	habit     habit
}

// A group sums up mistakes. Its totals are weighted by cost.
type group struct {
	cost, perGame float64
	// total and better are the turn totals at which the bot erred and at which the best play holds.
	total, better float64
	// race is the cost of mistakes where the best play goes for the target.
	race float64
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
	return &tally{rules: rules, best: best, situations: situations(rules.Target), groups: map[groupKey]*group{}, spots: map[solver.Spot]*Mistake{}}
}

// add judges a decision that the bot makes perGame times a game.
func (t *tally) add(spot solver.Spot, action pig.Action, perGame float64) {
	loss := t.best.Value(spot) - t.best.Chance(spot, action)
	if action == t.best.Best(spot) || loss <= 0 {
		return
	}
	key := groupKey{t.situationOf(spot), holdsEarly}
	from := spot
	if action == pig.Roll {
		key.habit, from.TurnTotal = rollsLong, 1
	}
	g, cost, better := t.count(key, perGame, loss), perGame*loss, t.best.NextHold(from)
	g.total += cost * float64(spot.TurnTotal)
	g.better += cost * float64(better)
	if spot.Score+better >= t.rules.Target {
		g.race += cost
	}
	if t.spots[spot] == nil {
		t.spots[spot] = &Mistake{
			Score: spot.Score, Opponent: spot.Opponent, TurnTotal: spot.TurnTotal,
			Action: action.String(), Better: t.best.Best(spot).String(), Loss: loss, group: key,
		}
	}
	t.spots[spot].PerGame += perGame
	t.spots[spot].Cost += cost
}

func (t *tally) situationOf(spot solver.Spot) string {
	return t.situations[slices.IndexFunc(t.situations, func(s situation) bool { return s.has(spot) })].phrase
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

	mistakes := make([]Mistake, 0, len(t.spots))
	for _, mistake := range t.spots {
		mistakes = append(mistakes, *mistake)
	}
	slices.SortFunc(mistakes, func(a, b Mistake) int {
		return cmp.Or(cmp.Compare(b.Cost, a.Cost), a.Score-b.Score, a.Opponent-b.Opponent, a.TurnTotal-b.TurnTotal)
	})
	report.Mistakes, report.Advice = mistakes[:min(listed, len(mistakes))], []Advice{}
	for key, g := range t.groups {
		advice := Advice{Situation: key.situation, Habit: string(key.habit), Cost: g.cost, PerGame: g.perGame}
		where, contrasted := t.contrast(key, mistakes)
		mostly := ""
		if contrasted {
			mostly = ", mostly " + where.String()
		}
		advice.Text, advice.Fix = g.words(key, mostly)
		if i := slices.IndexFunc(mistakes, func(m Mistake) bool { return m.group == key && (!contrasted || where.has(m)) }); i >= 0 {
			advice.Example = &mistakes[i]
		}
		report.Advice = append(report.Advice, advice)
	}
	slices.SortFunc(report.Advice, func(a, b Advice) int { return cmp.Or(cmp.Compare(b.Cost, a.Cost), cmp.Compare(a.Text, b.Text)) })
}

func (g *group) words(key groupKey, mostly string) (text, fix string) {
	costs := mostly + ": this costs " + points(g.cost)
	total, better := math.Round(g.total/g.cost), math.Round(g.better/g.cost)
	switch {
	case key.habit == forfeits:
		return "you forfeit games by faults" + costs, "Mend the fault that is described above."
	case key.habit == stalls:
		return "games reach the limit of turns and are void" + costs, "Hold often enough to finish."
	case key.habit == rollsLong:
		return key.situation + " you roll too long" + costs, fmt.Sprintf("You typically roll on at %.0f, where the best play holds from about %.0f.", total, better)
	case g.race > g.cost/2:
		return key.situation + " you hold too early" + costs, fmt.Sprintf("You typically hold at %.0f, where the best play mostly rolls on to the target.", total)
	default:
		return key.situation + " you hold too early" + costs, fmt.Sprintf("You typically hold at %.0f, where the best play rolls on to about %.0f.", total, better)
	}
}
