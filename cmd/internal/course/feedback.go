package course

// How feedback goes back to a platform.

import (
	"fmt"
	"slices"
	"strings"
)

// summaryMark starts a summary, so that a later one can replace it, and leave an instructor's words alone.
const summaryMark = "Pig Arena: "

func isOurs(cell string) bool { return cell == "" || strings.HasPrefix(cell, summaryMark) }

// feedbackColumn is Moodle's last, if the assignment takes comments. Otherwise that has dates, and is never empty.
func (g *Gradebook) feedbackColumn() int {
	last := len(g.Header.Cells()) - 1
	if g.Header.Column("Identifier") >= 0 {
		return g.Header.Column("Feedback comments")
	} else if last > g.gradeColumn+1 && g.Header.Cell(last) != "" && slices.ContainsFunc(g.values(last), isOurs) {
		return last
	}
	return -1
}

// Summarise puts a summary, in ASCII, beside each grade that Fill entered in a Moodle worksheet.
// It returns the students whose cell has other words, which stay.
func (g *Gradebook) Summarise(summary func(Student) string) (written int, kept []string) {
	column := g.feedbackColumn()
	if g.platform != Moodle || column < 0 || column == g.column {
		return 0, nil
	}
	for student, row := range g.owners {
		if isOurs(g.cell(row, column)) {
			g.SetText(row.index, column, summaryMark+summary(student))
			written++
		} else {
			kept = append(kept, row.String())
		}
	}
	slices.Sort(kept)
	return written, kept
}

// FeedbackNames returns the name under which a platform takes each student's page from a zip, or "" where it takes
// none. Moodle's need the worksheet that Fill filled: without it a group's id would be taken for a student's.
// The platform is "" if none of the students is on one that takes a zip.
func FeedbackNames(students []Student, filled *Gradebook) (_ Platform, names []string) {
	names = make([]string, len(students))
	isFrom := func(p Platform) bool {
		return slices.ContainsFunc(students, func(s Student) bool { return s.Platform == p })
	}
	switch {
	case filled != nil && filled.platform == Moodle:
		for i, s := range students {
			if row, isFilled := filled.owners[s]; isFilled {
				names[i] = fmt.Sprintf("%s_%s_assignsubmission_file_feedback.txt", fileSafe(s.Name), fileSafe(row.ID))
			}
		}
		return Moodle, names
	case isFrom(Canvas):
		for i, s := range students {
			// Canvas takes a file as a comment on one that was handed in, and passes a group's on to its members.
			isFirst := slices.IndexFunc(students, func(o Student) bool { return o.Bot == s.Bot && o.version > 0 }) == i
			if s.Platform == Canvas && isFirst && s.hasAnonymousID() {
				names[i] = fmt.Sprintf("%s_%s_%d_feedback.txt", anonymous, word.FindString(s.ID), s.version)
			} else if s.Platform == Canvas && isFirst {
				// The name must be no number, and not that of anonymous grading.
				names[i] = fmt.Sprintf("for-%s_%s_%d_feedback.txt", fileSafe(s.Name), fileSafe(sameID(s.ID)), s.version)
			}
		}
		return Canvas, names
	case isFrom(Moodle):
		return Moodle, names
	}
	return "", names
}

// fileSafe has no underscore, at which both platforms cut a name to find the ids.
func fileSafe(name string) string { return strings.ReplaceAll(slug(name), "_", "-") }
