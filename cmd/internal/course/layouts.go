package course

// How each platform lays out its download.

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pigarena/pigarena/bots"
)

// A submission is what one student or group handed in.
type submission struct {
	students []Student
	namedFor Student // if set, names its folder in place of the first student
	timing   Timing
	version  int64  // the highest of its files
	files    []file // with paths within the submission
	notes    []string
}

func (s *submission) note(format string, args ...any) {
	const longestNote = 400
	s.notes = append(s.notes, abridge(fmt.Sprintf(format, args...), longestNote))
}

// abridge cuts out the middle of a long text: a note ends in its reason, and a name in its extension.
func abridge(text string, most int) string {
	if letters := []rune(text); len(letters) > most {
		return string(letters[:most/2]) + "…" + string(letters[len(letters)-most/2+1:])
	}
	return text
}

// A download is submissions by the platform's key for them.
type download struct {
	platform    Platform
	submissions map[string]*submission
	strays      []string // entries that belong to nobody
	ungrouped   []string // Moodle's entries for all who are in no group
}

// A label is what a file's name says in a platform's download. Its owner has no ID if it is not the platform's.
type label struct {
	owner    Student
	inside   string // the path within the submission
	late     bool
	version  int64
	doubtful bool // it can be read in another way too
}

var (
	moodleName = regexp.MustCompile(`^([^/]*?)_(\d+)_assignsubmission_(?:file|onlinetext)(?:_?/|_|$)(.*)$`)
	// moodleDefault has no id, in any language.
	moodleDefault = regexp.MustCompile(`^([^/_]+)_assignsubmission_(?:file|onlinetext)(?:_?/|_|$)`)
)

// recognise finds the platform, and sorts the files by submission. name is the download's own.
func recognise(files []file, name string, groups groupList) (*download, error) {
	if hasSourceFolder(files) && !isPlatform(files) {
		files = slices.Clone(files)
		for i := range files {
			files[i].path = path.Join(strings.TrimSuffix(name, ".zip"), files[i].path)
		}
	}
	for range maxDepth {
		best := bestLayout(files, groups)
		if len(best.submissions) == 0 && len(best.ungrouped) > len(best.strays) {
			return nil, fmt.Errorf("it holds only %s. %s", best.ungrouped[0], AboutDefaultGroup)
		}
		if len(best.submissions) > 0 && len(best.submissions) >= len(best.strays) {
			if best.platform == Gradescope {
				return best, best.readMetadata(files)
			}
			return best, nil
		}
		// A download is often inside one folder. A lone repository holds its own files.
		inner, ok := unwrap(files)
		if !ok || ((holdsProgram(inner) || hasSourceFolder(inner)) && !isPlatform(inner)) {
			break
		}
		files = inner
	}
	d := sortOut(Folders, files, nil)
	if len(d.submissions) == 0 {
		return nil, errors.New("it holds no submissions: give a Canvas, Moodle or Gradescope download, " +
			"or a folder with a folder for each student")
	}
	return d, nil
}

// bestLayout sorts the files as the platform does that finds the most submissions in them.
func bestLayout(files []file, groups groupList) *download {
	layouts := []*download{sortOut(Gradescope, files, nil), sortOut(Moodle, files, nil), sortOut(Canvas, files, groups)}
	return slices.MaxFunc(layouts, func(a, b *download) int { return a.found() - b.found() })
}

func (d *download) found() int { return len(d.submissions) + len(d.ungrouped) }

func isPlatform(files []file) bool { return bestLayout(files, nil).found() > 0 }

// holdsProgram tells a repository, with source files at its top, from a folder of submissions.
func holdsProgram(files []file) bool {
	sources := looseSources(files)
	return sources > 0 && sources <= mostLoose && sources >= len(sortOut(Folders, files, nil).submissions)-1
}

// mostLoose is how many source files a repository is taken to have at its top. More are a file for each student.
const mostLoose = 3

func looseSources(files []file) (count int) {
	for _, f := range files {
		if !strings.Contains(f.path, "/") && !f.folder && bots.IsSource(f.path) {
			count++
		}
	}
	return count
}

// projectFolders hold parts of one program, and are no student's name.
var projectFolders = strings.Fields(`src source lib include app cmd internal pkg test tests scripts tools docs
	examples data bin build out target node_modules`)

// hasSourceFolder tells a repository with its program under src from a folder of submissions.
func hasSourceFolder(files []file) (found bool) {
	for _, f := range files {
		top, _, nested := strings.Cut(strings.ToLower(f.path), "/")
		isWork := bots.IsSource(f.path) || isZip(f.path)
		if isZip(top) || (nested && isWork && !slices.Contains(projectFolders, top)) {
			return false
		}
		found = found || (top == "src" && bots.IsSource(f.path))
	}
	return found && looseSources(files) <= mostLoose
}

// unwrap removes the one folder that holds every file, if there is one.
func unwrap(files []file) (inner []file, ok bool) {
	if len(files) == 0 {
		return nil, false
	}
	top, _, _ := strings.Cut(files[0].path, "/")
	for _, f := range files {
		if f.path == top && f.folder {
			continue
		}
		if f.path, ok = strings.CutPrefix(f.path, top+"/"); !ok {
			return nil, false
		}
		inner = append(inner, f)
	}
	return inner, len(inner) > 0
}

func sortOut(platform Platform, files []file, groups groupList) *download {
	d := &download{platform: platform, submissions: map[string]*submission{}}
	read := func(f file) label { return identify(platform, f) }
	if platform == Canvas {
		read = canvasLabels(files, groups)
	}
	for _, f := range files {
		l := read(f)
		if l.owner.ID = rosterText(l.owner.ID); l.owner.ID == "" {
			top, _, _ := strings.Cut(f.path, "/")
			if platform == Moodle && moodleDefault.MatchString(f.path) {
				d.ungrouped = append(d.ungrouped, top)
			} else if top != gradescopeMetadata || platform != Gradescope {
				d.strays = append(d.strays, top)
			}
			continue
		}
		s := d.submissionOf(l.owner)
		s.timing.Late, s.version = s.timing.Late || l.late, max(s.version, l.version)
		if l.doubtful && s.notes == nil {
			s.note("%s is taken for user %s's file %s, but its numbers can be read in another way: "+
				"check the id in the roster", f.path, l.owner.ID, l.inside)
		}
		f.path, f.version = strings.TrimPrefix(l.inside, "/"), l.version
		if f.path != "" && !f.folder && !inClutter(f.path) {
			s.files = append(s.files, f)
		}
	}
	d.strays = slices.Compact(slices.Sorted(slices.Values(d.strays)))
	d.ungrouped = slices.Compact(slices.Sorted(slices.Values(d.ungrouped)))
	return d
}

func (d *download) submissionOf(owner Student) *submission {
	key := owner.ID
	if d.platform == Moodle || (d.platform == Canvas && owner.Name != anonymous) {
		key = sameID(key)
	}
	if d.submissions[key] == nil {
		owner.Name = cmp.Or(rosterText(owner.Name), owner.ID)
		d.submissions[key] = &submission{students: []Student{owner}}
	}
	return d.submissions[key]
}

// identify reads the names that need no others to be understood, which Canvas's do.
func identify(platform Platform, f file) label {
	top, rest, nested := strings.Cut(f.path, "/")
	switch platform {
	case Moodle:
		if m := moodleName.FindStringSubmatch(f.path); m != nil {
			return label{owner: Student{Name: m[1], ID: m[2]}, inside: m[3]}
		}
	case Gradescope:
		if m := gradescopeName.FindStringSubmatch(f.path); m != nil {
			return label{owner: Student{Name: top, ID: top}, inside: m[2], version: number(m[1])}
		}
	case Folders:
		if nested || f.folder {
			return label{owner: Student{Name: top, ID: top}, inside: rest}
		}
		if name := strings.TrimSuffix(top, path.Ext(top)); isZip(top) || bots.IsSource(top) {
			return label{owner: Student{Name: name, ID: name}, inside: top}
		}
	}
	return label{}
}

// number returns 0 if the text is none.
func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}
