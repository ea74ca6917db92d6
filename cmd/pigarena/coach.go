package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/coach"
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
		Action: cmdline.Interruptible(action(out, coachBot)),
	}
}

func coachBot(o *options, out *terminal.Console) error {
	settings, format, against := o.settings(), o.format(), cmp.Or(o.String("against"), "optimal")
	specs := o.specs(o.Args().First(), against)
	if o.IsSet("against") && !o.wasTyped("against") {
		specs[1] = o.specsIn(o.configDir, []string{against})[0]
	}
	settings.Games = 10_000
	if parse(o, "games", &settings.Games, positive); settings.Games > coach.MaxGames {
		o.fail(fmt.Errorf("--games cannot be %d: the coach samples at most %d", settings.Games, coach.MaxGames))
	}
	if err := solver.Covers(settings.Rules); err != nil {
		o.fail(fmt.Errorf(`the coach needs the solver, but %w: for other rules, compare bots with "pigarena run"`, err))
	}
	s, err := openField(o, out, settings, specs, o.botOptions())
	if err != nil {
		return err
	}
	defer s.close()
	s.Warn = quotingWarn(out)
	report, err := coach.Coach(o.Context.Context, s.Tournament, specs[1].House == "optimal")
	if out.EndProgress(); errors.Is(err, coach.ErrImpureOpponent) {
		return cmdline.Usagef(`%w: coach against a pure bot, or compare the two with "pigarena duel"`, err)
	} else if err != nil {
		return s.unplayable(err, specs)
	}
	if o.Bool("hide-seed") {
		report.Seed = ""
	}
	if format == results.JSON {
		return results.WriteJSON(out, report)
	}
	return out.Print(report.Lines()...)
}
