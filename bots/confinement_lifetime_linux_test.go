package bots_test

// A confined bot ends with the arena, however that ends.

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// watch returns a function that tells whether a process of the test's has ended. It is killed with the test.
func (s site) watch(pid int) (ended func() bool) {
	s.t.Helper()
	handle, err := unix.PidfdOpen(pid, 0)
	s.check(err)
	s.t.Cleanup(func() { _, _ = unix.PidfdSendSignal(handle, unix.SIGKILL, nil, 0), unix.Close(handle) })
	return func() bool {
		ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(handle), Events: unix.POLLIN}}, 0)
		return ready == 1
	}
}

func TestNoConfinedProcessOutlivesTheArena(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGINT} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			inSettings(t, some(2, everySetting), func(t *testing.T, s site) {
				s.need("python3")
				s.write("survivor.py", s.testSource("survivor.py"))
				arena := s.arena(contest{}, "survivor.py", "hold:9")
				s.check(arena.Start())
				waitUntil(t, "the bot has called exec from a thread", func() bool { return strings.Contains(s.log("survivor"), "leader") })
				ended := map[string]func() bool{}
				for line := range strings.Lines(s.log("survivor")) {
					role, pid := "", 0
					_, err := fmt.Sscan(line, &role, &pid)
					s.check(err)
					ended[role] = s.watch(pid)
				}
				if _, forked := ended["child"]; forked == s.confined() || ended["leader"]() {
					t.Fatalf("the leader must be running, with a child only if it is unconfined:\n%s", s.log("survivor"))
				}
				s.check(arena.Process.Signal(signal))
				_ = arena.Wait() // it was signalled
				waitUntil(t, "the bot is gone", ended["leader"])
				if !s.confined() && ended["child"]() != (signal == syscall.SIGINT) {
					t.Error("a child that left its group must outlive a killed arena, and no other")
				}
			})
		})
	}
}
