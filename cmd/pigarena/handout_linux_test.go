package main

import (
	"archive/zip"
	"encoding/json"
	"os"
	"runtime"
	"testing"
)

func TestTheAutograderScoresAsGradescopeRunsIt(t *testing.T) {
	long(t)
	if testing.Short() || runtime.GOARCH != "amd64" {
		t.Skip("builds the program, for amd64")
	}
	t.Parallel()
	need(t, "python3", "bash", "go")
	w := newWorkspace(t)
	build := w.command("go", "build", "-o", w.path("linux/pigarena"), ".")
	build.Dir = ""
	capture(build).endsWith(t, 0)
	w.write("seed.txt", "e2-the-contests-own-seed")
	w.write("c.toml", "seed-file = 'seed.txt'\nrules = 'piglet'\npoints = 20\nstart-timeout = '1m'\nmove-timeout = '1m'\n"+
		"[rubric]\nopponents = [{bot = 'hold:2', weight = 60, zero_at = 0, full_at = 100}]\n")
	capture(w.command(w.path("linux/pigarena"), "autograder", "a.zip", "--config", "c.toml", "--language", "Python")).endsWith(t, 0)

	archive, err := zip.OpenReader(w.path("a.zip"))
	if err == nil {
		defer func() { _ = archive.Close() }()
		err = os.CopyFS(w.path("autograder/source"), archive)
	}
	if err != nil {
		t.Fatal(err)
	}
	// cp, as a file that this process has open for writing might not run yet.
	capture(w.command("cp", "--remove-destination", "linux/pigarena", "autograder/source/pigarena")).endsWith(t, 0)
	w.write("autograder/run_autograder", w.recordBytes("autograder/source/run_autograder"))
	wantUnshown(t, w.recordBytes("autograder/run_autograder")+w.recordBytes("autograder/source/contest.toml"), "contests-own")
	// The set-up runs with a stand-in for the installer.
	const withoutApt = `apt-get() { echo "apt-get $*"; }; export -f apt-get; TMPDIR=$PWD bash autograder/source/setup.sh`
	wantPhrases(t, capture(w.command("bash", "-c", withoutApt)).endsWith(t, 0).stdout, "--no-install-recommends python3\n", "can play")
	for source, want := range map[string]float64{
		"def choose(my_score, turn_total, goal):\n    return HOLD if turn_total >= 2 or my_score + turn_total >= goal else ROLL\n": 14,
		"def choose(:": 0,
	} {
		w.write("autograder/submission/bot.py", source)
		w.write("autograder/results/results.json", "left by a bot")
		capture(w.command("bash", "autograder/run_autograder")).endsWith(t, 0)
		var result struct{ Score float64 }
		if err := json.Unmarshal([]byte(w.recordBytes("autograder/results/results.json")), &result); err != nil || result.Score != want {
			t.Errorf("%q scores %v, %v; want %v", source, result.Score, err, want)
		}
	}
}

func TestASeedThatCannotBeSavedLeavesNoFile(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	capture(w.command("sh", "-c", "ulimit -f 0; exec pigarena seed --out seed.txt")).endsWith(t, 1, "seed.txt was not saved")
	w.pigarena("seed", "--out", "seed.txt").endsWith(t, 0)
}
