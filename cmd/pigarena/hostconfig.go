package main

// A hosted contest's config is read as flags, like any other, but again at each change.

import (
	"cmp"
	"errors"
	"flag"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/host"
	"github.com/pigarena/pigarena/cmd/internal/rulebook"
	"github.com/pigarena/pigarena/results"
)

// contestFlags are on no command line.
func contestFlags() []cli.Flag {
	flags := runCommand().Flags
	for name := range strings.FieldsSeq(`title final-rules ladder-games points late-penalty
		max-upload max-storage max-tries cpu-time`) {
		flags = append(flags, cmdline.Text(general, name, "", ""))
	}
	return flags
}

func readContest(path string) (host.Config, error) {
	flags, set := contestFlags(), flag.NewFlagSet("", flag.ContinueOnError)
	for _, f := range flags {
		_ = f.Apply(set) // only a default from the environment could fail
	}
	o := &options{Context: cli.NewContext(nil, set, nil)}
	o.Command = &cli.Command{Flags: flags}
	if err := o.loadConfig(path); err != nil {
		return host.Config{}, err
	}
	c := host.DefaultConfig(o.runSettings())
	if c.Deadline, c.Landmarks = o.deadline(), o.bots; !o.IsSet("scoring") {
		c.Settings.Scoring = ""
	}
	parse(o, "title", &c.Title, title)
	parse(o, "ladder-games", &c.LadderGames, between(2, 10_000))
	parse(o, "points", &c.Points, fullGrade)
	parse(o, "late-penalty", &c.LatePenalty, percentage)
	parse(o, "max-upload", &c.Quota.Upload, within(size, 1<<10, 32<<20, "1KiB to 32MiB"))
	parse(o, "max-storage", &c.Quota.Storage, within(size, 64<<10, 1<<40, "64KiB to 1TiB"))
	parse(o, "max-tries", &c.Quota.Tries, between(1, 3600))
	parse(o, "cpu-time", &c.Quota.CPU, within(duration, time.Second, time.Hour, "1s to 1h"))
	final := c.Settings
	if source := o.path("final-rules"); source != "" {
		rules, err := rulebook.Load(source)
		if o.fail(err); err == nil {
			o.fail(rulebook.Blame(source, rules.Validate()))
			c.FinalRules, final.Rules = &rules, rules
		}
	}
	if !o.IsSet("seed") && !o.IsSet("seed-file") {
		c.Settings.Seed = ""
	}
	c.Written = map[string]string{}
	for _, name := range cmdline.FlagNames(flags) {
		if o.IsSet(name) {
			c.Written[name] = o.String(name)
		}
	}
	for _, name := range []string{"rules", "final-rules"} {
		if o.IsSet(name) && !isExample(name, o.String(name)) {
			c.Files = append(c.Files, o.String(name))
		}
	}
	if o.err == nil {
		c.Rubric = o.rubric(final.InLeastEdition())
	}
	return c, o.err
}

func title(text string) (string, error) {
	if text == "" || utf8.RuneCountInString(text) > 100 || results.Printable(text) != text {
		return "", errors.New("write one line of up to 100 characters")
	}
	return text, nil
}

func within[T cmp.Ordered](convert func(string) (T, error), least, most T, inWords string) func(string) (T, error) {
	return func(text string) (T, error) {
		value, err := convert(text)
		if err == nil && (value < least || value > most) {
			err = errors.New("use " + inWords)
		}
		return value, err
	}
}
