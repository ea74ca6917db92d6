package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/arena/cluster"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/host"
	"github.com/pigarena/pigarena/cmd/internal/host/site"
)

// hostCommands keep a contest, and take part in one.
func hostCommands() []*cli.Command {
	publicURL := func(byDefault string) cli.Flag {
		return cmdline.Text(general, "public-url", "the `URL` at which students reach the contest", byDefault)
	}
	return []*cli.Command{{
		Name: "host", ArgsUsage: "DIR [--listen ADDR] [--roster CSV] [--public-url URL]",
		Usage: "run a contest that students enter from a browser",
		Description: `DIR keeps the whole contest, and is made on first use. Its settings are on the
instructor's page, and in DIR/contest.toml.

Examples:
  pigarena host cs101
  # for the room
  pigarena host cs101 --listen :8080
  # behind a reverse proxy
  pigarena host cs101 --roster class.csv --public-url https://pig.example.edu`,
		Flags: slices.Concat(sandboxFlags(bots.SandboxRequire), hubFlags(), []cli.Flag{
			listenFlag(), publicURL("where it listens"),
			cmdline.Text(general, "roster", "give a private link to each student in `CSV`", "a class code"),
			cmdline.Text(general, "tls-cert", "speak HTTPS, with the certificate in `FILE`", ""),
			cmdline.Text(general, "tls-key", "the `FILE` of that certificate's key", ""),
			cmdline.Text(general, "workers", "try `N` bots at once", "one for each core"),
		}),
		Action: botAction(hostContest),
	}, {
		Name: "links", ArgsUsage: "DIR",
		Usage: "print each student's private link to a hosted contest, as CSV",
		Description: `Examples:
  pigarena links cs101 --out links.csv`,
		Flags: []cli.Flag{publicURL("where it was last hosted"),
			cmdline.Text(general, "out", "save the CSV in a new `FILE`", "print it")},
		Action: action(printLinks),
	}, {
		Name: "backup", ArgsUsage: "DIR FILE",
		Usage: "save a hosted contest in a zip, also while it runs",
		Description: `To restore it, unpack the zip into a new folder, and host that.

Examples:
  pigarena backup cs101 monday.zip`,
		Action: cmdline.Interruptible(action(backUp)),
	}, submitCommand()}
}

func hostContest(o *options) (err error) {
	dir, config := o.Args().First(), filepath.Join(o.Args().First(), host.ConfigFile)
	if _, err := os.Stat(config); err == nil {
		o.fail(o.loadConfig(config))
	}
	var public *url.URL
	parse(o, "public-url", &public, site.ParseURL)
	setup, roster, secure := o.setup(), o.path("roster"), o.tlsConfig()
	setup.Hub, setup.Secrets = o.hub(cluster.OrganiserUser), append(setup.Secrets, o.String("tls-key"))
	if setup.OnProgress = nil; dir == "" {
		o.fail(errors.New("the contest's folder is empty: give it a path"))
	}
	if o.err != nil {
		return o.err
	}
	s := &site.Site{URL: public, Events: setup.Events}
	s.Contest, err = host.Open(o.ctx, host.Options{Setup: setup, Dir: dir, Program: cmdline.Version(),
		ReadConfig: readContest})
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, s.Close()) }()
	if roster != "" {
		notes, err := s.LoadNewRoster(roster)
		if o.out.Tell(notes...); err != nil {
			return err
		}
	}
	listener, address, err := o.listen(&s.Guard)
	if err != nil {
		return err
	}
	if secure != nil {
		listener, address = tls.NewListener(listener, secure), strings.Replace(address, "http", "https", 1)
	}
	if s.URL == nil {
		s.URL, err = site.ParseURL(address)
	}
	if err == nil {
		err = announce(o, s, listener.Addr().(*net.TCPAddr))
	}
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	return cmp.Or(s.Serve(o.ctx, listener), context.Cause(o.ctx))
}

func announce(o *options, s *site.Site, bound *net.TCPAddr) error {
	address := s.URL.String()
	if err := s.SetURL(address); err != nil {
		return err
	}
	// Unwrapped, as a link must stay whole.
	_, err := fmt.Fprintf(o.out, "contest %s\ninstructor %s\n", address, host.LinkTo(address, s.Facts().InstructorLink))
	o.out.Say("Listening on %v. Keep the instructor's link to yourself. Ctrl-C stops it, and loses nothing.", bound)
	switch {
	case !bound.IP.IsLoopback() && s.URL.Scheme == "http":
		s.Events.Remark("tls-cert", "without HTTPS, whoever can watch the network can read links and code")
	case bound.IP.IsLoopback() && !o.IsSet("public-url"):
		o.out.Say("Only this machine can reach it: --listen :8080 opens it to the network.")
	}
	if err := s.Unconfined(); err != nil {
		s.Events.Remark("", "no entries are taken, as %v; "+
			"if you trust every student with your account, give --sandbox off", err)
	} else if strings.EqualFold(o.String("sandbox"), string(bots.SandboxOff)) {
		s.Events.Remark("", "the sandbox is off, so any student's bot can read and change the contest, and your files")
	}
	return err
}

// tlsConfig returns nil for plain HTTP.
func (o *options) tlsConfig() *tls.Config {
	if o.IsSet("tls-cert") != o.IsSet("tls-key") {
		o.fail(errors.New("HTTPS needs both --tls-cert and --tls-key"))
	} else if o.IsSet("tls-cert") {
		pair, err := tls.LoadX509KeyPair(o.path("tls-cert"), o.path("tls-key"))
		if err != nil {
			o.fail(fmt.Errorf("cannot use the certificate and its key, which must be PEM files: %w", err))
		}
		return &tls.Config{Certificates: []tls.Certificate{pair}}
	}
	return nil
}

func printLinks(o *options) error {
	path, address := o.path("out"), ""
	parse(o, "public-url", &address, func(text string) (string, error) {
		public, err := site.ParseURL(text)
		return fmt.Sprint(public), err
	})
	if o.err != nil {
		return o.err
	}
	rows, err := host.ReadLinks(o.ctx, o.Args().First(), address)
	if err != nil {
		return err
	} else if len(rows) == 1 {
		o.out.Say("There are no students yet: host it with --roster, or have them join by the class code.")
	}
	var table bytes.Buffer
	_ = csv.NewWriter(&table).WriteAll(rows) // a buffer cannot fail
	if path != "" {
		return createFile(path, table.Bytes(), 0o600, chooseAnother)
	}
	_, err = table.WriteTo(o.out)
	return err
}

func backUp(o *options) error {
	path := o.Args().Get(1)
	err := createFileWith(path, 0o600, chooseAnother,
		func(w io.Writer) error { return host.Backup(o.ctx, o.Args().First(), w) })
	if err == nil {
		o.out.Say("Saved in %s. It holds the seeds, the links and everybody's code, so keep it private.", path)
	}
	return err
}
