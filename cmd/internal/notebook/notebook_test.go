package notebook

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"testing"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type counted struct {
	arena.Launcher
	launches *atomic.Int64
}

func (c counted) Launch(ctx context.Context, hello protocol.Hello, limits results.Limits) (arena.Player, error) {
	c.launches.Add(1)
	return c.Launcher.Launch(ctx, hello, limits)
}

// A bot with an odd total is played, and the others are computed.
func holder(name string, total int, launches *atomic.Int64) arena.Entrant {
	bot := protocol.PureBot(func(p pig.Position) pig.Action { return pig.HoldIf(p.TurnTotal >= total) })
	if total%2 == 1 {
		bot.Mode = protocol.Sequential
	}
	return arena.Entrant{Name: name, Launcher: counted{arena.InProcess(name, bot).Launcher, launches}}
}

func TestChangedBotsGiveTheRecordOfAFreshRun(t *testing.T) {
	random, rules := rand.New(rand.NewPCG(1, 2)), pig.Standard()
	rules.Target = 20
	settings := results.NewSettings(rules, "e2-notebook")
	settings.Games, settings.Scoring, settings.Batching.First = 40, results.Exact, 5
	book, launches := New(settings), new(atomic.Int64)
	kept := arena.Tournament{Settings: settings, Journal: book}
	for i := range 5 {
		kept.Entrants = append(kept.Entrants, holder(fmt.Sprint("bot", i), 4+i, launches))
	}
	for range 10 {
		before := must(kept.Run(t.Context())).Digest
		clone, changed := book.Clone(), &kept.Entrants[random.IntN(5)]
		*changed = holder(changed.Name, 2+random.IntN(12), launches)
		book.Forget(map[string]bool{changed.Name: true})
		want := must(arena.Tournament{Settings: settings, Entrants: kept.Entrants}.Run(t.Context())).Digest
		got := must(kept.Run(t.Context())).Digest
		copied := New(settings)
		must(0, Copy(copied, must(book.Record()), book))
		if verified := must(arena.Verify(t.Context(), copied, true, nil)).Digest; got != want || verified != want {
			t.Fatalf("the digest is %s, its copy's %s, and a fresh run's %s", got, verified, want)
		}
		if must(arena.Verify(t.Context(), clone, true, nil)).Digest != before {
			t.Fatal("a clone has changed")
		}
	}
	launches.Store(0)
	if must(kept.Run(t.Context())); launches.Load() > 0 {
		t.Errorf("with no change, bots were started %d times", launches.Load())
	}
}
