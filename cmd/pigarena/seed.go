package main

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/results"
)

func seedCommand() *cli.Command {
	return &cli.Command{
		Name: "seed", ArgsUsage: "[--out FILE]",
		Usage: "make a secret seed, and a commitment to publish before the deadline",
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
	path, seed := o.path("out"), contest.NewSeed()
	if o.err != nil {
		return o.err
	}
	made := struct {
		Seed       string `json:"seed,omitempty"`
		Commitment string `json:"commitment"`
	}{seed, results.Commitment(seed)}
	if path != "" {
		const advice = "may hold a seed that you need: choose another name"
		if err := createFile(path, []byte(seed+"\n"), 0o600, advice); err != nil {
			return err
		}
		made.Seed = ""
	}
	if o.format != results.JSON {
		o.out.Say("Keep the seed secret until every bot is in. Publish the commitment now.")
	}
	shown := cmp.Or(made.Seed, "saved in "+path)
	return printAs(o, made, []string{"Seed:       " + shown, "Commitment: " + made.Commitment})
}
