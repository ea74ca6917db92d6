package cluster

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/pigarena/pigarena/results"
)

func TestFunctionBotsGetTheResultOfALocalRun(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("python3"); err != nil && os.Getenv("CI") == "" {
		t.Skip("needs python3")
	}
	var files []string
	for found, body := range map[results.Finding]string{
		results.OnChance: "turn_total >= random.randint(3, 9)",
		results.OnRolls:  "rolls + 0 / (turn_total - 7) >= 3",
		results.OnMemory: "next(calls) / (turn_total - 7) % 1 == 0",
	} {
		files = append(files, filepath.Join(t.TempDir(), string(found)+".py"))
		source := "import itertools, random\ncalls = itertools.count()\ndef should_hold(turn_total, rolls):\n    return " + body + "\n"
		check(t, os.WriteFile(files[len(files)-1], []byte(source), 0o600))
	}
	l, settings := newLab(t), fourBatches()
	settings.Games, settings.Scoring = 60, results.Exact
	p, tap := l.plan(settings, files...), l.tap()
	for _, s := range p.local.Standings {
		if string(s.Found) != s.Name || s.Errs != (s.Found == results.OnRolls) || (s.Faults > 0) != (s.Found != results.OnChance) {
			t.Errorf("the standing is %+v", s)
		}
	}
	l.worker()
	l.organise(p).finishes()
	tap.catchUp()
	// A worker of that version would take such a bot for one that never says ready, and exclude it.
	if orders := tap.messages("pig.work."); len(orders) == 0 || orders[0].Header.Get("Pig-Version") == "1" {
		t.Errorf("the first of %d orders is for a worker of the first release", len(orders))
	}
}
