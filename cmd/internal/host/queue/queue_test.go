package queue

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// wait returns how long a job of some length had to.
func wait(t *testing.T, q *Queue, owner int64, length time.Duration) (waited time.Duration) {
	asked := time.Now()
	err := q.Do(t.Context(), owner, func() error {
		waited = time.Since(asked)
		time.Sleep(length)
		return nil
	})
	if err != nil {
		t.Error(err)
	}
	return waited
}

func TestOneStudentDelaysAnotherBySecondsAtMost(t *testing.T) {
	for name, length := range map[string]time.Duration{"slow": time.Minute, "spamming": time.Second} {
		for slots := 1; slots <= 2; slots++ {
			synctest.Test(t, func(t *testing.T) {
				q := New(slots, time.Hour)
				var all sync.WaitGroup
				for range 2 { // a try and a submission, again and again
					all.Go(func() {
						for range 10 {
							wait(t, q, 1, length)
						}
					})
				}
				for other := range int64(10) {
					time.Sleep(700 * time.Millisecond)
					if waited := wait(t, q, 2+other, 300*time.Millisecond); waited > 2*time.Second {
						t.Errorf("beside a %s student, with %d slots, another waited %v", name, slots, waited)
					}
				}
				all.Wait()
			})
		}
	}
}

func TestThreeSlowStudentsLeaveRoomOnTwoCores(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := New(2, time.Hour)
		var all sync.WaitGroup
		for job := range int64(6) {
			all.Go(func() { wait(t, q, job/2, time.Minute) })
		}
		time.Sleep(20 * time.Second)
		if waited := wait(t, q, 9, 0); waited > 0 {
			t.Errorf("another waited %v", waited)
		}
		all.Wait()
	})
}

func TestWhoeverHasUsedLeastGoesFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := New(1, 10*time.Minute)
		wait(t, q, 1, 20*time.Second)
		var all sync.WaitGroup
		var waited [3]time.Duration
		for owner := range waited {
			all.Go(func() { waited[owner] = wait(t, q, int64(owner), time.Second) })
			synctest.Wait()
		}
		if all.Wait(); waited != [3]time.Duration{0, 2 * time.Second, time.Second} {
			t.Errorf("they waited %v", waited)
		}
	})
}

func TestRunningJobsAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := New(2, time.Hour)
		var all sync.WaitGroup
		for owner := range int64(20) {
			all.Go(func() { wait(t, q, owner, time.Minute) })
		}
		time.Sleep(30 * time.Second)
		q.mu.Lock()
		if len(q.running) != 6 {
			t.Errorf("%d jobs are running", len(q.running))
		}
		q.mu.Unlock()
		all.Wait()
	})
}

func TestWhoeverIsOverdrawnWaitsUntilThatIsForgiven(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := New(1, time.Minute)
		wait(t, q, 1, 90*time.Second)
		if own, other := q.Overdrawn(1), q.Overdrawn(2); own != 30*time.Minute || other != 0 {
			t.Errorf("overdrawn for %v and %v", own, other)
		}
		brief, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if err := q.Do(brief, 1, func() error { return nil }); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a job that could not start ended with %v", err)
		}
		if waited := wait(t, q, 1, 0); waited.Round(time.Second) != 29*time.Minute {
			t.Errorf("waited %v", waited)
		}
	})
}
