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
	past    func() [][]Student  // the earlier rosters, newest first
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
	h.past = sync.OnceValue(func() (rosters [][]Student) {
		for _, path := range h.earlier[bots.RosterFile] {
			roster, _ := ReadRoster(path) // Timed reports what that leaves unknown
			rosters = append(rosters, roster)
		}
		return rosters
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

// Timed returns a bot's students, from any roster, with the timing of the version at a path in the field.
// If isKnown is false, that version's timing is lost, and they have the latest's.
func (h *History) Timed(students []Student, path string) (_ []Student, isKnown bool) {
	_, bot := Locate(path)
	students = slices.Clone(students)
	if shareTiming(students, StudentsOf(h.Roster, bot)); !IsEarlier(path) {
		return students, true
	}
	then, isKnown := h.rowsThen(bot, path), true
	for i, s := range students {
		own := slices.IndexFunc(then, func(row Student) bool { return row.ID == s.ID && row.Email == s.Email })
		switch students[i].isEarlier = true; {
		case s.verdictOn(cmp.Or(s.timedBy, s.Platform)) == wasOnTime: // so is whatever came before
		case then == nil:
			isKnown = isKnown && s.Timing == Timing{}
		default:
			students[i].Timing = then[max(own, 0)].Timing
		}
	}
	return students, isKnown
}

// rowsThen returns the last rows that an earlier version had. The rosters name the contents in the order in which the
// versions were set aside, which unlike a hash of the files survives an instructor's repair.
func (h *History) rowsThen(bot, path string) []Student {
	at := slices.IndexFunc(h.earlier[bot], func(other string) bool {
		return filepath.Base(other) == filepath.Base(path)
	})
	if at < 0 {
		return nil
	}
	contentOf := func(rows []Student) string {
		return slices.MaxFunc(rows, func(a, b Student) int { return cmp.Compare(a.content, b.content) }).content
	}
	var versions [][]Student
	for _, roster := range append([][]Student{h.Roster}, h.past()...) {
		if rows := StudentsOf(roster, bot); rows != nil {
			versions = append(versions, rows)
		}
	}
	versions = slices.CompactFunc(versions, func(a, b []Student) bool { return contentOf(a) == contentOf(b) })
	if len(versions) != 1+len(h.earlier[bot]) {
		return nil
	}
	return versions[1+at]
}

// StudentsOf returns a roster's rows for one bot.
func StudentsOf(roster []Student, bot string) []Student {
	var students []Student
	for _, s := range roster {
		if s.Bot == bot {
			students = append(students, s)
		}
	}
	shareTiming(students, students)
	return students
}
