package course

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/pigarena/pigarena/bots"
)

// A History is a field's roster, and the versions that its imports have replaced.
type History struct {
	Roster []Student // nil if the field has none

	earlier map[string][]string // the paths in EarlierDir by the name that they had, newest first
	past    func() []Student    // the rows of the earlier rosters, newest first
}

// ReadHistory reads a field, which need not have been imported, nor exist.
func ReadHistory(field string) (*History, error) {
	h := &History{earlier: map[string][]string{}}
	var err error
	h.Roster, err = ReadRoster(filepath.Join(field, bots.RosterFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	entries, _ := os.ReadDir(filepath.Join(field, EarlierDir)) // most fields have none
	serial := func(entry fs.DirEntry) int64 { return number(strings.TrimPrefix(filepath.Ext(entry.Name()), ".")) }
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return cmp.Compare(serial(b), serial(a)) })
	for _, entry := range entries {
		path := filepath.Join(field, EarlierDir, entry.Name())
		_, name := Locate(path)
		h.earlier[name] = append(h.earlier[name], path)
	}
	h.past = sync.OnceValue(func() (rows []Student) {
		for _, path := range h.earlier[bots.RosterFile] {
			roster, _ := ReadRoster(path) // without it, a version has the timing of the latest
			rows = append(rows, roster...)
		}
		return rows
	})
	return h, nil
}

// IsEarlier reports whether a path is that of a version which an import has replaced.
func IsEarlier(path string) bool { return filepath.Base(filepath.Dir(path)) == EarlierDir }

// Locate returns the field that a bot's path lies in, and its name in that field's roster.
func Locate(path string) (field, bot string) {
	field, bot = filepath.Dir(path), norm.NFC.String(filepath.Base(path))
	if IsEarlier(path) {
		return filepath.Dir(field), strings.TrimSuffix(bot, filepath.Ext(bot))
	}
	return field, bot
}

// Earlier returns the paths of a bot's earlier versions, newest first.
func (h *History) Earlier(bot string) []string { return h.earlier[bot] }

// Students returns the rows of a bot, timed as the version at a path was handed in.
func (h *History) Students(bot, path string) []Student {
	students := StudentsOf(h.Roster, bot)
	if !IsEarlier(path) || h.past == nil {
		return students
	}
	content := hashFolder(path)
	isOthers := func(s Student) bool { return s.Bot != bot || s.content != content }
	then := slices.DeleteFunc(slices.Clone(h.past()), isOthers)
	for i, s := range students {
		own := slices.IndexFunc(then, func(row Student) bool { return row.ID == s.ID && row.Email == s.Email })
		if len(then) > 0 && !s.OnTime { // what came before an excused version is in time too
			students[i].Timing = then[max(own, 0)].Timing
		}
	}
	return students
}

// StudentsOf returns a roster's rows for one bot.
func StudentsOf(roster []Student, bot string) []Student {
	var students []Student
	for _, s := range roster {
		if s.Bot == bot {
			students = append(students, s)
		}
	}
	shareTiming(students)
	return students
}

// hashFolder returns what the roster had for a submission, unless the instructor has changed it.
func hashFolder(dir string) string {
	contents, files := map[string]content{}, os.DirFS(dir)
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !inClutter(strings.TrimPrefix(name, supersededDir+"/")) {
			text, _ := fs.ReadFile(files, name)
			contents[name] = content{bytes: text}
		}
		return nil // what cannot be read gives another hash
	})
	return hashContents(contents)
}
