package build

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/bots/internal/confine"
	"github.com/pigarena/pigarena/bots/internal/fspath"
	"github.com/pigarena/pigarena/bots/internal/lang"
	"github.com/pigarena/pigarena/bots/internal/process"
)

// A Sandbox says what bots and their compilers may reach. The zero value confines nothing.
type Sandbox struct {
	Method confine.Method
	// Shared lists what every bot may read.
	Shared []string
	// Secrets are resolved paths that stay closed even inside a readable folder. Each bot's own path is exempt.
	Secrets []string
}

func (s Sandbox) confines() bool { return s.Method != confine.None }

// readable adds what every program may read to some paths, and takes away the secrets.
func (s Sandbox) readable(own *Source, paths ...string) []string {
	var secrets []string
	for _, secret := range s.Secrets {
		if secret == own.Origin {
			continue
		}
		secrets = append(secrets, secret)
		// One inside the bot's folder has been copied with it, perhaps through a link too.
		if inside, isInside := strings.CutPrefix(secret, own.Origin+"/"); isInside {
			secrets = append(secrets, own.path(inside))
			for file, target := range own.links {
				if fspath.Within(target, inside) {
					secrets = append(secrets, own.path(file))
				}
			}
		}
	}
	store := filepath.Dir(own.Root) // which need not lie in the cache
	return confine.Carve(slices.Concat(confine.SystemPaths(), s.Shared, paths), append(secrets, store))
}

// open lets a program reach its own files, its build or its loop, and its interpreters.
func (p *Program) open(built string, interpreters []lang.Toolchain) {
	source, sandbox := p.source, p.sandbox
	paths := []string{source.Path, source.Origin, built}
	for _, shared := range sandbox.Shared {
		if fspath.Within(source.Origin, shared) {
			paths = append(paths, source.underRoot(shared)) // an import lists the folder
		}
	}
	for _, tools := range interpreters {
		p.tools, paths = append(p.tools, filepath.Dir(tools.Path)), append(paths, tools.Homes...)
	}
	p.readable = sandbox.readable(source, paths...)
}

// mostCores keeps runtimes that start a thread a core within the limit on threads.
var mostCores = min(runtime.NumCPU(), 8)

func bareEnvironment(tools ...string) []string {
	return []string{
		"PATH=" + strings.Join(append(slices.Clone(tools), "/usr/local/bin:/usr/bin:/bin"), ":"),
		"TMPDIR=" + confine.Scratch, "LANG=C.UTF-8", fmt.Sprint("GOMAXPROCS=", mostCores),
	}
}

// Command returns the command that runs the bot, within so much memory if it is confined.
func (p *Program) Command(memory int64) process.Command {
	command := process.Command{Args: p.command.Args, Dir: p.dir}
	if !p.sandbox.confines() {
		// A bot that forgets to flush must fail on its author's machine too.
		unbuffers := func(setting string) bool { return strings.HasPrefix(setting, "PYTHONUNBUFFERED=") }
		command.Env = append(slices.DeleteFunc(os.Environ(), unbuffers), p.command.Env...)
		if info, err := os.Stat(filepath.Dir(p.source.Origin)); err == nil && info.IsDir() && !p.source.Folder {
			command.Dir = filepath.Dir(p.source.Origin)
		}
		return command
	}
	if !p.source.Folder {
		command.Dir = confine.Scratch
	}
	// A collector that knows the limit does not let garbage break it.
	heap := memory * 3 / 4 >> 20
	command.Env = slices.Concat(bareEnvironment(p.tools...), p.command.Env, []string{
		"HOME=" + confine.Scratch, "USER=bot", "OPENSSL_CONF=/dev/null", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1",
		fmt.Sprintf("GOMEMLIMIT=%dMiB", heap),
	})
	if p.Language.Limit != nil {
		command.Args = slices.Insert(slices.Clone(command.Args), 1, p.Language.Limit(heap, mostCores)...)
	}
	command.Jail = &confine.Jail{Method: p.sandbox.Method, Read: p.readable, Limits: confine.BotLimits(memory)}
	return command
}

func (b *Builder) compilerCommand(source *Source, job lang.Build, compiler lang.Command) process.Command {
	command := process.Command{Args: compiler.Args, Dir: job.Dir, Env: append(os.Environ(), compiler.Env...)}
	if b.Sandbox.confines() {
		command.Env = append(bareEnvironment(filepath.Dir(job.Tools.Path)), compiler.Env...)
		command.Jail = &confine.Jail{
			Method: b.Sandbox.Method, Compiler: true, Limits: confine.BuildLimits,
			Read:  b.Sandbox.readable(source, append([]string{job.Dir}, job.Tools.Homes...)...),
			Write: append([]string{job.Out}, compiler.Caches...),
		}
	}
	return command
}
