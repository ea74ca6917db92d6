package main

// Tournaments on a healthy cluster.

import (
	"bytes"
	"fmt"
	"os/exec"
	"strings"
	"testing"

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
	l := newLab(t)
	shaky := l.puppet("shaky", puppet{Mode: protocol.Interleaved, HoldAt: 9, CrashAt: [2]int{0, 7}})
	flags := strings.Fields("--max-faults 1 --games 200 --scoring adjusted --variant two-dice")
	run, local := l.plan(append(flags, "hold:8", "keep-pace", shaky)...)
	if standingOf(t, local, "shaky").Faults == 0 {
		t.Fatal("no bot faulted")
	}
	l.worker()
	l.worker()
	equalBoards(t, local, l.organise(append(run, "--out", "t.db")...).finishesAs(local))
	l.pigarena("verify", "t.db").endsWith(t, 0)
}

func TestClusterSendsHouseRulesToItsWorkers(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.write("ours.toml", "target = 30\nplayers = 3\nroll = [{when = 'ones > 0', then = 'wipe'}]\nhold = [{when = 'score % 3 == 0', opponent = 0}]")
	run, local := l.plan("--rules", "ours.toml", "--games", "90", "--scoring", "adjusted", "hard", "random", l.pythonBot("py.py", protocol.Interleaved))
	l.worker()
	equalBoards(t, local, l.organise(append(run, "--out", "t.db")...).finishesAs(local))
	l.pigarena("verify", "t.db").endsWith(t, 0)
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

func TestClusterSendsNeitherTheSeedNorAnAnonymousRunsNames(t *testing.T) {
	long(t)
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
	tap.wantUnsent(append(names, longSeed, fmt.Sprintf("%x", longSeed))...)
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
