package course

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/internal/fspath"
	"github.com/pigarena/pigarena/results"
)

// Hidden folders of a field, which are no bots.
const (
	// EarlierDir keeps whatever an import replaced.
	EarlierDir = ".earlier"
	stagingDir = ".importing"
)

// ErrBadInput marks an import that changed nothing, because of what it was given.
var ErrBadInput = errors.New("cannot import")

// A Change is what an import did with a submission.
type Change string

// The changes.
const (
	Added     Change = "new"
	Updated   Change = "resubmitted"
	Unchanged Change = "unchanged"
	Refused   Change = "refused"
)

// An Imported is one submission's outcome.
type Imported struct {
	Bot      string   `json:"bot"`
	Students []string `json:"students"`
	Change   Change   `json:"change"`
	Late     bool     `json:"late"`
	// Entry is where the bot starts. Without one, it is Ambiguous or else Empty.
	Entry     string   `json:"entry,omitempty"`
	Empty     bool     `json:"empty"`
	Ambiguous bool     `json:"ambiguous"`
	Notes     []string `json:"notes,omitempty"`
}

// An Import is what Import did. Its JSON form is the program's JSON output.
type Import struct {
	Platform    Platform   `json:"platform"`
	Submissions []Imported `json:"submissions"`
	// Unrecognised entries of the download belong to no student.
	Unrecognised []string `json:"unrecognised"`
	// Absent bots are from an earlier import, and stay. Retired ones have lost their students to other bots.
	Absent  []string `json:"absent"`
	Retired []string `json:"retired"`
}

// An importer writes only through root, which no path or link can leave.
type importer struct {
	dir      string
	root     *os.Root
	platform Platform
	roster   []Student
	// claimed has the bots that this download has a submission for, and namesakes counts its students by name.
	claimed   map[string]bool
	namesakes map[string]int
	// present has the ids of its students.
	present map[string]bool
	// unpacked counts the bytes of its submissions so far, with their zips opened.
	unpacked int64
}

// ImportDownload makes dir a field with a folder for each submission, and a
// roster. A folder that it replaces is moved to .earlier.
func ImportDownload(ctx context.Context, download, dir string) (*Import, error) {
	if fspath.Within(fspath.Resolve(dir), fspath.Resolve(download)) {
		return nil, fmt.Errorf("%w into %s, which is inside %s: choose a folder of its own", ErrBadInput, dir, download)
	}
	files, done, err := readDownload(download)
	if err != nil {
		return nil, fmt.Errorf("%w %s: %w", ErrBadInput, download, err)
	}
	defer done()
	d, err := recognise(files, download)
	if err == nil && len(d.submissions) > results.MaxBots {
		err = fmt.Errorf("it has %d submissions, and the limit is %d", len(d.submissions), results.MaxBots)
	}
	if err != nil {
		return nil, fmt.Errorf("%w %s: %w", ErrBadInput, download, err)
	}
	im := importer{dir: dir, platform: d.platform, claimed: map[string]bool{}, namesakes: map[string]int{}, present: map[string]bool{}}
	if im.roster, err = ReadRoster(filepath.Join(dir, bots.Roster)); errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(dir, 0o750)
	}
	if err == nil {
		im.root, err = os.OpenRoot(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("%w into %s: %w", ErrBadInput, dir, err)
	}
	defer func() { _ = im.root.Close() }() // each file has been closed
	outcome, err := im.importAll(ctx, d)
	// Also after an error, so that the roster describes the folders that are there.
	return outcome, cmp.Or(err, im.saveRoster())
}

func (im *importer) importAll(ctx context.Context, d *download) (*Import, error) {
	outcome := &Import{Platform: d.platform, Unrecognised: append([]string{}, d.strays...), Absent: []string{}, Retired: []string{}}
	before := im.bots()
	keys := slices.SortedFunc(maps.Keys(d.submissions), func(a, b string) int {
		return cmp.Or(cmp.Compare(d.submissions[a].version, d.submissions[b].version), cmp.Compare(a, b))
	})
	for _, key := range keys {
		for _, student := range d.submissions[key].students {
			im.namesakes[student.Name]++
			im.present[sameID(student.ID)] = student.ID != ""
		}
	}
	for _, key := range keys {
		imported, err := im.importOne(d.submissions[key])
		if err = cmp.Or(context.Cause(ctx), err); err != nil {
			return nil, err
		}
		outcome.Submissions = append(outcome.Submissions, imported)
	}
	slices.SortFunc(outcome.Submissions, func(a, b Imported) int { return cmp.Compare(a.Bot, b.Bot) })
	after := im.bots()
	for _, bot := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(before, maps.Keys(im.claimed))))) {
		if !slices.Contains(after, bot) {
			outcome.Retired = append(outcome.Retired, bot)
			if err := im.setAside(bot); err != nil {
				return nil, err
			}
		} else if !im.claimed[bot] {
			outcome.Absent = append(outcome.Absent, bot)
		}
	}
	return outcome, im.root.RemoveAll(stagingDir)
}

func (im *importer) bots() (names []string) {
	for _, student := range im.roster {
		names = append(names, student.Bot)
	}
	return names
}

// find returns the index of a student's row in the roster, or -1.
func (im *importer) find(s Student, version int64) int {
	i := slices.IndexFunc(im.roster, func(row Student) bool {
		switch {
		case row.Platform != im.platform && row.Platform != "":
			return false
		case im.platform == Folders:
			return row.Name == s.Name || row.ID == s.ID
		case s.ID != "" && row.ID != "":
			return sameID(row.ID) == sameID(s.ID) && (row.ID == s.ID || im.platform != Canvas || row.Name != "anon")
		case s.Email != "" && row.Email != "":
			return strings.EqualFold(row.Email, s.Email)
		default:
			return row.Name == s.Name && (im.namesakes[s.Name] == 1 || row.version == version)
		}
	})
	if i >= 0 || im.platform != Folders {
		return i
	}
	// The instructor may have filled in the real name and id.
	return slices.IndexFunc(im.roster, func(row Student) bool {
		anothers := im.claimed[row.Bot] || im.namesakes[row.Name] > 0 || im.namesakes[row.ID] > 0
		return (row.Platform == Folders || row.Platform == "") && row.Bot == slug(s.Name) && !anothers
	})
}

// mayReplace reports whether a submission may take the folder that a student has had so far.
func (im *importer) mayReplace(bot string) bool {
	// Only Gradescope names partners. Elsewhere the instructor added them, and they go with the bot.
	leftBehind := func(row Student) bool {
		return row.Bot == bot && row.Platform == Gradescope && im.namesakes[row.Name] == 0 && !im.present[sameID(row.ID)]
	}
	return !im.claimed[bot] && !slices.ContainsFunc(im.roster, leftBehind)
}

func (im *importer) hasNewer(row Student, s *submission) bool {
	_, missing := im.root.Lstat(row.Bot)
	return missing == nil && s.version != 0 && s.version < row.version
}

func (im *importer) importOne(s *submission) (Imported, error) {
	outcome, known := Imported{Late: s.late, Change: Added}, (*Student)(nil)
	rows := make([]int, len(s.students))
	for i, student := range s.students {
		outcome.Students = append(outcome.Students, student.String())
		if rows[i] = im.find(student, s.version); rows[i] < 0 || known != nil {
			continue
		}
		if row := im.roster[rows[i]]; filepath.IsLocal(row.Bot) && path.Base(row.Bot) == row.Bot && (im.mayReplace(row.Bot) || im.hasNewer(row, s)) {
			known = &row
		}
	}
	if known != nil {
		outcome.Bot, outcome.Change = known.Bot, Updated
	} else {
		outcome.Bot, known = im.freeName(s.students[0]), &Student{}
	}
	im.claimed[outcome.Bot] = true
	_, missing := im.root.Lstat(outcome.Bot)

	contents, err := s.unpack(im.platform, &im.unpacked)
	content, version := hashContents(contents), s.version
	switch {
	case im.hasNewer(*known, s):
		s.notes = append(s.notes, "this download has an older submission than the field, which keeps the newer")
		outcome.Change, outcome.Late = Unchanged, known.Late
		return im.describe(outcome, s), nil
	case missing == nil && err == nil && content == known.content:
		outcome.Change = Unchanged // which keeps any repair by the instructor
	case err == nil:
		if err = im.place(outcome.Bot, contents); errors.Is(err, syscall.ENOSPC) || errors.Is(err, errField) {
			return outcome, err
		}
	}
	if err != nil {
		outcome.Change, content, version = Refused, known.content, known.version
		s.notes = append(s.notes, "refused, as "+err.Error())
		if missing != nil { // an empty folder keeps the student in the results
			if err := im.root.Mkdir(outcome.Bot, 0o750); err != nil {
				return outcome, err
			}
		}
	}
	for i, student := range s.students {
		if rows[i] < 0 {
			im.roster, rows[i] = append(im.roster, student), len(im.roster)
		}
		row := &im.roster[rows[i]]
		row.Bot, row.Late, row.Platform, row.version, row.content = outcome.Bot, s.late, im.platform, version, content
	}
	return im.describe(outcome, s), nil
}

func (im *importer) describe(outcome Imported, s *submission) Imported {
	var err error
	if outcome.Entry, err = bots.EntryPoint(filepath.Join(im.dir, outcome.Bot)); err != nil && outcome.Change != Refused {
		outcome.Ambiguous = strings.HasPrefix(err.Error(), "could start at")
		if outcome.Empty = !outcome.Ambiguous; outcome.Ambiguous {
			s.notes = append(s.notes, "it "+err.Error())
		} else if len(s.files) > 0 {
			s.notes = append(s.notes, fmt.Sprintf("it has no program, only files such as %s", s.files[0].path))
		}
	}
	const mostNotes = 10
	if len(s.notes) > mostNotes {
		s.notes = append(s.notes[:mostNotes], fmt.Sprintf("and %d more notes", len(s.notes)-mostNotes))
	}
	outcome.Notes = s.notes
	return outcome
}

// slug makes a name that is safe for a folder on every system, and in a list between commas.
func slug(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) && r != '_' })
	runes := []rune(strings.Join(words, "-"))
	if name = string(runes[:min(len(runes), 50)]); name == "" || fspath.IsClutter(name) {
		return "student"
	}
	return name
}

// FileName returns a name for a file of the student's.
func (s Student) FileName() string {
	if s.ID == "" || slug(s.ID) == slug(s.Name) {
		return slug(s.Name)
	}
	return slug(s.Name) + "-" + slug(s.ID)
}

func (im *importer) freeName(s Student) string {
	name := s.FileName()
	for n := 2; ; n++ {
		if _, err := im.root.Lstat(name); err != nil && !im.claimed[name] && !slices.Contains(im.bots(), name) {
			return name
		}
		name = fmt.Sprintf("%s-%d", s.FileName(), n)
	}
}

// errField marks trouble with the field's own folder, which is no submission's fault.
var errField = errors.New("cannot write the field")

// place writes the files beside the field first, so that a failure leaves the old folder as it was.
func (im *importer) place(bot string, contents map[string]content) error {
	if err := cmp.Or(im.root.RemoveAll(stagingDir), im.root.Mkdir(stagingDir, 0o750)); err != nil {
		return fmt.Errorf("%w: %w", errField, err)
	}
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		target, mode := path.Join(stagingDir, name), fs.FileMode(0o640)
		if contents[name].executable {
			mode = 0o750
		}
		if err := cmp.Or(im.root.MkdirAll(path.Dir(target), 0o750), im.root.WriteFile(target, contents[name].bytes, mode)); err != nil {
			return fmt.Errorf("its file %.100s cannot be written: %w", name, cmp.Or(errors.Unwrap(err), err))
		}
	}
	err := im.setAside(bot)
	if err == nil {
		err = im.root.Rename(stagingDir, bot)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", errField, err)
	}
	return nil
}

// setAside moves an entry of the field, if it exists, to .earlier.
func (im *importer) setAside(name string) error {
	if _, err := im.root.Lstat(name); errors.Is(err, fs.ErrNotExist) || !filepath.IsLocal(name) {
		return nil
	}
	if err := im.root.MkdirAll(EarlierDir, 0o750); err != nil {
		return err
	}
	for n := 1; ; n++ {
		target := fmt.Sprintf("%s/%s.%d", EarlierDir, path.Base(name), n)
		if _, err := im.root.Lstat(target); err != nil {
			return im.root.Rename(name, target)
		}
	}
}

// saveRoster keeps the old file if it differs: the instructor may have added columns.
func (im *importer) saveRoster() error {
	const draft = ".roster-draft"
	slices.SortStableFunc(im.roster, func(a, b Student) int { return cmp.Compare(a.Bot, b.Bot) })
	encoded := encodeRoster(im.roster)
	if old, err := im.root.ReadFile(bots.Roster); len(im.roster) == 0 || (err == nil && string(old) == string(encoded)) {
		return nil
	}
	if err := cmp.Or(im.root.RemoveAll(draft), im.root.WriteFile(draft, encoded, 0o600)); err != nil {
		return err
	}
	if err := im.setAside(bots.Roster); err != nil {
		return err
	}
	return im.root.Rename(draft, bots.Roster)
}
