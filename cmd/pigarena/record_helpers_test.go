package main

// Helpers for the tests of records.

import (
	"database/sql"
	"errors"
	"os"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/results"
)

// endsWith checks a command's exit status, and that its stderr matches each pattern.
func (o outcome) endsWith(t testing.TB, status int, patterns ...string) outcome {
	t.Helper()
	if o.status != status {
		t.Fatalf("exit status %d, want %d\n%s%s", o.status, status, o.stdout, o.stderr)
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(o.stderr) {
			t.Errorf("stderr does not match %q:\n%s", pattern, o.stderr)
		}
	}
	return o
}

func equalBoards(t testing.TB, want, got results.Leaderboard, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, options...); diff != "" {
		t.Errorf("leaderboard (-want +got):\n%s", diff)
	}
}

func (w workspace) recordBytes(name string) string {
	w.t.Helper()
	content, err := os.ReadFile(w.path(name))
	if err != nil {
		w.t.Fatal(err)
	}
	return string(content)
}

// editRecord runs SQL on a record, as anybody with the sqlite3 program could.
func (w workspace) editRecord(name, statements string) {
	w.t.Helper()
	db, err := sql.Open("sqlite", w.path(name))
	if err == nil {
		_, err = db.Exec(statements)
		err = errors.Join(err, db.Close())
	}
	if err != nil {
		w.t.Fatal(err)
	}
}

// askRecord returns the number that a query selects.
func (w workspace) askRecord(name, query string) (n int) {
	w.t.Helper()
	db, err := sql.Open("sqlite", w.path(name)+"?_pragma=busy_timeout(60000)")
	if err == nil {
		err = errors.Join(db.QueryRow(query).Scan(&n), db.Close())
	}
	if err != nil {
		w.t.Fatal(err)
	}
	return n
}

// The output of replay, as a program that reads it would declare it.

type gameJSON struct {
	Game     int           `json:"game"`
	Seats    []string      `json:"seats"`
	Turns    []turnJSON    `json:"turns"`
	Scores   []int         `json:"scores"`
	Winner   *int          `json:"winner"`
	Forfeits []forfeitJSON `json:"forfeits"`
	Unplayed bool          `json:"unplayed"`
}

type turnJSON struct {
	Seat    int     `json:"seat"`
	Dice    [][]int `json:"dice"`
	Outcome string  `json:"outcome"`
	Scores  []int   `json:"scores"`
}

type forfeitJSON struct {
	Bot       string            `json:"bot"`
	Bots      []string          `json:"bots"`
	Game      int               `json:"game"`
	Kind      results.FaultKind `json:"kind"`
	Message   string            `json:"message"`
	Output    string            `json:"output,omitempty"`
	Inherited bool              `json:"inherited"`
}

// A log's size, and how one that is full ends.
const maxLogSize, logCut = 1 << 20, "\n[pigarena: the log is cut here, at 1 MiB]\n"

func mustWork(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
