package main

import (
	"cmp"
	"io"
	"os"
	"sync/atomic"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/checkup"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/rubric"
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
	settings, format, points := o.settings(), o.format(), 100.0
	parse(o, "points", &points, fullGrade)
	marking := o.rubric(settings.Rules)
	if o.fail(settings.Validate()); o.err != nil {
		return o.err
	}
	var report *checkup.Report
	spec, err := bots.Parse(o.Args().First(), "")
	switch wrong := cmp.Or(err, missingBot([]bots.Spec{spec})); {
	case wrong == nil:
		if report, err = tryBot(o, out, settings, spec, marking, format == results.Table); err != nil {
			return err
		}
	case format == gradescopeFormat: // where a student must still get a result
		report = checkup.Unfit(o.Args().First(), settings.Rules, wrong)
	default:
		return cmdline.Usage(wrong)
	}
	switch format {
	case results.JSON:
		err = results.WriteJSON(out, report)
	case gradescopeFormat:
		err = results.WriteJSON(out, report.Gradescope(marking, points))
	}
	if err == nil && !report.CanPlay {
		return cmdline.Exit{Status: cmdline.Failed}
	}
	return err
}

// tryBot prints the report as it goes, if it is live.
func tryBot(o *options, out *terminal.Console, settings results.Settings, spec bots.Spec, marking rubric.Rubric, live bool) (*checkup.Report, error) {
	// A file goes by its path here, as every starter's default name is "bot".
	if info, err := os.Stat(spec.Path); err == nil && !info.IsDir() {
		spec.Name = cmp.Or(spec.Name, spec.Path)
	}
	var printed tripwire
	options := o.botOptions()
	options.Log = func(string) io.Writer { return &printed } // unless --logs takes its place
	s, err := openBots(o, out, settings, []bots.Spec{spec}, options)
	if err != nil {
		return nil, err
	}
	defer s.close()
	if !live {
		return checkup.Check(o.Context.Context, s.Tournament, marking, checkup.Options{})
	}
	say := func(lines []string) error {
		out.EndProgress()
		return out.Print(lines...)
	}
	if err := say(checkup.Heading(s.Entrants[0].Name, settings.Rules)); err != nil {
		return nil, err
	}
	report, err := checkup.Check(o.Context.Context, s.Tournament, marking, checkup.Options{
		Brief: true, Tell: func(step checkup.Step) error { return say(step.Lines()) },
	})
	if err != nil {
		return nil, err
	}
	var notes []string
	if printed.Load() && report.CanPlay { // otherwise the failed step quotes them
		notes = append(notes, "The bot printed lines of its own: add --logs DIR to keep them in that folder.")
	}
	return report, say(report.Ending(notes...))
}

// A tripwire notes that something was written to it.
type tripwire struct{ atomic.Bool }

func (w *tripwire) Write(p []byte) (int, error) {
	if len(p) > 0 {
		w.Store(true)
	}
	return len(p), nil
}
