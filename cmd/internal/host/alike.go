package host

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/measure"
)

// Alike says which of the ladder's bots played alike at one time. They go by their pseudonyms.
type Alike struct {
	At          time.Time           `json:"at"`
	Groups      []measure.Likeness  `json:"groups"`
	Neighbours  []measure.Neighbour `json:"neighbours"`
	NearOptimal []string            `json:"near_optimal"`
}

// FindAlike starts that as a task.
func (c *Contest) FindAlike() error { return c.startTask(AlikeTask, c.findAlike) }

func (c *Contest) findAlike(ctx context.Context) error {
	setup, settings, entries := c.taskSetup(), c.currentTerms().ladder.Settings, c.ladder.Entries()
	settings.Limits.Budget, setup.Hub = 0, nil
	remove := func() {}
	defer func() { remove() }()
	setup.Cleanup = func(snapshots func()) { remove = snapshots }
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if entries[name].Excluded == "" {
			setup.Bots = append(setup.Bots, bots.Spec{Name: name, Path: entries[name].Source.Spec})
		}
	}
	field, err := contest.Open(ctx, settings, setup)
	if err != nil {
		return err
	}
	var class []measure.Bot
	for _, bot := range field.Entrants {
		class = append(class, measure.Bot{Settings: settings, Entry: entries[bot.Name], Live: bot.Launcher})
	}
	c.progress(arena.Progress{}) // the bots are built, and the rest has no count
	alike := &Alike{At: time.Now()}
	alike.Groups, alike.Neighbours, err = measure.Likenesses(ctx, class, setup.Workers)
	near, unmeasured := measure.NearOptimal(ctx, class, setup.Workers)
	if err := cmp.Or(err, unmeasured); err != nil {
		return err
	}
	for _, bot := range near {
		alike.NearOptimal = append(alike.NearOptimal, bot.Name)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.alike = alike
	return nil
}
