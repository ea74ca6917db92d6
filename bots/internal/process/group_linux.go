package process

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

func startGroup(cmd *exec.Cmd) (group, error) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	// A session is also a group, and takes the terminal out of the bot's reach.
	cmd.SysProcAttr.Setsid, cmd.SysProcAttr.Pdeathsig = true, syscall.SIGKILL
	var g group
	if err := unix.Pipe2(g.tether[:], unix.O_CLOEXEC); err != nil {
		return g, err
	}
	mark := markPrefix + rand.Text()
	cmd.Env = append(cmd.Environ(), mark)
	leaders.starting.RLock()
	defer leaders.starting.RUnlock()
	if err := cmd.Start(); err != nil {
		g.cutTether()
		return g, err
	}
	g.id = cmd.Process.Pid
	leaders.marks.Store(g.id, mark)
	// The kernel must kill the whole group when the arena dies, even by SIGKILL. The parent-death signal reaches
	// only the leader, which can shed it by calling exec from a thread. So each end of a pipe that only the arena
	// holds is set to send SIGKILL, in place of SIGIO, when the other end closes.
	for _, end := range g.tether {
		// Where these fail, the parent-death signal remains.
		_, _ = unix.FcntlInt(uintptr(end), unix.F_SETOWN, -g.id)
		_, _ = unix.FcntlInt(uintptr(end), unix.F_SETSIG, int(unix.SIGKILL))
		_, _ = unix.FcntlInt(uintptr(end), unix.F_SETFL, unix.O_ASYNC)
	}
	return g, nil
}

func (g group) cutTether() { _, _ = unix.Close(g.tether[0]), unix.Close(g.tether[1]) }

// wait calls exited while the leader is a zombie, whose id cannot be reused.
func (g group) wait(cmd *exec.Cmd, exited func()) {
	for errors.Is(unix.Waitid(unix.P_PID, g.id, new(unix.Siginfo), unix.WEXITED|unix.WNOWAIT, nil), unix.EINTR) {
	}
	exited()
	g.cutTether()
	_ = cmd.Wait() // the outcome is in ProcessState
	leaders.marks.Delete(g.id)
}

// markPrefix starts the variable by which a descendant is traced to its leader.
const markPrefix = "PIGARENA_PROCESS="

// leaders are the children that have an owner in this package.
var leaders struct {
	// starting is held for reading while a child exists but is not listed yet. It also guards adopters.
	starting sync.RWMutex
	// marks has each one's variable, by process id.
	marks    sync.Map
	adopters int
}

// AdoptOrphans makes this process inherit the descendants that escape their group,
// and kills each once its leader has ended, until stop is called. Calls may overlap.
func AdoptOrphans() (stop func()) {
	countAdopters(1)
	stopping := make(chan struct{})
	var watching sync.WaitGroup
	watching.Go(func() {
		for !closesWithin(stopping, 250*time.Millisecond) {
			killOrphans()
		}
	})
	return sync.OnceFunc(func() {
		close(stopping)
		watching.Wait()
		// Each orphan's children become orphans in turn.
		for deadline := time.Now().Add(time.Second); killOrphans() && time.Now().Before(deadline); {
			time.Sleep(time.Millisecond)
		}
		countAdopters(-1)
	})
}

func countAdopters(change int) {
	leaders.starting.Lock()
	defer leaders.starting.Unlock()
	leaders.adopters += change
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, uintptr(min(leaders.adopters, 1)), 0, 0, 0) // or none are inherited
}

// killOrphans reports whether there were any.
func killOrphans() (found bool) {
	candidates := children(os.Getpid())
	ours, _ := unix.Getsid(0)
	leaders.starting.Lock()
	defer leaders.starting.Unlock()
	for _, pid := range candidates {
		// No bot can join this process's session.
		session, err := unix.Getsid(pid)
		if _, led := leaders.marks.Load(session); err != nil || led || session == ours || hasHandle(pid) {
			continue
		}
		// Only this function reaps orphans, so an id that is still our child's stays that child's.
		reaped, _ := unix.Wait4(pid, nil, unix.WNOHANG, nil)
		if reaped == 0 && !mayBePlaying(pid) {
			_ = unix.Kill(pid, unix.SIGKILL)
			found = true
		}
		found = found || reaped == pid
	}
	return found
}

// hasHandle reports whether this process holds a pidfd of a child, as os/exec does of each that it starts.
func hasHandle(pid int) bool {
	descriptors, _ := filepath.Glob("/proc/self/fdinfo/*") // the pattern is well formed
	return slices.ContainsFunc(descriptors, func(path string) bool {
		info, _ := os.ReadFile(path) // it may have been closed
		return bytes.Contains(info, fmt.Appendf(nil, "\nPid:\t%d\n", pid))
	})
}

// mayBePlaying reports whether an orphan's leader is running. One that has shed its mark could be any leader's.
func mayBePlaying(pid int) (playing bool) {
	environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	has := func(text string) bool { return strings.Contains("\x00"+string(environment), "\x00"+text) }
	for _, mark := range leaders.marks.Range {
		playing = playing || !has(markPrefix) || has(mark.(string))
	}
	return playing
}
