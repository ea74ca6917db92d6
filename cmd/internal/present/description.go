package present

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/pigarena/pigarena/cmd/internal/describe"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
)

func commas(n int) string { return humanize.Comma(int64(n)) }

func method(games int) string {
	if games == 0 {
		return "exact"
	}
	return "from " + commas(games) + " games"
}

// Description words a bot's figures.
func Description(d *describe.Description, width int) []string {
	title := fmt.Sprintf("%s alone, with opponents that lose every turn (%s)", d.Bot, method(d.AloneGames))
	lines := []string{title, ""}
	if d.FirstTurnMean != nil {
		lines = append(lines, fmt.Sprintf("Its first turn banks %.4f points on average:", *d.FirstTurnMean))
		lines = append(append(lines, distribution("Points", d.FirstTurn, width)...), "")
	}
	if d.TurnsToTarget != nil {
		lines = append(lines,
			fmt.Sprintf("It needs %.4f turns on average to reach %d:", *d.TurnsToTarget, d.Rules.Target))
		lines = append(append(lines, distribution("Turns", d.Turns, width)...), "")
	}
	if lost := 1 - d.Turns.Total(); lost > 1e-9 {
		lines = append(lines, fmt.Sprintf("In %.4g%% of games it errs, or never gets there.", 100*lost), "")
	}
	if d.OneTurn != nil {
		rows := [][]string{{"Score", "Reaches the target in one turn"}}
		for score, chance := range d.OneTurn {
			if score%d.HoldMap.Step == 0 || score == len(d.OneTurn)-1 {
				rows = append(rows, []string{fmt.Sprint(score), fine(chance)})
			}
		}
		lines = append(append(lines, terminal.Columns(rows, "rr", width)...), "")
	}
	even := 1 / float64(d.Rules.Players)
	lines = append(lines, fmt.Sprintf("%s against itself (%s)", d.Bot, method(d.Games)), "",
		fmt.Sprintf("A game has %.2f turns on average, of all players together.", d.GameTurns))
	if d.Void > 0 {
		lines = append(lines, fmt.Sprintf("%.4g%% of games are cut off as void, and count for nobody.", 100*d.Void))
	}
	if d.First != nil {
		lines = append(lines, fmt.Sprintf("The first player wins %s, an edge of %+.2f points over an even share.",
			rate(*d.First, d.FirstError), 100*(*d.First-even)))
	}
	return slices.Concat(lines, []string{""}, holdMap(d, width), []string{""}, setting(d.Rules, d.Seed))
}

// distribution joins neighbours so as to fit a screen, and a thin tail into one row. 0 keeps a row of its own.
func distribution(title string, chances describe.Chances, width int) []string {
	const mostRows, thin = 25, 0.01
	numbers, total := slices.Sorted(maps.Keys(chances)), chances.Total()
	last, tail := len(numbers)-1, 0.0
	for ; len(numbers) > mostRows && last > 0 && tail+chances[numbers[last]] < thin*total; last-- {
		tail += chances[numbers[last]]
	}
	p, rest := newPlot(title, "Chance"), numbers[:last+1]
	if rest[0] == 0 {
		p.add(chances[0], "0", fine(chances[0]))
		rest = rest[1:]
	}
	for group := range slices.Chunk(rest, 1+max(0, len(rest)-1)/mostRows) {
		label, sum := fmt.Sprint(group[0]), 0.0
		if len(group) > 1 {
			label += fmt.Sprint(" to ", group[len(group)-1])
		}
		for _, n := range group {
			sum += chances[n]
		}
		p.add(sum, label, fine(sum))
	}
	if tail > 0 {
		p.add(tail, "more", fine(tail))
	}
	_, high := p.span()
	return p.lines(0, high, width)
}

func holdMap(d *describe.Description, width int) []string {
	m := d.HoldMap
	title := `The lowest turn total at which it holds; "go" means that it rolls for the target:`
	if !m.Exact {
		title = fmt.Sprintf("The mean turn total at which it held short of the target, by bands of %d points:", m.Step)
	}
	return append([]string{title, ""}, holdGrid(d.Rules, m.Step, width, func(score, opponent int) string {
		switch row, column := score/m.Step, opponent/m.Step; {
		case m.Exact:
			return orGo(m.Lowest[row][column])
		case m.Mean[row][column] == nil:
			return "-"
		default:
			return fmt.Sprintf("%.0f", *m.Mean[row][column])
		}
	})...)
}
