package bots

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/bots/internal/build"
	"github.com/pigarena/pigarena/bots/internal/lang"
	"github.com/pigarena/pigarena/bots/internal/session"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

type processLauncher struct {
	session.Program
	// snapshot lasts as long as a copy of the launcher does, and each session points into one.
	snapshot *build.Source
	// built, if set, supplies the command.
	built *build.Program
	// keep is Options.Keep.
	keep string
}

func (l *processLauncher) build(ctx context.Context, builder *build.Builder) (err error) {
	if l.built, err = builder.Build(ctx, l.snapshot); err != nil {
		return err
	}
	entry, _ := l.snapshot.Entry()
	l.Language, l.Function, l.Trace = entry.Language.Name, entry.Function, l.built.Trace
	if origin := l.snapshot.Origin; !l.snapshot.Folder {
		l.Beside = func() []string {
			names, _ := fs.Glob(os.DirFS(filepath.Dir(origin)), "*") // the pattern is sound
			return names
		}
	}
	return nil
}

func (l processLauncher) Launch(ctx context.Context, h protocol.Hello, limits results.Limits) (arena.Player, error) {
	if l.built != nil {
		if _, err := os.Stat(l.Copy); err != nil {
			return nil, fmt.Errorf("a bot's snapshot was deleted from the cache while it was playing: %w", err)
		}
		l.Command = l.built.Command(limits.Memory)
	}
	if l.keep != "" {
		if l.Env == nil {
			l.Env = os.Environ()
		}
		l.Env, l.ExitTime = append(slices.Clip(l.Env), "PIGARENA_KEEP="+l.keep), limits.StartTimeout
		if l.Jail != nil {
			l.Jail.Write = []string{l.keep}
		}
	}
	s, err := session.Start(ctx, &l.Program, h, limits)
	if err != nil {
		return nil, err
	}
	return s, nil
}

// SourceLanguage lets "pigarena check" word its advice.
func (l processLauncher) SourceLanguage() string { return l.Language }

// StrategyName returns the function that the arena's own loop calls, or "".
func (l processLauncher) StrategyName() string { return l.Function }

// IdiomsOf returns how a language says the things that advice recommends. For an unknown one it is worded for any.
func IdiomsOf(language string) lang.Idioms { return lang.Named(language).Idioms }

type houseLauncher struct {
	arena.Launcher
	name string
}

func (l houseLauncher) Launch(ctx context.Context, h protocol.Hello, limits results.Limits) (arena.Player, error) {
	// Solving here, where it can be interrupted, leaves the answer ready for the bot.
	if isGuided(l.name, h) {
		if _, err := solver.NewGuide(ctx, h.Rules); err != nil {
			return nil, err
		}
	}
	return l.Launcher.Launch(ctx, h, limits)
}

type unfitLauncher struct{ reason *results.Fault }

func (l unfitLauncher) Launch(context.Context, protocol.Hello, results.Limits) (arena.Player, error) {
	return nil, l.reason
}
