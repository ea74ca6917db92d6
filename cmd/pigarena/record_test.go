package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/results"
)

func TestRunsStartedTogetherEachGetARecordThatStandsAlone(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	var runs []*liveRun
	for seed := range 3 {
		runs = append(runs, w.startLive("run", "random", "hold:8", "--target", "12", "--games", "20", "--seed", fmt.Sprint(seed)))
	}
	for _, run := range runs {
		played := run.wait().endsWith(t, 0, `Recorded in runs.\S+\.db\n`)
		_, path, _ := strings.Cut(strings.TrimSpace(played.stderr), "Recorded in ")
		elsewhere := newWorkspace(t)
		elsewhere.write("mailed", w.recordBytes(path))
		if verified := elsewhere.pigarena("verify", "mailed").endsWith(t, 0); !strings.HasPrefix(verified.stdout, played.stdout) {
			t.Errorf("played:\n%s\nverified:\n%s", played.stdout, verified.stdout)
		}
	}
	if files, _ := filepath.Glob(w.path("runs/*")); len(files) != len(runs) {
		t.Errorf("%d runs left %v", len(runs), files)
	}
}

func TestPublishedCommitmentProvesTheSeed(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	newSeed := func(args ...string) (made struct{ Seed, Commitment string }) {
		if err := json.Unmarshal([]byte(w.pigarena(append([]string{"seed", "--format", "json"}, args...)...).stdout), &made); err != nil {
			t.Fatal(err)
		}
		return made
	}
	printed, saved := newSeed(), newSeed("--out", "seed.txt")
	if len(printed.Seed) < 32 || printed.Commitment != results.Commitment(printed.Seed) || saved.Seed != "" {
		t.Errorf("printed %+v, and with --out %+v", printed, saved)
	}
	if _, stderr := w.leaderboard("run", "random", "hold:8", "--games", "20", "--seed-file", "seed.txt", "--out", "t.db"); strings.Contains(stderr, "warning") {
		t.Errorf("a seed of our own draws a warning:\n%s", stderr)
	}
	w.pigarena("verify", "t.db", "--format", "json", "--commitment", strings.ToUpper(saved.Commitment)).endsWith(t, 0, "The seed matches the commitment")
	w.pigarena("verify", "t.db", "--commitment", printed.Commitment).endsWith(t, 1, "NOT VERIFIED: the seed does not match that commitment")
}

func TestHiddenSeedIsPrintedNowhere(t *testing.T) {
	if testing.Short() {
		t.Skip("starts the program many times")
	}
	t.Parallel()
	const seed = "the-secret-that-must-not-leak"
	w := newWorkspace(t)
	w.write("seed.txt", seed)
	w.write("class.toml", fmt.Sprintf("seed = %q\n", seed))
	const run = "run random hold:8 --target 12 --games 20 "
	commands := []string{
		run + "--hide-seed --out t.db --seed " + seed,
		run + "--hide-seed --no-record --seed=" + seed,
		run + "--hide-seed --no-record --seed-file seed.txt",
		run + "--hide-seed --no-record --config class.toml",
		// Whatever reads the record inherits the hiding.
		run + "hold:5 --no-record --reuse t.db",
		"verify t.db --rerun",
		"resume t.db",
	}
	for _, format := range leaderboardFormats {
		commands = append(commands, "show t.db --format "+string(format))
	}
	for _, command := range commands {
		got := w.pigarena(strings.Fields(command)...).endsWith(t, 0)
		// Markdown might escape the hyphens.
		if strings.Contains(got.stdout+got.stderr, "leak") {
			t.Errorf("%s prints the seed:\n%s%s", command, got.stdout, got.stderr)
		}
		if !strings.HasSuffix(command, "csv") && !strings.Contains(got.stdout, results.Commitment(seed)) {
			t.Errorf("%s lacks the commitment:\n%s", command, got.stdout)
		}
	}
	if board, _ := w.leaderboard("show", "t.db", "--hide-seed=false"); board.Seed != seed {
		t.Errorf("asked to reveal it, show gives the seed %q", board.Seed)
	}
}
