//go:build unix

package process

import (
	"errors"
	"math"
	"os"
	"syscall"
)

// A group is a process group.
type group struct {
	// id is also that of its leader.
	id int
	// tether, on Linux, is a pipe whose closing kills the group.
	tether [2]int
}

func (g group) kill() {
	// Either may be gone. The leader is named too, as it can leave its group.
	_ = syscall.Kill(-g.id, syscall.SIGKILL)
	_ = syscall.Kill(g.id, syscall.SIGKILL)
}

func (g group) pause()  { _ = syscall.Kill(-g.id, syscall.SIGSTOP) }
func (g group) resume() { _ = syscall.Kill(-g.id, syscall.SIGCONT) }

// newPipe returns the arena's end of a pipe, and the child's.
func newPipe(toChild bool) (ours, theirs *os.File, err error) {
	read, write, err := os.Pipe()
	if toChild {
		return write, read, err
	}
	return read, write, err
}

func isShortage(err error) bool {
	errno, _ := errors.AsType[syscall.Errno](err)
	return errno == syscall.EMFILE || errno == syscall.ENFILE || errno == syscall.ENOMEM ||
		errno == syscall.EAGAIN || errno == syscall.ENOSPC
}

// MaxOpenFiles returns how many files the arena may have open.
func MaxOpenFiles() int {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return math.MaxInt32
	}
	return int(min(limit.Cur, math.MaxInt32))
}
