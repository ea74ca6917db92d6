package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"sync"

	"github.com/pigarena/pigarena/bots/internal/lang"
	"github.com/pigarena/pigarena/results"
)

// A Builder prepares bots. It is safe for concurrent use.
type Builder struct {
	// Cache is the folder that keeps builds.
	Cache   string
	Sandbox Sandbox
	// toolchains holds, by language, a function that finds its tools once.
	toolchains sync.Map
}

// A Program is a bot that is ready to run.
type Program struct {
	Language *lang.Language
	source   *Source
	command  lang.Command
	sandbox  Sandbox
	// tools are the folders of the interpreters that it needs, and readable all that it may read.
	tools, readable []string
}

// Build compiles a snapshot if need be. What the bot is to blame for is a *results.Fault.
func (b *Builder) Build(ctx context.Context, source *Source) (*Program, error) {
	entry, language, err := source.Entry()
	if err != nil {
		return nil, err
	}
	empty := source.refuseEmpty(entry)
	if empty != nil && language.Compile == nil {
		return nil, empty
	}
	job := lang.Build{Dir: source.dir(), Cache: b.Cache, Folder: source.Folder, Entry: entry, Files: source.files}
	var needs []lang.Toolchain
	if language == lang.Executable {
		needs = b.interpreters(ctx, source.text(entry))
		if _, err := exec.LookPath(source.path(entry)); err != nil {
			return nil, fmt.Errorf("no program may run from the cache (PIGARENA_CACHE names another folder): %w", err)
		}
	} else if job.Tools, err = b.toolchain(ctx, language); err != nil {
		return nil, err
	} else if !language.Static {
		needs = append(needs, job.Tools)
	}
	if language.Compile != nil {
		job.Out, err = b.compile(ctx, source, language, job)
		if err != nil && !errors.As(err, new(*results.Fault)) {
			return nil, err
		}
		if err := cmp.Or(empty, err); err != nil { // the first is plainer than the compiler's words
			return nil, err
		}
	}
	p := &Program{Language: language, source: source, sandbox: b.Sandbox}
	if p.command, err = language.Run(job); err != nil {
		return nil, fmt.Errorf("the build cache is damaged, so delete %s: %w", job.Out, err)
	}
	// The sandbox judges a link by its target, so it would pass none unless something is shared.
	if (source.Folder || language.Compile == nil) && (!b.Sandbox.confines() || len(b.Sandbox.Shared) > 0) {
		source.linkNeighbours(b.Sandbox.Secrets, source.text(entry))
	}
	if b.Sandbox.confines() {
		p.open(job.Out, needs)
	}
	return p, context.Cause(ctx)
}

// interpreters returns the installed ones that a script mentions. The first language's folder comes last on the PATH.
func (b *Builder) interpreters(ctx context.Context, script string) []lang.Toolchain {
	var found []lang.Toolchain
	for _, language := range slices.Backward(lang.All) {
		if b.Sandbox.confines() && language.Script != nil && language.Script.MatchString(script) {
			if tools, err := b.toolchain(ctx, language); err == nil {
				found = append(found, tools)
			}
		}
	}
	return found
}
