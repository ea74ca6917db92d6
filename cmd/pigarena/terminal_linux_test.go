package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// newTerminal returns what a terminal shows, and the device that a program writes to.
func newTerminal(t *testing.T) (screen, device *os.File) {
	t.Helper()
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = screen.Close() })
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	if err == nil {
		err = unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0)
	}
	if err == nil {
		device, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	}
	if err != nil {
		t.Fatal(err)
	}
	return screen, device
}

func TestALongRunShowsItsProgressOnATerminal(t *testing.T) {
	t.Parallel()
	screen, device := newTerminal(t)
	var stdout strings.Builder
	cmd := newWorkspace(t).command("pigarena", "run", "cmd:testbot -mode sequential -delay 1ms", "easy", "--games", "100000", "--move-timeout", "1h", "--no-record")
	cmd.Stdout, cmd.Stderr, cmd.Env = &stdout, device, append(os.Environ(), "TERM=xterm")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	_ = device.Close() // so that reading ends with the program
	frames, bar := bufio.NewReader(screen), regexp.MustCompile(`^playing games +\d+% \|.*\[\w+:[1-9]\w+\]`)
	for frame := ""; !bar.MatchString(frame); {
		var err error
		if frame, err = frames.ReadString('\r'); err != nil {
			t.Fatalf("no bar with the time left came before %q: %v", frame, err)
		}
	}
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	rest, _ := io.ReadAll(frames) // a closed terminal ends in an error
	if status := statusOf(cmd.Wait()); status != exitInterrupted || stdout.Len() > 0 {
		t.Errorf("status %d and the output %q", status, &stdout)
	}
	if !strings.HasSuffix(string(rest), " \rpigarena: interrupted\r\n") {
		t.Errorf("the bar was not wiped before the last message: %q", rest)
	}
}

func TestALongRunShowsNoProgressInAPipe(t *testing.T) {
	t.Parallel()
	if _, stderr := newWorkspace(t).trounce("-start-delay 1s"); stderr != "" {
		t.Errorf("stderr has %q", stderr)
	}
}
