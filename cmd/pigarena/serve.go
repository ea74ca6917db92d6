package main

import (
	"cmp"
	"context"
	"errors"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/cmd/internal/web"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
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
		Action: cmdline.Interruptible(action(out, serve)),
	}
}

func serve(o *options, out *terminal.Console) error {
	path, settings := o.Args().First(), o.settings()
	specs := append(o.specs(o.StringSlice("bot")...), o.fieldSpecs()...)
	if o.fail(cmp.Or(settings.Validate(), missingBot(specs))); o.err != nil {
		return o.err
	}
	server := web.Server{Limits: settings.Limits, IdleGame: idleGame}
	if o.NArg() == 1 {
		var err error
		if server.Load, err = o.loader(out, path); err != nil {
			return err
		}
	}
	s, err := openBots(o, out, settings, specs, o.botOptions(path))
	if err != nil {
		return err
	}
	defer s.close()
	out.EndProgress()
	listener, url, err := o.listen(&server)
	if err != nil {
		return err
	}
	server.Bots = s.Entrants
	if err := out.Print("Serving at " + url); err != nil {
		return errors.Join(err, listener.Close())
	}
	out.Say("Play at %splay. Ctrl-C stops the server.", url)
	return cmp.Or(server.Serve(o.Context.Context, listener), context.Cause(o.Context.Context))
}

// loader holds the record open only while reading, so that the run can end with a file that stands alone.
func (o *options) loader(out *terminal.Console, path string) (func() (web.Tournament, error), error) {
	// A run that was started a moment ago may still be building its bots.
	for range 30 {
		if _, err := os.Stat(path); err == nil || o.Err() != nil {
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	first, err := openRecord(path)
	if err != nil {
		return nil, err
	}
	first.close()
	privacy, err := o.privacy(out, first.facts)
	return func() (web.Tournament, error) {
		r, err := openRecord(path)
		if err != nil {
			return web.Tournament{}, err
		}
		r.close()
		if r.facts.Settings.Seed != first.facts.Settings.Seed || !r.Header().Created.Equal(first.Header().Created) {
			return web.Tournament{}, errors.New("the record has been replaced by another")
		}
		t := o.webTournament(r, privacy)
		t.Archive = closedRecord{path, r.facts}
		return t, nil
	}, err
}

// A closedRecord opens its file for each question.
type closedRecord struct {
	path  string
	facts *results.Record
}

func (r closedRecord) Record() (*results.Record, error) { return r.facts, nil }

func (r closedRecord) Batches(table []string, firstDeal int) ([]results.Batch, error) {
	file, err := store.Open(r.path)
	if err != nil {
		return nil, err
	}
	batches, err := file.Batches(table, firstDeal)
	return batches, cmp.Or(err, file.Close())
}

// listen also tells the server which names are its own.
func (o *options) listen(server *web.Server) (net.Listener, string, error) {
	address := cmdline.Address(cmp.Or(o.String("listen"), defaultAddress))
	listener, err := net.Listen("tcp", address)
	if errors.Is(err, syscall.EADDRINUSE) && !o.IsSet("listen") {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, "", cmdline.Usagef("cannot listen on %q: another program is using that port; give --listen another, or leave it out", address)
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		err = failed.Err // without the address again
	}
	if err != nil {
		return nil, "", cmdline.Usagef("cannot listen on %q: %w; give --listen a free address, such as %s", address, err, defaultAddress)
	}
	host, _, _ := net.SplitHostPort(address) // Listen has read it
	bound := listener.Addr().(*net.TCPAddr)
	if machine, err := os.Hostname(); err == nil && !bound.IP.IsLoopback() {
		if server.Hosts = []string{strings.ToLower(machine), strings.ToLower(machine) + ".local"}; bound.IP.IsUnspecified() {
			host = machine
		}
	}
	server.Hosts = append(server.Hosts, strings.ToLower(host))
	return listener, "http://" + net.JoinHostPort(cmp.Or(host, "localhost"), strconv.Itoa(bound.Port)) + "/", nil
}
