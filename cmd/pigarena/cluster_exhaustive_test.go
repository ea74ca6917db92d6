//go:build exhaustive

package main

// Killed programs under the real timers, and a server that is not the hub. arena/cluster has quick versions.

import (
	"os"
	"strings"
	"testing"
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

func TestClusterSurvivesAKilledOrganiser(t *testing.T) {
	waitsOnTimers(t)
	restartOrganiser(t, os.Kill)
}

func TestClusterBatchThatNoWorkerCanPlayEndsResumably(t *testing.T) {
	waitsOnTimers(t)
	r := newStuckRun(t)
	r.first.stop(politeSignal())
	r.releasePuppet("pup")
	starts := r.puppetStarts("pup")
	r.bareWorker(nil, "--hub", r.workerToken) // which refuses cmd: bots
	r.organiser.wait().endsWith(t, 1, "no worker can play a batch of pup, random", "not set to allow commands", `pigarena resume t\.db --hub`)
	if r.puppetStarts("pup") != starts {
		t.Error("a worker ran a cmd: bot that its owner had not allowed")
	}
	r.worker()
	r.organiser = r.organise("resume", "t.db")
	r.finishes()
}

func TestClusterUsesAnExistingServerByURL(t *testing.T) {
	t.Parallel()
	l := newEmptyLab(t)
	program, err := buildServer("nats-server", "github.com/nats-io/nats-server/v2")
	l.check(err)
	server := l.start(nil, program, "--jetstream", "--store_dir", "nats", "--addr", "127.0.0.1", "--port", "-1", "--user", "ann", "--pass", "sesame")
	address := server.says(`(?s)client connections on (\S+).*Server is ready`)[1]
	run, local := l.plan("random", "hold:8", "--no-record")

	l.organiserToken = "nats://ann:barley@" + address
	if refused := l.organise(run...).wait().endsWith(t, 2, "does not accept"); strings.Contains(refused.stderr, "barley") {
		t.Errorf("the password is shown: %s", refused.stderr)
	}
	l.organiserToken = "nats://ann:sesame@" + address
	l.workerToken = l.organiserToken
	l.worker()
	l.organise(run...).finishesAs(local)
}
