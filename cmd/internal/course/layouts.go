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

	"go.yaml.in/yaml/v3"

	"github.com/pigarena/pigarena/bots"
)

// A submission is what one student or group handed in.
type submission struct {
	students []Student
	late     bool
	version  int64  // the highest of its files
	files    []file // with paths within the submission
	notes    []string
}

func (s *submission) note(format string, args ...any) {
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
}

// A download is submissions by the platform's key for them.
type download struct {
	platform    Platform
	submissions map[string]*submission
	strays      []string // entries that belong to nobody
}

var (
	canvasName     = regexp.MustCompile(`^([^/]*?)(?i:(_LATE))?_(\d+)_(?:(\d+)_(.+)|((?:text|link)\.html))$`)
	canvasAnonName = regexp.MustCompile(`^(LATE_)?anon_([0-9A-Za-z]+)_(?:(\d+)_)?(.+)$`)
	moodleName     = regexp.MustCompile(`^([^/]*?)_(\d+)_assignsubmission_(?:file|onlinetext)(?:_?/|_|$)(.*)$`)
	gradescopeName = regexp.MustCompile(`^submission_(\d+)(?:/|$)(.*)$`)
)

const (
	gradescopeMetadata = "submission_metadata.yml"
	// anonymous is every student's name in Canvas's anonymous grading, whose ids differ by letter case.
	anonymous = "anon"
)

// recognise finds the platform, and sorts the files by submission. name is the download's own.
func recognise(files []file, name string) (*download, error) {
	if hasSourceFolder(files) && !isPlatform(files) {
		files = slices.Clone(files)
		for i := range files {
			files[i].path = path.Join(strings.TrimSuffix(name, ".zip"), files[i].path)
		}
	}
	for range maxDepth {
		best := bestLayout(files)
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
	d := sortOut(Folders, files)
	if len(d.submissions) == 0 {
		return nil, errors.New("it holds no submissions: give a Canvas, Moodle or Gradescope download, " +
			"or a folder with a folder for each student")
	}
	return d, nil
}

// bestLayout sorts the files as the platform does that finds the most submissions in them.
func bestLayout(files []file) *download {
	layouts := []*download{sortOut(Gradescope, files), sortOut(Moodle, files), sortOut(Canvas, files)}
	return slices.MaxFunc(layouts, func(a, b *download) int { return len(a.submissions) - len(b.submissions) })
}

func isPlatform(files []file) bool { return len(bestLayout(files).submissions) > 0 }

// holdsProgram tells a repository, with source files at its top, from a folder of submissions.
func holdsProgram(files []file) bool {
	sources := looseSources(files)
	return sources > 0 && sources <= mostLoose && sources >= len(sortOut(Folders, files).submissions)-1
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

func sortOut(platform Platform, files []file) *download {
	d := &download{platform: platform, submissions: map[string]*submission{}}
	for _, f := range files {
		student, inside, late, version := identify(platform, f)
		student.ID = rosterText(student.ID)
		if student.ID == "" {
			if top, _, _ := strings.Cut(f.path, "/"); top != gradescopeMetadata || platform != Gradescope {
				d.strays = append(d.strays, top)
			}
			continue
		}
		key := student.ID
		if platform == Moodle || (platform == Canvas && student.Name != anonymous) {
			key = sameID(key)
		}
		s := d.submissions[key]
		if s == nil {
			student.Name = cmp.Or(rosterText(student.Name), student.ID)
			s = &submission{students: []Student{student}}
			d.submissions[key] = s
		}
		s.late, s.version = s.late || late, max(s.version, version)
		f.path, f.version = strings.TrimPrefix(inside, "/"), version
		if f.path != "" && !f.folder && !inClutter(f.path) {
			s.files = append(s.files, f)
		}
	}
	d.strays = slices.Compact(slices.Sorted(slices.Values(d.strays)))
	return d
}

// identify returns a student with no ID if the file's name is not the platform's.
func identify(platform Platform, f file) (s Student, inside string, late bool, version int64) {
	top, rest, nested := strings.Cut(f.path, "/")
	switch platform {
	case Canvas:
		if m := canvasAnonName.FindStringSubmatch(f.path); m != nil {
			return Student{Name: anonymous, ID: m[2]}, m[4], m[1] != "", number(m[3])
		}
		if m := canvasName.FindStringSubmatch(f.path); m != nil {
			return Student{Name: m[1], ID: m[3]}, m[5] + m[6], m[2] != "", number(m[4])
		}
	case Moodle:
		if m := moodleName.FindStringSubmatch(f.path); m != nil {
			return Student{Name: m[1], ID: m[2]}, m[3], false, 0
		}
	case Gradescope:
		if m := gradescopeName.FindStringSubmatch(f.path); m != nil {
			return Student{Name: top, ID: top}, m[2], false, number(m[1])
		}
	case Folders:
		if nested || f.folder {
			return Student{Name: top, ID: top}, rest, false, 0
		}
		if name := strings.TrimSuffix(top, path.Ext(top)); isZip(top) || bots.IsSource(top) {
			return Student{Name: name, ID: name}, top, false, 0
		}
	}
	return Student{}, "", false, 0
}

// number returns 0 if the text is none.
func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}

// readMetadata gives Gradescope's submissions their submitters.
func (d *download) readMetadata(files []file) error {
	const maxMetadata = 64 << 20
	i := slices.IndexFunc(files, func(f file) bool { return f.path == gradescopeMetadata && f.refused == "" })
	if i < 0 {
		return fmt.Errorf("it looks like Gradescope's export, but lacks %s, which says whose each submission is",
			gradescopeMetadata)
	}
	if files[i].size > maxMetadata {
		return fmt.Errorf("its %s is larger than the limit of %d MiB", gradescopeMetadata, maxMetadata>>20)
	}
	text, err := files[i].read()
	var metadata map[string]struct {
		Submitters []struct {
			Name  string `yaml:":name"`
			ID    string `yaml:":sid"`
			Email string `yaml:":email"`
		} `yaml:":submitters"`
	}
	if err = cmp.Or(err, yaml.Unmarshal(text, &metadata)); err != nil {
		oneLine := strings.Join(strings.Fields(err.Error()), " ")
		return fmt.Errorf("its %s cannot be read: %.200s", gradescopeMetadata, oneLine)
	}
	for key, entry := range metadata {
		m := gradescopeName.FindStringSubmatch(key)
		if m == nil || strings.Contains(key, "/") || len(entry.Submitters) == 0 {
			continue
		}
		if d.submissions[key] == nil { // it has no files
			d.submissions[key] = &submission{version: number(m[1])}
		}
		s := d.submissions[key]
		s.students = nil
		for _, who := range entry.Submitters {
			name := cmp.Or(rosterText(who.Name), key)
			s.students = append(s.students, Student{Name: name, ID: rosterText(who.ID), Email: rosterText(who.Email)})
		}
	}
	for key, s := range d.submissions {
		if s.students[0].ID == key {
			s.note("%s does not say whose it is", gradescopeMetadata)
		}
	}
	return nil
}
