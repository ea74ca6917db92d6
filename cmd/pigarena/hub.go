package main

// Running a tournament's bots on a hub's workers.

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/arena/cluster"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/alias"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/cmd/internal/textfile"
)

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

// hub returns nil if there is none. Of the two lines that the hub prints, it takes the user's.
func (o *options) hub(out *terminal.Console, user string) *cluster.Hub {
	text := os.Getenv(hubVariable)
	if o.IsSet("hub") {
		text = o.String("hub")
	} else if path := o.path("hub-file"); path != "" {
		var err error
		text, err = textfile.Read(path, 16<<10)
		o.fail(err)
	} else if text == "" {
		return nil
	}
	if o.IsSet("hub") && o.IsSet("hub-file") {
		o.fail(errors.New("--hub and --hub-file are both given: keep one"))
	}
	hub := &cluster.Hub{Credentials: o.path("hub-creds"), CA: o.path("hub-ca"), Say: func(message string) { out.Say("%s", message) }}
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
		o.fail(fmt.Errorf("the hub must be a token, which starts with %s, or a URL such as nats://host:4222", cluster.TokenPrefix))
	}
	return hub
}

// A remote is the hub that a tournament is to be played through.
type remote struct {
	cluster.Hub
	confined bool
}

// useHub returns nil, and leaves the options alone, for a run on this machine.
func (o *options) useHub(out *terminal.Console, options *bots.Options) *remote {
	hub := o.hub(out, cluster.OrganiserUser)
	if hub == nil {
		return nil
	}
	if len(options.AllowRead) > 0 {
		out.Warn("--allow-read is not sent to the workers: each has a flag of its own")
	}
	options.ListOnly = true
	return &remote{*hub, options.Sandbox == bots.SandboxRequire}
}

// join offers the stable's bots to the workers. recordPath is empty if there is no record.
func (r *remote) join(ctx context.Context, out *terminal.Console, s *stable, recordPath string) (*cluster.Organiser, error) {
	t := cluster.Tournament{Identity: rand.Text(), Confined: r.confined, Bots: map[string]cluster.Bot{}, Activity: watchWorkers(out)}
	if recordPath != "" {
		host, _ := os.Hostname()
		absolute, _ := filepath.Abs(recordPath) // without them, the seed still tells most tournaments apart
		t.Identity = strings.Join([]string{host, absolute, s.Settings.Seed}, "\x00")
	}
	for i, entrant := range s.Entrants {
		t.Bots[entrant.Name] = cluster.Bot{Source: s.sources[i], Discreet: entrant.Source.Spec == alias.Hidden}
	}
	return cluster.Organise(ctx, r.Hub, t)
}

func refusal(err error) error {
	if errors.Is(err, cluster.ErrRefused) {
		return cmdline.Usage(err)
	}
	return err
}

// watchWorkers puts the workers on the bar, and writes a line when their number changes or, with no bar, now and then.
func watchWorkers(out *terminal.Console) func(cluster.Activity) {
	workers, said := -1, time.Time{}
	return func(a cluster.Activity) {
		games := english.Plural(int(a.GamesPerSecond), "game", "")
		text := fmt.Sprintf("Workers: %d, with %s; %s a second", a.Workers, english.Plural(a.Slots, "slot", ""), games)
		out.Annotate(fmt.Sprintf(", %s, %s/s", english.Plural(a.Workers, "worker", ""), games))
		if a.Workers == 0 {
			text = `There are no workers. Waiting for one: start "pigarena worker --hub TOKEN" with the worker's token.`
		}
		if a.Workers != workers || (!out.ShowsProgress() && time.Since(said) > time.Minute) {
			workers, said = a.Workers, time.Now()
			out.Say("%s", text)
		}
	}
}
