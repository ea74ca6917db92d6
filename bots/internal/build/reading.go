package build

// Patterns cannot always tell a loop from a test driver: either may hand the strategy to a library, or print "ready".
// So a bot that can be read in two ways is started once as a program, to see whether it greets the arena.

import (
	"bytes"
	"context"
	"errors"
	"io"
	"regexp"
	"slices"
	"time"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots/internal/lang"
	"github.com/pigarena/pigarena/bots/internal/process"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A doubt is a program that may have a loop, and the entry to use if it has none.
type doubt struct{ program, otherwise Entry }

var (
	// wholeLoop are words that hardly anything but a loop has all of.
	wholeLoop = []*regexp.Regexp{
		saysReady, regexp.MustCompile(`["']decide\\?["']`), regexp.MustCompile(`["']id\\?["']|\.id\b`),
	}
	mentionsReady = regexp.MustCompile(`(?i)\bready\b`)
	library       = regexp.MustCompile(`(^|/)node_modules/|\.(zip|jar|whl|egg)$`)
	// passesStrategy finds what is called with the strategy itself, or with a function around it.
	passesStrategy = regexp.MustCompile(`(\w+)\s*\((?:[^()]*\W)?` + anyStrategy + `\s*[,)}]|` +
		`(\w+)\s*\([^\n;]*(?:\blambda\b|=>|->|\bfunc(?:tion)?\b)[^\n]*\b` + anyStrategy + `\b`)
)

const anyStrategy = `(?:choose|should_?[hHrR]o[ld]+)`

// findDoubt returns nil if the entry is beyond doubt.
func (s *Source) findDoubt() *doubt {
	if s.noEntry != nil || s.entry.Language == lang.Executable {
		return nil
	}
	sources := s.sources(lang.All...)
	if s.entry.Function != "" {
		named := s.prefer(s.programs())
		if len(named) == 1 && slices.Contains(sources, named[0]) && s.mayHideLoop(s.read(named[0])) {
			return &doubt{s.entryAt(named[0], false), s.entry}
		}
		return nil
	}
	start := s.read(s.entry.File)
	strategies := only(sources, func(name string) bool { return s.read(name).strategy() != "" })
	usesStart := func(name string) bool { return slices.Contains(s.used(s.read(name))[1:], start) }
	if start.strategy() == "" && len(strategies) <= mostCandidates { // it may be only a library with a loop
		if users := s.prefer(only(strategies, usesStart)); len(users) == 1 && s.read(users[0]).canStart() {
			return &doubt{s.entry, s.entryAt(users[0], false)}
		}
	}
	chosen := s.preferFunction(strategies)
	if len(chosen) == 1 && !slices.ContainsFunc(s.used(start), (*file).hasWholeLoop) {
		return &doubt{s.entry, s.entryAt(chosen[0], true)}
	}
	return nil
}

func (f *file) hasWholeLoop() bool {
	return !slices.ContainsFunc(wholeLoop, func(word *regexp.Regexp) bool { return !word.MatchString(f.Live) })
}

// mayHideLoop reports whether a program could have a loop that does not look like one, or that lies in a library.
func (s *Source) mayHideLoop(start *file) bool {
	used := s.used(start)
	isForeign := func(name string) bool {
		return !slices.ContainsFunc(used, func(f *file) bool { return slices.Contains(f.functions(), name) })
	}
	return start.canStart() && (slices.ContainsFunc(s.files, library.MatchString) ||
		slices.ContainsFunc(used, func(f *file) bool {
			return mentionsReady.MatchString(f.Live) ||
				slices.ContainsFunc(lang.Names(passesStrategy, f.Bare), isForeign)
		}))
}

// Build compiles a snapshot if need be, and settles any doubt about its Entry.
// What the bot is to blame for is a *results.Fault.
func (b *Builder) Build(ctx context.Context, source *Source) (*Program, error) {
	d, guess := source.doubt, source.entry
	if d == nil {
		return b.build(ctx, source)
	}
	source.entry, source.doubt = d.program, nil
	program, err := b.build(ctx, source)
	greeted := false
	if err == nil {
		greeted, err = program.greets(ctx)
	}
	switch {
	case greeted:
		return program, nil
	case errors.Is(err, process.ErrTimeout), errors.Is(err, ErrNoTools):
		source.entry = guess
	case err == nil, errors.As(err, new(*results.Fault)):
		source.entry = d.otherwise
	default:
		return nil, err
	}
	return b.build(ctx, source)
}

// greets gives the program a hello and the end of its input, and reports whether it says ready.
// One that neither does so nor stops gives process.ErrTimeout.
func (p *Program) greets(ctx context.Context) (bool, error) {
	const patience = 4 * time.Second
	var output head
	settings := results.NewSettings(pig.Standard(), "")
	command := p.Command(settings.Limits.Memory)
	command.Input = protocol.AppendHello(nil, protocol.Hello{Rules: settings.Rules})
	err := process.Run(ctx, command, patience, &output, io.Discard)
	for line := range bytes.Lines(output.first) {
		if reply, _ := protocol.ParseReply(bytes.TrimSpace(line)); reply.Kind == protocol.Ready {
			return true, nil
		}
	}
	if isProgramError(err) && !errors.Is(err, process.ErrTimeout) {
		return false, nil
	}
	return false, err
}
