package bots_test

// The settings in which the sandbox is tested: who starts the arena, and what the system denies it.
// Both belong to a whole process, so this program starts itself anew to play each contest.

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
	"unsafe"

	landlocksys "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A setting is a way to start the arena, and the level that must result.
type setting struct {
	user  account
	level results.Confinement
}

type account string

const (
	asRoot account = "root"
	// asUser is an ordinary user, with only the system's programs on the PATH.
	asUser account = "user"
	// asSelf is whoever runs the tests, with their own toolchains and caches.
	asSelf account = "self"

	// nobody stands in for asUser when root runs the tests.
	nobody     = 65534
	systemPath = "/usr/local/bin:/usr/bin:/bin"
)

// Each list starts with a confined setting and its control, in which a bot must get its way.
var (
	everySetting = []setting{
		{asUser, results.SandboxFull}, {asUser, results.SandboxOff}, {asUser, results.SandboxBasic},
		{asRoot, results.SandboxFull}, {asRoot, results.SandboxBasic}, {asRoot, results.SandboxOff},
	}
	// fewSettings are for costly tests.
	fewSettings = []setting{{asSelf, results.SandboxFull}, {asSelf, results.SandboxOff}, {asUser, results.SandboxBasic}}
	// ownSettings are for Go, whose standard library another user would have to compile anew.
	ownSettings = []setting{{asSelf, results.SandboxFull}, {asSelf, results.SandboxOff}, {asSelf, results.SandboxBasic}}
)

func (s setting) confined() bool {
	return s.level == results.SandboxFull || s.level == results.SandboxBasic
}

// A site is a workspace in a setting.
type site struct {
	workspace
	setting
}

func inSettings(t *testing.T, settings []setting, test func(t *testing.T, s site)) {
	t.Helper()
	for _, s := range settings {
		if s.user == asRoot && os.Geteuid() != 0 {
			continue // an ordinary user has no such way to start the arena
		}
		t.Run(string(s.user)+"-"+string(s.level), func(t *testing.T) {
			t.Parallel()
			test(t, newSite(t, s))
		})
	}
}

func newSite(t *testing.T, in setting) site {
	t.Helper()
	dir, err := os.MkdirTemp("", "pigarena-site-") // another user could not reach t.TempDir
	s := site{workspace{t, dir}, in}
	s.check(err)
	t.Cleanup(func() { s.check(os.RemoveAll(dir)) })
	s.mkdir("home")
	s.mkdir("tmp")
	// The product's own probe would turn its bugs into skipped tests.
	if _, err := landlocksys.LandlockGetABIVersion(); err != nil && s.confined() {
		lack(t, "Landlock")
	}
	if s.level == results.SandboxFull && s.reexec("try-namespaces").Run() != nil {
		lack(t, "namespaces")
	}
	return s
}

// need is [need] on the site's own PATH.
func (s site) need(programs ...string) {
	for _, program := range programs {
		if s.user != asSelf {
			program = "/usr/bin/" + program
		}
		need(s.t, program)
	}
}

func (s site) changesUser() bool { return s.user == asUser && os.Geteuid() == 0 }

// asOwner makes a command run as the site's user, who is given all of the site's files.
func (s site) asOwner(cmd *exec.Cmd) *exec.Cmd {
	s.t.Helper()
	cmd.Env = os.Environ()
	if s.user != asSelf {
		cmd.Env = []string{"PATH=" + systemPath, "HOME=" + s.path("home"), "PIGARENA_CACHE=" + s.path("cache")}
	}
	cmd.Env = append(cmd.Env, "TMPDIR="+s.path("tmp"), "GORACE=atexit_sleep_ms=0", "ORGANISERS_TOKEN=secret")
	if s.changesUser() {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		s.check(filepath.WalkDir(s.dir, func(path string, _ fs.DirEntry, err error) error {
			return errors.Join(err, os.Lchown(path, nobody, nobody))
		}))
	}
	return cmd
}

// reexec runs this program under a name. Its real path may be closed to the site's user.
func (s site) reexec(name string, args ...string) *exec.Cmd {
	cmd := s.asOwner(s.command("/proc/self/exe", args...))
	cmd.Args[0] = name
	return cmd
}

// arena returns the command that plays a contest in the site's setting.
func (s site) arena(c contest, specs ...string) *exec.Cmd {
	s.t.Helper()
	name := "arena"
	switch s.level {
	case results.SandboxBasic:
		name = "without-namespaces"
	case results.SandboxNone:
		name = "without-landlock"
	case results.SandboxOff:
		c.Sandbox = bots.SandboxOff
	}
	encoded, err := json.Marshal(c)
	s.check(err)
	return s.reexec(name, append([]string{string(encoded), s.dir}, specs...)...)
}

// arenaMain is that command. It prints the outcome, and returns the exit status.
func arenaMain(encoded, dir string, specs []string) int {
	var c contest
	orCrash(json.Unmarshal([]byte(encoded), &c))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	defer bots.AdoptOrphans()()
	got, err := c.run(ctx, dir, specs)
	if err != nil {
		fmt.Fprintf(os.Stderr, "%v\n%s", err, got.Warnings)
		if errors.Is(err, bots.ErrUnconfined) {
			return statusUnconfined
		}
		return 1
	}
	orCrash(json.NewEncoder(os.Stdout).Encode(got))
	return 0
}

const statusUnconfined = 3

// play runs a contest that must succeed at the setting's level.
func (s site) play(c contest, specs ...string) outcome {
	s.t.Helper()
	return s.outcomeOf(s.arena(c, specs...))
}

func (s site) outcomeOf(cmd *exec.Cmd) outcome {
	s.t.Helper()
	cmd.Stderr = s.t.Output()
	output, err := cmd.Output()
	got := outcome{t: s.t}
	s.check(err, json.Unmarshal(output, &got))
	for _, standing := range got.Standings {
		if level := standing.Sandbox; level != "" && level != results.SandboxCommand && level != s.level {
			s.t.Fatalf("%s ran at the level %s, want %s\n%s", standing.Name, level, s.level, got.Warnings)
		}
	}
	return got
}

// testSource returns a file under testdata/sandbox, with the site's folder in place of @SITE@.
func (s site) testSource(name string) string {
	s.t.Helper()
	return strings.ReplaceAll(s.testdata("sandbox/"+name), "@SITE@", s.dir)
}

// writePython writes a bot that runs some code at its start, and then plays honestly.
func (s site) writePython(name, prelude string) {
	s.t.Helper()
	s.write(name, prelude+"\n"+s.honest("files/in_python.py", protocol.Interleaved))
}

func waitUntil(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

// A filter binds one thread, and only the main one, on which init runs, keeps its id through exec.
func init() {
	refuse := func(errno unix.Errno) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(errno)}
	}
	unless := func(call uint32, skip uint8) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ, K: call, Jf: skip}
	}
	const load, firstArgument = unix.BPF_LD | unix.BPF_ABS, 16
	switch os.Args[0] {
	case "arena":
		os.Exit(arenaMain(os.Args[1], os.Args[2], os.Args[3:]))
	case "without-landlock":
		becomeArena(unix.SockFilter{Code: load}, unless(unix.SYS_LANDLOCK_CREATE_RULESET, 1), refuse(unix.ENOSYS))
	case "without-namespaces": // as in Docker's default profile
		becomeArena(unix.SockFilter{Code: load},
			unless(unix.SYS_CLONE3, 1), refuse(unix.ENOSYS),
			unless(unix.SYS_UNSHARE, 1), refuse(unix.EPERM),
			unless(unix.SYS_CLONE, 3), unix.SockFilter{Code: load, K: firstArgument},
			unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JSET, K: unix.CLONE_NEWNS | unix.CLONE_NEWUSER | unix.CLONE_NEWIPC, Jf: 1}, refuse(unix.EPERM))
	case "try-namespaces":
		cmd := exec.Command("true")
		// Unsharing also mounts, which some systems refuse inside a namespace that they allow.
		cmd.SysProcAttr = &syscall.SysProcAttr{Unshareflags: unix.CLONE_NEWNS}
		if os.Geteuid() != 0 {
			cmd.SysProcAttr.Cloneflags = unix.CLONE_NEWUSER
		}
		orCrash(cmd.Run())
		os.Exit(0)
	}
}

// becomeArena runs the arena under a seccomp filter, which allows whatever reaches its end.
func becomeArena(filter ...unix.SockFilter) {
	filter = append(filter, unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW})
	program := &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	orCrash(unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(program))); errno != 0 {
		orCrash(errno)
	}
	orCrash(syscall.Exec("/proc/self/exe", append([]string{"arena"}, os.Args[1:]...), os.Environ()))
}
