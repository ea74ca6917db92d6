// Command pigarena-hub is the NATS JetStream server through which "pigarena run --hub" reaches its workers. It is a
// program of its own, so that pigarena carries only the client.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/hub"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
)

const defaultDir = "pigarena-hub-data"

func main() {
	out := terminal.New(os.Stdout, os.Stderr)
	os.Exit(cmdline.New(&cli.App{
		Name:      "pigarena-hub",
		Usage:     "let machines share a Pig tournament",
		ArgsUsage: "[--listen ADDR] [--dir DIR]",
		Description: `It prints two tokens: the organiser's is for "pigarena run --hub", and the
worker's for "pigarena worker --hub" on each machine. With the same DIR they stay
the same, and work in the queue survives a restart.

Examples:
  # for this machine alone
  pigarena-hub
  # for the network, with the tokens in a file for --hub-file
  pigarena-hub --listen :4222 > tokens.txt`,
		Flags: []cli.Flag{
			cmdline.Text("", "listen", "listen on `ADDR`; :4222 opens the hub to the network",
				"as last time, or a free port on 127.0.0.1"),
			cmdline.Text("", "dir", "keep the certificate, the passwords and the queue in `DIR`", defaultDir),
		},
		Action: cmdline.Interruptible(func(c *cli.Context) error { return serve(c, out) }),
	}, out, nil).Execute(os.Args[1:]))
}

func serve(c *cli.Context, out *terminal.Console) error {
	if c.IsSet("dir") && c.String("dir") == "" {
		return cmdline.Usagef("--dir is empty: give it a path")
	}
	running, err := hub.Start(cmdline.Address(c.String("listen")), cmp.Or(c.String("dir"), defaultDir))
	switch {
	case errors.Is(err, hub.ErrAddress):
		return cmdline.Usagef("%v; give --listen a free address, such as 127.0.0.1:4222", err)
	case errors.Is(err, hub.ErrFolderInUse):
		return cmdline.Usagef("%v: stop it, or give another --dir", err)
	case err != nil:
		return cmdline.Usage(err)
	}
	defer running.Close()
	_, err = fmt.Fprintf(out, "organiser %s\nworker %s\n", running.Organiser.Encode(), running.Worker.Encode())
	if err != nil {
		return err
	}
	out.Say("Listening at %s. Whoever has the organiser's token can run code on the workers. Ctrl-C stops the hub.",
		running.Worker.Address)
	<-c.Done()
	return context.Cause(c.Context)
}
