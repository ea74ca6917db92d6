package session

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/pigarena/pigarena/bots/internal/process"
	"github.com/pigarena/pigarena/results"
)

const (
	// tick is how long a read or write blocks before the limits are looked at.
	// The deadline is renewed only when it has passed, so a quick reply costs no timer.
	tick = 10 * time.Millisecond
	// longestStep caps the time charged between two looks. A longer gap means that the arena was starved or suspended.
	longestStep = 5 * tick
	auditPeriod = 100 * time.Millisecond
	// patience, in timeouts, ends even a wait that is all queueing for a core.
	patience = 100
	// grace, plus one move's timeout, is free of the average per move.
	grace = 2 * time.Second
)

// A clock times one process. It counts only while the arena waits for the bot,
// and asks the system about waiting for a core only when a limit is near.
type clock struct {
	process *process.Process
	limits  results.Limits
	playing bool
	epoch   time.Time
	// These are times since the epoch.
	now, deadline, nextAudit time.Duration

	silence silence
	// waited and answers are the totals since the bot was ready, when its usage was atReady.
	waited  time.Duration
	answers int
	// pending is how many positions the next reply answers.
	pending int
	atReady process.Usage
	quiet   bool
}

// A silence is the wait since the last reply.
type silence struct {
	length time.Duration
	// The usage was sampled when the silence was sampledAt long.
	sampled   bool
	sampledAt time.Duration
	usage     process.Usage
	// overdue is set by the first look past the limit. One more read must confirm it.
	overdue bool
}

func newClock(p *process.Process, limits results.Limits) clock {
	c := clock{process: p, limits: limits, epoch: time.Now(), pending: 1}
	c.silence = silence{sampled: true, usage: process.Born()}
	c.startWait()
	return c
}

func (c *clock) startPlay() {
	c.playing, c.waited, c.silence = true, 0, silence{}
	c.atReady = process.Born()
	c.atReady.CPU = c.process.CPU()
}

func (c *clock) startWait() {
	c.now = time.Since(c.epoch)
	if c.playing {
		c.silence.length, c.silence.sampled, c.silence.overdue = 0, false, false
	}
	c.renew()
}

func (c *clock) advance() {
	now := time.Since(c.epoch)
	step := min(now-c.now, longestStep)
	c.now, c.waited, c.silence.length = now, c.waited+step, c.silence.length+step
	c.renew()
}

func (c *clock) renew() {
	if c.now < c.deadline {
		return
	}
	c.deadline = c.now + tick
	deadline := c.epoch.Add(c.deadline)
	// These fail only on a closed pipe, which the next read reports.
	_ = c.process.Stdin.SetDeadline(deadline)
	_ = c.process.Stdout.SetDeadline(deadline)
}

func (c *clock) answered() {
	c.answers += c.pending
	c.silence.length, c.silence.sampled, c.silence.overdue, c.quiet = 0, false, false, false
}

// stayedQuiet reports whether it has been called before since the last answer, so that a read came in between.
func (c *clock) stayedQuiet() bool {
	was := c.quiet
	c.quiet = true
	return was
}

// check returns a fault if a limit has been passed.
func (c *clock) check() error {
	limit, task := c.limits.StartTimeout, "say ready within the start timeout"
	if c.playing {
		limit, task = c.limits.MoveTimeout, "reply within the move timeout"
	}
	s := &c.silence
	if !s.sampled && s.length > limit/16 {
		s.sampled, s.sampledAt, s.usage = true, s.length, c.process.Usage()
	}
	if s.length > limit {
		if s.overdue {
			return newFault(results.Timeout, fmt.Sprintf("did not %s of %v", task, limit), "")
		}
		unsampled := max(0, s.sampledAt-s.usage.Queued)
		s.overdue = unsampled+c.process.Usage().Own(s.usage, s.length-s.sampledAt) > limit ||
			s.length > patience*limit+time.Minute
	}
	if c.playing && c.now >= c.nextAudit {
		c.nextAudit = c.now + auditPeriod
		return c.audit()
	}
	return nil
}

// audit holds the bot to its average. CPU time counts whenever it is used, so that work between requests is not free.
func (c *clock) audit() error {
	earned := min(float64(c.answers+c.pending)*float64(c.limits.MoveAverage), 1e18)
	budget := grace + c.limits.MoveTimeout + time.Duration(earned)
	used, what := c.process.CPU()-c.atReady.CPU, "of CPU time"
	if used <= budget && c.waited > budget {
		used, what = c.process.Usage().Own(c.atReady, c.waited), "in all"
	}
	if used <= budget {
		return nil
	}
	return &results.Fault{
		Kind: results.TooSlow,
		Message: fmt.Sprintf("is too slow: it used %v %s for %s, past the move average of %v",
			used.Round(10*time.Millisecond), what, english.Plural(c.answers, "decision", ""), c.limits.MoveAverage),
		Advice: "remove any sleep, and do less work per decision and none between them, " +
			"or ask the organiser to raise the move average",
		Setting: "move-average",
	}
}
