package build

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pigarena/pigarena/bots/internal/confine"
	"github.com/pigarena/pigarena/bots/internal/lang"
	"github.com/pigarena/pigarena/bots/internal/process"
	"github.com/pigarena/pigarena/results"
)

const (
	buildTime = 2 * time.Minute
	// recipeVersion is part of the cache's keys. Raise it when a recipe changes.
	recipeVersion = 2
)

// compile returns the folder of the bot's build.
func (b *Builder) compile(ctx context.Context, s *Source, language *lang.Language, job lang.Build) (string, error) {
	// An unconfined build could hold anything.
	key := sha256.Sum256(fmt.Appendf(nil, "%d %s %s %s %q %q %t %q", recipeVersion, runtime.GOOS, runtime.GOARCH,
		s.Hash, language.Name, job.Tools.Version, b.Sandbox.confines(), b.Sandbox.Shared))
	built := filepath.Join(b.Cache, fmt.Sprintf("%x", key[:16]))
	isWhole := func() error {
		_, err := os.Stat(built)
		return err
	}
	return built, keep(built, isWhole, func(work, out string) error {
		job.Dir, job.Out = filepath.Join(work, "src"), out
		isProgram := func(file string) bool { return file == job.Entry || s.canStart(file) }
		job.Units = append([]string{job.Entry}, slices.DeleteFunc(s.sources(language, language.Links), isProgram)...)
		if err := s.copyForCompiler(job.Dir); err != nil {
			return fmt.Errorf("cannot copy a bot to build it: %w", err)
		}
		compiler, err := language.Compile(job)
		if err == nil {
			err = b.run(ctx, b.compilerCommand(s, job, compiler), language)
		}
		if err != nil { // a compiler that ran out of disk is not the bot's fault
			if full := os.WriteFile(filepath.Join(work, "room"), make([]byte, 4<<20), 0o600); full != nil {
				return fmt.Errorf("cannot build: %w", full)
			}
		}
		return err
	})
}

// keep makes a folder of the cache, unless check accepts the one that is there. Fill
// writes it as out, inside a work folder, so that no other process sees half of it.
func keep(dir string, check func() error, fill func(work, out string) error) error {
	if check() == nil {
		return nil
	}
	work := filepath.Join(filepath.Dir(dir), "work-"+rand.Text())
	out := filepath.Join(work, "out")
	if err := os.MkdirAll(out, 0o700); err != nil {
		return fmt.Errorf("cannot write to the build cache (PIGARENA_CACHE names another folder): %w", err)
	}
	defer func() { _ = os.RemoveAll(work) }() // what is left is only litter
	if err := fill(work, out); err != nil {
		return err
	}
	// Renaming fails harmlessly if another process was first. Otherwise a damaged folder is in the way.
	if os.Rename(out, dir) != nil && check() != nil {
		_ = os.RemoveAll(dir)
		_ = os.Rename(out, dir)
	}
	return check()
}

func (s *Source) copyForCompiler(dir string) error {
	for _, file := range s.files {
		content, err := os.ReadFile(s.path(file))
		if err != nil {
			return err
		}
		if _, isSource := lang.Of(file); isSource {
			content = bytes.TrimPrefix(content, []byte("\uFEFF")) // javac rejects it
		}
		if err := writeFile(filepath.Join(dir, file), 0, bytes.NewReader(content)); err != nil {
			return err
		}
	}
	return nil
}

var (
	firstError = regexp.MustCompile(`(?m)^.*\berror\b`)
	// exhaustion is a compiler's own complaint, not a line of the source that it quotes.
	exhaustion = regexp.MustCompile(`(?m)^(cc1\w*: |virtual memory |fatal error: |LLVM ERROR|` +
		`java\.lang\.|[\w/.-]*(as|ld|collect2): ).*`)
	missingReturn = regexp.MustCompile(`missing return|non-void function`)
)

// compileError keeps the start of the output, whose end is what a fault would quote.
func compileError(output, advice string) error {
	output = fmt.Sprintf("%.400s", output)
	return &results.Fault{Kind: results.Crash, Message: "does not compile", Output: output, Advice: advice}
}

// run runs a compiler in the copy of the source.
func (b *Builder) run(ctx context.Context, compiler process.Command, language *lang.Language) error {
	var output head
	err := process.Run(ctx, compiler, buildTime, &output, &output)
	text := strings.TrimSpace(strings.ToValidUTF8(string(output.first), "\uFFFD"))
	if line := firstError.FindStringIndex(text); line != nil {
		text = text[line[0]:] // past any warnings
	}
	failure, failed := errors.AsType[*process.Failure](err)
	if failed && b.Sandbox.confines() {
		if breach := cmp.Or(failure.Breach, confine.BuildLimits.Diagnose(exhaustion.FindString(text))); breach != nil {
			return unfit("simplify the program", "does not compile: its build %s", breach.Message)
		}
		if strings.Contains(strings.ToLower(text), "permission denied") {
			return compileError(text, "in the sandbox a build can read only the bot's own file or folder")
		}
	}
	switch {
	case errors.Is(err, process.ErrTimeout):
		return unfit("simplify the program", "did not build within the limit of %v", buildTime)
	case isProgramError(err):
		advice := "mend the first error, and try again"
		if missingReturn.MatchString(text) {
			advice = "a function returns nothing on some path: end it with a return, such as " + language.Idioms.Roll
		}
		return compileError(cmp.Or(text, err.Error()), advice)
	}
	return err
}

// A head keeps the start of a compiler's output, where the first error is.
type head struct {
	mu    sync.Mutex
	first []byte
}

func (h *head) Write(p []byte) (int, error) {
	const size = 64 << 10
	h.mu.Lock()
	defer h.mu.Unlock()
	h.first = append(h.first, p[:min(len(p), size-len(h.first))]...)
	return len(p), nil
}
