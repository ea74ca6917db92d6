package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// specs reads bots that were named on the command line.
func (o *options) specs(texts ...string) []bots.Spec { return o.specsIn("", texts) }

func (o *options) specsIn(dir string, texts []string) []bots.Spec {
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

// fieldSpecs reads the --field flags.
func (o *options) fieldSpecs() (specs []bots.Spec) {
	for _, dir := range o.StringSlice("field") {
		entries, err := bots.Field(dir)
		o.fail(err)
		// In "--field ." the folder of records is no bot.
		specs = append(specs, slices.DeleteFunc(entries, func(s bots.Spec) bool { return s.Path == defaultRecordDir })...)
	}
	return specs
}

// missingBot returns an error for the first spec that is a path to nothing.
func missingBot(specs []bots.Spec) error {
	for _, spec := range specs {
		if _, err := os.Stat(spec.Path); spec.Path != "" && err != nil {
			return cmdline.Usagef("the bot %s is missing: there is no such file or folder, so check the path", spec.Path)
		}
	}
	return nil
}

// checkField refuses a field that cannot play, before anything is built.
func checkField(settings results.Settings, specs []bots.Spec) error {
	named, err := bots.Name(specs)
	if err != nil {
		return cmdline.Usage(err)
	}
	draft, present := arena.Tournament{Settings: settings}, 0
	for i, spec := range named {
		if uncovered := solver.Covers(settings.Rules); spec.House == "optimal" && uncovered != nil {
			return cmdline.Usagef("the bot optimal needs the solver, but %w: enter hard or keep-pace instead", uncovered)
		}
		if missingBot(named[i:i+1]) == nil {
			present++
		}
		draft.Entrants = append(draft.Entrants, arena.InProcess(spec.Name, protocol.Bot{}))
	}
	if err := draft.Validate(); err != nil {
		return cmdline.Usage(err)
	}
	if present < settings.Rules.Players {
		return missingBot(specs)
	}
	return nil
}

// A stable is a command's bots, built and ready, with a tournament to play them in.
type stable struct {
	arena.Tournament
	// crew is nil for a run on this machine. sources follow Entrants, and are never disguised.
	crew    *crew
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
		secrets = append(secrets, filepath.Join(field, bots.Roster), filepath.Join(field, course.EarlierDir))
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
	var err error
	if cmdline.FindFlag(o.Command.Flags, "hub") != nil {
		s.crew = o.useHub(out, &options)
	}
	if s.crew != nil {
		parse(o, "workers", &s.Workers, positive) // which opens no files here
		o.fail(checkWorkers(s.Workers))
	} else if s.Workers, err = o.workers(out, settings.Rules); err != nil {
		return nil, err
	}
	if dir := o.path("logs"); dir != "" {
		if options.Log, err = newLogs(dir); err != nil {
			return nil, err
		}
	}
	if o.err != nil {
		return nil, o.err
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

func checkWorkers(workers int) error {
	if workers > arena.MaxWorkers {
		return cmdline.Usagef("--workers cannot be %d: use 1 to %d", workers, arena.MaxWorkers)
	}
	return nil
}

// workers lowers --workers to what the limit on open files allows.
func (o *options) workers(out *terminal.Console, rules pig.Rules) (int, error) {
	var workers int
	parse(o, "workers", &workers, positive)
	limit := bots.MaxWorkers(rules.Players)
	switch {
	case checkWorkers(workers) != nil:
		return 0, checkWorkers(workers)
	case limit == 0:
		return 0, errors.New("too few files may be open at once to run bots: raise the limit, with ulimit -n 1024")
	case cmp.Or(workers, 4*runtime.GOMAXPROCS(0)) <= limit: // the default is at most four a core
		return workers, nil
	case workers > 0:
		out.Warn(fmt.Sprintf("using %d workers, not %d, to stay within the limit on open files; ulimit -n raises it", limit, workers))
	}
	return limit, nil
}

// unplayable makes a bot that cannot play wrong input, where status 1 would read as a verdict on it.
func unplayable(err error) error {
	if errors.Is(err, arena.ErrTooFewBots) {
		return cmdline.Usage(err)
	}
	return err
}
