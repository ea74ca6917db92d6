package main

import (
	"cmp"
	"errors"
	"io/fs"
	"os"

	"github.com/pigarena/pigarena/cmd/internal/cmdline"
)

// createFile writes a file that must not exist. advice says what to do if it does.
func createFile(path string, content []byte, mode fs.FileMode, advice string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if errors.Is(err, fs.ErrExist) {
		return cmdline.Usagef("%s already exists, and %s", path, advice)
	} else if err != nil {
		return unwritable(err)
	}
	_, err = file.Write(content)
	return cmp.Or(err, file.Sync(), file.Close())
}

// makeFolder makes a folder that the user named, and says what for if it cannot.
func makeFolder(dir, purpose string) error {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return cmdline.Usagef("cannot make the folder for %s: %w", purpose, err)
	}
	return nil
}

func unwritable(err error) error { return cmdline.Usagef("cannot write there: %w", err) }
