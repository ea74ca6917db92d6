package web

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/pigarena/pigarena/arena"
)

// replaySteps bounds the steps of all of a report's replays, at about 50 bytes each.
const replaySteps = 70_000

// Report returns one page that holds everything it shows.
func Report(ctx context.Context, t Tournament, progress func(arena.Progress)) ([]byte, error) {
	v := newView(t)
	data, bots := v.overview(), len(t.Board.Standings)
	data.Bots = make([]*profile, bots)
	replays := make([][]*replay, bots)
	var done atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for place := range bots {
		group.Go(func() (err error) {
			defer func() { progress(arena.Progress{Stage: "describing bots", Done: done.Add(1), Total: int64(bots)}) }()
			if err = context.Cause(ctx); err == nil {
				data.Bots[place], err = v.profile(ctx, place)
			}
			if err == nil && !v.HideStrategies {
				replays[place], err = v.selectGames(ctx, place, data.Bots[place])
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	data.Replays = withinBudget(replays)
	return v.page(data, false)
}

// selectGames returns a bot's first forfeit, and the first deal, from two seats, against its strongest rivals.
func (v *view) selectGames(ctx context.Context, place int, p *profile) (games []*replay, err error) {
	type choice struct {
		table  []string
		number int
	}
	var choices []choice
	if tables := v.tablesOf(place); len(tables) > 0 {
		choices = []choice{{tables[0], 1}, {tables[0], 2}}
	}
	if p.forfeit != nil {
		choices = slices.Insert(choices, min(1, len(choices)), choice{p.forfeit.Table, p.forfeit.Game})
	}
	for _, c := range choices {
		game, err := v.replay(ctx, c.table, c.number)
		if err == nil {
			games = append(games, game)
		} else if !errors.Is(err, arena.ErrNoSuchGame) { // as in a run that finished a later round first
			return nil, err
		}
	}
	return games, nil
}

// withinBudget takes every bot's first game before any bot's second.
func withinBudget(byBot [][]*replay) (taken []*replay) {
	room := replaySteps
	for n := range 3 {
		for _, games := range byBot {
			if n >= len(games) || len(games[n].Steps) > room {
				continue
			}
			game := games[n]
			if !slices.ContainsFunc(taken, func(r *replay) bool { return r.Number == game.Number && slices.Equal(r.Seats, game.Seats) }) {
				taken, room = append(taken, game), room-len(game.Steps)
			}
		}
	}
	slices.SortStableFunc(taken, func(a, b *replay) int {
		return cmp.Or(slices.Compare(slices.Sorted(slices.Values(a.Seats)), slices.Sorted(slices.Values(b.Seats))), a.Number-b.Number)
	})
	return taken
}
