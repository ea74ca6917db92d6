package main

// Flags' values are parsed here, where 010 is ten and an error can say what to write.

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/results"
)

// options reads a command's flags, and keeps the first error.
type options struct {
	*cli.Context
	ctx        context.Context
	out        *terminal.Console
	format     results.Format
	typed      []string // the flags that were on the command line, not in the config
	bots       []string // the config's
	configPath string
	configDir  string // where its paths start
	configText string
	lacksSeed  bool // its seed file is not here, and need not be
	err        error
	cleanups   []func()
}

func newOptions(c *cli.Context) *options {
	o := &options{Context: c, ctx: c.Context, out: c.App.Writer.(*terminal.Console), format: results.Table}
	o.refuseHouseVariant()
	for _, name := range cmdline.FlagNames(c.Command.Flags) {
		if c.IsSet(name) {
			o.typed = append(o.typed, name)
		}
		if o.choices(name) != nil { // now, as a command may never come to read it
			choose(o, name, new(string))
		}
	}
	if path := o.path("config"); path != "" {
		o.fail(o.loadConfig(path))
	}
	// A format that is only in the config may be meant for the leaderboard.
	given := strings.ToLower(o.String("format"))
	if slices.Contains(o.choices("format"), given) || !slices.Contains(leaderboardFormats, results.Format(given)) {
		choose(o, "format", &o.format)
	}
	return o
}

func (o *options) atExit(cleanup func()) { o.cleanups = append(o.cleanups, cleanup) }

// printAs prints a result as JSON or, for people, its lines.
func printAs[T any](o *options, result T, lines []string) error {
	if o.format == results.JSON {
		return results.WriteJSON(o.out, result)
	}
	return o.out.Print(lines...)
}

func (o *options) wasTyped(name string) bool { return slices.Contains(o.typed, name) }

func (o *options) fail(err error) {
	if o.err == nil {
		o.err = cmdline.Usage(err)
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
		o.fail(fmt.Errorf("%s in %s cannot be %.60q: %w", name, o.configPath, o.String(name), err))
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

func between(least, most int) func(string) (int, error) {
	return func(text string) (int, error) {
		if n, err := strconv.Atoi(strings.ReplaceAll(text, "_", "")); err == nil && n >= least && n <= most {
			return n, nil
		}
		return 0, fmt.Errorf("use %d to %d", least, most)
	}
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

// choose sets *into from a flag with choices, if it was given.
func choose[T ~string](o *options, name string, into *T) {
	parse(o, name, into, func(text string) (T, error) {
		if choice := strings.ToLower(text); slices.Contains(o.choices(name), choice) {
			return T(choice), nil
		}
		return "", errors.New("use " + english.WordSeries(o.choices(name), "or"))
	})
}

func (o *options) choices(name string) []string {
	return cmdline.Choices(cmdline.FindFlag(o.Command.Flags, name))
}

func fullGrade(text string) (float64, error) {
	points, err := decimal(text)
	if err != nil || points <= 0 || points > 1e6 {
		return 0, errors.New("write a number above 0, such as 20 or 12.5")
	}
	return points, nil
}

// percentage refuses 0.1, which may mean a tenth.
func percentage(text string) (float64, error) {
	percent, err := decimal(strings.TrimSpace(strings.TrimSuffix(text, "%")))
	if err != nil || percent > 100 || percent < 0 {
		return 0, errors.New("write a percentage up to 100, such as 10 or 12.5")
	} else if percent > 0 && percent < 1 && !strings.HasSuffix(text, "%") {
		return 0, fmt.Errorf(`that has two readings: write "%.6g%%" or "%g%%"`, 100*percent, percent)
	}
	return percent, nil
}
