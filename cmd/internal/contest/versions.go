package contest

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/measure"
	"github.com/pigarena/pigarena/results"
)

// Versions says which of the versions that an imported field has of a bot plays. By default the latest does.
// The choice changes nothing in the field.
type Versions struct {
	Deadline     time.Time // for the platforms that give a time, and no verdict
	OnTimeOnly   bool      // the latest that was on time plays, or none
	KeepPlayable bool      // the latest that can play does
}

// A candidacy is the versions of a bot that are still in question, newest first.
type candidacy struct {
	spec  *bots.Spec
	paths []string
	first results.Notice // why the newest of them could not play
}

// chooseVersions returns the bots of a tournament, named, and the students behind them.
func (c *Config) chooseVersions(ctx context.Context, settings results.Settings) (*class, []bots.Spec, error) {
	specs, err := c.contestants(ctx, settings)
	if err != nil {
		return nil, nil, err
	}
	class, err := c.readClass(specs)
	if err != nil {
		return nil, nil, err
	}
	entered := make([]bots.Spec, 0, len(specs)) // so that pointers into it hold
	var open []*candidacy
	for _, spec := range specs {
		paths := c.onTime(class, spec)
		if len(paths) == 0 {
			continue
		}
		spec.Path = paths[0]
		entered = append(entered, spec)
		if c.KeepPlayable && len(paths) > 1 {
			open = append(open, &candidacy{spec: &entered[len(entered)-1], paths: paths})
		}
	}
	if len(entered) < settings.Rules.Players {
		return nil, nil, Refuse(Invalid, "", "too few bots were on time for a tournament: %d of %d",
			len(entered), len(specs))
	}
	for len(open) > 0 && err == nil {
		open, err = c.tryNext(ctx, settings, class, open)
	}
	for _, spec := range specs {
		if class.entries[spec.Name].passedOver != nil { // it is no entrant, which the others could not read anyway
			c.Secrets = append(slices.Clip(c.Secrets), spec.Path)
		}
	}
	return class, entered, err
}

// onTime returns the versions that may play, newest first.
func (v Versions) onTime(class *class, spec bots.Spec) []string {
	entry := class.entries[spec.Name]
	paths := append([]string{spec.Path}, entry.history.Earlier(entry.bot)...)
	isLate := func(path string) bool {
		students, _ := entry.history.Timed(course.StudentsOf(entry.history.Roster, entry.bot), path)
		isOnTime := func(s course.Student) bool { return !s.At(v.Deadline).Late }
		return v.OnTimeOnly && len(students) > 0 && !slices.ContainsFunc(students, isOnTime)
	}
	if !isLate(spec.Path) {
		return paths
	}
	late := results.Notice{Kind: LateWork, Message: "is late, and does not play",
		Fix: "to excuse it, write no in the roster's column late"}
	if paths = slices.DeleteFunc(paths, isLate); len(paths) > 0 {
		late.Message = "is late, so an earlier version plays"
	}
	entry.passedOver = append(entry.passedOver, late)
	return paths
}

// tryNext tries each bot's next version, and returns the bots that have yet another to try.
// One with no version that can play keeps its newest.
func (c *Config) tryNext(ctx context.Context, settings results.Settings, class *class,
	open []*candidacy) (left []*candidacy, _ error) {
	var specs []bots.Spec
	for _, one := range open {
		specs = append(specs, bots.Spec{Name: one.spec.Name, Path: one.paths[0], InField: true})
	}
	quiet := c.Setup
	quiet.Events, quiet.Logs, quiet.Hub = Events{OnProgress: c.OnProgress}, "", nil
	quiet.Secrets = slices.Concat(c.Secrets, c.Fields)
	options, err := quiet.options(c.Out, c.Reuse)
	if err != nil {
		return nil, err
	}
	f, err := quiet.open(ctx, settings, specs, options)
	if err != nil {
		return nil, err
	}
	whys, done := make([]results.Notice, len(open)), c.Counter("trying resubmissions", len(open))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(f.Workers, runtime.GOMAXPROCS(0)))
	for i := range open {
		group.Go(func() (err error) {
			defer done()
			whys[i], err = measure.Exclusion(ctx, settings, f.Entrants[i].Launcher)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i, one := range open {
		switch entry, canPlay := class.entries[one.spec.Name], whys[i].Kind == ""; {
		case canPlay && one.first.Kind != "":
			one.spec.Path, one.first.Kind = one.paths[0], Broken
			entry.passedOver = append(entry.passedOver, one.first)
		case !canPlay && len(one.paths) > 1:
			one.first, one.paths = cmp.Or(one.first, whys[i]), one.paths[1:]
			left = append(left, one)
		}
	}
	return left, nil
}
