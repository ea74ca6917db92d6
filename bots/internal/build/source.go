// Package build turns a bot's file or folder into a command that runs it.
//
// A bot is built and run from a snapshot: a copy of exactly the files that were hashed. Builds are cached by that hash.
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
	"sync"
	"syscall"

	"github.com/pigarena/pigarena/bots/internal/fspath"
	"github.com/pigarena/pigarena/bots/internal/lang"
	"github.com/pigarena/pigarena/results"
)

// The limits of one bot's size.
const (
	maxFiles = 20_000
	maxBytes = 512 << 20
)

// A Source is a bot's files.
type Source struct {
	// Path is where they are read, and Origin where the author keeps them. Both are absolute, with links resolved.
	Path, Origin string
	Folder       bool
	// Root stands for the file system's, in a snapshot: Path lies as far below it as Origin does below that.
	Root string
	// Content covers the files' bytes and, in a folder, their names. Hash also covers a loop that the arena adds,
	// unless only a build can tell whether it does.
	Content, Hash string
	Size          int64 // of the files that Content covers
	// Remove deletes a snapshot.
	Remove func()
	// These are relative to dir, with forward slashes, in order. Others are what a folder holds that is not hashed.
	files, folders, others []string
	// links has the targets of those that are links to something inside the folder.
	links map[string]string

	entry   Entry
	noEntry error
	doubt   *doubt
	// scanned has the files whose code has been read. Once the bot plays, mu guards it.
	scanned map[string]*file
	mu      *sync.Mutex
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

// Inspect lists and hashes a bot's files where they are. What the bot is to blame for is a *results.Fault.
func Inspect(path string) (*Source, error) {
	s, err := list(path)
	if err == nil {
		err = s.hash()
	}
	return s, blame(path, err)
}

func blame(path string, err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return unfit("check the path", "is missing: there is no file or folder %s", path)
	case errors.Is(err, fs.ErrPermission):
		return unfit("check its permissions", "cannot be read: %v", err)
	case errors.Is(err, syscall.ENAMETOOLONG):
		return unfit("use fewer folders inside each other", "has a path that is too long")
	}
	return err
}

func list(path string) (*Source, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrPermission) {
		return nil, err
	} else if err != nil {
		return nil, fs.ErrNotExist // also a loop of links, or a file where a folder should be
	}
	path = fspath.Resolve(path)
	s := &Source{Path: path, Origin: path, Folder: info.IsDir(), links: map[string]string{}}
	s.scanned, s.mu = map[string]*file{}, new(sync.Mutex)
	switch {
	case s.Folder:
		err = filepath.WalkDir(path, s.note)
	case info.Mode().IsRegular():
		s.files = []string{filepath.Base(path)}
	default:
		err = unfit("enter a file or a folder", "is not an ordinary file")
	}
	for _, file := range s.files {
		s.Size += sizeOf(s.path(file))
	}
	if err == nil && s.Size > maxBytes {
		err = unfit("enter only the bot's own files", "is larger than %d MiB", maxBytes>>20)
	}
	return s, err
}

// note sorts one entry of a folder.
func (s *Source) note(path string, entry fs.DirEntry, err error) error {
	if err != nil {
		return err
	}
	if len(s.files)+len(s.folders)+len(s.others) > maxFiles {
		return unfit("enter only the bot's own files", "has more than %d files", maxFiles)
	}
	name, isFile := s.relative(path), entry.Type().IsRegular()
	if entry.Type() == fs.ModeSymlink {
		// A link that leaves the folder is no file of it: it could lead to a rival's.
		if target, err := filepath.EvalSymlinks(path); err == nil && fspath.Within(target, s.Path) {
			s.links[name], isFile = s.relative(target), sizeOf(target) >= 0
		}
	}
	switch clutter := fspath.IsClutter(entry.Name()); {
	case path == s.Path, entry.IsDir() && !clutter && !fspath.IsVirtualEnvironment(path):
		s.folders = append(s.folders, name)
	case isFile && !clutter && !isRecord(path):
		s.files = append(s.files, name)
	default:
		s.others = append(s.others, name)
		if entry.IsDir() {
			return fs.SkipDir
		}
	}
	return nil
}

func (s *Source) relative(path string) string {
	relative, _ := filepath.Rel(s.Path, path) // both are absolute, and one lies in the other
	return filepath.ToSlash(relative)
}

// sizeOf returns -1 for what is no ordinary file.
func sizeOf(path string) int64 {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		return info.Size()
	}
	return -1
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
	if sizeOf(path) < 0 {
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

func (s *Source) hash() error {
	sum := sha256.New()
	for _, file := range s.files {
		name := file
		if !s.Folder {
			name = strings.ToLower(filepath.Ext(file)) // the language, but not the name
		}
		fmt.Fprintf(sum, "%d:%s%d:", len(name), name, sizeOf(s.path(file)))
		if err := copyFile(sum, s.path(file)); err != nil {
			return err
		}
	}
	s.Content = hex.EncodeToString(sum.Sum(nil))
	s.entry, s.noEntry = s.findEntry()
	if s.doubt = s.findDoubt(); s.entry.Function != "" && s.doubt == nil { // a loop's hash must stay as it was
		fmt.Fprintf(sum, "loop %d", lang.LoopVersion)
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
	marked := func(mark string) bool { return strings.HasPrefix(start, mark) }
	return info.Mode()&0o111 != 0 && slices.ContainsFunc(executableMarks, marked)
}

// Kinds lists what can be entered as a bot, for messages.
var Kinds = "a " + lang.List(func(l *lang.Language) string { return l.Extensions[0] }) +
	" file, an executable or a folder"
