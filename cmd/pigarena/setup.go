package main

import (
	"errors"
	"fmt"

	"golang.org/x/text/unicode/norm"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/present"
	"github.com/pigarena/pigarena/results"
)

// The flags that say what to play, which bots play it, and how they run.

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

func (o *options) rules() pig.Rules {
	rules, variant := pig.Standard(), pig.Classic.String()
	choose(o, "variant", &variant)
	o.fail(rules.Variant.UnmarshalText([]byte(variant)))
	parse(o, "target", &rules.Target, positive)
	parse(o, "players", &rules.Players, positive)
	rules.FinalRound = o.Bool("final-round")
	o.fail(rules.Validate())
	return rules
}

// settings reads the playFlags.
func (o *options) settings() results.Settings {
	s := results.NewSettings(o.rules(), o.seed())
	parse(o, "start-timeout", &s.Limits.StartTimeout, duration)
	parse(o, "move-timeout", &s.Limits.MoveTimeout, duration)
	parse(o, "move-average", &s.Limits.MoveAverage, duration)
	parse(o, "max-faults", &s.Limits.MaxFaults, positive)
	parse(o, "memory", &s.Limits.Memory, size)
	return s
}

func (o *options) seed() string {
	switch {
	case o.IsSet("seed") && o.IsSet("seed-file"):
		o.fail(errors.New("--seed and --seed-file are both given: keep one"))
	case o.IsSet("seed"):
		return norm.NFC.String(o.String("seed")) // so that seeds which look alike are alike
	case o.IsSet("seed-file"):
		seed, err := contest.ReadSeed(o.path("seed-file"))
		o.fail(err)
		return norm.NFC.String(seed)
	}
	return contest.NewSeed()
}
