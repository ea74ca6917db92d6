package admit

import (
	"slices"
	"sync/atomic"

	"github.com/pigarena/pigarena/arena/internal/engine"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
)

const mostProbeGames = 400

type rulesProbe struct {
	rules    pig.Rules
	requests []protocol.Request
}

// lastProbe serves every bot of a tournament.
var lastProbe atomic.Pointer[rulesProbe]

// probeOf returns a copy of newProbe's, whose Opponents must not be changed.
func probeOf(rules pig.Rules) []protocol.Request {
	last := lastProbe.Load()
	if last == nil || !last.rules.Equal(rules) {
		last = &rulesProbe{rules, newProbe(rules)}
		lastProbe.Store(last)
	}
	return slices.Clone(last.requests)
}

// newProbe returns the positions of one seat in some imagined games, in the order of play, which is
// the order that a bot's memory was written for. No bot has a say in them, so they can be asked at once.
func newProbe(rules pig.Rules) (probe []protocol.Request) {
	const size, leastGames, stretch = 2048, 4, 32
	random, sides, usual := engine.NewShuffler("pigarena probe"), rules.Sides(), usualHold(rules)
	scale := rules.Dice()
	if rules.House != nil {
		scale = 1
	}
	roll := func(faces []int) {
		for i := range faces {
			faces[i] = sides[random.Below(len(sides))]
		}
	}
	for game := 1; game <= mostProbeGames && (game <= leastGames || len(probe) < size); game++ {
		holdAt := usual
		turnEnded := func(*protocol.Event) { holdAt = scale * (usual/2 + random.Below(usual+6)) }
		dealer := engine.NewDealer(rules, roll, turnEnded)
		for dealer.Open(); !dealer.Game().Over(); {
			state := dealer.Game()
			if state.Seat() == game%rules.Players {
				probe = append(probe, protocol.Request{Game: game, Position: state.Position()})
			}
			dealer.Act(pig.HoldIf(state.TurnTotal() >= holdAt))
		}
	}
	// Of long games, stretches from all their parts are enough.
	var thinned []protocol.Request
	for part := range slices.Chunk(probe, stretch*max(1, len(probe)/size)) {
		thinned = append(thinned, part[:min(len(part), stretch)]...)
	}
	return thinned
}

// withOtherRolls returns the requests with counts of rolls that are drawn anew.
func withOtherRolls(requests []protocol.Request) []protocol.Request {
	random, changed := engine.NewShuffler("pigarena rolls"), slices.Clone(requests)
	for i := range changed {
		changed[i].Rolls = 1 + random.Below(max(1, changed[i].TurnTotal/2))
	}
	return changed
}
