// Package confine keeps a program from everything but its own files and its pipes.
//
// The arena starts a copy of itself as a helper, in new namespaces where the system allows them. The helper never
// reaches main. It mounts the scratch folder, drops its capabilities, applies Landlock (which files), resource limits
// and seccomp (which system calls), and then becomes the program. None of this can be undone from inside. What the
// kernel cannot limit without privileges (resident memory, threads, the scratch folder's total) the arena measures from
// outside. Every import is initialised before the helper runs, so this package keeps to few. docs/sandbox.md says what
// this stops and what it does not.
package confine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// A Method is one way to confine. The zero Method is none.
type Method uint8

// The methods, from the weakest.
const (
	None Method = iota
	// NoNamespaces is Landlock and seccomp alone.
	NoNamespaces
	// UserNamespace adds namespaces, inside a user namespace that needs no privilege.
	UserNamespace
	// Namespaces adds them directly, which takes root but starts faster.
	Namespaces
)

// Scratch stands for the scratch folder in a confined command's arguments, directory and environment.
const Scratch = "\x00scratch"

// Limits bound a confined program, together with any children.
type Limits struct {
	Memory, ScratchBytes             int64
	Threads, OpenFiles, ScratchFiles int
}

// BotLimits returns the limits of a bot that may use so much memory.
func BotLimits(memory int64) Limits {
	return Limits{Memory: memory, ScratchBytes: 64 << 20, Threads: 64, OpenFiles: 128, ScratchFiles: 1000}
}

// BuildLimits are those of a compiler.
var BuildLimits = Limits{Memory: 2 << 30, ScratchBytes: 512 << 20, Threads: 1024, OpenFiles: 1024, ScratchFiles: 20_000}

// A Jail says what a program may do.
type Jail struct {
	Method Method
	// Read lists the files and folders that it may read and run, and Write the folders that it may write besides its
	// scratch folder. Missing ones are skipped. A folder with a closing slash may only be listed.
	Read, Write []string
	Limits      Limits
	// Compiler lets it start processes, which stay in the jail.
	Compiler bool
	// Probe runs no program, and only checks that the jail holds.
	Probe bool
}

// An ExecError is the program's failing to start, once the jail stood.
type ExecError struct{ error }

func (e ExecError) Unwrap() error { return e.error }

// A Breach is a broken limit.
type Breach struct {
	// Message completes a sentence that starts with the program's name. Setting names the limit, if it can be raised.
	Message, Advice, Setting string
}

func (l Limits) memoryBreach() *Breach {
	return &Breach{"broke the memory limit of " + humanize.IBytes(uint64(l.Memory)),
		"keep less in memory, or ask the organiser to raise the limit", "memory"}
}

func (l Limits) threadBreach() *Breach {
	return &Breach{fmt.Sprintf("broke the limit of %d threads", l.Threads), "reuse a few threads", ""}
}

func (l Limits) fileBreach() *Breach {
	return &Breach{fmt.Sprintf("broke the limit of %d open files", l.OpenFiles), "close each file after use", ""}
}

func (l Limits) scratchBreach() *Breach {
	limit := fmt.Sprintf("%s in %d files", humanize.IBytes(uint64(l.ScratchBytes)), l.ScratchFiles)
	return &Breach{"broke the scratch space limit of " + limit, "write less, and print debugging to stderr", ""}
}

func containsAny(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// Diagnose returns the limit that a program's last words point to, or nil: the kernel may refuse before we measure.
func (l Limits) Diagnose(lastWords string) *Breach {
	switch text := strings.ToLower(lastWords); {
	case containsAny(text, "can't start new thread", "unable to create native thread",
		"failed to create new os thread"):
		return l.threadBreach()
	case containsAny(text, "memoryerror", "out of memory", "bad_alloc", "cannot allocate memory",
		"allocation failed", "memory exhausted"):
		return l.memoryBreach()
	case containsAny(text, "too many open files"):
		return l.fileBreach()
	case containsAny(text, "no space left on device", "file too large", "file size limit exceeded"):
		return l.scratchBreach()
	}
	return nil
}

// Advise explains the rule that a failed bot's last words point to, or returns "". A lone bot is a single file.
func (l Limits) Advise(lastWords string, lone bool) (advice, setting string) {
	switch text := strings.ToLower(lastWords); {
	case containsAny(text, "cannot fork", "can't fork", "operation not permitted", "eperm", "multiprocessing"):
		return "in the sandbox a bot cannot start or signal a process, or open a socket: " +
			"use threads, and make a wrapper script one line that starts with exec", ""
	case containsAny(text, "segmentation fault"):
		return "look for a bad pointer or index, or endless recursion; " +
			"a huge array or malloc also ends so, far past the memory limit of " + humanize.IBytes(uint64(l.Memory)), ""
	case lone && containsAny(text, "no such file or directory", "enoent", "nosuchfile"):
		return "in the sandbox a single file starts in an empty folder: " +
			"enter a bot that has other files as a folder", ""
	case containsAny(text, "permission denied", "read-only file system", "eacces", "accessdenied"):
		return "in the sandbox a bot can read only its own file or folder, " +
			"and write only in the scratch folder that $TMPDIR names: " +
			"log to stderr, keep data in the bot's folder, or ask the organiser to let bots read more", "allow-read"
	}
	return "", ""
}

// SystemPaths returns the system's programs and libraries, but not its settings, nor /usr/src, where people keep work.
func SystemPaths() []string {
	paths := []string{
		"/bin", "/lib", "/lib32", "/lib64", "/nix/store", "/gnu/store", "/etc/ld.so.cache", "/etc/localtime",
		"/dev/urandom", "/dev/random", "/sys/devices/system/cpu", "/sys/kernel/mm/transparent_hugepage",
	}
	return slices.Concat(paths, Installation("/usr"), Installation("/usr/local"))
}

// Installation returns the folders that software occupies under a prefix. The prefix itself may be a home folder.
func Installation(prefix string) []string {
	var paths []string
	for _, part := range []string{"bin", "lib", "lib32", "lib64", "libexec", "include", "share", "pyvenv.cfg"} {
		paths = append(paths, filepath.Join(prefix, part))
	}
	return paths
}

// Carve returns existing paths that cover the wanted ones except for the secrets, which must be resolved. Landlock can
// only allow, so a folder that holds a secret is replaced by its other entries, and by itself with a closing slash,
// which lets it be listed. A wanted path inside a secret folder stays.
func Carve(wanted, secrets []string) []string {
	var granted []string
	var grant func(path string)
	grant = func(path string) {
		inside := strings.TrimSuffix(path, "/") + "/"
		if !slices.ContainsFunc(secrets, func(secret string) bool { return strings.HasPrefix(secret, inside) }) {
			granted = append(granted, path)
			return
		}
		granted = append(granted, inside)
		entries, _ := os.ReadDir(path) // what cannot be listed is not granted
		for _, entry := range entries {
			if child := inside + entry.Name(); entry.Type() != os.ModeSymlink && !slices.Contains(secrets, child) {
				grant(child)
			}
		}
	}
	for _, path := range wanted {
		if resolved, err := filepath.EvalSymlinks(path); err == nil && !slices.Contains(secrets, resolved) {
			grant(resolved)
		}
	}
	slices.Sort(granted)
	return slices.Compact(granted)
}
