package process

// A caller that is bound to one core wants to take turns with the process there,
// at the least cost a turn. So the process is bound to that core too, and its
// pipes bypass Go's poller, which would wake a thread on another.

import (
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// A binding is the caller's thread and its one core. Its methods also work on nil, which is none.
type binding struct {
	thread int
	core   unix.CPUSet
}

func callersBinding() *binding {
	b := binding{thread: unix.Gettid()}
	if unix.SchedGetaffinity(0, &b.core) != nil || b.core.Count() > 1 || runtime.NumCPU() == 1 {
		return nil
	}
	return &b
}

// lend binds the calling thread, which must be locked, so that its next child is born bound.
func (b *binding) lend() (restore func()) {
	var own unix.CPUSet
	if b == nil || unix.SchedGetaffinity(0, &own) != nil {
		return func() {}
	}
	_ = unix.SchedSetaffinity(0, &b.core)
	return func() { _ = unix.SchedSetaffinity(0, &own) }
}

func (b *binding) newPipe(toChild bool) (ours Pipe, theirs *os.File, err error) {
	if b == nil {
		return newPipe(toChild)
	}
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		return nil, nil, err
	}
	if toChild {
		ends[0], ends[1] = ends[1], ends[0]
	}
	_ = unix.SetNonblock(ends[0], true) // cannot fail on a new pipe
	countPipes(b.thread, 1)
	return &directPipe{fd: ends[0], thread: b.thread}, os.NewFile(uintptr(ends[1]), "pipe"), nil
}
