package public

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/results"
)

// ErrUnreadable stands for any error of the record's, which could name a bot.
var ErrUnreadable = errors.New(`the record cannot be read; "pigarena verify" may say why`)

// Game returns a game of the table of some bots, in any order. Its error is arena.ErrNoSuchGame or ErrUnreadable.
func (t *Tournament) Game(ctx context.Context, bots []string, number int) (*arena.Replay, error) {
	replayer, table, err := t.open(bots)
	if err != nil {
		return nil, err
	}
	game, err := replayer.Game(ctx, table, t.renumber(table, number))
	switch {
	case errors.Is(err, arena.ErrNoSuchGame) && (t.Renamed || t.privacy.hidesOutput()): // its words quote the record
		return nil, fmt.Errorf("%w: these bots have not played a game %d", arena.ErrNoSuchGame, number)
	case errors.Is(err, arena.ErrNoSuchGame):
		return nil, err
	case err != nil:
		return nil, cmp.Or(context.Cause(ctx), ErrUnreadable)
	}
	return t.game(table, game), nil
}

// Games calls visit with each game of a table, until ctx ends. Their order is not to be shown.
func (t *Tournament) Games(ctx context.Context, bots []string, visit func(*arena.Replay)) error {
	replayer, table, err := t.open(bots)
	if err == nil && replayer.Games(ctx, table, func(game *arena.Replay) { visit(t.game(table, game)) }) != nil {
		return cmp.Or(context.Cause(ctx), ErrUnreadable)
	}
	return err
}

// Forfeits lists the games that a bot on the Board dropped out of, by table and game.
func (t *Tournament) Forfeits(bot string) ([]arena.Forfeit, error) {
	replayer, err := t.record.Replayer()
	if err != nil {
		return nil, ErrUnreadable
	}
	forfeits, err := replayer.Forfeits(t.real[bot])
	if err != nil {
		return nil, ErrUnreadable
	}
	for i := range forfeits {
		forfeits[i] = t.forfeit(forfeits[i])
	}
	slices.SortFunc(forfeits,
		func(a, b arena.Forfeit) int { return cmp.Or(slices.Compare(a.Table, b.Table), a.Game-b.Game) })
	return forfeits, nil
}

// open returns the record's own names for a table.
func (t *Tournament) open(bots []string) (_ *arena.Replayer, table []string, _ error) {
	for _, bot := range bots {
		name, exists := t.real[bot]
		if !exists || !t.HasStrategies {
			return nil, nil, arena.ErrNoSuchGame
		}
		table = append(table, name)
	}
	slices.Sort(table)
	replayer, err := t.record.Replayer()
	if err != nil {
		return nil, nil, ErrUnreadable
	}
	return replayer, table, nil
}

// renumber goes either way. Of two bots, the first by name starts the odd games, so the first by pseudonym must.
// At a larger table the seed decides.
func (t *Tournament) renumber(table []string, number int) int {
	if len(table) != 2 || number < 1 || !t.privacy.isAnonymous() || t.shown[table[0]] < t.shown[table[1]] {
		return number
	}
	return number + 2*(number%2) - 1
}

func (t *Tournament) game(table []string, game *arena.Replay) *arena.Replay {
	game.Number = t.renumber(table, game.Number)
	for i, bot := range game.Seats {
		game.Seats[i] = t.shown[bot]
	}
	for i := range game.Forfeits {
		game.Forfeits[i] = t.forfeit(game.Forfeits[i])
	}
	return game
}

func (t *Tournament) forfeit(f arena.Forfeit) arena.Forfeit {
	n := t.notice(f.Fault.Notice("", f.Bot))
	f.Fault = results.Fault{Kind: n.Fault, Message: n.Message, Output: n.Output, Advice: n.Fix, Setting: n.Setting}
	f.Table, f.Game, f.Bot = t.showAll(f.Table), t.renumber(f.Table, f.Game), n.Bot
	return f
}
