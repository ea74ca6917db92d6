package build

// Finding the tools of a language.

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pigarena/pigarena/bots/internal/confine"
	"github.com/pigarena/pigarena/bots/internal/fspath"
	"github.com/pigarena/pigarena/bots/internal/lang"
	"github.com/pigarena/pigarena/bots/internal/process"
)

// toolchain finds each language's tools once.
func (b *Builder) toolchain(ctx context.Context, language *lang.Language) (lang.Toolchain, error) {
	once := sync.OnceValues(func() (lang.Toolchain, error) { return b.find(ctx, language.Probe) })
	first, _ := b.toolchains.LoadOrStore(language, once)
	return first.(func() (lang.Toolchain, error))()
}

func (b *Builder) find(ctx context.Context, p lang.Probe) (lang.Toolchain, error) {
	for _, folder := range b.Sandbox.Shared {
		if p.Offered != nil {
			p.Names = append(p.Offered(folder), p.Names...)
		}
	}
	for _, name := range p.Names {
		found, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		if t, err := ask(ctx, p, found); t.Path != "" || err != nil {
			return t, err
		}
	}
	fault := unfit("install "+p.Install+" and put it on the PATH", "needs %s, which was not found", p.Names[0])
	return lang.Toolchain{}, errors.Join(fault, ErrNoTools)
}

// answers spares a server, which opens a bot at a time, from asking a slow shim for each.
var answers sync.Map // by the tool, its arguments and its environment

type answer struct {
	lang.Toolchain
	at time.Time
}

// ask returns no Path for a tool that does not work. An answer holds for a minute, as tools get upgraded.
func ask(ctx context.Context, p lang.Probe, tool string) (lang.Toolchain, error) {
	dir, _ := os.Getwd() // a shim may go by it
	key := fmt.Sprintf("%q %q %q %q", tool, p.Args, dir, os.Environ())
	if kept, exists := answers.Load(key); exists && time.Since(kept.(answer).at) < time.Minute {
		return kept.(answer).Toolchain, nil
	}
	var out, log bytes.Buffer
	err := process.Run(ctx, process.Command{Args: append([]string{tool}, p.Args...)}, 30*time.Second, &out, &log)
	if err != nil && !isProgramError(err) {
		return lang.Toolchain{}, err
	}
	if out.Len() == 0 {
		out = log // Java describes itself on standard error
	}
	t := p.Read(tool, out.String())
	if err != nil || t.Path == "" {
		return lang.Toolchain{}, nil
	}
	if t.Homes = slices.Clip(append(t.Homes, ownRoot(ctx, tool, p.RootArgs)...)); ctx.Err() == nil {
		answers.Store(key, answer{t, time.Now()})
	}
	return t, nil
}

// ownRoot returns the folder in which a compiler such as conda's keeps the system's headers and its linker.
func ownRoot(ctx context.Context, compiler string, args []string) []string {
	var out bytes.Buffer
	command := process.Command{Args: append([]string{compiler}, args...)}
	if args == nil || process.Run(ctx, command, 30*time.Second, &out, io.Discard) != nil || out.Len() < len("/a/b") {
		return nil // most have none
	}
	root := fspath.Resolve(strings.TrimSpace(out.String()))
	return append(confine.Installation(filepath.Dir(root)), root)
}
