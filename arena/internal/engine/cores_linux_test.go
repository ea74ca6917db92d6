package engine

import (
	"runtime"
	"testing"

	"golang.org/x/sys/unix"
)

type threadState struct {
	cores  unix.CPUSet
	policy uint32
}

func readThread(t *testing.T) (s threadState) {
	t.Helper()
	scheduling, err := unix.SchedGetAttr(0, 0)
	if err != nil || unix.SchedGetaffinity(0, &s.cores) != nil {
		t.Fatal("cannot read how this thread is scheduled")
	}
	s.policy = scheduling.Policy
	return s
}

// Not parallel: other tests' batches claim cores too.
func TestAThreadIsBoundOnlyUntilItsRelease(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	before := readThread(t)
	release := KeepToACore(true)
	during := readThread(t)
	release()
	if during.cores.Count() != 1 || during.policy == unix.SCHED_NORMAL {
		t.Errorf("while bound, it has %d cores under policy %d", during.cores.Count(), during.policy)
	}
	if after := readThread(t); after != before || claims.byCore != [maxCores]int{} {
		t.Errorf("afterwards it has %d cores under policy %d, or its claim remains", after.cores.Count(), after.policy)
	}
}

func TestCoresAreClaimedEvenly(t *testing.T) {
	var allowed unix.CPUSet
	allowed.Set(1000)
	allowed.Set(1001)
	defer clear(claims.byCore[:])
	for range 6 {
		claimCore(&allowed)
	}
	if got := [2]int(claims.byCore[1000:]); got != [2]int{3, 3} {
		t.Errorf("six threads share two cores as %v", got)
	}
}
