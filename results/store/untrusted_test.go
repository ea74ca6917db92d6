package store_test

// A record may come from anybody. Whatever it holds, reading must end, and
// verifying must give the true leaderboard or none.

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

// ends fails if read panics or hangs.
func ends(t *testing.T, what string, read func()) {
	t.Helper()
	done := make(chan any, 1)
	go func() {
		defer func() { done <- recover() }()
		read()
	}()
	select {
	case cause := <-done:
		if cause != nil {
			t.Fatalf("%s: panic: %v", what, cause)
		}
	case <-time.After(2 * time.Minute):
		t.Fatalf("%s: reading hangs", what)
	}
}

// browse reads a file in the ways that do not verify it. They may fail, or be fooled.
func browse(path string) {
	if board, _ := show(path); board != nil {
		_ = board.Write(io.Discard, results.Table)
	}
	f, err := store.Open(path)
	if err != nil {
		return
	}
	defer func() { _ = f.Close() }()
	if replayer, err := arena.NewReplayer(f); err == nil {
		_, _ = replayer.Game(context.Background(), []string{"bold", "shaky"}, 1)
		_, _ = replayer.Game(context.Background(), []string{"bold", "meek"}, 1)
		_, _ = replayer.Forfeits("shaky")
	}
}

// refused reports whether verifying fails. If it does not, it must give want.
func refused(t *testing.T, what, path string, want *results.Leaderboard, options ...cmp.Option) bool {
	t.Helper()
	var got *results.Leaderboard
	var err error
	ends(t, what, func() {
		browse(path)
		got, err = verify(path)
	})
	if err != nil {
		return true
	}
	// Verifying allows for the last digits, in which processors may differ.
	if diff := cmp.Diff(want, got, cmp.Options(options), cmpopts.EquateApprox(1e-9, 1e-9)); diff != "" {
		t.Errorf("%s: verified a wrong leaderboard (-true +verified):\n%s", what, diff)
	}
	return false
}

// reseal gives an edited record the digest and checksum that fit it, as a forger would.
func reseal(path string) error {
	if err := edit(path, `UPDATE tournament SET digest = ''`); err != nil {
		return err
	}
	board, err := show(path)
	if err != nil {
		return err
	}
	w, err := store.Resume(path)
	if err != nil {
		return err
	}
	return errors.Join(w.Finish(board), w.Close())
}

// unprovable are the labels that only the checksum guards, as no game depends on them.
var unprovable = []cmp.Option{
	cmpopts.IgnoreFields(results.Standing{}, "Mode", "Sandbox", "Late"),
	cmpopts.IgnoreFields(results.Leaderboard{}, "Excluded", "Notices"),
}

func TestFilesThatAreNoRecordsAreRefusedAndLeftAlone(t *testing.T) {
	t.Parallel()
	record, _ := recordSample(t)
	for name, c := range map[string]struct {
		content []byte
		edit    string
		want    error
	}{
		"empty":            {nil, "", store.ErrForeign},
		"text":             {bytes.Repeat([]byte("hold at 20\n"), 100), "", store.ErrForeign},
		"another database": {nil, `CREATE TABLE tournament (seed)`, store.ErrForeign},
		"another program":  {record, `PRAGMA application_id = 7`, store.ErrForeign},
		"newer":            {record, `PRAGMA user_version = 1000; DROP TABLE rounds`, store.ErrNewer},
		"newer edition":    {record, `UPDATE options SET edition = 7`, store.ErrNewer},
		"edition below 0":  {record, `UPDATE options SET edition = -1`, store.ErrDamaged},
		"no version":       {record, `PRAGMA user_version = 0`, store.ErrDamaged},
		"half":             {record[:len(record)/2], "", store.ErrDamaged},
		"no table":         {record, `DROP TABLE faults`, store.ErrDamaged},
		"a column more":    {record, `ALTER TABLE bots ADD COLUMN note TEXT`, store.ErrDamaged},
		"no tournament":    {record, `DELETE FROM tournament`, store.ErrDamaged},
		"two tournaments":  {record, `INSERT INTO tournament SELECT * FROM tournament`, store.ErrDamaged},
		"view for a table": {record, `ALTER TABLE rounds RENAME TO kept; CREATE VIEW rounds AS SELECT * FROM kept`, store.ErrDamaged},
		"trigger":          {record, `CREATE TRIGGER t AFTER INSERT ON batches BEGIN DELETE FROM faults; END`, store.ErrDamaged},
		"index":            {record, `CREATE INDEX i ON batches (length(decisions))`, store.ErrDamaged},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := fileWith(t, c.content)
			if c.edit != "" {
				check(t, edit(path, c.edit))
			}
			before := must(os.ReadFile(path))
			_, openErr := store.Open(path)
			_, resumeErr := store.Resume(path)
			for _, err := range []error{openErr, resumeErr} {
				if !errors.Is(err, c.want) || !strings.Contains(err.Error(), path) {
					t.Errorf("got %v, want %v and the path", err, c.want)
				}
			}
			if !bytes.Equal(before, must(os.ReadFile(path))) {
				t.Error("the file was changed")
			}
		})
	}
}

func TestTruncatedRecordNeverVerifies(t *testing.T) {
	if testing.Short() {
		t.Skip("verifies many records")
	}
	t.Parallel()
	record, want := recordSample(t)
	for length := 1; length < len(record); length += 1021 {
		if what := fmt.Sprintf("%d of %d bytes", length, len(record)); !refused(t, what, fileWith(t, record[:length]), want) {
			t.Errorf("%s verify", what)
		}
	}
}

func TestCorruptBytesNeverGiveAWrongLeaderboard(t *testing.T) {
	if testing.Short() {
		t.Skip("verifies many records")
	}
	t.Parallel()
	record, want := recordSample(t)
	var used []int // most of a small file is padding
	for i, b := range record {
		if b != 0 {
			used = append(used, i)
		}
	}
	const tries = 200
	random, path, caught := rand.New(rand.NewPCG(1, 2)), newPath(t), 0
	for try := range tries {
		corrupt := bytes.Clone(record)
		at := used[random.IntN(len(used))]
		if try%3 == 0 {
			at = at&^4095 + random.IntN(24) // a page's header
		}
		corrupt[at] ^= byte(1 + random.IntN(255))
		check(t, os.WriteFile(path, corrupt, 0o600))
		if refused(t, fmt.Sprintf("byte %d set to %d", at, corrupt[at]), path, want) {
			caught++
		}
	}
	if caught < tries/2 {
		t.Errorf("only %d of %d corruptions were refused", caught, tries)
	}
}

// columnsOf lists a file's columns by table, so that a new one is tested too.
func columnsOf(t testing.TB, path string) map[string][]string {
	t.Helper()
	db := must(sql.Open("sqlite", path))
	rows := must(db.Query(`SELECT s.name, c.name FROM sqlite_schema s, pragma_table_info(s.name) c WHERE s.type = 'table'`))
	columns := map[string][]string{}
	for rows.Next() {
		var table, column string
		check(t, rows.Scan(&table, &column))
		columns[table] = append(columns[table], column)
	}
	check(t, errors.Join(rows.Err(), rows.Close(), db.Close()))
	return columns
}

// hostileValues are put in every column. The build tag exhaustive adds more.
var hostileValues = []string{"@ + 1", "x'ffffffffffffffffffff'"}

func TestHostileValuesNeverGiveAWrongLeaderboard(t *testing.T) {
	if testing.Short() {
		t.Skip("verifies many records")
	}
	t.Parallel()
	record, want := recordSample(t)
	for table, columns := range columnsOf(t, fileWith(t, record)) {
		t.Run(table, func(t *testing.T) {
			t.Parallel()
			record, want := record, want
			if slices.Contains(functionTables, table) || table == "opponents" {
				path := newPath(t)
				want = finish(t, must(create(path, filling(table))), filling(table))
				record = must(os.ReadFile(path))
			}
			path, caught := newPath(t), 0
			for _, column := range columns {
				for _, value := range hostileValues {
					statement := fmt.Sprintf("UPDATE OR IGNORE %s SET %s = %s", table, column, strings.ReplaceAll(value, "@", column))
					check(t, os.WriteFile(path, record, 0o600))
					if editUnchecked(path, statement) != nil {
						continue // no file can hold it, such as text for an id
					}
					if refused(t, statement, path, want) {
						caught++
					}
					if reseal(path) == nil {
						refused(t, statement+", resealed", path, want, unprovable...)
					}
				}
			}
			if caught < len(columns) {
				t.Errorf("only %d edits were refused", caught)
			}
		})
	}
}

func TestNewChecksumDoesNotHideAForgedResult(t *testing.T) {
	t.Parallel()
	record, want := recordSample(t)
	// The control: resealing alone does no harm.
	path := fileWith(t, record)
	if check(t, reseal(path)); refused(t, "resealed", path, want) {
		t.Fatal("an unedited record fails once resealed")
	}
	for _, forgery := range []string{
		`UPDATE batches SET wins = '[10,0]'`,
		`UPDATE rounds SET mean = '[0,1]'`,
		`UPDATE rounds SET scatter = '[0,0,0,0]'`,
		`UPDATE solved SET moving_first = moving_second, moving_second = moving_first`,
		`DELETE FROM solved`,
		`DELETE FROM faults`,
		`DELETE FROM rounds WHERE first_deal = 20; DELETE FROM batches WHERE first_deal = 20; DELETE FROM faults WHERE first_deal = 20`,
		`INSERT INTO solved VALUES ('[1,3]', 0, 0)`,
		`UPDATE bots SET policy = (SELECT policy FROM bots WHERE name = 'bold') WHERE name = 'meek'`,
		`UPDATE bots SET name = 'shady' WHERE name = 'shaky'`,
		`UPDATE tournament SET seed = 'x', commitment = '` + results.Commitment("x") + `'`,
	} {
		path := fileWith(t, record)
		check(t, errors.Join(edit(path, forgery), reseal(path)))
		if _, err := verify(path); !errors.As(err, new(*arena.Discrepancy)) {
			t.Errorf("%s: got %v, want a discrepancy", forgery, err)
		}
	}
}
