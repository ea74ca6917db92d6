package terminal

import (
	"os"
	"strings"
	"time"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/schollz/progressbar/v3"

	"github.com/pigarena/pigarena/arena"
)

const (
	// barDelay keeps a bar from flashing by in a short run.
	barDelay = 500 * time.Millisecond
	// barFigures is the room that a bar's percentage and times take.
	barFigures              = len(" 100% ||  [59m59s:59m59s]")
	narrowestBar, widestBar = 3, 20
)

type progress struct {
	// shown is set if stderr is a terminal that can redraw a line.
	shown bool
	stage arena.Stage
	began time.Time
	note  string
	bar   *progressbar.ProgressBar
}

// ShowsProgress reports whether Progress draws anything.
func (c *Console) ShowsProgress() bool { return c.progress.shown }

// Progress updates the bar.
func (c *Console) Progress(now arena.Progress) {
	p := &c.progress
	if !p.shown {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if now.Stage != p.stage {
		p.end()
		p.stage, p.began = now.Stage, time.Now()
	}
	switch {
	case now.Done >= now.Total:
		p.end()
	case p.bar != nil:
		description := string(p.stage)
		if p.room(c.stderr) >= widestBar+len(p.note) {
			description += p.note
		}
		p.bar.Describe(description)
		_ = p.bar.Set64(now.Done)
		_ = p.bar.RenderBlank() // also after a message has cleared it
	case time.Since(p.began) > barDelay:
		p.bar = progressbar.NewOptions64(now.Total,
			progressbar.OptionSetWriter(oneLine{c.stderr}), progressbar.OptionSetDescription(string(p.stage)),
			progressbar.OptionSetWidth(min(max(p.room(c.stderr), narrowestBar), widestBar)), progressbar.OptionSetPredictTime(true))
	}
}

// room returns the columns that are left for the bar itself and the note.
func (p *progress) room(file *os.File) int {
	if width := widthOf(file); width > 0 {
		return width - 1 - len(p.stage) - barFigures
	}
	return widestBar + len(p.note)
}

// Annotate sets what follows the stage on the bar, where there is room.
func (c *Console) Annotate(note string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.progress.note = note
}

// EndProgress takes the bar off the screen.
func (c *Console) EndProgress() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.progress.end()
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

func (p *progress) end() {
	p.clear()
	p.bar = nil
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
