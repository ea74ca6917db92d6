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
	Seats    []int `json:"seats"` // each seat's bot, by its place
	Number   int   `json:"number"`
	Unplayed bool  `json:"unplayed,omitempty"`
	Staged
}

// Staged is a game as a page draws it.
type Staged struct {
	Winner int             `json:"winner"`
	Steps  []livegame.Step `json:"steps"`
	// Chances has the first seat's chance to win, in thousandths, at the start and after each step.
	Chances   []int `json:"chances,omitempty"`
	Estimated bool  `json:"estimated,omitempty"`
}

func (v *view) replay(ctx context.Context, table []string, number int) (*replay, error) {
	game, err := v.Game(ctx, table, number)
	if err != nil {
		return nil, err
	}
	r := &replay{Seats: v.placesOf(game.Seats), Number: number, Unplayed: game.Unplayed}
	r.Staged, err = Stage(ctx, v.Board.Rules, game)
	return r, err
}

// Stage sets a game out roll by roll.
func Stage(ctx context.Context, rules pig.Rules, game *arena.Replay) (Staged, error) {
	guide, err := solver.NewGuide(ctx, rules)
	if err != nil {
		return Staged{}, err
	}
	s := Staged{Winner: game.Winner, Steps: livegame.Steps(rules, game), Estimated: guide.Solution == nil}
	for _, chance := range livegame.Chances(rules, guide, s.Steps, s.Winner) {
		s.Chances = append(s.Chances, int(math.Round(1000*chance)))
	}
	return s, nil
}

const (
	// replaySteps bounds the steps of all of a report's replays, at about 50 bytes each.
	replaySteps  = 70_000
	mostSelected = 6 // for one bot
)

// selectGames returns the first games that a bot's faults cost it, and the first deal, from two seats, against its
// strongest rivals.
func (v *view) selectGames(ctx context.Context, place int, p *profile) (games []*replay, err error) {
	type choice struct {
		table  []string
		number int
	}
	var choices []choice
	if tables := v.tablesOf(place, 1); len(tables) > 0 {
		choices = []choice{{tables[0], 1}, {tables[0], 2}}
	}
	for i, lost := range p.Lost[:min(len(p.Lost), mostSelected-2)] {
		c := choice{number: lost.Game}
		for _, place := range lost.Table {
			c.table = append(c.table, v.Board.Standings[place].Name)
		}
		choices = slices.Insert(choices, min(2*i+1, len(choices)), c)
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
	for n := range mostSelected {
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
