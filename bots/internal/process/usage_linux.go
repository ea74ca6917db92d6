package process

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// Usage measures the process and its descendants, from the scheduler's statistics.
func (p *Process) Usage() Usage {
	var u Usage
	for _, pid := range family(p.cmd.Process.Pid) {
		u.CPU += cpuTime(pid)
		for _, task := range tasks(pid) {
			var ran, queued int64
			schedstat, _ := os.ReadFile(task + "/schedstat")
			if _, err := fmt.Sscan(string(schedstat), &ran, &queued); err != nil {
				continue // the thread has ended
			}
			u.Queued += time.Duration(queued)
			u.measured = true
			stat, _ := os.ReadFile(task + "/stat")
			u.runnable = u.runnable || bytes.HasPrefix(stat[bytes.LastIndexByte(stat, ')')+1:], []byte(" R"))
		}
	}
	return u
}

// CPU returns the CPU time of the process alone, which is far cheaper than Usage.
func (p *Process) CPU() time.Duration { return cpuTime(p.cmd.Process.Pid) }

// cpuTime includes threads that have ended.
func cpuTime(pid int) time.Duration {
	const schedClock = 2 // the clock id is that of clock_getcpuclockid(3)
	var now unix.Timespec
	if unix.ClockGettime(int32(^pid<<3|schedClock), &now) != nil {
		return 0
	}
	return time.Duration(now.Nano())
}

// family returns a process and, up to a bound, its descendants.
func family(pid int) []int {
	const maxFamily = 256
	pids := []int{pid}
	for i := 0; i < len(pids) && len(pids) < maxFamily; i++ {
		pids = append(pids, children(pids[i])...)
	}
	return pids
}

func tasks(pid int) []string {
	paths, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*", pid)) // none once the process has ended
	return paths
}

func children(pid int) (pids []int) {
	for _, task := range tasks(pid) {
		list, _ := os.ReadFile(task + "/children")
		for field := range bytes.FieldsSeq(list) {
			if child, err := strconv.Atoi(string(field)); err == nil {
				pids = append(pids, child)
			}
		}
	}
	return pids
}
