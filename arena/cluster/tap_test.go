package cluster

// A tap is the test's own connection to a lab's hub. It spells out the subjects
// and headers, which releases must agree on.

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/pigarena/pigarena/arena"
)

type tap struct {
	t  *testing.T
	js jetstream.JetStream

	mu   sync.Mutex
	seen []*nats.Msg
}

type tappedReport struct {
	Order            string `json:"-"`
	Worker, Declined string
	Outcome          *arena.Outcome
}

// tap sees every message from now on, and so every chunk of every object.
func (l *lab) tap() *tap {
	l.t.Helper()
	conn, err := nats.Connect(l.newRelay().address, nats.UserInfo(OrganiserUser, password), nats.Timeout(patience))
	check(l.t, err)
	l.t.Cleanup(conn.Close)
	t := &tap{t: l.t}
	t.js, err = jetstream.New(conn, jetstream.WithDefaultTimeout(patience))
	check(l.t, err)
	_, err = conn.Subscribe(">", func(msg *nats.Msg) {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.seen = append(t.seen, msg)
	})
	check(l.t, err)
	check(l.t, conn.FlushTimeout(patience))
	return t
}

// catchUp returns once the tap has seen all that the hub has passed on so far.
func (t *tap) catchUp() {
	t.t.Helper()
	mark := nats.NewInbox()
	check(t.t, t.js.Conn().Publish(mark, nil))
	until(t.t, "the tap's own message", func() bool { return len(t.messages(mark)) > 0 })
}

func (t *tap) messages(prefix string) []*nats.Msg {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(t.seen), func(msg *nats.Msg) bool { return !strings.HasPrefix(msg.Subject, prefix) })
}

func (t *tap) sawReport(wanted func(tappedReport) bool) bool {
	return slices.ContainsFunc(t.messages("pig.reports."), func(msg *nats.Msg) bool {
		r := tappedReport{Order: msg.Header.Get("Pig-Order")}
		return json.Unmarshal(msg.Data, &r) == nil && wanted(r)
	})
}

// take gets an order from the queue, as a worker would.
func (t *tap) take() (order jetstream.Msg) {
	t.t.Helper()
	until(t.t, "an order", func() bool {
		if queue, err := t.js.Consumer(t.t.Context(), "PIG_WORK", "workers"); err == nil {
			order, _ = queue.Next(jetstream.FetchMaxWait(time.Second / 4))
		}
		return order != nil
	})
	return order
}

// keep takes an order and shows life, so that the run cannot end before giveBack.
func (t *tap) keep() (giveBack func()) {
	order, done := t.take(), make(chan struct{})
	go func() {
		for order.InProgress() == nil {
			select {
			case <-done:
				_ = order.Nak() // else it times out
				return
			case <-time.After(50 * time.Millisecond):
			}
		}
	}()
	return func() { close(done) }
}

func (t *tap) answer(order jetstream.Msg, report []byte) {
	t.t.Helper()
	_, err := t.js.PublishMsg(t.t.Context(), &nats.Msg{
		Subject: strings.Replace(order.Subject(), "work", "reports", 1),
		Header:  nats.Header{"Pig-Order": {order.Headers().Get("Pig-Order")}}, Data: report,
	})
	check(t.t, err)
	check(t.t, order.Ack())
}
