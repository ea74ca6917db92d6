package arena

import (
	"crypto/sha256"
	"encoding/binary"
	"hash"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/results"
)

// A played batch is its facts, and what each game was worth.
type played struct {
	results.Batch
	// scores holds a result for each bot, deal after deal, with luck subtracted if it was measured.
	scores []float64
}

// A ledger books a batch's games as they end, in deal order.
type ledger struct {
	played
	hash     hash.Hash
	unhashed []byte
}

func newLedger(header results.Batch) *ledger {
	l := &ledger{hash: sha256.New(), unhashed: make([]byte, 0, 4096)}
	l.Batch = results.Batch{
		Table: header.Table, FirstDeal: header.FirstDeal, Deals: header.Deals, Leg: header.Leg, Seats: header.Seats,
		Wins: make([]int, len(header.Table)),
	}
	l.scores = make([]float64, header.Deals*len(header.Table))
	return l
}

func (l *ledger) book(g *game, winner int, finalScores []int) {
	scores := l.scores[(g.deal-l.FirstDeal)*len(l.Table):]
	if winner != pig.Nobody {
		l.Wins[l.Seats[winner]]++
		scores[l.Seats[winner]] = 1
	}
	scores[l.Seats[0]] -= g.luck
	scores[l.Seats[1]] += g.luck
	l.Forfeits = append(l.Forfeits, g.forfeits...)

	// The transcript that is hashed; docs/dice.md gives its layout.
	t := append(binary.AppendUvarint(l.unhashed, uint64(g.decisions.length)), g.decisions.bytes...)
	for _, score := range finalScores {
		t = binary.AppendUvarint(t, uint64(score))
	}
	t = append(t, byte(len(g.forfeits)))
	for _, forfeit := range g.forfeits {
		t = binary.AppendUvarint(append(t, byte(forfeit.Seat)), uint64(forfeit.Rolls))
	}
	if l.unhashed = t; len(t) > 3072 {
		l.hash.Write(t)
		l.unhashed = t[:0]
	}
}

func (l *ledger) close() *played {
	l.hash.Write(l.unhashed)
	l.Hash = results.Hash(l.hash.Sum(nil))
	return &l.played
}
