package main

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

func verifyCommand(out *console) *cli.Command {
	return &cli.Command{
		Name:      "verify",
		Usage:     "check that a record's results follow from its seed and decisions",
		UsageText: "pigarena verify FILE [--commitment HEX] [--rerun [[NAME=]BOT...]]",
		Description: `Exits with 0 if all is well, 1 if not, and 3 if the tournament is unfinished.
It runs no bot unless --rerun is given, which runs the commands in the record.

Examples:
  pigarena verify final.db --commitment 9f2c...
  pigarena verify final.db --rerun --field class`,
		Flags: append(recordedBotFlags(),
			textFlag(general, "commitment", "check the seed against the `HEX` that was published beforehand", ""),
			switchFlag(general, "rerun", "also play the bots again, and report the first decision that differs"),
			formatFlag(leaderboardFormats...), hideSeedFlag()),
		Action: interruptible(func(c *cli.Context) error { return verify(newOptions(c), out) }),
	}
}

func commitmentHex(text string) (string, error) {
	if decoded, err := hex.DecodeString(text); err != nil || len(decoded) != len(results.Hash{}) {
		return "", errors.New(`write the 64 hexadecimal digits that "pigarena seed" printed`)
	}
	return strings.ToLower(text), nil
}

func verify(o *options, out *console) error {
	format, path, commitment := o.format(leaderboardFormats...), o.Args().First(), ""
	parse(o, "commitment", &commitment, commitmentHex)
	if !o.Bool("rerun") || o.NArg() == 0 {
		_, err := arguments(o.Context, "FILE")
		o.err = cmp.Or(o.err, err)
	}
	if o.err != nil {
		return o.err
	}
	board, header, err := audit(o, out, path, commitment)
	out.endProgress()
	if errors.Is(err, store.ErrDamaged) || errors.As(err, new(*arena.Discrepancy)) {
		return exit{exitFailed, fmt.Errorf("NOT VERIFIED: %w", err)}
	} else if err != nil {
		return err
	}
	if err := present(out, board, format, o.reveal(header)); err != nil {
		return err
	}
	verdict := describeVerdict(board, commitment != "", o.Bool("rerun"))
	if format == results.Table {
		err = out.print(append([]string{""}, verdict...)...)
	} else {
		out.say("%s", strings.Join(verdict, " "))
	}
	if err == nil && board.Partial {
		return exit{status: exitUndecided}
	}
	return err
}

func audit(o *options, out *console, path, commitment string) (*results.Leaderboard, store.Header, error) {
	file, err := openFile(path)
	if err != nil {
		return nil, store.Header{}, err
	}
	r, header, ctx := &record{File: file}, file.Header(), o.Context.Context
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
	board, err := arena.Verify(ctx, r, header.Digest != "", out.progress)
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
	t, err := o.stored(path, r)
	if err != nil {
		return nil, header, err
	}
	// A record from somebody else must not choose what its bots may read.
	if len(t.header.AllowRead) > 0 && !o.IsSet("allow-read") {
		out.warn("the tournament let its bots read " + listNames(t.header.AllowRead) + "; give --allow-read if they need that now")
	}
	s, err := reopenBots(o, out, t, o.botOptions(path), everyBot)
	if err != nil {
		return nil, header, err
	}
	defer s.close()
	if err := s.eachChanged(o, t, everyBot, func(name, how string) error {
		if how != changed {
			return usagef("cannot rerun: the bot %s %s; say where it is now with NAME=BOT or --field", name, how)
		}
		out.warn(name + " " + how)
		return nil
	}); err != nil {
		return nil, header, err
	}
	return board, header, s.Rerun(ctx, r)
}

func describeVerdict(board *results.Leaderboard, committed, rerun bool) []string {
	var games, exact int64
	for _, match := range board.Matches {
		if games += int64(match.Games); match.Exact {
			exact++
		}
	}
	facts := humanize.Comma(games) + " games"
	if exact > 0 && games == 0 {
		facts = humanize.Comma(exact) + " exact pairings"
	} else if exact > 0 {
		facts += ", " + humanize.Comma(exact) + " exact pairings"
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
