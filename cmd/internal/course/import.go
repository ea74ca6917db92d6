package course

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/results"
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
	// Delay says how late, where the platform does.
	Delay string `json:"delay,omitempty"`
	// Entry is where the bot starts. Without one, it is Ambiguous or else Empty.
	Entry string `json:"entry,omitempty"`
	// Chosen says that it was one of several source files, and Rivals names those of the others that are bots too.
	Chosen    bool   `json:"-"`
	Rivals    string `json:"rivals,omitempty"`
	Empty     bool   `json:"empty"`
	Ambiguous bool   `json:"ambiguous"`
	// Broken marks one of those that replaced a version with an Entry.
	Broken bool     `json:"broken,omitempty"`
	Notes  []string `json:"notes,omitempty"`
}

// An Import is what Import did. Its JSON form is the program's JSON output.
type Import struct {
	Platform    Platform   `json:"platform"`
	Submissions []Imported `json:"submissions"`
	// Unrecognised entries of the download belong to no student.
	Unrecognised []string `json:"unrecognised"`
	// Ungrouped ones are those of them that AboutDefaultGroup explains.
	Ungrouped []string `json:"ungrouped,omitempty"`
	// Anonymous marks a download that AboutAnonymousIDs explains.
	Anonymous bool `json:"anonymous,omitempty"`
	// Warning is about the roster that was there.
	Warning string `json:"warning,omitempty"`
	// Absent bots are from an earlier import, and stay. Retired ones have lost their students to other bots.
	Absent  []string `json:"absent"`
	Retired []string `json:"retired"`
}

// An importer writes only through root, which no path or link can leave.
type importer struct {
	dir       string
	root      *os.Root
	platform  Platform
	roster    []Student
	claimed   map[string]bool // the bots that this download has a submission for
	namesakes map[string]int  // counts its students by name
	present   map[string]bool // the ids of its students
	deadline  time.Time
	// namesPartners says that the download lists everybody who shares a submission.
	namesPartners bool
}

// ImportDownload makes dir a field with a folder for each submission, and a
// roster. A folder that it replaces is moved to .earlier.
func ImportDownload(ctx context.Context, download, dir string, with Companions) (*Import, error) {
	if bots.Contains(download, dir) {
		return nil, fmt.Errorf("%w into %s, which is inside %s: choose a folder of its own", ErrBadInput, dir, download)
	}
	files, done, err := readDownload(download)
	if err != nil {
		return nil, fmt.Errorf("%w %s: %w", ErrBadInput, download, err)
	}
	defer done()
	named, _ := filepath.Abs(download) // "." has a name too; this fails only where nothing could be read
	d, err := with.sortDownload(ctx, files, filepath.Base(named))
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	} else if err != nil {
		return nil, fmt.Errorf("%w %s: %w", ErrBadInput, download, err)
	}
	im := importer{dir: dir, platform: d.platform, deadline: with.Deadline}
	im.namesPartners = d.platform == Gradescope || with.Groups != ""
	im.claimed, im.namesakes, im.present = map[string]bool{}, map[string]int{}, map[string]bool{}
	if im.roster, err = ReadRoster(filepath.Join(dir, bots.RosterFile)); errors.Is(err, fs.ErrNotExist) {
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
	none := []string{} // not nil, which is null in JSON
	outcome := &Import{Platform: d.platform, Ungrouped: d.ungrouped, Absent: none, Retired: none,
		Unrecognised: append(none, slices.Concat(d.strays, d.ungrouped)...)}
	if warning := AboutCodePage(im.roster); warning != "" {
		outcome.Warning = warning + ", starting from the last one in " + EarlierDir
	}
	before := im.bots()
	keys := slices.SortedFunc(maps.Keys(d.submissions), func(a, b string) int {
		return cmp.Or(cmp.Compare(d.submissions[a].version, d.submissions[b].version), cmp.Compare(a, b))
	})
	for _, key := range keys {
		for _, student := range d.submissions[key].students {
			im.namesakes[student.Name]++
			im.present[sameID(student.ID)] = student.ID != ""
			outcome.Anonymous = outcome.Anonymous || (d.platform == Canvas && student.Name == anonymous)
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

func (im *importer) importOne(s *submission) (Imported, error) {
	outcome := Imported{Change: Added}
	for _, student := range s.students {
		outcome.Students = append(outcome.Students, student.String())
	}
	rows, known := im.recall(s)
	if known != nil {
		outcome.Bot, outcome.Change = known.Bot, Updated
	} else {
		outcome.Bot, known = im.freeName(cmp.Or(s.namedFor, s.students[0])), &Student{}
	}
	im.claimed[outcome.Bot] = true
	_, missing := im.root.Lstat(outcome.Bot)
	_, noEntry := bots.Describe(filepath.Join(im.dir, outcome.Bot))

	contents, err := s.unpacker().unpack(im.platform)
	content, version := hashContents(contents), s.version
	switch {
	case im.hasNewer(*known, s):
		s.note("this download has an older submission than the field, which keeps the newer")
		outcome.Change = Unchanged
		outcome.noteTiming(known.At(im.deadline))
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
		s.note("refused, as %v", err)
		if missing != nil { // an empty folder keeps the student in the results
			if err := im.root.Mkdir(outcome.Bot, 0o750); err != nil {
				return outcome, err
			}
		}
	}
	for _, i := range im.enrol(s, rows, outcome) {
		row := &im.roster[i]
		// An excuse is for one upload, where files that were on time stay so.
		isAnother := row.content != content || outcome.Change == Refused ||
			(im.platform == Canvas && row.version != version && row.verdict != wasOnTime)
		row.Bot, row.Platform, row.version, row.content = outcome.Bot, im.platform, version, content
		// What is graded is the version that stays, so a refused one says nothing of its time.
		if (outcome.Change != Refused || known.content == "") && row.retime(s.timing, isAnother) {
			s.noteOverruled(*row)
		}
		outcome.noteTiming(row.At(im.deadline))
	}
	outcome = im.describe(outcome, s)
	outcome.Broken = outcome.Change == Updated && noEntry == nil && outcome.Entry == ""
	return outcome, nil
}

func (s *submission) noteOverruled(row Student) {
	if row.Late {
		s.note("the platform has %v on time, but the roster says late; empty its cell if that is no mark of yours", row)
	} else {
		s.note("the platform has %v late, but this work was on time or excused, and stays so", row)
	}
}

func (i *Imported) noteTiming(t Timing) { i.Late, i.Delay = i.Late || t.Late, cmp.Or(i.Delay, t.Delay) }

func (im *importer) countSources(bot string) (count int) {
	_ = fs.WalkDir(im.root.FS(), bot, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && bots.IsSource(path) {
			count++
		}
		return nil // what cannot be read is named when the bot is described
	})
	return count
}

func (im *importer) describe(outcome Imported, s *submission) Imported {
	source, err := bots.Describe(filepath.Join(im.dir, outcome.Bot))
	outcome.Entry, outcome.Rivals = source.File, source.Rivals
	sources := im.countSources(outcome.Bot)
	if doubt, exists := source.Doubt(); exists {
		s.note("it %s", doubt.Message)
	}
	switch {
	case outcome.Change == Refused:
	case errors.Is(err, bots.ErrSeveralEntries):
		outcome.Ambiguous = true
		s.note("it %v", err)
	case err != nil:
		outcome.Empty = true
		if sources > 0 || errors.Is(err, bots.ErrOtherLanguage) {
			s.note("it %v", err)
		} else if len(s.files) > 0 {
			s.note("it has no program, only files such as %s", s.files[0].path)
			if fault, ok := errors.AsType[*results.Fault](err); ok && errors.Is(err, bots.ErrSavedAsText) {
				s.note("%s", fault.Advice)
			}
		}
	default:
		outcome.Chosen = sources > 1
		if info, err := im.root.Stat(filepath.Join(outcome.Bot, outcome.Entry)); err == nil && info.Size() == 0 {
			s.note("the file %s is empty", outcome.Entry)
			outcome.Entry, outcome.Empty = "", true
		}
	}
	const mostNotes = 10
	if len(s.notes) > mostNotes {
		s.notes = append(s.notes[:mostNotes], "and "+english.Plural(len(s.notes)-mostNotes, "more note", ""))
	}
	outcome.Notes = s.notes
	return outcome
}
