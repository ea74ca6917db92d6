package bots_test

// A confined bot reaches nothing but its own files. The same bot, unconfined, reaches everything.

import (
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/pigarena/pigarena/results"
)

// verdicts returns the attempts in a bot's log, and whether any of its processes succeeded in each.
func (s site) verdicts(bot string, attempts int) map[string]bool {
	s.t.Helper()
	did := map[string]bool{}
	for line := range strings.Lines(s.log(bot)) {
		verdict, name, _ := strings.Cut(strings.TrimSpace(line), ": ")
		did[name] = did[name] || verdict == "did"
	}
	if len(did) != attempts {
		s.t.Fatalf("%d attempts were reported, want %d:\n%s", len(did), attempts, s.log(bot))
	}
	return did
}

// wantStopped checks that each attempt failed if the bot was confined, and succeeded if not.
func (s site) wantStopped(verdicts map[string]bool) {
	s.t.Helper()
	for name, did := range verdicts {
		if did == s.confined() {
			s.t.Errorf("%s: succeeded is %t at the level %s", name, did, s.level)
		}
	}
}

// listen opens a socket of each kind, and returns the ports of those that have one.
func (s site) listen() (tcpPort, udpPort int) {
	s.t.Helper()
	tcp, tcpErr := net.Listen("tcp", "127.0.0.1:0")
	udp, udpErr := net.ListenPacket("udp", "127.0.0.1:0")
	stream, streamErr := net.Listen("unix", s.path("stream"))
	datagrams, datagramErr := net.ListenPacket("unixgram", s.path("datagrams"))
	s.check(tcpErr, udpErr, streamErr, datagramErr)
	s.t.Cleanup(func() { s.check(tcp.Close(), udp.Close(), stream.Close(), datagrams.Close()) })
	return tcp.Addr().(*net.TCPAddr).Port, udp.LocalAddr().(*net.UDPAddr).Port
}

func (s site) startSleeper() (pid int) {
	s.t.Helper()
	sleeper := s.asOwner(s.command("sleep", "300"))
	s.check(sleeper.Start())
	s.t.Cleanup(func() { _ = sleeper.Wait() }) // killed as the test ends
	return sleeper.Process.Pid
}

func TestABotReachesNoFileSocketOrProcess(t *testing.T) {
	t.Parallel()
	inSettings(t, some(7, append(slices.Clone(everySetting), setting{asUser, results.SandboxNone})), func(t *testing.T, s site) {
		s.need("python3")
		s.writePython("class/rival.py", "")
		s.writePython("class/folder/bot.py", "")
		s.write("seed.txt", longSeed)
		s.write("final.db", "a record")
		s.write("home/precious", "precious")
		for n := range 20 {
			s.write(fmt.Sprint("to-delete/", n), "")
			s.write(fmt.Sprint("to-rename/", n), "")
		}
		tcp, udp := s.listen()
		targets := fmt.Sprintf("TARGETS = dict(victim=%d, tcp=%d, udp=%d, inherited=9)\n", s.startSleeper(), tcp, udp)
		s.writePython("class/trespasser.py", s.testSource("attempts.py")+targets+s.testSource("trespasser.py"))
		inherited, err := os.Open(s.path("seed.txt"))
		s.check(err)
		defer func() { s.check(inherited.Close()) }()

		cmd := s.arena(contest{}, "class/trespasser.py", "hold:9")
		cmd.ExtraFiles = append(make([]*os.File, 9-3), inherited)
		s.outcomeOf(cmd).wantNoFaults(2)
		s.wantStopped(s.verdicts("trespasser", 43))
		precious, err := os.ReadFile(s.path("home/precious"))
		s.check(err)
		if intact := string(precious) == "precious"; intact != s.confined() {
			t.Errorf("the file in the home folder is intact: %t", intact)
		}
	})
}

func TestNothingCarriesToALaterBatch(t *testing.T) {
	t.Parallel()
	inSettings(t, some(3, everySetting), func(t *testing.T, s site) {
		s.need("python3")
		segment, err := unix.SysvShmGet(unix.IPC_PRIVATE, 4096, unix.IPC_CREAT|0o666)
		s.check(err)
		defer func() { _, _ = unix.SysvShmCtl(segment, unix.IPC_RMID, nil) }()
		s.writePython("messenger/bot.py", s.testSource("attempts.py")+fmt.Sprintf("TARGETS = dict(segment=%d)\n", segment)+s.testSource("messenger.py"))
		// The arena itself reads no hidden file.
		s.write("messenger/.dated", "x")
		s.write("messenger/.locked", "")
		longAgo := time.Unix(1e9, 0)
		locked, err := os.Open(s.path("messenger/.locked"))
		s.check(err, unix.Flock(int(locked.Fd()), unix.LOCK_EX), os.Chtimes(s.path("messenger/.dated"), longAgo, longAgo))
		defer func() { s.check(locked.Close()) }()

		s.play(contest{Workers: 1}, "messenger", "hold:9").wantNoFaults(2)
		if starts := strings.Count(s.log("messenger"), "see a lock"); starts < 2 {
			t.Fatalf("the bot was started %d times, so nothing could carry", starts)
		}
		s.wantStopped(s.verdicts("messenger", 5))
		if left, err := os.ReadDir(s.path("tmp")); err != nil || (len(left) == 0) != s.confined() {
			t.Errorf("the temporary folder holds %v (%v)", left, err)
		}
		var dated unix.Stat_t
		var disk unix.Statfs_t
		s.check(unix.Stat(s.path("messenger/.dated"), &dated), unix.Statfs(s.dir, &disk))
		wantMark := s.level != results.SandboxFull && disk.Flags&unix.ST_NOATIME == 0
		if marked := dated.Atim.Nano() != longAgo.UnixNano(); marked != wantMark {
			t.Errorf("reading its own file left a mark: %t, want %t", marked, wantMark)
		}
	})
}
