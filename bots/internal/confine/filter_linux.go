package confine

// The seccomp filter lists what is allowed. Anything else, including calls from future kernels and other architectures,
// fails as if the kernel lacked it, which makes libraries fall back: from clone3 to clone, for one.

import (
	"os"
	"strings"
	"unsafe"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

const (
	// harmless calls touch only the process itself, or files that Landlock guards.
	harmless = `read write futex epoll_wait epoll_pwait readv writev pread64 pwrite64 preadv pwritev lseek close
		close_range creat stat fstat lstat newfstatat fstatat statx statfs fstatfs access faccessat faccessat2
		readlink readlinkat getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename
		renameat renameat2 link linkat symlink symlinkat ftruncate fsync fdatasync umask sendfile copy_file_range dup
		dup2 dup3 pipe pipe2 eventfd eventfd2 poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl
		epoll_pwait2 timerfd_create timerfd_settime timerfd_gettime munmap mprotect mremap brk madvise msync
		membarrier set_robust_list set_tid_address rseq arch_prctl rt_sigaction rt_sigprocmask rt_sigreturn
		rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack restart_syscall nanosleep clock_nanosleep
		clock_gettime clock_getres gettimeofday time times getrusage alarm setitimer getitimer pause getpid gettid
		getppid getpgrp getuid geteuid getgid getegid getresuid getresgid getgroups uname sysinfo getcpu getrandom
		getrlimit setrlimit sched_yield sched_getaffinity sched_get_priority_min sched_get_priority_max
		sched_getparam sched_getscheduler sendto
		recvfrom getsockname getsockopt shutdown wait4 waitid execve exit exit_group`

	// compilersNeed is safe because a compiler runs none of the bot's code. It still cannot leave its process group.
	compilersNeed = `fork vfork clone kill tgkill mmap fcntl flock fallocate chmod fchmod fchmodat utimensat`

	// ignored calls report success and do nothing. Landlock does not guard a file's
	// mode or dates, and through locks two copies of a bot could talk.
	ignored = `chmod fchmod fchmodat utime utimes utimensat flock`

	// refused calls get the error that people expect of a sandbox.
	refused = `fork vfork socket ptrace process_vm_readv process_vm_writev tkill setsid setpgid setpriority
		sched_setaffinity sched_setscheduler truncate chown fchown fchownat lchown
		mknod mknodat mount unshare setns memfd_create shmget semget msgget mq_open`
)

const allow = seccomp.ActionAllow

func failWith(errno unix.Errno) seccomp.Action { return seccomp.ActionErrno | seccomp.Action(errno) }

// pretend reports success and does nothing. The library reads an errno of 0 as EPERM, so assemble puts the 0 in.
const pretend = seccomp.ActionErrno | 0xffff

// A rule acts on one call if its arguments match any of the conditions.
type rule struct {
	when []seccomp.ArgumentConditions
	then seccomp.Action
}

func equals(argument uint32, values ...int) (conditions []seccomp.ArgumentConditions) {
	for _, value := range values {
		equal := seccomp.Condition{Argument: argument, Operation: seccomp.Equal, Value: uint64(value)}
		conditions = append(conditions, seccomp.ArgumentConditions{equal})
	}
	return conditions
}

// bits matches an argument that has each of the bits in set, and none of those in unset.
func bits(argument uint32, unset uint64, set ...uint64) []seccomp.ArgumentConditions {
	conditions := seccomp.ArgumentConditions{{Argument: argument, Operation: seccomp.BitsNotSet, Value: unset}}
	for _, bit := range set {
		conditions = append(conditions, seccomp.Condition{Argument: argument, Operation: seccomp.BitsSet, Value: bit})
	}
	return []seccomp.ArgumentConditions{conditions}
}

// A guard decides a call by its arguments.
type guard struct {
	call      string
	rules     []rule
	otherwise seccomp.Action
}

func guards() []guard {
	self, refuse := os.Getpid(), failWith(unix.EPERM)
	// Before Linux 6.2, Landlock lets a file be emptied by opening it for reading with O_TRUNC.
	opening := func(flags uint32) []rule {
		return []rule{{append(bits(flags, unix.O_ACCMODE, unix.O_TRUNC),
			bits(flags, 0, unix.O_TRUNC, unix.O_WRONLY, unix.O_RDWR)...), failWith(unix.EACCES)}}
	}
	pairKinds := equals(1, unix.SOCK_STREAM, unix.SOCK_STREAM|unix.SOCK_CLOEXEC,
		unix.SOCK_STREAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK)
	for i := range pairKinds {
		pairKinds[i] = append(pairKinds[i], equals(0, unix.AF_UNIX)[0]...)
	}
	return []guard{
		{"open", opening(1), allow},
		{"openat", opening(2), allow},
		// Shared anonymous memory can outlast its mapping, where nothing measures it.
		{"mmap", []rule{{bits(3, 0, unix.MAP_SHARED, unix.MAP_ANONYMOUS), failWith(unix.ENOMEM)},
			{bits(3, 0, unix.MAP_HUGETLB), failWith(unix.ENOMEM)}}, allow},
		// A thread must share the table of open files, so that one count covers all.
		{"clone", []rule{{bits(0, unix.CLONE_NEWNS|unix.CLONE_NEWNET|unix.CLONE_NEWIPC|
			unix.CLONE_NEWUTS|unix.CLONE_NEWCGROUP, unix.CLONE_THREAD, unix.CLONE_FILES), allow}}, refuse},
		// Java and asyncio wake themselves through a connected pair, which reaches nothing else.
		{"socketpair", []rule{{pairKinds, allow}}, refuse},
		{"kill", []rule{{equals(0, self), allow}}, refuse},
		{"tgkill", []rule{{equals(0, self), allow}}, refuse},
		{"prlimit64", []rule{{equals(0, 0, self), allow}}, refuse},
		{"prctl", []rule{{equals(0, unix.PR_SET_NAME, unix.PR_GET_NAME,
			unix.PR_SET_VMA, unix.PR_SET_TIMERSLACK), allow}}, refuse},
		{"fcntl", []rule{
			{equals(1, unix.F_GETFD, unix.F_SETFD, unix.F_GETFL, unix.F_SETFL,
				unix.F_DUPFD, unix.F_DUPFD_CLOEXEC, unix.F_GETLK), allow},
			{equals(1, unix.F_SETLK, unix.F_SETLKW, unix.F_OFD_SETLK, unix.F_OFD_SETLKW), pretend},
		}, refuse},
		{"ioctl", []rule{{equals(1, unix.TIOCINQ, fionbio, fioclex, fionclex), allow}}, failWith(unix.ENOTTY)},
	}
}

// These requests are missing from x/sys/unix. They are the same on amd64 and arm64.
const fionbio, fionclex, fioclex = 0x5421, 0x5450, 0x5451

// assemble lays the program out by hand around the library's parts. Its own Policy goes on from a failed condition with
// the argument in place of the call's number, so that a crafted argument would pass for another call.
func assemble(compiler bool) ([]bpf.Instruction, error) {
	info, err := arch.GetInfo("")
	if err != nil {
		return nil, err
	}
	p := seccomp.NewProgram()
	decide := func(call string, rules []rule, otherwise seccomp.Action) {
		number, exists := info.SyscallNames[call]
		if !exists {
			return // arm64 has only the newer of many pairs
		}
		nextCall := p.NewLabel()
		p.JmpIfTrue(bpf.JumpNotEqual, uint32(number), nextCall)
		for _, r := range rules {
			matched, unmatched := p.NewLabel(), p.NewLabel()
			conditions := seccomp.SyscallWithConditions{Num: uint32(number), Conditions: r.when}
			conditions.Assemble(&p, false, matched, unmatched)
			p.SetLabel(matched)
			p.Ret(r.then)
			p.SetLabel(unmatched)
			p.Ret(reload)
		}
		p.Ret(otherwise)
		p.SetLabel(nextCall)
	}
	allowed := harmless
	if compiler {
		allowed += " " + compilersNeed
	}
	for call := range strings.FieldsSeq(allowed) {
		decide(call, nil, allow)
	}
	for _, g := range guards() {
		decide(g.call, g.rules, g.otherwise)
	}
	for call := range strings.FieldsSeq(ignored) {
		decide(call, nil, pretend)
	}
	for call := range strings.FieldsSeq(refused) {
		decide(call, nil, failWith(unix.EPERM))
	}
	p.Ret(failWith(unix.ENOSYS))
	body, err := p.Assemble()
	for i, instruction := range body {
		switch instruction {
		case bpf.RetConstant{Val: uint32(pretend)}:
			body[i] = bpf.RetConstant{Val: uint32(seccomp.ActionErrno)}
		case bpf.RetConstant{Val: uint32(reload)}:
			body[i] = loadCall
		}
	}
	return append([]bpf.Instruction{
		bpf.LoadAbsolute{Off: 4, Size: 4}, // the architecture
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: uint32(info.ID), SkipTrue: 1},
		bpf.RetConstant{Val: uint32(failWith(unix.ENOSYS))},
		loadCall,
	}, body...), err
}

// reload holds the place of loadCall, which the library cannot emit.
const reload = seccomp.ActionErrno | 0xfffe

var loadCall = bpf.LoadAbsolute{Off: 0, Size: 4}

func restrictCalls(compiler bool) error {
	instructions, err := assemble(compiler)
	if err != nil {
		return err
	}
	raw, err := bpf.Assemble(instructions)
	if err != nil {
		return err
	}
	filter := make([]unix.SockFilter, len(raw))
	for i, instruction := range raw {
		filter[i] = unix.SockFilter{Code: instruction.Op, Jt: instruction.Jt, Jf: instruction.Jf, K: instruction.K}
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	// Without the flag, older kernels slow the process down to guard it from its own code.
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW,
		uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return errno
	}
	return nil
}
