package engine

import (
	"sync/atomic"
	"time"
)

// A gap between ticks that passes longestStep means that the arena was suspended, and counts as no more than that.
const tick, longestStep = 10 * time.Millisecond, 100 * time.Millisecond

// A Clock counts the time in which the arena is awake, so that no bot is blamed for the time that it slept.
type Clock struct {
	now  atomic.Int64
	stop chan struct{}
}

// StartClock returns a clock that runs until Stop. each, if set, is told of every step.
func StartClock(each func(step time.Duration)) *Clock {
	c, last := &Clock{stop: make(chan struct{})}, time.Now()
	go func() {
		for ticks := time.Tick(tick); ; {
			select {
			case <-ticks:
				now := time.Now()
				step := min(now.Sub(last), longestStep)
				last = now
				if c.now.Add(int64(step)); each != nil {
					each(step)
				}
			case <-c.stop:
				return
			}
		}
	}()
	return c
}

// Now moves in steps. The differences across many short waits still add up to their length.
func (c *Clock) Now() time.Duration { return time.Duration(c.now.Load()) }

// Stop must be called once.
func (c *Clock) Stop() { close(c.stop) }
