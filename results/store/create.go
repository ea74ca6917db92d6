package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/pigarena/pigarena/results"
)

// Create begins a record of the given bots. It fails with fs.ErrExist if the
// file exists. Only its owner can read the file, as it holds the seed.
func Create(path string, header Header, entries []results.Entry) (*Writer, error) {
	if _, err := os.Lstat(path); err == nil {
		return nil, fmt.Errorf("%s: %w", path, fs.ErrExist)
	}
	lock, err := lockFile(path)
	if err != nil {
		return nil, err
	}
	if err := publish(path, header, entries); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot create %s: %w", path, err), lock.release())
	}
	return newWriter(path, lock)
}

// Resume opens a record to write the rest of it, and brings it to the newest format.
func Resume(path string) (*Writer, error) {
	// Reading first keeps a foreign file from being touched.
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	if err := f.Close(); err != nil {
		return nil, err
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return nil, err
	}
	lock, err := lockFile(path)
	if err != nil {
		return nil, err
	}
	return newWriter(path, lock)
}

// publish writes the file under another name first, so that a record that exists always opens.
func publish(path string, header Header, entries []results.Entry) error {
	_ = os.Remove(path + ".draft") // left by a run that was killed; the lock is ours
	draft, err := os.OpenFile(path+".draft", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }() // already gone if it was renamed
	if err := cmp.Or(draft.Close(), initialise(draft.Name(), header, entries)); err != nil {
		return err
	}
	if _, err := os.Lstat(path); err == nil {
		return fs.ErrExist
	}
	for _, suffix := range []string{"-wal", "-shm", "-journal"} {
		_ = os.Remove(path + suffix) // SQLite would apply a deleted record's log to this one
	}
	return os.Rename(draft.Name(), path)
}

func initialise(path string, header Header, entries []results.Entry) (err error) {
	db, err := connect(path, "mode=rw&_pragma=journal_mode(off)")
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, db.Close()) }()
	if err := migrate(db, 0, newestFormat); err != nil {
		return err
	}
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after the commit
	if err := insertHeader(tx, header); err != nil {
		return err
	}
	for i, e := range slices.SortedFunc(slices.Values(entries), func(a, b results.Entry) int { return cmp.Compare(a.Name, b.Name) }) {
		s := e.Source
		if _, err := tx.Exec(`INSERT INTO bots VALUES (?, ?, ?, ?, ?, ?, ?, '', '', '', NULL)`, i+1, e.Name, s.Spec, s.Dir, s.Hash, s.Sandbox, e.Late); err != nil {
			return err
		}
	}
	return tx.Commit()
}

// A lock keeps other runs from writing a record. It is a file of its own, as
// some systems' locks on the record would get in SQLite's way. The system
// frees it when its holder dies.
type lock struct{ file *flock.Flock }

func lockFile(path string) (lock, error) {
	for range 3 {
		file := flock.New(path + ".lock")
		if locked, err := file.TryLock(); err != nil {
			return lock{}, fmt.Errorf("cannot write %s: %w", path, err)
		} else if !locked {
			break
		}
		// The last holder may have removed the file between our opening and locking it.
		held, heldErr := file.Stat()
		if current, err := os.Stat(file.Path()); err == nil && heldErr == nil && os.SameFile(held, current) {
			return lock{file}, nil
		}
		if err := file.Close(); err != nil {
			return lock{}, err
		}
	}
	return lock{}, fmt.Errorf("%s is %w", path, ErrBusy)
}

func (l lock) release() error {
	stuck := os.Remove(l.file.Path())
	err := l.file.Close()
	if stuck != nil {
		_ = os.Remove(l.file.Path()) // Windows removes no open file
	}
	return err
}
