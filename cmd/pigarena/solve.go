package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/present"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/results"
)

func solveCommand(out *terminal.Console) *cli.Command {
	return &cli.Command{
		Name:      "solve",
		Usage:     "compute optimal play for two players",
		ArgsUsage: "[--at SCORE,OPPONENT,TURN_TOTAL]",
		Description: `Examples:
  # a map of when to hold
  pigarena solve
  # one position
  pigarena solve --at 41,49,27
  # every position
  pigarena solve --format csv > policy.csv`,
		Flags: append(ruleFlags(), formatFlag(results.Table, results.JSON, results.CSV),
			cmdline.Text(general, "at", "answer for one `POSITION`: your score, the opponent's and the turn total", "")),
		Action: cmdline.Interruptible(action(out, solve)),
	}
}

func solve(o *options, out *terminal.Console) error {
	rules, format := o.rules(), o.format()
	var at *solver.Spot
	parse(o, "at", &at, func(text string) (*solver.Spot, error) { return parseSpot(text, rules.Target) })
	if err := solver.Covers(rules); err != nil {
		o.fail(fmt.Errorf(`%w: for other rules, compare strategies by playing them with "pigarena run"`, err))
	}
	if o.err != nil {
		return o.err
	}
	return present.Solution(o.ctx, out, format, rules, at)
}

func parseSpot(text string, target int) (*solver.Spot, error) {
	var numbers []int
	for part := range strings.SplitSeq(text, ",") {
		n, err := strconv.Atoi(strings.TrimSpace(part))
		if err != nil || n < 0 || n > pig.MaxTarget {
			numbers = nil
			break
		}
		numbers = append(numbers, n)
	}
	if len(numbers) != 3 {
		return nil, errors.New("write your score, the opponent's and the turn total, as in 41,49,27")
	}
	if max(numbers[0], numbers[1]) >= target {
		return nil, fmt.Errorf("that game is over: both scores must be below the target of %d", target)
	}
	return &solver.Spot{Score: numbers[0], Opponent: numbers[1], TurnTotal: numbers[2]}, nil
}
