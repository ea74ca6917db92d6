package admit

// A bot with a loop of its own cannot be seeded before each answer, so statistics must tell its chance from its memory.
// Fresh processes are asked about each position many times: in the order of play, shuffled, and many times in a row.
// Without a memory, all those answers are tosses of one coin for each position.

import (
	"context"
	"math"
	"slices"

	"github.com/pigarena/pigarena/arena/internal/engine"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

const tosses = 16

// An arrangement lists positions by their index, each with the game that it is said to be in.
type arrangement func(positions []protocol.Request, put func(index, game int))

func asPlayed(positions []protocol.Request, put func(index, game int)) {
	game := 0
	for range tosses {
		for i := range positions {
			if i == 0 || positions[i].Game != positions[i-1].Game {
				game++
			}
			put(i, game)
		}
	}
}

func asShuffled(positions []protocol.Request, put func(index, game int)) {
	for game, n := range engine.NewShuffler("pigarena tosses").Permutation(tosses * len(positions)) {
		put(n/tosses, game)
	}
}

func asRepeated(positions []protocol.Request, put func(index, game int)) {
	for n := range tosses * len(positions) {
		put(n/tosses, n/tosses)
	}
}

// countHolds returns how often the player held in each position.
func countHolds(p engine.Player, positions []protocol.Request, arrange arrangement) ([]int, error) {
	var requests []protocol.Request
	var indexes []int
	arrange(positions, func(index, game int) {
		requests, indexes = append(requests, positions[index]), append(indexes, index)
		requests[len(requests)-1].Game = gameID(game)
	})
	holds := make([]int, len(positions))
	for wave := range slices.Chunk(requests, tableWave) {
		answers, err := answersOf(p, wave)
		if err != nil {
			return nil, err
		}
		for i, answer := range answers {
			if answer == solver.Holds {
				holds[indexes[i]]++
			}
		}
		indexes = indexes[len(wave):]
	}
	return holds, nil
}

// sameCoins is a chi-squared test, of each position and of all together. It takes counts by arrangement.
func sameCoins(holds [][]int) bool {
	const mostForOne, mostDeviations = 40, 5
	arrangements := float64(len(holds))
	var sum, freedom float64
	for i := range holds[0] {
		var total, squares float64
		for _, counts := range holds {
			total, squares = total+float64(counts[i]), squares+float64(counts[i]*counts[i])
		}
		all := tosses * arrangements
		if total == 0 || total == all {
			continue
		}
		spread := (squares - total*total/arrangements) * arrangements * (all - 1) / (total * (all - total))
		if spread > mostForOne {
			return false
		}
		sum, freedom = sum+spread, freedom+arrangements-1
	}
	return sum <= freedom+mostDeviations*math.Sqrt(2*freedom)
}

// asTossing is asRandom for a bot that only its hello seeds.
func (q *inquiry) asTossing(ctx context.Context, suspects []protocol.Request) error {
	positions, holds := slices.Concat(q.probe, suspects), [][]int{}
	for n, arrange := range []arrangement{asShuffled, asPlayed, asRepeated, asShuffled, asShuffled} {
		err := q.renew(ctx, trialKey.BotSeed(0, 2+n, 0, 0))
		if holds = append(holds, nil); err == nil {
			holds[n], err = countHolds(q.second, positions, arrange)
		}
		if err != nil {
			return err
		}
	}
	// Chance shows within a process, and between two that are asked alike. A count of calls can pass for it otherwise.
	wavers := slices.ContainsFunc(slices.Concat(holds...), func(count int) bool { return count%tosses != 0 })
	if !wavers || (slices.Equal(holds[0], holds[3]) && slices.Equal(holds[0], holds[4])) {
		q.found = results.OnMemory
		return nil
	}
	if q.found = results.OnChance; sameCoins(holds) && q.samples() {
		err := q.tryRollsOnOneSeed(ctx, positions)
		if err == nil {
			_, _, err = q.fill(ctx)
		}
		if err == nil { // some memories show only after many calls
			holds[0], err = countHolds(q.second, positions, asShuffled)
		}
		if err != nil {
			return err
		}
	}
	if !sameCoins(holds) {
		q.found = results.OnMemory
	}
	return nil
}

// tryOtherSeeds looks for a bot that draws its strategy once, which two processes may well have drawn alike.
func (q *inquiry) tryOtherSeeds(ctx context.Context, answers []solver.Answer) error {
	const seeds, asked = 6, 256
	for n := range seeds {
		if err := q.renew(ctx, trialKey.BotSeed(1, n, 0, 0)); err != nil {
			return err
		}
		again, err := answersOf(q.second, q.probe[:min(len(q.probe), asked)])
		if err != nil {
			return err
		}
		if !slices.Equal(again, answers[:len(again)]) {
			q.found = results.OnMemory
			break
		}
	}
	return nil
}

// tryRollsOnOneSeed spares a random bot a table for each count of rolls, if no count changes any of its answers.
func (q *inquiry) tryRollsOnOneSeed(ctx context.Context, positions []protocol.Request) (err error) {
	var answers [2][]solver.Answer
	for i, requests := range [][]protocol.Request{positions, withOtherRolls(positions)} {
		if err = q.renew(ctx, trialKey.BotSeed(0, 2, 0, 0)); err == nil {
			answers[i], err = answersOf(q.second, requests)
		}
		if err != nil {
			return err
		}
	}
	q.ignoresRolls = slices.Equal(answers[0], answers[1])
	return nil
}
