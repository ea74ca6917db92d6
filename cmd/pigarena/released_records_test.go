package main

// Records that the first release wrote, used through today's command line. If a
// test here fails, mend the program: testdata/released never changes.

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// A releasedRecord is a folder of testdata/released/records.
type releasedRecord struct {
	name   string
	killed bool
	// starts is how often the release started a bot to play what the record lacks.
	// Needing no more is the proof that the rest was taken over.
	starts int
	// game selects the one in replay.json, and faulty is the bot of forfeits.json.
	game, faulty string
	// rubric is empty for the default, under which only pure bots are graded quickly.
	rubric string
	// feedback has a text that each page must hold.
	feedback map[string]string
}

const (
	releasedCrash     = "ValueError: seven is unlucky"
	releasedExclusion = "KeyError: 'no such strategy'"
)

var releasedRecords = []releasedRecord{
	{
		name: "finished", game: "ada,cy", faulty: "cy", rubric: "rubric.toml",
		feedback: map[string]string{
			"ada-example-101.txt": "78.04",
			"bo-example-102.txt":  "63.96",
			"cy-example-103.txt":  releasedCrash,
			"di-example-104.txt":  releasedExclusion,
			"eve-example-105.txt": "pure",
		},
	},
	{name: "killed", killed: true, starts: 8, game: "ada,cy", faulty: "cy", rubric: "rubric.toml"},
	{
		name: "killed-in-admission", killed: true, starts: 3, rubric: "rubric.toml",
		feedback: map[string]string{"di-example-104.txt": releasedExclusion},
	},
	{name: "exact", game: "ada,optimal", feedback: map[string]string{"ada-example-101.txt": "50.35"}},
	{
		name: "anonymous", game: "blue-jackal-24b775,hold:6", faulty: "blue-jackal-24b775", rubric: "rubric.toml",
		feedback: map[string]string{"cy-example-103.txt": releasedCrash, "di-example-104.txt": releasedExclusion},
	},
}

// The fields of JSON output that hold wording, and those that also vary with the run or the machine.
var (
	wordedFields = []string{"advice", "reason", "message"}
	perRunFields = append([]string{"rerun", "sandbox"}, wordedFields...)
)

// eachReleasedRecord runs a test on a copy of each record, with the class in another folder than the record says.
func eachReleasedRecord(t *testing.T, test func(*testing.T, workspace, releasedRecord)) {
	t.Parallel()
	for _, r := range releasedRecords {
		t.Run(r.name, func(t *testing.T) {
			t.Parallel()
			test(t, r.workspace(t), r)
		})
	}
}

func (r releasedRecord) workspace(t *testing.T) workspace {
	t.Helper()
	w := newWorkspace(t)
	w.copyReleased("records/"+r.name, ".")
	w.copyReleased("class", "class")
	w.write("rubric.toml", readReleased(t, "rubric.toml"))
	return w
}

func (r releasedRecord) file(t *testing.T, name string) string {
	t.Helper()
	return readReleased(t, "records/"+r.name+"/"+name)
}

// unbroken returns the leaderboard of the whole tournament.
func (r releasedRecord) unbroken(t *testing.T) string {
	t.Helper()
	if r.killed {
		return r.file(t, "unbroken.json")
	}
	return r.file(t, "show.json")
}

func (r releasedRecord) verifyStatus() int {
	if r.killed {
		return 3
	}
	return 0
}

// read runs a command that must leave the record as the release left it, and returns its stdout.
func (r releasedRecord) read(t *testing.T, w workspace, status int, line string) string {
	t.Helper()
	got := w.pigarena(strings.Fields(line)...).endsWith(t, status)
	files := []string{"record.db"}
	if r.killed {
		files = append(files, "record.db-wal")
	}
	for _, name := range files {
		if w.recordBytes(name) != r.file(t, name) {
			t.Fatalf("pigarena %s changed %s", line, name)
		}
	}
	return got.stdout
}

// loggedStarts counts the line with which the class's bots begin, in what "--logs logs" saved.
func (w workspace) loggedStarts() (starts int) {
	w.t.Helper()
	files, err := os.ReadDir(w.path("logs"))
	if err != nil && !os.IsNotExist(err) {
		w.t.Fatal(err)
	}
	for _, file := range files {
		starts += strings.Count(w.recordBytes(filepath.Join("logs", file.Name())), "bot started")
	}
	return starts
}

func TestReleasedRecordsAreRead(t *testing.T) {
	eachReleasedRecord(t, func(t *testing.T, w workspace, r releasedRecord) {
		board := r.file(t, "show.json")
		shown := r.read(t, w, 0, "show record.db --format json")
		keepsJSON(t, board, shown, wordedFields...)
		if strings.Contains(shown, releasedExclusion) != strings.Contains(board, releasedExclusion) {
			t.Errorf("the excluded bot's error must be shown unless it is anonymous:\n%s", shown)
		}
		keepsJSON(t, board, r.read(t, w, r.verifyStatus(), "verify record.db --format json"), wordedFields...)
		if r.game != "" {
			game := r.read(t, w, 0, "replay record.db --game 2 --format json --bots "+r.game)
			keepsJSON(t, r.file(t, "replay.json"), game, wordedFields...)
		}
		if r.faulty != "" {
			forfeits := r.read(t, w, 0, "replay record.db --format json --forfeits "+r.faulty)
			keepsJSON(t, r.file(t, "forfeits.json"), forfeits, wordedFields...)
		}
		r.read(t, w, 0, "report record.db --out page.html")
		var released struct{ Standings []struct{ Name string } }
		if err := json.Unmarshal([]byte(board), &released); err != nil {
			t.Fatal(err)
		}
		table, page := r.read(t, w, 0, "show record.db"), w.recordBytes("page.html")
		for _, bot := range released.Standings {
			if !strings.Contains(table, bot.Name) || !strings.Contains(page, bot.Name) {
				t.Errorf("the table or the report lacks %s", bot.Name)
			}
		}
	})
}

func TestReleasedRecordsAreRerun(t *testing.T) {
	eachReleasedRecord(t, func(t *testing.T, w workspace, r releasedRecord) {
		need(t, "python3")
		got := r.read(t, w, r.verifyStatus(), "verify record.db --rerun --field class --logs logs --format json")
		keepsJSON(t, r.file(t, "show.json"), got, wordedFields...)
		if w.loggedStarts() == 0 {
			t.Error("no bot was started")
		}
	})
}

// wantFewStarts plays in fresh copies until the bots start no more often than under the release. On a busy machine a
// bot can seem slow, and its batch is then begun again later, which adds starts. Nothing ever takes any away.
func (r releasedRecord) wantFewStarts(t *testing.T, w workspace, play func(workspace) (isComparable bool)) {
	t.Helper()
	for tries := 1; play(w) && w.loggedStarts() > r.starts; tries++ {
		if tries == 5 {
			t.Fatalf("bots were started %d times, and %d would do", w.loggedStarts(), r.starts)
		}
		w = r.workspace(t)
	}
}

func TestReleasedRecordsAreReused(t *testing.T) {
	eachReleasedRecord(t, func(t *testing.T, w workspace, r releasedRecord) {
		need(t, "python3")
		r.wantFewStarts(t, w, func(w workspace) bool {
			got := r.read(t, w, 0, r.file(t, "line.txt")+" --reuse record.db --out new.db --logs logs --format json")
			keepsJSON(t, r.unbroken(t), got, perRunFields...)
			keepsJSON(t, r.unbroken(t), r.read(t, w, 0, "verify new.db --format json"), perRunFields...)
			// Nothing is taken over from another level of the sandbox. Some records have it off, which any machine can match.
			const confined = `"sandbox": "full"`
			return !strings.Contains(r.unbroken(t), confined) || strings.Contains(got, confined)
		})
	})
}

func TestReleasedRecordsAreResumedAndGraded(t *testing.T) {
	long(t)
	eachReleasedRecord(t, func(t *testing.T, w workspace, r releasedRecord) {
		need(t, "python3")
		run := func(line string) string { return r.read(t, w, 0, line) }
		if r.killed {
			r.read(t, w, 2, "grades record.db --field class")
			run = func(line string) string { return w.pigarena(strings.Fields(line)...).endsWith(t, 0).stdout }
		}
		r.wantFewStarts(t, w, func(fresh workspace) bool {
			w = fresh
			keepsJSON(t, r.unbroken(t), run("resume record.db --field class --logs logs --format json"), perRunFields...)
			return true
		})
		keepsJSON(t, r.unbroken(t), run("verify record.db --format json"), perRunFields...)

		line := "grades record.db --field class"
		if r.rubric != "" {
			line += " --config " + r.rubric
		}
		if r.feedback != nil {
			line += " --feedback pages"
		}
		if diff := cmp.Diff(r.file(t, "grades.csv"), run(line)); diff != "" {
			t.Errorf("grades (-released +now):\n%s", diff)
		}
		for name, text := range r.feedback {
			if page := w.recordBytes("pages/" + name); !strings.Contains(page, text) {
				t.Errorf("%s lacks %q:\n%s", name, text, page)
			}
		}
	})
}

func TestARecordCopiedWithoutItsLogSaysSo(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.copyReleased("records/killed", ".")
	w.write("alone.db", w.recordBytes("record.db"))
	for command, status := range map[string]int{"show": 0, "verify": 3, "grades": exitUsage} {
		w.pigarena(command, "alone.db").endsWith(t, status, "has no alone.db-wal beside it")
		wantUnshown(t, w.pigarena(command, "record.db").endsWith(t, status).stderr, "-wal")
	}
}
