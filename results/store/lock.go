package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// A lock keeps other runs from writing a record. It is a file of its own, as some systems' locks on the record would
// get in SQLite's way. The system frees it when its holder dies.
type lock struct{ file *flock.Flock }

func lockFile(path string) (lock, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 200*time.Millisecond) // to outwait IsBeingWritten
	defer cancel()
	for range 3 {
		file := flock.New(path + ".lock")
		if locked, err := file.TryLockContext(ctx, 10*time.Millisecond); err != nil && ctx.Err() == nil {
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

// IsBeingWritten reports whether a run has the record open, as far as this user can tell.
func IsBeingWritten(path string) bool {
	resolved, _ := filepath.EvalSymlinks(path) // the lock lies beside the file itself
	file := flock.New(cmp.Or(resolved, path)+".lock", flock.SetFlag(os.O_RDONLY))
	defer func() { _ = file.Close() }() // nothing was written
	isFree, err := file.TryRLock()
	return !isFree && !errors.Is(err, fs.ErrNotExist)
}
