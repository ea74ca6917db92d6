package engine

// A batch and its bots take turns, so they are fastest on one core: nobody wakes another core, or pulls a pipe's
// contents from another's cache. Package bots binds the processes that are launched from a bound thread. Trials are
// bound too, so a bot has one core whatever the machine and the number of workers.

import (
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// CanKeepToACore says whether KeepToACore does anything on this system.
const CanKeepToACore = true

const maxCores = 8 * int(unsafe.Sizeof(unix.CPUSet{}))

// claims counts this process's threads that keep to each core.
var claims struct {
	sync.Mutex
	byCore [maxCores]int
}

// KeepToACore binds the calling goroutine to the least claimed core, until release.
// In bulk, a reply does not interrupt the bot that is writing more.
func KeepToACore(bulk bool) (release func()) {
	runtime.LockOSThread()
	var allowed, one unix.CPUSet
	scheduling, err := unix.SchedGetAttr(0, 0)
	if err != nil || unix.SchedGetaffinity(0, &allowed) != nil {
		runtime.UnlockOSThread()
		return func() {} // play is only slower
	}
	core := claimCore(&allowed)
	one.Set(core)
	_ = unix.SchedSetaffinity(0, &one)
	if patient := *scheduling; bulk && patient.Policy == unix.SCHED_NORMAL {
		patient.Policy = unix.SCHED_BATCH
		_ = unix.SchedSetAttr(0, &patient, 0)
	}
	return func() {
		_, _ = unix.SchedSetaffinity(0, &allowed), unix.SchedSetAttr(0, scheduling, 0)
		runtime.UnlockOSThread()
		claims.Lock()
		defer claims.Unlock()
		claims.byCore[core]--
	}
}

// claimCore prefers the core that the system chose for this thread, as it knows what else is running.
func claimCore(allowed *unix.CPUSet) int {
	var current uint32
	_, _, _ = unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&current)), 0, 0) // 0 will do
	claims.Lock()
	defer claims.Unlock()
	best := -1
	for i := range maxCores {
		core := (int(current) + i) % maxCores
		if allowed.IsSet(core) && (best < 0 || claims.byCore[core] < claims.byCore[best]) {
			best = core
		}
	}
	claims.byCore[best]++
	return best
}
