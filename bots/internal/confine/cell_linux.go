package confine

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/pigarena/pigarena/bots/internal/fspath"
)

// Methods returns the methods worth trying, the best first.
func Methods() []Method {
	switch {
	case runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64":
		return nil // the filter assumes their system calls
	case os.Geteuid() == 0:
		return []Method{Namespaces, UserNamespace, NoNamespaces}
	default:
		return []Method{UserNamespace, NoNamespaces}
	}
}

// A Cell is one program's stay in a jail.
type Cell struct {
	limits  Limits
	scratch string
	// The helper writes to reporter what went wrong. Becoming the program closes it.
	report, reporter *os.File
}

// Enter rewrites a command that has not started, so that it runs in the jail.
func (j *Jail) Enter(cmd *exec.Cmd) (*Cell, error) {
	scratch, err := os.MkdirTemp("", "pigarena-scratch-")
	if err != nil {
		return nil, fmt.Errorf("cannot make a bot's scratch folder: %w", err)
	}
	c := &Cell{limits: j.Limits, scratch: fspath.Resolve(scratch)}
	if c.report, c.reporter, err = os.Pipe(); err != nil {
		c.Close()
		return nil, fmt.Errorf("cannot make a pipe for a bot (try fewer workers): %w", err)
	}
	place := func(texts ...string) []string {
		texts = slices.Clone(texts)
		for i := range texts {
			texts[i] = strings.ReplaceAll(texts[i], Scratch, c.scratch)
		}
		return texts
	}
	args, env := place(cmd.Args...), place(cmd.Env...)
	o := orders{Method: j.Method, Limits: j.Limits, Compiler: j.Compiler, Probe: j.Probe,
		Counts: [...]int{len(j.Read), len(j.Write), len(env)}}
	encoded, _ := json.Marshal(o) // plain numbers cannot fail
	cmd.Path, cmd.Err, cmd.Env = "/proc/self/exe", nil, []string{"GOMAXPROCS=1"}
	// Paths are arguments of their own, as they may be many and need not be UTF-8.
	cmd.Args = slices.Concat([]string{helperName, string(encoded), c.scratch}, place(cmd.Dir),
		j.Read, j.Write, env, args)
	cmd.Dir, cmd.ExtraFiles, cmd.SysProcAttr = "", []*os.File{c.reporter}, j.Method.attributes()
	return c, nil
}

// attributes asks for no PID namespace: its first process ignores most signals,
// and a program that cannot fork or signal has no use for one. Nor for a network
// namespace, the slowest to make, as seccomp leaves no way to a socket.
func (m Method) attributes() *syscall.SysProcAttr {
	const namespaces = unix.CLONE_NEWNS | unix.CLONE_NEWIPC
	switch m {
	case Namespaces:
		return &syscall.SysProcAttr{Cloneflags: namespaces}
	case UserNamespace:
		return &syscall.SysProcAttr{
			Cloneflags:  namespaces | unix.CLONE_NEWUSER,
			UidMappings: []syscall.SysProcIDMap{{ContainerID: os.Geteuid(), HostID: os.Geteuid(), Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{ContainerID: os.Getegid(), HostID: os.Getegid(), Size: 1}},
			AmbientCaps: []uintptr{unix.CAP_SYS_ADMIN},
		}
	default:
		return &syscall.SysProcAttr{}
	}
}

// Await returns once the started helper has become the program. Any error but an
// ExecError is the sandbox's own.
func (c *Cell) Await() error {
	_ = c.reporter.Close()
	defer func() { _ = c.report.Close() }()
	_ = c.report.SetReadDeadline(time.Now().Add(5 * time.Minute)) // however busy the machine is
	report, err := io.ReadAll(io.LimitReader(c.report, 4096))
	rest, stood := bytes.CutPrefix(report, []byte(jailStands))
	switch errno, notNumber := strconv.Atoi(string(rest)); {
	case err != nil:
		return fmt.Errorf("the sandbox did not start: %w", err)
	case !stood:
		return fmt.Errorf("the sandbox could not be set up: %q", report)
	case notNumber == nil:
		return ExecError{syscall.Errno(errno)}
	}
	return nil
}

// Close deletes the scratch folder. Call it once the program has ended.
func (c *Cell) Close() {
	_, _ = c.report.Close(), c.reporter.Close()
	if err := os.RemoveAll(c.scratch); errors.Is(err, fs.ErrPermission) {
		_ = filepath.WalkDir(c.scratch, func(path string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.IsDir() {
				_ = os.Chmod(path, 0o700) // the program made it unreadable
			}
			return nil
		})
		_ = os.RemoveAll(c.scratch)
	}
}
