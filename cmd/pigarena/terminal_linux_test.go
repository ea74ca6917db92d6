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

func TestASlowBotIsNamedOnATerminal(t *testing.T) {
	t.Parallel()
	screen, device := newTerminal(t)
	cmd := newWorkspace(t).command("pigarena", "run", "adams=cmd:testbot -mode sequential -delay 15ms", "easy", "hard",
		"--move-timeout", "1h", "--move-average", "1h", "--no-record")
	cmd.Stderr, cmd.Env = device, append(os.Environ(), "TERM=xterm")
	mustWork(t, cmd.Start())
	_ = device.Close()
	frames, named := bufio.NewReader(screen), regexp.MustCompile(`^playing games \d+%, waiting for adams, about \w+ left`)
	var all, frame string
	for !named.MatchString(frame) {
		var err error
		if frame, err = frames.ReadString('\r'); err != nil {
			t.Fatalf("it was never named in %q: %v", all, err)
		}
		all += frame
	}
	mustWork(t, cmd.Process.Signal(os.Interrupt))
	rest, _ := io.ReadAll(frames)
	_ = cmd.Wait() // it was interrupted
	if all += string(rest); !strings.Contains(all, "warning: adams is slow, at ") || !strings.Contains(all, "(--time-budget)") {
		t.Errorf("the terminal showed %q", all)
	}
}

func TestALongRunShowsNoProgressInAPipe(t *testing.T) {
	t.Parallel()
	if _, stderr := newWorkspace(t).trounce("-start-delay 1s", "--edition", "2"); stderr != "" {
		t.Errorf("stderr has %q", stderr)
	}
}

// onTerminal returns all that a command writes to a terminal of some width.
func (w workspace) onTerminal(t *testing.T, width int, env []string, args ...string) string {
	t.Helper()
	screen, device := newTerminal(t)
	if err := unix.IoctlSetWinsize(int(device.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: uint16(width)}); err != nil {
		t.Fatal(err)
	}
	cmd := w.command("pigarena", args...)
	cmd.Stdout, cmd.Stderr, cmd.Env = device, device, append(os.Environ(), env...)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	_ = device.Close()             // so that reading ends with the program
	shown, _ := io.ReadAll(screen) // a closed terminal ends in an error
	if err := cmd.Wait(); err != nil {
		t.Errorf("%q: %v\n%s", args, err, shown)
	}
	return strings.ReplaceAll(string(shown), "\r\n", "\n")
}

// slowRun lasts long enough to show its progress.
var slowRun = []string{"run", "cmd:testbot -mode sequential -delay 10ms", "hard", "--games", "50", "--target", "20", "--workers", "1",
	"--move-timeout", "1h", "--move-average", "1h", "--no-record"}

func TestNothingOverrunsANarrowTerminalOrHasAnEscapeCode(t *testing.T) {
	if testing.Short() {
		t.Skip("starts the program many times")
	}
	t.Parallel()
	w := newWorkspace(t)
	w.leaderboard("run", "a-student-with-a-very-long-name-1234=medium", "hard", "easy", "--games", "20", "--scoring", "exact", "--out", "a.db")
	lines := [][]string{
		{"--help"}, {"run", "--help"}, {"show", "--help"}, {"bots"}, {"solve"}, {"show", "a.db"}, {"verify", "a.db"}, {"replay", "a.db", "--bots", "easy,hard"}, slowRun,
		{"check", "easy", "--target", "40"}, {"coach", "hold:5", "--target", "40"}, {"duel", "hard", "easy", "--target", "40"}, {"play", "--humans", "0"},
	}
	// A break would spoil what is there to be copied.
	toCopy := regexp.MustCompile(`^(  |Rerun:  )pigarena |[0-9a-f]{32}$`)
	for _, width := range firstOrAll(40, 60, 80) {
		t.Run(fmt.Sprint(width), func(t *testing.T) {
			t.Parallel()
			for _, args := range lines {
				shown := w.onTerminal(t, width, []string{"TERM=xterm-256color", "NO_COLOR="}, args...)
				if strings.Contains(shown, "\x1b") || (args[0] == "run" && len(args) > 2 && !strings.Contains(shown, "% |")) {
					t.Errorf("%q wrote an escape code, or no bar: %q", args, shown)
				}
				for _, line := range strings.FieldsFunc(shown, func(r rune) bool { return r == '\r' || r == '\n' }) {
					if cellsOf(line) > width && !toCopy.MatchString(line) {
						t.Errorf("%q wrote %q", args, line)
					}
				}
			}
		})
	}
}

func TestADumbTerminalGetsNoBar(t *testing.T) {
	t.Parallel()
	if shown := newWorkspace(t).onTerminal(t, 80, []string{"TERM=dumb"}, slowRun...); strings.ContainsAny(shown, "\r\x1b") {
		t.Errorf("got %q", shown)
	}
}
