package main

import (
	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/cmd/internal/checkup"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/results"
)

const gradescopeFormat results.Format = "gradescope"

func checkCommand(out *terminal.Console) *cli.Command {
	return &cli.Command{
		Name:      "check",
		Usage:     "try a bot as a contest would, and explain what is wrong",
		ArgsUsage: "BOT",
		Description: `Exits with 1 only if the bot cannot play.

Examples:
  pigarena check mybot
  # under the contest's rules
  pigarena check mybot --variant two-dice --final-round
  # as an autograder
  pigarena check /autograder/submission --format gradescope > results.json`,
		Flags:  append(playFlags(), formatFlag(results.Table, results.JSON, gradescopeFormat), cmdline.Text(general, "points", "a full grade is `N` points, with --format gradescope", "100")),
		Action: cmdline.Interruptible(action(out, checkBot)),
	}
}

func checkBot(o *options, out *terminal.Console) error {
	settings, format, specs, points := o.settings(), o.format(), o.specs(o.Args().First()), 100.0
	parse(o, "points", &points, fullGrade)
	marking := o.rubric(settings.Rules)
	if o.fail(settings.Validate()); o.err != nil {
		return o.err
	}
	if err := missingBot(specs); err != nil && format != gradescopeFormat { // where a student must still get a result
		return err
	}
	s, err := openBots(o, out, settings, specs, o.botOptions())
	if err != nil {
		return err
	}
	defer s.close()
	report, err := checkup.Check(o.Context.Context, s.Tournament, marking)
	if out.EndProgress(); err != nil {
		return err
	}
	switch format {
	case results.JSON:
		err = results.WriteJSON(out, report)
	case gradescopeFormat:
		err = results.WriteJSON(out, report.Gradescope(marking, points))
	default:
		err = out.Print(report.Lines()...)
	}
	if err == nil && !report.CanPlay {
		return cmdline.Exit{Status: cmdline.Failed}
	}
	return err
}
