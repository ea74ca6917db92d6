package arena

// A batch and its bots only ever take turns, so they are fastest on one core:
// nobody wakes another core, or pulls a pipe's contents from another's cache.
// Package bots binds the processes that are launched from a bound thread.

import (
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

const canKeepToACore = true

// claimed has the cores that this process's batches keep to.
var claimed struct {
	sync.Mutex
	cores unix.CPUSet
}

// keepToACore binds the calling goroutine to a core of its own, if there is one,
// until release. In bulk, a reply does not interrupt the bot that is writing more.
func keepToACore(bulk bool) (release func()) {
	runtime.LockOSThread()
	var allowed, one unix.CPUSet
	scheduling, err := unix.SchedGetAttr(0, 0)
	if err == nil {
		_ = unix.SchedGetaffinity(0, &allowed) // a failure leaves no core to claim
	}
	core, ok := claimCore(&allowed)
	if !ok {
		runtime.UnlockOSThread()
		return func() {}
	}
	// Where these fail, play is only slower.
	one.Set(core)
	_ = unix.SchedSetaffinity(0, &one)
	if patient := *scheduling; bulk && patient.Policy == unix.SCHED_NORMAL {
		patient.Policy = unix.SCHED_BATCH
		_ = unix.SchedSetAttr(0, &patient, 0)
	}
	return func() {
		_, _ = unix.SchedSetaffinity(0, &allowed), unix.SchedSetAttr(0, scheduling, 0)
		runtime.UnlockOSThread()
		claimed.Lock()
		defer claimed.Unlock()
		claimed.cores.Clear(core)
	}
}

// claimCore prefers the core that the system chose for this thread, as it knows what else is running.
func claimCore(allowed *unix.CPUSet) (core int, ok bool) {
	const cores = 8 * int(unsafe.Sizeof(*allowed))
	var current uint32
	_, _, _ = unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&current)), 0, 0) // 0 will do
	claimed.Lock()
	defer claimed.Unlock()
	for i := range cores {
		if core = (int(current) + i) % cores; allowed.IsSet(core) && !claimed.cores.IsSet(core) {
			claimed.cores.Set(core)
			return core, true
		}
	}
	return 0, false
}
