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
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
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
	// Hash covers the files' content and, in a folder, their names.
	Hash string
	// Remove deletes a snapshot.
	Remove func()
	// These are relative to dir, with forward slashes, in order. Others are what a folder holds that is not hashed.
	files, folders, others []string
	// links has the targets of those that are links to something inside the folder.
	links map[string]string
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
	switch {
	case s.Folder:
		err = filepath.WalkDir(path, s.note)
	case info.Mode().IsRegular():
		s.files = []string{filepath.Base(path)}
	default:
		err = unfit("enter a file or a folder", "is not an ordinary file")
	}
	size := int64(0)
	for _, file := range s.files {
		size += sizeOf(s.path(file))
	}
	if err == nil && size > maxBytes {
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

var (
	saysReady = regexp.MustCompile(`["']ready\\?["']`)
	testName  = regexp.MustCompile(`(^|/)([Tt]ests?[/_.]|[Tt]est[A-Z])|[_.]test\.\w+$|Tests?\.java$`)
)

// sources returns the files in some languages, leaving out installed packages, and tests unless there is nothing else.
func (s *Source) sources(languages ...*lang.Language) []string {
	all := slices.DeleteFunc(slices.Clone(s.files), func(file string) bool {
		language, _ := lang.Of(file)
		return !slices.Contains(languages, language) || slices.Contains(strings.Split(file, "/"), "node_modules")
	})
	return narrow(all, func(file string) bool { return !testName.MatchString(file) })
}

// narrow returns the preferred files, or all if none is.
func narrow(files []string, prefer func(string) bool) []string {
	better := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !prefer(file) })
	if len(better) > 0 {
		return better
	}
	return files
}

// Entry returns the file at which the bot starts.
func (s *Source) Entry() (file string, language *lang.Language, err error) {
	candidates := s.sources(lang.All...)
	if len(candidates) > 1 {
		candidates = slices.DeleteFunc(candidates, func(file string) bool { return !s.canStart(file) })
	}
	if len(candidates) == 0 {
		candidates = slices.DeleteFunc(slices.Clone(s.files), func(file string) bool {
			return strings.Contains(file, "/") || !IsExecutable(s.path(file))
		})
	}
	named := func(stems ...string) func(string) bool {
		return func(file string) bool {
			return slices.Contains(stems, strings.ToLower(strings.TrimSuffix(path.Base(file), path.Ext(file))))
		}
	}
	for _, prefer := range []func(string) bool{
		named("main", "__main__"),
		func(file string) bool { return saysReady.MatchString(s.text(file)) },
		named("bot", "index", "run"),
		func(file string) bool { return !strings.Contains(file, "/") },
	} {
		candidates = narrow(candidates, prefer)
	}
	switch {
	case len(candidates) == 1:
		language, _ = lang.Of(candidates[0])
		return candidates[0], language, nil
	case len(candidates) > 1:
		fault := unfit("call the one that starts the bot main, or remove the others",
			"could start at any of %s", strings.Join(candidates[:min(5, len(candidates))], ", "))
		return "", nil, markedFault{fault, ErrSeveralEntries}
	case s.Folder:
		return "", nil, s.withoutProgram()
	default:
		return "", nil, unfit("enter "+Kinds, "is neither a known kind of source file nor executable")
	}
}

// withoutProgram looks for a program that an editor has saved as text.
func (s *Source) withoutProgram() error {
	const message = "is a folder with no program to start"
	for _, file := range s.files {
		stem, isText := strings.CutSuffix(strings.ToLower(path.Base(file)), ".txt")
		if _, isSource := lang.Of(stem); isText && (isSource || stem == "bot" || stem == "main") {
			advice := "if " + file + " is the program, rename it to end in its language's extension, as in bot.py"
			return markedFault{unfit(advice, message), ErrSavedAsText}
		}
	}
	return unfit("put a "+lang.List(func(l *lang.Language) string { return l.Title })+" program in it", message)
}

// These tell Entry's faults apart.
var (
	ErrSeveralEntries = errors.New("several files could start the bot")
	ErrSavedAsText    = errors.New("the program seems to be saved as text")
)

// A markedFault reads as the fault alone, but errors.Is also finds its mark.
type markedFault struct {
	error
	mark error
}

func (m markedFault) Unwrap() []error { return []error{m.error, m.mark} }

func (s *Source) canStart(file string) bool {
	language, _ := lang.Of(file)
	return language.Main == nil || language.Main.MatchString(lang.BareCode(s.text(file)))
}

// text returns "" for a file that is too large to be written by hand.
func (s *Source) text(file string) string {
	const maxSource = 4 << 20
	if sizeOf(s.path(file)) > maxSource {
		return ""
	}
	text, _ := os.ReadFile(s.path(file)) // it has just been hashed
	return strings.TrimPrefix(string(text), "\uFEFF")
}
