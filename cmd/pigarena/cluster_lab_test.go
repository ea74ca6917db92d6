package main

// A lab is a hub, workers and organisers, each a real process, on loopback.

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

var builtHub = sync.OnceValues(func() (string, error) {
	return buildServer("pigarena-hub", "github.com/pigarena/pigarena/cmd/pigarena-hub")
})

// buildServer builds one apart, since linking it here would slow every start of pigarena.
func buildServer(name, pkg string) (string, error) {
	path := filepath.Join(os.Getenv("PIGARENA_CACHE"), name+".exe") // Windows needs the ending; no other system minds
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", path, pkg)
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return path, nil
}

type lab struct {
	workspace
	hub                         *node
	organiserToken, workerToken string
	nodes                       []*node
}

func newLab(t testing.TB) *lab {
	t.Helper()
	l := newEmptyLab(t)
	l.startHub()
	return l
}

func newEmptyLab(t testing.TB) *lab {
	need(t, "go")
	l := &lab{workspace: newWorkspace(t)}
	t.Cleanup(func() {
		for _, n := range l.nodes {
			if <-n.ended; t.Failed() { // the test's end has killed it
				t.Logf("%.90q:\n%s", n.cmd.Args, n.output("stderr"))
			}
		}
	})
	return l
}

func (l *lab) check(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

// A node is a process whose output can be read while it runs.
type node struct {
	lab    *lab
	name   string
	cmd    *exec.Cmd
	ended  chan struct{}
	status int
}

func (l *lab) start(env []string, program string, args ...string) *node {
	l.t.Helper()
	n := &node{lab: l, name: fmt.Sprint("node", len(l.nodes)), cmd: l.command(program, args...), ended: make(chan struct{})}
	stdout, err := os.Create(l.path(n.name + ".stdout"))
	l.check(err)
	stderr, err := os.Create(l.path(n.name + ".stderr"))
	l.check(err)
	n.cmd.Stdout, n.cmd.Stderr, n.cmd.Env = stdout, stderr, append(os.Environ(), env...)
	l.check(n.cmd.Start())
	l.nodes = append(l.nodes, n)
	go func() {
		n.status = statusOf(n.cmd.Wait())
		_, _ = stdout.Close(), stderr.Close()
		close(n.ended)
	}()
	return n
}

func (n *node) output(stream string) string { return n.lab.recordBytes(n.name + "." + stream) }

// until waits for something to happen while the node runs.
func (n *node) until(what string, happened func() bool) {
	n.lab.t.Helper()
	for !happened() {
		select {
		case <-n.ended:
			if !happened() {
				n.lab.t.Fatalf("%s ended with status %d while the test waited for %s", n.name, n.status, what)
			}
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// says waits for a pattern in the node's output, and returns its groups.
func (n *node) says(pattern string) (groups []string) {
	n.lab.t.Helper()
	re := regexp.MustCompile(pattern)
	n.until(pattern, func() bool {
		groups = re.FindStringSubmatch(n.output("stdout") + n.output("stderr"))
		return groups != nil
	})
	return groups
}

func (n *node) wait() outcome {
	<-n.ended
	return outcome{n.output("stdout"), n.output("stderr"), n.status}
}

func (n *node) stop(signal os.Signal) outcome {
	n.lab.t.Helper()
	n.lab.check(n.cmd.Process.Signal(signal))
	return n.wait()
}

// politeSignal is Ctrl-C, where a program can send that.
func politeSignal() os.Signal { return stopSignals()[len(stopSignals())-1] }

// finishesAs waits for an organiser, which must give the local run's digest.
func (n *node) finishesAs(local results.Leaderboard) (board results.Leaderboard) {
	t := n.lab.t
	t.Helper()
	n.lab.check(json.Unmarshal([]byte(n.wait().endsWith(t, 0).stdout), &board))
	if board.Digest == "" || board.Digest != local.Digest {
		t.Errorf("the digest is %q, and a local run's %q\n%+v\n%+v", board.Digest, local.Digest, board.Standings, local.Standings)
	}
	return board
}

func (l *lab) startHub() {
	l.t.Helper()
	program, err := builtHub()
	l.check(err)
	l.hub = l.start(nil, program, "--dir", "hub")
	tokens := l.hub.says(`^organiser (\S+)\nworker (\S+)\n`)
	l.organiserToken, l.workerToken = tokens[1], tokens[2]
}

// bareWorker has only the flags given, and a cache of its own, as on another machine.
func (l *lab) bareWorker(env []string, flags ...string) *node {
	l.t.Helper()
	env = append(env, "PIGARENA_CACHE="+l.path(fmt.Sprint("cache", len(l.nodes))))
	n := l.start(env, "pigarena", append([]string{"worker"}, flags...)...)
	n.says("Joined the hub")
	return n
}

// worker has one slot, and runs any bot on any system.
func (l *lab) worker(env ...string) *node {
	l.t.Helper()
	return l.bareWorker(env, "--hub", l.workerToken, "--workers", "1", "--allow-commands", "--sandbox", "auto")
}

func (l *lab) organise(args ...string) *node {
	l.t.Helper()
	return l.start(nil, "pigarena", slices.Concat(args, []string{"--hub", l.organiserToken, "--format", "json"})...)
}

// plan returns a run with four batches at each table, and its leaderboard on one machine.
func (l *lab) plan(args ...string) (run []string, local results.Leaderboard) {
	l.t.Helper()
	run = slices.Concat([]string{"run", "--target", "12", "--games", "2200", "--seed", longSeed}, patientLimits, args)
	local, _ = l.leaderboard(append(run, "--no-record")...)
	return slices.Clip(run), local
}

// A stuckRun is recorded in t.db. Its only worker has played one batch of four, and waits for its bot in the second.
type stuckRun struct {
	*lab
	organiser, first *node
	local            results.Leaderboard
}

func newStuckRun(t *testing.T) stuckRun {
	t.Helper()
	l := newLab(t)
	run, local := l.plan("random", l.puppet("pup", puppet{Mode: protocol.Interleaved}))
	const start = 4 // after the admission, the worker's own trial and one batch
	l.holdPuppet("pup", start)
	r := stuckRun{l, l.organise(append(run, "--out", "t.db")...), l.worker(), local}
	r.organiser.until("the second batch", func() bool { return l.puppetStarts("pup") >= start })
	r.untilStored(1)
	return r
}

func (r stuckRun) stored() int { return r.askRecord("t.db", "SELECT count(*) FROM batches") }

func (r stuckRun) untilStored(batches int) {
	r.t.Helper()
	r.organiser.until(fmt.Sprint(batches, " batches"), func() bool { return r.stored() >= batches })
}

// finishes checks that nothing was lost or counted twice.
func (r stuckRun) finishes() {
	r.t.Helper()
	r.releasePuppet("pup")
	r.organiser.finishesAs(r.local)
	verified, _ := r.leaderboard("verify", "t.db")
	equalBoards(r.t, r.local, verified)
	if got := r.stored(); got != 4 {
		r.t.Errorf("the record has %d batches, want 4", got)
	}
}
