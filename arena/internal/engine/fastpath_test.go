package engine

import (
	"context"
	"errors"
	"math/rand/v2"
	"strings"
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

// playBothWays has the referee, which never takes the fast path, play a job, and then replays it.
func playBothWays(t rapid.TB, j *Job) *Played {
	ctx := context.Background()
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
	if short := dealt.Batch; len(short.Decisions) > 0 {
		short.Decisions = short.Decisions[:len(short.Decisions)-1]
		if _, err := j.replay(ctx, &short, nil); !errors.Is(err, errDecisionsRunOut) {
			t.Fatalf("without the last byte of decisions: %v", err)
		}
	}
	return dealt
}

func erraticJob(t *rapid.T, rules pig.Rules) *Job {
	deals := 12
	if rules.Target <= 30 { // enough for two policies to have stops
		deals = 100
	}
	settings := results.NewSettings(rules, rapid.SampledFrom([]string{"fast", "e2-fast"}).Draw(t, "seed"))
	return &Job{
		Settings: &settings, Key: KeyOf("fast", nil), Bots: []*Bot{erraticBot(t, rules), erraticBot(t, rules)},
		Header: results.Batch{Table: []string{"a", "b"}, FirstDeal: rapid.IntRange(0, 1<<30).Draw(t, "first deal"), Deals: deals, Seats: []int{1, 0}},
	}
}

// Long turns, void games and a policy's last row all come up.
func TestTheFastPathPlaysAsTheDealerDoes(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		rules := pig.Rules{
			Variant: rapid.SampledFrom([]pig.Variant{pig.Classic, pig.Hog, pig.TwoDice, pig.BigPig}).Draw(t, "variant"),
			Target:  rapid.SampledFrom([]int{2, 7, 30, 70, 300}).Draw(t, "target"), Players: 2,
		}
		if rapid.Bool().Draw(t, "house rules") {
			rules = drawn.Rules(t, 30)
		}
		j := erraticJob(t, rules)
		if solver.Covers(rules) == nil && rapid.Bool().Draw(t, "adjusted") {
			j.Solution, _ = solver.Optimal(context.Background(), rules)
		}
		playBothWays(t, j)
	})
}

func parseRules(t rapid.TB, text string) pig.Rules {
	rules, err := pig.ParseRules(text)
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

// The dice are on either side of each limit of a leap: its faces, its points, and how many bytes are skipped.
func TestTheFastPathPlaysAnyDiceAsTheDealerDoes(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		pick := func(what string, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, what) }
		const fifteen = "faces = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15"
		rules := parseRules(t, strings.Join([]string{
			"target = " + pick("target", "9", "30", "90"), "dice = " + pick("dice", "1", "2"),
			pick("faces", "", "faces = [1, 2, 7]", "faces = [1, 2, 3, 4]", fifteen+"]", fifteen+", 16]",
				"faces = [1, 2, 3]\nweights = [29, 40, 60]"),
			"[[roll]]\nwhen = 'ones > 0'", pick("a 1", "then = 'pig-out'", "then = 'pig-out'", "then = 'wipe'"),
			"[[roll]]\nwhen = 'low == 2'", "add = " + pick("a 2", "2", "2", "14", "28", "55", "56", "70"),
			pick("and then", "", "then = 'roll-again'"),
			pick("hold rule", "", "[[hold]]\nwhen = 'score % 4 == 0'\nscore = 'opponent'\nopponent = 'score'"),
		}, "\n"))
		playBothWays(t, erraticJob(t, rules))
	})
}

func TestTheFastPathEndsAGameAtTheBoundOnRolls(t *testing.T) {
	t.Parallel()
	rules := parseRules(t, "target = 1000\nfaces = [0, 1]\nweights = [1, 19]\n[[roll]]\nwhen = 'total == 0'\nthen = 'pig-out'")
	settings := results.NewSettings(rules, "long")
	rolls := &Bot{Mode: protocol.Interleaved, Launcher: Local(protocol.PureBot(func(pig.Position) pig.Action { return pig.Roll }))}
	dealt := playBothWays(t, &Job{
		Settings: &settings, Key: KeyOf("long", nil), Bots: []*Bot{rolls, rolls},
		Header: results.Batch{Table: []string{"a", "b"}, Deals: 1, Seats: []int{0, 1}},
	})
	if decisions := 8 * len(dealt.Decisions); decisions < 90_000 || decisions > 100_000 {
		t.Errorf("the game had %d decisions, and should have ended at 100,000 rolls", decisions)
	}
}

func TestNoEditionVoidsAGameThatTheFastPathBooks(t *testing.T) {
	t.Parallel()
	const longest = mostSingleRolls + stretch*pig.MaxTurns
	for edition := results.FirstEdition; edition <= results.LatestEdition; edition++ {
		if most := edition.Method().MostRolls; most != 0 && most <= longest {
			t.Errorf("edition %d voids a game at %d rolls, but a fast one may have %d", edition, most, longest)
		}
	}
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
