package arena_test

// Stand-ins for function bots, which promise nothing.

import (
	"context"
	"math/rand/v2"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A call is what a function sees. Its panic is an error at that position.
type call struct {
	pig.Position
	random *rand.Rand
	count  int // of the process's calls so far
	kept   int // lasts as long as the process
}

type shouldHold func(*call) bool

// function enters a bot whose generator the arena can seed.
func function(name string, hold shouldHold) arena.Entrant {
	return funcEntrant(name, protocol.Auto, func(hello protocol.Hello) protocol.StrategyFunc {
		source := rand.NewPCG(uint64(hello.Seed), 0)
		c := &call{random: rand.New(source)}
		return func(r protocol.Request) pig.Action {
			if r.Seed != 0 {
				source.Seed(uint64(r.Seed), 0)
			}
			c.Position, c.count = r.Position, c.count+1
			return pig.HoldIf(hold(c))
		}
	})
}

// withoutRolls has a bot say that it never reads the count of rolls.
func withoutRolls(entrant arena.Entrant) arena.Entrant {
	entrant.Launcher = rollsIgnorer{Launcher: entrant.Launcher}
	return entrant
}

type rollsIgnorer struct {
	arena.Launcher
	arena.Player
}

func (r rollsIgnorer) Launch(ctx context.Context, h protocol.Hello, limits results.Limits) (_ arena.Player, err error) {
	r.Player, err = r.Launcher.Launch(ctx, h, limits)
	return r, err
}

func (rollsIgnorer) Ignores() protocol.Columns { return protocol.RollsColumn }

func holdsAt(total int) shouldHold { return func(c *call) bool { return c.TurnTotal >= total } }

func holdsAfter(rolls int) shouldHold { return func(c *call) bool { return c.Rolls >= rolls } }

// holdsBetween draws the total at which it holds afresh for each decision.
func holdsBetween(low, high int) shouldHold {
	return func(c *call) bool { return c.TurnTotal >= low+c.random.IntN(high-low+1) }
}

// holdsEvery has a memory.
func holdsEvery(calls int) shouldHold { return func(c *call) bool { return c.count%calls == 0 } }

func (hold shouldHold) erringIf(errs func(*call) bool) shouldHold {
	return func(c *call) bool {
		if errs(c) {
			panic("on purpose")
		}
		return hold(c)
	}
}

func atSeven(c *call) bool { return c.TurnTotal == 7 }

// everyKind has a bot of each finding, under exact scoring.
func everyKind() arena.Tournament {
	tournament := tournamentOf(pig.Rules{Target: 20, Players: 2}, 120,
		function("chance", holdsBetween(4, 12)), function("errs", holdsAt(9).erringIf(atSeven)),
		function("memory", holdsEvery(3).erringIf(atSeven)), function("rolls", holdsAfter(2)), function("scores", holdsAt(8)))
	tournament.Settings.Scoring, tournament.Settings.Batching = results.Exact, results.Batching{First: 20, Largest: 40, Window: 16}
	return tournament
}
