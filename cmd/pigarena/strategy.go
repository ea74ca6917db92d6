package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/coach"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/present"
	"github.com/pigarena/pigarena/cmd/internal/respond"
	"github.com/pigarena/pigarena/results"
)

// strategyCommands judge a strategy.
func strategyCommands() []*cli.Command {
	const testGroup = "The test"
	return []*cli.Command{{
		Name: "duel", ArgsUsage: "NEW OLD",
		Usage: "find out whether a new bot is stronger than an old one",
		Description: `The answer is exact for two pure bots. Otherwise they play until it is known.
Exits with 0 if NEW is stronger, 1 if it is not, and 3 if that is undecided.
A bot that cannot play gives 2. With --players, OLD takes all the other seats.

Examples:
  pigarena duel new.py old.py
  # is it at least no worse?
  pigarena duel new.py old.py --elo0 -2 --elo1 0`,
		Flags: append(verdictFlags(),
			cmdline.Text(testGroup, "elo0", "a gap of `N` Elo or less is not stronger", "0"),
			cmdline.Text(testGroup, "elo1", "a gap of `N` Elo or more is stronger", "elo0 + 2"),
			cmdline.Text(testGroup, "alpha", "the highest `CHANCE` of a wrong \"stronger\"", "0.05"),
			cmdline.Text(testGroup, "beta", "the highest `CHANCE` of a wrong \"not stronger\"", "0.05"),
			cmdline.Text(testGroup, "max-games", "give up, undecided, after `N` games", "1000000")),
		Action: botAction(duel),
	}, {
		Name: "coach", ArgsUsage: "BOT [--against BOT]",
		Usage: "show a bot's costliest mistakes",
		Description: `Each decision is compared with the best play against the opponent. The result is
exact for a pure bot, and sampled from games for any other.

Examples:
  pigarena coach mine.py
  pigarena coach mine.py --against hold:20`,
		Flags: append(verdictFlags(),
			cmdline.List(general, "against", "the one opponent, a pure `BOT`; by default optimal"),
			cmdline.Text(general, "games", "sample `N` games of a bot that is not pure", "10000")),
		Action: botAction(coachBot),
	}, {
		Name: "solve", ArgsUsage: "[--at SCORE,OPPONENT,TURN_TOTAL | --against BOT] [--out FILE]",
		Usage: "compute optimal play, or the best response to some bots, for two players",
		Description: `Examples:
  # a map of when to hold
  pigarena solve
  # one position
  pigarena solve --at 41,49,27
  # every position
  pigarena solve --format csv > policy.csv
  # the bot that does best against hold:20
  pigarena solve --against hold:20 --out best.py`,
		Flags: append(workbenchFlags(), formatFlag(results.Table, results.JSON, results.CSV),
			cmdline.Text(general, "at",
				"answer for one `POSITION`: your score, the opponent's and the turn total", ""),
			cmdline.List(general, "against", "find the one strategy that does best against each such `BOT`"),
			cmdline.Text(general, "out", "write the strategy as a Python bot, in a new `FILE`", "")),
		Action: botAction(solve),
	}}
}

func duel(o *options) error {
	settings, setup := o.settings(), o.setup(o.Args().Slice()...)
	settings.Games = 1_000_000
	parse(o, "max-games", &settings.Games, positive)
	test := arena.Hypotheses{Alpha: 0.05, Beta: 0.05}
	parse(o, "elo0", &test.Elo0, decimal)
	test.Elo1 = test.Elo0 + 2
	parse(o, "elo1", &test.Elo1, decimal)
	parse(o, "alpha", &test.Alpha, decimal)
	parse(o, "beta", &test.Beta, decimal)
	o.fail(test.Validate())
	if o.err != nil {
		return o.err
	}
	field, result, err := contest.Duel(o.ctx, settings, setup, test)
	if err != nil {
		return err
	}
	if o.Bool("hide-seed") {
		result.Seed = ""
	}
	answers := field.Entries[result.New].Answers()
	alike := answers != nil && field.Entries[result.New].Found != results.OnChance &&
		bytes.Equal(answers, field.Entries[result.Old].Answers())
	err = printAs(o, result, present.Duel(result, alike))
	if err != nil || result.Verdict == arena.Stronger {
		return err
	}
	statuses := map[arena.Verdict]int{arena.NotStronger: cmdline.Failed, arena.Undecided: cmdline.Undecided}
	return cmdline.Exit{Status: statuses[result.Verdict]}
}

func coachBot(o *options) error {
	settings, setup := o.settings(), o.setup(o.Args().First())
	setup.Bots = append(setup.Bots, o.opponents(pig.Standard(), "optimal")...)
	if len(setup.Bots) > 2 {
		o.fail(fmt.Errorf("the coach judges a bot against one opponent, not %d: coach it against each in turn, "+
			`or give them all to "pigarena solve"`, len(setup.Bots)-1))
	}
	settings.Games = 10_000
	parse(o, "games", &settings.Games, positive)
	if settings.Games > coach.MaxGames {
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
	return printAs(o, report, report.Lines())
}

func solve(o *options) error {
	settings, setup, out := o.workbenchSettings(usualGames), o.setup(), o.typedOut()
	rules := settings.Rules
	var at *solver.Spot
	parse(o, "at", &at, func(text string) (*solver.Spot, error) { return parseSpot(text, rules) })
	if err := solver.Covers(rules); err != nil {
		o.fail(fmt.Errorf(`%w: for other rules, compare strategies by playing them with "pigarena run"`, err))
	}
	if o.wasTyped("against") {
		setup.Against = o.opponents(rules)
	}
	if len(setup.Against) > 0 && (at != nil || o.format == results.CSV) {
		o.fail(errors.New("--at and --format csv are for optimal play: with --against, --out writes every choice"))
	}
	if out != "" && !strings.EqualFold(filepath.Ext(out), ".py") {
		o.fail(fmt.Errorf("the bot is written in Python, so --out must end in .py, not %.60q", filepath.Base(out)))
	}
	if o.fail(checkNewFile(out)); o.err != nil {
		return o.err
	}
	saveBot := func(title string, best func(solver.Spot) pig.Action) error {
		return o.saveWith(out, func(w io.Writer) error { return respond.WriteBot(w, title, rules, best) })
	}
	if len(setup.Against) == 0 {
		solution, err := solver.Optimal(o.ctx, rules)
		if err != nil {
			return err
		}
		return cmp.Or(saveBot("Optimal play.", solution.Best),
			present.Solution(o.ctx, o.out, o.format, rules, solution, at))
	}
	result, err := respond.Respond(o.ctx, settings, setup)
	if err != nil {
		return err
	}
	err = saveBot("The best play against "+contest.ListNames(result.Names())+".", result.Best())
	return cmp.Or(err, present.Response(o.out, o.format, result))
}

func parseSpot(text string, rules pig.Rules) (*solver.Spot, error) {
	var numbers []int
	for part := range strings.SplitSeq(text, ",") {
		if n, err := strconv.Atoi(strings.TrimSpace(part)); err == nil && n >= 0 && n <= pig.MaxTarget {
			numbers = append(numbers, n)
		}
	}
	if len(numbers) != 3 || strings.Count(text, ",") != 2 {
		return nil, errors.New("write your score, the opponent's and the turn total, as in 41,49,27")
	}
	if numbers[0] >= rules.Target || (numbers[1] >= rules.Target && !rules.FinalRound) {
		return nil, fmt.Errorf("that game is over: both scores must be below the target of %d", rules.Target)
	}
	return &solver.Spot{Score: numbers[0], Opponent: numbers[1], TurnTotal: numbers[2]}, nil
}
