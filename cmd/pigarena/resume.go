package main

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/results/store"
)

func resumeCommand(out *console) *cli.Command {
	return &cli.Command{
		Name:      "resume",
		Usage:     "finish an interrupted tournament",
		UsageText: "pigarena resume FILE [[NAME=]BOT...]",
		Description: `It runs the commands in the record, so resume only records that you trust.
Give a BOT or --field only for bots that have moved; their content must be unchanged.

Example:
  pigarena resume final.db`,
		Flags:  append(append(recordedBotFlags(), hubFlags()...), formatFlag(leaderboardFormats...), hideSeedFlag()),
		Action: interruptible(func(c *cli.Context) error { return resume(newOptions(c), out) }),
	}
}

func resume(o *options, out *console) error {
	format, path := o.format(leaderboardFormats...), o.Args().First()
	if o.NArg() == 0 || o.err != nil {
		_, err := arguments(o.Context, "FILE")
		return cmp.Or(o.err, err)
	}
	r, err := openRecord(path)
	if err != nil {
		return err
	}
	r.close()
	header := o.reveal(r.Header())
	if header.Digest != "" {
		out.say("%s is already finished.", path)
		return present(out, r.board, format, header)
	}
	t, err := o.stored(path, r)
	if err != nil {
		return err
	}
	writer, err := store.Resume(path)
	if err != nil {
		return err
	}
	defer func() { _ = writer.Close() }() // play has reported any error
	s, err := reopenBots(o, out, t, o.asRecorded(t), everyBot)
	if err != nil {
		return err
	}
	defer func() { s.close() }() // censor adds to it
	if err := s.eachChanged(o, t, everyBot, func(name, how string) error {
		return usagef(`cannot resume: the bot %s %s; restore it, or start anew and keep the other matches with "pigarena run --reuse %s"`, name, how, path)
	}); err != nil {
		return err
	}
	s.censor(out, t.key, t.keyPath)
	board, err := s.play(o, out, writer, path)
	if err != nil {
		return err
	}
	return present(out, board, format, header)
}
