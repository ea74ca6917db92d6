package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/arena/cluster"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/textfile"
)

func workerCommand() *cli.Command {
	return &cli.Command{
		Name: "worker", ArgsUsage: "--hub TOKEN",
		Usage: `play batches for "pigarena run --hub" on another machine`,
		Description: `It works until it is stopped, and may come and go at any time.

Examples:
  pigarena worker --hub TOKEN
  # with the token out of the process list, and four batches at once
  pigarena worker --hub-file worker.token --workers 4`,
		Flags: slices.Concat(hubFlags(), sandboxFlags(bots.SandboxRequire), []cli.Flag{
			cmdline.Text(general, "workers", "play `N` batches at once", "one for each core"),
			cmdline.Switch(limitGroup, "allow-commands", "let organisers run cmd: bots here, unconfined"),
		}),
		Action: botAction(runWorker),
	}
}

func runWorker(o *options) error {
	setup := o.setup()
	setup.Hub = o.hub(cluster.WorkerUser)
	if setup.Hub == nil {
		o.fail(errors.New("a worker needs --hub TOKEN, with the worker's token that pigarena-hub printed"))
	}
	if o.err != nil {
		return o.err
	}
	return contest.Work(o.ctx, setup, o.Bool("allow-commands"))
}

const hubVariable = "PIGARENA_HUB"

func hubFlags() []cli.Flag {
	const group = "Many machines"
	return []cli.Flag{
		cmdline.Text(group, "hub", "the `TOKEN` that pigarena-hub printed, or a NATS server's URL", "$"+hubVariable),
		cmdline.Text(group, "hub-file", "read the token from `FILE`, which keeps it out of the process list", ""),
		cmdline.Text(group, "hub-creds", "a NATS server's credentials `FILE`", ""),
		cmdline.Text(group, "hub-ca", "trust the certificates in `FILE` for a NATS server", ""),
	}
}

func (o *options) hasHub() bool {
	return o.IsSet("hub") || o.IsSet("hub-file") || os.Getenv(hubVariable) != ""
}

// hub returns nil if there is none. Of the two lines that the hub prints, it takes the user's.
func (o *options) hub(user string) *cluster.Hub {
	if !o.hasHub() {
		return nil
	}
	text := os.Getenv(hubVariable)
	if o.IsSet("hub") {
		text = o.String("hub")
	} else if path := o.path("hub-file"); path != "" {
		var err error
		text, err = textfile.Read(path, 16<<10)
		o.fail(err)
	}
	if o.IsSet("hub") && o.IsSet("hub-file") {
		o.fail(errors.New("--hub and --hub-file are both given: keep one"))
	}
	hub := &cluster.Hub{Credentials: o.path("hub-creds"), CA: o.path("hub-ca")}
	hub.Say = func(message string) { o.out.Tell(message) }
	for word := range strings.FieldsSeq(text) {
		if strings.Contains(word, "://") {
			hub.URL = word
		} else if strings.HasPrefix(word, cluster.TokenPrefix) && (hub.Token == nil || hub.Token.User != user) {
			token, err := cluster.ParseToken(word)
			o.fail(err)
			hub.Token = &token
		}
	}
	if hub.Token == nil && hub.URL == "" {
		o.fail(fmt.Errorf("the hub must be a token, which starts with %s, or a URL such as nats://host:4222",
			cluster.TokenPrefix))
	}
	return hub
}
