// Package build turns a bot's file or folder into a command that runs it.
//
// Interpreted bots run where they are. Compiled ones are built from a copy of
// exactly the files that were hashed, into a cache keyed by that hash.
package build

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/bots/internal/fspath"
	"github.com/pigarena/pigarena/results"
)

// The limits of one bot's size.
const (
	maxFiles = 20_000
	maxBytes = 512 << 20
)

// A Source is a bot's files.
type Source struct {
	// Path is absolute, with links resolved.
	Path   string
	Folder bool
	// Hash covers the files' content and, in a folder, their names.
	Hash string
	// files are relative to dir, with forward slashes, in order.
	files []string
}

func (s *Source) dir() string {
	if s.Folder {
		return s.Path
	}
	return filepath.Dir(s.Path)
}

func (s *Source) path(file string) string { return filepath.Join(s.dir(), filepath.FromSlash(file)) }

// unfit returns the fault of a bot that cannot be built.
func unfit(advice, format string, args ...any) error {
	return &results.Fault{Kind: results.Crash, Message: fmt.Sprintf(format, args...), Advice: advice}
}

// Inspect lists and hashes a bot's files. What the bot is to blame for is a *results.Fault.
func Inspect(path string) (*Source, error) {
	s, err := inspect(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, unfit("check the path", "is missing: there is no file or folder %s", path)
	case errors.Is(err, fs.ErrPermission):
		return nil, unfit("check its permissions", "cannot be read: %v", err)
	}
	return s, err
}

func inspect(path string) (*Source, error) {
	info, err := os.Stat(path)
	if err != nil {
		if !errors.Is(err, fs.ErrPermission) {
			err = fs.ErrNotExist // also a loop of links, or a file where a folder should be
		}
		return nil, err
	}
	s := &Source{Folder: info.IsDir()}
	if s.Path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	if s.Path, err = filepath.EvalSymlinks(s.Path); err != nil {
		return nil, err
	}
	switch {
	case s.Folder:
		err = s.list()
	case info.Mode().IsRegular():
		s.files = []string{filepath.Base(s.Path)}
	default:
		err = unfit("enter a file or a folder", "is not an ordinary file")
	}
	if err != nil {
		return nil, err
	}
	return s, s.hash()
}

func (s *Source) list() error {
	seen := 0
	return filepath.WalkDir(s.Path, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == s.Path {
			return err
		}
		if seen++; seen > maxFiles {
			return unfit("enter only the bot's own files", "has more than %d files", maxFiles)
		}
		if entry.IsDir() {
			if fspath.IsVirtualEnvironment(path) || fspath.IsClutter(entry.Name()) {
				return fs.SkipDir
			}
			return nil
		}
		if fspath.IsClutter(entry.Name()) || !s.holdsFile(path, entry) || isRecord(path) {
			return nil
		}
		relative, err := filepath.Rel(s.Path, path)
		s.files = append(s.files, filepath.ToSlash(relative))
		return err
	})
}

// isRecord reports whether a file is a tournament's record, or belongs to one. A
// run from inside a bot's folder writes it there, which must not change the bot.
func isRecord(path string) bool {
	const idOffset, id = 68, "PIGA" // SQLite's application id
	for _, suffix := range []string{"-wal", "-shm", ".lock"} {
		path = strings.TrimSuffix(path, suffix)
	}
	start := startOf(path, idOffset+len(id))
	return strings.HasPrefix(start, "SQLite format 3") && strings.HasSuffix(start, id)
}

// startOf returns up to size bytes of an ordinary file.
func startOf(path string, size int) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }() // it was only read
	start, _ := io.ReadAll(io.LimitReader(file, int64(size)))
	return string(start)
}

// holdsFile is false for a link that leaves the folder: it could lead to a rival's file.
func (s *Source) holdsFile(path string, entry fs.DirEntry) bool {
	if entry.Type() != fs.ModeSymlink {
		return entry.Type().IsRegular()
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil || !fspath.Within(target, s.Path) {
		return false
	}
	info, err := os.Stat(target)
	return err == nil && info.Mode().IsRegular()
}

func (s *Source) hash() error {
	sum, size := sha256.New(), int64(0)
	for _, file := range s.files {
		info, err := os.Stat(s.path(file))
		if err != nil {
			return err
		}
		if size += info.Size(); size > maxBytes {
			return unfit("enter only the bot's own files", "is larger than %d MiB", maxBytes>>20)
		}
		name := file
		if !s.Folder {
			name = strings.ToLower(filepath.Ext(file)) // the language, but not the name
		}
		fmt.Fprintf(sum, "%d:%s%d:", len(name), name, info.Size())
		if err := copyFile(sum, s.path(file)); err != nil {
			return err
		}
	}
	s.Hash = hex.EncodeToString(sum.Sum(nil))
	return nil
}

func copyFile(to io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, file)
	return errors.Join(err, file.Close())
}

// executableMarks start a script, an ELF file and the two kinds of Mach-O.
var executableMarks = []string{"#!", "\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"}

// IsExecutable reports whether the system would try to run the file.
func IsExecutable(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	if runtime.GOOS == "windows" {
		return slices.Contains([]string{".exe", ".bat", ".cmd", ".com"}, strings.ToLower(filepath.Ext(path)))
	}
	// On FAT disks and out of some zips every file has the permission, so look inside too.
	start := startOf(path, 4)
	return info.Mode()&0o111 != 0 && slices.ContainsFunc(executableMarks, func(mark string) bool { return strings.HasPrefix(start, mark) })
}
