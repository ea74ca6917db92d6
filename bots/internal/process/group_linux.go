package process

import (
	"errors"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// leaders are the children that have an owner. Any other child is an orphan.
var leaders struct {
	// starting is held for reading while a child exists but is not listed yet.
	starting sync.RWMutex
	pids     sync.Map
}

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
	leaders.starting.RLock()
	defer leaders.starting.RUnlock()
	if err := cmd.Start(); err != nil {
		g.cutTether()
		return g, err
	}
	g.id = cmd.Process.Pid
	leaders.pids.Store(g.id, true)
	g.tie()
	return g, nil
}

// tie has the kernel kill the whole group when the arena dies, even by SIGKILL.
// The parent-death signal reaches only the leader, which can shed it by calling
// exec from a thread. So each end of a pipe that only the arena holds is set to
// send SIGKILL, in place of SIGIO, when the other end closes.
func (g group) tie() {
	for _, end := range g.tether {
		// Where these fail, the parent-death signal remains.
		_, _ = unix.FcntlInt(uintptr(end), unix.F_SETOWN, -g.id)
		_, _ = unix.FcntlInt(uintptr(end), unix.F_SETSIG, int(unix.SIGKILL))
		_, _ = unix.FcntlInt(uintptr(end), unix.F_SETFL, unix.O_ASYNC)
	}
}

func (g group) cutTether() { _, _ = unix.Close(g.tether[0]), unix.Close(g.tether[1]) }

// wait calls exited while the leader is a zombie, whose id cannot be reused.
func (g group) wait(cmd *exec.Cmd, exited func()) {
	for errors.Is(unix.Waitid(unix.P_PID, g.id, new(unix.Siginfo), unix.WEXITED|unix.WNOWAIT, nil), unix.EINTR) {
	}
	exited()
	g.cutTether()
	_ = cmd.Wait() // the outcome is in ProcessState
	leaders.pids.Delete(g.id)
}

// AdoptOrphans makes this process inherit the descendants that escape their
// group, and kills them, until stop is called. All of this process's children
// must then come from this package.
func AdoptOrphans() (stop func()) {
	if unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != nil {
		return func() {}
	}
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for !closesWithin(stopping, 250*time.Millisecond) {
			killOrphans()
		}
		// Each orphan's children become orphans in turn.
		for deadline := time.Now().Add(time.Second); killOrphans() && time.Now().Before(deadline); {
			time.Sleep(time.Millisecond)
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}

// killOrphans reports whether there were any.
func killOrphans() (found bool) {
	candidates := children(os.Getpid())
	leaders.starting.Lock()
	defer leaders.starting.Unlock()
	for _, pid := range candidates {
		session, _ := unix.Getsid(pid)
		if _, owned := leaders.pids.Load(session); owned {
			continue // a leader, or part of a bot that is still playing
		}
		// Only this function reaps orphans, so an id that is still our child's stays that child's.
		if reaped, err := unix.Wait4(pid, nil, unix.WNOHANG, nil); err == nil {
			found = true
			if reaped == 0 {
				_ = unix.Kill(pid, unix.SIGKILL)
			}
		}
	}
	return found
}
