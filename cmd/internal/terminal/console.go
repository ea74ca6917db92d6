// Package terminal writes for people: results to stdout, messages and a progress bar to stderr.
//
// Whatever it writes stays text, and it has no colour or other escape code of its own.
// Lines are fitted to a terminal's width, and reach a pipe or a file as they are.
package terminal

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/results"
)

// ErrClosedPipe says that whoever was reading stdout has had enough.
var ErrClosedPipe = errors.New("stdout was closed")

// A Console is a program's stdout and stderr. As a writer it is stdout, for what must not be touched.
type Console struct {
	stdout, stderr *os.File
	redraws        bool // stderr is a terminal that can redraw a line

	mu     sync.Mutex // guards stderr, which the messages share with the bar
	stage  arena.Stage
	began  time.Time
	note   string
	bar    *progressbar.ProgressBar
	holdUp int // the width of the line that stands in the bar's place, if one does
}

// New returns a console on the two files.
func New(stdout, stderr *os.File) *Console {
	return &Console{stdout: stdout, stderr: stderr, redraws: isTerminal(stderr) && os.Getenv("TERM") != "dumb"}
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// widthOf asks each time, as a window can be resized.
func widthOf(file *os.File) int {
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return 0
	}
	return width
}

// OnTerminal reports whether stdout is a terminal.
func (c *Console) OnTerminal() bool { return isTerminal(c.stdout) }

// Width returns stdout's columns, or 0 if it has no limit.
func (c *Console) Width() int { return widthOf(c.stdout) }

func (c *Console) Write(p []byte) (int, error) {
	const brokenPipe, noData = syscall.Errno(109), syscall.Errno(232) // Windows' words for EPIPE
	c.EndProgress()
	n, err := c.stdout.Write(p)
	closedOnWindows := runtime.GOOS == "windows" && (errors.Is(err, brokenPipe) || errors.Is(err, noData))
	if errors.Is(err, syscall.EPIPE) || closedOnWindows {
		err = ErrClosedPipe
	}
	return n, err
}

// Print writes lines of results.
func (c *Console) Print(lines ...string) error {
	_, err := io.WriteString(c, Text(lines, c.Width()))
	return err
}

// Prompt writes a question, and leaves the cursor after it.
func (c *Console) Prompt(question string) error {
	_, err := io.WriteString(c, strings.TrimSuffix(Text([]string{question}, c.Width()), "\n")+" ")
	return err
}

// Say writes a message to stderr.
func (c *Console) Say(format string, args ...any) { c.Tell(fmt.Sprintf(format, args...)) }

// Tell writes lines to stderr, with nobody else's between them.
func (c *Console) Tell(lines ...string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.clear()
	fmt.Fprint(c.stderr, Text(lines, widthOf(c.stderr)))
}

// TellColumns writes rows to stderr, as Columns lays them out.
func (c *Console) TellColumns(rows [][]string, aligns string) {
	c.Tell(Columns(rows, aligns, widthOf(c.stderr))...)
}

// Warn writes a notice to stderr.
func (c *Console) Warn(notice results.Notice) {
	lines := Explain(notice)
	lines[0] = "warning: " + lines[0]
	c.Tell(lines...)
}

const (
	barDelay                = 500 * time.Millisecond           // keeps a bar from flashing by in a short run
	barFigures              = len(" 100% ||  [59m59s:59m59s]") // the room that its percentage and times take
	narrowestBar, widestBar = 3, 20
)

// ShowsProgress reports whether Progress draws anything.
func (c *Console) ShowsProgress() bool { return c.redraws }

// Progress updates the bar.
func (c *Console) Progress(now arena.Progress) {
	if !c.redraws {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if now.Stage != c.stage {
		c.endBar()
		c.stage, c.began = now.Stage, time.Now()
	}
	switch {
	case now.Done >= now.Total:
		c.endBar()
	case now.Slowest != "":
		c.endBar()
		c.drawHoldUp(now)
	case c.bar != nil:
		description := string(c.stage)
		if c.room() >= widestBar+len(c.note) {
			description += c.note
		}
		c.bar.Describe(description)
		_ = c.bar.Set64(now.Done)
		_ = c.bar.RenderBlank() // also after a message has cleared it
	case time.Since(c.began) > barDelay:
		c.endBar()
		c.bar = progressbar.NewOptions64(now.Total,
			progressbar.OptionSetWriter(oneLine{c.stderr}), progressbar.OptionSetDescription(string(c.stage)),
			progressbar.OptionSetWidth(min(max(c.room(), narrowestBar), widestBar)),
			progressbar.OptionSetPredictTime(true))
	}
}

// drawHoldUp takes the place of the bar, whose own forecast would go by the bots that are done.
func (c *Console) drawHoldUp(now arena.Progress) {
	line := fmt.Sprintf("%s %d%%, waiting for %s", now.Stage, 100*now.Done/now.Total, results.Printable(now.Slowest))
	if now.Left > 0 {
		line += fmt.Sprintf(", about %v left", now.Left.Round(time.Second))
	}
	c.holdUp = twwidth.Width(line)
	fmt.Fprint(oneLine{c.stderr}, "\r"+line)
}

// clear takes the bar or the hold-up off the screen, until the next update.
func (c *Console) clear() {
	if c.bar != nil {
		_ = c.bar.Clear()
	} else if c.holdUp > 0 {
		fmt.Fprint(oneLine{c.stderr}, "\r"+strings.Repeat(" ", c.holdUp)+"\r")
	}
	c.holdUp = 0
}

// room returns the columns that are left for the bar itself and the note.
func (c *Console) room() int {
	if width := widthOf(c.stderr); width > 0 {
		return width - 1 - len(c.stage) - barFigures
	}
	return widestBar + len(c.note)
}

// Annotate sets what follows the stage on the bar, where there is room.
func (c *Console) Annotate(note string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.note = note
}

// EndProgress takes the bar off the screen.
func (c *Console) EndProgress() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.endBar()
}

func (c *Console) endBar() {
	c.clear()
	c.bar = nil
}

// oneLine cuts a bar's frames short of the edge: a carriage return cannot take back a line that has wrapped.
type oneLine struct{ terminal *os.File }

func (w oneLine) Write(p []byte) (int, error) {
	frames := strings.Split(string(p), "\r")
	if width := widthOf(w.terminal); width > 1 {
		for i, frame := range frames {
			frames[i] = twwidth.Truncate(frame, width-1)
		}
	}
	_, err := w.terminal.WriteString(strings.Join(frames, "\r"))
	return len(p), err
}
