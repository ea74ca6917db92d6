package build

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/bots/internal/process"
)

// A Builder prepares bots. It is safe for concurrent use.
type Builder struct {
	// Cache is the folder that keeps builds.
	Cache      string
	toolchains toolchains
}

// A Program is a bot that is ready to run.
type Program struct {
	process.Command
	Language Language
}

// Build compiles the source if need be. What the bot is to blame for is a *results.Fault.
func (b *Builder) Build(ctx context.Context, source *Source) (Program, error) {
	entry, language, err := source.Entry()
	if err != nil {
		return Program{}, err
	}
	var tools toolchain
	if language != Executable {
		if tools, err = b.toolchains.get(ctx, language); err != nil {
			return Program{}, err
		}
	}
	p := Program{Language: language}
	p.Dir = source.dir()
	var settings []string
	switch language {
	case Executable:
		p.Args = []string{source.path(entry)}
	case Python:
		// -B keeps __pycache__ out of the bot's folder. A fixed hash seed keeps sets in one order.
		p.Args, settings = []string{tools.path, "-B", source.path(entry)}, []string{"PYTHONHASHSEED=0", "PYTHONUTF8=1"}
		if !source.Folder {
			settings = append(settings, "PYTHONSAFEPATH=1") // or a classmate's random.py would be imported
		}
	case JavaScript:
		p.Args = []string{tools.path, source.path(entry)}
	default:
		built, err := b.compile(ctx, compilation{source: source, entry: entry, language: language, tools: tools})
		if err != nil {
			return Program{}, err
		}
		p.Args = []string{filepath.Join(built, binaryName)}
		if language == Java {
			class, err := os.ReadFile(filepath.Join(built, mainClassFile))
			if err != nil {
				return Program{}, fmt.Errorf("the build cache is damaged, so delete %s: %w", built, err)
			}
			p.Args = []string{tools.path, "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Dfile.encoding=UTF-8", "-cp", built, string(class)}
		}
	}
	// A bot that forgets to flush must fail on its author's machine too.
	p.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "PYTHONUNBUFFERED=") }), settings...)
	return p, nil
}
