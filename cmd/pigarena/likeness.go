package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/spar"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
)

// tellLikenesses tells the organiser, and only the organiser, which bots play alike.
func tellLikenesses(ctx context.Context, out *terminal.Console, class []spar.Bot, workers int) error {
	if len(class) == 0 {
		return nil
	}
	if workers == 0 {
		workers = bots.MaxWorkers(class[0].Settings.Rules.Players)
	}
	defer time.AfterFunc(2*time.Second, func() { out.Say("Looking for bots that play alike...") }).Stop()
	found, err := spar.Likenesses(ctx, class, workers)
	if len(found) == 0 {
		return err
	}
	out.Say("These bots made the same choices in %d test games. That is a fact to look at, not an accusation: simple strategies often coincide.", spar.LikenessGames)
	for _, likeness := range found {
		slices.Sort(likeness.Bots)
	}
	// Those like no house bot come first, and the order owes nothing to pseudonyms.
	slices.SortFunc(found, func(a, b spar.Likeness) int {
		return cmp.Or(cmp.Compare(a.House, b.House), slices.Compare(a.Bots, b.Bots))
	})
	for _, likeness := range found {
		like := "identical"
		if likeness.Starter {
			like = "like the unchanged starter"
		} else if likeness.House != "" {
			like = fmt.Sprint("like the house bot ", likeness.House)
		}
		out.Say("  %s: %s", like, strings.Join(likeness.Bots, ", "))
	}
	return nil
}

// contestants returns the bots that played and are not the house's, under their
// real names. Those that would have to be run again are left out, unless live is set.
func (s *stable) contestants(live bool) (class []spar.Bot) {
	for _, entrant := range s.Entrants {
		entry := s.admitted[entrant.Name]
		if !isHouseBot(entrant.Source.Spec) && entry.Excluded == "" && (live || entry.Policy != nil) {
			entry.Name = cmp.Or(s.realNames[entry.Name], entry.Name)
			class = append(class, spar.Bot{Settings: s.Settings, Entry: entry, Live: entrant.Launcher})
		}
	}
	return class
}
