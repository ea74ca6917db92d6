package contest

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/cluster"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/alias"
	"github.com/pigarena/pigarena/results"
)

// An unreachedError marks a tournament that never began, as its hub could not be joined.
type unreachedError struct{ error }

func (e unreachedError) Unwrap() error { return e.error }

// RunAnywhere runs the tournament here, or through the hub. recordPath is empty if there is no record.
func (s Setup) RunAnywhere(ctx context.Context, f *Field, recordPath string) (*results.Leaderboard, error) {
	if s.Hub == nil {
		return f.Run(ctx)
	}
	t := cluster.Tournament{Identity: rand.Text(), Bots: map[string]cluster.Bot{}, Activity: s.OnActivity}
	t.Confined = s.Sandbox == bots.SandboxRequire
	if recordPath != "" {
		host, _ := os.Hostname()
		absolute, _ := filepath.Abs(recordPath) // without them, the seed still tells most tournaments apart
		t.Identity = strings.Join([]string{host, absolute, f.Settings.Seed}, "\x00")
	}
	for i, entrant := range f.Entrants {
		t.Bots[entrant.Name] = cluster.Bot{Source: f.Sources[i], Discreet: entrant.Source.Spec == alias.Hidden}
	}
	organiser, err := cluster.Organise(ctx, *s.Hub, t)
	if err != nil {
		return nil, unreachedError{refusedByHub(err)}
	}
	defer organiser.Close()
	f.Crew = organiser
	return f.Run(ctx)
}

func refusedByHub(err error) error {
	if errors.Is(err, cluster.ErrRefused) {
		return AsInvalid(err)
	}
	return err
}

// Work plays for the hub's tournaments until ctx ends. It requires the sandbox by default.
func Work(ctx context.Context, setup Setup, allowCommands bool) error {
	setup.Cleanup = nil // a worker forgets bots as it goes, and their snapshots with them
	setup.Sandbox = cmp.Or(setup.Sandbox, bots.SandboxRequire)
	setup.Workers = cmp.Or(setup.Workers, min(runtime.GOMAXPROCS(0), max(1, bots.MaxWorkers(pig.MinPlayers))))
	options, err := setup.options()
	slots, crowded := setup.withinFileLimit(pig.Standard())
	if err := cmp.Or(err, crowded); err != nil {
		return err
	}
	return refusedByHub(cluster.Worker{
		Hub: *setup.Hub, Slots: slots, Options: options, AllowCommands: allowCommands,
		Discreet: func(l arena.Launcher) arena.Launcher { return alias.Discreet(l, func(*results.Fault) {}) },
	}.Run(ctx))
}
