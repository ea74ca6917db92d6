package arena

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A contestant is a bot that has been admitted.
type contestant struct {
	name     string
	launcher Launcher
	mode     protocol.Mode
	// policy, if set, answers in the bot's place.
	policy *solver.Policy
}

// A job is a batch to be played. Playing it again gives the same result.
type job struct {
	settings *results.Settings
	header   results.Batch
	key      tableKey
	// bots is by seat.
	bots []*contestant
	// solution is set when luck is to be subtracted.
	solution *solver.Solution
	// expected, if set, is the batch's recorded games. Play stops where it departs from them.
	expected *recordedGames
}

// gameID is what a bot knows a game by. It counts from 1 in every batch.
func (j *job) gameID(g *game) int { return g.deal - j.header.FirstDeal + 1 }

func (j *job) newDealer() *dealer { return newDealer(j.settings.Rules, j.key, j.solution) }

func (j *job) runsBots() bool {
	return slices.ContainsFunc(j.bots, func(bot *contestant) bool { return bot.policy == nil })
}

// play plays the batch, and adds its games to finished as they end.
func (j *job) play(ctx context.Context, finished *atomic.Int64) (*played, error) {
	if j.expected != nil || j.runsBots() {
		return j.referee(ctx, finished)
	}
	// With no bot to ask, the order of the games cannot matter.
	batch, err := j.replay(ctx, &j.header, nil)
	if err == nil {
		finished.Add(int64(batch.Deals))
	}
	return batch, err
}
