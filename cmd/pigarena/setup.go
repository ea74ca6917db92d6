package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/cluster"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/present"
	"github.com/pigarena/pigarena/cmd/internal/textfile"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

// The flags that say which bots to run, and how.

// setup reads them, for the bots that the words name.
func (o *options) setup(words ...string) contest.Setup {
	s := contest.Setup{
		Bots: o.specs("", words), Fields: o.StringSlice("field"), AllowRead: o.StringSlice("allow-read"),
		Logs: o.path("logs"), Key: o.path("key"), KeyDir: o.configDir, Events: present.Events(o.out),
		Cleanup: func(remove func()) { o.cleanups = append(o.cleanups, remove) },
	}
	choose(o, "sandbox", &s.Sandbox)
	parse(o, "workers", &s.Workers, between(1, arena.MaxWorkers))
	for _, name := range []string{"seed-file", "config", "gradebook", "feedback", "hub-file", "hub-creds"} {
		s.Secrets = append(s.Secrets, o.String(name))
	}
	return s
}

// specs reads bots whose paths start at dir.
func (o *options) specs(dir string, texts []string) []bots.Spec {
	if len(texts) > results.MaxBots {
		o.fail(fmt.Errorf("%d bots are too many: the limit is %d", len(texts), results.MaxBots))
		return nil
	}
	specs := make([]bots.Spec, len(texts))
	for i, text := range texts {
		var err error
		specs[i], err = bots.Parse(text, dir)
		o.fail(err)
	}
	return specs
}

func isHouseBot(name string) bool {
	_, err := bots.House(name)
	return err == nil
}

// hub returns nil if there is none. Of the two lines that the hub prints, it takes the user's.
func (o *options) hub(user string) *cluster.Hub {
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
	hub := &cluster.Hub{Credentials: o.path("hub-creds"), CA: o.path("hub-ca"), Say: func(message string) { o.out.Tell(message) }}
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

// record opens the command's FILE, unless a flag was wrong.
func (o *options) record() (*contest.Record, error) {
	if o.err != nil {
		return nil, o.err
	}
	return contest.OpenRecord(o.Args().First())
}

// reveal lets --hide-seed override the record. A seed that was hidden stays so
// without it, as showing it cannot be undone.
func (o *options) reveal(header store.Header) store.Header {
	if o.IsSet("hide-seed") {
		header.HideSeed = o.Bool("hide-seed")
	}
	return header
}
