package arena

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
	for range before.cores.Count() + 1 { // a claim that stayed would leave no core for the last
		release := keepToACore(true)
		during := readThread(t)
		release()
		if during.cores.Count() != 1 || during.policy == unix.SCHED_NORMAL {
			t.Errorf("while bound, it has %d cores under policy %d", during.cores.Count(), during.policy)
		}
		if after := readThread(t); after != before {
			t.Errorf("afterwards it has %d cores under policy %d", after.cores.Count(), after.policy)
		}
	}
}

func TestNoCoreIsClaimedTwice(t *testing.T) {
	var allowed unix.CPUSet
	allowed.Set(1000)
	allowed.Set(1001)
	defer claimed.cores.Zero()
	first, _ := claimCore(&allowed)
	second, _ := claimCore(&allowed)
	if _, third := claimCore(&allowed); first+second != 2001 || third {
		t.Errorf("claimed %d and %d, and a third: %t", first, second, third)
	}
}
