package cluster

// Tournaments on a healthy cluster, and what its workers hand back.

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/results"
)

func TestItGivesTheResultOfALocalRun(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*results.Settings){
		"adjusted, two dice": func(s *results.Settings) { s.Scoring, s.Rules.Variant = results.Adjusted, pig.TwoDice },
		"exact":              func(s *results.Settings) { s.Scoring = results.Exact },
		"three players, final round": func(s *results.Settings) {
			s.Rules.Players, s.Rules.FinalRound, s.Games, s.Batching.First = 3, true, 90, 16
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l, settings := newLab(t), fourBatches()
			settings.Games, settings.Limits.MaxFaults = 200, 1
			change(&settings)
			p := l.plan(settings, "hold:8", "keep-pace", "shaky=cmd:shaky")
			faulted := func(s results.Standing) bool { return s.Name == "shaky" && s.Faults > 0 }
			if !slices.ContainsFunc(p.local.Standings, faulted) {
				t.Fatal("no bot faulted")
			}
			l.worker()
			l.worker()
			l.organise(p).finishes()
		})
	}
}

func TestItServesTwoTournamentsAtOnce(t *testing.T) {
	t.Parallel()
	l, other := newLab(t), fourBatches()
	other.Seed += "2"
	// Their admissions are the same orders, to the byte.
	first, second := l.organise(l.plan(fourBatches(), "random", "hold:8")), l.organise(l.plan(other, "random", "hold:8"))
	first.says("0 workers")
	second.says("0 workers")
	l.worker()
	first.finishes()
	second.finishes()
	if first.board.Digest == second.board.Digest {
		t.Error("two seeds gave one digest")
	}
}

func TestItCarriesAReportLargerThanAMessage(t *testing.T) {
	t.Parallel()
	l, settings := newLab(t), fourBatches()
	settings.Rules.Target, settings.Games = 10_000, 200
	l.timers.ackWait = defaultTimers.ackWait // a duplicate's report could outlast the run
	p, tap := l.plan(settings, "a=rolls:8", "b=rolls:8"), l.tap()
	l.worker()
	l.organise(p).finishes()
	tap.catchUp()
	refers := func(msg *nats.Msg) bool { return msg.Header.Get("Pig-Object") != "" }
	if !slices.ContainsFunc(tap.messages("pig.reports."), refers) {
		t.Error("every report fitted a message")
	}
	store, err := tap.js.ObjectStore(t.Context(), "pig-large")
	check(t, err)
	if left, err := store.List(t.Context()); !errors.Is(err, jetstream.ErrNoObjectsFound) {
		t.Errorf("%d reports stay on the hub after they were stored: %v", len(left), err)
	}
}

func TestAWrongPasswordIsRefusedAndNotShown(t *testing.T) {
	t.Parallel()
	hub := Hub{URL: "nats://organiser:barley@" + newLab(t).newRelay().address}
	_, refusal := Organise(t.Context(), hub, Tournament{})
	for _, err := range []error{refusal, Worker{Hub: hub}.Run(t.Context())} {
		text := fmt.Sprint(err)
		if !errors.Is(err, ErrRefused) || !strings.Contains(text, "does not accept") || strings.Contains(text, "barley") {
			t.Errorf("the error is %v", err)
		}
	}
}

const pythonBot = `import json, sys
for line in sys.stdin:
    m = json.loads(line)
    if m["type"] == "hello":
        print(json.dumps({"type": "ready", "mode": %q}), flush=True)
    elif m["type"] == "decide":
        print(json.dumps({"id": m["id"], "action": "hold" if m["turn_total"] >= 8 else "roll"}), flush=True)
`

func TestItNeverSendsTheSeed(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("python3"); err != nil && os.Getenv("CI") == "" {
		t.Skip("needs python3")
	}
	l, settings := newLab(t), fourBatches()
	settings.Games = 100
	var files []string
	for _, mode := range []string{"pure", "interleaved"} {
		path := filepath.Join(t.TempDir(), mode+".py")
		check(t, os.WriteFile(path, fmt.Appendf(nil, pythonBot, mode), 0o600))
		files = append(files, path)
	}
	p, tap := l.plan(settings, files...), l.tap()
	l.worker()
	l.organise(p).finishes()
	tap.catchUp()
	if len(tap.messages("pig.work.")) == 0 || len(tap.messages("$O.pig-files.C.")) == 0 {
		t.Fatal("the tap saw no order or no object")
	}
	for _, msg := range tap.messages("") {
		whole := fmt.Appendf(nil, "%s %s %s", msg.Subject, msg.Header, msg.Data)
		if bytes.Contains(whole, []byte(seed)) || bytes.Contains(whole, fmt.Appendf(nil, "%x", seed)) {
			t.Fatalf("the seed is in %.2000q", whole)
		}
	}
}

func TestAWorkerHandsBackAnotherVersion(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	tap, r := l.tap(), l.organise(l.plan(fourBatches(), "random", "hold:8"))
	// A real order, as a later release would send it for a tournament of its own.
	order := tap.take()
	check(t, order.Nak())
	header := nats.Header{"Pig-Version": {"99"}, "Pig-Order": {"later"}}
	_, err := tap.js.PublishMsg(t.Context(), &nats.Msg{Subject: "pig.work.later", Header: header, Data: order.Data()})
	check(t, err)
	worker := l.worker()
	refusal := func(r tappedReport) bool { return r.Order == "later" && strings.Contains(r.Declined, `version "99"`) }
	until(t, "the refusal", func() bool { return tap.sawReport(refusal) })
	r.finishes()
	_ = worker.stop()
	if again := tap.take(); again.Subject() != "pig.work.later" {
		t.Errorf("the queue has %s, not the order that was handed back", again.Subject())
	}
}

func TestAWorkerRunsNoCommandUnlessAllowed(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.timers.declinedFor = 100 * time.Millisecond
	trace := filepath.Join(t.TempDir(), "ran")
	p := l.plan(fourBatches(), "random", "hold:8", fmt.Sprintf("mine=cmd:shaky '%s'", trace))
	check(t, os.Remove(trace))
	l.worker(func(w *Worker) { w.AllowCommands = false })
	err := fmt.Sprint(l.organise(p).wait())
	if !strings.Contains(err, "no worker can try the bot mine") || !strings.Contains(err, "not set to allow commands") {
		t.Errorf("the error is %v", err)
	}
	if _, err := os.Stat(trace); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a worker ran a cmd: bot that its owner had not allowed: %v", err)
	}
}
