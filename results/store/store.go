// Package store keeps a tournament in one SQLite file. docs/record.md describes the schema.
//
// A file may come from anybody, so reading checks every value that later code relies on, and runs none of its SQL.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/pigarena/pigarena/results"
)

// Errors that say why a file cannot be used.
var (
	ErrForeign = errors.New("not a Pig Arena record")
	ErrNewer   = errors.New("written by a newer Pig Arena")
	ErrDamaged = errors.New("damaged or edited")
	ErrBusy    = errors.New("being written by another run")
)

// A Header is what a record says of itself.
type Header struct {
	Settings results.Settings
	Program  string // the version of the program that began the record
	Created  time.Time
	Rerun    string // the command that plays the tournament again, without its seed
	HideSeed bool
	// Confined bots could read AllowRead besides their own paths, but not Secrets, even inside those.
	AllowRead, Secrets []string
	Digest             string // empty until the tournament has ended
	// Run is what an anonymous record goes by in its key. It is empty in format 1.
	Run string

	commitment, checksum string
}

// A File is a record open for reading. It is safe for concurrent use, also while a run is writing the record.
type File struct {
	path            string
	db              *sql.DB
	format          int
	header          Header
	names           []string       // of the bots, in order
	ids             map[string]int // count from 1 in order of name
	batches, faults *sql.Stmt
	finalChecksum   func() (string, error) // of a finished record, which no longer changes
}

// Open opens a record, and changes nothing in it.
func Open(path string) (*File, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is %w: it is no ordinary file", path, ErrForeign)
	}
	f, err := open(path, "mode=ro")
	switch {
	case !hasCode(err, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY):
		return f, err
	case logSize(path) > 0:
		return nil, fmt.Errorf("cannot read %s here: part of it is still in %[1]s-wal, which takes leave to read both "+
			"and to write in their folder; copy both files to a folder of your own", path)
	}
	// In a read-only folder SQLite cannot make the log that it would find empty.
	return open(path, "mode=ro&immutable=1")
}

func fileSize(path string) int64 {
	if info, err := os.Stat(path); err == nil {
		return info.Size()
	}
	return 0
}

func logSize(path string) int64 {
	resolved, _ := filepath.EvalSymlinks(path) // the log lies beside the file itself
	return fileSize(cmp.Or(resolved, path) + "-wal")
}

// MayLackLog reports whether this is an unfinished record whose run kept a log that is not beside it.
func (f *File) MayLackLog() bool {
	var mode string
	return f.header.Digest == "" && logSize(f.path) == 0 &&
		f.db.QueryRow(`PRAGMA journal_mode`).Scan(&mode) == nil && mode == "wal"
}

func connect(path, options string) (*sql.DB, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	address := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"),
		RawQuery: options + "&_pragma=busy_timeout(10000)&_pragma=trusted_schema(0)&_pragma=cell_size_check(1)",
	}
	db, err := sql.Open("sqlite", address.String())
	if err == nil {
		db.SetMaxOpenConns(2)
	}
	return db, err
}

func open(path, options string) (*File, error) {
	db, err := connect(path, options)
	if err != nil {
		return nil, err
	}
	f := &File{path: path, db: db, ids: map[string]int{}}
	f.finalChecksum = sync.OnceValues(func() (string, error) { return f.checksum(db) })
	for _, step := range []func() error{f.checkFormat, f.checkLength, f.readHeader, f.readNames, f.prepare} {
		if err := step(); err != nil {
			return nil, errors.Join(f.explain(err), db.Close())
		}
	}
	return f, nil
}

func (f *File) prepare() (err error) {
	const where = ` WHERE bots = ? AND first_deal = ? ORDER BY leg`
	if f.batches, err = f.db.Prepare(selectBatches + `, forfeits, decisions FROM batches` + where); err != nil {
		return err
	}
	f.faults, err = f.db.Prepare(selectFaults + where + `, deal`)
	return err
}

// checkLength refuses a file that ends within a page, which SQLite would fill up with zeros.
func (f *File) checkLength() error {
	var pageSize int64
	if err := f.db.QueryRow(`PRAGMA page_size`).Scan(&pageSize); err != nil {
		return err
	}
	// A page that a run is copying from its log is still whole there. The second look is for a copy that just ended.
	if fileSize(f.path)%pageSize != 0 && logSize(f.path) == 0 && fileSize(f.path)%pageSize != 0 {
		return io.ErrUnexpectedEOF
	}
	return nil
}

// Header returns the header as it was when the file was opened.
func (f *File) Header() Header { return f.header }

// Close closes the file.
func (f *File) Close() error { return f.db.Close() }

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

func hasCode(err error, codes ...int) bool {
	cause, ok := errors.AsType[*sqlite.Error](err)
	return ok && slices.Contains(codes, cause.Code()&0xff)
}

// explain words an error from reading as a sentence about the file.
func (f *File) explain(err error) error {
	switch {
	case err == nil, errors.Is(err, context.Canceled):
		return err
	case hasCode(err, sqlite3.SQLITE_NOTADB):
		err = ErrForeign
	case hasCode(err, sqlite3.SQLITE_CORRUPT), errors.Is(err, io.ErrUnexpectedEOF):
		err = damaged("it is cut short or corrupt, so get a fresh copy, with its -wal file if it has one")
	case errors.Is(err, ErrForeign), errors.Is(err, ErrNewer), errors.Is(err, ErrDamaged):
	default:
		return fmt.Errorf("cannot read %s: %w", f.path, err)
	}
	return fmt.Errorf("%s is %w", f.path, err)
}

// A querier is a database, a connection or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// eachRow calls handle after scanning each row into the targets.
func eachRow(rows *sql.Rows, err error, targets []any, handle func() error) error {
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }() // rows.Err has the same error
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return damaged("%v", err)
		}
		if err := handle(); err != nil {
			return err
		}
	}
	return rows.Err()
}

func query(q querier, statement string, targets []any, handle func() error) error {
	rows, err := q.QueryContext(context.Background(), statement)
	return eachRow(rows, err, targets, handle)
}
