package engine

import (
	"crypto/aes"
	"sync"

	"github.com/pigarena/pigarena/arena/pig"
)

// A run is the first block of dice of each of some turns in a row, in a two-player game.
type run [8][aes.BlockSize]byte

// roundKeys are those of AES-128.
type roundKeys [11][aes.BlockSize]byte

// runCounters has those of deal 0, for a whole game.
var runCounters = sync.OnceValue(func() []run {
	runs := make([]run, pig.MaxTurns/len(run{})+1)
	for turn := range len(runs) * len(run{}) {
		var dice turnDice
		dice.aim(0, turn&1, turn>>1)
		runs[turn/len(run{})][turn%len(run{})] = dice.counter
	}
	return runs
})

// A runner throws a cup's dice a run at a time.
type runner struct {
	*cup
	rounds   roundKeys
	counters []run // nil if the processor is no help
	turn     turnDice
}

func newRunner(c *cup, key Key) runner {
	r := runner{cup: c}
	if encryptsRuns {
		expandKey(&key, &r.rounds)
		r.counters = runCounters()
	}
	return r
}

// startRun takes the first of its turns, which is a multiple of their number.
func (r *runner) startRun(into *run, deal, turn int) {
	if r.counters != nil {
		encryptRun(&r.rounds, uint64(deal), &r.counters[turn/len(into)], into)
		return
	}
	for i := range into {
		r.turn.aim(deal, (turn+i)&1, (turn+i)>>1)
		r.cipher.Encrypt(into[i][:], r.turn.counter[:])
	}
}

// A lookahead starts the turns of a two-player game from the run that they are in.
type lookahead struct {
	runner
	blocks      run
	deal, first int // of the blocks
}

func newLookahead(c *cup, key Key) *lookahead { return &lookahead{runner: newRunner(c, key), deal: -1} }

func (l *lookahead) startTurn(d *turnDice, deal, seat, lap int) {
	turn := uint(2*lap + seat)
	inRun := turn % uint(len(l.blocks))
	if first := int(turn - inRun); deal != l.deal || first != l.first {
		l.deal, l.first = deal, first
		l.startRun(&l.blocks, deal, first)
	}
	d.aim(deal, seat, lap)
	d.block = l.blocks[inRun]
}
