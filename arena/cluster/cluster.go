// Package cluster spreads a tournament over machines, through NATS JetStream.
//
// An [Organiser] puts assignments on one work queue, which all tournaments share, and bots' files in an object store. A
// [Worker] takes one, does it with the code of a local run, publishes the outcome on the tournament's own subject, and
// only then acknowledges it. JetStream delivers at least once, so the organiser knows each assignment by the hash of
// its content, takes the first sound outcome and drops the rest. docs/cluster.md says what each side trusts.
package cluster

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/pigarena/pigarena/arena"
)

// version changes whenever an order or a report does, or what a worker makes of a bot. The headers and notes never do.
const version = "3"

const (
	workStream, workSubjects     = "PIG_WORK", "pig.work."
	reportStream, reportSubjects = "PIG_REPORTS", "pig.reports."
	workConsumer                 = "workers"
	// filesBucket has bots and their policies, and largeBucket the reports that fit no message.
	filesBucket, largeBucket = "pig-files", "pig-large"
	statusSubject            = "pig.status"
	workerInbox              = "_PIG_WORKER"

	versionHeader, orderHeader, objectHeader = "Pig-Version", "Pig-Order", "Pig-Object"

	requestTime, transferTime, farewellTime = 5 * time.Second, 5 * time.Minute, time.Second / 2

	keepFor   = 14 * 24 * time.Hour // bounds what an abandoned tournament leaves on the hub
	maxObject = 600 << 20           // bounds what is read from an object store
)

// timers pace a cluster. A worker shows life every heartbeat, and after ackWait without, its work goes to another.
// An order is given up once every worker has declined it for declinedFor, in which an able one can still join.
type timers struct{ heartbeat, ackWait, declinedFor time.Duration }

var defaultTimers = timers{heartbeat: time.Second, ackWait: 8 * time.Second, declinedFor: 10 * time.Second}

// An order is an assignment on the wire.
type order struct {
	Assignment arena.Assignment
	Bots       []botOrder // they follow the assignment's, whose policies travel as objects
	Confined   bool       // as in Tournament
}

type botOrder struct {
	// Exactly one is set: a house bot, a cmd: line, or the hash of a bot's files or of its policy.
	House, Command, Files, Policy string
	Dir                           string
	Discreet                      bool // as in Bot
}

// A report is what a worker says of an order. With neither field, it has only begun.
type report struct {
	Worker   string
	Outcome  *arena.Outcome `json:",omitempty"`
	Declined string         `json:",omitempty"`
}

// A status is a worker's heartbeat.
type status struct {
	Worker string
	Slots  int // 0 when it leaves
}

func hashOf(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// WorkerPermissions returns all the subjects that a worker needs to publish and to subscribe to.
func WorkerPermissions() (publish, subscribe []string) {
	const queue, files = workStream + "." + workConsumer, "OBJ_" + filesBucket + ".>"
	publish = []string{
		reportSubjects + ">", statusSubject, "$O." + largeBucket + ".>",
		"$JS.API.CONSUMER.INFO." + queue, "$JS.API.CONSUMER.MSG.NEXT." + queue,
		"$JS.ACK." + workStream + ".>", "$JS.ACK.*.*." + workStream + ".>",
		"$JS.API.CONSUMER.CREATE." + files, "$JS.API.CONSUMER.DELETE." + files,
		"$JS.FC." + files, "$JS.FC.*.*." + files,
	}
	for _, s := range []string{"OBJ_" + filesBucket, "OBJ_" + largeBucket} {
		publish = append(publish, "$JS.API.STREAM.INFO."+s, "$JS.API.STREAM.MSG.GET."+s, "$JS.API.DIRECT.GET."+s+".>")
	}
	return publish, []string{workerInbox + ".>"}
}

// A link is a connection to the hub, which comes back by itself when the hub does.
type link struct {
	timers
	conn *nats.Conn
	js   jetstream.JetStream
}

// persist repeats a request for as long as the hub is away, and a few times while it is not.
func (l link) persist(ctx context.Context, patience time.Duration, request func(context.Context) error) error {
	const tries = 5
	for failures := 0; ; {
		attempt, cancel := context.WithTimeout(ctx, patience)
		reconnects := l.conn.Stats().Reconnects
		err := request(attempt)
		cancel()
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case l.conn.IsClosed():
			return fmt.Errorf("the hub has closed the connection: %w", errors.Join(l.conn.LastError(), err))
		case l.conn.IsConnected() && l.conn.Stats().Reconnects == reconnects:
			failures++
		}
		if failures == tries {
			return fmt.Errorf("the hub refuses or does not answer: %w", errors.Join(err, l.conn.LastError()))
		}
		pause(ctx, l.heartbeat)
	}
}

// pause reports whether ctx has outlasted it.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}

func (l link) bucket(ctx context.Context, name string) (jetstream.ObjectStore, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTime)
	defer cancel()
	return l.js.ObjectStore(ctx, name)
}

func (l link) get(ctx context.Context, bucket, name string) (content []byte, err error) {
	err = l.persist(ctx, transferTime, func(ctx context.Context) error {
		store, err := l.bucket(ctx, bucket)
		if err != nil {
			return err
		}
		object, err := store.Get(ctx, name)
		if err != nil {
			return err
		}
		content, err = io.ReadAll(io.LimitReader(object, maxObject))
		return errors.Join(err, object.Close())
	})
	return content, err
}

// put stores an object whose name is a hash, unless a fresh copy is there.
func (l link) put(ctx context.Context, bucket, name string, content func() ([]byte, error)) error {
	var unreadable error
	err := l.persist(ctx, transferTime, func(ctx context.Context) error {
		store, err := l.bucket(ctx, bucket)
		if err != nil {
			return err
		}
		if info, err := store.GetInfo(ctx, name); err == nil && time.Since(info.ModTime) < keepFor/2 {
			return nil
		}
		var made []byte
		if made, unreadable = content(); unreadable == nil {
			_, err = store.PutBytes(ctx, name, made)
		}
		return err
	})
	return errors.Join(unreadable, err)
}

func (l link) publish(ctx context.Context, msg *nats.Msg) error {
	return l.persist(ctx, requestTime, func(ctx context.Context) error {
		_, err := l.js.PublishMsg(ctx, msg)
		return err
	})
}

func encode[T order | report | status](value *T) []byte {
	encoded, _ := json.Marshal(value) // these types cannot fail
	return encoded
}
