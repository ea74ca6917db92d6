package main

import (
	"bytes"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/present"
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
		Action: botAction(out, duel),
	}
}

func duel(o *options, out *terminal.Console) error {
	settings, format, setup := o.settings(), o.format(), o.setup(o.Args().Slice()...)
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
	if o.err != nil {
		return o.err
	}
	field, err := contest.OpenMatch(o.ctx, settings, setup)
	if err != nil {
		return err
	}
	result, err := field.Duel(o.ctx, test)
	if err != nil {
		return field.Blame(err)
	}
	if o.Bool("hide-seed") {
		result.Seed = ""
	}
	if format == results.JSON {
		err = results.WriteJSON(out, result)
	} else {
		policy := field.Entries[result.New].Policy
		err = out.Print(present.Duel(result, policy != nil && bytes.Equal(policy, field.Entries[result.Old].Policy))...)
	}
	if err != nil || result.Verdict == arena.Stronger {
		return err
	}
	return cmdline.Exit{Status: map[arena.Verdict]int{arena.NotStronger: cmdline.Failed, arena.Undecided: cmdline.Undecided}[result.Verdict]}
}
