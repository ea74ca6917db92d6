package cluster

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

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

// A session is one Run of a Worker.
type session struct {
	Worker
	link
	name string
	said sync.Map // reasons for declining

	mu    sync.Mutex
	cache map[botOrder]*cachedBot
}

// Run works until ctx ends, and hands back what it had begun. It waits for a hub that has gone.
func (w Worker) Run(ctx context.Context) error {
	l, err := w.Hub.connect(nats.CustomInboxPrefix(workerInbox))
	if err != nil {
		return err
	}
	defer l.conn.Close()
	host, _ := os.Hostname() // only a label
	s := &session{Worker: w, link: l, name: host + "-" + strings.ToLower(rand.Text()[:5])}
	w.Hub.say("Joined the hub as %s, with %s.", s.name, english.Plural(w.Slots, "slot", ""))
	working, stop := context.WithCancelCause(ctx)
	var slots sync.WaitGroup
	for range w.Slots {
		slots.Go(func() { s.takeOrders(working) })
	}
	for ; working.Err() == nil && !l.conn.IsClosed(); pause(working, l.heartbeat) {
		if l.conn.IsConnected() {
			_ = l.conn.Publish(statusSubject, encode(&status{s.name, w.Slots})) // the next one follows soon
		}
	}
	stop(fmt.Errorf("%w: it no longer accepts this token", ErrRefused)) // unless ctx has ended
	slots.Wait()
	_ = l.conn.Publish(statusSubject, encode(&status{Worker: s.name})) // else the silence tells
	_ = l.conn.FlushTimeout(farewellTime)
	return context.Cause(working)
}

func (s *session) takeOrders(ctx context.Context) {
	// An error means that the hub is away, or that no tournament has made the queue yet.
	for ; ctx.Err() == nil; pause(ctx, s.heartbeat/4) {
		asking, cancel := context.WithTimeout(ctx, 3*s.heartbeat)
		queue, err := s.js.Consumer(asking, workStream, workConsumer)
		cancel()
		for err == nil && ctx.Err() == nil {
			err = s.takeOrder(ctx, queue)
		}
	}
}

// takeOrder asks for one order at a time, so that none waits behind a busy slot.
func (s *session) takeOrder(ctx context.Context, queue jetstream.Consumer) error {
	waiting, cancel := context.WithTimeout(ctx, 3*s.heartbeat)
	defer cancel()
	batch, err := queue.Fetch(1, jetstream.FetchContext(waiting))
	if err != nil {
		return err
	}
	for msg := range batch.Messages() {
		s.handle(ctx, msg)
	}
	return batch.Error()
}

// handle ignores errors of acknowledging: JetStream delivers again after ackWait.
func (s *session) handle(ctx context.Context, msg jetstream.Msg) {
	busy, done := context.WithCancel(ctx)
	go func() {
		for pause(busy, s.heartbeat) {
			_ = msg.InProgress()
		}
	}()
	outcome, err := s.do(busy, msg)
	if err == nil {
		err = s.report(ctx, msg, report{Outcome: outcome})
	}
	done()
	switch {
	case err == nil:
		_ = msg.Ack()
	case ctx.Err() != nil:
		_ = msg.Nak()
	default:
		if _, again := s.said.LoadOrStore(err.Error(), true); !again {
			s.Hub.say("Handing work back: %v", err)
		}
		_ = s.report(ctx, msg, report{Declined: err.Error()})
		// The delay starts short, while an able worker that was waiting is still ahead
		// of this one in the queue, and grows, so that an order which nobody takes costs little.
		_ = msg.NakWithDelay(time.Duration(min(deliveries(msg), 40)) * s.heartbeat / 20)
	}
}

// deliveries counts how often the hub has handed out a message.
func deliveries(msg jetstream.Msg) uint64 {
	meta, err := msg.Metadata()
	if err != nil {
		return math.MaxUint64
	}
	return meta.NumDelivered
}

func (s *session) do(ctx context.Context, msg jetstream.Msg) (*arena.Outcome, error) {
	if theirs := msg.Headers().Get(versionHeader); theirs != version {
		return nil, fmt.Errorf("this worker speaks version %s, and the organiser version %.20q: "+
			"use one release of pigarena everywhere", version, theirs)
	}
	var o order
	err := json.Unmarshal(msg.Data(), &o)
	if err != nil || len(o.Bots) != len(o.Assignment.Bots) || o.Assignment.Settings.Rules.Validate() != nil {
		return nil, errors.New("the order is malformed")
	}
	entrants, err := s.entrants(ctx, &o)
	if err != nil {
		return nil, err
	}
	// Saying that it has begun lets the organiser notice an order that kills its workers. Once is not worth a message.
	if deliveries(msg) > 1 {
		if err := s.report(ctx, msg, report{}); err != nil {
			return nil, err
		}
	}
	return o.Assignment.Do(ctx, entrants)
}

func (s *session) report(ctx context.Context, about jetstream.Msg, r report) error {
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
