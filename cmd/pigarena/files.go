package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/whole"
)

// createFile writes a file that must not exist. advice says what to do if it does.
func createFile(path string, content []byte, mode fs.FileMode, advice string) error {
	return createFileWith(path, mode, advice, whole.Bytes(content))
}

func createFileWith(path string, mode fs.FileMode, advice string, write func(io.Writer) error) error {
	err := whole.Create(path, mode, write)
	if cause, ok := errors.AsType[*fs.PathError](err); !ok || cause.Op != "open" || cause.Path != path {
		return err
	} else if errors.Is(err, fs.ErrExist) {
		return cmdline.Usagef("%s already exists, and %s", path, advice)
	}
	return unwritable(err)
}

// makeFolder makes a folder that the user named, and says what for if it cannot.
func makeFolder(dir, purpose string) error {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return cmdline.Usagef("cannot make the folder for %s: %w", purpose, err)
	}
	return nil
}

func unwritable(err error) error { return cmdline.Usagef("cannot write there: %w", err) }

const chooseAnother = "is never overwritten: delete it, or choose another name"

// checkNewFile refuses, before the work is done, a path that createFile would. The path may be empty.
func checkNewFile(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s already exists, and %s", path, chooseAnother)
	} else if _, err := os.Stat(filepath.Dir(path)); err != nil && path != "" {
		return unwritable(err)
	}
	return nil
}

// typedOut leaves out a config's out, which names the record.
func (o *options) typedOut() string {
	if o.wasTyped("out") {
		return o.path("out")
	}
	return ""
}

func (o *options) save(path string, content []byte) error {
	return o.saveWith(path, whole.Bytes(content))
}

// saveWith does nothing without a path.
func (o *options) saveWith(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	err := createFileWith(path, 0o640, chooseAnother, write)
	if err == nil {
		o.out.Say("Saved in %s", path)
	}
	return err
}
