package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/public"
	"github.com/pigarena/pigarena/cmd/internal/web"
	"github.com/pigarena/pigarena/cmd/internal/web/kit"
)

// pageCommands show a tournament in a browser.
func pageCommands() []*cli.Command {
	return []*cli.Command{{
		Name: "report", ArgsUsage: "FILE [--out PAGE.html]",
		Usage: "write a tournament as one web page, which works offline",
		Description: `It runs no bot.

Examples:
  pigarena report final.db --out final.html
  pigarena report final.db --out public.html --hide-strategies --hide-output`,
		Flags: append(privacyFlags(),
			cmdline.Text(general, "out", "write the page to `FILE`", "the record's name, with .html")),
		Action: cmdline.Interruptible(action(report)),
	}, {
		Name: "serve", ArgsUsage: "[FILE] [--listen ADDR] [--bot BOT]",
		Usage: "show a tournament live in a browser, and offer Pig to play",
		Description: `The page follows a run that is still writing FILE. The game is at /play.

Examples:
  # just play
  pigarena serve
  # play against your own bot
  pigarena serve --bot mybot.py
  # let the room watch
  pigarena serve final.db --listen :8080`,
		Flags: slices.Concat(privacyFlags(), limitFlags(), processFlags(), []cli.Flag{
			listenFlag(),
			cmdline.Text(general, "rules", "offer these house `RULES`, besides the record's and the examples", ""),
			cmdline.List(general, "bot", "offer this `BOT` as an opponent"),
			cmdline.List(general, "field", "offer each bot in `DIR` as an opponent"),
		}),
		Action: botAction(serve),
	}}
}

func privacyFlags() []cli.Flag {
	const group = "For publishing"
	return []cli.Flag{
		hideSeedFlag(), keyFlag(),
		cmdline.Text(group, "title", "head the page with `TEXT`", "the rules"),
		cmdline.Switch(group, "hide-strategies", "leave out the hold maps, the advice and the replays"),
		cmdline.Switch(group, "hide-output", "leave out whatever bots and compilers printed"),
		cmdline.Switch(group, "anonymous", "show pseudonyms, and no output, even if the record has names"),
	}
}

func report(o *options) error {
	source, setup := o.Args().First(), o.setup()
	path := cmp.Or(o.path("out"), strings.TrimSuffix(source, filepath.Ext(source))+".html")
	o.fail(checkReplaceable(path))
	r, err := o.record()
	if err != nil {
		return err
	}
	t, err := o.privacy(setup).Tournament(r)
	if err != nil {
		return err
	}
	page, err := web.Report(o.ctx, t, o.String("title"), o.out.Progress)
	if err != nil {
		return err
	}
	if err := makeFolder(filepath.Dir(path), "the report"); err != nil {
		return err
	}
	if err := os.WriteFile(path, page, 0o644); errors.Is(err, fs.ErrPermission) {
		return unwritable(err)
	} else if err != nil {
		return err
	}
	o.out.Say("Wrote %s", path)
	return nil
}

// checkReplaceable lets a report replace only an earlier report.
func checkReplaceable(path string) error {
	if info, err := os.Stat(path); err != nil || (!info.IsDir() && info.Size() == 0) {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	start, _ := io.ReadAll(io.LimitReader(file, 256)) // what cannot be read is no report
	_ = file.Close()
	if !bytes.Contains(start, []byte(web.Generator)) {
		return fmt.Errorf("%s already exists, and is no report: choose another --out", path)
	}
	return nil
}

// privacy reads the privacyFlags.
func (o *options) privacy(setup contest.Setup) public.Privacy {
	p := public.Privacy{HideStrategies: o.Bool("hide-strategies"), HideOutput: o.Bool("hide-output")}
	if o.IsSet("hide-seed") {
		p.HideSeed = new(o.Bool("hide-seed"))
	}
	if o.Bool("anonymous") {
		p.Pseudonyms = setup.Pseudonyms()
	}
	return p
}

const defaultAddress = "127.0.0.1:8080"

func listenFlag() cli.Flag {
	return cmdline.Text(general, "listen", "listen on `ADDR`; :8080 opens the server to the network", defaultAddress)
}

// listen takes any free port if the default one is in use.
func (o *options) listen(guard *kit.Guard) (_ net.Listener, url string, _ error) {
	address := cmdline.Address(cmp.Or(o.String("listen"), defaultAddress))
	listener, url, err := guard.Listen(address)
	if errors.Is(err, syscall.EADDRINUSE) && !o.IsSet("listen") {
		listener, url, err = guard.Listen("127.0.0.1:0")
	}
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, "", cmdline.Usagef("cannot listen on %q: another program is using that port; "+
			"give --listen another, or leave it out", address)
	} else if err != nil {
		return nil, "", cmdline.Usagef("cannot listen on %q: %w; give --listen a free address, such as %s",
			address, err, defaultAddress)
	}
	return listener, url, nil
}

func serve(o *options) (err error) {
	path, settings, setup := o.Args().First(), o.settings(), o.setup(o.StringSlice("bot")...)
	if o.err != nil {
		return o.err
	}
	privacy := o.privacy(setup)
	server := web.Server{Title: o.String("title"), Rules: []pig.Rules{settings.Rules}, Limits: settings.Limits,
		IdleGame: 15 * time.Minute}
	if o.NArg() == 1 {
		first, err := contest.AwaitRecord(o.ctx, path)
		if err != nil {
			return err
		}
		first.Close()
		if o.Bool("anonymous") && !first.Finished() && !first.Anonymous() {
			setup.Remark("", "a run plays its tables in order of name, which a watcher could follow; "+
				"only run --anonymous hides that")
		}
		server.Load, server.Rules = privacy.Follow(first), append(server.Rules, first.Board.Rules)
	}
	opponents, err := contest.OpenOpponents(o.ctx, settings, setup, path)
	if err == nil {
		server.Bots, err = privacy.Opponents(opponents)
	}
	if err != nil {
		return err
	}
	listener, url, err := o.listen(&server.Guard)
	if err != nil {
		return err
	}
	if err := o.out.Print("Serving at " + url); err != nil {
		return errors.Join(err, listener.Close())
	}
	o.out.Say("Play at %splay. Ctrl-C stops the server.", url)
	return cmp.Or(server.Serve(o.ctx, listener), context.Cause(o.ctx))
}
