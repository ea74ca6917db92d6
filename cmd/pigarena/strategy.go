package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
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
			cmdline.Text(general, "against", "the opponent, a pure `BOT`", "optimal"),
			cmdline.Text(general, "games", "sample `N` games of a bot that is not pure", "10000")),
		Action: botAction(coachBot),
	}, {
		Name: "solve", ArgsUsage: "[--at SCORE,OPPONENT,TURN_TOTAL]",
		Usage: "compute optimal play for two players",
		Description: `Examples:
  # a map of when to hold
  pigarena solve
  # one position
  pigarena solve --at 41,49,27
  # every position
  pigarena solve --format csv > policy.csv`,
		Flags: append(ruleFlags(), formatFlag(results.Table, results.JSON, results.CSV), cmdline.Text(general, "at",
			"answer for one `POSITION`: your score, the opponent's and the turn total", "")),
		Action: cmdline.Interruptible(action(solve)),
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
	settings, against := o.settings(), cmp.Or(o.String("against"), "optimal")
	setup, dir := o.setup(o.Args().First()), ""
	if !o.wasTyped("against") {
		dir = o.configDir
	}
	setup.Bots = append(setup.Bots, o.specs(dir, []string{against})...)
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
	rules := o.rules()
	var at *solver.Spot
	parse(o, "at", &at, func(text string) (*solver.Spot, error) { return parseSpot(text, rules) })
	if err := solver.Covers(rules); err != nil {
		o.fail(fmt.Errorf(`%w: for other rules, compare strategies by playing them with "pigarena run"`, err))
	}
	if o.err != nil {
		return o.err
	}
	return present.Solution(o.ctx, o.out, o.format, rules, at)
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
