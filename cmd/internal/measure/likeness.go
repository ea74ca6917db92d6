package measure

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/bots/starters"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// LikenessGames is how many games bots are compared on.
const LikenessGames = 200

// likenessTime is how long Likenesses waits for one bot, before it leaves that bot out.
const likenessTime = 15 * time.Second

var errSlow = errors.New("too slow to compare")

// Fingerprint returns a hash of the bot's choices in some games that are always the same, or "" if it faults in them.
func (b Bot) Fingerprint(ctx context.Context) (string, error) {
	return b.fingerprint(ctx, new(choices))
}

func (b Bot) fingerprint(ctx context.Context, made *choices) (string, error) {
	opponent := "keep-pace"
	if b.Settings.Rules.Target < 60 {
		opponent = "rolls:2" // which still banks on the way, so that the bot meets other scores than 0
	}
	t, err := b.Table(opponent)
	if err != nil {
		return "", err
	}
	t.Settings.Seed, t.Settings.Games, t.Settings.Scoring, t.Workers = "likeness", LikenessGames, results.Wins, 1
	t.Settings.Limits.MaxFaults = 1
	for i := range t.Entrants {
		// One game at a time, so that the mode cannot matter. That also spares policies.
		proxy := Proxy{Launcher: t.Entrants[i].Launcher, Mode: protocol.Sequential}
		if i == 0 {
			proxy.choices = made
		}
		t.Entrants[i].Launcher, t.Entrants[i].Known = proxy, nil
	}
	board, err := t.Run(ctx)
	switch {
	case errors.Is(err, arena.ErrTooFewBots):
		return "", nil
	case err != nil:
		return "", err
	case slices.ContainsFunc(board.Standings, func(s results.Standing) bool { return s.Faults > 0 }):
		return "", nil
	}
	return board.Digest, nil
}

func housePrint(ctx context.Context, settings results.Settings, house string) (string, error) {
	bot, err := House(settings, house)
	if err != nil {
		return "", err
	}
	return bot.Fingerprint(ctx)
}

// A Likeness is bots that play alike.
type Likeness struct {
	Bots    []string `json:"bots"`
	House   string   `json:"house"`   // the house bot that they play like, if any
	Starter bool     `json:"starter"` // that is the starters' strategy
}

// Likenesses finds the bots that play like each other or like a house bot, and each one's nearest neighbour.
// All must have the same settings. Those like no house bot come first, and the order owes nothing to pseudonyms.
// workers may be 0.
func Likenesses(ctx context.Context, field []Bot, workers int) ([]Likeness, []Neighbour, error) {
	if len(field) == 0 {
		return nil, nil, nil
	}
	houses := []string{starters.PlaysLike, "four-turns", "score-base", "keep-pace", "hard"}
	// At a long target most thresholds make endless games.
	for n := 1; n <= 100 && field[0].Settings.Rules.Target <= solver.MaxTarget; n++ {
		houses = append(houses, fmt.Sprint("hold:", n))
		if n <= 12 {
			houses = append(houses, fmt.Sprint("rolls:", n))
		}
	}
	prints, housePrints := make([]string, len(field)), make([]string, len(houses))
	made := make([]choices, len(field))
	group, ctx := errgroup.WithContext(ctx)
	room := max(1, bots.MaxWorkers(field[0].Settings.Rules.Players))
	group.SetLimit(min(cmp.Or(workers, room), room, 2*runtime.GOMAXPROCS(0)))
	for i, bot := range field {
		group.Go(func() (err error) {
			brief, cancel := context.WithTimeoutCause(ctx, likenessTime, errSlow)
			defer cancel()
			if prints[i], err = bot.fingerprint(brief, &made[i]); prints[i] == "" {
				made[i] = choices{}
			}
			if errors.Is(err, errSlow) {
				return nil
			}
			return err
		})
	}
	for i, house := range houses {
		group.Go(func() (err error) {
			housePrints[i], err = housePrint(ctx, field[0].Settings, house)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, nil, err
	}

	var found []Likeness
	var firsts []int // the first bot of each
	for i, bot := range field {
		n := slices.IndexFunc(firsts, func(j int) bool {
			// Policies can show a difference that the games never came across.
			own, other := bot.Entry.Policy, field[j].Entry.Policy
			return prints[i] != "" && prints[i] == prints[j] && (own == nil || other == nil || bytes.Equal(own, other))
		})
		if n < 0 {
			n, found, firsts = len(found), append(found, Likeness{}), append(firsts, i)
		}
		found[n].Bots = append(found[n].Bots, bot.Entry.Name)
		slices.Sort(found[n].Bots)
		if house := slices.Index(housePrints, prints[i]); house >= 0 && prints[i] != "" {
			found[n].House, found[n].Starter = houses[house], house == 0
		}
	}
	found = slices.DeleteFunc(found, func(l Likeness) bool { return len(l.Bots) == 1 && l.House == "" })
	slices.SortFunc(found,
		func(a, b Likeness) int { return cmp.Or(cmp.Compare(a.House, b.House), slices.Compare(a.Bots, b.Bots)) })
	return found, neighbours(field, made), nil
}
