package cluster

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/results"
)

var admission = &arena.Assignment{Bots: []results.Entry{{Name: "mine"}}}

func TestAnOrderIsGivenUpOnlyOnceEveryWorkerHasLongDeclinedIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, declinedFor := newHistory(admission), defaultTimers.declinedFor
		after := func(wait time.Duration, present ...string) error {
			time.Sleep(wait)
			return h.hopeless(func() []string { return present }, declinedFor)
		}
		h.note(report{Worker: "a", Declined: "no Java"}, nil)
		if err := errors.Join(after(0, "a"), after(time.Hour), after(time.Hour, "a", "able"), after(declinedFor, "a")); err != nil {
			t.Errorf("given up too soon: %v", err)
		}
		if err := after(time.Second, "a"); err == nil || err.Error() != "no worker can try the bot mine: a says: no Java" {
			t.Errorf("the error is %v", err)
		}
	})
}

func TestAnOrderThatNeverSucceedsIsGivenUp(t *testing.T) {
	for says, refusal := range map[string]error{"died or went silent": nil, "refused: wrong wins": errors.New("wrong wins")} {
		h := newHistory(admission)
		for attempt := 1; attempt <= maxAttempts+1; attempt++ {
			h.note(report{Worker: "a"}, refusal)
			if err := h.hopeless(nil, time.Hour); (err != nil) != (attempt > maxAttempts) || (err != nil && !strings.Contains(err.Error(), says)) {
				t.Errorf("attempt %d gives %v", attempt, err)
			}
		}
	}
}

func TestTheWorkerListForgetsWorkersThatLeaveOrGoSilent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, ackWait := workerList{heard: map[string]heard{}, started: time.Now()}, defaultTimers.ackWait
		hear := func(worker string, slots int) { r.hear(&nats.Msg{Data: encode(&status{worker, slots})}) }
		want := func(want Activity) {
			t.Helper()
			if got := r.activity(ackWait); got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
		}
		hear("silent", 1)
		hear("leaving", 2)
		hear("steady", 4)
		r.hear(&nats.Msg{Data: []byte("noise")})
		want(Activity{Workers: 3, Slots: 7})
		time.Sleep(2 * ackWait)
		hear("leaving", 0)
		hear("steady", 4)
		r.count(&arena.Assignment{Batch: &results.Batch{Deals: 800}})
		want(Activity{Workers: 1, Slots: 4, GamesPerSecond: 800 / (2 * ackWait).Seconds()})
	})
}
