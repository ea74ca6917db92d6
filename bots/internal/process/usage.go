package process

import (
	"runtime"
	"time"
)

// Usage is how a process and its descendants have spent their time so far.
type Usage struct {
	CPU time.Duration
	// Queued is the time that its threads were ready to run but had no core.
	Queued time.Duration
	// runnable is set if a thread is ready now; its present wait is not in Queued yet.
	runnable bool
	// measured is false where the system does not tell.
	measured bool
}

// Own returns how much of a span of time, between the usages before and u, is
// the process's own doing: all of it but waiting for a core.
func (u Usage) Own(before Usage, span time.Duration) time.Duration {
	switch cpu := u.CPU - before.CPU; {
	case !u.measured || !before.measured:
		return time.Duration(float64(span) / crowding())
	case u.runnable:
		return min(span, cpu)
	default:
		// Threads that queue behind each other earn no more time: CPU time always counts.
		return min(span, max(cpu, span-(u.Queued-before.Queued)))
	}
}

// Born is the usage of a process that has only just started.
func Born() Usage { return Usage{measured: true} }

// crowding estimates how much longer work takes because our processes share the cores.
func crowding() float64 { return max(1, float64(running.Load())/float64(runtime.NumCPU())) }
