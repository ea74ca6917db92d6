package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	"github.com/pigarena/pigarena/bots/internal/lang"
	"github.com/pigarena/pigarena/bots/internal/process"
	"github.com/pigarena/pigarena/results"
)

// A Builder prepares bots. It is safe for concurrent use.
type Builder struct {
	// Cache is the folder that keeps builds.
	Cache   string
	Sandbox Sandbox
	// Afresh keeps each build with its snapshot instead, so that it goes with that.
	Afresh bool
	// toolchains holds, by language, a function that finds its tools once.
	toolchains sync.Map
}

// A Program is a bot that is ready to run.
type Program struct {
	Language *lang.Language
	// Trace, if set, makes the text of an error that the bot reports fit for people.
	Trace   func(string) string
	source  *Source
	command lang.Command
	// dir is where a folder's bot runs.
	dir     string
	sandbox Sandbox
	// tools are the folders of the interpreters that it needs, and readable all that it may read.
	tools, readable []string
}

func (b *Builder) build(ctx context.Context, source *Source) (*Program, error) {
	start, err := source.Entry()
	if err != nil {
		return nil, err
	}
	if err := source.Unusable(); err != nil {
		return nil, err
	}
	entry, language := start.File, start.Language
	var empty error
	if sizeOf(source.path(entry)) == 0 {
		empty = unfit("save the program in that file, and enter it again",
			"has no program: the file %s is empty", entry)
	}
	if empty != nil && language.Compile == nil {
		return nil, empty
	}
	job := lang.Build{Dir: source.dir(), Cache: b.Cache, Folder: source.Folder, Entry: entry, Files: source.files}
	job.Function, job.Out = start.Function, filepath.Join(source.Root, ".pigarena-loop")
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
	p := &Program{Language: language, source: source, sandbox: b.Sandbox, dir: source.workingFolder()}
	if language.Trace != nil && job.Function != "" {
		p.Trace = language.Trace(job)
	}
	if p.command, err = language.Run(job); err != nil {
		return nil, fmt.Errorf("the build cache is damaged, so delete %s: %w", job.Out, err)
	}
	if source.Folder || language.Compile == nil { // the sandbox judges a link by its target
		source.linkSurroundings(b.Sandbox, source.text(entry))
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

// ErrNoTools comes with the fault of a bot whose language is not installed.
var ErrNoTools = errors.New("the language is not installed")

// isProgramError tells a program's failure from the machine's.
func isProgramError(err error) bool {
	return errors.Is(err, process.ErrTimeout) || errors.As(err, new(*process.Failure)) ||
		errors.As(err, new(*process.Unstartable))
}
