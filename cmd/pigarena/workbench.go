package main

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"
	"golang.org/x/text/unicode/norm"

	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/describe"
	"github.com/pigarena/pigarena/cmd/internal/export"
	"github.com/pigarena/pigarena/cmd/internal/present"
	"github.com/pigarena/pigarena/cmd/internal/train"
	"github.com/pigarena/pigarena/cmd/internal/tune"
	"github.com/pigarena/pigarena/results"
)

// workbenchCommands improve a strategy, or give its figures.
func workbenchCommands() []*cli.Command {
	format := formatFlag(results.Table, results.JSON)
	against := func() cli.Flag { return cmdline.List(general, "against", "play each such `BOT`; by default hard") }
	return []*cli.Command{{
		Name: "tune", ArgsUsage: "BOT --param NAME=LOW..HIGH[:STEP] [--against BOT] [--out FILE]",
		Usage: "search for the best values of constants in a bot's source",
		Description: `A constant is a name that is set to a plain number outside any function, as in
HOLD_AT = 20. The source is never changed: each candidate is a copy.

Examples:
  pigarena tune mine.py --param HOLD_AT=15..30 --against optimal
  # two at once, and keep the winner
  pigarena tune mine.py --param BASE=10..30 --param PACE=0..1:0.05 --out tuned.py`,
		Flags: append(workbenchFlags(), format, against(),
			cmdline.List(general, "param", "try a constant over a `RANGE`, written NAME=LOW..HIGH[:STEP]"),
			cmdline.Text(general, "budget", "try at most `N` candidates", "300"),
			cmdline.Text(general, "games", "play `N` games against each opponent, where there is no exact score",
				"10000"),
			cmdline.Text(limitGroup, "time-budget", "`TIME` that each candidate may use", "5m"),
			cmdline.Text(general, "out", "write the best version to a new `FILE`, or folder", "")),
		Action: botAction(tuneBot),
	}, {
		Name: "describe", ArgsUsage: "BOT",
		Usage: "tabulate a bot's turns, its games against itself and where it holds",
		Description: `The figures are exact for a bot that neither remembers nor is random, as far as
the rules allow, and otherwise come from games.

Examples:
  pigarena describe hold:20
  pigarena describe mine.py --rules swap --format json`,
		Flags: append(workbenchFlags(), format,
			cmdline.Text(general, "games", "play `N` games for what cannot be computed", "10000")),
		Action: botAction(describeBot),
	}, {
		Name: "train", ArgsUsage: "BOT [--against BOT] [--keep DIR]",
		Usage: "play one process of a learning bot for many games, and print its learning curve",
		Description: `The bot finds DIR in the environment variable PIGARENA_KEEP, and may write there.
When its input ends, it has the start timeout to save what it has learnt.

Examples:
  pigarena train learner --against hold:20 --keep learner/memory`,
		Flags: append(workbenchFlags(), format, against(),
			cmdline.Text(general, "keep", "let the bot write in `DIR`, which is made if need be", ""),
			cmdline.Text(general, "games", "play `N` games in all", "20000"),
			cmdline.Text(general, "curve-points", "give the curve `N` points", "20")),
		Action: botAction(trainBot),
	}, {
		Name: "export", ArgsUsage: "FILE [--each game|turn|decision]",
		Usage: "write a record's games, turns or decisions as rows of data",
		Description: `It runs no bot.

Examples:
  pigarena export final.db --out games.csv
  pigarena export final.db --each decision --bot ada --format jsonl`,
		Flags: []cli.Flag{
			cmdline.Choice(general, "each", "write a row for each `UNIT`", export.Game,
				export.Game, export.Turn, export.Decision),
			cmdline.List(general, "bot", "keep only the games, turns or decisions of each such `NAME`"),
			cmdline.List(general, "against", "keep only those against each such `NAME`"),
			cmdline.Text(general, "out", "write to a new `FILE`", "stdout"),
			formatFlag(results.CSV, export.JSONLines, results.JSON),
		},
		Action: cmdline.Interruptible(action(exportRows)),
	}}
}

// workbenchFlags belong to the commands that the first edition did not have.
func workbenchFlags() []cli.Flag {
	return slices.DeleteFunc(playFlags(), func(f cli.Flag) bool { return f.Names()[0] == "edition" })
}

// These are the defaults of --games.
const usualGames, trainingGames = 10_000, 20_000

func (o *options) workbenchSettings(games int) results.Settings {
	s := o.settings().InEdition(results.LatestEdition)
	s.Games = games
	parse(o, "games", &s.Games, positive)
	o.fail(s.Validate())
	return s
}

func tuneBot(o *options) error {
	c := tune.Config{Settings: o.workbenchSettings(usualGames), Setup: o.setup(o.Args().First()), Budget: 300}
	if out := o.typedOut(); out != "" {
		c.Out = filepath.Clean(out) // a folder may be typed with a slash at its end
	}
	c.Against, c.Settings.Limits.Budget = o.opponents(c.Settings.Rules, "hard"), 5*time.Minute
	parse(o, "budget", &c.Budget, between(1, tune.MaxBudget))
	parse(o, "time-budget", &c.Settings.Limits.Budget, duration)
	for _, text := range o.StringSlice("param") {
		param, err := tune.ParseParam(text)
		if c.Params = append(c.Params, param); err != nil {
			o.fail(fmt.Errorf("--param cannot be %.60q: %w", text, err))
		}
	}
	if len(c.Params) > tune.MaxParams {
		o.fail(fmt.Errorf("%d constants are too many for one search: the limit is %d", len(c.Params), tune.MaxParams))
	}
	if o.fail(checkNewFile(c.Out)); o.err != nil {
		return o.err
	}
	result, err := tune.Tune(o.ctx, c)
	if err != nil {
		return err
	}
	if c.Out != "" { // first, as the reader of stdout may be gone
		if err = result.Save(c.Out); err == nil {
			o.out.Say("Saved in %s", c.Out)
		}
	}
	return cmp.Or(printAs(o, result, present.Tuning(result, o.out.Width())), err)
}

func describeBot(o *options) error {
	settings, setup := o.workbenchSettings(usualGames), o.setup(o.Args().First())
	parse(o, "games", &settings.Games, between(1, describe.MaxGames))
	if o.err != nil {
		return o.err
	}
	description, err := describe.Describe(o.ctx, settings, setup)
	if err != nil {
		return err
	}
	return printAs(o, description, present.Description(description, o.out.Width()))
}

func trainBot(o *options) error {
	c := train.Config{Settings: o.workbenchSettings(trainingGames), Setup: o.setup(o.Args().First()), Points: 20}
	c.Against, c.Keep = o.opponents(c.Settings.Rules, "hard"), o.path("keep")
	parse(o, "curve-points", &c.Points, between(1, train.MaxPoints))
	if o.err != nil {
		return o.err
	}
	result, err := train.Train(o.ctx, c)
	if result == nil {
		return err
	}
	return cmp.Or(err, printAs(o, result, present.Training(result, o.out.Width())))
}

func exportRows(o *options) error {
	q, out := export.Query{Each: export.Game, Format: results.CSV}, o.path("out")
	choose(o, "each", &q.Each)
	switch ending := strings.ToLower(strings.TrimPrefix(filepath.Ext(out), ".")); {
	case out == "-":
		out = ""
	case slices.Contains([]string{"xlsx", "xls", "ods", "tsv", "parquet"}, ending):
		o.fail(fmt.Errorf("export writes no .%s: end --out in .csv, .jsonl or .json", ending))
	case slices.Contains(o.choices("format"), ending):
		q.Format = results.Format(ending)
	}
	choose(o, "format", &q.Format)
	o.fail(checkNewFile(out))
	r, err := o.record()
	if err != nil {
		return err
	}
	for flag, names := range map[string]*[]string{"bot": &q.Bots, "against": &q.Against} {
		for _, name := range o.StringSlice(flag) {
			if *names = append(*names, norm.NFC.String(name)); r.Facts.Entry(norm.NFC.String(name)) == nil {
				return unknownBot(r, name)
			}
		}
	}
	rows, err := export.New(r, q, present.Events(o.out))
	if err != nil {
		return err
	} else if out == "" {
		return rows.Write(o.ctx, o.out, o.out.Progress)
	}
	return o.saveWith(out, func(w io.Writer) error { return rows.Write(o.ctx, w, o.out.Progress) })
}
