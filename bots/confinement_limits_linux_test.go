package bots_test

// Limits on memory, threads, open files, scratch space and CPU time.

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/pigarena/pigarena/results"
)

const (
	memoryLimit  = "broke the memory limit of 64 MiB"
	threadLimit  = "broke the limit of 64 threads"
	fileLimit    = "broke the limit of 128 open files"
	scratchLimit = "broke the scratch space limit of 64 MiB in 1000 files"
)

var littleMemory = results.Limits{Memory: 64 << 20}

func TestABotThatStartsPastALimitIsExcluded(t *testing.T) {
	long(t)
	t.Parallel()
	gluttons := map[string]string{
		"memory": memoryLimit, "memory_freed": memoryLimit, "threads": threadLimit,
		"open_files": fileLimit, "open_files_past_the_kernels_limit": fileLimit,
		"scratch_bytes": scratchLimit, "scratch_deleted": scratchLimit, "scratch_files": scratchLimit,
	}
	// The last setting would be a second control.
	inSettings(t, some(2, everySetting[:5]), func(_ *testing.T, s site) {
		s.need("python3")
		s.write("class/modest.py", s.testSource("glutton.py"))
		for name := range gluttons {
			s.write("class/"+name+".py", s.testSource("glutton.py"))
		}
		got := s.play(contest{Field: "class", Limits: littleMemory, Tables: 9}, "hold:9")
		if !s.confined() {
			got.wantNoFaults(len(gluttons) + 2)
			return
		}
		got.wantNoFaults(2)
		for name, limit := range gluttons {
			got.wantExcluded(name, limit)
		}
	})
}

func TestPassingALimitInPlayIsAFaultThatNamesIt(t *testing.T) {
	t.Parallel()
	for name, limit := range map[string]string{"late_memory": memoryLimit, "late_open_files": fileLimit} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			inSettings(t, some(2, fewSettings), func(t *testing.T, s site) {
				s.need("python3")
				s.write(name+".py", s.testSource("glutton.py"))
				got := s.play(contest{Games: 4, Limits: littleMemory}, name+".py", "rolls:1")
				if !s.confined() {
					got.wantNoFaults(2)
					return
				}
				wantPhrases(t, got.Warnings, limit)
				// The second game of each leg.
				named := len(slices.DeleteFunc(got.charges(), func(c results.Charge) bool { return c.Kind != results.BrokenLimit || c.Message != limit }))
				if faults := got.standing(name).Faults; named != 2 || faults != 2 {
					t.Errorf("%d faults, of which %d name the limit, want 2 and 2", faults, named)
				}
			})
		})
	}
}

func TestSharedAnonymousMemoryIsRefused(t *testing.T) {
	t.Parallel()
	inSettings(t, some(2, fewSettings), func(_ *testing.T, s site) {
		s.need("python3")
		s.writePython("sharer.py", s.testSource("attempts.py")+`
import mmap
attempt("map it", lambda: mmap.mmap(-1, 4096))
attempt("map /dev/zero", lambda: mmap.mmap(os.open("/dev/zero", os.O_RDWR), 4096))
attempt("make a file in memory", lambda: os.memfd_create("hoard"))`)
		s.play(contest{}, "sharer.py", "hold:9")
		s.wantStopped(s.verdicts("sharer", 3))
	})
}

// pinToOneCore binds the test's thread, and so what it starts, to a single core.
func (s site) pinToOneCore() {
	s.t.Helper()
	runtime.LockOSThread() // never unlocked, so the pinned thread ends with the test
	var allowed, pinned unix.CPUSet
	s.check(unix.SchedGetaffinity(0, &allowed))
	for cpu := len(allowed)*64 - 1; pinned.Count() == 0; cpu-- {
		if allowed.IsSet(cpu) {
			pinned.Set(cpu)
		}
	}
	s.check(unix.SchedSetaffinity(0, &pinned))
}

// thinker uses 250 ms of CPU time on its first move after an opponent has scored. That is within
// its timeout, but not on half a core, which is what a scheduler that is fair to sessions leaves it.
const thinker = `
import json, sys, time
thought = False
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print('{"type":"ready"}', flush=True)
    elif message["type"] == "decide":
        if message["opponents"][0] > 0 and not thought:
            thought, until = True, time.process_time() + 0.25
            while time.process_time() < until:
                pass
        print(json.dumps({"id": message["id"], "action": "hold"}), flush=True)
`

func TestABurnerCannotMakeItsOpponentTimeOut(t *testing.T) {
	long(t)
	t.Parallel()
	inSettings(t, some(1, fewSettings), func(t *testing.T, s site) {
		s.need("python3", "cc")
		s.write("burner.c", s.testSource("burner.c"))
		s.write("thinker.py", thinker)
		s.pinToOneCore()
		got := s.play(contest{Limits: results.Limits{MoveTimeout: 400 * time.Millisecond}, Workers: 1}, "burner.c", "thinker.py")
		if opponent := got.standing("thinker"); opponent.Faults != 0 || opponent.Games != 2 {
			t.Errorf("the burner's opponent: %+v\n%s", opponent, got.Warnings)
		}
	})
}

// staller never answers in its second game, and so passes its trial.
const staller = `
import json, sys, time
games = set()
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print('{"type":"ready"}', flush=True)
    elif message["type"] == "decide":
        games.add(message["game"])
        if len(games) == 2:
            print("stalling", file=sys.stderr, flush=True)
            time.sleep(240)
        print(json.dumps({"id": message["id"], "action": "hold"}), flush=True)
`

// stateAndCPU returns a process's state letter, and its CPU time in hundredths of a second.
func stateAndCPU(pid string) (state string, cpu int) {
	stat, _ := os.ReadFile("/proc/" + pid + "/stat") // empty once it has ended
	if fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:])); len(fields) > 11 {
		_, _ = fmt.Sscan(fields[11], &cpu)
		state = fields[0]
	}
	return state, cpu
}

func TestABotThatWorksWhileNothingIsAskedIsPaused(t *testing.T) {
	t.Parallel()
	inSettings(t, some(2, fewSettings), func(t *testing.T, s site) {
		s.need("python3", "cc")
		s.write("burner.c", s.testSource("burner.c"))
		s.write("staller.py", staller)
		arena := s.arena(contest{Games: 4, Workers: 1}, "burner.c", "staller.py")
		s.check(arena.Start())
		defer func() { _, _ = arena.Process.Signal(os.Interrupt), arena.Wait() }()
		var pids []string
		waitUntil(t, "the burner's opponent stalls", func() bool {
			pids = strings.Fields(s.log("burner"))
			return s.log("staller") != "" && len(pids) == 2 // its trial, and this batch
		})
		_, before := stateAndCPU(pids[1])
		waitUntil(t, "the burner is paused if confined, and burns on if not", func() bool {
			state, cpu := stateAndCPU(pids[1])
			return s.confined() && state == "T" || !s.confined() && cpu > before+30
		})
	})
}
