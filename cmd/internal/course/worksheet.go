package course

// Moodle's grading worksheet. Its headings are in the instructor's language, but its columns keep their order:
// identifier, name, perhaps an address and the like, status, perhaps group, grade, maximum, and at last feedback.

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/cmd/internal/sheet"
)

// AboutDefaultGroup explains the entry of a Moodle download that has no id.
const AboutDefaultGroup = `Moodle puts all who are in no group into one "Default group", where each upload replaces ` +
	"the last, so nobody can say whose work it is. Put them in groups, have them hand in again, and download again"

var (
	// participant is Moodle's "Participant 123", in any language.
	participant = regexp.MustCompile(`^([^\d\s"=+-][^\d]*?)(\d+)$`)

	gradeHeadings = strings.Fields(`Grade Bewertung Note Calificación Valutazione Cijfer Nota Avaliação Ocena Betyg
		Karakter Arvosana Qualificació Оценка 評点 成绩`)
	statusHeadings = strings.Fields(`Status Statut Estado Estatus Estat Stato Stav Stan Tila Durum Állapot Статус
		Κατάσταση ステータス 状态 狀態 상태`)
)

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

func (g *Gradebook) isEnglish() bool { return g.Header.Column("Identifier") >= 0 }

// values returns the different texts that the students have in a column.
func (g *Gradebook) values(column int) []string {
	var values []string
	for _, row := range g.students {
		values = append(values, g.cell(row, column))
	}
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

func isScale(cell string) bool { return strings.ContainsAny(cell, "\r\n") }

// moodleGradeColumns goes by the heading, or else by the next column, which has one maximum or scale for everybody.
func (g *Gradebook) moodleGradeColumns() (named []int) {
	var placed []int
	for column, heading := range g.Header.Cells() {
		if g.readsAny(heading, gradeHeadings) {
			named = append(named, column)
		}
		next := g.values(column + 1)
		// Grades that are all alike are no maximum.
		if column <= g.nameColumn || len(next) != 1 || g.readsAny(g.Header.Cell(column+1), gradeHeadings) {
			continue
		}
		maximum, isNumber := sheet.Number(next[0])
		isNoGrade := func(cell string) bool {
			grade, isNumber := sheet.Number(cell)
			return cell != "" && cell != "-" && (!isNumber || grade > maximum)
		}
		if isScale(next[0]) || (isNumber && maximum > 0 && !slices.ContainsFunc(g.values(column), isNoGrade)) {
			placed = append(placed, column)
		}
	}
	both := slices.DeleteFunc(slices.Clone(named), func(c int) bool { return !slices.Contains(placed, c) })
	if len(both) > 0 {
		return both
	} else if len(named) == 1 && (placed == nil || g.Header.Column("Grade") >= 0) {
		return named
	}
	return append(named, placed...)
}

// readMaximum keeps even a cell that is no number, so that nobody is silently graded out of the default.
func (g *Gradebook) readMaximum() error {
	column := g.Header.Column("Maximum Grade", "Scale")
	isPlaced := column < 0
	if isPlaced {
		column = g.gradeColumn + 1
	}
	for _, row := range g.students {
		g.Points = cmp.Or(g.Points, g.cell(row, column))
	}
	if g.reads(g.Header.Cell(column), "Scale") || (isScale(g.Points) && len(g.values(column)) == 1) {
		steps := strings.FieldsFunc(g.Points, func(r rune) bool { return r == '\r' || r == '\n' })
		return fmt.Errorf("%s grades on a scale (%s), which takes no points: in the assignment's settings, "+
			"change the grade's type from Scale to Point, and download the worksheet again",
			g.Path, abridge(strings.Join(steps, ", "), 80))
	}
	if _, isNumber := sheet.Number(g.Points); isPlaced && !isNumber && g.isEnglish() {
		g.Points = "" // in English the maximum is known by its heading, so it has been taken out
	}
	return nil
}

// status returns the parts of a cell such as "Submitted for grading - 2 hours late - Graded".
func (g *Gradebook) status(row bookRow) []string {
	column := g.statusColumn
	if column < 0 && g.groupColumn >= 0 {
		column = g.groupColumn - 1
	} else if column < 0 {
		column = g.gradeColumn - 1
	}
	return dash.Split(g.cell(row, column), -1)
}

var (
	dash  = regexp.MustCompile(`\pZ\p{Pd}\pZ`)
	aDate = regexp.MustCompile(`[:：]|\d{4}`)
	aSpan = regexp.MustCompile(`^\D*[:：]\pZ*\d`)
	aYear = regexp.MustCompile(`\d{4}`)
)

// delayIn finds, in any language, the part of a status with a number that is no date of an extension or a deadline.
func delayIn(status []string) (delay string) {
	for _, part := range status[1:] {
		if aDelay.MatchString(part) && !aDate.MatchString(part) && !strings.Contains(part, "early") {
			delay = rosterText(strings.TrimRight(part, " -"))
		}
	}
	return delay
}

// isOverdue finds, in any language, a part such as "Assignment is overdue by: 3 days".
func isOverdue(status []string) bool {
	isSpan := func(part string) bool { return aSpan.MatchString(part) && !aYear.MatchString(part) }
	return slices.ContainsFunc(status[1:], isSpan)
}

// isLocked knows only the English words.
func (g *Gradebook) isLocked(row bookRow) bool {
	return sheet.Fold(g.cell(row, g.Header.Column("Grade can be changed"))) == "no"
}

// timing returns what the worksheet says of a row, which is nothing if another column may be the status.
func (g *Gradebook) timing(row bookRow) Timing {
	if g.statusColumn < 0 && g.isEnglish() {
		return Timing{}
	}
	if delay := delayIn(g.status(row)); delay != "" {
		if at := g.cell(row, g.Header.Column("Last modified (submission)")); len(at) > 1 {
			delay += ", on " + rosterText(at)
		}
		return Timing{Late: true, Delay: delay}
	}
	hasDelay := func(cell string) bool { return delayIn(dash.Split(cell, -1)) != "" }
	return Timing{OnTime: g.statusColumn >= 0 || !slices.ContainsFunc(g.Rows[row.index].Cells(), hasDelay)}
}

// timed fills in a timing that the roster leaves open, from a student's row or a group's rows.
func (g *Gradebook) timed(s Student, rows []bookRow) Student {
	said := g.timing(rows[0])
	for _, row := range rows {
		if t := g.timing(row); t.OnTime { // one member's extension moves the group's deadline
			said = t
		}
	}
	switch {
	case said == Timing{}, s.isEarlier && said.Late: // the worksheet speaks of the latest version
	case s.verdictOn(Moodle) == "", s.Late && said.Late && s.Delay == "":
		s.Timing = said
	default:
		s.Disputed = s.followsPlatform() && s.Late != said.Late
	}
	return s
}

// readWorksheet times a download's submissions.
func (d *download) readWorksheet(path string) error {
	g, err := openGradebook(path)
	switch {
	case err != nil:
		return err
	case g.platform != Moodle:
		return fmt.Errorf("%s is a Canvas gradebook, and no Moodle grading worksheet", path)
	case g.gradeColumn < 0 && g.statusColumn < 0:
		return fmt.Errorf("it is not clear which column of %s has the status: head it Status", path)
	}
	var roster []Student
	for key, s := range d.submissions {
		roster = append(roster, Student{Bot: key, Name: s.students[0].Name, ID: s.students[0].ID, Platform: Moodle})
	}
	for _, member := range g.Enrol(roster) {
		d.submissions[member.Bot].timing = member.Timing
	}
	for _, s := range d.submissions {
		if s.timing == (Timing{}) {
			s.note("%s does not say whether it is late", path)
		}
	}
	return nil
}
