package main

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/present"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

func verifyCommand(out *terminal.Console) *cli.Command {
	return &cli.Command{
		Name:      "verify",
		Usage:     "check that a record's results follow from its seed and decisions",
		ArgsUsage: "FILE [[NAME=]BOT...] [--rerun] [--commitment HEX]",
		Description: `Exits with 0 if all is well, 1 if not, 2 if the command or FILE cannot be used,
and 3 if the tournament is unfinished.
It runs no bot unless --rerun is given, which runs the commands in the record.
Give a BOT or --field only for bots that have moved.

Examples:
  pigarena verify final.db
  # is the seed the one that was promised?
  pigarena verify final.db --commitment HEX
  # do the bots still make the recorded decisions?
  pigarena verify final.db --rerun --field class`,
		Flags: append(recordedBotFlags(),
			cmdline.Text(general, "commitment", "check the seed against the `HEX` that was published beforehand", ""),
			cmdline.Switch(general, "rerun", "also play the bots again, and report the first decision that differs"),
			formatFlag(leaderboardFormats...), hideSeedFlag()),
		Action: botAction(out, verify),
	}
}

func commitmentHex(text string) (string, error) {
	if decoded, err := hex.DecodeString(text); err != nil || len(decoded) != len(results.Hash{}) {
		return "", errors.New(`write the 64 hexadecimal digits that "pigarena seed" printed`)
	}
	return strings.ToLower(text), nil
}

func verify(o *options, out *terminal.Console) error {
	format, check := o.format(), contest.Check{Rerun: o.Bool("rerun")}
	parse(o, "commitment", &check.Commitment, commitmentHex)
	if _, err := commitmentHex(o.Args().Get(1)); err == nil {
		o.fail(fmt.Errorf("to check the seed against a commitment, write --commitment %s", o.Args().Get(1)))
	} else if o.NArg() > 1 && !o.Bool("rerun") {
		o.fail(fmt.Errorf("verify does not expect %q: it takes one record, and bots only with --rerun", o.Args().Get(1)))
	}
	check.Setup = o.setup(o.Args().Tail()...)
	if o.err != nil {
		return o.err
	}
	r, err := contest.Verify(o.ctx, o.Args().First(), check)
	if errors.Is(err, store.ErrDamaged) || errors.As(err, new(*arena.Discrepancy)) {
		return cmdline.Exit{Status: cmdline.Failed, Cause: fmt.Errorf("NOT VERIFIED: %w", err)}
	} else if err != nil {
		return err
	}
	if err := present.Leaderboard(out, r.Board, format, o.reveal(r.Header)); err != nil {
		return err
	}
	verdict := present.Verdict(r.Board, check.Commitment != "", check.Rerun)
	if format == results.Table {
		err = out.Print(append([]string{""}, verdict...)...)
	} else {
		out.Say("%s", strings.Join(verdict, " "))
	}
	if err == nil && r.Board.Partial {
		return cmdline.Exit{Status: cmdline.Undecided}
	}
	return err
}
