package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/dustin/go-humanize/english"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/checkup"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/results"
)

// A stable is a command's bots, built and ready, with a tournament to play them in.
type stable struct {
	arena.Tournament
	// sources follow Entrants, and are never disguised.
	sources []results.Source
	// admitted has the entries of the bots that have been tried.
	admitted map[string]results.Entry
	// realNames resolves the pseudonyms of an anonymous run.
	realNames map[string]string
	// close must be called once the bots have played.
	close func()
}

// botOptions reads how bots are to be confined. The records are the files that the command reads or writes.
func (o *options) botOptions(records ...string) bots.Options {
	options := bots.Options{Sandbox: bots.SandboxAuto}
	choose(o, "sandbox", &options.Sandbox)
	for _, path := range o.StringSlice("allow-read") {
		absolute, err := filepath.Abs(path)
		if _, missing := os.Stat(path); cmp.Or(err, missing) != nil {
			o.fail(fmt.Errorf("--allow-read needs a file or folder that exists: %w", cmp.Or(err, missing)))
		}
		options.AllowRead = append(options.AllowRead, absolute)
	}
	secrets := []string{defaultRecordDir, o.keyPath(), o.String("seed-file"), o.String("config"), o.String("logs"), o.String("gradebook"), o.String("feedback"),
		o.String("hub-file"), o.String("hub-creds")}
	for _, path := range records {
		if path != "" {
			secrets = append(secrets, path, path+"-wal", path+"-shm")
		}
	}
	for _, field := range o.StringSlice("field") {
		secrets = append(secrets, filepath.Join(field, bots.RosterFile), filepath.Join(field, course.EarlierDir))
	}
	for _, path := range secrets {
		if absolute, err := filepath.Abs(path); path != "" && err == nil {
			options.Secrets = append(options.Secrets, absolute)
		}
	}
	return options
}

// openBots builds the bots.
func openBots(o *options, out *terminal.Console, settings results.Settings, specs []bots.Spec, options bots.Options) (*stable, error) {
	s := &stable{Tournament: arena.Tournament{Settings: settings, Warn: out.Warn, Progress: out.Progress}}
	s.admitted = map[string]results.Entry{}
	s.Admitted = func(entry results.Entry) { s.admitted[entry.Name] = entry }
	var built atomic.Int64
	options.Warn, options.Built = out.Warn, func() {
		out.Progress(arena.Progress{Stage: "building bots", Done: built.Add(1), Total: int64(len(specs))})
	}
	logs := o.path("logs")
	if s.Workers = o.workers(); o.err != nil {
		return nil, o.err
	}
	var err error
	if !options.ListOnly { // where no bot runs, and so none needs files
		if s.Workers, err = withinFileLimit(out, s.Workers, settings.Rules); err != nil {
			return nil, err
		}
	}
	if logs != "" {
		if options.Log, err = newLogs(logs); err != nil {
			return nil, err
		}
	}
	killOrphans := bots.AdoptOrphans()
	s.close = func() {
		out.EndProgress()
		killOrphans()
	}
	if s.Entrants, err = bots.Open(o.Context.Context, specs, options); err != nil {
		s.close()
		if errors.Is(err, bots.ErrUnconfined) {
			return nil, cmdline.Usage(err)
		}
		return nil, err
	}
	for _, entrant := range s.Entrants {
		s.sources = append(s.sources, entrant.Source)
	}
	return s, nil
}

// openField is openBots for bots that play each other.
func openField(o *options, out *terminal.Console, settings results.Settings, specs []bots.Spec, options bots.Options) (*stable, error) {
	if o.err != nil {
		return nil, o.err
	}
	if err := checkField(settings, specs); err != nil {
		return nil, err
	}
	return openBots(o, out, settings, specs, options)
}

// workers returns 0 for the default.
func (o *options) workers() (workers int) {
	parse(o, "workers", &workers, between(1, arena.MaxWorkers))
	return workers
}

// withinFileLimit lowers a number of workers, or 0 for the default, to what the limit on open files allows.
func withinFileLimit(out *terminal.Console, workers int, rules pig.Rules) (int, error) {
	limit := bots.MaxWorkers(rules.Players)
	switch {
	case limit == 0:
		return 0, errors.New("too few files may be open at once to run bots: raise the limit, with ulimit -n 1024")
	case cmp.Or(workers, 4*runtime.GOMAXPROCS(0)) <= limit: // the default is at most four a core
		return workers, nil
	case workers > 0:
		out.Warn(fmt.Sprintf("using %s, not %d, to stay within the limit on open files; ulimit -n raises it", english.Plural(limit, "worker", ""), workers))
		return limit, nil
	}
	return min(limit, runtime.GOMAXPROCS(0)), nil
}

// Run is the tournament's, with advice for when too few bots can play.
func (s *stable) Run(ctx context.Context) (*results.Leaderboard, error) {
	board, err := s.Tournament.Run(ctx)
	if errors.Is(err, arena.ErrTooFewBots) {
		err = fmt.Errorf(`%w: "pigarena check BOT" shows why a bot cannot`, err)
	}
	return board, err
}

// unplayable makes a bot that cannot play wrong input, where status 1 would read as a verdict on it.
// The specs follow Entrants.
func (s *stable) unplayable(err error, specs []bots.Spec) error {
	if !errors.Is(err, arena.ErrTooFewBots) {
		return err
	}
	for i, entrant := range s.Entrants {
		if s.admitted[entrant.Name].Excluded != "" {
			return cannotPlay(entrant.Name, specs[i])
		}
	}
	return cmdline.Usage(err)
}

func cannotPlay(name string, spec bots.Spec) error {
	return cmdline.Usagef(`%s cannot play: "%s" shows why`, name, shellLine("pigarena", "check", spec.String()))
}

// quotingWarn sets out an excluded bot's output as check does. It is for commands
// with few bots, as a whole class is easier to read at one line a bot.
func quotingWarn(out *terminal.Console) func(string) {
	return func(message string) {
		cause, rest, _ := strings.Cut(message, "; its last output was ") // as results.Fault words it
		quoted, err := strconv.QuotedPrefix(rest)
		if err != nil || !strings.Contains(cause, " is excluded: ") {
			out.Warn(message)
			return
		}
		output, _ := strconv.Unquote(quoted) // QuotedPrefix has vouched for it
		warnOfFault(out, cause, output, strings.TrimPrefix(rest[len(quoted):], "; "))
	}
}

func warnOfFault(out *terminal.Console, cause, output, fix string) {
	out.Warn(cause)
	for _, line := range checkup.Quote("  ", output, fix) {
		out.Say("%s", line)
	}
}
