package main

import (
	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/arena/cluster"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/present"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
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
		Action: botAction(out, resume),
	}
}

func resume(o *options, out *terminal.Console) error {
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
		out.Say("%s is already finished.", path)
	default:
		out.Say("Recorded in %s", path)
	}
	return present.Leaderboard(out, result.Board, format, o.reveal(result.Header))
}
