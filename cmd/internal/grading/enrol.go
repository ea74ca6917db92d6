package grading

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/course"
)

// enrol matches the roster to the record. Without a roster, each bot but the house's is a student.
func (c *Class) enrol() error {
	roster, err := c.readRosters()
	if err != nil {
		return contest.AsInvalid(err)
	}
	var strangers, absent []string
	enrolled := make([]bool, len(roster))
	for _, entry := range c.record.Facts.Entries {
		spec := c.record.Spec(entry)
		if spec.House != "" && strings.HasPrefix(spec.Name, spec.House) {
			continue
		}
		w, before := &Work{Entry: entry}, len(c.Students)
		for i, student := range roster {
			if student.Bot == spec.Name || (spec.Path != "" && student.Bot == norm.NFC.String(filepath.Base(spec.Path))) {
				c.Students, enrolled[i] = append(c.Students, Student{student, w}), true
			}
		}
		if len(c.Students) == before && roster != nil {
			strangers = append(strangers, spec.Name)
			continue
		} else if len(c.Students) == before {
			c.Students = append(c.Students, Student{course.Student{Bot: spec.Name, Name: spec.Name, ID: spec.Name}, w})
		}
		c.works[entry.Name] = w
	}
	for i, student := range roster {
		if !enrolled[i] {
			absent = append(absent, student.String())
		}
	}
	if absent != nil {
		c.config.Remark("", "not graded, as their bots are in the roster but not in this tournament: %s", strings.Join(absent, ", "))
	}
	if strangers != nil {
		c.config.Remark("", "not graded, as they are in the tournament but not in the roster: %s", strings.Join(strangers, ", "))
	}
	if len(c.Students) == 0 {
		return contest.Refuse(contest.NoStudents, c.record.Path, "%s has no student's bot", c.record.Path)
	}
	slices.SortStableFunc(c.Students, func(a, b Student) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return nil
}

// readRosters reads the config's, or else those of the fields that the bots are in.
func (c *Class) readRosters() (roster []course.Student, err error) {
	if c.config.Roster != "" {
		return course.ReadRoster(c.config.Roster)
	}
	fields := slices.Clone(c.config.Fields)
	for _, entry := range c.record.Facts.Entries {
		if spec := c.record.Spec(entry); spec.Path != "" && len(c.config.Fields) == 0 {
			fields = append(fields, filepath.Dir(spec.Path))
		}
	}
	for _, field := range slices.Compact(slices.Sorted(slices.Values(fields))) {
		students, err := course.ReadRoster(filepath.Join(field, bots.RosterFile))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		roster = append(roster, students...)
	}
	return roster, nil
}
