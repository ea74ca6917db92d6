package course

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/pigarena/pigarena/cmd/internal/sheet"
)

var (
	listedNames = []string{"name", "full name", "student name", "student", "last name", "surname"}
	listedIDs   = []string{"id", "student id", "student_id", "sid", "id number", "student number"}
)

// ReadClassList reads who is in a class: a CSV with the columns name and id, or a platform's gradebook.
// The students have no Bot.
func ReadClassList(path string) (students []Student, _ error) {
	isHeader := func(row, _ sheet.Row) bool { return row.Column(listedNames...) >= 0 && row.Column(listedIDs...) >= 0 }
	s, err := sheet.Read(path, isHeader)
	if err != nil {
		return nil, err
	}
	// A list that only has Canvas's headings has the school's ids, which in Canvas are other students'.
	switch g, err := openGradebook(path); {
	case s != nil && s.Header.Column("name") >= 0:
	case g != nil && (g.platform == Moodle || g.notes != nil || g.Header.Column("SIS User ID") >= 0):
		students, empty := g.classList()
		return students, cmp.Or(err, empty)
	case s == nil:
		return nil, fmt.Errorf("%s has no heading row with name and id, and is no Canvas gradebook or Moodle "+
			"grading worksheet: give its columns those headings", path)
	}
	name, id := s.Header.Column(listedNames...), s.Header.Column(listedIDs...)
	email := s.Header.Column("email", "e-mail")
	first := -1
	if name == s.Header.Column("last name", "surname") {
		first = s.Header.Column("first name", "given name")
	}
	lines := map[string]int{}
	for _, row := range s.Rows {
		student := Student{Name: rosterText(row.Cell(first) + " " + row.Cell(name)), ID: rosterText(row.Cell(id))}
		student.Email, student.inCodePage = rosterText(row.Cell(email)), s.MayMisread(student.Name)
		switch earlier := lines[student.Key()]; {
		case isHeader(row, row): // from pasting two lists together
			continue
		case student.Name == "" || student.ID == "":
			return nil, fmt.Errorf("%s, line %d needs both a name and an id: fill it in, or delete the row",
				path, row.Line)
		case mangledID.MatchString(student.ID):
			return nil, fmt.Errorf("%s, line %d: a spreadsheet has turned the id into %s; "+
				"format the column as text and type it again", path, row.Line, student.ID)
		case earlier > 0:
			return nil, fmt.Errorf("%s has the id %s on lines %d and %d: keep one", path, student.ID, earlier, row.Line)
		}
		students, lines[student.Key()] = append(students, student), row.Line
	}
	if students == nil {
		return nil, fmt.Errorf("%s has headings but no students", path)
	}
	return students, nil
}

func (g *Gradebook) classList() (students []Student, _ error) {
	first := g.Header.Column("FirstName")
	for _, row := range g.students {
		s := Student{Name: row.Name, ID: rosterText(row.ID), Platform: g.platform}
		if g.cell(row, first) != "" {
			s.Name += ", " + g.cell(row, first)
		}
		s.Name, s.inCodePage = cmp.Or(rosterText(s.Name), s.ID), g.MayMisread(s.Name)
		s.Email = rosterText(g.cell(row, g.Header.Column("Email address", "Email")))
		if s.ID != "" && s.Name != "Student, Test" { // whom Canvas adds for its Student View
			students = append(students, s)
		}
	}
	if students == nil {
		return nil, fmt.Errorf("%s has headings but no students", g.Path)
	}
	return students, nil
}

// Key is the same for two spellings of one id.
func (s Student) Key() string { return sameID(s.ID) }

// MayBe reports whether two names differ at most in order, accents and added words. Classmates often share one word.
func (s Student) MayBe(other Student) bool {
	common, most := commonWords(s.Name, other.Name)
	return (common > 0 && common >= most) || s.Name == other.Name
}

// Renamed returns the student with a name and an id as a roster will give them back, or an error if it would not.
func (s Student) Renamed(name, id string) (Student, error) {
	if s.Name, s.ID = rosterText(name), rosterText(id); mangledID.MatchString(s.ID) {
		return s, fmt.Errorf("the id %s looks like a spreadsheet's rounding: type all of its digits", s.ID)
	} else if s.Name == "" {
		return s, errors.New("a name is needed")
	}
	return s, nil
}
