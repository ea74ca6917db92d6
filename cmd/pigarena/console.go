package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/results"
)

// barDelay keeps a bar from flashing by in a short run.
const barDelay = 500 * time.Millisecond

// A console has results on stdout, and shares stderr between messages and a progress bar.
type console struct {
	stdout, stderr io.Writer
	// terminal is set if stderr is one that can show a bar, and onTerminal if stdout is one.
	terminal, onTerminal bool

	mu    sync.Mutex
	stage arena.Stage
	began time.Time
	// note follows the stage on the bar.
	note string
	bar  *progressbar.ProgressBar
}

func newConsole(stdout, stderr *os.File) *console {
	return &console{
		stdout: stdout, onTerminal: term.IsTerminal(int(stdout.Fd())),
		stderr: stderr, terminal: term.IsTerminal(int(stderr.Fd())) && os.Getenv("TERM") != "dumb",
	}
}

// say writes one line to stderr. Whatever it quotes stays text.
func (c *console) say(format string, args ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bar != nil {
		_ = c.bar.Clear() // the next update draws it again
	}
	fmt.Fprintln(c.stderr, results.Printable(fmt.Sprintf(format, args...)))
}

func (c *console) warn(message string) { c.say("warning: %s", message) }

// print writes lines of results, which likewise stay text.
func (c *console) print(lines ...string) error {
	var text []byte
	for _, line := range lines {
		text = append(append(text, results.Printable(line)...), '\n')
	}
	_, err := c.stdout.Write(text)
	return err
}

func (c *console) progress(p arena.Progress) {
	if !c.terminal {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if p.Stage != c.stage {
		c.dropBar()
		c.stage, c.began = p.Stage, time.Now()
	}
	switch {
	case p.Done >= p.Total:
		c.dropBar()
	case c.bar != nil:
		c.bar.Describe(string(p.Stage) + c.note)
		_ = c.bar.Set64(p.Done)
		_ = c.bar.RenderBlank() // also after a message has cleared it
	case time.Since(c.began) > barDelay:
		c.bar = progressbar.NewOptions64(p.Total,
			progressbar.OptionSetWriter(c.stderr), progressbar.OptionSetDescription(string(p.Stage)),
			progressbar.OptionSetWidth(20), progressbar.OptionSetPredictTime(true))
	}
}

func (c *console) annotate(note string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.note = note
}

// endProgress takes the bar off the screen.
func (c *console) endProgress() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dropBar()
}

func (c *console) dropBar() {
	if c.bar != nil {
		_ = c.bar.Clear()
		c.bar = nil
	}
}
