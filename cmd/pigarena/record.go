package main

// The commands that take up a record.

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/cluster"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/present"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

func showCommand() *cli.Command {
	return &cli.Command{
		Name:      "show",
		Usage:     "print a recorded tournament's leaderboard",
		ArgsUsage: "FILE",
		Description: `It works while the tournament is still running, and runs no bot.

Examples:
  pigarena show final.db
  # for the course's web page, while the seed is still a secret
  pigarena show final.db --format markdown --hide-seed`,
		Flags:  []cli.Flag{formatFlag(leaderboardFormats...), hideSeedFlag()},
		Action: action(show),
	}
}

func show(o *options) error {
	format := o.format()
	r, err := o.record()
	if err != nil {
		return err
	}
	defer r.Close()
	return present.Leaderboard(o.out, r.Board, format, o.reveal(r.Header))
}

// record opens the command's FILE, unless a flag was wrong.
func (o *options) record() (*contest.Record, error) {
	if o.err != nil {
		return nil, o.err
	}
	return contest.OpenRecord(o.Args().First())
}

// reveal lets --hide-seed override the record. A seed that was hidden stays so
// without it, as showing it cannot be undone.
func (o *options) reveal(header store.Header) store.Header {
	if o.IsSet("hide-seed") {
		header.HideSeed = o.Bool("hide-seed")
	}
	return header
}

func resumeCommand() *cli.Command {
	return &cli.Command{
		Name:      "resume",
		Usage:     "finish an interrupted tournament",
		ArgsUsage: "FILE [[NAME=]BOT...]",
		Description: `It runs the commands in the record, so resume only records that you trust.
Give a BOT or --field only for bots that have moved; their content must be unchanged.

Examples:
  pigarena resume final.db
  # the bots are now in another folder
  pigarena resume final.db --field moved/class`,
		Flags:  append(append(recordedBotFlags(), hubFlags()...), formatFlag(leaderboardFormats...), hideSeedFlag()),
		Action: botAction(resume),
	}
}

func resume(o *options) error {
	format, path, setup := o.format(), o.Args().First(), o.setup(o.Args().Tail()...)
	setup.Hub = o.hub(cluster.OrganiserUser)
	if o.err != nil {
		return o.err
	}
	result, err := contest.Resume(o.ctx, path, setup)
	switch {
	case err != nil:
		return err
	case result.Path == "":
		o.out.Say("%s is already finished.", path)
	default:
		o.out.Say("Recorded in %s", path)
	}
	return present.Leaderboard(o.out, result.Board, format, o.reveal(result.Header))
}

func verifyCommand() *cli.Command {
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
		Action: botAction(verify),
	}
}

func commitmentHex(text string) (string, error) {
	if decoded, err := hex.DecodeString(text); err != nil || len(decoded) != len(results.Hash{}) {
		return "", errors.New(`write the 64 hexadecimal digits that "pigarena seed" printed`)
	}
	return strings.ToLower(text), nil
}

func verify(o *options) error {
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
	if err := present.Leaderboard(o.out, r.Board, format, o.reveal(r.Header)); err != nil {
		return err
	}
	verdict := present.Verdict(r.Board, check.Commitment != "", check.Rerun)
	if format == results.Table {
		err = o.out.Print(append([]string{""}, verdict...)...)
	} else {
		o.out.Say("%s", strings.Join(verdict, " "))
	}
	if err == nil && r.Board.Partial {
		return cmdline.Exit{Status: cmdline.Undecided}
	}
	return err
}
