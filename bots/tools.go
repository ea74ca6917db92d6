package bots

// Before a bot is blamed for not building or starting, its language's tools must manage one that is known to be sound.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots/internal/build"
	"github.com/pigarena/pigarena/bots/internal/lang"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A toolTrial is the verdict on one language's tools.
type toolTrial struct {
	sync.Mutex
	done   bool
	broken error
}

// tryTools returns an error, which is no fault, if a language's starter cannot be built and started either.
func (o opener) tryTools(ctx context.Context, language *lang.Language) error {
	if language == lang.Executable {
		return nil
	}
	kept, _ := o.trials.LoadOrStore(language, new(toolTrial))
	trial := kept.(*toolTrial)
	trial.Lock()
	defer trial.Unlock()
	if trial.done {
		return trial.broken
	}
	err := o.runStarter(ctx, language)
	if fault, ok := errors.AsType[*results.Fault](err); ok && fault.Kind == results.Crash {
		fault.Advice = ""
		o.notify(fault.Notice("", "The starter in "+language.Title))
		trial.broken = fmt.Errorf("the tools for %s do not work here, which is no bot's fault: even the starter %s",
			language.Title, fault.Message)
	}
	trial.done = ctx.Err() == nil
	return cmp.Or(context.Cause(ctx), trial.broken)
}

func (o opener) runStarter(ctx context.Context, language *lang.Language) error {
	dir, err := os.MkdirTemp("", "pigarena-starter-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }() // what is left is only litter
	path, l := filepath.Join(dir, "starter"+language.Extensions[0]), processLauncher{}
	if err := os.WriteFile(path, language.Function.Starter(), 0o600); err != nil {
		return err
	}
	if l.snapshot, err = build.Snapshot(path, o.Cache, nil); err != nil {
		return err
	}
	defer l.snapshot.Remove()
	l.Copy = l.snapshot.Root
	if err := l.build(ctx, o.builder); err != nil {
		return err
	}
	settings := results.NewSettings(pig.Standard(), "")
	player, err := l.Launch(ctx, protocol.Hello{Rules: settings.Rules}, settings.Limits)
	if err == nil {
		player.Close()
	}
	return err
}
