package web

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/livegame"
)

// A replay is one game for the viewer.
type replay struct {
	Seats    []int           `json:"seats"` // each seat's bot, by its place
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
	r := &replay{Seats: v.placesOf(game.Seats), Number: number, Winner: game.Winner, Unplayed: game.Unplayed}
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

// replaySteps bounds the steps of all of a report's replays, at about 50 bytes each.
const replaySteps = 70_000

// selectGames returns a bot's first forfeit, and the first deal, from two seats, against its strongest rivals.
func (v *view) selectGames(ctx context.Context, place int, p *profile) (games []*replay, err error) {
	type choice struct {
		table  []string
		number int
	}
	var choices []choice
	if tables := v.tablesOf(place); len(tables) > 0 {
		choices = []choice{{tables[0], 1}, {tables[0], 2}}
	}
	if p.forfeit != nil {
		choices = slices.Insert(choices, min(1, len(choices)), choice{p.forfeit.Table, p.forfeit.Game})
	}
	for _, c := range choices {
		game, err := v.replay(ctx, c.table, c.number)
		if err == nil {
			games = append(games, game)
		} else if !errors.Is(err, arena.ErrNoSuchGame) { // as in a run that finished a later round first
			return nil, err
		}
	}
	return games, nil
}

// withinBudget takes every bot's first game before any bot's second.
func withinBudget(byBot [][]*replay) (taken []*replay) {
	room := replaySteps
	for n := range 3 {
		for _, games := range byBot {
			if n >= len(games) || len(games[n].Steps) > room {
				continue
			}
			game := games[n]
			same := func(r *replay) bool { return r.Number == game.Number && slices.Equal(r.Seats, game.Seats) }
			if !slices.ContainsFunc(taken, same) {
				taken, room = append(taken, game), room-len(game.Steps)
			}
		}
	}
	slices.SortStableFunc(taken, func(a, b *replay) int {
		byTable := slices.Compare(slices.Sorted(slices.Values(a.Seats)), slices.Sorted(slices.Values(b.Seats)))
		return cmp.Or(byTable, a.Number-b.Number)
	})
	return taken
}
