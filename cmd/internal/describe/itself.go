package describe

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/measure"
	"github.com/pigarena/pigarena/cmd/internal/notebook"
	"github.com/pigarena/pigarena/results"
)

// pair computes the bot's games against itself, and reports whether it could.
func (d *Description) pair(bot arena.Entrant) bool {
	turns := measure.Turns(d.Rules, *bot.Known)
	if turns == nil {
		return false
	}
	first, _, ok := solver.Pair(turns, turns)
	if ok {
		d.First = &first
		d.GameTurns, ok = solver.Length(turns, turns)
	}
	return ok
}

// playItself counts what could not be computed.
func (d *Description) playItself(ctx context.Context, settings results.Settings, bot arena.Entrant,
	events contest.Events) error {
	const z95 = 1.96
	// Copies of a bot would play a deal alike from every seat, so only one of its games counts.
	seats := d.Rules.Players
	settings.Scoring, settings.Games = results.Wins, settings.Games*seats
	book := notebook.New(settings)
	t := arena.Tournament{Settings: settings, Journal: book, Progress: events.OnProgress}
	for seat := range seats {
		t.Entrants = append(t.Entrants, arena.Entrant{Name: fmt.Sprint(seat), Launcher: bot.Launcher, Known: bot.Known})
	}
	told := map[results.FaultKind]bool{}
	t.Notify = func(n results.Notice) {
		if n.Bot = d.Bot; !told[n.Fault] {
			told[n.Fault] = true
			events.Notify(n)
		}
	}
	board, err := t.Run(ctx)
	if err != nil {
		return err
	}
	replayer, err := arena.NewReplayer(book)
	if err != nil {
		return err
	}
	games, turns, wins, holds := 0, 0, map[int]float64{}, map[[2]int]Chances{}
	err = replayer.Games(ctx, board.Matches[0].Bots, func(game *arena.Replay) {
		if (game.Number-1)%seats == 0 {
			games, turns = games+1, turns+len(game.Turns)
			wins[game.Winner]++
			d.countHolds(game, holds)
		}
	})
	if !d.HoldMap.Exact {
		d.HoldMap = newHoldMap(d.Rules, false, holds)
	}
	d.Games, d.GameTurns, d.Void = games, float64(turns)/float64(games), wins[pig.Nobody]/float64(games)
	if won := float64(games) - wins[pig.Nobody]; won > 0 {
		guarded := (wins[0] + 2) / (won + 4) // so that a share of 0 or 1 still has an error
		d.First, d.FirstError = new(wins[0]/won), z95*math.Sqrt(guarded*(1-guarded)/(won+4))
	}
	return err
}

func (d *Description) countHolds(game *arena.Replay, holds map[[2]int]Chances) {
	for decision := range game.Decisions(d.Rules) {
		seat, step := game.Turns[decision.Turn].Seat, stepOf(d.Rules)
		score, best := decision.Scores[seat], slices.Max(slices.Delete(slices.Clone(decision.Scores), seat, seat+1))
		if decision.Action != pig.Hold || max(score+decision.TurnTotal, best) >= d.Rules.Target {
			continue
		}
		cell := [2]int{score / step, best / step}
		if holds[cell] == nil {
			holds[cell] = Chances{}
		}
		holds[cell][decision.TurnTotal]++
	}
}
