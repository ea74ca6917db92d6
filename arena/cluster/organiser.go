package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/results"
)

// A Tournament is what the hub needs to know of one.
type Tournament struct {
	// Identity is the same for a run and its resumptions, and for no other. Only its hash is sent.
	Identity string
	// Bots gives each bot's real source, by the name that it plays under.
	Bots map[string]Bot
	// Confined refuses workers that would run a bot unconfined.
	Confined bool
	// Activity, if set, is called about once a second.
	Activity func(Activity)
}

// A Bot is as bots.Open described it.
type Bot struct {
	results.Source
	// Discreet has workers keep the bot's output out of its faults.
	Discreet bool
}

// An Organiser is one tournament's side of the hub. It implements arena.Crew.
type Organiser struct {
	link
	hub        Hub
	tournament Tournament
	id         string
	life       context.Context // ends with Close, or with the trouble that stops the run
	end        context.CancelCauseFunc
	stopped    sync.WaitGroup
	workers    workerList

	mu      sync.Mutex
	waiting map[string]*waiter // by order
	uploads map[string]func() error
}

// A waiter is one call of Do.
type waiter struct {
	reports chan jetstream.Msg
	lost    chan struct{} // says that the hub no longer has the order
	sent    time.Time     // guarded by the organiser's mu; zero until the hub has it
}

// Organise connects, and makes the streams if they are not there yet.
func Organise(ctx context.Context, hub Hub, t Tournament) (*Organiser, error) {
	if hub.Token != nil && hub.Token.User == WorkerUser {
		const reason = "that is a worker's token, which cannot submit work; use the organiser's"
		return nil, fmt.Errorf("%w: %s", ErrRefused, reason)
	}
	l, err := hub.connect()
	if err != nil {
		return nil, err
	}
	o := &Organiser{link: l, hub: hub, tournament: t, id: hashOf([]byte(t.Identity))[:24]}
	o.waiting, o.uploads = map[string]*waiter{}, map[string]func() error{}
	o.workers = workerList{heard: map[string]heard{}, started: time.Now()}
	o.life, o.end = context.WithCancelCause(ctx)
	if _, err = l.conn.Subscribe(statusSubject, o.workers.hear); err == nil {
		err = o.persist(ctx, requestTime, func(ctx context.Context) error {
			// Orders of an interrupted run are sent again if they are still needed. Its reports stay.
			return cmp.Or(o.prepare(ctx), o.purge(ctx, workStream, workSubjects))
		})
	}
	if err != nil {
		l.conn.Close()
		return nil, fmt.Errorf("cannot set up the hub, which needs JetStream: %w", err)
	}
	o.stopped.Go(o.receive)
	o.stopped.Go(o.supervise)
	return o, nil
}

// streams gives the prefix of each stream's subjects. Until it is done, an order is in one stream or the other.
var streams = []struct{ name, subjects string }{{workStream, workSubjects}, {reportStream, reportSubjects}}

func (o *Organiser) prepare(ctx context.Context) error {
	for _, stream := range streams {
		config := jetstream.StreamConfig{Name: stream.name, Subjects: []string{stream.subjects + "*"},
			Retention: jetstream.WorkQueuePolicy, MaxAge: keepFor}
		if _, err := o.js.CreateOrUpdateStream(ctx, config); err != nil {
			return err
		}
	}
	for _, bucket := range []string{filesBucket, largeBucket} {
		config := jetstream.ObjectStoreConfig{Bucket: bucket, TTL: keepFor}
		if _, err := o.js.CreateOrUpdateObjectStore(ctx, config); err != nil {
			return err
		}
	}
	// There is no MaxDeliver: handing back counts as a delivery, so the organiser decides when to give up.
	work := jetstream.ConsumerConfig{Durable: workConsumer, AckWait: o.ackWait, MaxAckPending: -1, MaxWaiting: 1 << 16}
	if _, err := o.js.CreateOrUpdateConsumer(ctx, workStream, work); err != nil {
		return err
	}
	reports := jetstream.ConsumerConfig{Durable: o.id, FilterSubject: reportSubjects + o.id,
		AckWait: o.ackWait, InactiveThreshold: keepFor}
	_, err := o.js.CreateOrUpdateConsumer(ctx, reportStream, reports)
	return err
}

func (o *Organiser) purge(ctx context.Context, stream, subjects string) error {
	s, err := o.js.Stream(ctx, stream)
	if err != nil {
		return err
	}
	return s.Purge(ctx, jetstream.WithPurgeSubject(subjects+o.id))
}

// Close takes the tournament's orders off the queue, as far as the hub answers. What stays there expires.
func (o *Organiser) Close() {
	o.end(nil)
	if o.conn.IsConnected() {
		ctx, cancel := context.WithTimeout(context.Background(), farewellTime)
		defer cancel()
		_ = o.purge(ctx, workStream, workSubjects)
		_ = o.purge(ctx, reportStream, reportSubjects)
		_ = o.js.DeleteConsumer(ctx, reportStream, o.id)
	}
	o.conn.Close()
	o.stopped.Wait()
}

// Do implements arena.Crew.
func (o *Organiser) Do(ctx context.Context, a *arena.Assignment, accept func(*arena.Outcome) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(o.life, func() { cancel(context.Cause(o.life)) })()

	msg, objects := o.write(a)
	id, w := msg.Header.Get(orderHeader), &waiter{reports: make(chan jetstream.Msg, 16), lost: make(chan struct{}, 1)}
	o.mu.Lock()
	o.waiting[id] = w
	o.mu.Unlock()
	defer func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		delete(o.waiting, id)
	}()
	history, ticks := newHistory(a), time.Tick(o.heartbeat)
	for send := true; ; {
		if send {
			if err := o.send(ctx, w, msg, objects); err != nil {
				return err
			}
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-w.lost:
			send = true
		case <-ticks:
			send = false
		case delivered := <-w.reports:
			r, err := o.read(ctx, delivered)
			if err == nil && r.Outcome != nil {
				err = accept(r.Outcome)
			}
			send = errors.As(err, new(*arena.Discrepancy))
			if err != nil && !send {
				return err
			}
			o.discard(delivered)
			if err != nil {
				o.hub.say("Refused a result from the worker %s: %v", r.Worker, err)
			} else if r.Outcome != nil {
				o.workers.count(a)
				return nil
			}
			history.note(r, err)
		}
		if err := history.hopeless(o.workers.present, o.declinedFor); err != nil {
			return err
		}
	}
}

// objects gives the content of each object that an order refers to, by name.
type objects map[string]func() ([]byte, error)

func (o *Organiser) write(a *arena.Assignment) (*nats.Msg, objects) {
	out, objects := order{Assignment: *a, Confined: o.tournament.Confined}, objects{}
	out.Assignment.Bots = nil
	for _, entry := range a.Bots {
		source, policy := o.tournament.Bots[entry.Name], entry.Policy
		bot := botOrder{Discreet: source.Discreet}
		switch spec := bots.SpecOf(source.Source); {
		case policy != nil:
			bot.Policy = hashOf(policy)
			objects[bot.Policy] = func() ([]byte, error) { return policy, nil }
		case spec.Path == "":
			bot.House, bot.Command, bot.Dir = spec.House, spec.Command, spec.Dir
		default:
			bot.Files = source.Hash
			objects[bot.Files] = func() ([]byte, error) { return bots.Pack(spec.Path, source.Hash) }
		}
		entry.Policy = nil
		out.Bots, out.Assignment.Bots = append(out.Bots, bot), append(out.Assignment.Bots, entry)
	}
	msg := &nats.Msg{Subject: workSubjects + o.id, Data: encode(&out)}
	msg.Header = nats.Header{versionHeader: {version}, orderHeader: {hashOf(msg.Data)}}
	return msg, objects
}

func (o *Organiser) send(ctx context.Context, w *waiter, msg *nats.Msg, objects objects) error {
	for name, content := range objects {
		o.mu.Lock()
		if o.uploads[name] == nil {
			o.uploads[name] = sync.OnceValue(func() error {
				uploadSlots <- struct{}{}
				defer func() { <-uploadSlots }()
				return o.put(ctx, filesBucket, name, content)
			})
		}
		upload := o.uploads[name]
		o.mu.Unlock()
		if err := upload(); err != nil {
			return err
		}
	}
	err := o.publish(ctx, msg)
	o.mu.Lock()
	defer o.mu.Unlock()
	w.sent = time.Now()
	return err
}

// uploadSlots bounds the bots that are packed in memory at once.
var uploadSlots = make(chan struct{}, 4)

// read calls a report that cannot be understood a discrepancy, like a wrong one.
func (o *Organiser) read(ctx context.Context, msg jetstream.Msg) (r report, err error) {
	data := msg.Data()
	if name := msg.Headers().Get(objectHeader); name != "" {
		data, err = o.get(ctx, largeBucket, name)
	}
	if err = cmp.Or(err, json.Unmarshal(data, &r)); err != nil && ctx.Err() == nil {
		err = &arena.Discrepancy{Problem: "its report cannot be read: " + err.Error()}
	}
	return r, err
}

// receive hands each report to whoever waits for it.
func (o *Organiser) receive() {
	for o.life.Err() == nil {
		var consumer jetstream.Consumer
		err := o.persist(o.life, requestTime, func(ctx context.Context) (err error) {
			if err = o.prepare(ctx); err == nil {
				consumer, err = o.js.Consumer(ctx, reportStream, o.id)
			}
			return err
		})
		if err != nil {
			o.end(err)
		}
		for err == nil && o.life.Err() == nil {
			var batch jetstream.MessageBatch
			if batch, err = consumer.Fetch(256, jetstream.FetchMaxWait(o.heartbeat/2)); err == nil {
				for msg := range batch.Messages() {
					o.deliver(msg)
				}
				err = batch.Error()
			}
		}
	}
}

func (o *Organiser) deliver(msg jetstream.Msg) {
	o.mu.Lock()
	w := o.waiting[msg.Headers().Get(orderHeader)]
	o.mu.Unlock()
	if w != nil {
		select {
		case w.reports <- msg:
		default: // JetStream will bring it again
		}
		return
	}
	// It is a duplicate, unless it is from before a resume whose order has not been sent yet.
	if deliveries(msg) < 3 {
		_ = msg.NakWithDelay(o.heartbeat)
	} else {
		o.discard(msg)
	}
}

// discard takes a report off the hub. If that fails, it comes again and finds nobody waiting, or expires.
func (o *Organiser) discard(msg jetstream.Msg) {
	_ = msg.Ack()
	if name := msg.Headers().Get(objectHeader); name != "" {
		ctx, cancel := context.WithTimeout(o.life, requestTime)
		defer cancel()
		if store, err := o.bucket(ctx, largeBucket); err == nil {
			_ = store.Delete(ctx, name)
		}
	}
}
