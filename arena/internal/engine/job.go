// Package engine plays batches of games: it deals the dice, asks the bots and replays recorded decisions.
package engine

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A Bot is one that has been admitted.
type Bot struct {
	Name     string
	Launcher Launcher
	Mode     protocol.Mode
	Policy   *solver.Policy // if set, answers in the bot's place
	Table    *solver.Table  // if set, answers in games that are only imagined
	Account  *Account       // if set, is the Launcher, and is told of the bot's wins

	stopsOnce sync.Once
	stops     *stops
}

// A Job is a batch to be played. Playing it again gives the same result.
type Job struct {
	Settings *results.Settings
	Header   results.Batch
	Key      Key
	Bots     []*Bot // by seat
	// One of these is set when luck is to be subtracted.
	Solution *solver.Solution
	Race     *solver.Race
	expected *recordedGames // if set, play stops where it departs from them
	imagined bool           // set for the games of a pairing that was computed
}

// gameID is what a bot knows a game by. It counts from 1 in every batch.
func (j *Job) gameID(g *game) int { return g.deal - j.Header.FirstDeal + 1 }

func (j *Job) newDealer() *dealer {
	d := newDealer(j.Settings.Rules, j.Key)
	d.solution, d.mostRolls = j.Solution, j.Settings.Edition.Method().MostRolls
	if j.Race != nil {
		d.gauge = j.Race.Gauge()
	}
	return d
}

// RunsBots reports whether a seat lacks a policy.
func (j *Job) RunsBots() bool {
	return slices.ContainsFunc(j.Bots, func(bot *Bot) bool { return bot.Policy == nil })
}

// Play plays the batch, and adds its games to finished as they end.
func (j *Job) Play(ctx context.Context, finished *atomic.Int64) (*Played, error) {
	if j.expected != nil || j.RunsBots() {
		return j.referee(ctx, finished)
	}
	// With no bot to ask, the order of the games cannot matter.
	batch, err := j.replay(ctx, &j.Header, nil)
	if err == nil {
		finished.Add(int64(batch.Deals))
	}
	return batch, err
}

// A Played batch is its facts, and what each game was worth.
type Played struct {
	results.Batch
	Scores []float64 // a result for each bot, deal after deal, with luck subtracted if it was measured
	Asked  []int     // by seat, how many decisions the bots were asked for, if any was
	Luck   []float64 // as Scores, if it is to be fitted
}

// A ledger books a batch's games as they end, in deal order.
type ledger struct {
	Played
	hash     hash.Hash
	unhashed []byte
}

func (j *Job) newLedger() *ledger {
	header := j.Header
	l := &ledger{hash: sha256.New(), unhashed: make([]byte, 0, 4096)}
	l.Batch = results.Batch{
		Table: header.Table, FirstDeal: header.FirstDeal, Deals: header.Deals, Leg: header.Leg, Seats: header.Seats,
		Wins: make([]int, len(header.Table)),
	}
	l.Scores = make([]float64, header.Deals*len(header.Table))
	if (j.Solution != nil || j.Race != nil) && j.Settings.Edition.Method().FitsLuck {
		l.Luck = make([]float64, len(l.Scores))
	}
	return l
}

func (l *ledger) book(g *game, winner int, finalScores []int) {
	first := (g.deal - l.FirstDeal) * len(l.Table)
	scores := l.Scores[first:]
	if winner != pig.Nobody {
		l.Wins[l.Seats[winner]]++
		scores[l.Seats[winner]] = 1
	}
	for seat, bot := range l.Seats {
		if scores[bot] -= g.luck[seat]; l.Luck != nil {
			l.Luck[first+bot] = g.luck[seat]
		}
	}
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
	l.unhashed = t
	if len(t) > 3072 {
		l.hash.Write(t)
		l.unhashed = t[:0]
	}
}

func (l *ledger) close() *Played {
	l.hash.Write(l.unhashed)
	l.Hash = results.Hash(l.hash.Sum(nil))
	return &l.Played
}
