package main

// No bot outlives the arena, and a crowded machine costs no bot a game.

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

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

func TestTheNumberOfProcessesStaysFlat(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		bots  int
		flags []string
	}{
		"many bots":    {30, []string{"--tables", "30", "--games", "2", "--target", "30"}},
		"many batches": {2, []string{"--games", "100000", "--target", "3"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t)
			w.mkdir("slots")
			w.mkdir("pids")
			w.write("bot.sh", "exec testbot -slots slots -pids pids")
			args := slices.Concat([]string{"run", "--workers", "2", "--no-record"}, patient, c.flags)
			board, stderr := w.leaderboard(append(args, slices.Repeat([]string{"cmd:sh bot.sh"}, c.bots)...)...)
			wantNoFaults(t, board, stderr, c.bots)
			// Two tables of two make four. A bot can pass a slot just before it is freed, so allow more.
			if peak, all := len(w.namesIn("slots")), len(w.namesIn("pids")); peak > 6 || all < 30 {
				t.Errorf("%d of %d processes ran at once", peak, all)
			}
		})
	}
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

// Each bot's first move takes a small part of the timeout, but sharing a core makes it last longer than all of it.
func TestWaitingForACoreIsNoTimeout(t *testing.T) {
	t.Parallel()
	runtime.LockOSThread() // never unlocked, so the pinned thread ends with the test
	var allowed, pinned unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		t.Fatal(err)
	}
	for cpu := 0; pinned.Count() == 0; cpu++ {
		if allowed.IsSet(cpu) {
			pinned.Set(cpu)
		}
	}
	if err := unix.SchedSetaffinity(0, &pinned); err != nil {
		t.Fatal(err)
	}
	args := []string{"run", "a=cmd:testbot -act think -in all", "--workers", "32", "--games", "4", "--move-timeout", "400ms", "--no-record"}
	for rolls := range 16 {
		args = append(args, fmt.Sprint("rolls:", rolls+1))
	}
	board, stderr := newWorkspace(t).leaderboard(args...)
	wantNoFaults(t, board, stderr, 17)
}

func TestBreakingTheMemoryLimitCostsOneGame(t *testing.T) {
	t.Parallel()
	need(t, "python3")
	w := newWorkspace(t)
	w.write("tested.py", edited(t, "in_python.py", "pure", "sequential",
		"holds(message, target)", `(message["game"] == 7 and b"x" * (256 << 20)) or message["turn_total"] >= 20`))
	args := append(againstAWeakling("tested.py"), "--memory", "64MiB")
	if got := w.pigarena("run", "tested.py", "easy", "--games", "2", "--sandbox", "require"); got.status != 0 && os.Getenv("CI") == "" {
		t.Skip("needs a sandbox: ", got.stderr)
	}
	board, stderr := w.leaderboard(args...)
	wantTally(t, board, 38, 2)
	wantPhrases(t, stderr, "tested forfeits a game", "--memory")
}
