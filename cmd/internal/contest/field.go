package contest

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/dustin/go-humanize/english"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// RecordDir is where records go by default.
const RecordDir = "runs"

// A Field is bots that are built and ready, with a tournament to play them in.
type Field struct {
	arena.Tournament
	Specs   []bots.Spec              // follow Entrants, and are never disguised
	Sources []results.Source         // likewise
	Entries map[string]results.Entry // the bots that have been tried, by name
	Printed atomic.Bool              // a bot has printed lines of its own, which no log has kept
}

// Open builds bots that need not play each other. records are further files to keep from them.
func Open(ctx context.Context, settings results.Settings, setup Setup, records ...string) (*Field, error) {
	specs, err := setup.specs()
	if err := cmp.Or(err, AsInvalid(settings.Validate()), missingBot(specs...)); err != nil {
		return nil, err
	}
	options, err := setup.options(records...)
	if err != nil {
		return nil, err
	}
	return setup.open(ctx, settings, specs, options)
}

// OpenOne builds a bot here, in place of the setup's, and reports nothing.
// remove, which is never nil, deletes its copy.
func (s Setup) OpenOne(ctx context.Context, settings results.Settings,
	bot bots.Spec) (_ *Field, remove func(), _ error) {
	remove = func() {}
	s.Bots, s.Hub, s.Events, s.Workers = []bots.Spec{bot}, nil, Events{}, 1
	s.Cleanup = func(snapshots func()) { remove = snapshots }
	f, err := Open(ctx, settings, s)
	return f, remove, err
}

// Duel tests whether the first of two bots is stronger than the second.
func Duel(ctx context.Context, settings results.Settings, setup Setup,
	test arena.Hypotheses) (*Field, *arena.DuelResult, error) {
	pair := settings // the second bot fills a larger table
	pair.Rules.Players = 2
	if _, err := setup.contestants(ctx, pair); err != nil {
		return nil, nil, err
	}
	for _, spec := range setup.Bots {
		if err := checkOptimal(ctx, spec, settings.Rules); err != nil {
			return nil, nil, err
		}
	}
	f, err := Open(ctx, settings, setup)
	if err != nil {
		return nil, nil, err
	}
	result, err := f.Duel(ctx, test)
	if err == nil && result.Scoring == results.Wins {
		setup.adviseLatest(results.FirstEdition, "take the luck out")
	}
	return f, result, f.Blame(err)
}

// OpenMatch builds bots that are to play each other, with no record.
func OpenMatch(ctx context.Context, settings results.Settings, setup Setup) (*Field, error) {
	if _, err := setup.contestants(ctx, settings); err != nil {
		return nil, err
	}
	return Open(ctx, settings, setup)
}

func (s Setup) specs() ([]bots.Spec, error) {
	specs := slices.Clone(s.Bots)
	for _, dir := range s.Fields {
		entries, err := bots.Field(dir)
		if err != nil {
			return nil, AsInvalid(err)
		}
		// Where the field is the working directory, the folder of records is no bot.
		specs = append(specs, slices.DeleteFunc(entries, func(s bots.Spec) bool { return s.Path == RecordDir })...)
	}
	for _, opponent := range s.Against { // last, so that a bot which is on both sides keeps its name as a contestant
		opponent.Opponent = true
		specs = append(specs, opponent)
	}
	return specs, nil
}

// missingBot refuses the first spec that is a path to nothing.
func missingBot(specs ...bots.Spec) error {
	for _, spec := range specs {
		if _, err := os.Stat(spec.Path); spec.Path != "" && err != nil {
			return Refuse(MissingBot, spec.Path,
				"the bot %s is missing: there is no such file or folder, so check the path", spec.Path)
		}
	}
	return nil
}

// contestants returns the specs, named. It refuses those that cannot make a tournament, before anything is built.
func (s Setup) contestants(ctx context.Context, settings results.Settings) ([]bots.Spec, error) {
	specs, err := s.specs()
	if err != nil {
		return nil, err
	}
	if specs, err = bots.Name(specs); err != nil {
		return nil, AsInvalid(err)
	}
	draft, present := arena.Tournament{Settings: settings}, 0
	for _, spec := range specs {
		if err := checkOptimal(ctx, spec, settings.Rules); err != nil {
			return nil, err
		}
		if missingBot(spec) == nil {
			present++
		}
		entrant := arena.InProcess(spec.Name, protocol.Bot{})
		entrant.Opponent = spec.Opponent
		draft.Entrants = append(draft.Entrants, entrant)
		if err := missingBot(spec); spec.Opponent && err != nil { // without it the gauntlet would be another
			return nil, err
		}
	}
	switch err := draft.Validate(); {
	case errors.Is(err, results.ErrSmallField) && len(specs) == 1 && settings.Rules.Players == 2:
		return nil, &Refusal{LoneBot, specs[0].String(), err}
	case err != nil:
		return nil, AsInvalid(err)
	case present < settings.Rules.Players:
		return nil, missingBot(specs...)
	}
	return specs, nil
}

func checkOptimal(ctx context.Context, spec bots.Spec, rules pig.Rules) error {
	if spec.House != "optimal" {
		return nil
	}
	if _, err := solver.Optimal(ctx, rules); err != nil && ctx.Err() == nil {
		return Refuse(Invalid, "", "the bot optimal needs the solver, but %w: enter hard or keep-pace instead", err)
	}
	return context.Cause(ctx)
}

// options says how bots are to be confined. The records are the files that the use case reads or writes.
func (s Setup) options(records ...string) (bots.Options, error) {
	options := bots.Options{Sandbox: s.Sandbox, Notify: s.OnNotice, Cleanup: s.Cleanup, BuildAfresh: s.BuildAfresh,
		Replace: s.Replace, Keep: s.Keep}
	for _, path := range s.AllowRead {
		absolute, err := filepath.Abs(path)
		_, missing := os.Stat(path)
		if err := cmp.Or(err, missing); err != nil {
			return options, &Refusal{NothingToRead, path, err}
		}
		options.AllowRead = append(options.AllowRead, absolute)
	}
	secrets := append([]string{RecordDir, s.keyPath(), s.Logs}, s.Secrets...)
	for _, path := range records {
		if path != "" {
			secrets = append(secrets, path, path+"-wal", path+"-shm")
		}
	}
	for _, field := range s.Fields {
		secrets = append(secrets, filepath.Join(field, bots.RosterFile), filepath.Join(field, course.EarlierDir))
	}
	for _, path := range secrets {
		if absolute, err := filepath.Abs(path); path != "" && err == nil {
			options.Secrets = append(options.Secrets, absolute)
		}
	}
	return options, nil
}

func (s Setup) open(ctx context.Context, settings results.Settings, specs []bots.Spec,
	options bots.Options) (_ *Field, err error) {
	f := &Field{Specs: specs, Entries: map[string]results.Entry{}}
	f.Tournament = arena.Tournament{Settings: settings, Workers: s.Workers, Notify: s.OnNotice, Progress: s.OnProgress}
	f.Admitted = func(entry results.Entry) { f.Entries[entry.Name] = entry }
	options.Built, options.ListOnly = s.Counter("building bots", len(specs)), s.Hub != nil
	options.MaxSource = settings.Limits.Source
	options.Log = func(string) io.Writer { return flagWriter{&f.Printed} }
	if s.Hub == nil {
		f.Workers, err = s.withinFileLimit(settings.Rules)
	} else if len(options.AllowRead) > 0 {
		s.Remark("allow-read", "the paths that bots may read are not sent to the workers: each has its own")
	}
	if s.Log != nil {
		options.Log = s.Log
	} else if s.Logs != "" && err == nil {
		options.Log, err = newLogs(s.Logs)
	}
	if err == nil {
		f.Entrants, err = bots.Open(ctx, specs, options)
	}
	if errors.Is(err, bots.ErrUnconfined) {
		return nil, AsInvalid(err)
	}
	for i := range f.Entrants {
		entrant := &f.Entrants[i]
		if fault := s.Barred[entrant.Name]; fault != nil { // without a hash, it is not sent to a worker either
			entrant.Launcher, entrant.Source.Hash = barredBot{fault}, ""
		}
		f.Sources = append(f.Sources, entrant.Source)
	}
	return f, err
}

type barredBot struct{ why *results.Fault }

func (b barredBot) Launch(context.Context, protocol.Hello, results.Limits) (arena.Player, error) {
	return nil, new(*b.why)
}

// withinFileLimit lowers the number of workers, or 0 for the default, to what the limit on open files allows.
func (s Setup) withinFileLimit(rules pig.Rules) (int, error) {
	limit := bots.MaxWorkers(rules.Players)
	switch {
	case limit == 0:
		return 0, errors.New("too few files may be open at once to run bots: raise the limit, with ulimit -n 1024")
	case cmp.Or(s.Workers, 4*runtime.GOMAXPROCS(0)) <= limit: // the default is at most four a core
		return s.Workers, nil
	case s.Workers > 0:
		s.Remark("", "using %s, not %d, to stay within the limit on open files; ulimit -n raises it",
			english.Plural(limit, "worker", ""), s.Workers)
		return limit, nil
	}
	return min(limit, runtime.GOMAXPROCS(0)), nil
}

// Blame turns arena.ErrTooFewBots into a Refusal of the first bot that was excluded.
func (f *Field) Blame(err error) error {
	for i, entrant := range f.Entrants {
		if errors.Is(err, arena.ErrTooFewBots) && f.Entries[entrant.Name].Excluded != "" {
			return Refuse(CannotPlay, f.Specs[i].String(), "%s cannot play", entrant.Name)
		}
	}
	return err
}

// TryStarting refuses a bot that cannot start, which would hand a game to the others.
func (f *Field) TryStarting(ctx context.Context) error {
	for i, bot := range f.Entrants {
		player, err := bot.Launcher.Launch(ctx, f.Settings.Hello(0), f.Settings.Limits)
		if fault, ok := errors.AsType[*results.Fault](err); ok && ctx.Err() == nil {
			Events{OnNotice: f.Notify}.Notify(fault.Notice("", bot.Name))
			return Refuse(CannotPlay, f.Specs[i].String(), "%s cannot play", bot.Name)
		} else if err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		player.Close()
	}
	return nil
}
