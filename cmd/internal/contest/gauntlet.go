package contest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/span"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// Expand puts the house bots of each range, such as hold:15..30, in its place among the words that name bots.
func Expand(words []string) (expanded []string, _ error) {
	for _, word := range words {
		name, spec, isNamed := strings.Cut(word, "=")
		if !isNamed {
			spec = name
		}
		family, numbers, _ := strings.Cut(spec, ":")
		_, noFamily := bots.House(family + ":1")
		isRange := noFamily == nil && (strings.Contains(numbers, "..") || strings.Contains(numbers, "…"))
		if _, noFile := os.Stat(word); !isRange || noFile == nil {
			expanded = append(expanded, word)
			continue
		}
		values, err := span.Parse(numbers)
		switch {
		case err != nil:
		case isNamed:
			err = errors.New("a range is many bots, which cannot share a name")
		case !values.IsWhole() || values.At(0) < 1:
			err = errors.New("a house bot takes whole numbers from 1")
		case len(expanded)+values.Len() > results.MaxBots:
			err = fmt.Errorf("that makes %s bots, and the limit is %s",
				humanize.Comma(int64(len(expanded)+values.Len())), humanize.Comma(results.MaxBots))
		}
		if err != nil {
			return nil, fmt.Errorf("cannot enter %.60q: %w", word, err)
		}
		for i := range values.Len() {
			expanded = append(expanded, family+":"+span.Text(values.At(i)))
		}
	}
	return expanded, nil
}

// FillSeats repeats a gauntlet's opponents, if it has any, until they fill all seats but one.
func FillSeats(opponents []bots.Spec, seats int) []bots.Spec {
	filled := slices.Clone(opponents)
	for i := 0; len(filled) > 0 && len(filled) < seats-1; i++ {
		again := opponents[i%len(opponents)]
		if again.Name != "" { // a default one is numbered later
			again.Name += fmt.Sprint("#", 2+i/len(opponents))
		}
		filled = append(filled, again)
	}
	return filled
}

// StandIn is a name that no opponent of AdmitAgainst's has, for whoever meets them.
const StandIn = "the bot"

// AdmitAgainst builds a setup's Against and admits each once, so that any number of tournaments can enter them.
// It refuses one that cannot play. The setup's other bots are kept from them.
func (s Setup) AdmitAgainst(ctx context.Context, settings results.Settings) ([]arena.Entrant, error) {
	for _, spec := range s.Bots {
		if err := checkOptimal(ctx, spec, settings.Rules); err != nil {
			return nil, err
		}
	}
	s.Secrets, s.Bots = slices.Concat(s.Secrets, pathsOf(s.Bots)), []bots.Spec{{Name: StandIn, House: "easy"}}
	s.Keep = ""
	f, err := OpenMatch(ctx, settings, s)
	if err != nil {
		return nil, err
	}
	f.Entrants[0].Known = &results.Entry{Mode: protocol.Interleaved}
	return f.Entrants[1:], f.admitForGood(ctx)
}

// AdmitAlone is AdmitAgainst for a setup's one bot.
func (s Setup) AdmitAlone(ctx context.Context, settings results.Settings) (arena.Entrant, error) {
	if err := checkOptimal(ctx, s.Bots[0], settings.Rules); err != nil {
		return arena.Entrant{}, err
	}
	f, err := Open(ctx, settings, s)
	if err != nil {
		return arena.Entrant{}, err
	}
	for seat := 1; seat < settings.Rules.Players; seat++ {
		standIn := arena.InProcess(fmt.Sprintf("%.9s, seat %d", f.Entrants[0].Name, seat), protocol.Bot{})
		standIn.Known = &results.Entry{Mode: protocol.Interleaved}
		f.Entrants = append(f.Entrants, standIn)
	}
	err = f.admitForGood(ctx)
	return f.Entrants[0], err
}

// admitForGood makes each entrant Known, and refuses the first that cannot play.
func (f *Field) admitForGood(ctx context.Context) error {
	_, err := f.Admit(ctx)
	for i := range f.Entrants {
		entry := f.Entries[f.Entrants[i].Name]
		if f.Entrants[i].Known = &entry; entry.Excluded != "" {
			err = arena.ErrTooFewBots
		}
	}
	return f.Blame(err)
}

// Alone returns the setup without its opponents, which are kept from its bots.
func (s Setup) Alone() Setup {
	s.Secrets, s.Against = slices.Concat(s.Secrets, pathsOf(s.Against)), nil
	return s
}

func pathsOf(specs []bots.Spec) (paths []string) {
	for _, spec := range specs {
		paths = append(paths, spec.Path)
	}
	return paths
}
