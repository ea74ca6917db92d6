package course

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/pigarena/pigarena/cmd/internal/sheet"
)

// A Gradebook is an instructor's export, with the column to fill.
type Gradebook struct {
	*sheet.Sheet
	// Column is the heading of the column, and Points its maximum as the file writes it, if it does.
	Column, Points string

	platform                     Platform
	idColumn, nameColumn, column int
	// Moodle's columns are -1 where they are not known.
	gradeColumn, groupColumn, statusColumn int

	// hasGroupIDs says that a download's ids seem to be those of groups, which the worksheet does not list.
	hasGroupIDs bool

	students []bookRow
	notes    []sheet.Row // Canvas's rows that are nobody's, such as that of the maximums
	// These are by sameID. Other ids are those by which another platform may know a student.
	byID, byOtherID map[string][]bookRow
	owners          map[Student]bookRow // those that Fill found
}

type bookRow struct {
	Student
	index int // in Rows
}

func (g *Gradebook) cell(row bookRow, column int) string { return g.Rows[row.index].Cell(column) }

var (
	// assignment is a Canvas heading, which ends in the assignment's number.
	assignment = regexp.MustCompile(`^(.*?) ?\(\d+\)$`)

	canvasNames = []string{"Student", "LastName", "Student Name"}
	otherIDs    = strings.Split("SIS User ID,SIS Login ID,Integration ID,ID number,Username,Email,Email address", ",")
	// canvasOwn are headings that Canvas fills in itself. A total may end in the name of a grading period.
	canvasOwn = regexp.MustCompile(`^(student|id|section|sis .*|integration id|root account|notes|` +
		`last ?name|first ?name|.*(current|final|override) (score|grade|points|status)( ?\(.*\D.*\))?)$`)
)

// reads reports whether a cell has a text, in any letter case and code page.
func (g *Gradebook) reads(cell, text string) bool {
	return slices.ContainsFunc(g.Spellings(text), func(s string) bool { return sheet.Fold(s) == sheet.Fold(cell) })
}

func (g *Gradebook) readsAny(cell string, texts []string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return g.reads(cell, text) })
}

func isCanvasHeader(row, _ sheet.Row) bool {
	return row.Column("ID") >= 0 && row.Column(canvasNames...) >= 0
}

// ReadGradebook reads a Canvas gradebook or a Moodle grading worksheet. column may be empty if only one can be meant.
func ReadGradebook(path, column string) (*Gradebook, error) {
	g, err := openGradebook(path)
	if err == nil {
		err = g.findColumn(column)
	}
	if err != nil {
		return nil, err
	}
	if g.platform == Moodle {
		if g.gradeColumn < 0 {
			g.gradeColumn = g.column
		}
		return g, g.readMaximum()
	}
	for _, row := range g.notes {
		// Canvas words its row of maximums in the instructor's language.
		if cell := row.Cell(g.column); g.isPointsPossible(row) || strings.ContainsFunc(cell, unicode.IsDigit) {
			g.Points = cell
		}
	}
	return g, nil
}

func (g *Gradebook) isPointsPossible(row sheet.Row) bool {
	return sheet.Fold(row.Cell(g.nameColumn)) == "points possible"
}

// openGradebook reads all but the column to fill.
func openGradebook(path string) (*Gradebook, error) {
	s, err := sheet.Read(path, isCanvasHeader)
	g := &Gradebook{platform: Canvas, gradeColumn: -1, groupColumn: -1, statusColumn: -1}
	if s == nil && err == nil {
		g.platform = Moodle
		s, err = sheet.Read(path, func(row, next sheet.Row) bool { return moodleIDColumn(row, next) >= 0 })
	}
	switch {
	case err != nil:
		return nil, err
	case s == nil:
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() == 0 {
			return nil, fmt.Errorf("%s is empty: export it again, "+
				"and do not send the output to the same file, which the shell empties first", path)
		}
		return nil, fmt.Errorf("%s is neither a Canvas gradebook, with the columns Student and ID, "+
			"nor a Moodle grading worksheet, with an Identifier: export it again as CSV", path)
	case len(s.Rows) == 0:
		return nil, fmt.Errorf("%s has headings but no students", path)
	}
	g.Sheet, g.idColumn, g.nameColumn = s, s.Header.Column("ID"), s.Header.Column(canvasNames...)
	if g.platform == Canvas {
		return g, g.findStudents()
	}
	g.idColumn, g.nameColumn = moodleIDColumn(s.Header, s.Rows[0]), s.Header.Column("Full name")
	if g.nameColumn < 0 { // in another language
		g.nameColumn = g.idColumn + 1
	}
	err = g.findStudents()
	g.groupColumn = s.Header.Column("Group")
	g.statusColumn = slices.IndexFunc(s.Header.Cells(), func(cell string) bool {
		return g.readsAny(cell, statusHeadings)
	})
	if columns := g.moodleGradeColumns(); len(columns) == 1 {
		g.gradeColumn = columns[0]
	}
	return g, err
}

// A ColumnError asks for the column to fill. Choices lists the headings that it can have.
type ColumnError struct{ Problem, Choices string }

func (e *ColumnError) Error() string { return e.Problem + ": choose one of " + e.Choices }

// isCanvasOwn also knows a total by its maximum, which is "(read only)" in the instructor's language.
func (g *Gradebook) isCanvasOwn(column int) bool {
	isReadOnly := func(row sheet.Row) bool { return strings.HasPrefix(row.Cell(column), "(") }
	return g.platform == Canvas &&
		(canvasOwn.MatchString(sheet.Fold(g.Header.Cell(column))) || slices.ContainsFunc(g.notes, isReadOnly))
}

func (g *Gradebook) findColumn(wanted string) error {
	var matches []int
	var choices []string
	for i, heading := range g.Header.Cells() {
		if heading == "" || i == g.idColumn || g.isCanvasOwn(i) {
			continue
		}
		choices = append(choices, fmt.Sprintf("%q", heading))
		isDefault := g.platform == Canvas || i == g.gradeColumn
		isWanted := g.reads(heading, wanted) || g.reads(assignment.ReplaceAllString(sheet.Fold(heading), "$1"), wanted)
		if isWanted || (wanted == "" && isDefault) {
			matches = append(matches, i)
		}
	}
	list := strings.Join(choices[:min(len(choices), 20)], ", ")
	switch {
	case len(choices) == 0:
		return fmt.Errorf("%s has no column for an assignment: "+
			"create the assignment, then export the gradebook again", g.Path)
	case len(matches) == 0 && wanted != "":
		return &ColumnError{fmt.Sprintf("%s has no column %q to fill", g.Path, wanted), list}
	case len(matches) != 1:
		return &ColumnError{fmt.Sprintf("it is not clear which column of %s to fill", g.Path), list}
	}
	g.column, g.Column = matches[0], g.Header.Cell(matches[0])
	return nil
}

func (g *Gradebook) findStudents() error {
	var holdsID []bool
	for _, heading := range g.Header.Cells() {
		holdsID = append(holdsID, g.readsAny(heading, otherIDs))
	}
	g.byID, g.byOtherID = map[string][]bookRow{}, map[string][]bookRow{}
	for i, row := range g.Rows {
		student := bookRow{Student{Name: row.Cell(g.nameColumn), ID: row.Cell(g.idColumn)}, i}
		switch {
		case g.isPointsPossible(row), g.platform == Canvas && student.ID == "" && len(g.students) == 0:
			g.notes = append(g.notes, row)
			continue
		case student.ID == g.Header.Cell(g.idColumn), student.ID == "" && student.Name == "":
			continue // the heading again
		case mangledID.MatchString(student.ID):
			return fmt.Errorf("%s, line %d: a spreadsheet has turned the id into %s; "+
				"export the gradebook again, and do not save it in between", g.Path, row.Line, student.ID)
		case g.platform == Moodle:
			student.ID = participant.ReplaceAllString(student.ID, "$2")
		}
		id := sameID(student.ID)
		if earlier := g.byID[id]; earlier != nil && id != "" {
			return fmt.Errorf("%s has the id %s on lines %d and %d: keep one",
				g.Path, student.ID, g.Rows[earlier[0].index].Line, row.Line)
		}
		g.byID[id] = []bookRow{student}
		for column, value := range row.Cells() {
			if value != "" && (strings.Contains(value, "@") || holdsID[column]) {
				other := sameID(value)
				g.byOtherID[other] = slices.Compact(append(g.byOtherID[other], student))
			}
		}
		g.students = append(g.students, student)
	}
	return nil
}
