// Package public is the one step between a tournament or a bot and any page. What it returns holds nothing that is
// to stay hidden, neither in its values nor in their order, so a view needs no care of its own.
package public

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/cmd/internal/alias"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// Privacy says what pages leave out. The seed of an unfinished tournament always is.
type Privacy struct {
	HideSeed       *bool // nil to hide it if the run did
	HideStrategies bool  // the bots' answers and their games
	HideOutput     bool
	// Pseudonyms, if set, returns those that take the place of names. Output and seed are then hidden too.
	Pseudonyms func([]results.Entry) (map[string]string, error)
	// Teams has the names that bots have chosen, by those in a record that names nobody.
	Teams map[string]string
}

func (p Privacy) isAnonymous() bool { return p.Pseudonyms != nil }
func (p Privacy) hidesOutput() bool { return p.HideOutput || p.isAnonymous() }

// names returns what each bot is shown as.
func (p Privacy) names(entries []results.Entry) (shown map[string]string, err error) {
	var pseudonyms map[string]string
	if p.isAnonymous() {
		pseudonyms, err = p.Pseudonyms(entries)
	}
	shown = map[string]string{}
	for _, entry := range entries {
		shown[entry.Name] = results.Printable(cmp.Or(pseudonyms[entry.Name], p.Teams[entry.Name], entry.Name))
	}
	return shown, err
}

// Opponents returns bots as visitors may see and play them.
func (p Privacy) Opponents(bots []arena.Entrant) (opponents []arena.Entrant, _ error) {
	var entries []results.Entry
	for _, bot := range bots {
		entries = append(entries, results.Entry{Name: bot.Name, Source: bot.Source})
	}
	shown, err := p.names(entries)
	for _, bot := range bots {
		if p.hidesOutput() {
			bot.Launcher = curtLauncher{alias.Discreet(bot.Launcher, func(*results.Fault) {})}
		}
		opponents = append(opponents, arena.Entrant{Name: shown[bot.Name], Launcher: bot.Launcher})
	}
	if p.isAnonymous() {
		slices.SortFunc(opponents, func(a, b arena.Entrant) int { return cmp.Compare(a.Name, b.Name) })
	}
	return opponents, err
}

// A curtLauncher withholds the errors that are no bot's fault, as they may quote a path too.
type curtLauncher struct{ arena.Launcher }

func (l curtLauncher) Launch(ctx context.Context, hello protocol.Hello, limits results.Limits) (arena.Player, error) {
	player, err := l.Launcher.Launch(ctx, hello, limits)
	if err != nil && !errors.As(err, new(*results.Fault)) {
		return nil, errors.New("a bot cannot be started on this machine")
	}
	return player, err
}
