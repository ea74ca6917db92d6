package grading

// The ways in which feedback reaches the students.

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/course"
)

// WriteFeedback writes each student's page into a folder. It returns the files there that had said something else.
func (c *Class) WriteFeedback(folder string) (replaced []string, _ error) {
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return nil, contest.Refuse(contest.Invalid, folder, "cannot make the folder for the feedback: %w", err)
	}
	dir, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer func() { _ = dir.Close() }() // each file has been closed
	for i, name := range c.pageNames() {
		page, err := c.Feedback(c.Students[i])
		old, missing := dir.ReadFile(name)
		if err == nil {
			err = dir.WriteFile(name, []byte(page), 0o640)
		}
		if err != nil {
			return replaced, err
		} else if missing == nil && string(old) != page {
			replaced = append(replaced, name)
		}
	}
	return replaced, nil
}

// pageNames tells namesakes without ids apart by their bots, as in seca-alex.txt.
func (c *Class) pageNames() (names []string) {
	uses, taken := map[string]int{}, map[string]bool{}
	for _, s := range c.Students {
		uses[s.FileName()]++
	}
	for _, s := range c.Students {
		stem := s.FileName()
		if uses[stem] > 1 && strings.Contains(s.Bot, "/") {
			stem = course.Student{Name: s.Bot}.FileName()
		}
		name := stem
		for n := 2; taken[name]; n++ {
			name = fmt.Sprintf("%s-%d", stem, n)
		}
		names, taken[name] = append(names, name+".txt"), true
	}
	return names
}

// A Bundle is the pages in a zip.
type Bundle struct {
	Zip      []byte
	Pages    int
	Platform course.Platform // the one that takes it, if one does
	LeftOut  []string        // the students whom that platform would not find
}

// ZipFeedback names the pages so that the platform hands each to its student. It comes after Fill, if there is one.
func (c *Class) ZipFeedback() (*Bundle, error) {
	var students []course.Student
	for _, s := range c.Students {
		students = append(students, s.Student)
	}
	if platform, names := course.FeedbackNames(students, c.config.Gradebook); platform != "" {
		return c.zip(platform, names)
	}
	return c.ZipPages()
}

// ZipPages names the pages for their students, to be handed out by hand.
func (c *Class) ZipPages() (*Bundle, error) { return c.zip("", c.pageNames()) }

func (c *Class) zip(platform course.Platform, names []string) (*Bundle, error) {
	readers := map[string][]Student{}
	for i, name := range names {
		readers[name] = append(readers[name], c.Students[i])
	}
	var content bytes.Buffer
	bundle, archive := &Bundle{Platform: platform}, zip.NewWriter(&content)
	for _, name := range slices.Sorted(maps.Keys(readers)) {
		s := readers[name][0]
		// One page cannot serve partners of whom only some were late.
		differs := func(other Student) bool { return other.Work != s.Work || other.Grade != s.Grade }
		if name == "" || slices.ContainsFunc(readers[name], differs) {
			for _, reader := range readers[name] {
				bundle.LeftOut = append(bundle.LeftOut, reader.String())
			}
			continue
		}
		if len(readers[name]) > 1 {
			s.Name, s.ID, s.Group = cmp.Or(s.Group, "your group"), "", ""
		}
		page, err := c.Feedback(s)
		entry, unmade := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
		if err = cmp.Or(err, unmade); err == nil {
			_, err = io.WriteString(entry, page)
		}
		if err != nil {
			return nil, err
		}
		bundle.Pages++
	}
	err := archive.Close()
	bundle.Zip = content.Bytes()
	return bundle, err
}

// Summarise puts each student's marks in the feedback column of a Moodle worksheet, after Fill.
// It returns the students whose cell has the instructor's own words, which stay.
func (c *Class) Summarise() (written int, kept []string) {
	students := map[course.Student]Student{}
	for _, s := range c.Students {
		students[s.Student] = s
	}
	return c.config.Gradebook.Summarise(func(s course.Student) string { return c.summary(students[s]) })
}

// summary has only our own words, since Moodle shows it as HTML.
func (c *Class) summary(s Student) string {
	parts := []string{fmt.Sprintf("%.2f of %g", s.Grade, c.config.Points)}
	if s.Measured == nil {
		return parts[0] + ". Your bot could not play."
	}
	for i, mark := range s.Marks {
		part := fmt.Sprintf("%s: %.2f of %.2f", mark.Name, mark.Earned, mark.Most)
		if i > 0 && i <= len(s.Measured) {
			part += fmt.Sprintf(" (wins %.1f%%)", 100*s.Measured[i-1].WinRate)
		}
		parts = append(parts, part)
	}
	if s.Penalty > 0 {
		parts = append(parts, fmt.Sprintf("Late: %.2f taken off", s.Penalty))
	}
	if s.IsEarlier() {
		parts = append(parts, "An earlier submission was graded")
	}
	return strings.Join(parts, ". ") + "."
}
