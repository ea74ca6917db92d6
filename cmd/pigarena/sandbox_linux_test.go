package main

// What the commands ask of the sandbox, and say of it. The tests of package bots show that it holds.

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	landlocksys "github.com/landlock-lsm/go-landlock/landlock/syscall"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

// needSandbox is for confined bots in Python. The product's own probe would turn its bugs into skipped tests.
func needSandbox(t *testing.T) {
	t.Helper()
	need(t, "python3")
	if _, err := landlocksys.LandlockGetABIVersion(); err != nil && os.Getenv("CI") == "" {
		t.Skip("needs Landlock")
	}
}

// withAndWithoutSandbox also runs the control, in which a bot must get its way.
func withAndWithoutSandbox(t *testing.T, test func(t *testing.T, w workspace, sandbox string)) {
	t.Parallel()
	needSandbox(t)
	for _, sandbox := range []string{"auto", "off"} {
		t.Run(sandbox, func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t)
			w.write("seed.txt", longSeed)
			test(t, w, sandbox)
		})
	}
}

// snoop returns a bot that logs which of the files it can read.
func (w workspace) snoop(files []string) string {
	return fmt.Sprintf(`import sys
for name in %q.split():
    try:
        open(%q + name, "rb").read(1)
        print("read", name, file=sys.stderr)
    except PermissionError:
        print("could not open", name, file=sys.stderr)
`, strings.Join(files, " "), w.dir+"/") + honestSource(w.t, "files/in_python.py")
}

func (w workspace) wantClosedUnlessOff(sandbox string, files []string) {
	w.t.Helper()
	verdict, opposite := "could not open ", "read "
	if sandbox == "off" {
		verdict, opposite = opposite, verdict
	}
	log := w.recordBytes("logs/snoop.log")
	for _, file := range files {
		if !strings.Contains(log, verdict+file+"\n") || strings.Contains(log, opposite+file+"\n") {
			w.t.Errorf("want only %q in:\n%s", verdict+file, log)
		}
	}
}

func TestTheCommandsFilesStayClosedInsideASharedFolder(t *testing.T) {
	withAndWithoutSandbox(t, func(t *testing.T, w workspace, sandbox string) {
		w.write("data/table.txt", "shared")
		w.write("pig.toml", "games = 2\n")
		w.write("runs/old.db", "an earlier record")
		w.write("logs/old.log", "an earlier log")
		secrets := []string{"seed.txt", "pig.toml", "final.db", "final.db-wal", "runs/old.db", "logs/old.log"}
		w.write("class/snoop.py", w.snoop(append(secrets, "data/table.txt")))
		board, stderr := w.leaderboard(append([]string{
			"run", "--field", "class", "hold:9", "--allow-read", ".", "--seed-file", "seed.txt", "--config", "pig.toml",
			"--out", "final.db", "--logs", "logs", "--target", "5", "--sandbox", sandbox,
		}, patient...)...)
		wantNoFaults(t, board, stderr, 2)
		wantPhrases(t, w.recordBytes("logs/snoop.log"), "read data/table.txt")
		w.wantClosedUnlessOff(sandbox, secrets)
		level := standingOf(t, board, "snoop").Sandbox
		if (level == results.SandboxOff) != (sandbox == "off") || w.recordedAt("snoop", level) != 1 {
			t.Errorf("the level %q is wrong, or not in the record", level)
		}
	})
}

func TestSecretsStayClosedWhenARunIsResumed(t *testing.T) {
	withAndWithoutSandbox(t, func(t *testing.T, w workspace, sandbox string) {
		secrets := []string{"seed.txt", "first-logs/snoop.log"}
		w.write("data/hold", "")
		w.write("snoop.py", fmt.Sprintf(`import os, sys, time
if os.path.exists(%q):
    print("held", file=sys.stderr, flush=True)
    time.sleep(240)
`, w.path("data/hold"))+w.snoop(secrets))
		first := w.command("pigarena", append([]string{
			"run", "snoop.py", "hold:9", "--allow-read", ".", "--seed-file", "seed.txt", "--out", "final.db",
			"--logs", "first-logs", "--games", "2", "--target", "5", "--sandbox", sandbox,
		}, patient...)...)
		mustWork(t, first.Start())
		waitUntil(t, "the bot has started", func() bool {
			log, _ := os.ReadFile(w.path("first-logs/snoop.log"))
			return strings.Contains(string(log), "held")
		})
		mustWork(t, first.Process.Signal(os.Interrupt))
		_ = first.Wait() // it was interrupted
		mustWork(t, os.Remove(w.path("data/hold")))
		w.leaderboard("resume", "final.db", "--logs", "logs", "--sandbox", sandbox)
		w.wantClosedUnlessOff(sandbox, secrets)
	})
}

func TestRequireRefusesBeforeItRecordsOrStartsABot(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.mkdir("pids")
	w.wantRefusal([]string{"run", "ours=cmd:testbot -pids pids", "hold:9", "--sandbox", "require"}, "ours is a cmd: bot")
	mustWork(t, os.Remove(w.path("pids"))) // which is empty unless the bot started
	w.leaderboard("run", "hold:5", "hold:9", "--sandbox", "require", "--games", "2", "--no-record")
}

func (w workspace) recordedAt(bot string, level results.Confinement) int {
	w.t.Helper()
	return w.askRecord("final.db", fmt.Sprintf("SELECT count(*) FROM bots WHERE name = '%s' AND sandbox = '%s'", bot, level))
}

func TestEveryLevelIsRecordedAndShown(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	rules := pig.Standard()
	rules.Target = 5
	tournament := arena.Tournament{Settings: results.NewSettings(rules, longSeed)}
	tournament.Settings.Games = 2
	var entries []results.Entry
	for name, level := range map[string]results.Confinement{"ada": "full", "bo": "basic", "cy": "none", "di": "off", "ours": "command", "house": ""} {
		entrant := arena.InProcess(name, protocol.PureBot(func(pig.Position) pig.Action { return pig.Hold }))
		entrant.Source.Sandbox = level
		tournament.Entrants = append(tournament.Entrants, entrant)
		entries = append(entries, results.Entry{Name: name, Source: entrant.Source})
	}
	writer, err := store.Create(w.path("final.db"), store.Header{Settings: tournament.Settings}, entries)
	mustWork(t, err)
	tournament.Journal = writer
	board, err := tournament.Run(t.Context())
	mustWork(t, err)
	mustWork(t, errors.Join(writer.Finish(board), writer.Close()))
	for _, entry := range entries {
		if w.recordedAt(entry.Name, entry.Source.Sandbox) != 1 {
			t.Errorf("%s is not recorded at the level %q", entry.Name, entry.Source.Sandbox)
		}
	}
	wantPhrases(t, w.pigarena("show", "final.db").endsWith(t, 0).stdout, "Sandbox: full for ada;", "basic, without namespaces, for bo;",
		"none on this system, so unconfined, for cy;", "off, so unconfined, for di;", "unconfined, as cmd: lines are, for ours")
}
