package build

import (
	"bytes"
	"cmp"
	"context"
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
	"github.com/pigarena/pigarena/bots/internal/process"
	"github.com/pigarena/pigarena/results"
)

const (
	buildTime = 2 * time.Minute
	// recipeVersion is part of the cache's keys. Raise it when a recipe changes.
	recipeVersion = 2
)

var binaryName = "bot" + map[string]string{"windows": ".exe"}[runtime.GOOS]

// A compilation is one bot being built.
type compilation struct {
	source   *Source
	entry    string
	language Language
	tools    toolchain
	// src holds a copy of the source, and out gets the result.
	src, out string
	// caches are further folders that the compiler writes.
	caches []string
}

// compile returns the folder of the bot's build.
func (b *Builder) compile(ctx context.Context, c compilation) (string, error) {
	key := sha256.Sum256(fmt.Appendf(nil, "%d %s %s %s %q %q %t %q", recipeVersion, runtime.GOOS, runtime.GOARCH,
		c.source.Hash, c.language, c.tools.version, b.Sandbox.confines(), b.Sandbox.Shared)) // an unconfined build could hold anything
	built := filepath.Join(b.Cache, fmt.Sprintf("%x", key[:16]))
	if _, err := os.Stat(built); err == nil {
		return built, nil
	}
	if err := os.MkdirAll(b.Cache, 0o700); err != nil {
		return "", fmt.Errorf("cannot make the build cache (PIGARENA_CACHE names another folder): %w", err)
	}
	work, err := os.MkdirTemp(b.Cache, "work-")
	if err != nil {
		return "", fmt.Errorf("cannot write to the build cache (PIGARENA_CACHE names another folder): %w", err)
	}
	defer func() { _ = os.RemoveAll(work) }() // what is left is only litter
	c.src, c.out = filepath.Join(work, "src"), filepath.Join(work, "out")
	if err := errors.Join(os.Mkdir(c.out, 0o700), c.copySource()); err != nil {
		return "", fmt.Errorf("cannot copy a bot to build it: %w", err)
	}
	if err := recipes[c.language](ctx, b, &c); err != nil {
		// A compiler that ran out of disk is not the bot's fault.
		if full := os.WriteFile(filepath.Join(work, "room"), make([]byte, 4<<20), 0o600); full != nil {
			return "", fmt.Errorf("cannot build: %w", full)
		}
		return "", err
	}
	// Renaming fails harmlessly if another build of the same content won.
	if err := os.Rename(c.out, built); err != nil {
		if _, missing := os.Stat(built); missing != nil {
			return "", fmt.Errorf("cannot keep a build: %w", err)
		}
	}
	return built, nil
}

func (c *compilation) copySource() error {
	for _, file := range c.source.files {
		content, err := os.ReadFile(c.source.path(file))
		if err != nil {
			return err
		}
		if _, isSource := LanguageOf(file); isSource {
			content = bytes.TrimPrefix(content, []byte("\uFEFF")) // javac rejects it
		}
		if err := c.write(file, content); err != nil {
			return err
		}
	}
	return nil
}

func (c *compilation) path(file string) string { return filepath.Join(c.src, filepath.FromSlash(file)) }

func (c *compilation) write(file string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(c.path(file)), 0o700); err != nil {
		return err
	}
	return os.WriteFile(c.path(file), content, 0o600)
}

var (
	firstError = regexp.MustCompile(`(?m)^.*\berror\b`)
	// exhaustion is a compiler's own complaint, not a line of the source that it quotes.
	exhaustion    = regexp.MustCompile(`(?m)^(cc1\w*: |virtual memory |fatal error: |LLVM ERROR|java\.lang\.|[\w/.-]*(as|ld|collect2): ).*`)
	missingReturn = regexp.MustCompile(`missing return|non-void function`)
	returnRoll    = map[Language]string{C: "return ROLL;", CPP: `return "roll";`, Java: "return Action.ROLL;", Go: "return Roll"}
)

// compileError keeps the start of the output, whose end is what a fault would quote.
func compileError(output, advice string) error {
	return &results.Fault{Kind: results.Crash, Message: "does not compile", Output: fmt.Sprintf("%.400s", output), Advice: advice}
}

// run runs a compiler in the copy of the source.
func (b *Builder) run(ctx context.Context, c *compilation, settings []string, args ...string) error {
	var output head
	err := process.Run(ctx, b.compilerCommand(c, args, settings), buildTime, &output, &output)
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
			advice = "a function returns nothing on some path: end it with a return, such as " + returnRoll[c.language]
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
