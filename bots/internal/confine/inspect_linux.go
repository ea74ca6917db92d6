package confine

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// Inspect measures the jail's processes, the first of which started the others,
// and returns the limit that they break, if any. Only a thorough look covers files.
func (c *Cell) Inspect(pids []int, thorough bool) *Breach {
	var memory, threads int64
	for _, pid := range pids {
		status := threadStatus(pid)
		// The peak also catches what was freed again between two looks.
		now := statusField(status, "VmRSS") + statusField(status, "VmSwap") + statusField(status, "VmPTE")
		memory += max(statusField(status, "VmHWM"), now) << 10
		threads += statusField(status, "Threads")
	}
	switch {
	case memory > c.limits.Memory:
		return c.limits.memoryBreach()
	case threads > int64(c.limits.Threads):
		return c.limits.threadBreach()
	case thorough:
		return c.inspectFiles(liveThread(pids[0]))
	}
	return nil
}

func procDir(pid int) string { return "/proc/" + strconv.Itoa(pid) }

func threadStatus(pid int) []byte {
	status, _ := os.ReadFile(procDir(pid) + "/status") // empty once it has ended
	if len(status) > 0 && statusField(status, "VmHWM") == 0 {
		status, _ = os.ReadFile(liveThread(pid) + "/status")
	}
	return status
}

// liveThread returns a folder in /proc that describes the process. Its own shows
// neither memory nor files once the main thread has left the others running.
func liveThread(pid int) string {
	dir := procDir(pid)
	if isAlive(dir) {
		return dir
	}
	tasks, _ := os.ReadDir(dir + "/task")
	for _, task := range tasks {
		if thread := dir + "/task/" + task.Name(); isAlive(thread) {
			return thread
		}
	}
	return dir
}

func statusField(status []byte, name string) int64 {
	_, rest, _ := bytes.Cut(status, []byte("\n"+name+":"))
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	n, _ := strconv.ParseInt(string(bytes.TrimSuffix(bytes.TrimSpace(line), []byte(" kB"))), 10, 64)
	return n
}

func (c *Cell) inspectFiles(proc string) *Breach {
	open, _ := os.ReadDir(proc + "/fd")
	if len(open) > c.limits.OpenFiles {
		return c.limits.fileBreach()
	}
	var size int64
	files, seen := -1, map[uint64]bool{} // the folder itself does not count
	count := func(info fs.FileInfo, err error) {
		if err != nil {
			return // deleted meanwhile
		}
		if stat := info.Sys().(*syscall.Stat_t); !seen[stat.Ino] {
			seen[stat.Ino] = true
			size += stat.Blocks * 512
		}
	}
	for _, fd := range open {
		// A deleted file takes its space for as long as it is open.
		if target, _ := os.Readlink(proc + "/fd/" + fd.Name()); strings.HasPrefix(target, c.scratch+"/") {
			count(os.Stat(proc + "/fd/" + fd.Name()))
		}
	}
	// Through the process's own root, as the folder may be a mount that only it sees.
	_ = filepath.WalkDir(proc+"/root"+c.scratch, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			files++
			count(entry.Info())
		} else if files > 0 && (errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENAMETOOLONG)) &&
			isAlive(proc) {
			files = c.limits.ScratchFiles + 1 // what cannot be measured could hold anything
		}
		if files > c.limits.ScratchFiles {
			return fs.SkipAll
		}
		return nil
	})
	if files > c.limits.ScratchFiles || size > c.limits.ScratchBytes {
		return c.limits.scratchBreach()
	}
	return nil
}

func isAlive(proc string) bool {
	_, err := os.Readlink(proc + "/root")
	return err == nil
}
