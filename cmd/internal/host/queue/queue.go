// Package queue shares a few cores fairly among people whose jobs may take any time.
//
// Whoever has used the least lately goes next. A job that turns out to be long moves to a slow lane, so that it keeps
// no short one waiting. Time that was used is forgiven at a steady rate, and whoever owes too much waits.
package queue

import (
	"context"
	"slices"
	"sync"
	"time"
)

const (
	longJob = 1500 * time.Millisecond
	// slowLanes is for each slot. Their jobs share the cores with the short ones.
	slowLanes = 2
)

// A Queue is safe for concurrent use.
type Queue struct {
	slots int

	mu               sync.Mutex
	allowance        time.Duration
	debts            map[int64]debt // by owner
	waiting, running []*job
	alarm            *time.Timer
}

type debt struct {
	owed time.Duration
	at   time.Time
}

type job struct {
	owner   int64
	started chan struct{}
	began   time.Time
}

// New returns a queue that runs so many short jobs at once. Each owner may use the allowance in an hour.
func New(slots int, allowance time.Duration) *Queue {
	return &Queue{slots: slots, allowance: allowance, debts: map[int64]debt{}}
}

// Allow changes the allowance.
func (q *Queue) Allow(allowance time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.allowance = allowance
	q.dispatch()
}

// Do runs work when it is its turn, unless ctx ends first.
func (q *Queue) Do(ctx context.Context, owner int64, work func() error) error {
	j := &job{owner: owner, started: make(chan struct{})}
	q.mu.Lock()
	q.waiting = append(q.waiting, j)
	q.dispatch()
	q.mu.Unlock()
	defer q.leave(j)
	select {
	case <-j.started:
		return work()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (q *Queue) leave(j *job) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !j.began.IsZero() {
		q.debts[j.owner] = debt{q.owed(j.owner) + time.Since(j.began), time.Now()}
	}
	isIt := func(other *job) bool { return other == j }
	q.waiting, q.running = slices.DeleteFunc(q.waiting, isIt), slices.DeleteFunc(q.running, isIt)
	q.dispatch()
}

func (q *Queue) owed(owner int64) time.Duration {
	d, exists := q.debts[owner]
	if !exists {
		return 0
	}
	return max(0, d.owed-time.Duration(time.Since(d.at).Hours()*float64(q.allowance)))
}

// Overdrawn returns how long an owner must wait to be within the allowance again, or 0.
func (q *Queue) Overdrawn(owner int64) time.Duration {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.overdrawn(owner)
}

// Forgive drops what an owner owes.
func (q *Queue) Forgive(owner int64) {
	q.mu.Lock()
	defer q.mu.Unlock()
	delete(q.debts, owner)
}

// load is what an owner owes, with their jobs that are still running.
func (q *Queue) load(owner int64) time.Duration {
	load := q.owed(owner)
	for _, j := range q.running {
		if j.owner == owner {
			load += time.Since(j.began)
		}
	}
	return load
}

func (q *Queue) overdrawn(owner int64) time.Duration {
	return time.Duration(float64(max(0, q.owed(owner)-q.allowance)) / float64(q.allowance) * float64(time.Hour))
}

// dispatch starts what it can, and looks again soon if anything still waits.
func (q *Queue) dispatch() {
	const lookAgain = 100 * time.Millisecond
	for q.hasRoom() {
		next := -1
		for i, j := range q.waiting {
			if q.mayStart(j.owner) && (next < 0 || q.load(j.owner) < q.load(q.waiting[next].owner)) {
				next = i
			}
		}
		if next < 0 {
			break
		}
		j := q.waiting[next]
		j.began, q.running, q.waiting = time.Now(), append(q.running, j), slices.Delete(q.waiting, next, next+1)
		close(j.started)
	}
	if len(q.waiting) > 0 && q.alarm == nil {
		q.alarm = time.AfterFunc(lookAgain, func() {
			q.mu.Lock()
			defer q.mu.Unlock()
			q.alarm = nil
			q.dispatch()
		})
	}
}

func isShort(j *job) bool { return time.Since(j.began) < longJob }

func (q *Queue) hasRoom() bool {
	short := 0
	for _, j := range q.running {
		if isShort(j) {
			short++
		}
	}
	return short < q.slots && len(q.running) < q.slots*(1+slowLanes)
}

// mayStart lets a second job run beside a long one only while there is plenty of room.
func (q *Queue) mayStart(owner int64) bool {
	isCrowded := len(q.running) > q.slots
	isInTheWay := func(j *job) bool { return j.owner == owner && (isShort(j) || isCrowded) }
	return !slices.ContainsFunc(q.running, isInTheWay) && q.overdrawn(owner) == 0
}

// Sleep waits before work is tried again, unless the context ends.
func Sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
