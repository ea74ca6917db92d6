package bots

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A HouseBot describes a bot that comes with the arena.
type HouseBot struct {
	// Name ends in ":N" if the bot takes a number.
	Name     string        `json:"name"`
	Mode     protocol.Mode `json:"mode"`
	Strategy string        `json:"strategy"`

	start maker
}

// A maker returns a house bot's strategy, given the number after its name.
type maker func(hello protocol.Hello, n int) (protocol.StrategyFunc, error)

func fixed(start maker, n int) maker {
	return func(hello protocol.Hello, _ int) (protocol.StrategyFunc, error) { return start(hello, n) }
}

// HouseBots lists the house bots.
func HouseBots() []HouseBot {
	return []HouseBot{
		{"hold:N", protocol.Pure, "holds at a turn total of N or more", holdAt},
		{"rolls:N", protocol.Interleaved, "holds after N rolls", holdAfter},
		{"random", protocol.Interleaved, "tosses a coin", tossCoin},
		{"four-turns", protocol.Pure, "spreads the target over four scoring turns", threshold(fourTurns)},
		{"score-base", protocol.Pure, "holds at 19, or later when far behind; races at the end", threshold(scoreBase)},
		{"keep-pace", protocol.Pure, "holds near 21, later when behind; races at the end", threshold(keepPace)},
		{"optimal", protocol.Pure, "plays perfectly; for the rules that the solver covers", optimal},
		{"easy", protocol.Interleaved, "rolls:2", fixed(holdAfter, 2)},
		{"medium", protocol.Pure, "hold:20", fixed(holdAt, 20)},
		{"hard", protocol.Pure, "optimal where there is a solution, else plans each turn by estimates", hard},
	}
}

// House returns the house bot of that name, such as "hold:20".
func House(name string) (protocol.Bot, error) {
	house, n, err := findHouse(name)
	if err != nil {
		return protocol.Bot{}, err
	}
	if house == nil {
		advice, _ := suggestHouse(name)
		return protocol.Bot{}, fmt.Errorf("there is no house bot %q: %s", name, advice)
	}
	return protocol.Bot{Mode: house.Mode, New: func(hello protocol.Hello) (protocol.Strategy, error) {
		decide, err := house.start(hello, n)
		if isGuided(name, hello) {
			return decide, err
		}
		return protocol.StrategyFunc(func(r protocol.Request) pig.Action {
			switch banked := r.Score + r.TurnTotal; {
			case min(r.Score, r.TurnTotal, banked) < 0:
				return pig.Roll // no game gets here, but a typed request can
			case r.InFinalRound:
				return pig.HoldIf(banked > r.BestOpponent())
			case banked >= hello.Rules.Target:
				return pig.Hold
			default:
				return decide(r)
			}
		}), err
	}}, nil
}

// isGuided reports whether the bot asks the solver, which also knows better than the others how to end a game.
func isGuided(name string, hello protocol.Hello) bool {
	return name == "optimal" || (name == "hard" && results.Edition(hello.Edition).Guides(hello.Rules))
}

// findHouse returns nil for a name that is no house bot's, and an error for a bad number.
func findHouse(name string) (*HouseBot, int, error) {
	const maxNumber = 1_000_000
	family, number, numbered := strings.Cut(name, ":")
	for _, house := range HouseBots() {
		if house.Name == name && !numbered {
			return &house, 0, nil
		}
		if house.Name == family+":N" && numbered {
			n, err := strconv.Atoi(number)
			if err != nil || n < 1 || n > maxNumber {
				return nil, 0, fmt.Errorf("the bot %q needs a whole number from 1 to %d after the colon, "+
					"as in hold:20 or rolls:3", name, maxNumber)
			}
			return &house, n, nil
		}
	}
	return nil, 0, nil
}

func holdAt(_ protocol.Hello, total int) (protocol.StrategyFunc, error) {
	return func(r protocol.Request) pig.Action { return pig.HoldIf(r.TurnTotal >= total) }, nil
}

func holdAfter(_ protocol.Hello, rolls int) (protocol.StrategyFunc, error) {
	return func(r protocol.Request) pig.Action { return pig.HoldIf(r.Rolls >= rolls) }, nil
}

// tossCoin gives each game a generator of its own, so that its tosses do not depend on how games are interleaved.
func tossCoin(hello protocol.Hello, _ int) (protocol.StrategyFunc, error) {
	coins := map[int]*rand.PCG{}
	return func(r protocol.Request) pig.Action {
		coin := coins[r.Game]
		if coin == nil {
			mix := rand.NewPCG(uint64(hello.Seed), uint64(r.Game))
			coin = rand.NewPCG(mix.Uint64(), mix.Uint64())
			coins[r.Game] = coin
		}
		return pig.HoldIf(coin.Uint64()>>63 == 1)
	}, nil
}

// threshold makes a bot of a function that gives the turn total to hold at.
func threshold(holdAt func(target, score, best int) int) maker {
	return func(hello protocol.Hello, _ int) (protocol.StrategyFunc, error) {
		return func(r protocol.Request) pig.Action {
			return pig.HoldIf(r.TurnTotal >= holdAt(hello.Rules.Target, r.Score, r.BestOpponent()))
		}, nil
	}
}

func fourTurns(target, score, _ int) int { return (target - score) / (4 - 4*score/target) }

func scoreBase(target, score, best int) int {
	if max(score, best) >= target-31 {
		return target
	}
	return max(19, best-score-14)
}

func keepPace(target, score, best int) int {
	switch behind := best - score; {
	case max(score, best) >= target-29:
		return target
	case behind < 0:
		return 21 + (behind-4)/8 // rounds halves away from zero
	default:
		return 21 + (behind+4)/8
	}
}

func optimal(hello protocol.Hello, n int) (protocol.StrategyFunc, error) {
	if _, err := solver.Optimal(context.Background(), hello.Rules); err != nil {
		return nil, err
	}
	return guided(hello, n)
}

func guided(hello protocol.Hello, _ int) (protocol.StrategyFunc, error) {
	guide, err := solver.NewGuide(context.Background(), hello.Rules)
	return func(r protocol.Request) pig.Action { return guide.Best(r.Position) }, err
}

func hard(hello protocol.Hello, n int) (protocol.StrategyFunc, error) {
	if isGuided("hard", hello) {
		return guided(hello, n)
	}
	return threshold(keepPace)(hello, n)
}
