package contest

import (
	"context"
	"slices"
	"sync"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// OpenOpponents is Open for people to play against: a bot whose files are edited plays its new code in the next game.
func OpenOpponents(ctx context.Context, settings results.Settings, setup Setup,
	records ...string) ([]arena.Entrant, error) {
	f, err := Open(ctx, settings, setup, records...)
	if err != nil {
		return nil, err
	}
	for _, spec := range f.Specs { // one that is opened alone must not reach the others
		setup.Secrets = append(slices.Clip(setup.Secrets), spec.Path)
	}
	setup.OnProgress = nil
	for i, spec := range f.Specs {
		if spec.Path == "" {
			continue
		}
		spec.Name = f.Entrants[i].Name
		alone := setup
		alone.Secrets = slices.DeleteFunc(slices.Clone(setup.Secrets), func(path string) bool {
			return path == spec.Path
		})
		open := func(ctx context.Context) (*Field, error) {
			options, err := alone.options(records...)
			if err != nil {
				return nil, err
			}
			return alone.open(ctx, settings, []bots.Spec{spec}, options)
		}
		f.Entrants[i].Launcher = &editedBot{path: spec.Path, open: open, latest: f.Entrants[i]}
	}
	return f.Entrants, nil
}

type editedBot struct {
	path string
	open func(context.Context) (*Field, error)

	mu     sync.Mutex
	latest arena.Entrant
}

func (b *editedBot) Launch(ctx context.Context, hello protocol.Hello, limits results.Limits) (arena.Player, error) {
	launcher, err := b.current(ctx)
	if err != nil {
		return nil, err
	}
	return launcher.Launch(ctx, hello, limits)
}

// current opens the bot again if it has changed, or could not be built.
func (b *editedBot) current(ctx context.Context) (arena.Launcher, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	now, _ := bots.Describe(b.path) // opening it says what is wrong
	if now.Hash == "" || now.Hash != b.latest.Source.Hash {
		f, err := b.open(ctx)
		if err != nil {
			return nil, err
		}
		b.latest = f.Entrants[0]
	}
	return b.latest.Launcher, nil
}
