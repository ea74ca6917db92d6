package course

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/pigarena/pigarena/cmd/internal/sheet"
)

// A Gradebook is an instructor's export, with the column to fill.
type Gradebook struct {
	*sheet.Sheet
	platform Platform
	column   int
	// Column is the heading of the column, and Points its maximum as the file writes it, if it does.
	Column, Points string
	students       []bookRow
}

type bookRow struct {
	index    int
	name, id string
	// others are the ids by which another platform may know the student.
	others []string
}

var (
	// participant is Moodle's "Participant 123", in any language.
	participant = regexp.MustCompile(`^\pL[^\d]*?(\d+)$`)
	// assignment is a Canvas heading, which ends in the assignment's number.
	assignment = regexp.MustCompile(`^(.*?) ?\(\d+\)$`)

	gradeHeadings = []string{"Grade", "Bewertung", "Note", "Calificación", "Valutazione", "Cijfer", "Nota", "Avaliação", "Ocena", "Betyg", "Karakter", "Arvosana", "Qualificació", "Оценка", "評点", "成绩"}
	otherIDs      = []string{"SIS User ID", "SIS Login ID", "Integration ID", "ID number", "Username", "Email", "Email address"}
	// canvasOwn are headings that Canvas fills in itself.
	canvasOwn = regexp.MustCompile(`^(student|id|section|sis .*|integration id|root account|notes|last ?name|first ?name|.*(current|final|override) (score|grade|points|status))$`)
)

func isCanvasHeader(row sheet.Row) bool {
	return row.Column("ID") >= 0 && row.Column("Student", "LastName", "Student Name") >= 0
}

// moodleIDColumn finds the Identifier by its heading or, in another language, by the cell below.
func moodleIDColumn(row, next sheet.Row) int {
	if column := row.Column("Identifier"); column >= 0 {
		return column
	}
	if participant.MatchString(next.Cell(0)) && !participant.MatchString(row.Cell(0)) && len(row.Cells()) >= 3 && row.Cell(0) != "" && row.Cell(1) != "" {
		return 0
	}
	return -1
}

// ReadGradebook reads a Canvas gradebook or a Moodle grading worksheet. column may be empty if only one can be meant.
func ReadGradebook(path, column string) (*Gradebook, error) {
	s, err := sheet.Read(path, func(row, _ sheet.Row) bool { return isCanvasHeader(row) })
	g := &Gradebook{platform: Canvas}
	if s == nil && err == nil {
		g.platform = Moodle
		s, err = sheet.Read(path, func(row, next sheet.Row) bool { return moodleIDColumn(row, next) >= 0 })
	}
	if err != nil {
		return nil, err
	}
	if g.Sheet = s; s == nil {
		return nil, fmt.Errorf("%s is neither a Canvas gradebook, with the columns Student and ID, nor a Moodle grading worksheet, with an Identifier: export it again as CSV", path)
	}
	if len(s.Rows) == 0 {
		return nil, fmt.Errorf("%s has headings but no students", path)
	}
	if err := g.findColumn(column); err != nil {
		return nil, err
	}
	return g, g.findStudents()
}

func (g *Gradebook) findColumn(wanted string) error {
	var matches []int
	var choices []string
	for i, heading := range g.Header.Cells() {
		folded := sheet.Fold(heading)
		if heading == "" || (g.platform == Canvas && canvasOwn.MatchString(folded)) || (g.platform == Moodle && i == moodleIDColumn(g.Header, g.Rows[0])) {
			continue
		}
		choices = append(choices, fmt.Sprintf("%q", heading))
		isDefault := g.platform == Canvas || slices.ContainsFunc(gradeHeadings, func(name string) bool { return sheet.Fold(name) == folded })
		if (wanted == "" && isDefault) || sheet.Fold(wanted) == folded || sheet.Fold(wanted) == assignment.ReplaceAllString(folded, "$1") {
			matches = append(matches, i)
		}
	}
	switch list := strings.Join(choices[:min(len(choices), 20)], ", "); {
	case len(choices) == 0:
		return fmt.Errorf("%s has no column for an assignment: create the assignment, then export the gradebook again", g.Path)
	case len(matches) == 0 && wanted != "":
		return fmt.Errorf("%s has no column %q to fill: --column can be %s", g.Path, wanted, list)
	case len(matches) != 1:
		return fmt.Errorf("it is not clear which column of %s to fill: give --column, one of %s", g.Path, list)
	}
	g.column, g.Column = matches[0], g.Header.Cell(matches[0])
	return nil
}

// moodleMaximum returns even a cell that is no number, so that nobody is silently graded out of the default.
func (g *Gradebook) moodleMaximum(idColumn int) string {
	column := g.Header.Column("Maximum Grade")
	if column < 0 && g.column == g.Header.Column(gradeHeadings[1:]...) {
		column = g.column + 1 // where Moodle puts it in every language
	}
	for _, row := range g.Rows {
		if row.Cell(column) != "" && strings.ContainsFunc(row.Cell(idColumn), unicode.IsDigit) {
			return row.Cell(column)
		}
	}
	return ""
}

func (g *Gradebook) findStudents() error {
	idColumn, nameColumn := g.Header.Column("ID"), g.Header.Column("Student", "LastName", "Student Name")
	if g.platform == Moodle {
		idColumn = moodleIDColumn(g.Header, g.Rows[0])
		if nameColumn = g.Header.Column("Full name"); nameColumn < 0 {
			nameColumn = idColumn + 1
		}
		g.Points = g.moodleMaximum(idColumn)
	}
	lines := map[string]int{}
	for i, row := range g.Rows {
		student := bookRow{index: i, name: row.Cell(nameColumn), id: row.Cell(idColumn)}
		// Canvas words its row of maximums in the instructor's language.
		aboveStudents := g.platform == Canvas && student.id == "" && len(g.students) == 0
		switch m := participant.FindStringSubmatch(student.id); {
		case sheet.Fold(student.name) == "points possible", aboveStudents && strings.ContainsFunc(row.Cell(g.column), unicode.IsDigit):
			g.Points = row.Cell(g.column)
			continue
		case student.id == g.Header.Cell(idColumn), student.id == "" && student.name == "":
			continue // the heading again, or Canvas's row on posting
		case mangledID.MatchString(student.id):
			return fmt.Errorf("%s, line %d: a spreadsheet has turned the id into %s; export the gradebook again, and do not save it in between", g.Path, row.Line, student.id)
		case g.platform == Moodle && m != nil:
			student.id = m[1]
		}
		if line, twice := lines[sameID(student.id)]; twice && student.id != "" {
			return fmt.Errorf("%s has the id %s on lines %d and %d: keep one", g.Path, student.id, line, row.Line)
		}
		lines[sameID(student.id)] = row.Line
		for column, value := range row.Cells() {
			if value != "" && (strings.Contains(value, "@") || slices.ContainsFunc(otherIDs, func(name string) bool { return sheet.Fold(name) == sheet.Fold(g.Header.Cell(column)) })) {
				student.others = append(student.others, sameID(value))
			}
		}
		g.students = append(g.students, student)
	}
	return nil
}

// rowsOf never goes by name, which two students can share. A platform's own id
// means nothing to another, so those go by the school's id or the address.
func (g *Gradebook) rowsOf(s Student) (rows []bookRow) {
	foreign := s.Platform != g.platform
	portable := s.ID != "" && s.Platform != Canvas && s.Platform != Moodle
	for _, matches := range []func(bookRow) bool{
		func(row bookRow) bool { return !foreign && s.ID != "" && sameID(row.id) == sameID(s.ID) },
		func(row bookRow) bool { return portable && slices.Contains(row.others, sameID(s.ID)) },
		func(row bookRow) bool { return s.Email != "" && slices.Contains(row.others, sameID(s.Email)) },
		func(row bookRow) bool {
			hasSchoolIDs := s.Platform == Gradescope && (g.platform == Moodle || g.Header.Column("SIS User ID") >= 0)
			return portable && !hasSchoolIDs && sameID(row.id) == sameID(s.ID)
		},
	} {
		if rows = slices.DeleteFunc(slices.Clone(g.students), func(row bookRow) bool { return !matches(row) }); len(rows) > 0 {
			break
		}
	}
	return rows
}

// A Grade is a student's points.
type Grade struct {
	Student
	Points float64
}

// A Filling lists what Fill could not simply do.
type Filling struct {
	Filled int
	// NotInGradebook have a grade but no row, and NoSubmission a row but no grade.
	NotInGradebook, NoSubmission []string
	// Excused and Ambiguous rows are left alone. Replaced ones had another grade.
	Excused, Ambiguous, Replaced []string
}

// Fill enters the grades, and changes no other cell.
func (g *Gradebook) Fill(grades []Grade) Filling {
	var f Filling
	claims, unsure := map[int][]Grade{}, map[int]bool{}
	for _, grade := range grades {
		rows := g.rowsOf(grade.Student)
		if len(rows) == 0 {
			f.NotInGradebook = append(f.NotInGradebook, fmt.Sprintf("%v with %.2f", grade.Student, grade.Points))
		}
		for _, row := range rows {
			claims[row.index], unsure[row.index] = append(claims[row.index], grade), unsure[row.index] || len(rows) > 1
		}
	}
	numbers := map[int]float64{}
	for _, row := range g.students {
		who, old, claim := Student{Name: row.name, ID: row.id}.String(), g.Rows[row.index].Cell(g.column), claims[row.index]
		switch {
		case strings.EqualFold(old, "EX"):
			f.Excused = append(f.Excused, who)
		case len(claim) == 0:
			f.NoSubmission = append(f.NoSubmission, who)
		case unsure[row.index] || slices.ContainsFunc(claim, func(other Grade) bool { return other.Bot != claim[0].Bot }):
			f.Ambiguous = append(f.Ambiguous, who)
		default:
			if was, isNumber := sheet.Number(old); old != "" && old != "-" && (!isNumber || was != claim[0].Points) {
				f.Replaced = append(f.Replaced, fmt.Sprintf("%s had %s", who, old))
			}
			numbers[row.index] = claim[0].Points
		}
	}
	g.SetNumbers(g.column, numbers)
	f.Filled = len(numbers)
	return f
}
