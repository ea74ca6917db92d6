package main

// A tap is the test's own connection to a lab's hub.

import (
	"crypto/tls"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/cluster"
)

type tap struct {
	*lab
	conn *nats.Conn

	mu   sync.Mutex
	seen []*nats.Msg
}

// tap sees every message from now on, and so every chunk of every object.
func (l *lab) tap() *tap {
	l.t.Helper()
	token, err := cluster.ParseToken(l.organiserToken)
	l.check(err)
	conn, err := nats.Connect(token.Address, nats.UserInfo(token.User, token.Password), nats.Secure(&tls.Config{InsecureSkipVerify: true}), nats.Timeout(time.Minute))
	l.check(err)
	l.t.Cleanup(conn.Close)
	t := &tap{lab: l, conn: conn}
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
	t.check(t.conn.Publish(mark, nil))
	t.hub.until("the tap's own message", func() bool { return len(t.messages(mark)) > 0 })
}

func (t *tap) messages(prefix string) []*nats.Msg {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(t.seen), func(msg *nats.Msg) bool { return !strings.HasPrefix(msg.Subject, prefix) })
}

func (t *tap) sawOutcome() bool {
	return slices.ContainsFunc(t.messages("pig.reports."), func(msg *nats.Msg) bool {
		var report struct{ Outcome *arena.Outcome }
		return json.Unmarshal(msg.Data, &report) == nil && report.Outcome != nil
	})
}
