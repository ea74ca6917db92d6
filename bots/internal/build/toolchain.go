package build

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pigarena/pigarena/bots/internal/confine"
	"github.com/pigarena/pigarena/bots/internal/fspath"
	"github.com/pigarena/pigarena/bots/internal/process"
)

// A toolchain is an installed interpreter or compiler. Each is asked where it
// really lives, as version managers' shims are slow and start other programs.
type toolchain struct {
	path string
	// version keeps builds by different compilers apart.
	version string
	// homes are the folders that it needs to read, besides the system's.
	homes []string
	// goCache and goModules are Go's caches, if it has them.
	goCache, goModules string
}

type probe struct {
	// names are tried in order.
	names []string
	args  []string
	// read interprets the output of the program found.
	read    func(found, output string) toolchain
	install string
}

const describePython = `import sys
assert sys.version_info[0] == 3
print(sys.executable, sys.prefix, sys.base_prefix, sep="\n")`

var javaHome = regexp.MustCompile(`java\.home = (.*?)\r?\n`)

var probes = map[Language]probe{
	Python: {[]string{"python3", "python", "py"}, []string{"-I", "-X", "utf8", "-c", describePython}, func(_, output string) toolchain {
		lines := outputLines(output)
		return toolchain{path: lines[0], homes: slices.Concat(confine.Installation(lines[len(lines)-1]), confine.Installation(lines[len(lines)/2]))}
	}, "Python 3"},
	JavaScript: {[]string{"node", "nodejs"}, []string{"-p", "process.execPath"}, func(_, output string) toolchain {
		path := outputLines(output)[0]
		return toolchain{path: path, homes: []string{path, filepath.Join(path, "..", "..", "lib")}}
	}, "Node.js"},
	Java: {[]string{"javac"}, []string{"-J-XshowSettings:properties", "-J-version"}, func(_, output string) toolchain {
		match := javaHome.FindStringSubmatch(output)
		if match == nil {
			return toolchain{}
		}
		release, _ := os.ReadFile(filepath.Join(match[1], "release"))
		settings, _ := filepath.Glob("/etc/java*") // where distributions link part of its home to
		return toolchain{path: filepath.Join(match[1], "bin", "java"), version: match[1] + string(release), homes: append(settings, match[1])}
	}, "a Java Development Kit"},
	C:   {[]string{"cc", "gcc", "clang"}, []string{"--version"}, readCompiler, "gcc or clang"},
	CPP: {[]string{"c++", "g++", "clang++"}, []string{"--version"}, readCompiler, "g++ or clang++"},
	Go: {[]string{"go"}, []string{"env", "GOROOT", "GOCACHE", "GOMODCACHE", "GOVERSION"}, func(_, output string) toolchain {
		lines := outputLines(output)
		if len(lines) != 4 {
			return toolchain{}
		}
		// Distributions link parts of the root to /usr/share, which every program may read.
		return toolchain{path: filepath.Join(lines[0], "bin", "go"), version: lines[3], homes: []string{lines[0], lines[2]}, goCache: lines[1], goModules: lines[2]}
	}, "Go"},
}

func readCompiler(found, output string) toolchain {
	return toolchain{path: found, version: output, homes: confine.Installation(filepath.Join(fspath.Resolve(found), "..", ".."))}
}

func outputLines(output string) []string {
	return strings.Split(strings.TrimSpace(strings.ReplaceAll(output, "\r", "")), "\n")
}

// toolchains finds each language's tools once.
type toolchains struct {
	mu    sync.Mutex
	found map[Language]func() (toolchain, error)
}

// toolchain prefers the Python of a virtual environment that bots may read.
func (b *Builder) toolchain(ctx context.Context, language Language) (toolchain, error) {
	p := probes[language]
	for _, path := range b.Sandbox.Shared {
		if language == Python && fspath.IsVirtualEnvironment(path) {
			p.names = append([]string{filepath.Join(path, "bin", "python"), filepath.Join(path, "Scripts", "python")}, p.names...)
		}
	}
	return b.toolchains.get(ctx, language, p)
}

func (t *toolchains) get(ctx context.Context, language Language, p probe) (toolchain, error) {
	t.mu.Lock()
	if t.found == nil {
		t.found = map[Language]func() (toolchain, error){}
	}
	find := t.found[language]
	if find == nil {
		find = sync.OnceValues(func() (toolchain, error) { return p.find(ctx) })
		t.found[language] = find
	}
	t.mu.Unlock()
	return find()
}

func (p probe) find(ctx context.Context) (toolchain, error) {
	for _, name := range p.names {
		found, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		var out, log bytes.Buffer
		err = process.Run(ctx, process.Command{Args: append([]string{found}, p.args...)}, 30*time.Second, &out, &log)
		if err != nil && !isProgramError(err) {
			return toolchain{}, err
		}
		if out.Len() == 0 {
			out = log // Java describes itself on standard error
		}
		if t := p.read(found, out.String()); err == nil && t.path != "" {
			return t, nil
		}
	}
	return toolchain{}, noTools{unfit("install "+p.install+" and put it on the PATH", "needs %s, which was not found", p.names[0])}
}

// ErrNoTools matches the fault of a bot whose language is not installed.
var ErrNoTools = errors.New("the language is not installed")

type noTools struct{ error }

func (e noTools) Unwrap() []error { return []error{e.error, ErrNoTools} }

// isProgramError tells a program's failure from the machine's.
func isProgramError(err error) bool {
	return errors.Is(err, process.ErrTimeout) || errors.As(err, new(*process.Failure)) || errors.As(err, new(*process.Unstartable))
}
