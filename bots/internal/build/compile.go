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
	recipeVersion = 3
)

// compile returns the folder of the bot's build.
func (b *Builder) compile(ctx context.Context, s *Source, language *lang.Language, job lang.Build) (string, error) {
	hash := s.Hash
	if s.Folder || job.Function != "" { // a folder may be read in two ways, and a function's traces name its file
		hash += job.Entry
	}
	if job.Function != "" { // its loop may change without playing differently
		hash += lang.LoopsHash()
	}
	// An unconfined build could hold anything.
	key := sha256.Sum256(fmt.Appendf(nil, "%d %s %s %s %q %q %t %q", recipeVersion, runtime.GOOS, runtime.GOARCH,
		hash, language.Name, job.Tools.Version, b.Sandbox.confines(), b.Sandbox.Shared))
	built := filepath.Join(b.Cache, fmt.Sprintf("%x", key[:16]))
	if b.Afresh {
		built = filepath.Join(s.Root, ".pigarena-build", "out")
	}
	isWhole := func() error {
		_, err := os.Stat(built)
		return err
	}
	return built, keep(built, isWhole, func(work, out string) error {
		job.Dir, job.Out = filepath.Join(work, "src"), out
		isPart := func(name string) bool { return name != job.Entry && !s.read(name).canStart() }
		job.Units = append([]string{job.Entry}, only(s.sources(language, language.Links), isPart)...)
		err := b.attempt(ctx, s, language, job)
		// A file that the bot never uses must not keep it from playing. All come first, as a use can be hidden.
		if fault, ok := errors.AsType[*results.Fault](err); ok && fault.Output != "" && len(s.files) > 1 {
			job.Units, job.Lean = nil, true
			for _, f := range s.used(s.read(job.Entry)) {
				if !lang.IsHeader(f.name) {
					job.Units = append(job.Units, f.name)
				}
			}
			err = b.attempt(ctx, s, language, job)
		}
		if err != nil { // a compiler that ran out of disk is not the bot's fault
			if full := os.WriteFile(filepath.Join(work, "room"), make([]byte, 4<<20), 0o600); full != nil {
				return fmt.Errorf("cannot build: %w", full)
			}
		}
		if fault, ok := errors.AsType[*results.Fault](err); ok {
			return s.explainBuild(fault)
		}
		return err
	})
}

// attempt compiles a fresh copy of the source.
func (b *Builder) attempt(ctx context.Context, s *Source, language *lang.Language, job lang.Build) error {
	if err := cmp.Or(os.RemoveAll(job.Dir), s.copyForCompiler(job.Dir)); err != nil {
		return fmt.Errorf("cannot copy a bot to build it: %w", err)
	}
	compiler, err := language.Compile(job)
	if err != nil {
		return err
	}
	return b.run(ctx, b.compilerCommand(s, job, compiler), language.Idioms.For(job.Function))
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
	firstError = regexp.MustCompile(`(?m)^.*\b(error|undefined reference|multiple definition)\b`)
	// exhaustion is a compiler's own complaint, not a line of the source that it quotes.
	exhaustion = regexp.MustCompile(`(?m)^(cc1\w*: |virtual memory |fatal error: |LLVM ERROR|` +
		`java\.lang\.|[\w/.-]*(as|ld|collect2): ).*`)
	missingReturn = regexp.MustCompile(`missing return|non-void function`)
)

// run runs a compiler in the copy of the source.
func (b *Builder) run(ctx context.Context, compiler process.Command, say lang.Idioms) error {
	var output head
	err := process.Run(ctx, compiler, buildTime, &output, &output)
	text := strings.TrimSpace(lang.AsWritten(strings.ToValidUTF8(string(output.first), "\uFFFD")))
	if line := firstError.FindStringIndex(text); line != nil {
		text = text[line[0]:] // past any warnings
	}
	if errors.Is(err, process.ErrTimeout) {
		return unfit("simplify the program", "did not build within the limit of %v", buildTime)
	} else if !isProgramError(err) {
		return err
	}
	advice := "mend the first error, and try again"
	if missingReturn.MatchString(text) {
		advice = "a function returns nothing on some path: end it with a return, such as " + say.Roll
	}
	if failure, failed := errors.AsType[*process.Failure](err); failed && b.Sandbox.confines() {
		if breach := cmp.Or(failure.Breach, confine.BuildLimits.Diagnose(exhaustion.FindString(text))); breach != nil {
			return unfit("simplify the program", "does not compile: its build %s", breach.Message)
		}
		if strings.Contains(strings.ToLower(text), "permission denied") {
			advice = "in the sandbox a build can read only the bot's own file or folder"
		}
	}
	text = fmt.Sprintf("%.400s", cmp.Or(text, err.Error())) // the start, as a fault would quote the end
	return &results.Fault{Kind: results.Crash, Message: "does not compile", Output: text, Advice: advice}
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
