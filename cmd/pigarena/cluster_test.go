package main

// Tournaments on a healthy cluster.

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/pigarena/pigarena/protocol"
)

// pythonBot writes a bot with that promise, which must travel to the workers as a file.
func (l *lab) pythonBot(name string, mode protocol.Mode) string {
	need(l.t, "python3")
	l.write(name, strings.ReplaceAll(honestSource(l.t, "files/in_python.py"), "pure", string(mode)))
	return name
}

func TestClusterGivesTheDigestOfALocalRun(t *testing.T) {
	t.Parallel()
	for _, flags := range []string{"--scoring adjusted --variant two-dice", "--scoring exact", "--players 3 --final-round --games 90"} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			l := newLab(t)
			shaky := l.puppet("shaky", puppet{Mode: protocol.Interleaved, HoldAt: 9, CrashAt: [2]int{0, 7}})
			run, local := l.plan(append([]string{"hold:8", "keep-pace", shaky, "--max-faults", "1", "--games", "200"}, strings.Fields(flags)...)...)
			if standingOf(t, local, "shaky").Faults == 0 {
				t.Fatal("no bot faulted")
			}
			l.worker()
			l.worker()
			equalBoards(t, local, l.organise(append(run, "--out", "t.db")...).finishesAs(local))
			l.pigarena("verify", "t.db").endsWith(t, 0)
		})
	}
}

func TestClusterServesTwoTournamentsAtOnce(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	// Their admissions are the same orders, to the byte.
	one, localOne := l.plan("random", "hold:8")
	two, localTwo := l.plan("random", "hold:8", "--seed", longSeed+"2")
	first, second := l.organise(append(one, "--out", "1.db")...), l.organise(append(two, "--no-record")...)
	first.says("There are no workers")
	second.says("There are no workers")
	l.worker()
	if first.finishesAs(localOne).Digest == second.finishesAs(localTwo).Digest {
		t.Error("two seeds gave one digest")
	}
}

func TestClusterCarriesAReportLargerThanAMessage(t *testing.T) {
	waitsOnTimers(t)
	l := newLab(t)
	run, local := l.plan("a=rolls:8", "b=rolls:8", "--target", "10000", "--games", "2000")
	tap := l.tap()
	l.worker()
	l.organise(append(run, "--no-record")...).finishesAs(local)
	tap.catchUp()
	if !slices.ContainsFunc(tap.messages("pig.reports."), func(msg *nats.Msg) bool { return msg.Header.Get("Pig-Object") != "" }) {
		t.Error("every report fitted a message")
	}
	store, err := tap.js.ObjectStore(t.Context(), "pig-large")
	l.check(err)
	if left, err := store.List(t.Context()); !errors.Is(err, jetstream.ErrNoObjectsFound) {
		t.Errorf("%d reports stay on the hub after they were stored: %v", len(left), err)
	}
}

func TestClusterUsesAnExistingServerByURL(t *testing.T) {
	waitsOnTimers(t)
	l := newEmptyLab(t)
	program, err := builtNATS()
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

// wantUnsent checks all the traffic of a finished run, in which a file must have travelled.
func (t *tap) wantUnsent(secrets ...string) {
	t.t.Helper()
	t.catchUp()
	if len(t.messages("pig.work.")) == 0 || len(t.messages("$O.pig-files.C.")) == 0 {
		t.t.Fatal("the tap saw no order or no object")
	}
	for _, msg := range t.messages("") {
		for _, secret := range secrets {
			if whole := fmt.Appendf(nil, "%s %s %s", msg.Subject, msg.Header, msg.Data); bytes.Contains(whole, []byte(secret)) {
				t.t.Fatalf("%q is in %.2000q", secret, whole)
			}
		}
	}
}

func TestClusterNeverSendsTheSeed(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	run, local := l.plan(l.pythonBot("table.py", protocol.Pure), l.pythonBot("live.py", protocol.Interleaved), "--games", "100")
	tap := l.tap()
	l.worker()
	l.organise(append(run, "--out", "t.db")...).finishesAs(local)
	tap.wantUnsent(longSeed, fmt.Sprintf("%x", longSeed))
}

func TestClusterKeepsARunAnonymous(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	need(t, "python3")
	l.write("clumsy.py", `import json, sys
input()
print(json.dumps({"type": "ready", "mode": "interleaved"}), flush=True)
input()
sys.exit("written by " + "grace".title())
`)
	run, local := l.plan("Adelaide="+l.pythonBot("mine.py", protocol.Interleaved), "Bartholomew=clumsy.py", "hold:8", "--games", "20", "--max-faults", "1", "--anonymous")
	tap := l.tap()
	l.worker()
	l.organise(append(run, "--out", "t.db")...).finishesAs(local)
	names := []string{"Adelaide", "Bartholomew", "Grace"}
	tap.wantUnsent(names...)
	for _, name := range append(names, "clumsy", "mine.py") {
		if strings.Contains(l.recordBytes("t.db"), name) {
			t.Errorf("the record names %s", name)
		}
	}
}

func TestPigarenaLinksNoNATSServer(t *testing.T) {
	t.Parallel()
	need(t, "go")
	listed := capture(exec.Command("go", "list", "-deps", "-test", ".")).endsWith(t, 0).stdout
	if !strings.Contains(listed, "nats-io/nats.go") || strings.Contains(listed, "nats-io/nats-server") {
		t.Errorf("pigarena and its tests must link the client alone:\n%s", listed)
	}
}
