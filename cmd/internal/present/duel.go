package present

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/results"
)

func duelVerdict(d *arena.DuelResult) string {
	claim := fmt.Sprintf("%s is stronger than %s", d.New, d.Old)
	if d.Elo0 < 0 {
		claim = fmt.Sprintf("%s is no more than %g Elo weaker than %s", d.New, -d.Elo0, d.Old)
	}
	verdict := fmt.Sprintf("No: %s is not stronger than %s", d.New, d.Old)
	switch {
	case d.Verdict == arena.Undecided:
		return "Undecided: the games do not show whether " + claim + "; raise --max-games, or widen --elo0 and --elo1"
	case d.Verdict == arena.Stronger:
		verdict = "Yes: " + claim
	case d.Elo0 < 0 && d.Exact:
		return fmt.Sprintf("No: %s is at least %g Elo weaker than %s", d.New, -d.Elo0, d.Old)
	case d.Elo0 < 0:
		return fmt.Sprintf("No: %s may be %g Elo weaker than %s, or worse", d.New, -d.Elo0, d.Old)
	case !d.Exact && d.Elo > 0:
		return verdict + fmt.Sprintf(" by the %+g Elo that the test looks for (--elo1)", d.Elo1)
	}
	if d.Elo0 > 0 {
		verdict += fmt.Sprintf(", measured against a gap of %+g Elo (--elo0)", d.Elo0)
	}
	return verdict
}

// signed never gives -0.00.
func signed(elo float64) string {
	return strings.Replace(fmt.Sprintf("%+.2f", elo), "-0.00", "+0.00", 1)
}

// Duel words a result. It is told whether the bots have the same policy.
func Duel(d *arena.DuelResult, alike bool) []string {
	lines := []string{duelVerdict(d) + "."}
	if alike {
		lines = append(lines, "The two make the same choice in every position. If you changed one, is the file saved?")
	}
	seats := fmt.Sprintf("%.2f%% moving first, %.2f%% moving second", 100*d.First, 100*d.Second)
	if others := d.Rules.Players - 1; others > 1 {
		seats = fmt.Sprintf("%.2f%% is even; %.2f%% moving first, %.2f%% later",
			100/float64(others+1), 100*d.First, 100*d.Second)
		lines = append(lines, fmt.Sprintf("At each table, %s met %d copies of %s.", d.New, others, d.Old))
	}
	if d.Exact {
		return append(lines, "",
			fmt.Sprintf("Elo gap:  %s, exact", signed(d.Elo)),
			fmt.Sprintf("Win rate: %.3f%% (%s)", 100*d.Score, seats),
			fmt.Sprintf("Rules:    %v", d.Rules))
	}
	scoring, faults := "plain wins", "no faults"
	if d.Faults+d.OldFaults > 0 {
		faults = fmt.Sprintf("%s by %s and %d by %s", english.Plural(d.Faults, "fault", ""), d.New, d.OldFaults, d.Old)
	}
	if d.Scoring == results.Adjusted {
		scoring = "luck-adjusted"
	}
	return append(lines, "",
		fmt.Sprintf("Elo gap:  %s (95%% interval %s to %s)", signed(d.Elo), signed(d.EloLow), signed(d.EloHigh)),
		fmt.Sprintf("Win rate: %.2f%% ± %s (%s)", 100*d.Score, results.Margin(100*d.Error, 2), seats),
		fmt.Sprintf("Games:    %s, mirrored, %s; %s won; %s",
			humanize.Comma(int64(d.Games)), scoring, humanize.Comma(int64(d.Wins)), faults),
		fmt.Sprintf("Test:     %+g against %+g Elo, alpha %g, beta %g, log-likelihood ratio %.2f",
			d.Elo0, d.Elo1, d.Alpha, d.Beta, d.LLR),
		fmt.Sprintf("Rules:    %v", d.Rules),
		"Seed:     "+cmp.Or(d.Seed, "hidden"))
}
