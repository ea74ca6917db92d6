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
	entrant, err := b.entrant()
	if err != nil {
		return "", err
	}
	return fingerprint(ctx, b.Settings, entrant)
}

func fingerprint(ctx context.Context, settings results.Settings, bot arena.Entrant) (string, error) {
	opponent := "keep-pace"
	if settings.Rules.Target < 60 {
		opponent = "rolls:2" // which still banks on the way, so that the bot meets other scores than 0
	}
	t, err := Table(settings, bot, opponent)
	if err != nil {
		return "", err
	}
	t.Settings.Seed, t.Settings.Games, t.Settings.Scoring, t.Workers = "likeness", LikenessGames, results.Wins, 1
	t.Settings.Limits.MaxFaults = 1
	for i := range t.Entrants {
		// One game at a time, so that the mode cannot matter. That also spares policies.
		t.Entrants[i].Launcher = inMode{t.Entrants[i].Launcher, protocol.Sequential}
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

// HousePrint returns a house bot's fingerprint.
func HousePrint(ctx context.Context, settings results.Settings, house string) (string, error) {
	bot, err := bots.House(house)
	if err != nil {
		return "", err
	}
	return fingerprint(ctx, settings, arena.InProcess(name, bot))
}

// A Likeness is bots that play alike.
type Likeness struct {
	Bots []string
	// House is the house bot that they play like, if any. Starter is set if that is the starters' strategy.
	House   string
	Starter bool
}

// Likenesses finds the bots that play like each other or like a house bot. All must have the same
// settings. Those like no house bot come first, and the order owes nothing to pseudonyms. workers may be 0.
func Likenesses(ctx context.Context, field []Bot, workers int) ([]Likeness, error) {
	if len(field) == 0 {
		return nil, nil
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
	group, ctx := errgroup.WithContext(ctx)
	room := max(1, bots.MaxWorkers(field[0].Settings.Rules.Players))
	group.SetLimit(min(cmp.Or(workers, room), room, 2*runtime.GOMAXPROCS(0)))
	for i, bot := range field {
		group.Go(func() (err error) {
			brief, cancel := context.WithTimeoutCause(ctx, likenessTime, errSlow)
			defer cancel()
			if prints[i], err = bot.Fingerprint(brief); errors.Is(err, errSlow) {
				return nil
			}
			return err
		})
	}
	for i, house := range houses {
		group.Go(func() (err error) { housePrints[i], err = HousePrint(ctx, field[0].Settings, house); return err })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	likenesses := map[int]*Likeness{} // by the first of its bots
	for i, bot := range field {
		first := i
		for j, other := range field[:i] {
			// Policies can show a difference that the games never came across.
			differ := bot.Entry.Policy != nil && other.Entry.Policy != nil && !bytes.Equal(bot.Entry.Policy, other.Entry.Policy)
			if prints[i] != "" && prints[i] == prints[j] && !differ && likenesses[j] != nil {
				first = j
				break
			}
		}
		if likenesses[first] == nil {
			likenesses[first] = &Likeness{}
			if house := slices.Index(housePrints, prints[i]); house >= 0 && prints[i] != "" {
				likenesses[first].House, likenesses[first].Starter = houses[house], house == 0
			}
		}
		likenesses[first].Bots = append(likenesses[first].Bots, bot.Entry.Name)
	}
	var found []Likeness
	for _, l := range likenesses {
		if len(l.Bots) > 1 || l.House != "" {
			slices.Sort(l.Bots)
			found = append(found, *l)
		}
	}
	slices.SortFunc(found,
		func(a, b Likeness) int { return cmp.Or(cmp.Compare(a.House, b.House), slices.Compare(a.Bots, b.Bots)) })
	return found, nil
}
