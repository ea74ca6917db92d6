package main

// Stopping the programs of a cluster. arena/cluster tests the other faults in process.

import (
	"os"
	"testing"
)

func TestClusterSurvivesAStoppedOrganiser(t *testing.T) {
	t.Parallel()
	restartOrganiser(t, politeSignal())
}

func restartOrganiser(t *testing.T, signal os.Signal) {
	r := newStuckRun(t)
	tap := r.tap()
	if stopped := r.organiser.stop(signal); signal == os.Interrupt {
		stopped.endsWith(t, 130, `pigarena resume t\.db --hub`)
	}
	r.pigarena("verify", "t.db").endsWith(t, 3)
	r.releasePuppet("pup")
	r.first.until("a result that nobody waits for", func() bool { return tap.sawOutcome() })
	r.organiser = r.organise("resume", "t.db")
	r.finishes()
}

func TestClusterWorkersJoinAndLeave(t *testing.T) {
	long(t)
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
