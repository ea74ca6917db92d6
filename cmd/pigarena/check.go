package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/arena/pig"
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

func fullGrade(text string) (float64, error) {
	points, err := decimal(text)
	if err != nil || points <= 0 || points > 1e6 {
		return 0, errors.New("write a number above 0, such as 20 or 12.5")
	}
	return points, nil
}

// rubric reads the config's [rubric], where a key that is left out keeps its default.
func (o *options) rubric(rules pig.Rules) rubric.Rubric {
	var config struct {
		Rubric rubric.Rubric `toml:"rubric"`
	}
	defaults := rubric.Default()
	config.Rubric, config.Rubric.Opponents = defaults, nil
	err := toml.NewDecoder(strings.NewReader(o.configText)).DisallowUnknownFields().Decode(&config)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		err = nil // the other keys have been checked already
		for _, miss := range unknown.Errors {
			if line, _ := miss.Position(); len(miss.Key()) > 1 {
				o.fail(fmt.Errorf("%s, line %d: the rubric has no key %q; it has plays, bonus, games and opponents, each with bot, weight, zero_at and full_at; "+
					"other settings go above [rubric]", o.String("config"), line, miss.Key()[len(miss.Key())-1]))
			}
		}
	}
	if err != nil {
		o.fail(explainTOML(o.String("config"), o.configText, err))
	}
	if config.Rubric.Opponents == nil {
		config.Rubric.Opponents = defaults.Opponents
	}
	o.fail(config.Rubric.Validate(rules))
	return config.Rubric
}
