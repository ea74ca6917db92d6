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
	platform         Platform
	idColumn, column int
	// Column is the heading of the column, and Points its maximum as the file writes it, if it does.
	Column, Points string
	students       []bookRow
	// These give indexes of Rows, by sameID. Other ids are those by which another platform may know a student.
	byID, byOtherID map[string][]int
}

type bookRow struct {
	Student
	index int
}

var (
	// participant is Moodle's "Participant 123", in any language.
	participant = regexp.MustCompile(`^\pL[^\d]*?(\d+)$`)
	// assignment is a Canvas heading, which ends in the assignment's number.
	assignment = regexp.MustCompile(`^(.*?) ?\(\d+\)$`)

	gradeHeadings = strings.Fields(`Grade Bewertung Note Calificación Valutazione Cijfer Nota Avaliação Ocena Betyg
		Karakter Arvosana Qualificació Оценка 評点 成绩`)
	canvasNames = []string{"Student", "LastName", "Student Name"}
	otherIDs    = strings.Split("SIS User ID,SIS Login ID,Integration ID,ID number,Username,Email,Email address", ",")
	// canvasOwn are headings that Canvas fills in itself.
	canvasOwn = regexp.MustCompile(`^(student|id|section|sis .*|integration id|root account|notes|` +
		`last ?name|first ?name|.*(current|final|override) (score|grade|points|status))$`)
)

func isAmong(headings []string, heading string) bool {
	folded := sheet.Fold(heading)
	return slices.ContainsFunc(headings, func(name string) bool { return sheet.Fold(name) == folded })
}

func isCanvasHeader(row, _ sheet.Row) bool {
	return row.Column("ID") >= 0 && row.Column(canvasNames...) >= 0
}

// moodleIDColumn finds the Identifier by its heading or, in another language, by the cell below.
func moodleIDColumn(row, next sheet.Row) int {
	if column := row.Column("Identifier"); column >= 0 {
		return column
	}
	headed := len(row.Cells()) >= 3 && row.Cell(0) != "" && row.Cell(1) != ""
	if headed && participant.MatchString(next.Cell(0)) && !participant.MatchString(row.Cell(0)) {
		return 0
	}
	return -1
}

// ReadGradebook reads a Canvas gradebook or a Moodle grading worksheet. column may be empty if only one can be meant.
func ReadGradebook(path, column string) (*Gradebook, error) {
	s, err := sheet.Read(path, isCanvasHeader)
	g := &Gradebook{platform: Canvas}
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
	g.Sheet, g.idColumn = s, s.Header.Column("ID")
	if g.platform == Moodle {
		g.idColumn = moodleIDColumn(s.Header, s.Rows[0])
	}
	if err := g.findColumn(column); err != nil {
		return nil, err
	}
	return g, g.findStudents()
}

// A ColumnError asks for the column to fill. Choices lists the headings that it can have.
type ColumnError struct{ Problem, Choices string }

func (e *ColumnError) Error() string { return e.Problem + ": choose one of " + e.Choices }

func (g *Gradebook) findColumn(wanted string) error {
	var matches []int
	var choices []string
	for i, heading := range g.Header.Cells() {
		folded := sheet.Fold(heading)
		if heading == "" || i == g.idColumn || (g.platform == Canvas && canvasOwn.MatchString(folded)) {
			continue
		}
		choices = append(choices, fmt.Sprintf("%q", heading))
		isDefault := g.platform == Canvas || isAmong(gradeHeadings, heading)
		isWanted := slices.Contains([]string{folded, assignment.ReplaceAllString(folded, "$1")}, sheet.Fold(wanted))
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

// moodleMaximum returns even a cell that is no number, so that nobody is silently graded out of the default.
func (g *Gradebook) moodleMaximum() string {
	column := g.Header.Column("Maximum Grade")
	if column < 0 && g.column == g.Header.Column(gradeHeadings[1:]...) {
		column = g.column + 1 // where Moodle puts it in every language
	}
	for _, row := range g.Rows {
		if row.Cell(column) != "" && strings.ContainsFunc(row.Cell(g.idColumn), unicode.IsDigit) {
			return row.Cell(column)
		}
	}
	return ""
}

func (g *Gradebook) findStudents() error {
	nameColumn := g.Header.Column(canvasNames...)
	if g.platform == Moodle {
		nameColumn, g.Points = g.Header.Column("Full name"), g.moodleMaximum()
	}
	if nameColumn < 0 { // Moodle in another language
		nameColumn = g.idColumn + 1
	}
	var holdsID []bool
	for _, heading := range g.Header.Cells() {
		holdsID = append(holdsID, isAmong(otherIDs, heading))
	}
	g.byID, g.byOtherID = map[string][]int{}, map[string][]int{}
	for i, row := range g.Rows {
		student := bookRow{Student{Name: row.Cell(nameColumn), ID: row.Cell(g.idColumn)}, i}
		// Canvas words its row of maximums in the instructor's language.
		aboveStudents := g.platform == Canvas && student.ID == "" && len(g.students) == 0
		hasDigit := strings.ContainsFunc(row.Cell(g.column), unicode.IsDigit)
		switch {
		case sheet.Fold(student.Name) == "points possible", aboveStudents && hasDigit:
			g.Points = row.Cell(g.column)
			continue
		case student.ID == g.Header.Cell(g.idColumn), student.ID == "" && student.Name == "":
			continue // the heading again, or Canvas's row on posting
		case mangledID.MatchString(student.ID):
			return fmt.Errorf("%s, line %d: a spreadsheet has turned the id into %s; "+
				"export the gradebook again, and do not save it in between", g.Path, row.Line, student.ID)
		case g.platform == Moodle:
			student.ID = participant.ReplaceAllString(student.ID, "$1")
		}
		id := sameID(student.ID)
		if earlier := g.byID[id]; earlier != nil && id != "" {
			return fmt.Errorf("%s has the id %s on lines %d and %d: keep one",
				g.Path, student.ID, g.Rows[earlier[0]].Line, row.Line)
		}
		g.byID[id] = []int{i}
		for column, value := range row.Cells() {
			if value != "" && (strings.Contains(value, "@") || holdsID[column]) {
				other := sameID(value)
				g.byOtherID[other] = slices.Compact(append(g.byOtherID[other], i))
			}
		}
		g.students = append(g.students, student)
	}
	return nil
}

// rowsOf never goes by name, which two students can share. A platform's own id
// means nothing to another, so those go by the school's id or the address.
func (g *Gradebook) rowsOf(s Student) []int {
	id, email := sameID(s.ID), sameID(s.Email)
	portable := s.ID != "" && s.Platform != Canvas && s.Platform != Moodle
	hasSchoolIDs := s.Platform == Gradescope && (g.platform == Moodle || g.Header.Column("SIS User ID") >= 0)
	switch {
	case s.Platform == g.platform && s.ID != "" && g.byID[id] != nil:
		return g.byID[id]
	case portable && g.byOtherID[id] != nil:
		return g.byOtherID[id]
	case s.Email != "" && g.byOtherID[email] != nil:
		return g.byOtherID[email]
	case portable && !hasSchoolIDs:
		return g.byID[id]
	}
	return nil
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
			claims[row], unsure[row] = append(claims[row], grade), unsure[row] || len(rows) > 1
		}
	}
	numbers := map[int]float64{}
	for _, row := range g.students {
		who, old, claim := row.String(), g.Rows[row.index].Cell(g.column), claims[row.index]
		rival := func(other Grade) bool { return other.Bot != claim[0].Bot }
		switch {
		case strings.EqualFold(old, "EX"):
			f.Excused = append(f.Excused, who)
		case len(claim) == 0:
			f.NoSubmission = append(f.NoSubmission, who)
		case unsure[row.index] || slices.ContainsFunc(claim, rival):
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
