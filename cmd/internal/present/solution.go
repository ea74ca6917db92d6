package present

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/respond"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/results"
)

// Solution prints optimal play: at one spot, or with nil at all of them.
func Solution(ctx context.Context, out *terminal.Console, format results.Format, rules pig.Rules,
	solution *solver.Solution, at *solver.Spot) error {
	answer := solutionJSON{Rules: rules}
	answer.First, _ = solution.Opening()
	if at != nil {
		answer.Position = describeSpot(solution, *at)
	} else {
		answer.HoldAt = holdThresholds(solution.Best, rules)
	}
	switch {
	case format == results.CSV:
		return writePolicy(ctx, out, solution, rules, at)
	case format == results.JSON:
		return results.WriteJSON(out, answer)
	case at != nil:
		return out.Print(answer.Position.lines()...)
	}
	heading := fmt.Sprintf("With optimal play of %v, the first player wins %.4f%% of games.", rules, 100*answer.First)
	return out.Print(slices.Concat([]string{heading, ""}, thresholdMap(rules, answer.HoldAt, out.Width()),
		[]string{"", "At a higher total it can be right to roll again: --at answers for any position."})...)
}

type solutionJSON struct {
	Rules    pig.Rules     `json:"rules"`
	First    float64       `json:"first_player_wins"`
	Position *positionJSON `json:"position,omitempty"`
	HoldAt   [][]*int      `json:"hold_at,omitempty"` // by score and opponent; null means going for the target
}

type positionJSON struct {
	Score     int      `json:"score"`
	Opponent  int      `json:"opponent"`
	TurnTotal int      `json:"turn_total"`
	Action    string   `json:"action"`
	IfRoll    float64  `json:"win_if_roll"`
	IfHold    *float64 `json:"win_if_hold"` // null for the opening roll, which is no choice
}

func describeSpot(best *solver.Solution, spot solver.Spot) *positionJSON {
	p := &positionJSON{spot.Score, spot.Opponent, spot.TurnTotal, pig.Roll.String(), best.Chance(spot, pig.Roll), nil}
	if spot.TurnTotal > 0 {
		p.Action, p.IfHold = best.Best(spot).String(), new(best.Chance(spot, pig.Hold))
	}
	return p
}

func (p *positionJSON) lines() []string {
	lines := []string{fmt.Sprintf("With %d against %d and a turn total of %d: %s.",
		p.Score, p.Opponent, p.TurnTotal, p.Action)}
	if p.IfHold != nil && *p.IfHold == 1 && p.IfRoll == 1 {
		return append(lines, "Holding wins the game.")
	}
	lines = append(lines, fmt.Sprintf("Chance to win after rolling: %.4f%%", 100*p.IfRoll))
	if p.IfHold != nil {
		lines = append(lines, fmt.Sprintf("Chance to win after holding: %.4f%%", 100**p.IfHold))
	}
	return lines
}

// writePolicy writes one spot, or else all that are short of the target, or of a final round's ceiling.
func writePolicy(ctx context.Context, w io.Writer, solution *solver.Solution, rules pig.Rules,
	only *solver.Spot) error {
	out, target, ceiling := bufio.NewWriter(w), rules.Target, solver.Ceiling(rules)
	fmt.Fprintln(out, "score,opponent,turn_total,action,win_if_roll,win_if_hold")
	write := func(spot solver.Spot) {
		p, ifHold := describeSpot(solution, spot), ""
		if p.IfHold != nil {
			ifHold = strconv.FormatFloat(*p.IfHold, 'f', 9, 64)
		}
		fmt.Fprintf(out, "%d,%d,%d,%s,%.9f,%s\n", p.Score, p.Opponent, p.TurnTotal, p.Action, p.IfRoll, ifHold)
	}
	if only != nil {
		write(*only)
		return out.Flush()
	}
	for score := range target {
		for opponent := range target {
			for total := range ceiling - score {
				write(solver.Spot{Score: score, Opponent: opponent, TurnTotal: total})
			}
		}
		if err := cmp.Or(out.Flush(), context.Cause(ctx)); err != nil {
			return err
		}
	}
	return nil
}

func holdThresholds(best func(solver.Spot) pig.Action, rules pig.Rules) [][]*int {
	table, target := make([][]*int, rules.Target), rules.Target
	for score := range table {
		table[score] = make([]*int, target)
		for opponent := range target {
			total := 1
			for best(solver.Spot{Score: score, Opponent: opponent, TurnTotal: total}) == pig.Roll {
				total++
			}
			if score+total < target || rules.FinalRound {
				table[score][opponent] = &total
			}
		}
	}
	return table
}

func thresholdMap(rules pig.Rules, holdAt [][]*int, width int) []string {
	step := (rules.Target + 9) / 10
	return append([]string{lowestHoldTitle(rules), ""}, holdGrid(rules, step, width, func(score, opponent int) string {
		return orGo(holdAt[score][opponent])
	})...)
}

func lowestHoldTitle(rules pig.Rules) string {
	if rules.FinalRound {
		return "The lowest turn total to hold at, before the final round; in its last turn, roll until you lead:"
	}
	return `The lowest turn total to hold at; "go" means roll for the target:`
}

func orGo(total *int) string {
	if total == nil {
		return "go"
	}
	return fmt.Sprint(*total)
}

// holdGrid leaves out every other column on a narrow terminal.
func holdGrid(rules pig.Rules, step, width int, text func(score, opponent int) string) []string {
	const corner, cell = `You \ Opponent`, len("  100")
	across := step
	if width > 0 && width < len(corner)+10*cell {
		across *= 2
	}
	rows := [][]string{{corner}}
	for opponent := 0; opponent < rules.Target; opponent += across {
		rows[0] = append(rows[0], fmt.Sprint(opponent))
	}
	for score := 0; score < rules.Target; score += step {
		row := []string{fmt.Sprint(score)}
		for opponent := 0; opponent < rules.Target; opponent += across {
			row = append(row, text(score, opponent))
		}
		rows = append(rows, row)
	}
	return terminal.Columns(rows, strings.Repeat("r", len(rows[0])), width)
}

// Response prints the best play against some bots.
func Response(out *terminal.Console, format results.Format, r *respond.Result) error {
	holdAt := holdThresholds(r.Best(), r.Rules)
	if format == results.JSON {
		return results.WriteJSON(out, struct {
			*respond.Result
			HoldAt [][]*int `json:"hold_at"`
		}{r, holdAt})
	}
	lines := []string{fmt.Sprintf("The best response to %s wins %s: %s moving first, and %s moving second.",
		r.Against[0].Name, fine(r.Score), fine(r.First), fine(r.Second))}
	if len(r.Against) > 1 {
		rows := [][]string{{"Against", "Wins", "Moving first", "Moving second", "Bound"}}
		for _, o := range r.Against {
			rows = append(rows, []string{o.Name, fine(o.Score), fine(o.First), fine(o.Second), fine(o.Bound)})
		}
		lines = append([]string{
			fmt.Sprintf("The best single strategy found wins %s on average against these %d bots.",
				fine(r.Score), len(r.Against)),
			fmt.Sprintf("That is %.4f points below the bound of %s, which takes knowing whom it plays.",
				100*(r.Bound-r.Score), fine(r.Bound)), "",
		}, terminal.Columns(rows, "lrrrr", out.Width())...)
	}
	lines = slices.Concat(lines, []string{""}, thresholdMap(r.Rules, holdAt, out.Width()), []string{""})
	if !r.Exact {
		lines = append(lines, "It is fitted to a sample of a random bot's answers, so it will win a little less.")
	}
	return out.Print(append(lines, setting(r.Rules, r.Seed)...)...)
}

func fine(chance float64) string { return fmt.Sprintf("%.4f%%", 100*chance) }
