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
	"os/exec"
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
	var empty error
	if sizeOf(source.path(entry)) == 0 {
		empty = unfit("save the program in that file, and enter it again",
			"has no program: the file %s is empty", entry)
	}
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
	if source.Folder || language.Compile == nil { // the sandbox judges a link by its target
		source.linkSurroundings(len(b.Sandbox.Secrets), source.text(entry))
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
		var out, log bytes.Buffer
		command := process.Command{Args: append([]string{found}, p.Args...)}
		err = process.Run(ctx, command, 30*time.Second, &out, &log)
		if err != nil && !isProgramError(err) {
			return lang.Toolchain{}, err
		}
		if out.Len() == 0 {
			out = log // Java describes itself on standard error
		}
		if t := p.Read(found, out.String()); err == nil && t.Path != "" {
			return t, nil
		}
	}
	fault := unfit("install "+p.Install+" and put it on the PATH", "needs %s, which was not found", p.Names[0])
	return lang.Toolchain{}, errors.Join(fault, ErrNoTools)
}

// ErrNoTools comes with the fault of a bot whose language is not installed.
var ErrNoTools = errors.New("the language is not installed")

// isProgramError tells a program's failure from the machine's.
func isProgramError(err error) bool {
	return errors.Is(err, process.ErrTimeout) || errors.As(err, new(*process.Failure)) ||
		errors.As(err, new(*process.Unstartable))
}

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

// run runs a compiler in the copy of the source.
func (b *Builder) run(ctx context.Context, compiler process.Command, language *lang.Language) error {
	var output head
	err := process.Run(ctx, compiler, buildTime, &output, &output)
	text := strings.TrimSpace(strings.ToValidUTF8(string(output.first), "\uFFFD"))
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
		advice = "a function returns nothing on some path: end it with a return, such as " + language.Idioms.Roll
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
