package ladder

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/host/queue"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

// slice is how long games go on before a change may interrupt them. A run takes 2 s to set a slow bot aside.
const slice = 3 * time.Second

var errGaveWay = errors.New("the ladder has changed")

// play does what the book lacks, and publishes it on the way. It may give way to a change.
func (l *Ladder) play(ctx context.Context, terms Terms) (isComplete bool, err error) {
	field, setup, err := l.field(ctx, terms)
	if err != nil {
		return false, err
	}
	if setup.Hub != nil && terms.Settings.Scoring == results.Exact {
		l.computeHere(ctx, field.Tournament)
	}
	playing := make(chan struct{})
	begin := sync.OnceFunc(func() { close(playing) })
	field.Progress = func(p arena.Progress) {
		if p.Stage == arena.Playing {
			begin()
		}
	}
	ctx, stop := context.WithCancelCause(ctx)
	var follower sync.WaitGroup
	follower.Go(func() { l.follow(ctx, playing, stop) })
	board, err := setup.RunAnywhere(ctx, field, "")
	stop(nil)
	follower.Wait()
	switch {
	case err == nil:
		if board.Sampled { // then the tables depend on who else is there
			planned := map[string]bool{}
			for _, match := range board.Matches {
				planned[strings.Join(match.Bots, "\n")] = true
			}
			l.book.KeepTables(func(names []string) bool { return planned[strings.Join(names, "\n")] })
		}
		return true, l.publish(board)
	case errors.Is(err, arena.ErrTooFewBots), errors.Is(err, results.ErrSmallField):
		return true, l.publish(nil)
	case errors.Is(err, errGaveWay):
		return false, nil
	}
	return false, cmp.Or(err, l.publish(nil)) // what was computed still stands
}

// computeHere does the pairings that need no bot, so that they wait for no hub.
func (l *Ladder) computeHere(ctx context.Context, t arena.Tournament) {
	needsGames := map[string]bool{}
	for _, entry := range l.book.Entries() {
		needsGames[entry.Name] = entry.Answers() == nil
	}
	t.Entrants = slices.DeleteFunc(slices.Clone(t.Entrants), func(e arena.Entrant) bool { return needsGames[e.Name] })
	if _, isSampled := t.Settings.Plan(len(needsGames)); !isSampled {
		_, _ = t.Run(ctx) // the whole run does what this leaves, or says why not
	}
}

// follow publishes the games as they come, until there is a change to give way to.
func (l *Ladder) follow(ctx context.Context, playing <-chan struct{}, stop context.CancelCauseFunc) {
	select {
	case <-ctx.Done():
		return
	case <-playing:
	}
	for queue.Sleep(ctx, slice/10); ctx.Err() == nil; { // a few games may well end sooner
		began := time.Now()
		if err := l.publish(nil); err != nil {
			stop(err)
		}
		if queue.Sleep(ctx, max(slice, 5*time.Since(began))); len(l.changed) > 0 {
			stop(errGaveWay)
		}
	}
}

// field returns the book's bots with the landmarks, and the setup that runs them.
func (l *Ladder) field(ctx context.Context, terms Terms) (*contest.Field, contest.Setup, error) {
	setup := contest.Setup{Workers: l.Workers, Sandbox: l.Sandbox, Events: contest.Events{OnActivity: l.OnActivity}}
	for _, name := range terms.Landmarks {
		setup.Bots = append(setup.Bots, bots.Spec{House: name})
	}
	f, err := contest.Open(ctx, terms.Settings, setup)
	if err != nil {
		return nil, setup, err
	}
	f.Journal, f.Admitted = l.book, nil
	for _, entry := range l.book.Entries() {
		if slices.Contains(terms.Landmarks, entry.Name) {
			continue
		}
		if l.bots[entry.Name] == nil {
			l.bots[entry.Name] = &lazyBot{setup: l.Setup, settings: terms.Settings, path: entry.Source.Spec}
		}
		bot := arena.Entrant{Name: entry.Name, Launcher: l.bots[entry.Name], Source: entry.Source}
		f.Entrants, f.Sources = append(f.Entrants, bot), append(f.Sources, entry.Source)
		if entry.Answers() == nil || terms.Settings.Scoring != results.Exact {
			setup.Hub = l.Hub // pairings that are computed need no hub to be up
		}
	}
	return f, setup, nil
}

// snapshot takes the leaderboard of a run that has ended, or else nil.
func (l *Ladder) snapshot(board *results.Leaderboard) (s snapshot, err error) {
	s.book, s.isComplete = l.book.Clone(), board != nil
	facts, _ := s.book.Record() // a notebook cannot fail
	if board == nil {
		if board, err = facts.Leaderboard(); err != nil {
			return s, err
		}
		board.Partial = true
	}
	header := store.Header{Settings: facts.Settings, Program: l.Program, Created: time.Now(), HideSeed: true}
	s.record = &contest.Record{Path: l.Path, Header: header, Facts: facts, Board: board, Changed: header.Created}
	return s, nil
}

func (l *Ladder) publish(board *results.Leaderboard) error {
	s, err := l.snapshot(board)
	if err != nil {
		return err
	}
	l.Publish(s.record)
	// An unfinished sample may still hold tables of the one before.
	if len(s.record.Facts.Matches) > 0 && (s.isComplete || !s.record.Board.Sampled) {
		select {
		case <-l.unsaved:
		default:
		}
		l.unsaved <- s
	}
	return nil
}

// A lazyBot is built when it first has to play, which most never do.
type lazyBot struct {
	setup    contest.Setup
	settings results.Settings
	path     string

	mu       sync.Mutex
	launcher arena.Launcher
	remove   func()
}

func (b *lazyBot) Launch(ctx context.Context, hello protocol.Hello, limits results.Limits) (arena.Player, error) {
	launcher, err := b.open(ctx)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return launcher.Launch(ctx, hello, limits)
}

func (b *lazyBot) open(ctx context.Context) (arena.Launcher, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.launcher == nil {
		f, remove, err := b.setup.OpenOne(ctx, b.settings, bots.Spec{Name: "bot", Path: b.path})
		if b.remove, err = remove, cmp.Or(context.Cause(ctx), err); err != nil {
			return nil, err
		}
		b.launcher = f.Entrants[0].Launcher
	}
	return b.launcher, nil
}

func (l *Ladder) closeBots(isGone func(name string) bool) {
	maps.DeleteFunc(l.bots, func(name string, bot *lazyBot) bool {
		if isGone(name) && bot.remove != nil {
			bot.remove()
		}
		return isGone(name)
	})
}
