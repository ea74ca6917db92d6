package present

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/span"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/cmd/internal/train"
	"github.com/pigarena/pigarena/cmd/internal/tune"
)

func trialRate(t tune.Trial) string {
	if t.Score == nil {
		return "cannot play"
	}
	return rate(*t.Score, t.Error)
}

// Tuning words a search.
func Tuning(r *tune.Result, width int) []string {
	how := "all that the ranges hold"
	if r.Method != "grid" {
		how = "chosen by a search, which may have missed a better one"
	}
	lines := terminal.Columns([][]string{
		{"Best:", trialRate(r.Best), r.Words(r.Best.Params)},
		{"As written:", trialRate(r.Written), r.Words(r.Written.Params)},
	}, "lll", width)
	lines = append(lines, "", fmt.Sprintf("That is the share of wins against %s. Tried %s, %s.",
		contest.ListNames(r.Against), english.Plural(len(r.Trials), "candidate", ""), how))
	if !r.Best.Exact {
		lines = append(lines, fmt.Sprintf("Those two are from fresh dice. On the dice that the candidates shared, "+
			"as below, the best got %.2f%%.", 100**r.Trials[0].Score))
	}
	rows, plots := [][]string{{"Constant", "Range", "Best", "Worst shown costs"}}, make([]*plot, len(r.Effects))
	low, high, atEdge := math.Inf(1), 0.0, []string(nil)
	for i, effect := range r.Effects {
		plots[i] = newPlot(effect.Name, "Wins")
		for _, t := range effect.Trials {
			score := math.NaN()
			if t.Score != nil {
				score = *t.Score
			}
			plots[i].add(score, span.Text(t.Params[effect.Name]), trialRate(t))
		}
		worst, top := plots[i].span()
		best := r.Best.Params[effect.Name]
		cost := "not measured"
		if gap, isMeasured := effect.Spread(); isMeasured {
			cost = fmt.Sprintf("%.3f points", 100*gap)
		}
		rows = append(rows, []string{effect.Name, span.Text(effect.Low) + ".." + span.Text(effect.High),
			span.Text(best), cost})
		low, high = min(low, worst), max(high, top)
		if worst < top && (best == effect.Low || best == effect.High) {
			atEdge = append(atEdge, effect.Name)
		}
	}
	lines = slices.Concat(lines, []string{""}, terminal.Columns(rows, "lrrr", width))
	if atEdge != nil {
		lines = append(lines, "",
			"Best at an end of its range, so a wider one may do better: "+strings.Join(atEdge, ", "))
	}
	for i, effect := range r.Effects {
		others := maps.Clone(r.Around)
		if delete(others, effect.Name); len(others) > 0 {
			lines = append(lines, "", "With "+r.Words(others)+":")
		} else {
			lines = append(lines, "")
		}
		lines = append(lines, plots[i].lines(low, high, width)...)
	}
	return slices.Concat(lines, []string{""}, setting(r.Rules, r.Seed))
}

// Training words a learning curve.
func Training(r *train.Result, width int) []string {
	faults := 0
	curve := newPlot("Games", "Wins")
	for _, point := range r.Curve {
		curve.add(point.Score, commas(point.Games), rate(point.Score, point.Error))
		faults += point.Faults
	}
	low, high := curve.span()
	lines := slices.Concat([]string{
		fmt.Sprintf("%s against %s. Each line has the games since the one before, with their luck subtracted.",
			r.Bot, contest.ListNames(r.Against)), "",
	}, curve.lines(low, high, width), []string{""})
	if faults > 0 {
		lines = append(lines, fmt.Sprintf("%s, with %s. A restart loses what the bot has not saved.",
			english.Plural(faults, "fault", ""), english.Plural(r.Restarts, "restart", "")))
	}
	return append(lines, setting(r.Rules, r.Seed)...)
}
