package main

import (
	"cmp"
	"errors"
	"os"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/checkup"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/rubric"
	"github.com/pigarena/pigarena/results"
)

const gradescopeFormat results.Format = "gradescope"

func checkCommand() *cli.Command {
	return &cli.Command{
		Name: "check", ArgsUsage: "BOT",
		Usage: "try a bot as a contest would, and explain what is wrong",
		Description: `Exits with 1 only if the bot cannot play.

Examples:
  pigarena check mybot
  # under the contest's rules
  pigarena check mybot --variant two-dice --final-round
  # as an autograder
  pigarena check /autograder/submission --format gradescope > results.json`,
		Flags: append(playFlags(), formatFlag(results.Table, results.JSON, gradescopeFormat),
			cmdline.Text(general, "points", "a full grade is `N` points, with --format gradescope", "100"),
			cmdline.Text(general, "time-limit", "answer within `TIME`, by trying less of a slow bot",
				"15s, or 5m with --format gradescope")),
		Action: botAction(checkBot),
	}
}

func checkBot(o *options) error {
	o.passOverMissingSeed()
	settings, setup, points := o.settings(), o.setup(), 100.0
	parse(o, "points", &points, fullGrade)
	limit := 15 * time.Second
	if o.format == gradescopeFormat {
		limit = 5 * time.Minute // half of what Gradescope allows by default
	}
	parse(o, "time-limit", &limit, duration)
	if limit < time.Second {
		o.fail(errors.New("--time-limit must be at least 1s"))
	}
	marking := o.rubric(settings)
	o.fail(settings.Validate())
	if o.err != nil {
		return o.err
	}
	if o.format == gradescopeFormat {
		fitted, warning, err := marking.Fit(o.ctx, settings)
		if marking = fitted; err != nil {
			return err
		} else if warning != "" {
			setup.Remark("", "%s", warning)
		}
	}
	report, err := tryBot(o, settings, setup, marking, limit)
	refusal, refused := errors.AsType[*contest.Refusal](err)
	if refused && refusal.Code == contest.MissingBot && o.format == gradescopeFormat {
		report, err = checkup.Unfit(o.Args().First(), settings.Rules, err), nil // a student must still get a result
	}
	switch {
	case err == nil && o.format == results.JSON:
		err = results.WriteJSON(o.out, report)
	case err == nil && o.format == gradescopeFormat:
		err = results.WriteJSON(o.out, report.Gradescope(marking, points))
	}
	if err == nil && !report.CanPlay {
		return cmdline.Exit{Status: cmdline.Failed}
	}
	return err
}

// tryBot prints the report as it goes, if it is for people.
func tryBot(o *options, s results.Settings, setup contest.Setup, marking rubric.Rubric,
	limit time.Duration) (*checkup.Report, error) {
	began := time.Now()
	spec, err := bots.Parse(o.Args().First(), "")
	if err != nil {
		return nil, &contest.Refusal{Code: contest.MissingBot, Err: err}
	}
	// A file goes by its path here, as every starter's default name is "bot".
	if info, err := os.Stat(spec.Path); err == nil && !info.IsDir() {
		spec.Name = cmp.Or(spec.Name, spec.Path)
	}
	notify := setup.Notify
	setup.Bots, setup.OnNotice = []bots.Spec{spec}, func(notice results.Notice) {
		if notice.Kind != results.Doubtful { // the report has that
			notify(notice)
		}
	}
	field, err := contest.Open(o.ctx, s, setup)
	if err != nil {
		return nil, err
	}
	// A tenth is kept for the ending. A compiler's first build may be slow, which is not the bot's doing.
	waiting := checkup.Options{Deadline: time.Now().Add(max(limit-limit/10-time.Since(began), limit/2))}
	if o.format != results.Table {
		return checkup.Check(o.ctx, field.Tournament, marking, waiting)
	}
	if err := o.out.Print(checkup.Heading(field.Entrants[0].Name, s.Rules)...); err != nil {
		return nil, err
	}
	waiting.Brief, waiting.Tell = true, func(step checkup.Step) error { return o.out.Print(step.Lines()...) }
	report, err := checkup.Check(o.ctx, field.Tournament, marking, waiting)
	if err != nil {
		return nil, err
	}
	var notes []string
	if field.Printed.Load() && report.CanPlay { // otherwise the failed step quotes them
		notes = append(notes, "The bot printed lines of its own: add --logs DIR to keep them in that folder.")
	}
	return report, o.out.Print(report.Ending(notes...)...)
}
