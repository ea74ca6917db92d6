// Package ledger is a hosted contest's store: one SQLite file with its people, their submissions and its secrets.
// When a write returns without an error, it is on the disk.
package ledger

import (
	"cmp"
	"context"
	"database/sql"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

//go:embed migrations
var migrations embed.FS

// applicationID, "PigC", tells the store from a record and from other programs' files.
const applicationID = 0x50696743

// The errors that callers tell apart.
var (
	ErrNone  = sql.ErrNoRows
	ErrTaken = errors.New("taken")
)

// A Ledger is safe for concurrent use, also by several processes.
type Ledger struct {
	Reader
	writer *sql.DB
}

// A Reader reads what has been committed, or within a change what that has written too.
type Reader struct{ from querier }

// A Change is one transaction.
type Change struct {
	Reader
	tx *sql.Tx
}

type querier interface {
	Query(query string, args ...any) (*sql.Rows, error)
}

// Open makes the file if need be, and brings it to the newest version. Only its owner can read it.
func Open(ctx context.Context, path string) (*Ledger, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		err = file.Close()
	}
	absolute, unknown := filepath.Abs(path)
	if err = cmp.Or(unknown, err); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	connect := func(connections int, options string) *sql.DB {
		address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"),
			RawQuery: "_pragma=busy_timeout(10000)&_time_format=sqlite&" + options}
		db, _ := sql.Open("sqlite", address.String()) // the driver is linked, and connects later
		db.SetMaxOpenConns(connections)
		db.SetMaxIdleConns(connections)
		return db
	}
	l := &Ledger{Reader{connect(4, "_pragma=query_only(1)")},
		connect(1, "_txlock=immediate&_pragma=synchronous(full)&_pragma=foreign_keys(1)")}
	if err := l.migrate(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open %s: %w", path, err), l.Close())
	}
	return l, nil
}

func (l *Ledger) migrate(ctx context.Context) error {
	var id, tables int
	err := l.writer.QueryRow(`SELECT application_id, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id`).
		Scan(&id, &tables)
	switch {
	case err != nil:
		return err
	case id != applicationID && tables > 0:
		return errors.New("it is no contest's store; move it out of the folder")
	case id != applicationID:
		_, err = l.writer.Exec(fmt.Sprint(`PRAGMA application_id = `, applicationID))
	}
	files, _ := fs.Sub(migrations, "migrations") // which is there
	steps, unfit := goose.NewProvider(goose.DialectSQLite3, l.writer, files, goose.WithDisableGlobalRegistry(true))
	_, unlogged := l.writer.Exec(`PRAGMA journal_mode = wal`)
	if err := cmp.Or(err, unfit, unlogged); err != nil {
		return err
	}
	stored, newest, err := steps.GetVersions(ctx)
	if err == nil && stored > newest {
		return fmt.Errorf("a newer Pig Arena has written it: it is at version %d, and this program knows %d",
			stored, newest)
	} else if err == nil {
		_, err = steps.Up(ctx)
	}
	return err
}

// Close leaves a file that stands alone, if no other process has it open.
func (l *Ledger) Close() error { return cmp.Or(l.from.(*sql.DB).Close(), l.writer.Close()) }

// Change makes all of some writes, or none. No other change comes between its reads and them.
func (l *Ledger) Change(do func(Change) error) error {
	tx, err := l.writer.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after the commit
	if err := do(Change{Reader{tx}, tx}); err != nil {
		return err
	}
	return tx.Commit()
}

// CopyTo writes the store as it is now into a new file, and holds up no change.
func (l *Ledger) CopyTo(ctx context.Context, path string) error {
	conn, err := l.from.(*sql.DB).Conn(ctx)
	if err != nil {
		return err
	}
	if _, err = conn.ExecContext(ctx, `PRAGMA query_only = 0`); err == nil {
		_, err = conn.ExecContext(ctx, `VACUUM INTO ?`, path)
	}
	_, open := conn.ExecContext(context.WithoutCancel(ctx), `PRAGMA query_only = 1`)
	return cmp.Or(err, open, conn.Close())
}

// IsFull reports whether an error comes from a disk that takes no more.
func IsFull(err error) bool {
	cause, ok := errors.AsType[*sqlite.Error](err)
	return ok && (cause.Code()&0xff == sqlite3.SQLITE_FULL || cause.Code()&0xff == sqlite3.SQLITE_IOERR)
}

// exec returns the id of the row that it has added, if any.
func (c Change) exec(statement string, args ...any) (int64, error) {
	result, err := c.tx.Exec(statement, args...)
	if cause, ok := errors.AsType[*sqlite.Error](err); ok && cause.Code() == sqlite3.SQLITE_CONSTRAINT_UNIQUE {
		return 0, ErrTaken
	} else if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

func (c Change) do(statement string, args ...any) error {
	_, err := c.exec(statement, args...)
	return err
}

// all scans each row into the fields of a new value.
func all[T any](r Reader, fields func(*T) []any, query string, args ...any) (values []T, _ error) {
	rows, err := r.from.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }() // rows.Err has the same error
	for rows.Next() {
		var value T
		if err := rows.Scan(fields(&value)...); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, rows.Err()
}

func first[T any](values []T, err error) (value T, _ error) {
	if len(values) == 0 {
		return value, cmp.Or(err, ErrNone)
	}
	return values[0], err
}

func itself[T any](value *T) []any { return []any{value} }

// inJSON reads a column that holds a value as JSON.
type inJSON[T any] struct{ into *T }

func (j inJSON[T]) Scan(column any) error {
	text, _ := column.(string)
	return json.Unmarshal([]byte(text), j.into)
}

func asJSON[T any](value T) string {
	text, _ := json.Marshal(value) // of plain values
	return string(text)
}
