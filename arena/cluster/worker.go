package cluster

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/bots"
)

// A Worker does the assignments of every tournament on a hub.
type Worker struct {
	Hub Hub
	// Slots is how many assignments it does at once.
	Slots int
	// Options say how it builds and confines bots.
	Options bots.Options
	// AllowCommands lets organisers run cmd: lines here, unconfined.
	AllowCommands bool
	// Discreet must keep a bot's output out of its faults. Without it, anonymous bots are declined.
	Discreet func(arena.Launcher) arena.Launcher
}

type shift struct {
	Worker
	link
	name   string
	stable *stable
	said   sync.Map // reasons for declining
}

// Run works until ctx ends, and hands back what it had begun. It waits for a hub that has gone.
func (w Worker) Run(ctx context.Context) error {
	l, err := w.Hub.connect(nats.CustomInboxPrefix(workerInbox))
	if err != nil {
		return err
	}
	defer l.conn.Close()
	host, _ := os.Hostname() // only a label
	s := &shift{Worker: w, link: l, name: host + "-" + strings.ToLower(rand.Text()[:5])}
	s.stable = &stable{shift: s}
	w.Hub.say("Joined the hub as %s, with %s.", s.name, english.Plural(w.Slots, "slot", ""))
	group, working := errgroup.WithContext(ctx)
	group.Go(func() error {
		for ; working.Err() == nil; pause(working, heartbeat) {
			if l.conn.IsClosed() {
				return fmt.Errorf("%w: it no longer accepts this token", ErrRefused)
			}
			if l.conn.IsConnected() {
				_ = l.conn.Publish(statusSubject, encode(&status{s.name, w.Slots})) // the next one follows soon
			}
		}
		return context.Cause(working)
	})
	for range w.Slots {
		group.Go(func() error { s.takeOrders(working); return nil })
	}
	err = group.Wait()
	_ = errors.Join(l.conn.Publish(statusSubject, encode(&status{Worker: s.name})), l.conn.FlushTimeout(heartbeat/2)) // else the silence tells
	return err
}

// takeOrders asks for one order at a time, so that none waits behind a busy slot.
func (s *shift) takeOrders(ctx context.Context) {
	var queue jetstream.Consumer
	for ctx.Err() == nil {
		if err := s.takeOrder(ctx, &queue); err != nil { // the hub is away, or no tournament has made the queue yet
			queue = nil
			pause(ctx, heartbeat/4)
		}
	}
}

func (s *shift) takeOrder(ctx context.Context, queue *jetstream.Consumer) (err error) {
	waiting, cancel := context.WithTimeout(ctx, 3*heartbeat)
	defer cancel()
	if *queue == nil {
		if *queue, err = s.js.Consumer(waiting, workStream, workConsumer); err != nil {
			return err
		}
	}
	batch, err := (*queue).Fetch(1, jetstream.FetchContext(waiting))
	if err != nil {
		return err
	}
	for msg := range batch.Messages() {
		s.handle(ctx, msg)
	}
	return batch.Error()
}

// handle ignores errors of acknowledging: JetStream delivers again after ackWait.
func (s *shift) handle(ctx context.Context, msg jetstream.Msg) {
	busy, done := context.WithCancel(ctx)
	defer done()
	go func() {
		for pause(busy, heartbeat); busy.Err() == nil; pause(busy, heartbeat) {
			_ = msg.InProgress()
		}
	}()
	outcome, err := s.do(busy, msg)
	if err == nil {
		err = s.report(ctx, msg, report{Outcome: outcome})
	}
	switch done(); {
	case err == nil:
		_ = msg.Ack()
	case ctx.Err() != nil:
		_ = msg.Nak()
	default:
		if _, again := s.said.LoadOrStore(err.Error(), true); !again {
			s.Hub.say("Handing work back: %v", err)
		}
		_ = s.report(ctx, msg, report{Declined: err.Error()})
		_ = msg.NakWithDelay(handBackDelay(msg))
	}
}

// handBackDelay starts short, while an able worker that was waiting is still ahead
// of this one in the queue, and grows, so that an order which nobody takes costs little.
func handBackDelay(msg jetstream.Msg) time.Duration {
	const step, steps = heartbeat / 20, 40
	if meta, err := msg.Metadata(); err == nil && meta.NumDelivered < steps {
		return time.Duration(meta.NumDelivered) * step
	}
	return steps * step
}

func (s *shift) do(ctx context.Context, msg jetstream.Msg) (*arena.Outcome, error) {
	if theirs := msg.Headers().Get(versionHeader); theirs != version {
		return nil, fmt.Errorf("this worker speaks version %s, and the organiser version %.20q: use one release of pigarena everywhere", version, theirs)
	}
	var o order
	if err := json.Unmarshal(msg.Data(), &o); err != nil || len(o.Bots) != len(o.Assignment.Bots) || o.Assignment.Settings.Rules.Validate() != nil {
		return nil, errors.New("the order is malformed")
	}
	entrants, err := s.stable.entrants(ctx, &o)
	if err != nil {
		return nil, err
	}
	// Saying that it has begun lets the organiser notice an order that kills its workers. Once is not worth a message.
	if meta, err := msg.Metadata(); err == nil && meta.NumDelivered > 1 {
		if err := s.report(ctx, msg, report{}); err != nil {
			return nil, err
		}
	}
	return o.Assignment.Do(ctx, entrants)
}

func (s *shift) report(ctx context.Context, about jetstream.Msg, r report) error {
	const headerRoom = 1024
	r.Worker = s.name
	msg := &nats.Msg{
		Subject: reportSubjects + strings.TrimPrefix(about.Subject(), workSubjects),
		Header:  nats.Header{orderHeader: {about.Headers().Get(orderHeader)}}, Data: encode(&r),
	}
	if content := msg.Data; int64(len(content)) > s.conn.MaxPayload()-headerRoom {
		name := fmt.Sprint(s.name, "-", time.Now().UnixNano())
		if err := s.put(ctx, largeBucket, name, func() ([]byte, error) { return content, nil }); err != nil {
			return err
		}
		msg.Data, msg.Header[objectHeader] = nil, []string{name}
	}
	return s.publish(ctx, msg)
}
