package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/pigarena/pigarena/results"
)

// TestMain puts this program on the PATH as pigarena, so that tests run it as a real process.
func TestMain(m *testing.M) {
	testscript.Main(withCache{m}, map[string]func(){"pigarena": main})
}

// withCache gives the tests one build cache of their own, and the test bot.
type withCache struct{ *testing.M }

func (m withCache) Run() int {
	// Many tests sit out a timeout, so two at a time would leave both cores of a small machine idle.
	// -parallel still overrides this.
	if err := flag.Set("test.parallel", strconv.Itoa(max(4, runtime.GOMAXPROCS(0)))); err != nil {
		panic(err)
	}
	cache, err := os.MkdirTemp("", "pigarena-cache-")
	if err == nil {
		err = errors.Join(os.Setenv("PIGARENA_CACHE", cache), os.Setenv("GORACE", "atexit_sleep_ms=0"), installTestbot(cache))
	}
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(cache) }()
	return m.M.Run()
}

// TestScripts runs testdata/script. There, "status N COMMAND..." is exec with an
// expected exit status, "need PROGRAM..." is [need], and the one condition is exhaustive.
func TestScripts(t *testing.T) {
	if testing.Short() {
		t.Skip("starts the program many times")
	}
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Values["t"] = env.T()
			// HOME lets version managers find their interpreters.
			for _, name := range []string{"PIGARENA_CACHE", "HOME", "GOCACHE"} {
				env.Setenv(name, os.Getenv(name))
			}
			return nil
		},
		Condition: func(name string) (bool, error) { return name == "exhaustive" && exhaustive, nil },
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				if got := strconv.Itoa(statusOf(ts.Exec(args[1], args[2:]...))); got != args[0] {
					ts.Fatalf("exit status %s, want %s", got, args[0])
				}
			},
			"need": func(ts *testscript.TestScript, _ bool, programs []string) {
				need(ts.Value("t").(testscript.T), programs...)
			},
		},
	})
}

type skipper interface {
	Skip(...any)
	Fatal(...any)
}

// need skips a test whose programs are not installed. In CI nothing may be skipped.
func need(t skipper, programs ...string) {
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "" {
			t.Fatal("CI lacks " + program)
		} else if err != nil {
			t.Skip("needs " + program)
		}
	}
}

func statusOf(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

// A workspace is a folder to run pigarena in.
type workspace struct {
	t   testing.TB
	dir string
}

func newWorkspace(t testing.TB) workspace { return workspace{t, t.TempDir()} }

func (w workspace) path(name string) string { return filepath.Join(w.dir, filepath.FromSlash(name)) }

func (w workspace) write(name, content string) {
	w.t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(w.path(name)), 0o755), os.WriteFile(w.path(name), []byte(content), 0o755)); err != nil {
		w.t.Fatal(err)
	}
}

// command returns a program that is killed if it hangs or the test ends.
func (w workspace) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(w.t.Context(), 5*time.Minute)
	w.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.WaitDelay = w.dir, 5*time.Second
	return cmd
}

// An outcome is how a command ended.
type outcome struct {
	stdout, stderr string
	status         int
}

func capture(cmd *exec.Cmd) outcome {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	status := statusOf(cmd.Run())
	return outcome{stdout.String(), stderr.String(), status}
}

func (w workspace) pigarena(args ...string) outcome { return capture(w.command("pigarena", args...)) }

// leaderboard runs a command that must succeed, and returns its JSON output and its stderr.
func (w workspace) leaderboard(args ...string) (results.Leaderboard, string) {
	w.t.Helper()
	got := w.pigarena(append(args, "--format", "json")...)
	var board results.Leaderboard
	if err := json.Unmarshal([]byte(got.stdout), &board); err != nil || got.status != 0 {
		w.t.Fatalf("pigarena %q: status %d, %v\n%s%s", args, got.status, err, got.stdout, got.stderr)
	}
	return board, got.stderr
}

// exhaustive is set by the build tag of that name.
var exhaustive bool

// long leaves a test that takes many seconds to the exhaustive run.
func long(t *testing.T) {
	t.Helper()
	if !exhaustive {
		t.Skip("needs -tags exhaustive")
	}
}

// firstOrAll returns the cases of a matrix, which is cut to its first unless the run is exhaustive.
func firstOrAll[T any](cases ...T) []T {
	if exhaustive {
		return cases
	}
	return cases[:1]
}
