package cluster

// Whatever fails in a cluster, the result is that of a local run.

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/results/store"
)

func TestItSurvivesAWorkerThatGoesSilent(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	r := l.stuckRun()
	defer r.first.freeze()()
	l.worker()
	r.finishes()
}

func TestItDropsAFrozenWorkersLateDuplicate(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	r := l.stuckRun()
	name, tap := r.first.says(`Joined the hub as (\S+),`)[1], l.tap()
	giveBack := tap.keep()
	thaw := r.first.freeze()
	defer thaw()
	l.worker()
	r.untilStored(3) // all but the kept one, so the frozen worker's too
	thaw()
	r.gate.release()
	late := func(r tappedReport) bool { return r.Worker == name && r.Outcome != nil }
	until(t, "the late result", func() bool { return tap.sawReport(late) })
	giveBack()
	r.finishes()
}

func TestItSurvivesARestartedHub(t *testing.T) {
	t.Parallel()
	for name, wiped := range map[string]bool{"with its queue": false, "without its queue": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLab(t)
			r := l.stuckRun()
			l.stopServer()
			r.says("Lost the hub")
			r.first.says("Lost the hub")
			r.gate.release() // so that a result is ready while the hub is away
			if wiped {
				l.dir += "/empty"
			}
			l.startServer(l.dir)
			r.finishes()
			r.says("The hub is back")
		})
	}
}

func TestItSurvivesARestartedOrganiser(t *testing.T) {
	t.Parallel()
	for name, killed := range map[string]bool{"stopped": false, "killed": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLab(t)
			r, tap := l.stuckRun(), l.tap()
			if killed {
				r.organiser.conn.Close() // which leaves its orders on the hub
			}
			if r.stop() == nil {
				t.Fatal("the run finished")
			}
			r.read(func(file *store.File) {
				if digest := file.Header().Digest; digest != "" {
					t.Errorf("the unfinished record has the digest %s", digest)
				}
			})
			r.gate.release()
			done := func(r tappedReport) bool { return r.Outcome != nil }
			until(t, "a result that nobody waits for", func() bool { return tap.sawReport(done) })
			r.run = l.organise(r.plan)
			r.finishes()
		})
	}
}

func TestWorkersJoinAndLeave(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	r := l.stuckRun()
	second := l.worker()
	r.says("2 workers, 2 slots")
	for _, worker := range []*node{second, r.first} {
		if err := worker.stop(); !errors.Is(err, context.Canceled) {
			t.Errorf("the worker ended with %v", err)
		}
	}
	r.says(`(?s)2 workers.*\n0 workers`)
	l.worker()
	r.finishes()
}

func TestABatchThatNoWorkerCanPlayEndsTheRunResumably(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.timers.declinedFor = 200 * time.Millisecond
	r := l.stuckRun()
	_ = r.first.stop()
	unable := l.worker(func(w *Worker) { w.Discreet = nil })
	err := fmt.Sprint(r.wait())
	if !strings.Contains(err, "no worker can play a batch of a, b") || !strings.Contains(err, "cannot keep a bot anonymous") {
		t.Errorf("the error is %v", err)
	}
	unable.says("Handing work back: a: ")
	l.timers.declinedFor = time.Hour
	l.worker()
	r.run = l.organise(r.plan)
	r.finishes()
}

func TestWrongResultsAreRefusedAndPlayedAgain(t *testing.T) {
	t.Parallel()
	l := newLab(t)

	tap, r := l.tap(), l.organise(l.plan(fourBatches(), "random", "rolls:3"))
	lies := []func(*arena.Outcome){
		func(o *arena.Outcome) { o.Batch.Wins[0]++; o.Batch.Wins[1]-- },
		func(o *arena.Outcome) { o.Batch.Decisions[0] ^= 1 },
		func(o *arena.Outcome) { o.Batch.Decisions = nil },
		func(o *arena.Outcome) { o.Batch.Seats = []int{7} },
		func(o *arena.Outcome) { o.Batch.Wins = nil },
		func(o *arena.Outcome) { o.Batch.Deals /= 2 },
		func(o *arena.Outcome) { o.Batch = nil },
	}
	for len(lies) > 0 {
		msg := tap.take()
		var order struct{ Assignment arena.Assignment }
		check(t, json.Unmarshal(msg.Data(), &order))
		var specs []bots.Spec
		for _, bot := range order.Assignment.Bots {
			specs = append(specs, bots.Spec{House: bot.Name})
		}
		entrants, err := bots.Open(t.Context(), specs, bots.Options{})
		check(t, err)
		outcome, err := order.Assignment.Do(t.Context(), entrants)
		check(t, err)
		if outcome.Batch != nil {
			lies[0](outcome)
			lies = lies[1:]
		}
		report, err := json.Marshal(tappedReport{Worker: "liar", Outcome: outcome})
		check(t, err)
		tap.answer(msg, report)
	}
	tap.answer(tap.take(), []byte("no report"))
	r.says(`(?s)(Refused a result from the worker liar.*){7}`)
	r.says("its report cannot be read")
	if stored := r.stored(); stored > 0 {
		t.Errorf("%d wrong results were stored", stored)
	}
	l.worker()
	r.finishes()
}
