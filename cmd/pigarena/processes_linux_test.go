package main

// No bot outlives the arena, and the limits of the machine are kept.

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pigarena/pigarena/results"
)

func waitUntil(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

// survivors returns the processes named in the folder pids that still run in the workspace.
func (w workspace) survivors() []int {
	w.t.Helper()
	dir, err := os.Stat(w.dir)
	if err != nil {
		w.t.Fatal(err)
	}
	var pids []int
	for _, name := range w.namesIn("pids") {
		// A zombie has no working directory, and a stranger that reuses the id has another.
		if cwd, err := os.Stat("/proc/" + name + "/cwd"); err == nil && os.SameFile(cwd, dir) {
			pid, _ := strconv.Atoi(name)
			pids = append(pids, pid)
		}
	}
	return pids
}

func (w workspace) wantNoSurvivors() {
	w.t.Helper()
	for _, pid := range w.survivors() {
		w.t.Errorf("process %d outlived the arena", pid)
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
}

// launchers are scripts that start the test bot, with their arguments, in ways that hide a process.
var launchers = map[string]string{
	"directly":                 `exec testbot "$@"`,
	"a wrapper without exec":   `testbot "$@"; exit`,
	"a child in a new session": escapee + `exec testbot "$@"`,
	"an orphan in a new session": `(` + escapee + `)
exec testbot "$@"`,
}

// escapee keeps the bot's pipes open, and has left its group by the time that the script goes on.
const escapee = `setsid sh -c ': > pids/$$; exec sleep 600' &
until [ -e pids/$! ]; do sleep 0.01; done
`

func eachLauncher(t *testing.T, test func(t *testing.T, w workspace, bot string)) {
	t.Helper()
	need(t, "setsid")
	for name, script := range launchers {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t)
			w.mkdir("pids")
			w.write("launch.sh", script)
			test(t, w, "tested=cmd:sh launch.sh -pids pids ")
		})
	}
}

func againstAWeakling(bot string) []string {
	return slices.Concat([]string{"run", bot, "rolls:1", "--games", "40", "--seed", longSeed, "--no-record"}, patient)
}

func TestNoProcessOutlivesANormalEnd(t *testing.T) {
	t.Parallel()
	eachLauncher(t, func(t *testing.T, w workspace, bot string) {
		board, _ := w.leaderboard(againstAWeakling(bot + "-linger")...)
		wantTally(t, board, 40, 0)
		w.wantNoSurvivors()
	})
}

func TestACrashIsSeenAtOnceThoughAChildHoldsThePipe(t *testing.T) {
	t.Parallel()
	eachLauncher(t, func(t *testing.T, w workspace, bot string) {
		board, _ := w.leaderboard(againstAWeakling(bot + "-act crash -in 7")...)
		wantTally(t, board, 38, 2)
		w.wantNoSurvivors()
	})
}

// signalWhenStuck signals the arena once its bot hangs at the given moment.
func (w workspace) signalWhenStuck(bot, moment string, signal syscall.Signal) outcome {
	w.t.Helper()
	var stdout, stderr strings.Builder
	cmd := w.command("pigarena", againstAWeakling(bot+"-linger -act hang -once stuck -in "+moment)...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Start(); err != nil {
		w.t.Fatal(err)
	}
	waitUntil(w.t, "the bot hangs", func() bool {
		_, err := os.Stat(w.path("stuck"))
		return err == nil
	})
	if len(w.survivors()) == 0 {
		w.t.Error("no process is seen even while the bot runs")
	}
	if err := cmd.Process.Signal(signal); err != nil {
		w.t.Fatal(err)
	}
	status := statusOf(cmd.Wait())
	return outcome{stdout.String(), stderr.String(), status}
}

func TestAnInterruptEndsEveryProcessAndBlamesNobody(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		moment string
		signal syscall.Signal
	}{{"start", syscall.SIGINT}, {"7", syscall.SIGINT}, {"7", syscall.SIGTERM}} {
		t.Run(fmt.Sprint(c.signal, " in ", c.moment), func(t *testing.T) {
			t.Parallel()
			eachLauncher(t, func(t *testing.T, w workspace, bot string) {
				if got, want := w.signalWhenStuck(bot, c.moment, c.signal), (outcome{"", "pigarena: interrupted\n", 130}); got != want {
					t.Errorf("got %+v, want %+v", got, want)
				}
				w.wantNoSurvivors()
			})
		})
	}
}

func TestABotDiesWithAKilledArena(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.mkdir("pids")
	defer w.wantNoSurvivors()
	w.signalWhenStuck("cmd:testbot -pids pids ", "7", syscall.SIGKILL)
	waitUntil(t, "the bots are gone", func() bool { return len(w.survivors()) == 0 })
}

func TestFewOpenFilesCostNoBotAGame(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	limited := func(files string) outcome {
		args := slices.Concat([]string{"-c", `ulimit -n $0 && exec pigarena "$@"`, files, "run", "--workers", "32", "--games", "20", "--format", "json"}, patient)
		return capture(w.command("sh", append(args, slices.Repeat([]string{"cmd:testbot"}, 5)...)...))
	}
	got := limited("64")
	var board results.Leaderboard
	if err := json.Unmarshal([]byte(got.stdout), &board); err != nil || got.status != 0 {
		t.Fatalf("%v: %+v", err, got)
	}
	wantNoFaults(t, board, got.stderr, 5)
	wantPhrases(t, got.stderr, "workers, not 32", "ulimit -n")

	if got = limited("24"); got.status != exitFailed || strings.Count(got.stderr, "\n") != 1 || !strings.Contains(got.stderr, "ulimit -n") {
		t.Errorf("want one line that says to raise the limit, got %+v", got)
	}
}

func TestBreakingTheMemoryLimitCostsOneGame(t *testing.T) {
	t.Parallel()
	needSandbox(t)
	w := newWorkspace(t)
	w.write("tested.py", edited(t, "in_python.py", "pure", "sequential",
		"holds(message, target)", `(message["game"] == 7 and b"x" * (256 << 20)) or message["turn_total"] >= 20`))
	args := []string{"run", "tested.py", "rolls:1", "--games", "40", "--seed", longSeed, "--memory", "64MiB", "--out", "final.db"}
	board, stderr := w.leaderboard(append(args, patient...)...)
	wantTally(t, board, 38, 2)
	wantPhrases(t, stderr, "tested forfeits a game", "--memory")
	if n := w.askRecord("final.db", "SELECT count(*) FROM faults WHERE kind = 'limit' AND message = 'broke the memory limit of 64 MiB'"); n != 2 {
		t.Errorf("%d recorded faults name the limit, want 2", n)
	}
}
