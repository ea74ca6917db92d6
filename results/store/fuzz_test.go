package store_test

import (
	"database/sql"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

// A cell is a column of the first row of a table.
type cell struct {
	update  string
	content []byte
	record  []byte
	want    *results.Leaderboard
}

// cellsOf records a tournament, and returns the cells of the tables that it fills.
func cellsOf(f *testing.F, tournament arena.Tournament, fills func(table string) bool) (cells []cell) {
	path := newPath(f)
	tournament.Settings.Games = 20
	want := finish(f, must(create(path, tournament)), tournament)
	record := must(os.ReadFile(path))
	columns, db := columnsOf(f, path), must(sql.Open("sqlite", path))
	for _, table := range slices.Sorted(maps.Keys(columns)) {
		if !fills(table) {
			continue
		}
		key := "rowid"
		if table == "rounds" || table == "solved" || table == "samples" {
			key = "bots"
		}
		first := fmt.Sprintf("%s = (SELECT min(%[1]s) FROM %s)", key, table)
		for _, column := range columns[table] {
			c := cell{record: record, want: want}
			var kind string
			check(f, db.QueryRow(`SELECT type FROM pragma_table_info(?) WHERE name = ?`, table, column).Scan(&kind))
			check(f, db.QueryRow(fmt.Sprintf(`SELECT CAST(%s AS BLOB) FROM %s WHERE %s`, column, table, first)).Scan(&c.content))
			c.update = fmt.Sprintf(`UPDATE OR REPLACE %s SET %s = CAST(x'%%x' AS %s) WHERE %s`, table, column, kind, first)
			cells = append(cells, c)
		}
	}
	check(f, db.Close())
	return cells
}

func everyCell(f *testing.F) []cell {
	ofFunctions := func(table string) bool { return slices.Contains(functionTables, table) }
	return slices.Concat(
		cellsOf(f, sample(), func(table string) bool { return !ofFunctions(table) && table != "opponents" }),
		cellsOf(f, functions(), ofFunctions),
		cellsOf(f, filling("opponents"), func(table string) bool { return table == "opponents" }))
}

// change wants the record to be refused, or to keep its results.
// The checksum and the digest are not asked, as a forger would make new ones.
func (c cell) change(t *testing.T, path string, content []byte) {
	statement := fmt.Sprintf(c.update, content)
	check(t, os.WriteFile(path, c.record, 0o600))
	check(t, edit(path, "PRAGMA journal_mode = off; "+statement))
	got, err := showAndVerify(t, path)
	switch {
	case editionIn(t, path) > int64(results.LatestEdition):
		if !errors.Is(err, store.ErrNewer) {
			t.Errorf("%s: got %v, want %v", statement, err, store.ErrNewer)
		}
	case err == nil:
		if diff := cmp.Diff(c.want.Matches, got.Matches, cmpopts.EquateApprox(1e-9, 1e-9)); diff != "" {
			t.Errorf("%s: verified wrong results (-true +verified):\n%s", statement, diff)
		}
	case !errors.Is(err, store.ErrDamaged) && !errors.As(err, new(*arena.Discrepancy)):
		t.Errorf("%s: the error does not blame the record: %v", statement, err)
	}
}

func editionIn(t *testing.T, path string) (edition int64) {
	db := must(sql.Open("sqlite", path))
	check(t, errors.Join(db.QueryRow(`SELECT edition FROM options`).Scan(&edition), db.Close()))
	return edition
}

func FuzzRecordWithOneValueChanged(f *testing.F) {
	path, cells := newPath(f), everyCell(f)
	for i, c := range cells {
		f.Add(uint8(i), c.content)
		f.Add(uint8(i), []byte("7")) // plausible in most columns, and an edition yet to come
	}
	f.Fuzz(func(t *testing.T, which uint8, content []byte) {
		cells[int(which)%len(cells)].change(t, path, content)
	})
}

func showAndVerify(t *testing.T, path string) (*results.Leaderboard, error) {
	f, err := store.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { check(t, f.Close()) }()
	record, err := f.Record()
	if err != nil {
		return nil, err
	}
	if board, err := record.Leaderboard(); err == nil {
		check(t, board.Write(io.Discard, results.JSON))
	}
	return arena.Verify(t.Context(), f, true, nil)
}
