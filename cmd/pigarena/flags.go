package main

// The flags that commands share, and what is read from them.

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"slices"

	"github.com/urfave/cli/v2"
	"golang.org/x/text/unicode/norm"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/present"
	"github.com/pigarena/pigarena/results"
)

// The headings of the help.
const (
	general    = ""
	ruleGroup  = "Rules"
	limitGroup = "Limits on bots"
)

// playFlags belong to every command that sets up games between bots.
func playFlags() []cli.Flag { return settingFlags(machineFlags()...) }

// settingFlags say what is played. Those for the machine keep their place in the help.
func settingFlags(forMachine ...cli.Flag) []cli.Flag {
	return slices.Concat(ruleFlags(), seedFlags(), forMachine, limitFlags(), []cli.Flag{
		configFlag(),
		cmdline.Text(general, "edition", "play as edition `N` does, 1 or 2", "2 if the seed starts with e2-, else 1"),
		cmdline.Text(limitGroup, "max-faults", "after `N` faults in a batch, a bot forfeits the rest of it",
			"no limit; 5 in edition 1"),
		cmdline.Text(limitGroup, "max-source", "a bot whose files together pass `SIZE` cannot play", "512MiB"),
	})
}

func configFlag() cli.Flag {
	return cmdline.Text(general, "config", "read settings from a TOML `FILE`; flags override it", "")
}

func seedFlags() []cli.Flag {
	return []cli.Flag{
		cmdline.Text(general, "seed", "derive all dice from `TEXT`", "128 random bits"),
		cmdline.Text(general, "seed-file", "read the seed from `FILE`, which keeps it out of the process list", ""),
	}
}

func limitFlags() []cli.Flag {
	return []cli.Flag{
		cmdline.Text(limitGroup, "start-timeout", "`TIME` for a bot to start and say ready", "10s"),
		cmdline.Text(limitGroup, "move-timeout", "`TIME` that a bot may go without replying", "1s"),
		cmdline.Text(limitGroup, "move-average", "`TIME` per decision that a bot may use over a batch", "20ms"),
		cmdline.Text(limitGroup, "memory", "`SIZE` of the memory that a confined bot may use", "512MiB"),
	}
}

// machineFlags belong to every command that runs many bots at once.
func machineFlags() []cli.Flag {
	byDefault := "up to four for each core"
	if runtime.GOOS == "linux" {
		byDefault = "one for each core"
	}
	return append(processFlags(), cmdline.Text(general, "workers", "play `N` batches at once", byDefault))
}

// processFlags belong to every command that runs the user's own bots.
func processFlags() []cli.Flag {
	return append(sandboxFlags(bots.SandboxAuto),
		cmdline.Text(general, "logs", "save each bot's stderr and stray output in `DIR`", ""))
}

func sandboxFlags(byDefault bots.Sandbox) []cli.Flag {
	return []cli.Flag{
		cmdline.Choice(limitGroup, "sandbox", "`MODE` of the sandbox that confines bots", byDefault,
			bots.SandboxAuto, bots.SandboxRequire, bots.SandboxOff),
		cmdline.List(limitGroup, "allow-read",
			"let confined bots read `PATH`, such as shared data or a virtual environment"),
	}
}

func formatFlag(formats ...results.Format) cli.Flag {
	return cmdline.Choice(general, "format", "print as `FORMAT`", formats[0], formats...)
}

// hideSeedFlag belongs to the commands that write or read a record.
func hideSeedFlag() cli.Flag {
	return cmdline.Switch(general, "hide-seed",
		"print only the seed's commitment; a seed that the run hid stays so until --hide-seed=false")
}

// verdictFlags belong to the commands that judge a bot, and keep no record.
func verdictFlags() []cli.Flag {
	return append(playFlags(), formatFlag(results.Table, results.JSON),
		cmdline.Switch(general, "hide-seed", "leave the seed out"))
}

var leaderboardFormats = []results.Format{results.Table, results.JSON, results.CSV, results.Markdown}

func keyFlag() cli.Flag {
	return cmdline.Text(general, "key", "the `FILE` that makes and resolves an anonymous tournament's pseudonyms",
		bots.KeyFile)
}

// recordedBotFlags belong to the commands that run the bots of a record.
func recordedBotFlags() []cli.Flag {
	return append(machineFlags(), keyFlag(),
		cmdline.List(general, "field", "look for the bots in `DIR`, by name, if they have moved"))
}

// setup reads how to run the bots that the words name.
func (o *options) setup(words ...string) contest.Setup {
	s := contest.Setup{
		Bots: o.specs("", words), Fields: o.StringSlice("field"), AllowRead: o.StringSlice("allow-read"),
		Logs: o.path("logs"), Key: o.path("key"), KeyDir: o.configDir, Events: present.Events(o.out), Cleanup: o.atExit,
	}
	choose(o, "sandbox", &s.Sandbox)
	parse(o, "workers", &s.Workers, between(1, arena.MaxWorkers))
	for _, name := range []string{"seed-file", "config", "gradebook", "feedback", "roster", "hub-file", "hub-creds"} {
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
		if many, _ := contest.Expand([]string{text}); err != nil && len(many) > 1 {
			err = fmt.Errorf(`%s is a range of bots, which only "pigarena run" and --against take: name one`, text)
		}
		o.fail(err)
	}
	return specs
}

// expand spells out the ranges among some bots.
func (o *options) expand(words []string) []string {
	expanded, err := contest.Expand(words)
	o.fail(err)
	return expanded
}

// opponents reads --against, with enough copies to fill a table. Without that flag it returns those given.
func (o *options) opponents(rules pig.Rules, byDefault ...string) []bots.Spec {
	words, dir := byDefault, ""
	if o.IsSet("against") {
		words = o.StringSlice("against")
	}
	if o.IsSet("against") && !o.wasTyped("against") {
		dir = o.configDir
	}
	return contest.FillSeats(o.specs(dir, o.expand(words)), rules.Players)
}

// isHouseBot also holds for a range of them.
func isHouseBot(word string) bool {
	names, _ := contest.Expand([]string{word})
	_, err := bots.House(cmp.Or(names...))
	return err == nil
}

// settings reads the settingFlags.
func (o *options) settings() results.Settings {
	s := results.NewSettings(o.rules(), o.seed())
	s = s.InEdition(cmp.Or(o.edition(), s.Edition))
	choose(o, "scoring", &s.Scoring)
	if least := s.LeastEdition(); o.edition() != 0 && o.edition() < least {
		o.fail(fmt.Errorf("edition %d does not have these rules, or this scoring for them: "+
			"leave out --edition, and they are played in edition %d", o.edition(), least))
	}
	s = s.InLeastEdition()
	parse(o, "start-timeout", &s.Limits.StartTimeout, duration)
	parse(o, "move-timeout", &s.Limits.MoveTimeout, duration)
	parse(o, "move-average", &s.Limits.MoveAverage, duration)
	parse(o, "max-faults", &s.Limits.MaxFaults, positive)
	parse(o, "memory", &s.Limits.Memory, size)
	parse(o, "max-source", &s.Limits.Source, size)
	if o.IsSet("max-source") && s.Limits.Source == 0 {
		o.fail(errors.New("max-source must be above 0: leave it out for no limit"))
	}
	return s
}

// edition returns 0 unless one was given.
func (o *options) edition() results.Edition {
	var number int
	parse(o, "edition", &number, between(int(results.FirstEdition), int(results.LatestEdition)))
	return results.Edition(number)
}

// passOverMissingSeed lets a student use the organiser's config, without the secret that it names.
func (o *options) passOverMissingSeed() {
	_, err := contest.ReadSeed(o.String("seed-file"))
	isKept := errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission)
	if o.lacksSeed = isKept && o.String("seed-file") != "" && !o.wasTyped("seed-file"); o.lacksSeed {
		o.out.Say("The contest's seed is not here, so these games have dice of their own.")
	}
}

func (o *options) seed() string {
	switch {
	case o.IsSet("seed") && o.IsSet("seed-file"):
		o.fail(errors.New("--seed and --seed-file are both given: keep one"))
	case o.IsSet("seed"):
		return norm.NFC.String(o.String("seed")) // so that seeds which look alike are alike
	case o.IsSet("seed-file") && !o.lacksSeed:
		seed, err := contest.ReadSeed(o.path("seed-file"))
		o.fail(err)
		return norm.NFC.String(seed)
	}
	return contest.NewSeed()
}
