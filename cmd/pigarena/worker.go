package main

import (
	"cmp"
	"errors"
	"runtime"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/cluster"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/alias"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/results"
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
		Action: cmdline.Interruptible(action(out, runWorker)),
	}
}

func runWorker(o *options, out *terminal.Console) error {
	hub, options := o.hub(out, cluster.WorkerUser), o.botOptions()
	if hub == nil {
		o.fail(errors.New("a worker needs --hub TOKEN, with the worker's token that pigarena-hub printed"))
	}
	if options.Warn = out.Warn; !o.IsSet("sandbox") {
		options.Sandbox = bots.SandboxRequire
	}
	asked := o.workers()
	if o.err != nil {
		return o.err
	}
	slots, err := withinFileLimit(out, asked, pig.Standard())
	if err != nil {
		return err
	}
	if asked == 0 {
		slots = min(cmp.Or(slots, arena.MaxWorkers), runtime.GOMAXPROCS(0))
	}
	defer bots.AdoptOrphans()()
	return refusal(cluster.Worker{
		Hub: *hub, Slots: slots, Options: options, AllowCommands: o.Bool("allow-commands"),
		Discreet: func(l arena.Launcher) arena.Launcher { return alias.Discreet(l, func(*results.Fault) {}) },
	}.Run(o.Context.Context))
}
