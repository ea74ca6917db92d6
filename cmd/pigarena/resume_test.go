package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// resumesTo finishes t.db, which must then be the unbroken run in every way of reading it.
func (w workspace) resumesTo(unbroken results.Leaderboard) {
	w.t.Helper()
	for _, command := range []string{"resume", "show", "verify"} {
		got, _ := w.leaderboard(command, "t.db")
		equalBoards(w.t, unbroken, got)
	}
}

// stopSignals are SIGKILL and Ctrl-C, where a program can send that.
func stopSignals() []os.Signal {
	if runtime.GOOS == "windows" {
		return []os.Signal{os.Kill}
	}
	return []os.Signal{os.Kill, os.Interrupt}
}

func TestRunStoppedAtRandomMomentsResumesUnchanged(t *testing.T) {
	long(t)
	t.Parallel()
	for i, flags := range firstOrAll(
		"--scoring wins --games 2200",
		"--scoring adjusted --games 2200 --variant two-dice",
		"--scoring exact --games 2200",
		"--players 3 --games 900 --final-round",
	) {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			w, random := newWorkspace(t), rand.New(rand.NewPCG(uint64(i), 0))
			run := slices.Concat([]string{
				"run", "hold:8", "keep-pace", w.puppet("steady", puppet{Mode: protocol.Sequential}),
				w.puppet("shaky", puppet{Mode: protocol.Interleaved, CrashAt: [2]int{4, 7}}),
				"--target", "12", "--max-faults", "2", "--seed", "1",
			}, patientLimits, strings.Fields(flags))
			if !strings.Contains(flags, "exact") {
				run[2] = "random"
			}
			unbroken, _ := w.leaderboard(append(run, "--no-record")...)
			if !slices.ContainsFunc(unbroken.Standings, func(s results.Standing) bool { return s.Faults > 0 }) {
				t.Fatal("no bot faulted")
			}

			// The gate gives each life too few starts for the lives together to finish.
			const lives = 4
			allowance, command := w.puppetStarts("steady")/lives, slices.Concat(run, []string{"--out", "t.db"})
			for life := range lives {
				w.holdPuppet("steady", allowance)
				live := w.startLive(append(command, "--workers", fmt.Sprint(1+random.IntN(2)))...)
				live.untilStart("steady", 1+random.IntN(allowance))
				time.Sleep(time.Duration(random.IntN(250)) * time.Millisecond)
				signal := stopSignals()[(i+life)%len(stopSignals())]
				if stopped := live.stop(signal); signal == os.Interrupt {
					stopped.endsWith(t, 130, "pigarena resume t.db")
				}
				w.pigarena("verify", "t.db").endsWith(t, 3)
				command = []string{"resume", "t.db"}
			}
			w.releasePuppet("steady")
			w.resumesTo(unbroken)
		})
	}
}

// heldRun starts a run of two rounds, and holds it at one of the puppet's starts:
// the first is for admission, and each later one for a leg. It also returns the
// leaderboard of an unbroken run.
func (w workspace) heldRun(start int, flags ...string) (*liveRun, results.Leaderboard) {
	w.t.Helper()
	run := slices.Concat([]string{
		"run", "random", w.puppet("pup", puppet{Mode: protocol.Interleaved}), "--target", "12", "--games", "2200", "--seed", "1", "--workers", "1",
	}, patientLimits, flags)
	unbroken, _ := w.leaderboard(append(run, "--no-record")...)
	w.holdPuppet("pup", start)
	live := w.startLive(append(run, "--out", "t.db")...)
	live.untilStart("pup", start)
	return live, unbroken
}

func (r *liveRun) untilBatches(n int) {
	r.w.t.Helper()
	r.until(func() bool { return r.w.askRecord("t.db", "SELECT count(*) FROM batches") >= n })
}

func TestResumePlaysOnlyWhatIsMissing(t *testing.T) {
	t.Parallel()
	for _, signal := range stopSignals() {
		for _, start := range firstOrAll(3, 4, 1) { // between two legs, between two rounds, and in admission
			t.Run(fmt.Sprint(signal, " at start ", start), func(t *testing.T) {
				t.Parallel()
				w := newWorkspace(t)
				live, unbroken := w.heldRun(start, "--scoring", "adjusted")
				if signal == os.Kill {
					live.untilBatches(start - 2)
					live.stop(signal)
				} else {
					// Ctrl-C waits neither for the bot nor for a commit, and still loses nothing.
					if stopped := live.stop(signal).endsWith(t, 130, `To go on, run: pigarena resume t\.db`); stopped.stdout != "" {
						t.Errorf("an interrupted run printed %s", stopped.stdout)
					}
				}
				w.releasePuppet("pup")
				w.resumesTo(unbroken)
				if got := w.puppetStarts("pup"); got != 6 {
					t.Errorf("the bot was started %d times, want the 5 of an unbroken run and the one that was cut short", got)
				}
			})
		}
	}
}

func TestRecordCanBeReadButNotWrittenDuringARun(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	live, unbroken := w.heldRun(4)
	live.untilBatches(2)

	if board, _ := w.leaderboard("show", "t.db"); !board.Partial || board.Matches[0].Games != 2000 {
		t.Errorf("want a partial leaderboard of 2000 games, got %+v", board)
	}
	for format, mark := range map[string]string{"table": `^PARTIAL: 90\.9%`, "markdown": `^PARTIAL: 90\.9%`, "csv": `(?m),partial\n.*,true$`} {
		if got := w.pigarena("show", "t.db", "--format", format).endsWith(t, 0); !regexp.MustCompile(mark).MatchString(got.stdout) {
			t.Errorf("the %s is not marked as partial:\n%s", format, got.stdout)
		}
	}
	if got := w.pigarena("verify", "t.db").endsWith(t, 3); !strings.Contains(got.stdout, "UNFINISHED: the 2,000 games so far") {
		t.Errorf("verify printed:\n%s", got.stdout)
	}
	w.pigarena("replay", "t.db", "--game", "2000").endsWith(t, 0)
	w.pigarena("replay", "t.db", "--game", "2001").endsWith(t, 2, "game 2001 has not been played yet")

	w.pigarena("resume", "t.db").endsWith(t, 1, `t\.db is being written by another run`)
	w.pigarena("run", "hold:5", "hold:6", "--out", "t.db").endsWith(t, 2, `t\.db already exists`)

	w.releasePuppet("pup")
	live.wait().endsWith(t, 0, `Recorded in t\.db`)
	w.resumesTo(unbroken)
}

func TestResumeKeepsAHiddenSeedHidden(t *testing.T) {
	t.Parallel()
	const seed = "the-secret-that-must-not-leak"
	w := newWorkspace(t)
	w.write("seed.txt", seed)
	w.holdPuppet("pup", 2)
	live := w.startLive(append([]string{
		"run", "random", w.puppet("pup", puppet{}), "--target", "12", "--games", "20", "--seed-file", "seed.txt", "--hide-seed", "--out", "t.db",
	}, patientLimits...)...)
	live.untilStart("pup", 2)
	stopped := live.stop(stopSignals()[len(stopSignals())-1])
	w.releasePuppet("pup")
	resumed := w.pigarena("resume", "t.db").endsWith(t, 0)
	if printed := fmt.Sprint(stopped, resumed); strings.Contains(printed, seed) || !strings.Contains(printed, results.Commitment(seed)) {
		t.Errorf("want the commitment and no seed:\n%s", printed)
	}
}

func TestAKilledRunThatCannotResumeIsReused(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	live, unbroken := w.heldRun(5)
	live.untilBatches(3)
	live.stop(os.Kill)
	w.releasePuppet("pup")
	w.wantRefusal([]string{"resume", "t.db", "--field", "nowhere"}, "nowhere")
	w.pigarena("resume", "t.db", "pup=hold:20").endsWith(t, 2, "the bot pup has changed", `--reuse t\.db`, `About to run these bots:\n +pup: hold:20`)
	reused, _ := w.leaderboard(append([]string{
		"run", "random", w.puppet("pup", puppet{Mode: protocol.Interleaved}), "--target", "12", "--games", "2200", "--reuse", "t.db", "--out", "new.db",
	}, patientLimits...)...)
	verified, _ := w.leaderboard("verify", "new.db")
	equalBoards(t, unbroken, reused)
	equalBoards(t, unbroken, verified)
}
