//go:build amd64 || arm64

package confine

import (
	"encoding/binary"
	"os"
	"slices"
	"strings"
	"testing"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// A machine runs the assembled filter.
type machine struct {
	*testing.T
	vm   *bpf.VM
	arch *arch.Info
}

func newMachine(t *testing.T, compiler bool) machine {
	t.Helper()
	info, err := arch.GetInfo("")
	if err != nil {
		t.Fatal(err)
	}
	program, err := assemble(compiler)
	if err != nil {
		t.Fatal(err)
	}
	vm, err := bpf.NewVM(program)
	if err != nil {
		t.Fatal(err)
	}
	return machine{t, vm, info}
}

// run lays out struct seccomp_data. The VM loads words big-endian, but an argument's low word still comes first.
func (m machine) run(architecture arch.AuditArch, number int, args ...uint64) seccomp.Action {
	m.Helper()
	data := make([]byte, 64)
	binary.BigEndian.PutUint32(data, uint32(number))
	binary.BigEndian.PutUint32(data[4:], uint32(architecture))
	for i, arg := range args {
		binary.BigEndian.PutUint64(data[16+8*i:], arg<<32|arg>>32)
	}
	action, err := m.vm.Run(data)
	if err != nil {
		m.Fatal(err)
	}
	return seccomp.Action(action)
}

func TestFilterDecidesByCallAndArguments(t *testing.T) {
	const thread = unix.CLONE_VM | unix.CLONE_FS | unix.CLONE_FILES | unix.CLONE_SIGHAND | unix.CLONE_THREAD | unix.CLONE_SYSVSEM | unix.CLONE_SETTLS
	self, refuse, absent, nothing := uint64(os.Getpid()), failWith(unix.EPERM), failWith(unix.ENOSYS), seccomp.ActionErrno
	type args = []uint64
	bot, compiler := newMachine(t, false), newMachine(t, true)
	for _, c := range []struct {
		name          string
		call          int
		args          args
		bot, compiler seccomp.Action
	}{
		{"read", unix.SYS_READ, nil, allow, allow},
		{"exit", unix.SYS_EXIT_GROUP, nil, allow, allow},
		{"open to read", unix.SYS_OPENAT, args{0, 0, unix.O_RDONLY}, allow, allow},
		{"open to overwrite", unix.SYS_OPENAT, args{0, 0, unix.O_WRONLY | unix.O_TRUNC}, allow, allow},
		{"empty by reading", unix.SYS_OPENAT, args{0, 0, unix.O_RDONLY | unix.O_TRUNC}, failWith(unix.EACCES), failWith(unix.EACCES)},
		{"empty with no access", unix.SYS_OPENAT, args{0, 0, unix.O_ACCMODE | unix.O_TRUNC}, failWith(unix.EACCES), failWith(unix.EACCES)},
		{"openat2, whose flags are out of sight", unix.SYS_OPENAT2, nil, absent, absent},
		{"thread", unix.SYS_CLONE, args{thread}, allow, allow},
		{"thread with files of its own", unix.SYS_CLONE, args{thread &^ unix.CLONE_FILES}, refuse, allow},
		{"process", unix.SYS_CLONE, args{uint64(unix.SIGCHLD)}, refuse, allow},
		{"clone3", unix.SYS_CLONE3, nil, absent, absent},
		{"leave the group", unix.SYS_SETPGID, nil, refuse, refuse},
		{"leave the session", unix.SYS_SETSID, nil, refuse, refuse},
		{"private memory", unix.SYS_MMAP, args{0, 0, 0, unix.MAP_PRIVATE | unix.MAP_ANONYMOUS}, allow, allow},
		{"shared file", unix.SYS_MMAP, args{0, 0, 0, unix.MAP_SHARED}, allow, allow},
		{"shared memory", unix.SYS_MMAP, args{0, 0, 0, unix.MAP_SHARED_VALIDATE | unix.MAP_ANONYMOUS}, failWith(unix.ENOMEM), allow},
		{"huge pages", unix.SYS_MMAP, args{0, 0, 0, unix.MAP_PRIVATE | unix.MAP_HUGETLB}, failWith(unix.ENOMEM), allow},
		{"socket", unix.SYS_SOCKET, args{unix.AF_INET, unix.SOCK_STREAM}, refuse, refuse},
		{"io_uring, which can open one", unix.SYS_IO_URING_SETUP, nil, absent, absent},
		{"stream pair", unix.SYS_SOCKETPAIR, args{unix.AF_UNIX, unix.SOCK_STREAM | unix.SOCK_CLOEXEC}, allow, allow},
		{"datagram pair", unix.SYS_SOCKETPAIR, args{unix.AF_UNIX, unix.SOCK_DGRAM}, refuse, refuse},
		{"pair of another family", unix.SYS_SOCKETPAIR, args{unix.AF_TIPC, unix.SOCK_STREAM}, refuse, refuse},
		{"signal itself", unix.SYS_KILL, args{self}, allow, allow},
		{"signal another", unix.SYS_KILL, args{self + 1}, refuse, allow},
		{"signal everybody", unix.SYS_KILL, args{1<<64 - 1}, refuse, allow},
		{"signal another's thread", unix.SYS_TGKILL, args{self + 1, self}, refuse, allow},
		{"trace", unix.SYS_PTRACE, nil, refuse, refuse},
		{"its own limits", unix.SYS_PRLIMIT64, args{0}, allow, allow},
		{"another's limits", unix.SYS_PRLIMIT64, args{self + 1}, refuse, refuse},
		{"name a thread", unix.SYS_PRCTL, args{unix.PR_SET_NAME}, allow, allow},
		{"shed the parent-death signal", unix.SYS_PRCTL, args{unix.PR_SET_PDEATHSIG}, refuse, refuse},
		{"hide from the arena's measures", unix.SYS_PRCTL, args{unix.PR_SET_DUMPABLE}, refuse, refuse},
		{"flock", unix.SYS_FLOCK, nil, nothing, allow},
		{"record lock", unix.SYS_FCNTL, args{0, unix.F_SETLK}, nothing, allow},
		{"lease", unix.SYS_FCNTL, args{0, unix.F_SETLEASE}, refuse, allow},
		{"type into a terminal", unix.SYS_IOCTL, args{0, unix.TIOCSTI}, failWith(unix.ENOTTY), failWith(unix.ENOTTY)},
		{"the same with high bits, which the kernel drops", unix.SYS_IOCTL, args{0, fionbio<<32 | unix.TIOCSTI}, failWith(unix.ENOTTY), failWith(unix.ENOTTY)},
		{"extended attribute", unix.SYS_FSETXATTR, nil, absent, absent},
		{"keyring", unix.SYS_ADD_KEY, nil, absent, absent},
		{"x32", 1<<30 | unix.SYS_READ, nil, absent, absent},
	} {
		if got := bot.run(bot.arch.ID, c.call, c.args...); got != c.bot {
			t.Errorf("%s: a bot gets %#x, want %#x", c.name, uint32(got), uint32(c.bot))
		}
		if got := compiler.run(bot.arch.ID, c.call, c.args...); got != c.compiler {
			t.Errorf("%s: a compiler gets %#x, want %#x", c.name, uint32(got), uint32(c.compiler))
		}
	}
}

// The program is long enough for jumps to need bridging, so every number is tried.
func TestFilterAllowsOnlyWhatIsListed(t *testing.T) {
	m := newMachine(t, false)
	for number := range 1024 {
		name := m.arch.SyscallNumbers[number]
		if got := m.run(arch.I386.ID, number); got != failWith(unix.ENOSYS) {
			t.Errorf("call %d of another architecture gets %#x", number, uint32(got))
		}
		want := failWith(unix.ENOSYS)
		switch {
		case slices.ContainsFunc(guards(), func(g guard) bool { return g.call == name }):
			continue
		case slices.Contains(strings.Fields(harmless), name):
			want = allow
		case slices.Contains(strings.Fields(ignored), name):
			want = seccomp.ActionErrno // with an errno of 0
		case slices.Contains(strings.Fields(refused), name):
			want = failWith(unix.EPERM)
		}
		if got := m.run(m.arch.ID, number); got != want {
			t.Errorf("call %d (%s) gets %#x, want %#x", number, name, uint32(got), uint32(want))
		}
	}
}

func TestARefusedArgumentDoesNotPassForAnotherCall(t *testing.T) {
	m := newMachine(t, false)
	for number := range uint64(512) {
		for _, arg := range []uint64{number, number << 32} {
			if arg != uint64(os.Getpid()) && m.run(m.arch.ID, unix.SYS_KILL, arg, arg, arg) == allow {
				t.Errorf("kill(%d) is allowed", arg)
			}
			if m.run(m.arch.ID, unix.SYS_CLONE, arg) == allow {
				t.Errorf("clone(%#x) is allowed", arg)
			}
		}
	}
}

// The filter skips a name that it does not know, so a typo would go unseen.
func TestEveryListedCallExists(t *testing.T) {
	names := strings.Fields(harmless + " " + compilersNeed + " " + refused)
	for _, g := range guards() {
		names = append(names, g.call)
	}
	for _, name := range names {
		_, onAMD := arch.X86_64.SyscallNames[name]
		if _, onARM := arch.AARCH64.SyscallNames[name]; !onAMD && !onARM {
			t.Errorf("there is no system call %q", name)
		}
	}
}
