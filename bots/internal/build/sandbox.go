package build

// What a bot and its compiler may reach, and the environment that they get.

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/bots/internal/confine"
	"github.com/pigarena/pigarena/bots/internal/process"
)

// A Sandbox says how bots and their builds are confined. The zero value confines nothing.
type Sandbox struct {
	Method confine.Method
	// Shared lists what every bot may read.
	Shared []string
	// Secrets are resolved paths that stay closed even inside a readable folder.
	// Each bot's own path is exempt.
	Secrets []string
}

func (s Sandbox) confines() bool { return s.Method != confine.None }

func (s Sandbox) readable(own *Source, paths ...string) []string {
	secrets := slices.DeleteFunc(slices.Clone(s.Secrets), func(secret string) bool { return secret == own.Path })
	return confine.Carve(slices.Concat(confine.SystemPaths(), s.Shared, paths), secrets)
}

// open lets a program read its own files and its interpreters.
func (s Sandbox) open(p *Program, interpreters []toolchain) {
	if !s.confines() {
		return
	}
	p.readable = append(p.readable, p.source.Path)
	for _, tools := range interpreters {
		p.tools, p.readable = append(p.tools, filepath.Dir(tools.path)), append(p.readable, tools.homes...)
	}
	p.readable = s.readable(p.source, p.readable...)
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
	command := process.Command{Args: p.args, Dir: p.source.dir()}
	if !p.sandbox.confines() {
		// A bot that forgets to flush must fail on its author's machine too.
		command.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "PYTHONUNBUFFERED=") }), p.settings...)
		return command
	}
	if !p.source.Folder {
		command.Dir = confine.Scratch
	}
	// A collector that knows the limit does not let garbage break it.
	heap := memory * 3 / 4 >> 20
	command.Env = slices.Concat(bareEnvironment(p.tools...), p.settings, []string{
		"HOME=" + confine.Scratch, "USER=bot", "OPENSSL_CONF=/dev/null", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", fmt.Sprintf("GOMEMLIMIT=%dMiB", heap),
	})
	switch p.Language {
	case Java:
		command.Args = slices.Insert(slices.Clone(p.args), 1, fmt.Sprintf("-Xmx%dm", heap), fmt.Sprint("-XX:ActiveProcessorCount=", mostCores),
			"-Xms8m", "-Djava.io.tmpdir="+confine.Scratch, "-XX:+DisableAttachMechanism")
	case JavaScript:
		command.Args = slices.Insert(slices.Clone(p.args), 1, fmt.Sprint("--max-old-space-size=", heap))
	}
	command.Jail = &confine.Jail{Method: p.sandbox.Method, Read: p.readable, Limits: confine.BotLimits(memory)}
	return command
}

func (b *Builder) compilerCommand(c *compilation, args, settings []string) process.Command {
	command := process.Command{Args: args, Dir: c.src, Env: append(os.Environ(), settings...)}
	if b.Sandbox.confines() {
		command.Env = append(bareEnvironment(filepath.Dir(c.tools.path)), settings...)
		command.Jail = &confine.Jail{
			Method: b.Sandbox.Method, Compiler: true, Limits: confine.BuildLimits,
			Read: b.Sandbox.readable(c.source, append([]string{c.src}, c.tools.homes...)...), Write: append([]string{c.out}, c.caches...),
		}
	}
	return command
}
