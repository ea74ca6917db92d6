package process

// A caller that is bound to one core wants to take turns with the process there,
// at the least cost a turn. So the process is bound to that core too, and its
// pipes bypass Go's poller, which would wake a thread on another.

import (
	"errors"
	"io"
	"os"
	"runtime"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A binding is the caller's one core. Its methods also work on nil, which is none.
type binding struct{ core unix.CPUSet }

func callersBinding() *binding {
	var b binding
	if unix.SchedGetaffinity(0, &b.core) != nil || b.core.Count() > 1 || runtime.NumCPU() == 1 {
		return nil
	}
	return &b
}

func (b *binding) extendTo(pid int) {
	if b != nil {
		_ = unix.SchedSetaffinity(pid, &b.core) // without it, play is only slower
	}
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
	return &directPipe{fd: ends[0]}, os.NewFile(uintptr(ends[1]), "pipe"), nil
}

// A directPipe waits in the calling thread. Only one goroutine may use it.
type directPipe struct {
	fd       int // -1 once it is closed
	deadline time.Time
}

func (p *directPipe) SetDeadline(deadline time.Time) error {
	p.deadline = deadline
	return nil
}

// Read waits first: a process on the same core has seldom answered yet.
func (p *directPipe) Read(buffer []byte) (int, error) {
	for {
		if err := p.await(unix.POLLIN); err != nil {
			return 0, err
		}
		switch n, err := p.transfer(unix.SYS_READ, buffer); {
		case n == 0 && err == nil:
			return 0, io.EOF
		case !errors.Is(err, unix.EAGAIN):
			return n, err
		}
	}
}

func (p *directPipe) Write(data []byte) (written int, err error) {
	for n := 0; written < len(data) && err == nil; written += n {
		if n, err = p.transfer(unix.SYS_WRITE, data[written:]); errors.Is(err, unix.EAGAIN) {
			err = p.await(unix.POLLOUT)
		}
	}
	return written, err
}

// transfer never blocks, so Go's scheduler need not know of the call.
func (p *directPipe) transfer(call uintptr, data []byte) (int, error) {
	n, _, errno := unix.RawSyscall(call, uintptr(p.fd), uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)))
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}

// await returns when the pipe is ready, or some milliseconds after the deadline.
func (p *directPipe) await(readiness int16) error {
	if p.fd < 0 {
		return os.ErrClosed
	}
	wanted := [...]unix.PollFd{{Fd: int32(p.fd), Events: readiness}}
	// Told of each short wait, Go's scheduler would spend longer handing this thread's work on.
	// But unless it is told, other goroutines run only when it interrupts the wait, every 10 ms or so.
	if polled.Load() == 0 {
		// A limit under the kernel's tick would cost a hardware timer.
		limit := unix.NsecToTimespec(int64(11 * time.Millisecond))
		if ready, _, errno := unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&wanted)), 1, uintptr(unsafe.Pointer(&limit)), 0, 0, 0); errno == 0 && ready > 0 {
			return nil
		}
	}
	for {
		left := max(0, time.Until(p.deadline))
		switch ready, err := unix.Poll(wanted[:], int(left.Milliseconds())+1); {
		case ready > 0 || (err != nil && !errors.Is(err, unix.EINTR)):
			return err
		case err == nil:
			return os.ErrDeadlineExceeded
		}
	}
}

func (p *directPipe) Close() error {
	fd := p.fd
	p.fd = -1
	return unix.Close(fd)
}
