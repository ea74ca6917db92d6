package main

// The settings in which the sandbox is tested: who starts pigarena, and what the system denies it.

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"unsafe"

	landlocksys "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"

	"github.com/pigarena/pigarena/results"
)

// A setting is a way to start pigarena, and the level that must result.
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

var (
	// everySetting ends with the controls, in which a bot must get its way.
	everySetting = []setting{
		{asUser, results.SandboxFull}, {asUser, results.SandboxBasic},
		{asRoot, results.SandboxFull}, {asRoot, results.SandboxBasic},
		{asRoot, results.SandboxOff}, {asUser, results.SandboxOff},
	}
	// fewSettings are for costly tests.
	fewSettings = []setting{{asSelf, results.SandboxFull}, {asUser, results.SandboxBasic}, {asSelf, results.SandboxOff}}
	// ownSettings are for Go, whose standard library another user would have to compile anew.
	ownSettings = []setting{{asSelf, results.SandboxFull}, {asSelf, results.SandboxBasic}, {asSelf, results.SandboxOff}}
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
	if testing.Short() {
		settings = settings[:1] // under the race detector, each start of a bot is slow
	}
	for _, s := range settings {
		if s.user == asRoot && os.Geteuid() != 0 {
			continue // an ordinary user has no such way to start pigarena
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
		s.lack("Landlock")
	}
	if s.level == results.SandboxFull && s.reexec("try-namespaces").Run() != nil {
		s.lack("namespaces")
	}
	return s
}

func (s site) check(errs ...error) {
	s.t.Helper()
	if err := errors.Join(errs...); err != nil {
		s.t.Fatal(err)
	}
}

func (s site) lack(facility string) {
	s.t.Helper()
	if os.Getenv("CI") != "" {
		s.t.Fatal("CI lacks " + facility)
	}
	s.t.Skip("needs " + facility)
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
		cmd.Env = []string{"PATH=" + systemPath, "HOME=" + s.path("home"), "GORACE=" + os.Getenv("GORACE")}
	}
	cmd.Env = append(cmd.Env, "TMPDIR="+s.path("tmp"), "PIGARENA_CACHE="+s.path("cache"), "ORGANISERS_TOKEN=secret")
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

// arena returns the command that runs pigarena in the site's setting.
func (s site) arena(args ...string) *exec.Cmd {
	switch s.level {
	case results.SandboxBasic:
		return s.reexec("without-namespaces", args...)
	case results.SandboxNone:
		return s.reexec("without-landlock", args...)
	case results.SandboxOff:
		return s.reexec("pigarena", slices.Concat(args, []string{"--sandbox", "off"})...)
	default:
		return s.reexec("pigarena", args...)
	}
}

// shortRun starts the arguments of a small tournament. Later flags override its own.
func shortRun(args ...string) []string {
	return slices.Concat([]string{"run", "--games", "2", "--target", "20", "--seed", longSeed, "--format", "json", "--logs", "logs"}, patient, args)
}

// play runs a tournament that must succeed at the setting's level.
func (s site) play(args ...string) (results.Leaderboard, string) {
	s.t.Helper()
	return s.boardOf(capture(s.arena(shortRun(args...)...)))
}

func (s site) boardOf(got outcome) (results.Leaderboard, string) {
	s.t.Helper()
	var board results.Leaderboard
	s.check(json.Unmarshal([]byte(got.endsWith(s.t, 0).stdout), &board))
	for _, standing := range board.Standings {
		if level := standing.Sandbox; level != "" && level != results.SandboxCommand && level != s.level {
			s.t.Fatalf("%s ran at the level %s, want %s\n%s", standing.Name, level, s.level, got.stderr)
		}
	}
	return board, got.stderr
}

// log returns what a bot has written to stderr so far.
func (s site) log(bot string) string {
	text, _ := os.ReadFile(s.path("logs/" + bot + ".log")) // missing until the bot writes
	return string(text)
}

// testSource returns a file under testdata/sandbox, with the site's folder in place of @SITE@.
func (s site) testSource(name string) string {
	s.t.Helper()
	source, err := os.ReadFile(filepath.Join("testdata", "sandbox", name))
	s.check(err)
	return strings.ReplaceAll(string(source), "@SITE@", s.dir)
}

// writePython writes a bot that runs some code at its start, and then plays honestly.
func (s site) writePython(name, prelude string) {
	s.t.Helper()
	s.write(name, prelude+"\n"+honestSource(s.t, "files/in_python.py"))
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
		os.Exit(statusOf(cmd.Run()))
	}
}

// becomeArena runs pigarena under a seccomp filter, which allows whatever reaches its end.
func becomeArena(filter ...unix.SockFilter) {
	filter = append(filter, unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW})
	program := &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	orCrash(unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(program))); errno != 0 {
		orCrash(errno)
	}
	orCrash(syscall.Exec("/proc/self/exe", append([]string{"pigarena"}, os.Args[1:]...), os.Environ()))
}
