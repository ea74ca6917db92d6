package web

import (
	"context"
	"math"
	"slices"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/livegame"
)

// A replay is one game for the viewer.
type replay struct {
	// Seats gives each seat's bot, by its place.
	Seats    []int           `json:"seats"`
	Number   int             `json:"number"`
	Winner   int             `json:"winner"`
	Unplayed bool            `json:"unplayed,omitempty"`
	Steps    []livegame.Step `json:"steps"`
	// Chances has the first seat's chance to win, in thousandths, at the start and after each step.
	Chances []int `json:"chances,omitempty"`
}

func (v *view) replay(ctx context.Context, table []string, number int) (*replay, error) {
	replayer, err := v.Replayer()
	if err != nil {
		return nil, err
	}
	game, err := replayer.Game(ctx, table, number)
	if err != nil {
		return nil, err
	}
	r := &replay{Number: number, Winner: game.Winner, Unplayed: game.Unplayed}
	for _, bot := range game.Seats {
		r.Seats = append(r.Seats, v.places[bot])
	}
	for _, turn := range game.Turns {
		end := livegame.Step{Seat: turn.Seat, Outcome: turn.Outcome.String(), Scores: turn.Scores}
		for _, faces := range turn.Dice {
			if points := v.Board.Rules.Points(faces); points > 0 {
				end.Total += int(points)
				r.Steps = append(r.Steps, livegame.Step{Seat: turn.Seat, Dice: faces, Total: end.Total})
			} else {
				end.Dice = faces
			}
		}
		for _, forfeit := range game.Forfeits {
			if turn.Outcome == pig.Forfeited && forfeit.Bot == game.Seats[turn.Seat] {
				end.Explain(v.filter(forfeit.Fault.Notice("", "")))
			}
		}
		r.Steps = append(r.Steps, end)
	}
	best, _, err := v.solve(ctx)
	if best != nil {
		r.Chances = chances(best, r)
	}
	return r, err
}

func chances(best *solver.Solution, r *replay) []int {
	scores := []int{0, 0}
	firstSeat := func(mover, total int) int {
		chance := best.Value(solver.Spot{Score: scores[mover], Opponent: scores[1-mover], TurnTotal: total})
		return int(math.Round(1000 * math.Abs(float64(mover)-chance)))
	}
	curve := []int{firstSeat(0, 0)}
	for i, step := range r.Steps {
		switch {
		case i == len(r.Steps)-1 && r.Winner != pig.Nobody:
			curve = append(curve, 1000*(1-r.Winner))
		case step.Outcome == "":
			curve = append(curve, firstSeat(step.Seat, step.Total))
		default:
			scores = slices.Clone(step.Scores)
			curve = append(curve, firstSeat(1-step.Seat, 0))
		}
	}
	return curve
}
