//go:build ports && linux && amd64

package ports

// Running one system's pigarena in a folder, and finding the processes that it leaves.

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// patience ends a wait that has gone wrong, however busy the machine is.
const patience = 3 * time.Minute

// A workspace is a folder with a system's bots in it.
type workspace struct {
	t      *testing.T
	system system
	dir    string
	env    []string
	// mark is in the environment of every unconfined process that descends from a command.
	mark                 string
	pure, random, memory string
}

func newWorkspace(t *testing.T, s system) workspace {
	t.Helper()
	w := workspace{t: t, system: s, dir: filepath.Join(t.TempDir(), "Zoë & 王 (1) #%41")}
	w.mark = "PORTS_MARK=" + rand.Text()
	w.env = []string{w.mark, "PIGARENA_CACHE=../cache"}
	w.pure, w.random, w.memory = s.installBots(t, w.dir)
	t.Cleanup(func() {
		for pid := range w.processes() {
			_ = syscall.Kill(pid, syscall.SIGKILL) // it may have just ended
		}
	})
	return w
}

// on returns the same folder, for another system's pigarena.
func (w workspace) on(s system) workspace {
	w.system = s
	return w
}

func (w workspace) with(env ...string) workspace {
	w.env = slices.Concat(w.env, env)
	return w
}

// A command is a pigarena that has been started.
type command struct {
	*exec.Cmd
	t              *testing.T
	cancel         func()
	stdout, stderr *os.File
}

func (w workspace) start(args ...string) command {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.t.Context(), patience)
	w.t.Cleanup(cancel)
	words := w.system.commandLine("pigarena", args...)
	c := command{exec.CommandContext(ctx, words[0], words[1:]...), w.t, cancel, createFile(w.t), createFile(w.t)}
	c.Dir = w.dir
	c.Env = slices.Concat(os.Environ(), w.system.env, w.env)
	c.Stdout, c.Stderr = c.stdout, c.stderr
	if err := c.Start(); err != nil {
		w.t.Fatal(err)
	}
	if w.system.goarch == "arm64" {
		go w.endStuckForks(ctx, c.Process.Pid, strings.Join(words, " ")+" ")
	}
	return c
}

// endStuckForks works around a deadlock in qemu 7.2: a child whose exec has failed can hang as it exits.
// The sandbox's probe is such a child, and fails alike if it is killed. A sound fork never sleeps before its exec.
func (w workspace) endStuckForks(ctx context.Context, parent int, commandLine string) {
	const looks = 5
	asleep := map[int]int{}
	for ; ctx.Err() == nil; time.Sleep(time.Second) {
		for pid, line := range w.processes() {
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)) // it may have just ended
			isFork := line == commandLine && strings.Contains(string(status), fmt.Sprintf("PPid:\t%d\n", parent))
			if isFork && strings.Contains(string(status), "(sleeping)") {
				asleep[pid]++
			}
			if asleep[pid] == looks {
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		}
	}
}

// killed is the exit status of a command that a signal ended.
const killed = -1

func (c command) wait(wantStatus int) (stdout, stderr string) {
	c.t.Helper()
	err := c.Wait()
	c.cancel()
	stdout, stderr = readFile(c.t, c.stdout.Name()), readFile(c.t, c.stderr.Name())
	if c.ProcessState.ExitCode() != wantStatus {
		c.t.Fatalf("%q should exit with %d: %v\n%s%s", c.Args, wantStatus, err, stdout, stderr)
	}
	return stdout, stderr
}

func (w workspace) run(wantStatus int, args ...string) (stdout, stderr string) {
	w.t.Helper()
	return w.start(args...).wait(wantStatus)
}

// A leaderboard is the part of the JSON that these tests read.
type leaderboard struct {
	Digest    string
	Partial   bool
	Done      float64
	Standings []struct {
		Name, Sandbox string
		Elo           float64
	}
}

// leaderboard runs a command that must succeed.
func (w workspace) leaderboard(args ...string) leaderboard {
	w.t.Helper()
	stdout, stderr := w.run(0, slices.Concat(args, []string{"--format", "json"})...)
	w.t.Logf("%s: %s", args[0], stderr)
	return decode[leaderboard](w.t, stdout)
}

// processes returns the command lines of those that are alive, by id. Wine's are this machine's processes too.
func (w workspace) processes() map[int]string {
	found := map[int]string{}
	dirs, _ := filepath.Glob("/proc/[0-9]*") // the pattern is well formed
	for _, dir := range dirs {
		// A process that has ended has neither file, or empty ones.
		environment, _ := os.ReadFile(dir + "/environ")
		if strings.Contains(string(environment), w.mark) {
			line, _ := os.ReadFile(dir + "/cmdline")
			pid, _ := strconv.Atoi(filepath.Base(dir))
			found[pid] = strings.ReplaceAll(string(line), "\x00", " ")
		}
	}
	return found
}

// wantNoProcess waits, as a killed process takes a moment to go. One that was missed stays longer than patience.
func (w workspace) wantNoProcess() {
	w.t.Helper()
	if !eventually(func() bool { return len(w.processes()) == 0 }) {
		w.t.Fatalf("processes are left: %v", w.processes())
	}
}

func eventually(holds func() bool) bool {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if holds() {
			return true
		}
	}
	return false
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return value
}

func wantPhrase(t *testing.T, text, phrase string) {
	t.Helper()
	if !strings.Contains(text, phrase) {
		t.Errorf("%q is missing from:\n%s", phrase, text)
	}
}

func createFile(t *testing.T) *os.File {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "output"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() }) // only other processes write it
	return file
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	// A child that is forked meanwhile would hold the file open for writing, and so keep it from being run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
		t.Fatal(err)
	}
}
