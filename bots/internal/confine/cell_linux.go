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

// attributes asks for no PID namespace: its first process ignores most signals, and a program that cannot fork or
// signal has no use for one. Nor for a network namespace, the slowest to make, as seccomp leaves no way to a socket.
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

// Await returns once the started helper has become the program. Any error but an ExecError is the sandbox's own.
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

// Inspect returns the limit that the jail's processes, leader first, break, if any. Only a thorough look covers files.
func (c *Cell) Inspect(pids []int, thorough bool) *Breach {
	var memory, threads int64
	for _, pid := range pids {
		status, _ := os.ReadFile(procDir(pid) + "/status") // empty once it has ended
		if len(status) > 0 && statusField(status, "VmHWM") == 0 {
			status, _ = os.ReadFile(liveThread(pid) + "/status")
		}
		// The peak also catches what was freed again between two looks.
		now := statusField(status, "VmRSS") + statusField(status, "VmSwap") + statusField(status, "VmPTE")
		memory += max(statusField(status, "VmHWM"), now) << 10
		threads += statusField(status, "Threads")
	}
	switch {
	case memory > c.limits.Memory:
		return c.limits.memoryBreach()
	case threads > int64(c.limits.Threads):
		return c.limits.threadBreach()
	case thorough:
		return c.inspectFiles(liveThread(pids[0]))
	}
	return nil
}

func procDir(pid int) string { return "/proc/" + strconv.Itoa(pid) }

// liveThread returns a folder in /proc that describes the process. Its own shows
// neither memory nor files once the main thread has left the others running.
func liveThread(pid int) string {
	dir := procDir(pid)
	if isAlive(dir) {
		return dir
	}
	tasks, _ := os.ReadDir(dir + "/task")
	for _, task := range tasks {
		if thread := dir + "/task/" + task.Name(); isAlive(thread) {
			return thread
		}
	}
	return dir
}

func statusField(status []byte, name string) int64 {
	_, rest, _ := bytes.Cut(status, []byte("\n"+name+":"))
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	n, _ := strconv.ParseInt(string(bytes.TrimSuffix(bytes.TrimSpace(line), []byte(" kB"))), 10, 64)
	return n
}

func (c *Cell) inspectFiles(proc string) *Breach {
	open, _ := os.ReadDir(proc + "/fd")
	if len(open) > c.limits.OpenFiles {
		return c.limits.fileBreach()
	}
	var size int64
	files, seen := -1, map[uint64]bool{} // the folder itself does not count
	count := func(info fs.FileInfo, err error) {
		if err != nil {
			return // deleted meanwhile
		}
		if stat := info.Sys().(*syscall.Stat_t); !seen[stat.Ino] {
			seen[stat.Ino] = true
			size += stat.Blocks * 512
		}
	}
	for _, fd := range open {
		// A deleted file takes its space for as long as it is open.
		if target, _ := os.Readlink(proc + "/fd/" + fd.Name()); strings.HasPrefix(target, c.scratch+"/") {
			count(os.Stat(proc + "/fd/" + fd.Name()))
		}
	}
	// Through the process's own root, as the folder may be a mount that only it sees.
	_ = filepath.WalkDir(proc+"/root"+c.scratch, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			files++
			count(entry.Info())
		} else if files > 0 && (errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENAMETOOLONG)) &&
			isAlive(proc) {
			files = c.limits.ScratchFiles + 1 // what cannot be measured could hold anything
		}
		if files > c.limits.ScratchFiles {
			return fs.SkipAll
		}
		return nil
	})
	if files > c.limits.ScratchFiles || size > c.limits.ScratchBytes {
		return c.limits.scratchBreach()
	}
	return nil
}

func isAlive(proc string) bool {
	_, err := os.Readlink(proc + "/root")
	return err == nil
}
