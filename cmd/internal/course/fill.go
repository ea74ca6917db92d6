package course

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/cmd/internal/sheet"
)

// AboutAnonymousIDs explains why an anonymous download from Canvas fills no gradebook.
const AboutAnonymousIDs = "Canvas's anonymous ids are in no gradebook that it exports. " +
	"Once anonymous grading is off, download the submissions again, and import them into a new folder"

// rowsOf never goes by a student's name, which two can share. A platform's own id means nothing to another, so those
// go by the school's id or the address. namesake is the row that has the student's Moodle id, but not their name.
func (g *Gradebook) rowsOf(s Student) (rows []bookRow, namesake *bookRow) {
	id, email := sameID(s.ID), sameID(s.Email)
	portable := s.ID != "" && s.Platform != Canvas && s.Platform != Moodle
	hasSchoolIDs := s.Platform == Gradescope && (g.platform == Moodle || g.Header.Column("SIS User ID") >= 0)
	isOwn := s.Platform == g.platform && s.ID != "" && g.byID[id] != nil && !s.hasAnonymousID()
	switch {
	case s.unclear:
		return nil, nil
	case isOwn && (g.platform == Canvas || g.isCalled(g.byID[id][0], s)):
		return g.byID[id], nil
	case portable && g.byOtherID[id] != nil:
		return g.byOtherID[id], nil
	case s.Email != "" && g.byOtherID[email] != nil:
		return g.byOtherID[email], nil
	case portable && !hasSchoolIDs:
		return g.byID[id], nil
	case isOwn && g.groupColumn < 0:
		return nil, &g.byID[id][0]
	}
	return nil, nil
}

// A Grade is a student's points.
type Grade struct {
	Student
	Points float64
}

// A Filling lists what Fill could not simply do.
type Filling struct {
	Filled int
	// These have a grade that was not entered: for want of a row, for a row under another name,
	// as a group that the gradebook does not give for certain, or as AboutAnonymousIDs says.
	NotInGradebook, Misnamed, Unclear, Anonymous []string
	// These rows have no grade, and Ungrouped ones as AboutDefaultGroup says.
	NoSubmission, Ungrouped []string
	// Excused and Ambiguous rows are left alone. Replaced ones had another grade.
	Excused, Ambiguous, Replaced []string
	// Alone have a Canvas group's grade, which no partner shares. Moodle will skip those AboveMaximum or Locked.
	Alone, AboveMaximum, Locked []string
	// Overdue ones are drafts, which count as on time since Moodle does not say that they are late.
	Overdue []string
}

// Fill enters the grades of an enrolled roster, and changes no other cell.
// The students that are withheld have no grade for a reason that has been given, and their rows are not listed.
func (g *Gradebook) Fill(grades []Grade, withheld ...Student) Filling {
	var f Filling
	claims, unsure := g.claim(grades, &f)
	explained := map[int]bool{}
	for _, s := range withheld {
		if rows, _ := g.rowsOf(s); len(rows) == 1 {
			explained[rows[0].index] = true
		}
	}
	numbers := map[int]float64{}
	g.owners = map[Student]bookRow{}
	for _, row := range g.students {
		who, claim := row.String(), claims[row.index]
		rival := func(other Grade) bool { return other.Bot != claim[0].Bot || other.Points != claim[0].Points }
		switch {
		case strings.EqualFold(g.cell(row, g.column), "EX"):
			f.Excused = append(f.Excused, who)
		case len(claim) == 0 && explained[row.index]:
		case len(claim) == 0 && sheet.Fold(g.cell(row, g.groupColumn)) == "default group":
			f.Ungrouped = append(f.Ungrouped, who)
		case len(claim) == 0:
			f.NoSubmission = append(f.NoSubmission, who)
		case unsure[row.index] || explained[row.index] || slices.ContainsFunc(claim, rival):
			f.Ambiguous = append(f.Ambiguous, who)
		default:
			numbers[row.index], g.owners[claim[0].Student] = claim[0].Points, row
			g.remark(row, claim[0], grades, &f)
		}
	}
	if f.NoSubmission == nil { // so nobody's partner is missing
		f.Alone = nil
	}
	g.SetNumbers(g.column, numbers)
	f.Filled = len(numbers)
	return f
}

// claim returns the grades that would go in each row, and the rows that share a grade which is one student's.
func (g *Gradebook) claim(grades []Grade, f *Filling) (claims map[int][]Grade, unsure map[int]bool) {
	claims, unsure = map[int][]Grade{}, map[int]bool{}
	for _, grade := range grades {
		rows, namesake := g.rowsOf(grade.Student)
		switch who := fmt.Sprintf("%v with %.2f", grade.Student, grade.Points); {
		case rows != nil:
		case namesake != nil:
			f.Misnamed = append(f.Misnamed, who+", whose id is that of "+namesake.Name)
		case grade.unclear:
			f.Unclear = append(f.Unclear, who)
		case grade.hasAnonymousID():
			f.Anonymous = append(f.Anonymous, who)
		default:
			f.NotInGradebook = append(f.NotInGradebook, who)
		}
		for _, row := range rows {
			claims[row.index], unsure[row.index] = append(claims[row.index], grade), unsure[row.index] || len(rows) > 1
		}
	}
	return claims, unsure
}

// remark lists what the instructor should know of a grade that is entered.
func (g *Gradebook) remark(row bookRow, grade Grade, grades []Grade, f *Filling) {
	old := g.cell(row, g.column)
	if was, isNumber := sheet.Number(old); old != "" && old != "-" && (!isNumber || was != grade.Points) {
		f.Replaced = append(f.Replaced, fmt.Sprintf("%v had %s", row, old))
	}
	if maximum, isNumber := sheet.Number(g.Points); g.platform == Moodle && isNumber && grade.Points > maximum {
		f.AboveMaximum = append(f.AboveMaximum, row.String())
	}
	if g.platform == Moodle && g.isLocked(row) {
		f.Locked = append(f.Locked, row.String())
	}
	if g.platform == Moodle && grade.Platform == Moodle && !grade.Late && isOverdue(g.status(row)) {
		f.Overdue = append(f.Overdue, row.String())
	}
	// Canvas names a student's files for the student, and a group's for the group.
	isInName := func(word string) bool { return strings.Contains(alphanumeric(grade.Name), alphanumeric(word)) }
	isPartner := func(other Grade) bool { return other.Bot == grade.Bot && other.Student != grade.Student }
	if grade.Platform == Canvas && grade.content != "" && !slices.ContainsFunc(strings.Fields(row.Name), isInName) &&
		!slices.ContainsFunc(grades, isPartner) {
		f.Alone = append(f.Alone, fmt.Sprintf("%v for %s", row, grade.Name))
	}
}
