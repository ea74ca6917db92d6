package process

import (
	"crypto/rand"
	"errors"
	"math"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A group is a job object. Its processes also die when the arena does, as that closes the handle.
type group windows.Handle

var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

func startGroup(cmd *exec.Cmd) (group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
		windows.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = startInJob(cmd, job)
	}
	if err != nil {
		return 0, errors.Join(err, windows.CloseHandle(job))
	}
	return group(job), nil
}

// startInJob keeps the process suspended until it is in the job, so that no child of it escapes.
func startInJob(cmd *exec.Cmd, job windows.Handle) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP}
	if err := cmd.Start(); err != nil {
		return err
	}
	var err error
	lookupErr := cmd.Process.WithHandle(func(handle uintptr) {
		if err = windows.AssignProcessToJobObject(job, windows.Handle(handle)); err != nil {
			return
		}
		if status, _, _ := resumeProcess.Call(handle); status != 0 {
			err = windows.NTStatus(status)
		}
	})
	if err = errors.Join(err, lookupErr); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	return err
}

func (g group) kill() { _ = windows.TerminateJobObject(windows.Handle(g), 1) }

// Only confined processes are paused, and this system has none.
func (group) pause()  {}
func (group) resume() {}

func (g group) wait(cmd *exec.Cmd, exited func()) {
	_ = cmd.Wait() // the outcome is in ProcessState
	exited()
	_ = windows.CloseHandle(windows.Handle(g))
}

// newPipe returns the arena's end of a pipe, and the child's. Only a named, overlapped one can have deadlines.
func newPipe(toChild bool) (ours, theirs *os.File, err error) {
	const size, flags = 64 << 10, windows.FILE_FLAG_OVERLAPPED | windows.FILE_FLAG_FIRST_PIPE_INSTANCE
	name := `\\.\pipe\pigarena-` + rand.Text()
	path, err := windows.UTF16PtrFromString(name)
	if err != nil {
		return nil, nil, err
	}
	var direction, access uint32 = windows.PIPE_ACCESS_INBOUND, windows.GENERIC_WRITE | windows.FILE_READ_ATTRIBUTES
	if toChild {
		direction, access = windows.PIPE_ACCESS_OUTBOUND, windows.GENERIC_READ|windows.FILE_WRITE_ATTRIBUTES
	}
	server, err := windows.CreateNamedPipe(path, direction|flags,
		windows.PIPE_TYPE_BYTE|windows.PIPE_REJECT_REMOTE_CLIENTS, 1, size, size, 0, nil)
	if err != nil {
		return nil, nil, err
	}
	client, err := windows.CreateFile(path, access, 0, nil, windows.OPEN_EXISTING, 0, 0)
	if err != nil {
		return nil, nil, errors.Join(err, windows.CloseHandle(server))
	}
	return os.NewFile(uintptr(server), name), os.NewFile(uintptr(client), name), nil
}

func isShortage(err error) bool {
	errno, _ := errors.AsType[syscall.Errno](err)
	return errno == windows.ERROR_NOT_ENOUGH_MEMORY || errno == windows.ERROR_OUTOFMEMORY ||
		errno == windows.ERROR_NO_SYSTEM_RESOURCES || errno == windows.ERROR_COMMITMENT_LIMIT ||
		errno == windows.ERROR_TOO_MANY_OPEN_FILES
}

// MaxOpenFiles returns how many files the arena may have open.
func MaxOpenFiles() int { return math.MaxInt32 }
