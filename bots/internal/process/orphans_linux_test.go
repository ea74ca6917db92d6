package process

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// detach starts a bot that leaves an orphan in a new session. The function reports whether that ends in time.
func detach(t *testing.T, wrapper string) (bot *Process, ends func(time.Duration) bool) {
	t.Helper()
	// The bot speaks once the orphan's parent has gone, and the orphan once it has its session.
	script := `exec 3<&0; (` + wrapper + ` setsid sh -c 'echo $$; read -r never <&3' &); echo 0; exec sleep 600`
	bot, err := Start(t.Context(), Command{Args: []string{"sh", "-c", script}}, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(bot.Close) // which also ends the orphan's input
	var first, second int
	if _, err := fmt.Fscan(bufio.NewReader(bot.Stdout), &first, &second); err != nil {
		t.Fatal(err)
	}
	handle, err := unix.PidfdOpen(first+second, 0)
	if err != nil {
		t.Skip("needs pidfd_open: ", err)
	}
	_ = unix.Close(handle) // or it would pass for the program's own
	return bot, func(patience time.Duration) bool {
		for deadline := time.Now().Add(patience); unix.Kill(first+second, 0) == nil; time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				return false
			}
		}
		return true
	}
}

func end(bot *Process) {
	bot.Kill()
	bot.Wait(time.Minute)
}

func TestOneTournamentsEndSparesAnothersBots(t *testing.T) {
	stopFirst, stopSecond := AdoptOrphans(), AdoptOrphans()
	first, firstsEnds := detach(t, "")
	second, secondsEnds := detach(t, "")
	third, thirdsEnds := detach(t, "env -i")
	end(first)
	stopFirst()
	if !firstsEnds(0) {
		t.Error("what an ended bot detached outlived the stop")
	}
	if secondsEnds(0) || thirdsEnds(0) || second.Wait(0) {
		t.Error("part of a bot that is playing was ended")
	}
	late, latesEnds := detach(t, "")
	end(late)
	if !latesEnds(time.Minute) {
		t.Error("the first stop ended the second's watch")
	}
	end(second)
	end(third)
	stopSecond()
	if !secondsEnds(0) || !thirdsEnds(0) {
		t.Error("a detached process outlived the last stop")
	}
}

func TestTheProgramsOwnChildrenAreSpared(t *testing.T) {
	for _, newSession := range []bool{false, true} {
		stop := AdoptOrphans()
		running, exited := exec.Command("cat"), exec.Command("true")
		input, err := running.StdinPipe()
		if err != nil {
			t.Fatal(err)
		}
		for _, cmd := range []*exec.Cmd{running, exited} {
			cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: newSession}
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
		}
		for errors.Is(unix.Waitid(unix.P_PID, exited.Process.Pid, new(unix.Siginfo), unix.WEXITED|unix.WNOWAIT, nil), syscall.EINTR) {
		}
		stop()
		_ = input.Close()
		if killed, robbed := running.Wait(), exited.Wait(); killed != nil || robbed != nil {
			t.Errorf("new session %t: the running child gives %v, and the exited one %v", newSession, killed, robbed)
		}
	}
}

func TestTheLastStopEndsTheAdopting(t *testing.T) {
	AdoptOrphans()()
	_, ends := detach(t, "")
	if adopted := children(os.Getpid()); len(adopted) != 1 || ends(0) {
		t.Errorf("the children are %v, want the bot alone", adopted)
	}
}
