package ledger

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/results"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, path string) *Ledger {
	t.Helper()
	l, err := Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = l.Close() })
	return l
}

func execute(t *testing.T, path, statements string) {
	t.Helper()
	db := must(sql.Open("sqlite", path))
	if _, err := db.Exec(statements); errors.Join(err, db.Close()) != nil {
		t.Fatal(err)
	}
}

// Contests last for years. If this fails, add a migration: the fixture never changes.
func TestAStoreOfVersion1OpensWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "contest.db")
	execute(t, path, string(must(os.ReadFile("testdata/version1.sql"))))
	l := open(t, path)
	at := time.Date(2027, 3, 2, 23, 59, 58, 5000, time.UTC)
	student := Student{ID: 1, Team: 1, Listed: course.Student{Name: "Ada", ID: "007", Email: "ada@example.edu", Platform: course.Canvas},
		Link: "LINK", Session: "SESSION", Extension: at, HasCome: true, Stuck: "why"}
	version := Version{1, 1, 1, "hash", "bot.py", at, true, Verdict{"terms", true, results.Notice{Kind: results.Errs, Message: "errs"}}, 1512.5, 3}
	for _, pair := range [][2]any{
		{Facts{"e2-final", "e2-ladder", "alias", "salt", "link", "session", "ABCD-EFGH", "roster", "http://localhost/", 3, 2, 1, true}, must(l.Facts())},
		{student, must(l.ByLink("LINK"))},
		{[]Team{{1, "Ham", true, false}}, must(l.Teams())},
		{[]Version{version}, must(l.Versions(1))},
		{[]byte("zip"), must(l.Source("hash"))},
		{[]Draft{{"bot.py", "draft", 4}}, must(l.Drafts(1))},
		{[]Moment{{at, map[string]float32{"hard": 1545.5}}}, must(l.Moments())},
		{[]Finalist{{1, 1, 1, 92.5, "page", Entrance{}}}, must(l.Finalists(2))},
	} {
		if diff := cmp.Diff(pair[0], pair[1], cmp.Comparer(func(a, b course.Student) bool { return a == b })); diff != "" {
			t.Error(diff)
		}
	}
}

func TestOnlyAContestOfAKnownVersionOpens(t *testing.T) {
	dir := t.TempDir()
	newer, foreign, text := filepath.Join(dir, "newer"), filepath.Join(dir, "foreign"), filepath.Join(dir, "text")
	_ = open(t, newer).Close()
	execute(t, newer, `INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1)`)
	execute(t, foreign, `CREATE TABLE notes (text)`)
	must(0, os.WriteFile(text, []byte(strings.Repeat("no database ", 99)), 0o600))
	for path, want := range map[string]string{newer: "a newer Pig Arena", foreign: "no contest's store", text: "not a database"} {
		before := must(os.ReadFile(path))
		if _, err := Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", path, err)
		}
		if string(before) != string(must(os.ReadFile(path))) {
			t.Errorf("%s was changed", path)
		}
	}
}

func TestACopyHasWhatWasCommittedAndWaitsForNoChange(t *testing.T) {
	dir := t.TempDir()
	l := open(t, filepath.Join(dir, "contest.db"))
	add := func(tx Change, id string) error { return tx.SaveStudent(&Student{Listed: course.Student{ID: id}}) }
	must(0, l.Change(func(tx Change) error { return add(tx, "01") }))
	err := l.Change(func(tx Change) error {
		return errors.Join(add(tx, "2"), l.CopyTo(t.Context(), filepath.Join(dir, "copy.db")), add(tx, "1.0"))
	})
	if !errors.Is(err, ErrTaken) {
		t.Errorf("another spelling of an id gave %v", err)
	}
	for _, store := range []*Ledger{l, open(t, filepath.Join(dir, "copy.db"))} {
		if students := must(store.Students()); len(students) != 1 || students[0].Listed.ID != "01" {
			t.Errorf("it has %v", students)
		}
	}
}
