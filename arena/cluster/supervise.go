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

// A rollCall knows the workers by their heartbeats.
type rollCall struct {
	mu      sync.Mutex
	heard   map[string]heard
	games   int
	started time.Time
}

type heard struct {
	at    time.Time
	slots int
}

func (r *rollCall) hear(msg *nats.Msg) {
	const maxWorkers = 100_000
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.heard == nil {
		r.heard = map[string]heard{}
	}
	var s status
	if json.Unmarshal(msg.Data, &s) == nil && len(r.heard) < maxWorkers {
		r.heard[s.Worker] = heard{time.Now(), s.Slots}
	}
}

func (r *rollCall) count(a *arena.Assignment) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if a.Batch != nil {
		r.games += a.Batch.Deals
	} else {
		r.started = time.Now() // play begins after the last admission
	}
}

func (r *rollCall) present() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Collect(maps.Keys(r.heard))
}

func (r *rollCall) take() (a Activity) {
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.heard, func(_ string, h heard) bool { return h.slots < 1 || time.Since(h.at) > ackWait })
	for _, h := range r.heard {
		a.Workers, a.Slots = a.Workers+1, a.Slots+h.slots
	}
	if r.started.IsZero() {
		r.started = time.Now()
	} else {
		a.GamesPerSecond = float64(r.games) / time.Since(r.started).Seconds()
	}
	return a
}

func (o *Organiser) supervise() {
	o.roll.take()
	pause(o.life, heartbeat/2) // so that every worker has been heard once
	for beat := 1; ; beat++ {
		if pause(o.life, heartbeat); o.life.Err() != nil {
			return
		}
		if activity := o.roll.take(); o.tournament.Activity != nil {
			o.tournament.Activity(activity)
		}
		if beat%5 == 0 {
			o.findLost()
		}
	}
}

// findLost sends orders again if the hub has lost them, as when its disk was
// wiped. Until it is done, an order is always in one stream or the other.
func (o *Organiser) findLost() {
	ctx, cancel := context.WithTimeout(o.life, requestTime)
	defer cancel()
	began := time.Now()
	for _, place := range [][2]string{{workStream, workSubjects}, {reportStream, reportSubjects}} {
		stream, err := o.js.Stream(ctx, place[0])
		if err != nil {
			return // receive makes the streams again
		}
		if info, err := stream.Info(ctx, jetstream.WithSubjectFilter(place[1]+o.id)); err != nil || len(info.State.Subjects) > 0 {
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

const (
	// maxAttempts is how often an order may be begun without a sound outcome.
	maxAttempts = 10
	// declinedFor is how long every worker must have declined an order, so that an able one can still join.
	declinedFor = 10 * time.Second
)

// A fate is what has become of one order so far.
type fate struct {
	what     string
	attempts int
	declined map[string]bool // by worker
	reason   string
	since    time.Time
}

func newFate(a *arena.Assignment) *fate {
	f := &fate{what: "try the bot " + a.Bots[0].Name, declined: map[string]bool{}, reason: "the workers that began it died or went silent"}
	if a.Batch != nil {
		f.what = "play a batch of " + strings.Join(a.Batch.Table, ", ")
	}
	return f
}

func (f *fate) note(r report, refusal error) {
	switch {
	case refusal != nil:
		f.attempts++
		f.reason = "its results were refused: " + refusal.Error()
	case r.Declined != "":
		f.declined[r.Worker], f.reason = true, fmt.Sprintf("%s says: %.500s", r.Worker, r.Declined)
	default:
		f.attempts++
	}
}

func (f *fate) hopeless(present func() []string) error {
	byAll := false
	if len(f.declined) > 0 {
		workers := present()
		byAll = len(workers) > 0 && !slices.ContainsFunc(workers, func(worker string) bool { return !f.declined[worker] })
	}
	if !byAll || f.since.IsZero() {
		f.since = time.Now()
	}
	if f.attempts > maxAttempts || time.Since(f.since) > declinedFor {
		return fmt.Errorf("no worker can %s: %s", f.what, f.reason)
	}
	return nil
}
