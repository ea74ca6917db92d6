package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/coach"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/results"
)

func coachFlags() []cli.Flag {
	return append(verdictFlags(),
		cmdline.Text(general, "against", "the opponent, a pure `BOT`", "optimal"),
		cmdline.Text(general, "games", "sample `N` games of a bot that is not pure", "10000"))
}

func coachCommand(out *terminal.Console) *cli.Command {
	return &cli.Command{
		Name:      "coach",
		Usage:     "show a bot's costliest mistakes",
		ArgsUsage: "BOT [--against BOT]",
		Description: `Each decision is compared with the best play against the opponent. The result is
exact for a pure bot, and sampled from games for any other.

Examples:
  pigarena coach mine.py
  pigarena coach mine.py --against hold:20`,
		Flags:  coachFlags(),
		Action: botAction(out, coachBot),
	}
}

func coachBot(o *options, out *terminal.Console) error {
	settings, format, against := o.settings(), o.format(), cmp.Or(o.String("against"), "optimal")
	setup, dir := o.setup(o.Args().First()), ""
	if !o.wasTyped("against") {
		dir = o.configDir
	}
	setup.Bots = append(setup.Bots, o.specs(dir, []string{against})...)
	settings.Games = 10_000
	if parse(o, "games", &settings.Games, positive); settings.Games > coach.MaxGames {
		o.fail(fmt.Errorf("--games cannot be %d: the coach samples at most %d", settings.Games, coach.MaxGames))
	}
	if err := solver.Covers(settings.Rules); err != nil {
		o.fail(fmt.Errorf(`the coach needs the solver, but %w: for other rules, compare bots with "pigarena run"`, err))
	}
	if o.err != nil {
		return o.err
	}
	field, err := contest.OpenMatch(o.ctx, settings, setup)
	if err != nil {
		return err
	}
	report, err := coach.Coach(o.ctx, field.Tournament, setup.Bots[1].House == "optimal")
	if errors.Is(err, coach.ErrImpureOpponent) {
		return cmdline.Usagef(`%w: coach against a pure bot, or compare the two with "pigarena duel"`, err)
	} else if err != nil {
		return field.Blame(err)
	}
	if o.Bool("hide-seed") {
		report.Seed = ""
	}
	if format == results.JSON {
		return results.WriteJSON(out, report)
	}
	return out.Print(report.Lines()...)
}
