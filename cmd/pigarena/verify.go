package main

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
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
		Action: cmdline.Interruptible(action(out, verify)),
	}
}

func commitmentHex(text string) (string, error) {
	if decoded, err := hex.DecodeString(text); err != nil || len(decoded) != len(results.Hash{}) {
		return "", errors.New(`write the 64 hexadecimal digits that "pigarena seed" printed`)
	}
	return strings.ToLower(text), nil
}

func verify(o *options, out *terminal.Console) error {
	format, path, commitment := o.format(), o.Args().First(), ""
	parse(o, "commitment", &commitment, commitmentHex)
	if _, err := commitmentHex(o.Args().Get(1)); err == nil {
		o.fail(fmt.Errorf("to check the seed against a commitment, write --commitment %s", o.Args().Get(1)))
	} else if o.NArg() > 1 && !o.Bool("rerun") {
		o.fail(fmt.Errorf("verify does not expect %q: it takes one record, and bots only with --rerun", o.Args().Get(1)))
	}
	if o.err != nil {
		return o.err
	}
	board, header, err := audit(o, out, path, commitment)
	out.EndProgress()
	if errors.Is(err, store.ErrDamaged) || errors.As(err, new(*arena.Discrepancy)) {
		return cmdline.Exit{Status: cmdline.Failed, Cause: fmt.Errorf("NOT VERIFIED: %w", err)}
	} else if err != nil {
		return err
	}
	if err := present(out, board, format, o.reveal(header)); err != nil {
		return err
	}
	verdict := describeVerdict(board, commitment != "", o.Bool("rerun"))
	if format == results.Table {
		err = out.Print(append([]string{""}, verdict...)...)
	} else {
		out.Say("%s", strings.Join(verdict, " "))
	}
	if err == nil && board.Partial {
		return cmdline.Exit{Status: cmdline.Undecided}
	}
	return err
}

func audit(o *options, out *terminal.Console, path, commitment string) (*results.Leaderboard, store.Header, error) {
	file, err := openFile(path)
	if err != nil {
		return nil, store.Header{}, err
	}
	r, header, ctx := &record{File: file, path: path}, file.Header(), o.Context.Context
	defer r.close()
	if actual := results.Commitment(header.Settings.Seed); commitment != "" && commitment != actual {
		return nil, header, &arena.Discrepancy{Problem: "the seed does not match that commitment: its own is " + actual}
	}
	if err := file.CheckDatabase(); err != nil {
		return nil, header, err
	}
	if r.facts, err = file.Record(); err != nil {
		return nil, header, err
	}
	board, err := arena.Verify(ctx, r, header.Digest != "", out.Progress)
	if err != nil {
		return nil, header, err
	}
	if err := file.Intact(board); err != nil {
		return nil, header, err
	}
	board.Partial = board.Partial || header.Digest == ""
	if !o.Bool("rerun") {
		return board, header, nil
	}
	t, err := o.stored(r)
	if err != nil {
		return nil, header, err
	}
	// A record from somebody else must not choose what its bots may read.
	if len(t.header.AllowRead) > 0 && !o.IsSet("allow-read") {
		out.Warn("the tournament let its bots read " + listNames(t.header.AllowRead) + "; give --allow-read if they need that now")
	}
	s, err := reopenBots(o, out, t, o.botOptions(path), everyBot)
	if err != nil {
		return nil, header, err
	}
	defer s.close()
	if err := s.eachChanged(o, t, everyBot, func(name, how string) error {
		if how != changed {
			return cmdline.Usagef("cannot rerun: the bot %s %s; say where it is now with NAME=BOT or --field", name, how)
		}
		out.Warn(name + " " + how)
		return nil
	}); err != nil {
		return nil, header, err
	}
	return board, header, s.Rerun(ctx, r)
}

func describeVerdict(board *results.Leaderboard, committed, rerun bool) []string {
	var games, exact int
	for _, match := range board.Matches {
		if games += match.Games; match.Exact {
			exact++
		}
	}
	facts := english.Plural(games, "game", "")
	if exact > 0 && games == 0 {
		facts = english.Plural(exact, "exact pairing", "")
	} else if exact > 0 {
		facts += ", " + english.Plural(exact, "exact pairing", "")
	}
	lines := []string{fmt.Sprintf("Verified: %s, the ratings and the digest follow from the seed and the decisions.", facts)}
	if board.Partial {
		lines = []string{fmt.Sprintf("UNFINISHED: the %s so far follow from the seed and the decisions, but the tournament has not ended.", facts)}
	}
	if committed {
		lines = append(lines, "The seed matches the commitment.")
	}
	if rerun {
		lines = append(lines, "Played again, every bot made the same decisions.")
	}
	return lines
}
