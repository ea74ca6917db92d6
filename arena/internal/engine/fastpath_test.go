package engine

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/pigarena/pigarena/arena/internal/drawn"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// erratic holds in about one of so many positions, or never for 0.
func erratic(oneIn int) func(solver.Spot) pig.Action {
	return func(s solver.Spot) pig.Action {
		noise := rand.NewPCG(uint64(s.Score<<16|s.Opponent), uint64(s.TurnTotal)).Uint64()
		return pig.HoldIf(oneIn > 0 && noise%uint64(oneIn) == 0)
	}
}

func erraticBot(t *rapid.T, rules pig.Rules) *Bot {
	choose := erratic(rapid.SampledFrom([]int{0, 1, 3, 20}).Draw(t, "holds once in"))
	bot := &Bot{Mode: protocol.Interleaved, Launcher: Local(protocol.PureBot(func(p pig.Position) pig.Action {
		return choose(solver.Spot{Score: p.Score, Opponent: p.Opponents[0], TurnTotal: p.TurnTotal})
	}))}
	if solver.Covers(rules) == nil && !rules.FinalRound && rapid.Bool().Draw(t, "tabulated") {
		bot.Policy, _ = solver.Tabulate(rules, 256, func(questions []solver.Question, actions []pig.Action) error {
			for i, q := range questions {
				actions[i] = choose(q.Spot)
			}
			return nil
		})
	}
	return bot
}

// The referee never takes the fast path. Long turns, void games and a policy's last row all come up.
func TestTheFastPathPlaysAsTheDealerDoes(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		ctx := context.Background()
		rules := pig.Rules{
			Variant: rapid.SampledFrom([]pig.Variant{pig.Classic, pig.Hog, pig.TwoDice, pig.BigPig}).Draw(t, "variant"),
			Target:  rapid.SampledFrom([]int{2, 7, 30, 70, 300}).Draw(t, "target"), Players: 2,
		}
		if rapid.Bool().Draw(t, "house rules") { // which have a shorter way through the dealer
			rules = drawn.Rules(t, 30)
		}
		deals := 12
		if rules.Target <= 30 { // enough for two policies to have stops
			deals = 100
		}
		settings := results.NewSettings(rules, rapid.SampledFrom([]string{"fast", "e2-fast"}).Draw(t, "seed"))
		j := &Job{
			Settings: &settings, Key: KeyOf("fast", nil), Bots: []*Bot{erraticBot(t, rules), erraticBot(t, rules)},
			Header: results.Batch{Table: []string{"a", "b"}, FirstDeal: rapid.IntRange(0, 1<<30).Draw(t, "first deal"), Deals: deals, Seats: []int{1, 0}},
		}
		if solver.Covers(rules) == nil && rapid.Bool().Draw(t, "adjusted") {
			j.Solution, _ = solver.Optimal(ctx, rules)
		}
		dealt, err := j.referee(ctx, new(atomic.Int64))
		if err != nil {
			t.Fatal(err)
		}
		quick, err := j.replay(ctx, &dealt.Batch, nil)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(dealt, quick, cmpopts.IgnoreFields(Played{}, "Asked")); diff != "" {
			t.Fatalf("dealt and quick:\n%s", diff)
		}
		if bytes := len(dealt.Decisions); bytes > 0 {
			dealt.Decisions = dealt.Decisions[:bytes-1]
			if _, err := j.replay(ctx, &dealt.Batch, nil); !errors.Is(err, errDecisionsRunOut) {
				t.Fatalf("without the last byte of decisions: %v", err)
			}
		}
	})
}

func TestARunHasTheBlocksOfItsTurnsOnAnyProcessor(t *testing.T) {
	t.Parallel()
	key := KeyOf("run", nil)
	c := newCup(pig.Standard(), key)
	for _, r := range []runner{newRunner(&c, key), {cup: &c}} {
		for _, first := range []int{0, 512, pig.MaxTurns - len(run{})} {
			var got run
			r.startRun(&got, 1<<29+first, first)
			for i := range got {
				var want turnDice
				if c.startTurn(&want, 1<<29+first, (first+i)%2, (first+i)/2); got[i] != want.block {
					t.Errorf("turn %d has %x, want %x", first+i, got[i], want.block)
				}
			}
		}
	}
}
