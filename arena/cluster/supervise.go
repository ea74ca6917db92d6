package cluster

// Who is working, and when to give up.

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/pigarena/pigarena/arena"
)

// Activity is how the hub's workers stand.
type Activity struct {
	Workers, Slots int
	// GamesPerSecond is the mean since this tournament's first batch was sent.
	GamesPerSecond float64
}

// A workerList knows the workers by their heartbeats.
type workerList struct {
	mu      sync.Mutex
	heard   map[string]heard
	games   int
	started time.Time
}

type heard struct {
	at    time.Time
	slots int
}

func (l *workerList) hear(msg *nats.Msg) {
	const maxWorkers = 100_000
	l.mu.Lock()
	defer l.mu.Unlock()
	var s status
	if json.Unmarshal(msg.Data, &s) == nil && len(l.heard) < maxWorkers {
		l.heard[s.Worker] = heard{time.Now(), s.Slots}
	}
}

func (l *workerList) count(a *arena.Assignment) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if a.Batch != nil {
		l.games += a.Batch.Deals
	} else {
		l.started = time.Now() // play begins after the last admission
	}
}

func (l *workerList) present() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Collect(maps.Keys(l.heard))
}

// activity forgets the workers that have left, or been silent for too long.
func (l *workerList) activity(silence time.Duration) (a Activity) {
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(l.heard, func(_ string, h heard) bool { return h.slots < 1 || time.Since(h.at) > silence })
	for _, h := range l.heard {
		a.Workers, a.Slots = a.Workers+1, a.Slots+h.slots
	}
	a.GamesPerSecond = float64(l.games) / max(time.Since(l.started), time.Millisecond).Seconds()
	return a
}

func (o *Organiser) supervise() {
	pause(o.life, o.heartbeat/2) // so that every worker has been heard once
	for beat := 1; pause(o.life, o.heartbeat); beat++ {
		activity := o.workers.activity(o.ackWait)
		if o.tournament.Activity != nil {
			o.tournament.Activity(activity)
		}
		if beat%5 == 0 {
			o.findLost()
		}
	}
}

// findLost sends orders again if the hub has lost them, as when its disk was wiped.
func (o *Organiser) findLost() {
	ctx, cancel := context.WithTimeout(o.life, requestTime)
	defer cancel()
	began := time.Now()
	for _, place := range streams {
		stream, err := o.js.Stream(ctx, place.name)
		if err != nil {
			return // receive makes the streams again
		}
		info, err := stream.Info(ctx, jetstream.WithSubjectFilter(place.subjects+o.id))
		if err != nil || len(info.State.Subjects) > 0 {
			return
		}
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, w := range o.waiting {
		if !w.sent.IsZero() && w.sent.Before(began) && len(w.lost) == 0 {
			clear(o.uploads)
			w.lost <- struct{}{}
		}
	}
}

// maxAttempts is how often an order may be begun without a sound outcome.
const maxAttempts = 10

// A history is what has become of one order so far.
type history struct {
	what, reason string
	attempts     int
	declined     map[string]bool // by worker
	since        time.Time
}

func newHistory(a *arena.Assignment) *history {
	what := "try the bot " + a.Bots[0].Name
	if a.Batch != nil {
		what = "play a batch of " + strings.Join(a.Batch.Table, ", ")
	}
	return &history{what: what, declined: map[string]bool{}, reason: "the workers that began it died or went silent"}
}

func (h *history) note(r report, refusal error) {
	switch {
	case refusal != nil:
		h.attempts++
		h.reason = "its results were refused: " + refusal.Error()
	case r.Declined != "":
		h.declined[r.Worker], h.reason = true, fmt.Sprintf("%s says: %.500s", r.Worker, r.Declined)
	default:
		h.attempts++
	}
}

func (h *history) hopeless(present func() []string, declinedFor time.Duration) error {
	var workers []string
	if len(h.declined) > 0 {
		workers = present()
	}
	able := func(worker string) bool { return !h.declined[worker] }
	if len(workers) == 0 || slices.ContainsFunc(workers, able) || h.since.IsZero() {
		h.since = time.Now()
	}
	if h.attempts > maxAttempts || time.Since(h.since) > declinedFor {
		return fmt.Errorf("no worker can %s: %s", h.what, h.reason)
	}
	return nil
}
