package bots_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/protocol"
)

func startHouseBot(t *testing.T, name string, hello protocol.Hello) protocol.Strategy {
	t.Helper()
	bot, err := bots.House(name)
	if err != nil {
		t.Fatal(err)
	}
	strategy, err := bot.New(hello)
	if err != nil {
		t.Fatal(err)
	}
	return strategy
}

func TestHouseThresholds(t *testing.T) {
	// Each gives the turn total to hold at, for a score of i against j.
	keepPace := func(target, i, j float64) float64 {
		if max(i, j) >= target-100+71 {
			return target - i
		}
		return 21 + math.Round((j-i)/8)
	}
	definitions := map[string]func(target, i, j float64) float64{
		"hold:7":     func(_, _, _ float64) float64 { return 7 },
		"medium":     func(_, _, _ float64) float64 { return 20 },
		"four-turns": func(target, i, _ float64) float64 { return math.Floor((target - i) / (4 - math.Floor(4*i/target))) },
		"score-base": func(target, i, j float64) float64 {
			if max(i, j) >= target-100+69 {
				return target - i
			}
			return max(19, j-i-14)
		},
		"keep-pace": keepPace,
		"hard":      keepPace, // the solver does not cover three players
	}
	for name, holdAt := range definitions {
		for _, target := range []int{2, 45, 100, 130} {
			strategy := startHouseBot(t, name, protocol.Hello{Rules: pig.Rules{Target: target, Players: 3}})
			for i := range target {
				for j := range target {
					limit := min(int(holdAt(float64(target), float64(i), float64(j))), target-i)
					for _, total := range []int{max(limit-1, 1), max(limit, 1), target - i} {
						p := pig.Position{Score: i, Opponents: []int{j / 2, j}, TurnTotal: total}
						if got := strategy.Decide(protocol.Request{Position: p}); got != pig.HoldIf(total >= limit) {
							t.Fatalf("%s to %d chooses to %v in %+v, want it to hold from %d", name, target, got, p, limit)
						}
					}
				}
			}
		}
	}
}

func TestHouseChoices(t *testing.T) {
	for _, c := range []struct {
		name         string
		total, rolls int
		want         pig.Action
	}{
		{"rolls:3", 12, 2, pig.Roll}, {"rolls:3", 6, 3, pig.Hold},
		{"easy", 6, 1, pig.Roll}, {"easy", 4, 2, pig.Hold},
		// Optimal play is no threshold.
		{"optimal", 21, 5, pig.Roll}, {"optimal", 26, 6, pig.Hold}, {"optimal", 27, 6, pig.Roll},
		{"hard", 21, 5, pig.Roll}, {"hard", 26, 6, pig.Hold}, {"hard", 27, 6, pig.Roll},
	} {
		p := pig.Position{Score: 41, Opponents: []int{49}, TurnTotal: c.total, Rolls: c.rolls}
		if got := startHouseBot(t, c.name, protocol.Hello{Rules: pig.Standard()}).Decide(protocol.Request{Position: p}); got != c.want {
			t.Errorf("%s chooses to %v in %+v", c.name, got, p)
		}
	}
}

func TestHouseBotsInAFinalRound(t *testing.T) {
	for _, house := range bots.HouseBots() {
		if house.Name == "optimal" {
			continue
		}
		name := strings.Replace(house.Name, ":N", ":1000", 1)
		strategy := startHouseBot(t, name, protocol.Hello{Rules: pig.Rules{Target: 100, Players: 3, FinalRound: true}})
		for total := 10; total < 50; total++ {
			closing := pig.Position{Score: 90, Opponents: []int{80, 20}, TurnTotal: total, Rolls: 2}
			if strategy.Decide(protocol.Request{Position: closing}) != pig.Hold {
				t.Errorf("%s rolls past the target in %+v", name, closing)
			}
			chasing := pig.Position{Score: 90, Opponents: []int{80, 120}, TurnTotal: total, Rolls: 2, InFinalRound: true, TurnsAfter: 1}
			if got := strategy.Decide(protocol.Request{Position: chasing}); got != pig.HoldIf(total > 30) {
				t.Errorf("%s chooses to %v in %+v", name, got, chasing)
			}
		}
	}
}

func TestHouseRandomTossesAFairCoinPerGame(t *testing.T) {
	const games, tosses = 100, 100
	toss := func(seed int, game func(n int) int) [][]pig.Action {
		strategy, byGame := startHouseBot(t, "random", protocol.Hello{Rules: pig.Standard(), Seed: seed}), make([][]pig.Action, games)
		for n := range games * tosses {
			request := protocol.Request{Game: game(n), Position: pig.Position{Opponents: []int{0}, TurnTotal: 2, Rolls: 1}}
			byGame[request.Game] = append(byGame[request.Game], strategy.Decide(request))
		}
		return byGame
	}
	inTurn, mixed := func(n int) int { return n / tosses }, func(n int) int { return n % games }
	first := toss(1, inTurn)
	if !slices.EqualFunc(first, toss(1, mixed), slices.Equal) {
		t.Error("interleaving the games changes their tosses")
	}
	if slices.Equal(first[0], first[1]) || slices.Equal(first[0], toss(2, inTurn)[0]) {
		t.Error("another game or seed gets the same tosses")
	}
	holds := 0
	for _, action := range slices.Concat(first...) {
		holds += int(action)
	}
	if holds < 4850 || holds > 5150 { // three standard errors
		t.Errorf("%d of 10,000 tosses hold", holds)
	}
}

func TestHouseRefusals(t *testing.T) {
	for name, want := range map[string]string{
		"keep-pase": "keep-pace", "hold:0": "whole number", "hold:N": "whole number", "rolls:": "whole number", "random:3": "no house bot",
	} {
		if _, err := bots.House(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want a mention of %q", name, err, want)
		}
	}
	optimal, err := bots.House("optimal")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := optimal.New(protocol.Hello{Rules: pig.Rules{Target: 100, Players: 3}}); err == nil || !strings.Contains(err.Error(), "2 players") {
		t.Errorf("optimal for three players gives %v", err)
	}
}

func TestHouseBotsSurviveAnImpossibleRequest(t *testing.T) {
	for _, name := range []string{"four-turns", "optimal"} {
		strategy := startHouseBot(t, name, protocol.Hello{Rules: pig.Rules{Target: 4, Players: 2}})
		for _, p := range []pig.Position{{Score: 4, TurnTotal: -32}, {Score: math.MaxInt, TurnTotal: 2}} {
			if p.Opponents = []int{1}; strategy.Decide(protocol.Request{Position: p}) != pig.Roll {
				t.Errorf("%s holds in %+v", name, p)
			}
		}
	}
}
