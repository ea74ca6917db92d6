// Package ladder keeps a round robin up to date while its bots come, go and change.
//
// Each change starts an ordinary run, whose journal already holds every match that the change has not touched. Games
// give way to the next change after a few seconds, and go on afterwards. The journal is in memory, so that nobody
// waits for a large field to be copied; it is saved as an ordinary record in the background.
package ladder

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/host/queue"
	"github.com/pigarena/pigarena/cmd/internal/notebook"
	"github.com/pigarena/pigarena/results"
)

// Terms are what a ladder is played under.
type Terms struct {
	Settings  results.Settings
	Landmarks []string // house bots
}

func sameGames(a, b results.Settings) bool {
	return a.Conflict(b) == "" && a.Games == b.Games && a.Tables == b.Tables && a.RankBy == b.RankBy
}

// Options connect a ladder to its contest.
type Options struct {
	contest.Setup        // runs the bots; its events are told only of trouble
	Path, Program string // of the record
	// Publish is given the ladder whenever it has moved. The record has no file and no Replayer. Calls never overlap.
	Publish func(*contest.Record)
	Saved   func() // is called when the file has been replaced
}

// A Ladder is safe for concurrent use.
type Ladder struct {
	Options
	changed chan struct{}

	mu     sync.Mutex
	terms  Terms
	wanted map[string]results.Entry // by name; Source.Spec is the bot's path

	// These belong to Run.
	book     *notebook.Notebook
	settings results.Settings // the book's
	bots     map[string]*lazyBot
	unsaved  chan snapshot
}

// Open carries on from the record, as far as that was played under the same terms.
func Open(options Options, terms Terms) *Ladder {
	l := &Ladder{Options: options, changed: make(chan struct{}, 1), terms: terms, wanted: map[string]results.Entry{},
		book: notebook.New(terms.Settings), settings: terms.Settings, bots: map[string]*lazyBot{},
		unsaved: make(chan snapshot, 1)}
	l.load()
	l.wake()
	return l
}

// Announce publishes what Open has loaded. It comes before Run.
func (l *Ladder) Announce() error {
	s, err := l.snapshot(nil)
	if err == nil {
		l.Publish(s.record)
	}
	return err
}

func (l *Ladder) wake() {
	select {
	case l.changed <- struct{}{}:
	default:
	}
}

// SetTerms drops the bots if they were admitted under other rules or limits.
func (l *Ladder) SetTerms(terms Terms) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.terms.Settings.Conflict(terms.Settings) != "" {
		clear(l.wanted)
	}
	if !sameGames(l.terms.Settings, terms.Settings) || !slices.Equal(l.terms.Landmarks, terms.Landmarks) {
		l.wake()
	}
	l.terms = terms
}

// Enter takes the place of any bot of that name, unless the settings that it was admitted under no longer hold.
func (l *Ladder) Enter(entry results.Entry, under results.Settings) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.terms.Settings.Conflict(under) == "" {
		l.wanted[entry.Name] = entry
		l.wake()
	}
}

// Withdraw takes a bot off, if it is on.
func (l *Ladder) Withdraw(name string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, exists := l.wanted[name]; exists {
		delete(l.wanted, name)
		l.wake()
	}
}

// Entries returns the bots that have been entered, whether or not they are ranked yet, by name.
func (l *Ladder) Entries() map[string]results.Entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	return maps.Clone(l.wanted)
}

// PathOf returns that of the bot which has been entered under a name, or "".
func (l *Ladder) PathOf(name string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.wanted[name].Source.Spec
}

// Run follows the changes until ctx ends, and then saves the record.
func (l *Ladder) Run(ctx context.Context) {
	const retryAfter = 5 * time.Second
	var saver sync.WaitGroup
	saver.Go(func() { l.keepSaving(ctx) })
	defer saver.Wait()
	defer close(l.unsaved)
	defer l.closeBots(func(string) bool { return true })
	for trouble := error(nil); ; {
		select {
		case <-ctx.Done():
			return
		case <-l.changed:
		}
		began := time.Now()
		terms, newcomers := l.adopt()
		isComplete, err := l.play(ctx, terms)
		var rest time.Duration
		if err != nil {
			rest = retryAfter
		} else if isComplete && newcomers > 1 { // in a rush, resting lets more changes share the next run's fixed cost
			rest = min(4*time.Since(began), retryAfter)
		}
		if err != nil && trouble == nil && ctx.Err() == nil {
			l.Remark("", "the ladder cannot be finished just now, and will be tried again: %v", err)
		}
		trouble = err
		if !isComplete {
			l.wake()
		}
		queue.Sleep(ctx, rest)
	}
}

// adopt brings the book in line with what is wanted.
func (l *Ladder) adopt() (_ Terms, newcomers int) {
	l.mu.Lock()
	terms, wanted := l.terms, maps.Clone(l.wanted)
	l.mu.Unlock()
	if !sameGames(l.settings, terms.Settings) {
		l.book, l.settings = notebook.New(terms.Settings), terms.Settings
		l.closeBots(func(string) bool { return true })
	}
	gone := map[string]bool{}
	for _, had := range l.book.Entries() {
		now := wanted[had.Name]
		if now.Source.Spec == had.Source.Spec && now.Excluded == had.Excluded {
			delete(wanted, had.Name)
		} else if !slices.Contains(terms.Landmarks, had.Name) {
			gone[had.Name] = true
		}
	}
	l.book.Forget(gone)
	l.closeBots(func(name string) bool { return gone[name] })
	for _, entry := range wanted {
		_ = l.book.SaveEntry(entry) // a notebook cannot fail
	}
	return terms, len(wanted)
}
