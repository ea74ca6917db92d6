package main

import (
	"cmp"
	"context"
	"errors"
	"net"
	"slices"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/cmd/internal/web"
)

const (
	defaultAddress = "127.0.0.1:8080"
	idleGame       = 15 * time.Minute
)

func serveCommand(out *terminal.Console) *cli.Command {
	return &cli.Command{
		Name:      "serve",
		Usage:     "show a tournament live in a browser, and offer Pig to play",
		ArgsUsage: "[FILE] [--listen ADDR] [--bot BOT]",
		Description: `The page follows a run that is still writing FILE. The game is at /play.

Examples:
  # just play
  pigarena serve
  # play against your own bot
  pigarena serve --bot mybot.py
  # let the room watch
  pigarena serve final.db --listen :8080`,
		Flags: slices.Concat(privacyFlags(), limitFlags(), processFlags(), []cli.Flag{
			cmdline.Text(general, "listen", "listen on `ADDR`; :8080 opens the server to the network", defaultAddress),
			cmdline.List(general, "bot", "offer this `BOT` as an opponent"),
			cmdline.List(general, "field", "offer each bot in `DIR` as an opponent"),
		}),
		Action: botAction(out, serve),
	}
}

func serve(o *options, out *terminal.Console) error {
	path, settings, setup := o.Args().First(), o.settings(), o.setup(o.StringSlice("bot")...)
	if o.err != nil {
		return o.err
	}
	field, err := contest.Open(o.ctx, settings, setup, path)
	if err != nil {
		return err
	}
	server := web.Server{Bots: field.Entrants, Limits: settings.Limits, IdleGame: idleGame}
	if o.NArg() == 1 {
		if server.Load, err = o.follow(path, setup); err != nil {
			return err
		}
	}
	listener, url, err := o.listen(&server)
	if err != nil {
		return err
	}
	if err := out.Print("Serving at " + url); err != nil {
		return errors.Join(err, listener.Close())
	}
	out.Say("Play at %splay. Ctrl-C stops the server.", url)
	return cmp.Or(server.Serve(o.ctx, listener), context.Cause(o.ctx))
}

// follow returns a function that reads the record as it then stands.
func (o *options) follow(path string, setup contest.Setup) (func() (web.Tournament, error), error) {
	first, err := contest.AwaitRecord(o.ctx, path)
	if err != nil {
		return nil, err
	}
	first.Close()
	t, err := o.published(first, setup)
	return func() (now web.Tournament, err error) {
		now = t
		now.Record, err = first.Latest()
		return now, err
	}, err
}

func (o *options) listen(server *web.Server) (net.Listener, string, error) {
	address := cmdline.Address(cmp.Or(o.String("listen"), defaultAddress))
	listener, url, err := server.Listen(address)
	switch taken := errors.Is(err, syscall.EADDRINUSE); {
	case taken && !o.IsSet("listen"):
		return server.Listen("127.0.0.1:0")
	case taken:
		err = cmdline.Usagef("cannot listen on %q: another program is using that port; give --listen another, or leave it out", address)
	case err != nil:
		err = cmdline.Usagef("cannot listen on %q: %w; give --listen a free address, such as %s", address, err, defaultAddress)
	}
	return listener, url, err
}
