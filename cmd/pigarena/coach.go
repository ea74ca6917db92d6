package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/coach"
	"github.com/pigarena/pigarena/results"
)

func coachFlags() []cli.Flag {
	return append(playFlags(), formatFlag(results.Table, results.JSON), hideSeedFlag(),
		textFlag(general, "against", "the opponent, a pure `BOT`", "optimal"),
		textFlag(general, "games", "sample `N` games of a bot that is not pure", "10000"))
}

func coachCommand(out *console) *cli.Command {
	return &cli.Command{
		Name:      "coach",
		Usage:     "show a bot's costliest mistakes",
		UsageText: "pigarena coach BOT [--against BOT]",
		Description: `Each decision is compared with the best play against the opponent. The result is
exact for a pure bot, and sampled from games for any other.

Examples:
  pigarena coach mine.py
  pigarena coach mine.py --against hold:20`,
		Flags:  coachFlags(),
		Action: interruptible(func(c *cli.Context) error { return coachBot(newOptions(c), out) }),
	}
}

func coachBot(o *options, out *console) error {
	args, err := arguments(o.Context, "BOT")
	if err != nil {
		return err
	}
	settings, format, against := o.settings(), o.format(results.Table, results.JSON), cmp.Or(o.String("against"), "optimal")
	specs := o.specs(args[0], against)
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
	if o.err != nil {
		return o.err
	}
	if err := checkField(settings, specs); err != nil {
		return err
	}
	s, err := openBots(o, out, settings, specs, o.botOptions())
	if err != nil {
		return err
	}
	defer s.close()
	report, err := coach.Coach(o.Context.Context, s.Tournament, specs[1].House == "optimal")
	if out.endProgress(); errors.Is(err, coach.ErrImpureOpponent) {
		return usagef(`%w: coach against a pure bot, or compare the two with "pigarena duel"`, err)
	} else if err != nil {
		return unplayable(err)
	}
	if o.Bool("hide-seed") {
		report.Seed = ""
	}
	if format == results.JSON {
		return results.WriteJSON(out.stdout, report)
	}
	return out.print(report.Lines()...)
}
