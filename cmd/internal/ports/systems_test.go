//go:build ports && linux && amd64

package ports

// The other systems, and how their programs are built and started here.

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A system is a build target. Its emulator is empty for this machine.
type system struct {
	goos, goarch, emulator string
	env                    []string
	// bin holds pigarena, the test bot, and the file bot "pure".
	bin string
}

func need(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		_, err := exec.LookPath(program)
		switch {
		case err == nil:
		case os.Getenv("CI") != "":
			t.Fatal("CI lacks " + program)
		default:
			t.Skip("needs " + program)
		}
	}
}

// setUp runs a program to its end. Its output goes to a file, as Wine's services would hold a pipe open.
func setUp(t *testing.T, env []string, args ...string) {
	t.Helper()
	log := createFile(t)
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env = append(os.Environ(), env...)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Run(); err != nil {
		t.Fatalf("%s: %v\n%s", strings.Join(args, " "), err, readFile(t, log.Name()))
	}
}

func (s system) program(name string) string {
	if s.goos == "windows" {
		name += ".exe"
	}
	return filepath.Join(s.bin, name)
}

// build uses a release's settings, and so shares its compiled packages.
func (s system) build(t *testing.T, name, source, linkerFlags string) {
	t.Helper()
	env := []string{"GOOS=" + s.goos, "GOARCH=" + s.goarch, "CGO_ENABLED=0"}
	setUp(t, env, "go", "build", "-trimpath", "-ldflags=-s -w "+linkerFlags, "-o", s.program(name), source)
}

// listSources makes Go's test cache depend on the module's files: it does not see those that go build reads.
func listSources(t *testing.T) {
	t.Helper()
	err := filepath.WalkDir("../../..", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func newSystem(t *testing.T, goos, goarch, emulator string) system {
	t.Helper()
	s := system{goos: goos, goarch: goarch, emulator: emulator, bin: t.TempDir()}
	s.build(t, "pigarena", "../../pigarena", "")
	s.build(t, "bot", "./testdata/bot", "")
	s.build(t, "pure", "./testdata/bot", "-X main.role=pure")
	return s
}

func thisMachine(t *testing.T) system { return newSystem(t, "linux", "amd64", "") }

func arm64UnderQEMU(t *testing.T) system {
	t.Helper()
	const qemu = "qemu-aarch64"
	need(t, qemu)
	s := newSystem(t, "linux", "arm64", qemu)
	// With GLib's own allocator, qemu's child can inherit a lock that nobody will free.
	s.env = []string{"BOT_EMULATOR=" + qemu, "G_SLICE=always-malloc"}
	return s
}

func windowsUnderWine(t *testing.T) system {
	t.Helper()
	const linker = "x86_64-w64-mingw32-ld"
	need(t, "wine", "wineserver", linker)
	s := newSystem(t, "windows", "amd64", "wine")
	prefix := t.TempDir()
	s.env = []string{
		"WINEPREFIX=" + prefix, "WINEDEBUG=-all", "LC_ALL=C.UTF-8", "DISPLAY=", "WAYLAND_DISPLAY=",
		// Wine would offer to download .NET and a browser, and add to the desktop's menus.
		"WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=",
	}
	// The server stays up between commands, but not for good if the test is killed.
	setUp(t, s.env, "wineserver", "-p300")
	t.Cleanup(func() {
		setUp(t, s.env, "wineserver", "-k")
		setUp(t, s.env, "wineserver", "-w")
	})
	setUp(t, s.env, "wine", "wineboot", "--init")

	// Go's runtime needs this library, which Wine 8 lacks.
	library := filepath.Join(prefix, "drive_c/windows/system32/bcryptprimitives.dll")
	if _, err := os.Stat(library); err != nil {
		setUp(t, nil, linker, "--shared", "-e", "0", "-o", library, "testdata/bcryptprimitives.def")
	}
	return s
}

// commandLine returns the words with which this machine starts one of the system's programs.
func (s system) commandLine(name string, args ...string) []string {
	words := append([]string{s.emulator, s.program(name)}, args...)
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

// installBots puts a file, a folder and a program for cmd: lines in dir, and returns them as bots.
func (s system) installBots(t *testing.T, dir string) (pure, random, memory string) {
	t.Helper()
	bot, pureBot := readFile(t, s.program("bot")), readFile(t, s.program("pure"))
	write := func(name, content string) { writeFile(t, filepath.Join(dir, name), content) }
	if s.goos == "windows" {
		write("my bots/pure.exe", pureBot)
		write("my bots/random/bot.exe", bot)
		write("my bots/random/main.bat", "@.\\bot.exe random\r\n")
		write("my bots/memory.exe", bot)
		return `my bots\pure.exe`, `my bots\random`, `memory=cmd:"my bots\memory" memory`
	}
	// Without a machine-wide setting the kernel cannot start another processor's programs, so scripts do.
	start := "#!/bin/sh\nexec " + cmp.Or(s.emulator, "env")
	write("my bots/pure", start+" '"+s.program("pure")+"'\n")
	write("my bots/random/bot", bot)
	write("my bots/random/main", start+" ./bot random\n")
	write("my bots/memory", bot)
	return "my bots/pure", "my bots/random", "memory=cmd:" + s.emulator + ` "my bots/memory" memory`
}
