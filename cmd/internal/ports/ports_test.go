//go:build ports && linux && amd64

// Package ports tests the Windows build under Wine, and the arm64 build under qemu.
package ports

import (
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// What the first release gave on linux/amd64.
const (
	playedDigest  = "3ac0aa18e4655a3bad35cf96e5772f28ab38ef89b1e82e28116d175ac7c33e34"
	exactDigest   = "ab131ba9376ba83881e819b2e61ac8f5f34bc9296889ff1bfd368119d4457c5d"
	format1Digest = "e1b0ff330db33088b29940ecaed44f6ba3f412417e7c3acf001c1bd5d205795b"
)

var exactElo = map[string]float64{
	"optimal":   1568.233462122978,
	"keep-pace": 1545.0347214766039,
	"pure":      1467.394551824672,
	"hold:12":   1419.3372645757463,
}

// patient keeps a slow emulator on a busy machine from causing a fault.
var patient = []string{"--start-timeout", "2m", "--move-timeout", "5m", "--move-average", "1s"}

func TestOtherSystems(t *testing.T) {
	listSources(t)
	host := thisMachine(t)
	for name, start := range map[string]func(*testing.T) system{"windows": windowsUnderWine, "arm64": arm64UnderQEMU} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := start(t)
			tests := map[string]func(*testing.T, workspace){
				"played":  func(t *testing.T, w workspace) { testPlayed(t, w, host) },
				"exact":   func(t *testing.T, w workspace) { testExact(t, w, host) },
				"killed":  testResumeAfterKill,
				"ctrl-c":  testInterrupt,
				"timeout": testTimeout,
				"sandbox": testNoSandboxIsClaimed,
				"format1": testOldRecord,
				"host":    testAHostTakesNoEntries,
				"class":   testClass,
			}
			if s.goos == "windows" {
				tests["cmd lines"] = testWindowsCommandLines
			}
			for name, test := range tests {
				t.Run(name, func(t *testing.T) {
					t.Parallel()
					w := newWorkspace(t, s)
					test(t, w)
					w.wantNoProcess()
				})
			}
		})
	}
}

const record = "ré cord.db"

// tournament has a bot of each mode. With one worker, a table without memory comes first.
func (w workspace) tournament() []string {
	return slices.Concat([]string{"run", "a=" + w.pure, "b=" + w.random, w.memory, "--out", record},
		[]string{"--seed", "ports", "--target", "30", "--games", "40"}, patient)
}

func wantDigest(t *testing.T, board leaderboard, want string) {
	t.Helper()
	if board.Digest != want {
		t.Errorf("the digest is %q, not %s: %+v", board.Digest, want, board)
	}
}

func testPlayed(t *testing.T, w workspace, host system) {
	wantDigest(t, w.leaderboard(w.tournament()...), playedDigest)
	w.wantNoProcess()
	wantDigest(t, w.leaderboard("verify", record, "--rerun"), playedDigest)

	// Here the same bots, built for this machine, must make the recorded decisions.
	here := newWorkspace(t, host)
	there := filepath.Join(w.dir, record)
	wantDigest(t, here.leaderboard("verify", there), playedDigest)
	rerun := []string{"verify", there, "--rerun", "--sandbox", "off", "a=" + here.pure, "b=" + here.random, here.memory}
	wantDigest(t, here.leaderboard(rerun...), playedDigest)
}

func testExact(t *testing.T, w workspace, host system) {
	run := []string{"run", w.pure, "hold:12", "keep-pace", "optimal", "--scoring", "exact", "--out", record}
	board := w.leaderboard(slices.Concat(run, []string{"--seed", "ports", "--target", "30"}, patient)...)
	wantDigest(t, board, exactDigest)
	elo := map[string]float64{}
	for _, standing := range board.Standings {
		elo[standing.Name] = standing.Elo
	}
	// Ratings are derived, not recorded, and their last digits depend on the processor.
	if !maps.EqualFunc(elo, exactElo, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
		t.Errorf("the ratings are %v, not %v", elo, exactElo)
	}
	wantDigest(t, w.leaderboard("verify", record), exactDigest)
	wantDigest(t, w.on(host).leaderboard("verify", record), exactDigest)
}

// startStuckRun returns once the record has a round, and a bot and its child hang.
func (w workspace) startStuckRun() command {
	w.t.Helper()
	run := w.with("BOT_HANGS=1").start(append(w.tournament(), "--workers", "1", "--logs", "logs")...)
	stuck := func() bool {
		log, _ := os.ReadFile(filepath.Join(w.dir, "logs", "memory.log")) // it is made when the bot first writes
		return strings.Contains(string(log), "hanging") && w.leaderboard("show", record).Done > 0
	}
	if !eventually(stuck) {
		w.t.Fatalf("the run did not get to the bot that hangs:\n%s", readFile(w.t, run.stderr.Name()))
	}
	// This also shows that a process that was left would be found.
	wantPhrase(w.t, strings.Join(slices.Collect(maps.Values(w.processes())), "\n"), " child")
	return run
}

func (w workspace) signal(run command, signal syscall.Signal, wantStatus int) {
	w.t.Helper()
	if err := run.Process.Signal(signal); err != nil {
		w.t.Fatal(err)
	}
	run.wait(wantStatus)
	w.wantNoProcess()
}

func testResumeAfterKill(t *testing.T, w workspace) {
	w.signal(w.startStuckRun(), syscall.SIGKILL, killed)
	if board := w.leaderboard("show", record); !board.Partial || board.Done == 0 {
		t.Errorf("the record should hold a part of the games: %+v", board)
	}
	wantDigest(t, w.leaderboard("resume", record), playedDigest)
	wantDigest(t, w.leaderboard("verify", record), playedDigest)
}

// Wine turns the signal into Windows' Ctrl-C.
func testInterrupt(_ *testing.T, w workspace) {
	w.signal(w.startStuckRun(), syscall.SIGINT, 130)
}

// The bot hangs in both of its batches. It gets ready for the second only if the first one's child was ended.
func testTimeout(t *testing.T, w workspace) {
	w.with("BOT_HANGS=1", "BOT_LOCK=lock").run(0, "run", w.memory, "hold:20", "--out", record, "--games", "4",
		"--seed", "ports", "--workers", "1", "--max-faults", "1", "--start-timeout", "1m", "--move-timeout", "2s")
	w.wantNoProcess()
	stdout, _ := w.run(0, "replay", record, "--forfeits", "memory", "--format", "json")
	faults := 0
	for _, forfeit := range decode[[]struct {
		Kind, Message string
		Inherited     bool
	}](t, stdout) {
		if forfeit.Inherited {
			continue
		}
		faults++
		if forfeit.Kind != "timeout" || !strings.Contains(forfeit.Message, "move timeout") {
			t.Errorf("the fault should be a move timeout: %+v", forfeit)
		}
	}
	if faults != 2 {
		t.Errorf("there should be a fault in each of 2 batches:\n%s", stdout)
	}
	w.run(0, "verify", record)
}

// Windows has no sandbox, and under qemu it cannot be set up.
func testNoSandboxIsClaimed(t *testing.T, w workspace) {
	run := slices.Concat([]string{"run", w.pure, "hold:20", "--target", "10", "--games", "2", "--no-record"}, patient)
	_, stderr := w.run(2, append(run, "--sandbox", "require")...)
	wantPhrase(t, stderr, "the sandbox is required")

	stdout, stderr := w.run(0, append(run, "--format", "json")...)
	wantPhrase(t, stderr, "WITHOUT A SANDBOX")
	levels := map[string]string{}
	for _, standing := range decode[leaderboard](t, stdout).Standings {
		levels[standing.Name] = standing.Sandbox
	}
	if levels["pure"] != "none" {
		t.Errorf("the file bot's sandbox should be none: %v", levels)
	}
}

func testAHostTakesNoEntries(t *testing.T, w workspace) {
	writeFile(t, filepath.Join(w.dir, "class.csv"), "name,id\nAda,1\n")
	writeFile(t, filepath.Join(w.dir, "mine.py"), "def should_hold(a, b, t): return t >= 20\n")
	server := w.start("host", "the contest", "--listen", "127.0.0.1:0", "--roster", "class.csv")
	if !eventually(func() bool { return strings.Contains(readFile(t, server.stderr.Name()), "no entries are taken") }) {
		t.Fatalf("the host has not warned:\n%s", readFile(t, server.stderr.Name()))
	}
	links, _ := w.run(0, "links", "the contest")
	_, link, _ := strings.Cut(links, "Ada,")
	_, stderr := w.run(2, "submit", "mine.py", "--link", strings.TrimSpace(link))
	wantPhrase(t, stderr, "cannot confine bots")
	w.run(0, "backup", "the contest", "copy.zip")
	w.signal(server, syscall.SIGINT, 130)
}

func testOldRecord(t *testing.T, w workspace) {
	writeFile(t, filepath.Join(w.dir, record), readFile(t, "../../pigarena/testdata/records/format1.db"))
	wantDigest(t, w.leaderboard("verify", record), format1Digest)
	w.run(0, "report", record, "--out", "pagé.html")
	wantPhrase(t, readFile(t, filepath.Join(w.dir, "pagé.html")), format1Digest)
}

func testClass(t *testing.T, w workspace) {
	file := strings.ReplaceAll(w.pure, `\`, "/")
	for _, student := range []string{"lovelaceada_101_9001_", "müllerzoë_102_9002_"} {
		bot := readFile(t, filepath.Join(w.dir, file))
		writeFile(t, filepath.Join(w.dir, "download", student+filepath.Base(file)), bot)
	}
	writeFile(t, filepath.Join(w.dir, "export.csv"),
		"Student,ID,Pig bot (1)\r\n    Points Possible,,10\r\n\"Lovelace, Ada\",101,\r\n\"Müller, Zoë\",102,\r\n")
	w.run(0, "import", "download", "cläss")
	run := []string{"run", "--field", "cläss", "--anonymous", "--target", "30", "--games", "40", "--seed", "ports"}
	stdout, _ := w.run(0, slices.Concat(run, []string{"--out", record}, patient)...)
	if strings.Contains(stdout, "lovelace") {
		t.Errorf("an anonymous leaderboard names a student:\n%s", stdout)
	}
	stdout, _ = w.run(0, "grades", record, "--gradebook", "export.csv", "--column", "Pig bot")
	wantPhrase(t, stdout, "\"Lovelace, Ada\",101,8.12\r\n\"Müller, Zoë\",102,8.12\r\n")
}

func testWindowsCommandLines(t *testing.T, w workspace) {
	writeFile(t, filepath.Join(w.dir, "here.exe"), readFile(t, w.system.program("bot")))
	run := slices.Concat([]string{"run", "hold:5", "hold:6", "--target", "10", "--games", "2"}, patient)
	_, stderr := w.run(0, append(run, "--out", record, `found=cmd:.\here pure`, "bare=cmd:here.exe pure",
		`single=cmd:.\here '\\a\b'`, `double=cmd:.\here "\\c\d"`)...)
	wantPhrase(t, stderr, `start its name with ./`)
	// The bot names an argument that it does not know, with / for each \.
	wantPhrase(t, stderr, "unknown role: //a/b")
	wantPhrase(t, stderr, "unknown role: //c/d")

	// The hash covers the program even though the line leaves out its ".exe".
	writeFile(t, filepath.Join(w.dir, "here.exe"), readFile(t, w.system.program("pure")))
	_, stderr = w.run(0, "verify", record, "--rerun")
	wantPhrase(t, stderr, "found has changed")
}
