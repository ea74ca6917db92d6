package engine

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// The spectators of a recorded batch: one shows its games, and one holds the bots to them.

// A Transcript is one game, roll by roll.
type Transcript struct {
	Number   int
	Turns    []protocol.Event
	Scores   []int
	Winner   int
	Forfeits []results.Forfeit
	Asked    []int // by turn, the decisions in it
}

// Watch shows the wanted games of a stored batch, which it checks. With none, the bots' policies and tables play.
func (j *Job) Watch(ctx context.Context, stored *results.Batch, wanted func(number int) bool,
	visit func(Transcript)) (err error) {
	var turns []protocol.Event
	var asked []int
	counted := 0 // the decisions of the game's earlier turns
	turnEnded := func(g *game, e *protocol.Event) {
		if number := GameNumber(&j.Header, g.deal); wanted(number) {
			turn := *e
			turn.Game, turn.Scores, turn.Dice = number, slices.Clone(e.Scores), make([][]int, len(e.Dice))
			for i, faces := range e.Dice {
				turn.Dice[i] = slices.Clone(faces)
			}
			turns, asked = append(turns, turn), append(asked, 0)
			if len(e.Dice) > 0 { // else a player has dropped out, perhaps during another's turn
				asked[len(asked)-1], counted = g.decisions.length-counted, g.decisions.length
			}
		}
	}
	gameEnded := func(g *game) {
		if number := GameNumber(&j.Header, g.deal); wanted(number) {
			visit(Transcript{number, turns, slices.Clone(g.Scores()), g.Winner(), g.forfeits, asked})
			turns, asked, counted = nil, nil, 0
		}
	}
	if stored == nil {
		j.imagined = true
		_, err = j.replay(ctx, &j.Header, &spectator{turnEnded, gameEnded})
	} else {
		_, err = j.check(ctx, stored, &spectator{turnEnded, gameEnded})
	}
	return err
}

// Rerun checks a stored batch, and has the bots, by seat, play it again until a decision differs.
func (j *Job) Rerun(ctx context.Context, stored *results.Batch, bots []*Bot, finished *atomic.Int64) error {
	games := newRecordedGames(stored)
	keep := func(g *game) {
		games.decisions = append(games.decisions, bitLog{slices.Clone(g.decisions.bytes), g.decisions.length})
	}
	if _, err := j.check(ctx, stored, &spectator{gameEnded: keep}); err != nil {
		return err
	}
	j.Bots, j.expected = bots, games
	_, err := j.Play(ctx, finished)
	return err
}

// recordedGames collects a batch's games from a replay.
type recordedGames struct {
	decisions []bitLog // by game
	faults    map[results.Forfeit]*results.Fault
}

func newRecordedGames(batch *results.Batch) *recordedGames {
	charged := map[[2]int]*results.Fault{}
	for i, charge := range batch.Charges {
		charged[[2]int{charge.Deal, charge.Seat}] = &batch.Charges[i].Fault
	}
	r := &recordedGames{faults: map[results.Forfeit]*results.Fault{}}
	for _, forfeit := range batch.Forfeits {
		r.faults[forfeit] = charged[[2]int{forfeit.Deal, forfeit.Seat}]
	}
	return r
}

// faultAt returns the recorded fault of the game's mover at this point, or nil.
func (r *recordedGames) faultAt(g *game) *results.Fault {
	return r.faults[results.Forfeit{Deal: g.deal, Seat: g.Seat(), Rolls: g.rolls}]
}

// compareWave checks a wave's answers against the record. Going wave by wave, not game by game, finds the cause and not
// an effect: one changed decision shifts the random numbers that the opponent uses in other games.
func (r *referee) compareWave() error {
	for _, s := range r.seats {
		for i, g := range s.games {
			was, is := "", "chooses to "+s.actions[i].String()
			recorded, fault := r.expected.decisions[g.deal-r.Header.FirstDeal], r.expected.faultAt(g)
			blamed := slices.Index(s.blamed, g)
			switch {
			case blamed >= 0 && fault == nil:
				was, is = "did not fault", s.charges[len(s.charges)-len(s.blamed)+blamed].Message
			case fault != nil && blamed < 0:
				was = fault.Message
			case fault != nil || s.retired || g.decisions.length >= recorded.length:
			case recorded.at(g.decisions.length) != s.actions[i]:
				was = "chose to " + recorded.at(g.decisions.length).String()
			}
			if was != "" {
				p := g.Position()
				return Discrepancyf(r.Header.Table, "in game %d, at decision %d, %s (with %d against %v and a turn "+
					"total of %d) %s, but now it %s", GameNumber(&r.Header, g.deal), g.decisions.length+1,
					s.Name, p.Score, p.Opponents, p.TurnTotal, was, is)
			}
		}
	}
	return nil
}
