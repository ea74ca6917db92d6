package host

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/cmd/internal/alias"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
	"github.com/pigarena/pigarena/cmd/internal/measure"
	"github.com/pigarena/pigarena/cmd/internal/notebook"
	"github.com/pigarena/pigarena/cmd/internal/web"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// An Exhibition is one game that counts for nothing.
type Exhibition struct {
	Rules web.StageRules `json:"rules"`
	Names []string       `json:"names"` // by seat
	web.Staged
}

// Exhibit has the final's top two play a game on fresh dice, by themselves even if its tables were larger.
func (c *Contest) Exhibit(ctx context.Context) (*Exhibition, error) {
	result, err := c.latestFinal()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, 2*admissionTime, refuse(Closed, "those two bots are too slow to show"))
	defer cancel()
	t := arena.Tournament{Settings: result.settings}
	t.Settings.Seed, t.Settings.Rules.Players, t.Settings.Tables = contest.NewSeed(), 2, 0
	for _, row := range rowsOf(result.board, c.currentStanding().names)[:2] {
		launcher, remove, err := c.openFinalist(ctx, t.Settings, result.number, row)
		defer remove()
		if err != nil {
			return nil, err
		}
		// One game at a time, which spares asking for a policy.
		launcher = measure.Proxy{Launcher: alias.Discreet(launcher, func(*results.Fault) {}), Mode: protocol.Sequential}
		t.Entrants = append(t.Entrants, arena.Entrant{Name: row.Name, Launcher: launcher})
	}
	games, err := notebook.Play(ctx, t, 2)
	if errors.Is(err, arena.ErrTooFewBots) {
		return nil, refuse(Closed, "one of the two cannot play a game of two")
	} else if err != nil {
		return nil, err
	}
	game := games[rand.N(len(games))] // the two differ in who starts
	staged, err := web.Stage(ctx, t.Settings.Rules, game)
	return &Exhibition{web.StageRulesOf(t.Settings.Rules), game.Seats, staged}, err
}

func (c *Contest) openFinalist(ctx context.Context, settings results.Settings, final int,
	row Row) (_ arena.Launcher, remove func(), _ error) {
	finalists, err := c.ledger.Finalists(final)
	i := slices.IndexFunc(finalists, func(f ledger.Finalist) bool { return c.pseudonym(f.Team) == row.Key })
	if i < 0 {
		house, unknown := measure.House(settings, row.Key)
		return house.Live, func() {}, cmp.Or(err, unknown)
	}
	v, err := c.ledger.Version(finalists[i].Version)
	if err == nil {
		err = c.unpack(v)
	}
	if err != nil {
		return nil, func() {}, err
	}
	field, remove, err := c.open(ctx, settings, c.pathOf(v), nil)
	if err != nil {
		return nil, remove, err
	}
	return field.Entrants[0].Launcher, remove, nil
}
