// Command pigarena-hub is the NATS JetStream server through which "pigarena run
// --hub" reaches its workers. It is a program of its own, so that pigarena
// carries only the client.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/cmd/internal/hub"
	"github.com/pigarena/pigarena/results"
)

func main() { os.Exit(execute(os.Args)) }

func execute(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	status := 2 // until the flags have been read
	app := &cli.App{
		Name:      "pigarena-hub",
		Usage:     "let machines share a Pig tournament",
		UsageText: "pigarena-hub [--listen ADDR] [--dir DIR]",
		Description: `Prints a token for the organiser and one for the workers. With the same DIR they
stay the same, and work in the queue survives a restart.

Example:
  pigarena-hub --listen :4222
  pigarena worker --hub WORKER-TOKEN                   on each machine
  pigarena run --field class --hub ORGANISER-TOKEN`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "listen", Usage: "listen on `ADDR`; :4222 opens the hub to the network", DefaultText: "as last time, or a free port on 127.0.0.1"},
			&cli.StringFlag{Name: "dir", Usage: "keep the certificate, the passwords and the queue in `DIR`", Value: "pigarena-hub-data"},
		},
		HideHelpCommand: true,
		OnUsageError:    func(_ *cli.Context, err error, _ bool) error { return fmt.Errorf("%w: see pigarena-hub --help", err) },
		Action: func(c *cli.Context) error {
			if c.NArg() > 0 {
				return fmt.Errorf("there is no argument such as %q: write %s", c.Args().First(), c.App.UsageText)
			}
			running, err := hub.Start(c.String("listen"), c.String("dir"))
			if err != nil {
				return err
			}
			defer running.Close()
			status = 1
			if _, err := fmt.Printf("organiser %s\nworker %s\n", running.Organiser.Encode(), running.Worker.Encode()); err != nil {
				return err
			}
			fmt.Fprintf(os.Stderr, "Listening at %s. Whoever has the organiser's token can run code on the workers. Ctrl-C stops the hub.\n", running.Worker.Address)
			<-ctx.Done()
			return ctx.Err()
		},
	}
	switch err := app.Run(args); {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		return 130
	default:
		fmt.Fprintln(os.Stderr, "pigarena-hub:", results.Printable(err.Error()))
		return status
	}
}
