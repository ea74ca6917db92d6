package main

import (
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/arena/cluster"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
)

func workerCommand(out *terminal.Console) *cli.Command {
	return &cli.Command{
		Name:      "worker",
		Usage:     `play batches for "pigarena run --hub" on another machine`,
		ArgsUsage: "--hub TOKEN",
		Description: `It works until it is stopped, and may come and go at any time.

Examples:
  pigarena worker --hub TOKEN
  # with the token out of the process list, and four batches at once
  pigarena worker --hub-file worker.token --workers 4`,
		Flags: slices.Concat(hubFlags(), sandboxFlags(bots.SandboxRequire), []cli.Flag{
			cmdline.Text(general, "workers", "play `N` batches at once", "one for each core"),
			cmdline.Switch(limitGroup, "allow-commands", "let organisers run cmd: bots here, unconfined"),
		}),
		Action: botAction(out, runWorker),
	}
}

func runWorker(o *options, _ *terminal.Console) error {
	setup := o.setup()
	if setup.Hub = o.hub(cluster.WorkerUser); setup.Hub == nil {
		o.fail(errors.New("a worker needs --hub TOKEN, with the worker's token that pigarena-hub printed"))
	}
	if o.err != nil {
		return o.err
	}
	return contest.Work(o.ctx, setup, o.Bool("allow-commands"))
}
