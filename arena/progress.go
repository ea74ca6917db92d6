package arena

import (
	"sync/atomic"
	"time"
)

// A Stage is a part of a tournament.
type Stage string

// The stages of a run, in order, and that of checking one. A slow bot's come again after the others'.
const (
	Admitting Stage = "trying bots"
	Solving   Stage = "computing pairings"
	Playing   Stage = "playing games"
	Checking  Stage = "checking games"
)

// Progress is how many of a stage's bots, pairings or games are done.
type Progress struct {
	Stage       Stage
	Done, Total int64
	// Slowest names the bot that holds up the stage, if one does. The counts
	// then say little of the time, and Left estimates it, unless it is 0.
	Slowest string
	Left    time.Duration
}

// A meter reports a stage's progress until it is stopped.
type meter struct {
	done   atomic.Int64
	heldUp atomic.Pointer[Progress] // has Slowest and Left
	stop   func()
}

func (m *meter) holdUp(bot string, left time.Duration) {
	m.heldUp.Store(&Progress{Slowest: bot, Left: left})
}

func (t Tournament) startStage(stage Stage, total int64) *meter {
	m := &meter{stop: func() {}}
	if t.Progress == nil || total == 0 {
		return m
	}
	m.holdUp("", 0)
	report := func() {
		now := *m.heldUp.Load()
		now.Stage, now.Done, now.Total = stage, m.done.Load(), total
		t.Progress(now)
	}
	stopping := make(chan struct{}) // unbuffered, so that a report in progress ends before the last begins
	m.stop = func() {
		stopping <- struct{}{}
		m.holdUp("", 0)
		report()
	}
	go func() {
		for ticks := time.Tick(100 * time.Millisecond); ; {
			select {
			case <-ticks:
				report()
			case <-stopping:
				return
			}
		}
	}()
	return m
}
