// Package web shows tournaments and plays Pig in a browser. A report is one
// file that holds its data; the server sends the same page, which then asks for more.
//
// A view has its tournament and bots from package public, so it cannot show what is to be hidden.
package web

import (
	"context"
	"embed"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/cmd/internal/public"
	"github.com/pigarena/pigarena/cmd/internal/web/kit"
)

//go:embed assets
var files embed.FS

var assets = kit.NewAssets(files)

// Generator marks the pages that this package writes.
const Generator = `<meta name="generator" content="Pig Arena">`

// Report returns one page that holds everything it shows.
func Report(ctx context.Context, t *public.Tournament, title string, progress func(arena.Progress)) ([]byte, error) {
	v := newView(t, title, new(studies))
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
			if err == nil && v.HasStrategies {
				replays[place], err = v.selectGames(ctx, place, data.Bots[place])
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	data.Replays = withinBudget(replays)
	return v.page(data)
}
