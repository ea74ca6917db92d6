package main

// Whatever fails in a cluster, the digest is that of a local run.

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/bots"
)

// waitsOnTimers marks a test that sits out the hub's timeouts.
func waitsOnTimers(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("waits for the hub's timeouts")
	}
	t.Parallel()
}

func TestClusterSurvivesAKilledWorker(t *testing.T) {
	waitsOnTimers(t)
	r := newStuckRun(t)
	r.first.stop(os.Kill)
	r.worker()
	r.finishes()
}

func TestClusterSurvivesARestartedHub(t *testing.T) {
	waitsOnTimers(t)
	for name, wiped := range map[string]bool{"with its queue": false, "without its queue": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newStuckRun(t)
			r.hub.stop(os.Kill)
			r.organiser.says("Lost the hub")
			r.first.says("Lost the hub")
			r.releasePuppet("pup") // so that a result is ready while the hub is away
			if wiped {
				r.check(os.Rename(r.path("hub/jetstream"), r.path("lost")))
			}
			r.startHub()
			r.finishes()
			r.organiser.says("The hub is back")
		})
	}
}

func TestClusterSurvivesARestartedOrganiser(t *testing.T) {
	t.Parallel()
	for _, signal := range stopSignals() {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			r := newStuckRun(t)
			tap := r.tap()
			if stopped := r.organiser.stop(signal); signal == os.Interrupt {
				stopped.endsWith(t, 130, `pigarena resume t\.db --hub`)
			}
			r.pigarena("verify", "t.db").endsWith(t, 3)
			r.releasePuppet("pup")
			r.first.until("a result that nobody waits for", func() bool { return tap.sawReport(func(r tappedReport) bool { return r.Outcome != nil }) })
			r.organiser = r.organise("resume", "t.db")
			r.finishes()
		})
	}
}

func TestClusterWorkersJoinAndLeave(t *testing.T) {
	t.Parallel()
	r := newStuckRun(t)
	second := r.worker()
	r.organiser.says("Workers: 2, with 2 slots")
	for _, worker := range []*node{r.first, second} {
		if left := worker.stop(politeSignal()); politeSignal() == os.Interrupt {
			left.endsWith(t, 130)
		}
	}
	r.organiser.says("(?s)Workers: 2.*There are no workers")
	r.worker()
	r.finishes()
}

func TestClusterRefusesWrongResultsAndPlaysThemAgain(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	run, local := l.plan("random", "rolls:3")
	tap, organiser := l.tap(), l.organise(append(run, "--out", "t.db")...)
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
		msg := tap.take(organiser)
		var order struct{ Assignment arena.Assignment }
		l.check(json.Unmarshal(msg.Data(), &order))
		var specs []bots.Spec
		for _, bot := range order.Assignment.Bots {
			specs = append(specs, bots.Spec{House: bot.Name})
		}
		entrants, err := bots.Open(t.Context(), specs, bots.Options{})
		l.check(err)
		outcome, err := order.Assignment.Do(t.Context(), entrants)
		l.check(err)
		if outcome.Batch != nil {
			lies[0](outcome)
			lies = lies[1:]
		}
		report, err := json.Marshal(tappedReport{Worker: "liar", Outcome: outcome})
		l.check(err)
		tap.answer(msg, report)
	}
	tap.answer(tap.take(organiser), []byte("no report"))
	organiser.says(`(?s)(Refused a result from the worker liar.*){7}`)
	organiser.says("its report cannot be read")
	if stored := l.askRecord("t.db", "SELECT count(*) FROM batches"); stored > 0 {
		t.Errorf("%d wrong results were stored", stored)
	}
	l.worker()
	organiser.finishesAs(local)
	l.pigarena("verify", "t.db").endsWith(t, 0)
}
