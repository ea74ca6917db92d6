package process

// What becomes of a process that a bot detached from its group.

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// markPrefix starts the variable by which a descendant is traced to its leader.
const markPrefix = "PIGARENA_PROCESS="

var markInEnvironment = regexp.MustCompile(`(?:^|\x00)` + markPrefix + `(\w+)`)

// leaders are the children that have an owner in this package.
var leaders struct {
	// starting is held for reading while a child exists but is not listed yet. It also guards adopters.
	starting sync.RWMutex
	// marks are by process id.
	marks    sync.Map
	adopters int
}

// AdoptOrphans makes this process inherit the descendants that escape their group,
// and kills each once its leader has ended, until stop is called. Calls may overlap.
func AdoptOrphans() (stop func()) {
	countAdopters(1)
	stopping := make(chan struct{})
	var watching sync.WaitGroup
	watching.Go(func() {
		for !closesWithin(stopping, 250*time.Millisecond) {
			killOrphans()
		}
	})
	return sync.OnceFunc(func() {
		close(stopping)
		watching.Wait()
		// Each orphan's children become orphans in turn.
		for deadline := time.Now().Add(time.Second); killOrphans() && time.Now().Before(deadline); {
			time.Sleep(time.Millisecond)
		}
		countAdopters(-1)
	})
}

func countAdopters(change int) {
	leaders.starting.Lock()
	defer leaders.starting.Unlock()
	leaders.adopters += change
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, uintptr(min(leaders.adopters, 1)), 0, 0, 0) // or none are inherited
}

// killOrphans reports whether there were any.
func killOrphans() (found bool) {
	candidates := children(os.Getpid())
	ours, _ := unix.Getsid(0)
	leaders.starting.Lock()
	defer leaders.starting.Unlock()
	for _, pid := range candidates {
		// No bot can join this process's session.
		session, err := unix.Getsid(pid)
		if _, led := leaders.marks.Load(session); err != nil || led || session == ours || hasHandle(pid) {
			continue
		}
		// Only this function reaps orphans, so an id that is still our child's stays that child's.
		reaped, _ := unix.Wait4(pid, nil, unix.WNOHANG, nil)
		if reaped == 0 && !mayBePlaying(pid) {
			_ = unix.Kill(pid, unix.SIGKILL)
			found = true
		}
		found = found || reaped == pid
	}
	return found
}

// hasHandle reports whether this process holds a pidfd of a child, as os/exec does of each that it starts.
func hasHandle(pid int) bool {
	descriptors, _ := filepath.Glob("/proc/self/fdinfo/*") // the pattern is well formed
	return slices.ContainsFunc(descriptors, func(path string) bool {
		info, _ := os.ReadFile(path) // it may have been closed
		return bytes.Contains(info, fmt.Appendf(nil, "\nPid:\t%d\n", pid))
	})
}

// mayBePlaying reports whether an orphan's leader is running. One that has shed its mark could be any leader's.
func mayBePlaying(pid int) (playing bool) {
	environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	match := markInEnvironment.FindSubmatch(environment)
	for _, mark := range leaders.marks.Range {
		playing = playing || match == nil || mark == string(match[1])
	}
	return playing
}
