package main

import (
	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/results"
)

func seedCommand() *cli.Command {
	return &cli.Command{
		Name:      "seed",
		Usage:     "make a secret seed, and a commitment to publish before the deadline",
		ArgsUsage: "[--out FILE]",
		Description: `Examples:
  # publish the commitment that this prints
  pigarena seed --out seed.txt
  # after the deadline
  pigarena run --field class --seed-file seed.txt --out final.db
  pigarena verify final.db --commitment HEX`,
		Flags: []cli.Flag{
			cmdline.Text(general, "out", "save the seed in a new `FILE`, and print only the commitment", ""),
			formatFlag(results.Table, results.JSON),
		},
		Action: action(makeSeed),
	}
}

func makeSeed(o *options) error {
	format, path := o.format(), o.path("out")
	if o.err != nil {
		return o.err
	}
	var made struct {
		Seed       string `json:"seed,omitempty"`
		Commitment string `json:"commitment"`
	}
	made.Seed = contest.NewSeed()
	made.Commitment = results.Commitment(made.Seed)
	shown := made.Seed
	if path != "" {
		const advice = "may hold a seed that you need: choose another name"
		if err := createFile(path, []byte(made.Seed+"\n"), 0o600, advice); err != nil {
			return err
		}
		made.Seed, shown = "", "saved in "+path
	}
	if format == results.JSON {
		return results.WriteJSON(o.out, made)
	}
	o.out.Say("Keep the seed secret until every bot is in. Publish the commitment now.")
	return o.out.Print("Seed:       "+shown, "Commitment: "+made.Commitment)
}
