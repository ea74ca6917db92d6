package process

// A caller that is bound to one core wants to take turns with the process there, at the least cost a turn. So the
// process is bound to that core too, and its pipes bypass Go's poller, which would wake a thread on another.

import (
	"errors"
	"io"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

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

// waiters counts the direct pipes of each thread that has any.
var waiters = struct {
	sync.Mutex
	pipes map[int]int
	// crowded is set while those threads outnumber the ones that Go runs at once.
	crowded atomic.Bool
}{pipes: map[int]int{}}

func countPipes(thread, more int) {
	waiters.Lock()
	defer waiters.Unlock()
	waiters.pipes[thread] += more
	if waiters.pipes[thread] == 0 {
		delete(waiters.pipes, thread)
	}
	waiters.crowded.Store(len(waiters.pipes) > runtime.GOMAXPROCS(0))
}

// A directPipe waits in the calling thread. Only one goroutine may use it.
type directPipe struct {
	fd       int // -1 once it is closed
	thread   int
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
	for written < len(data) && err == nil {
		var n int
		n, err = p.transfer(unix.SYS_WRITE, data[written:])
		written += n
		if errors.Is(err, unix.EAGAIN) {
			err = p.await(unix.POLLOUT)
		}
	}
	return written, err
}

// transfer never blocks, so Go's scheduler need not know of the call.
func (p *directPipe) transfer(call uintptr, data []byte) (int, error) {
	n, _, errno := unix.RawSyscall(call, uintptr(p.fd), uintptr(unsafe.Pointer(unsafe.SliceData(data))),
		uintptr(len(data)))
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
	if polled.Load() == 0 && !waiters.crowded.Load() {
		// A limit under the kernel's tick would cost a hardware timer.
		limit := unix.NsecToTimespec(int64(11 * time.Millisecond))
		ready, _, errno := unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&wanted)), 1,
			uintptr(unsafe.Pointer(&limit)), 0, 0, 0)
		if errno == 0 && ready > 0 {
			return nil
		}
	}
	for {
		milliseconds := -1 // for ever
		if !p.deadline.IsZero() {
			milliseconds = max(0, int(time.Until(p.deadline).Milliseconds())) + 1
		}
		switch ready, err := unix.Poll(wanted[:], milliseconds); {
		case ready > 0 || (err != nil && !errors.Is(err, unix.EINTR)):
			return err
		case err == nil:
			return os.ErrDeadlineExceeded
		}
	}
}

func (p *directPipe) Close() error {
	if p.fd < 0 {
		return os.ErrClosed
	}
	countPipes(p.thread, -1)
	fd := p.fd
	p.fd = -1
	return unix.Close(fd)
}
