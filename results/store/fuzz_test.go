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

// The checksum and the digest are not asked, as a forger would make new ones.
func FuzzRecordWithOneValueChanged(f *testing.F) {
	ofFunctions := func(table string) bool { return slices.Contains(functionTables, table) }
	path, cells := newPath(f), slices.Concat(
		cellsOf(f, sample(), func(table string) bool { return !ofFunctions(table) && table != "opponents" }),
		cellsOf(f, functions(), ofFunctions),
		cellsOf(f, filling("opponents"), func(table string) bool { return table == "opponents" }))
	for i, c := range cells {
		f.Add(uint8(i), c.content)
	}
	f.Fuzz(func(t *testing.T, which uint8, content []byte) {
		c := cells[int(which)%len(cells)]
		statement := fmt.Sprintf(c.update, content)
		check(t, os.WriteFile(path, c.record, 0o600))
		check(t, edit(path, "PRAGMA journal_mode = off; "+statement))
		got, err := showAndVerify(t, path)
		if err != nil {
			if !errors.Is(err, store.ErrDamaged) && !errors.As(err, new(*arena.Discrepancy)) {
				t.Fatalf("%s: the error does not blame the record: %v", statement, err)
			}
			return
		}
		if diff := cmp.Diff(c.want.Matches, got.Matches, cmpopts.EquateApprox(1e-9, 1e-9)); diff != "" {
			t.Errorf("%s: verified wrong results (-true +verified):\n%s", statement, diff)
		}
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
