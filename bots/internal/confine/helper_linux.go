package confine

// The helper's side. It runs in init, on the main thread: each restriction binds
// that thread alone, which is the only one that exec leaves.

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/landlock-lsm/go-landlock/landlock"
	landlocksys "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

const (
	helperName = "pigarena-sandbox"
	reportFD   = 3
	// jailStands starts the report of a helper that got as far as exec. An errno follows if that failed.
	jailStands = "+"
)

// orders are the helper's first argument. The scratch folder and the working
// directory follow, then the lists that Counts measures, then the command.
type orders struct {
	Method          Method
	Limits          Limits
	Compiler, Probe bool
	// Counts are the lengths of the readable paths, the writable ones and the environment.
	Counts [3]int
}

// Being in init lets any program that imports this package serve as its own helper.
func init() {
	if len(os.Args) < 4 || os.Args[0] != helperName {
		return
	}
	_, _ = unix.Write(reportFD, []byte(becomeProgram(os.Args[1:]).Error()))
	os.Exit(127)
}

func becomeProgram(args []string) error {
	var o orders
	if err := json.Unmarshal([]byte(args[0]), &o); err != nil {
		return err
	}
	scratch, dir, rest := args[1], args[2], args[3:]
	var lists [3][]string
	for i, count := range o.Counts {
		lists[i], rest = rest[:count], rest[count:]
	}
	read, write, env := lists[0], slices.Concat(lists[1], []string{scratch}), lists[2]

	for _, step := range []struct {
		name string
		do   func() error
	}{
		{"mounting", func() error { return o.mount(scratch, write) }},
		{"dropping privileges", dropPrivileges},
		{"Landlock", func() error { return restrictFiles(read, write) }},
		{"resource limits", o.setLimits},
		{"seccomp", func() error { return restrictCalls(o.Compiler) }},
	} {
		if err := step.do(); err != nil {
			return fmt.Errorf("%s: %w", step.name, err)
		}
	}
	if o.Probe {
		if err := probe(scratch); err != nil {
			return err
		}
	}
	if _, err := unix.Write(reportFD, []byte(jailStands)); err != nil || o.Probe {
		os.Exit(0)
	}
	err := unix.Chdir(dir)
	if err == nil {
		err = syscall.Exec(rest[0], rest, env)
	}
	errno, _ := errors.AsType[syscall.Errno](err)
	return fmt.Errorf("%d", uintptr(errno))
}

// mount puts the scratch folder in memory, where the kernel bounds it and frees it. For a bot all that it may not
// write becomes read-only, so that not even a file's time of last reading can carry anything to the next batch.
func (o orders) mount(scratch string, write []string) error {
	if o.Method == NoNamespaces {
		return nil
	}
	attributes := unix.MountAttr{Propagation: unix.MS_PRIVATE}
	if !o.Compiler {
		attributes.Attr_set = unix.MOUNT_ATTR_RDONLY
	}
	if err := unix.MountSetattr(unix.AT_FDCWD, "/", unix.AT_RECURSIVE, &attributes); err != nil {
		return err
	}
	for _, dir := range write {
		if o.Compiler || dir == scratch {
			continue
		}
		writable := unix.MountAttr{Attr_clr: unix.MOUNT_ATTR_RDONLY, Attr_set: unix.MOUNT_ATTR_NOEXEC}
		err := cmp.Or(unix.Mount(dir, dir, "", unix.MS_BIND|unix.MS_REC, ""),
			unix.MountSetattr(unix.AT_FDCWD, dir, 0, &writable))
		if err != nil {
			return fmt.Errorf("%s: %w", dir, err)
		}
	}
	// The room to spare lets the arena see the limit broken, and name it.
	options := fmt.Sprintf("size=%d,nr_inodes=%d,mode=700", o.Limits.ScratchBytes*9/8, 2*o.Limits.ScratchFiles)
	return unix.Mount("scratch", scratch, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, options)
}

// dropPrivileges leaves root only its access to other users' files, which Landlock bounds.
func dropPrivileges() error {
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var held [2]unix.CapUserData
	if err := unix.Capget(&header, &held[0]); err != nil {
		return err
	}
	kept := held[0].Permitted & (1<<unix.CAP_DAC_OVERRIDE | 1<<unix.CAP_DAC_READ_SEARCH)
	held = [2]unix.CapUserData{{Effective: kept, Permitted: kept}}
	err := errors.Join(unix.Capset(&header, &held[0]), unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
	if err != nil {
		return err
	}
	// This covers the report, and whatever the arena's own parent left open.
	return unix.CloseRange(reportFD, ^uint(0)>>32, unix.CLOSE_RANGE_CLOEXEC)
}

func restrictFiles(read, write []string) error {
	const (
		readFolder  = landlocksys.AccessFSReadFile | landlocksys.AccessFSReadDir
		writeFolder = readFolder | landlocksys.AccessFSWriteFile | landlocksys.AccessFSTruncate |
			landlocksys.AccessFSMakeReg | landlocksys.AccessFSMakeDir | landlocksys.AccessFSMakeSym |
			landlocksys.AccessFSRemoveFile | landlocksys.AccessFSRemoveDir
	)
	version, err := landlocksys.LandlockGetABIVersion()
	if err != nil {
		return fmt.Errorf("the kernel does not offer it: %w", err)
	}
	rules := []landlock.Rule{landlock.RWFiles(os.DevNull)}
	for _, path := range read {
		switch info, err := os.Stat(path); {
		case err != nil:
		case strings.HasSuffix(path, "/"):
			rules = append(rules, landlock.PathAccess(landlocksys.AccessFSReadDir, path).IgnoreIfMissing())
		case info.IsDir():
			rules = append(rules, landlock.RODirs(path).IgnoreIfMissing()) // its author may be deleting it
		default:
			rules = append(rules, landlock.ROFiles(path).IgnoreIfMissing())
		}
	}
	writable := landlock.PathAccess(writeFolder, write...).IgnoreIfMissing()
	if version >= 2 { // on an older kernel, asking for this would switch everything off
		writable = writable.WithRefer()
	}
	ruleset, flags, err := landlock.V6.BestEffort().NewRulesetFD(append(rules, writable)...)
	if err != nil {
		return err
	}
	return landlocksys.LandlockRestrictSelf(ruleset, flags)
}

// setLimits has the kernel bound what happens between inspections, above our limits so that those are seen broken.
func (o orders) setLimits() error {
	// Threads' stacks and heaps that are reserved but untouched count as data.
	const reserved = 1 << 30
	for resource, limit := range map[int]int64{
		unix.RLIMIT_DATA:     2*o.Limits.Memory + reserved,
		unix.RLIMIT_STACK:    8 << 20,
		unix.RLIMIT_FSIZE:    o.Limits.ScratchBytes * 9 / 8,
		unix.RLIMIT_NOFILE:   2 * int64(o.Limits.OpenFiles),
		unix.RLIMIT_CORE:     0,
		unix.RLIMIT_MSGQUEUE: 0,
	} {
		var current unix.Rlimit
		if err := unix.Getrlimit(resource, &current); err != nil {
			return err
		}
		current.Cur = min(uint64(limit), current.Max)
		if resource != unix.RLIMIT_STACK { // which a bot may raise, as it counts as memory
			current.Max = current.Cur
		}
		if err := unix.Setrlimit(resource, &current); err != nil {
			return err
		}
	}
	return nil
}

// probe tries what must fail and what must work, as a kernel can accept rules without applying them.
func probe(scratch string) error {
	if _, err := os.ReadDir("/"); !errors.Is(err, fs.ErrPermission) {
		return errors.New("files outside the sandbox can still be read")
	}
	if _, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0); !errors.Is(err, unix.EPERM) {
		return errors.New("a socket can still be opened")
	}
	return os.WriteFile(scratch+"/probe", nil, 0o600)
}
