package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/rulebook"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/results"
)

const tomlFormat results.Format = "toml"

func rulesCommand() *cli.Command {
	return &cli.Command{
		Name: "rules", ArgsUsage: "[RULES] [--invent]",
		Usage: "list, explain or invent house rules",
		Description: `RULES is a rules file, or the name of an example. Every command that takes
--variant takes it with --rules.

Examples:
  pigarena rules
  pigarena rules swap
  # start from an example, or from nothing
  pigarena rules swap --format toml > ours.toml
  pigarena rules --invent > ours.toml`,
		Flags: slices.Concat(overrideFlags(), []cli.Flag{formatFlag(results.Table, results.JSON, tomlFormat),
			cmdline.Switch(general, "invent", "write a new rules file, under which skill shows"),
			cmdline.Text(general, "seed", "invent from `TEXT`", "128 random bits")}),
		Action: cmdline.Interruptible(action(explainRules)),
	}
}

func explainRules(o *options) error {
	switch {
	case o.Bool("invent"):
		return inventRules(o)
	case o.IsSet("seed"):
		return cmdline.Usagef("--seed is for --invent")
	case o.NArg() == 0 && (o.format == tomlFormat || slices.ContainsFunc(o.typed, isOverride)):
		return cmdline.Usagef(`say which rules, as in "pigarena rules swap"`)
	case o.NArg() == 0:
		rows := [][]string{{"Name", "Rules"}}
		for _, example := range rulebook.Examples() {
			rows = append(rows, []string{example.Name, example.About})
		}
		return printAs(o, rulebook.Examples(), terminal.Columns(rows, "ll", o.out.Width()))
	}
	rules := o.houseRules(o.Args().First())
	switch {
	case o.err != nil:
		return o.err
	case o.format == tomlFormat && slices.ContainsFunc(o.typed, isOverride):
		return cmdline.Usagef("--format toml writes the file as it is: edit it afterwards")
	case o.format == tomlFormat:
		_, err := io.WriteString(o.out, rules.House.Text())
		return err
	}
	explanation := rulebook.Explain(rules)
	if o.format == results.Table { // as the figures can take many seconds
		if err := o.out.Print(explanation.Lines(o.out.Width())...); err != nil {
			return err
		}
	}
	if err := explanation.Measure(o.ctx); err != nil {
		return err
	}
	return printAs(o, explanation, explanation.FigureLines())
}

func inventRules(o *options) error {
	if o.NArg() > 0 || o.format == results.JSON || slices.ContainsFunc(o.typed, isOverride) {
		return cmdline.Usagef("--invent writes a whole file, and takes only --seed: edit the file afterwards")
	}
	text, err := rulebook.Invent(o.ctx, o.seed())
	if err == nil {
		_, err = io.WriteString(o.out, text)
	}
	return err
}

func ruleFlags() []cli.Flag {
	return append([]cli.Flag{
		cmdline.Choice(ruleGroup, "variant", "`NAME` of the game", pig.Classic.String(),
			"classic", "two-dice", "big-pig", "hog"),
		cmdline.Text(ruleGroup, "rules", "play by house `RULES`: a file, or a name from \"pigarena rules\"", ""),
	}, overrideFlags()...)
}

// overrideFlags take the place of what a rules file says.
func overrideFlags() []cli.Flag {
	return []cli.Flag{
		cmdline.Text(ruleGroup, "target", "the `SCORE` that wins, from 2 to 10000", "100"),
		cmdline.Text(ruleGroup, "players", "`N` players at a table, from 2 to 6", "2"),
		cmdline.Switch(ruleGroup, "final-round", "once the target is banked, every other player gets one more turn"),
	}
}

func isOverride(flag string) bool { return cmdline.FindFlag(overrideFlags(), flag) != nil }

// rules reads the ruleFlags.
func (o *options) rules() pig.Rules {
	if o.IsSet("rules") && o.IsSet("variant") {
		o.fail(errors.New("--rules and --variant are both given: keep one"))
	} else if o.IsSet("rules") {
		return o.houseRules(o.path("rules"))
	}
	rules, variant := pig.Standard(), pig.Classic.String()
	o.refuseHouseVariant() // now the config's
	choose(o, "variant", &variant)
	o.fail(rules.Variant.UnmarshalText([]byte(variant)))
	return o.override(rules, "")
}

func (o *options) houseRules(source string) pig.Rules {
	rules, err := rulebook.Load(source)
	if o.fail(err); err != nil {
		return pig.Standard()
	}
	return o.override(rules, source)
}

// override returns the standard rules in place of any that are wrong, as the other flags are still read.
func (o *options) override(rules pig.Rules, source string) pig.Rules {
	parse(o, "target", &rules.Target, positive)
	parse(o, "players", &rules.Players, positive)
	if o.IsSet("final-round") {
		rules.FinalRound = o.Bool("final-round")
	}
	if err := rules.Validate(); err != nil {
		o.fail(rulebook.Blame(source, err))
		return pig.Standard()
	}
	return rules
}

func (o *options) refuseHouseVariant() {
	if name := strings.ToLower(o.String("variant")); rulebook.IsExample(name) {
		o.fail(fmt.Errorf("%s is no variant, but house rules: use --rules %[1]s", name))
	}
}
