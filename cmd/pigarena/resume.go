package main

import (
	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/results/store"
)

func resumeCommand(out *terminal.Console) *cli.Command {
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
		Action: cmdline.Interruptible(action(out, resume)),
	}
}

func resume(o *options, out *terminal.Console) error {
	format, path := o.format(), o.Args().First()
	r, err := o.record()
	if err != nil {
		return err
	}
	r.close()
	header := o.reveal(r.Header())
	if header.Digest != "" {
		out.Say("%s is already finished.", path)
		return present(out, r.board, format, header)
	}
	t, err := o.stored(r)
	if err != nil {
		return err
	}
	writer, err := store.Resume(path)
	if err != nil {
		return err
	}
	defer func() { _ = writer.Close() }() // play has reported any error
	botOptions := o.asRecorded(t)
	remote := o.useHub(out, &botOptions)
	s, err := reopenBots(o, out, t, botOptions, everyBot)
	if err != nil {
		return err
	}
	defer s.close()
	if err := s.eachChanged(o, t, everyBot, func(name, how string) error {
		return cmdline.Usagef(`cannot resume: the bot %s %s; restore it, or start anew and keep the other matches with "pigarena run --reuse %s"`, name, how, path)
	}); err != nil {
		return err
	}
	defer s.censor(out, t.key, t.keyPath)()
	board, err := s.play(o.Context.Context, out, remote, writer, path)
	if err != nil {
		return err
	}
	return present(out, board, format, header)
}
