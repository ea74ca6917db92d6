package main

import (
	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/cmd/internal/present"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
)

func showCommand(out *terminal.Console) *cli.Command {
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
		Action: action(out, show),
	}
}

func show(o *options, out *terminal.Console) error {
	format := o.format()
	r, err := o.record()
	if err != nil {
		return err
	}
	defer r.Close()
	return present.Leaderboard(out, r.Board, format, o.reveal(r.Header))
}
