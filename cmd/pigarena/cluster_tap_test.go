package main

// A tap is the test's own connection to a lab's hub. It spells out the subjects
// and headers, which releases must agree on.

import (
	"crypto/tls"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/cluster"
)

type tap struct {
	*lab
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
	token, err := cluster.ParseToken(l.organiserToken)
	l.check(err)
	conn, err := nats.Connect(token.Address, nats.UserInfo(token.User, token.Password), nats.Secure(&tls.Config{InsecureSkipVerify: true}), nats.Timeout(time.Minute))
	l.check(err)
	l.t.Cleanup(conn.Close)
	t := &tap{lab: l}
	t.js, err = jetstream.New(conn, jetstream.WithDefaultTimeout(time.Minute))
	l.check(err)
	_, err = conn.Subscribe(">", func(msg *nats.Msg) {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.seen = append(t.seen, msg)
	})
	l.check(err)
	l.check(conn.FlushTimeout(time.Minute))
	return t
}

// catchUp returns once the tap has seen all that the hub has passed on so far.
func (t *tap) catchUp() {
	t.t.Helper()
	mark := nats.NewInbox()
	t.check(t.js.Conn().Publish(mark, nil))
	t.hub.until("the tap's own message", func() bool { return len(t.messages(mark)) > 0 })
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
func (t *tap) take(while *node) (order jetstream.Msg) {
	t.t.Helper()
	while.until("an order", func() bool {
		if queue, err := t.js.Consumer(t.t.Context(), "PIG_WORK", "workers"); err == nil {
			order, _ = queue.Next(jetstream.FetchMaxWait(time.Second))
		}
		return order != nil
	})
	return order
}

// keep takes an order and shows life, so that the run cannot end before giveBack.
func (t *tap) keep(while *node) (giveBack func()) {
	order, done := t.take(while), make(chan struct{})
	go func() {
		for order.InProgress() == nil {
			select {
			case <-done:
				_ = order.Nak() // else it times out
				return
			case <-time.After(time.Second / 2):
			}
		}
	}()
	return func() { close(done) }
}

func (t *tap) answer(order jetstream.Msg, report []byte) {
	t.t.Helper()
	_, err := t.js.PublishMsg(t.t.Context(), &nats.Msg{
		Subject: strings.Replace(order.Subject(), "work", "reports", 1), Header: nats.Header{"Pig-Order": {order.Headers().Get("Pig-Order")}}, Data: report,
	})
	t.check(err)
	t.check(order.Ack())
}
