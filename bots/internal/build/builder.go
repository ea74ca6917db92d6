package build

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/pigarena/pigarena/results"
)

// A Builder prepares bots. It is safe for concurrent use.
type Builder struct {
	// Cache is the folder that keeps builds.
	Cache      string
	Sandbox    Sandbox
	toolchains toolchains
}

// A Program is a bot that is ready to run.
type Program struct {
	Language Language
	source   *Source
	args     []string
	settings []string
	sandbox  Sandbox
	stamps   []stamp
	// tools are the folders of the interpreters that it needs, and readable all that it may read.
	tools, readable []string
}

// Build compiles the source if need be. What the bot is to blame for is a *results.Fault.
func (b *Builder) Build(ctx context.Context, source *Source) (*Program, error) {
	entry, language, err := source.Entry()
	if err != nil {
		return nil, err
	}
	empty := source.refuseEmpty(entry)
	if empty != nil && recipes[language] == nil {
		return nil, empty
	}
	p := &Program{Language: language, source: source, sandbox: b.Sandbox, args: []string{source.path(entry)}}
	if recipes[language] == nil {
		if err := p.watch(entry); err != nil {
			return nil, err
		}
	}
	if language == Executable {
		b.Sandbox.open(p, b.interpreters(ctx, source, entry))
		return p, context.Cause(ctx)
	}
	tools, err := b.toolchain(ctx, language)
	if err != nil {
		return nil, err
	}
	switch language {
	case Python:
		// -B keeps __pycache__ out of the bot's folder. A fixed hash seed keeps sets in one order.
		p.args, p.settings = []string{tools.path, "-B", source.path(entry)}, []string{"PYTHONHASHSEED=0", "PYTHONUTF8=1"}
		if !source.Folder {
			p.settings = append(p.settings, "PYTHONSAFEPATH=1") // or a classmate's random.py would be imported
		}
	case JavaScript:
		p.args = []string{tools.path, source.path(entry)}
	default:
		built, err := b.compile(ctx, compilation{source: source, entry: entry, language: language, tools: tools})
		if _, isFault := errors.AsType[*results.Fault](err); empty != nil && (isFault || err == nil) {
			return nil, empty // which is plainer than the compiler's words
		} else if err != nil {
			return nil, err
		}
		p.args, p.readable = []string{filepath.Join(built, binaryName)}, []string{built}
		if language == Java {
			class, err := os.ReadFile(filepath.Join(built, mainClassFile))
			if err != nil {
				return nil, fmt.Errorf("the build cache is damaged, so delete %s: %w", built, err)
			}
			p.args = []string{tools.path, "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Dfile.encoding=UTF-8", "-cp", built, string(class)}
		}
	}
	if language == Go {
		b.Sandbox.open(p, nil) // its binary is whole
	} else {
		b.Sandbox.open(p, []toolchain{tools})
	}
	return p, nil
}

var interpreterNames = map[Language]*regexp.Regexp{
	Python:     regexp.MustCompile(`(?s)\A#!.*\bpython`),
	JavaScript: regexp.MustCompile(`(?s)\A#!.*\bnode\b`),
	Java:       regexp.MustCompile(`(?s)\A#!.*\bjava\b`),
}

// interpreters returns the installed ones that a script mentions.
func (b *Builder) interpreters(ctx context.Context, source *Source, script string) []toolchain {
	var found []toolchain
	for _, language := range slices.Sorted(maps.Keys(interpreterNames)) {
		if b.Sandbox.confines() && interpreterNames[language].MatchString(source.text(script)) {
			if tools, err := b.toolchain(ctx, language); err == nil {
				found = append(found, tools)
			}
		}
	}
	return found
}
