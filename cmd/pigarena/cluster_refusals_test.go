package main

// What workers hand back, and which tokens get in.

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/arena/cluster"
	"github.com/pigarena/pigarena/protocol"
)

func TestClusterWorkerWithoutALanguageBlamesNoBot(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	run, local := l.plan(l.pythonBot("mine.py", protocol.Interleaved), "hold:8", "--games", "100", "--no-record")
	lacking := l.worker("PATH=" + l.path("empty"))
	organiser := l.organise(run...)
	lacking.says("Handing work back: mine: .*(?i:python)")
	l.worker()
	board := organiser.finishesAs(local)
	wantNoFaults(t, board, organiser.output("stderr"), 2)
}

func TestClusterRefusesWrongTokens(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	altered := func(text string, alter func(*cluster.Token)) string {
		token, err := cluster.ParseToken(text)
		l.check(err)
		alter(&token)
		return token.Encode()
	}
	for command, token := range map[string]string{"run random hold:8 --out t.db": l.organiserToken, "worker": l.workerToken} {
		for wrong, says := range map[string]string{
			altered(token, func(t *cluster.Token) { t.Password += "x" }): "does not accept this token",
			altered(token, func(t *cluster.Token) { t.Pin[0]++ }):        "does not match the token's pin",
			token[:len(token)-9]: "damaged or cut short",
			"sesame":             "must be a token",
		} {
			if refused := l.pigarena(append(strings.Fields(command), "--hub", wrong)...).endsWith(t, 2, says); strings.Contains(refused.stderr, wrong) {
				t.Errorf("the token is shown: %s", refused.stderr)
			}
		}
	}
	l.pigarena("run", "random", "hold:8", "--out", "t.db", "--hub", l.workerToken).endsWith(t, 2, "a worker's token, which cannot submit work")
	l.pigarena("worker").endsWith(t, 2, "needs --hub")
	if left, _ := filepath.Glob(l.path("t.db*")); len(left) > 0 {
		t.Errorf("refused runs left %q", left)
	}
}

func TestClusterTokensComeFromAFileOrTheEnvironment(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	run, local := l.plan("random", "hold:8", "--no-record", "--format", "json")
	// Each side takes its own line of what the hub printed.
	l.write("tokens", l.hub.output("stdout"))
	organisers := []*node{
		l.start(nil, "pigarena", append(run, "--hub-file", "tokens")...),
		l.start([]string{"PIGARENA_HUB=" + l.organiserToken}, "pigarena", run...),
	}
	for _, organiser := range organisers {
		organiser.says("There are no workers") // so it is no local run
	}
	l.bareWorker(nil, "--hub-file", "tokens")
	l.bareWorker([]string{"PIGARENA_HUB=" + l.workerToken})
	for _, organiser := range organisers {
		organiser.finishesAs(local)
	}
}
