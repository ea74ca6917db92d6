// Package arena runs Pig tournaments: it schedules batches of games, deals the
// dice and referees. It knows a bot only as a [Launcher].
//
// Everything is a function of the settings, the bots' names and their
// behaviour. The number of workers and the order of the entrants change nothing.
package arena

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/pigarena/pigarena/arena/internal/engine"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// MaxName is the length of the longest name, in characters.
const MaxName = 255

// ErrTooFewBots ends a tournament in which too many bots were excluded.
var ErrTooFewBots = errors.New("too few bots can play")

// An Entrant is a bot under the name that it plays by. The name decides its dice.
type Entrant struct {
	Name     string
	Launcher Launcher
	Source   results.Source
	// Known, if set, is the bot's entry from an admission under the same rules and limits, and spares it another.
	Known *results.Entry
	// Opponent makes the tournament a gauntlet, in which each other entrant plays the opponents and nobody else.
	Opponent bool
}

// InProcess enters a Go bot with no process of its own. A panic is a fault, but no limit on time or memory binds it.
func InProcess(name string, bot protocol.Bot) Entrant {
	return Entrant{Name: name, Launcher: engine.Local(bot)}
}

// A Launcher starts fresh players of one bot. It must be safe for concurrent use.
type Launcher = engine.Launcher

// A Player is one session of a bot.
type Player = engine.Player

// A Dealer judges one game that is played a decision at a time, with its caller's dice.
type Dealer = engine.Dealer

// NewDealer begins a game. roll fills in the faces of each roll, and turnEnded gets an event that is then reused.
func NewDealer(rules pig.Rules, roll func(faces []int), turnEnded func(*protocol.Event)) *Dealer {
	return engine.NewDealer(rules, roll, turnEnded)
}

// A Tournament is a round robin, or a gauntlet. Only Settings and Entrants are required.
type Tournament struct {
	Settings results.Settings
	Entrants []Entrant
	// Workers is how many batches are played at once. With 0 it suits the cores and the bots' modes.
	Workers int
	// Crew, if set, runs the bots in place of their Launchers. Workers is then how
	// many of its assignments are open at once.
	Crew Crew
	// PrefersGames is for a run that may need few: exact scoring then asks no random bot for a table, nor
	// a slow one that promised less than to be pure. It does not reach a Crew.
	PrefersGames bool
	// Journal keeps each result as it comes. What it already holds is not played again.
	Journal Journal
	// Earlier is another tournament, whose matches are taken over where the
	// settings and the bots' Source.Hash are unchanged.
	Earlier Archive
	// Notify is told of each exclusion, broken promise and new kind of fault. Calls never overlap.
	Notify func(results.Notice)
	// Warn gets the same notices, each on one line.
	Warn func(message string)
	// Admitted gets each bot's entry, in order of name, once all have been tried.
	Admitted func(results.Entry)
	// Progress is called several times a second, and as each stage ends. Calls never overlap.
	Progress func(Progress)
}

// An Archive is a stored tournament. It must be safe for concurrent use.
type Archive interface {
	Record() (*results.Record, error)
	// Batches returns the stored legs of one range of a table's deals, in order.
	Batches(table []string, firstDeal int) ([]results.Batch, error)
}

// A Journal is the Archive of the tournament being played. Its Save methods are called one at a time.
type Journal interface {
	Archive
	SaveEntry(results.Entry) error
	// SaveBatch also gets the round, if this batch completes one. After a
	// resume, such a batch may be in the journal already.
	SaveBatch(*results.Batch, *results.Round) error
	SaveSolved(table []string, solved results.Solved) error
	// Sync returns once all that has been saved would outlast a kill. It may overlap other calls.
	Sync() error
}

// Validate reports what is wrong with the settings or the entrants. It starts no bot.
func (t Tournament) Validate() error {
	if err := cmp.Or(t.Settings.Validate(), checkScoring(t.Settings)); err != nil {
		return err
	}
	if t.Workers < 0 || t.Workers > MaxWorkers {
		return fmt.Errorf("workers %d is out of range: use 1 to %d", t.Workers, MaxWorkers)
	}
	if t.Crew != nil && t.Settings.Limits.Budget > 0 {
		return errors.New("a time budget is kept on one machine, and cannot bind workers elsewhere: leave it out")
	}
	entrants := t.sortedEntrants()
	for i, entrant := range entrants {
		switch name := entrant.Name; {
		case name == "" || !utf8.ValidString(name) || utf8.RuneCountInString(name) > MaxName:
			return fmt.Errorf("the name %.60q is not allowed: use 1 to %d characters of UTF-8", name, MaxName)
		case i > 0 && name == entrants[i-1].Name:
			return fmt.Errorf("two bots are named %q: give each a name of its own", name)
		case entrant.Launcher == nil:
			return fmt.Errorf("the bot %q has no launcher", name)
		}
	}
	return t.Settings.ValidateFor(blankEntries(entrants))
}

// blankEntries returns the entries of bots that have yet to be tried.
func blankEntries(entrants []Entrant) []results.Entry {
	entries := make([]results.Entry, len(entrants))
	for i, entrant := range entrants {
		entries[i] = results.Entry{Name: entrant.Name, Opponent: entrant.Opponent}
	}
	return entries
}

func checkScoring(s results.Settings) error {
	if err := solver.Covers(s.Rules); err != nil && s.Scoring == results.Exact {
		return fmt.Errorf("exact scoring needs the solver, but %w: use adjusted scoring", err)
	}
	return nil
}

func (t Tournament) sortedEntrants() []Entrant {
	return slices.SortedFunc(slices.Values(t.Entrants), func(a, b Entrant) int { return cmp.Compare(a.Name, b.Name) })
}

// Run plays the tournament. A bot's faults are part of the result; an error is
// the arena's own trouble, or ctx's cause. No player outlives the call.
func (t Tournament) Run(ctx context.Context) (*results.Leaderboard, error) {
	r, err := t.newRun()
	if err != nil {
		return nil, err
	}
	defer r.accounts.Stop()
	if err := r.goAhead(ctx); err != nil {
		return nil, err
	}
	if err := r.begin(ctx); err != nil {
		return nil, err
	}
	if err := r.finishTables(ctx); err != nil {
		return nil, err
	}
	return r.record().Leaderboard()
}

// Admit tries the bots as Run would, plays no game, and returns their entries, sorted by name.
func (t Tournament) Admit(ctx context.Context) ([]results.Entry, error) {
	r, err := t.newRun()
	if err != nil {
		return nil, err
	}
	defer r.accounts.Stop()
	if err := r.begin(ctx); err != nil {
		return nil, err
	}
	return r.entries, nil
}
