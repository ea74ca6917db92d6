package process

import (
	"crypto/rand"
	"errors"
	"os/exec"
	"syscall"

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
	mark := rand.Text()
	cmd.Env = append(cmd.Environ(), markPrefix+mark)
	leaders.starting.RLock()
	defer leaders.starting.RUnlock()
	if err := cmd.Start(); err != nil {
		g.cutTether()
		return g, err
	}
	g.id = cmd.Process.Pid
	leaders.marks.Store(g.id, mark)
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
	leaders.marks.Delete(g.id)
}
