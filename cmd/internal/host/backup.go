package host

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
)

// Backup writes a zip of the contest in a folder, which another process may be hosting. Unpacked, it can be hosted.
// It leaves out what is made again from the ledger: the ladder, the finals' fields, and a final that is running.
func Backup(ctx context.Context, dir string, w io.Writer) error {
	l, err := openLedger(ctx, dir)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "pigarena-backup-")
	if err != nil {
		return errors.Join(err, l.Close())
	}
	defer func() { _ = os.RemoveAll(scratch) }() // what is left is the owner's alone
	copied := filepath.Join(scratch, ledgerFile)
	uncopied := l.CopyTo(ctx, copied)
	facts, err := l.Facts() // afterwards, so that they count every final that the copy names
	if err := cmp.Or(uncopied, err, l.Close()); err != nil {
		return err
	}
	archive := zip.NewWriter(w)
	err = addFile(archive, ledgerFile, copied)
	patterns := []string{"*.toml", "*.md", "*.csv", "*.txt"}
	for final := range facts.Done {
		patterns = append(patterns, fmt.Sprint("final-", final+1, "/[a-z]*.*"))
	}
	for _, pattern := range patterns {
		names, _ := fs.Glob(os.DirFS(dir), pattern) // which is sound
		for _, name := range names {
			err = cmp.Or(err, addFile(archive, name, filepath.Join(dir, name)))
		}
	}
	return cmp.Or(err, archive.Close())
}

// Backup is the same for this contest.
func (c *Contest) Backup(ctx context.Context, w io.Writer) error {
	return Backup(ctx, c.options.Dir, w)
}

func addFile(archive *zip.Writer, name, path string) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) { // a draft that has been renamed
		return nil
	} else if err != nil {
		return err
	}
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()}
	header.SetMode(0o600)
	entry, err := archive.CreateHeader(header)
	if err == nil {
		_, err = io.Copy(entry, file)
	}
	return cmp.Or(err, file.Close())
}

// openLedger makes none.
func openLedger(ctx context.Context, dir string) (*ledger.Ledger, error) {
	path := filepath.Join(dir, ledgerFile)
	if _, err := os.Stat(path); err != nil {
		return nil, refuse(contest.Invalid, "there is no contest in %s: %w", dir, err)
	}
	l, err := ledger.Open(ctx, path)
	return l, contest.AsInvalid(err)
}
