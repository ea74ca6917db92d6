package main

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/results"
)

func duelFlags() []cli.Flag {
	const group = "The test"
	return append(verdictFlags(),
		cmdline.Text(group, "elo0", "a gap of `N` Elo or less is not stronger", "0"),
		cmdline.Text(group, "elo1", "a gap of `N` Elo or more is stronger", "elo0 + 2"),
		cmdline.Text(group, "alpha", "the highest `CHANCE` of a wrong \"stronger\"", "0.05"),
		cmdline.Text(group, "beta", "the highest `CHANCE` of a wrong \"not stronger\"", "0.05"),
		cmdline.Text(group, "max-games", "give up, undecided, after `N` games", "1000000"),
	)
}

func duelCommand(out *terminal.Console) *cli.Command {
	return &cli.Command{
		Name:      "duel",
		Usage:     "find out whether a new bot is stronger than an old one",
		ArgsUsage: "NEW OLD",
		Description: `The answer is exact for two pure bots. Otherwise they play until it is known.
Exits with 0 if NEW is stronger, 1 if it is not, and 3 if that is undecided.
A bot that cannot play gives 2.

Examples:
  pigarena duel new.py old.py
  # is it at least no worse?
  pigarena duel new.py old.py --elo0 -2 --elo1 0`,
		Flags:  duelFlags(),
		Action: cmdline.Interruptible(action(out, duel)),
	}
}

func duel(o *options, out *terminal.Console) error {
	settings, format, specs := o.settings(), o.format(), o.specs(o.Args().Slice()...)
	settings.Games = 1_000_000
	parse(o, "max-games", &settings.Games, positive)
	test := arena.Hypotheses{Alpha: 0.05, Beta: 0.05}
	parse(o, "elo0", &test.Elo0, decimal)
	test.Elo1 = test.Elo0 + 2
	parse(o, "elo1", &test.Elo1, decimal)
	parse(o, "alpha", &test.Alpha, decimal)
	parse(o, "beta", &test.Beta, decimal)
	if o.fail(test.Validate()); settings.Rules.Players != 2 {
		o.fail(fmt.Errorf(`a duel has 2 players, not %d: compare bots at larger tables with "pigarena run"`, settings.Rules.Players))
	}
	s, err := openField(o, out, settings, specs, o.botOptions())
	if err != nil {
		return err
	}
	defer s.close()
	s.Warn = quotingWarn(out)
	result, err := s.Duel(o.Context.Context, test)
	if out.EndProgress(); err != nil {
		return s.unplayable(err, specs)
	}
	if o.Bool("hide-seed") {
		result.Seed = ""
	}
	if format == results.JSON {
		err = results.WriteJSON(out, result)
	} else {
		table := s.admitted[result.New].Policy
		err = out.Print(describeDuel(result, table != nil && bytes.Equal(table, s.admitted[result.Old].Policy))...)
	}
	if err != nil || result.Verdict == arena.Stronger {
		return err
	}
	return cmdline.Exit{Status: map[arena.Verdict]int{arena.NotStronger: cmdline.Failed, arena.Undecided: cmdline.Undecided}[result.Verdict]}
}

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

// signedGap never gives -0.00.
func signedGap(elo float64) string {
	return strings.Replace(fmt.Sprintf("%+.2f", elo), "-0.00", "+0.00", 1)
}

func duelFaults(d *arena.DuelResult) string {
	if d.Faults+d.OldFaults == 0 {
		return "no faults"
	}
	return fmt.Sprintf("%s by %s and %d by %s", english.Plural(d.Faults, "fault", ""), d.New, d.OldFaults, d.Old)
}

// describeDuel is told whether the bots have the same table.
func describeDuel(d *arena.DuelResult, alike bool) []string {
	lines := []string{duelVerdict(d) + "."}
	if alike {
		lines = append(lines, "The two make the same choice in every position. If you changed one, is the file saved?")
	}
	seats := fmt.Sprintf("%.2f%% moving first, %.2f%% moving second", 100*min(max(d.First, 0), 1), 100*min(max(d.Second, 0), 1))
	if d.Exact {
		return append(lines, "",
			fmt.Sprintf("Elo gap:  %s, exact", signedGap(d.Elo)),
			fmt.Sprintf("Win rate: %.3f%% (%s)", 100*d.Score, seats),
			fmt.Sprintf("Rules:    %v", d.Rules),
		)
	}
	scoring := "plain wins"
	if d.Scoring == results.Adjusted {
		scoring = "luck-adjusted"
	}
	return append(lines, "",
		fmt.Sprintf("Elo gap:  %s (95%% interval %s to %s)", signedGap(d.Elo), signedGap(d.EloLow), signedGap(d.EloHigh)),
		fmt.Sprintf("Win rate: %.2f%% ± %.2f (%s)", 100*d.Score, 100*d.Error, seats),
		fmt.Sprintf("Games:    %s, mirrored, %s; %s won; %s", humanize.Comma(int64(d.Games)), scoring, humanize.Comma(int64(d.Wins)), duelFaults(d)),
		fmt.Sprintf("Test:     %+g against %+g Elo, alpha %g, beta %g, log-likelihood ratio %.2f", d.Elo0, d.Elo1, d.Alpha, d.Beta, d.LLR),
		fmt.Sprintf("Rules:    %v", d.Rules),
		"Seed:     "+cmp.Or(d.Seed, "hidden"),
	)
}
