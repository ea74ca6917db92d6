package main

// Every flag with a value is text to urfave/cli and is parsed here, where 010
// is ten and an error can say what to write.

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/results"
)

func textFlag(category, name, help, byDefault string) cli.Flag {
	return &cli.StringFlag{Category: category, Name: name, Usage: help, DefaultText: byDefault}
}

func listFlag(category, name, help string) cli.Flag {
	return &cli.StringSliceFlag{Category: category, Name: name, Usage: help, KeepSpace: true}
}

func switchFlag(category, name, help string) cli.Flag {
	return &cli.BoolFlag{Category: category, Name: name, Usage: help, DisableDefaultText: true}
}

// The headings of the help.
const (
	general    = ""
	ruleGroup  = "Rules"
	limitGroup = "Limits on bots"
)

func ruleFlags() []cli.Flag {
	return []cli.Flag{
		textFlag(ruleGroup, "variant", "`NAME` of the game: classic, two-dice, big-pig or hog", "classic"),
		textFlag(ruleGroup, "target", "the `SCORE` that wins, from 2 to 10000", "100"),
		textFlag(ruleGroup, "players", "`N` players at a table, from 2 to 6", "2"),
		switchFlag(ruleGroup, "final-round", "once the target is banked, every other player gets one more turn"),
	}
}

// playFlags belong to every command that sets up games between bots.
func playFlags() []cli.Flag {
	return slices.Concat(ruleFlags(), machineFlags(), limitFlags(), []cli.Flag{
		textFlag(general, "seed", "`TEXT` that decides all dice", "128 random bits"),
		textFlag(general, "seed-file", "read the seed from `FILE`, which keeps it out of the process list", ""),
		textFlag(general, "config", "read settings from a TOML `FILE`; flags override it", ""),
		textFlag(limitGroup, "max-faults", "after `N` faults in a batch, a bot forfeits the rest of it", "5"),
	})
}

func limitFlags() []cli.Flag {
	return []cli.Flag{
		textFlag(limitGroup, "start-timeout", "`TIME` for a bot to start and say ready", "10s"),
		textFlag(limitGroup, "move-timeout", "`TIME` that a bot may go without replying", "1s"),
		textFlag(limitGroup, "move-average", "`TIME` per decision that a bot may use over a batch", "20ms"),
		textFlag(limitGroup, "memory", "`SIZE` of the memory that a confined bot may use", "512MiB"),
	}
}

// machineFlags belong to every command that runs bots.
func machineFlags() []cli.Flag {
	return append(sandboxFlags(), textFlag(general, "workers", "play `N` batches at once", "suits the cores and the bots"))
}

func sandboxFlags() []cli.Flag {
	return []cli.Flag{
		textFlag(general, "logs", "save each bot's stderr and stray output in `DIR`", ""),
		textFlag(limitGroup, "sandbox", "`WHETHER` to confine files and folders: auto, require or off", "auto"),
		listFlag(limitGroup, "allow-read", "let confined bots read `PATH`, such as shared data or a virtual environment"),
	}
}

func formatFlag(formats ...results.Format) cli.Flag {
	return textFlag(general, "format", "print as `FORMAT`: "+either(formats), string(formats[0]))
}

func hideSeedFlag() cli.Flag {
	return switchFlag(general, "hide-seed", "print only the seed's commitment; a seed that the run hid stays so until --hide-seed=false")
}

func either[T ~string](choices []T) string {
	words := make([]string, len(choices))
	for i, choice := range choices {
		words[i] = string(choice)
	}
	return strings.Join(words[:len(words)-1], ", ") + " or " + words[len(words)-1]
}

// options reads a command's flags, and keeps the first error.
type options struct {
	*cli.Context
	// typed lists the flags that were on the command line, not in the config.
	typed []string
	// bots are the config's, and configDir is where its paths start.
	bots       []string
	configDir  string
	configText string
	err        error
}

func newOptions(c *cli.Context) *options {
	o := &options{Context: c}
	for _, name := range flagNames(c.Command.Flags) {
		if c.IsSet(name) {
			o.typed = append(o.typed, name)
		}
	}
	if path := o.path("config"); path != "" {
		o.fail(o.loadConfig(path))
	}
	return o
}

func (o *options) wasTyped(name string) bool { return slices.Contains(o.typed, name) }

func (o *options) fail(err error) {
	if o.err == nil {
		o.err = usage(err)
	}
}

// parse sets *into from a flag, if it was given.
func parse[T any](o *options, name string, into *T, convert func(string) (T, error)) {
	if !o.IsSet(name) {
		return
	}
	value, err := convert(strings.TrimSpace(o.String(name)))
	switch {
	case err == nil:
		*into = value
	case o.wasTyped(name):
		o.fail(fmt.Errorf("--%s cannot be %.60q: %w", name, o.String(name), err))
	default:
		o.fail(fmt.Errorf("%s in %s cannot be %.60q: %w", name, o.String("config"), o.String(name), err))
	}
}

// path refuses an empty value, which is usually a shell variable that was never set.
func (o *options) path(name string) string {
	if o.IsSet(name) && o.String(name) == "" {
		o.fail(fmt.Errorf("--%s is empty: give it a path", name))
	}
	return o.String(name)
}

func positive(text string) (int, error) {
	n, err := strconv.Atoi(strings.ReplaceAll(text, "_", ""))
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, errors.New("that is far out of range")
	case err != nil || n < 1:
		return 0, errors.New("write a whole number above 0, in digits alone")
	}
	return n, nil
}

func decimal(text string) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, errors.New("write a number, such as 0.05")
	}
	return x, nil
}

func duration(text string) (time.Duration, error) {
	d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
	if err != nil {
		return 0, errors.New("write a time with its unit, such as 500ms or 2s")
	}
	return d, nil
}

var sizePattern = regexp.MustCompile(`^[0-9.]+ ?[A-Za-z]+$`)

func size(text string) (int64, error) {
	bytes, err := humanize.ParseBytes(text)
	if err != nil || !sizePattern.MatchString(text) {
		return 0, errors.New("write a size with its unit, such as 512MiB or 2GiB")
	}
	return int64(min(bytes, math.MaxInt64)), nil
}

func oneOf[T ~string](choices ...T) func(string) (T, error) {
	return func(text string) (T, error) {
		if choice := T(strings.ToLower(text)); slices.Contains(choices, choice) {
			return choice, nil
		}
		return "", errors.New("use " + either(choices))
	}
}

func (o *options) format(formats ...results.Format) results.Format {
	format := formats[0]
	if shared := results.Format(strings.ToLower(o.String("format"))); !o.wasTyped("format") && slices.Contains(leaderboardFormats, shared) && !slices.Contains(formats, shared) {
		return format // the config's is meant for the leaderboard
	}
	parse(o, "format", &format, oneOf(formats...))
	return format
}

func (o *options) rules() pig.Rules {
	rules, variant := pig.Standard(), pig.Classic.String()
	parse(o, "variant", &variant, oneOf("classic", "two-dice", "big-pig", "hog"))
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
