package host

// The instructor's long jobs, of which one runs at a time.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
	"github.com/pigarena/pigarena/results"
)

// A TaskKind names a job.
type TaskKind string

// The kinds.
const (
	AlikeTask   TaskKind = "alike"
	FinalTask   TaskKind = "final"
	GradesTask  TaskKind = "grades"
	PublishTask TaskKind = "publish"
)

// A Task is the job that is running, or else the last.
type Task struct {
	Kind      TaskKind    `json:"kind"`
	IsRunning bool        `json:"is_running"`
	Stage     arena.Stage `json:"stage"`
	Done      int64       `json:"done"`
	Total     int64       `json:"total"`
	Notes     []string    `json:"notes,omitempty"`
	Error     string      `json:"error,omitempty"`
}

var errStopped = errors.New("it was stopped")

func (c *Contest) startTask(kind TaskKind, work func(context.Context) error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.task.IsRunning {
		return refuse(Closed, "another job is running: wait for it, or stop it")
	}
	ctx, stop := context.WithCancelCause(c.ctx)
	c.task, c.stopTask = Task{Kind: kind, IsRunning: true}, func() { stop(errStopped) }
	c.begin(func() {
		defer stop(nil)
		err := work(ctx)
		if kind == FinalTask && c.ctx.Err() == nil { // or else the next start goes on with it
			err = errors.Join(err, c.changeFacts(func(f *ledger.Facts) { f.Running = 0 }))
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.task.IsRunning = false; err != nil {
			c.task.Error = err.Error()
		}
	})
	return nil
}

// StopTask ends the job that is running, if one is.
func (c *Contest) StopTask() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stopTask != nil {
		c.stopTask()
	}
}

func (c *Contest) progress(p arena.Progress) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.task.Stage, c.task.Done, c.task.Total = p.Stage, p.Done, p.Total
}

func (c *Contest) note(format string, args ...any) {
	const mostNotes = 100
	c.mu.Lock()
	defer c.mu.Unlock()
	if note := fmt.Sprintf(format, args...); len(c.task.Notes) < mostNotes && !slices.Contains(c.task.Notes, note) {
		c.task.Notes = append(c.task.Notes, note)
	}
}

// taskSetup tells the task of what concerns the whole run, and of bots that hold it up.
func (c *Contest) taskSetup() contest.Setup {
	setup := c.options.Setup
	setup.OnProgress, setup.OnPlan = c.progress, nil
	setup.OnNotice = func(n results.Notice) {
		if n.Bot == "" {
			c.note("%s", n.Lines()[0])
		} else if n.Kind == results.Slow {
			c.note("The bot of %s is slow. It forfeits once its time is spent; "+
				"or stop, take its team out, and run again.", c.authorsOf(n.Bot))
		}
	}
	return setup
}

// authorsOf takes a name that has a team's pseudonym in it.
func (c *Contest) authorsOf(bot string) string {
	students, _ := c.ledger.Students() // then it keeps its own name
	var names []string
	for _, s := range students {
		if strings.Contains(bot, c.pseudonym(s.Team)) {
			names = append(names, s.Listed.String())
		}
	}
	return cmp.Or(strings.Join(names, " and "), bot)
}
