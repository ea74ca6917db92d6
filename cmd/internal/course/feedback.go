package course

// How feedback goes back to a platform.

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// A summary stands in brackets, so that a later one can replace it unless an instructor has added words.
const summaryFormat = "[Pig Arena: %s]"

var isOurs = regexp.MustCompile(`^(\[Pig Arena: [^\]]*\])?$`).MatchString

// commentStems are in the heading of Moodle's feedback comments, in the commoner languages.
var commentStems = strings.Fields(`feedback comment coment komment koment retroalim palaute yorum отзыв коммент
	コメント 反馈 評語 피드백`)

// feedbackColumn returns -1 if the assignment takes no comments. Position does not show it, as instructors add columns.
func (g *Gradebook) feedbackColumn() int {
	if g.isEnglish() {
		return g.Header.Column("Feedback comments")
	}
	var stems []string
	for _, stem := range commentStems {
		stems = append(stems, g.Spellings(stem)...)
		stems = append(stems, g.Spellings(cases.Title(language.Und).String(stem))...)
	}
	for column, heading := range g.Header.Cells() {
		isInHeading := func(stem string) bool { return strings.Contains(heading, stem) }
		if column > g.gradeColumn+1 && slices.ContainsFunc(stems, isInHeading) {
			return column
		}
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
			g.SetText(row.index, column, fmt.Sprintf(summaryFormat, summary(student)))
			written++
		} else {
			kept = append(kept, row.String())
		}
	}
	slices.Sort(kept)
	return written, kept
}

// FeedbackNames returns the name under which a platform takes each student's page from a zip, or "" where it takes
// none. Partners get one name where the platform passes a page on to a group. filled, which may be nil, has been
// through Fill. The platform is "" if the students are on none that takes a zip.
func FeedbackNames(students []Student, filled *Gradebook) (platform Platform, names []string) {
	for _, s := range students {
		if s.Platform == Canvas || s.Platform == Moodle {
			platform = s.Platform
		}
	}
	if filled != nil && filled.platform == Moodle {
		platform = Moodle
	}
	shared := map[string]string{} // by bot
	for _, s := range students {
		name := ""
		if platform == Moodle {
			name = moodleFeedback(s, filled)
		} else if s.Platform == Canvas {
			name = canvasFeedback(s)
		}
		if s.Group != "" || (platform == Canvas && name != "") {
			shared[s.Bot] = cmp.Or(shared[s.Bot], name)
			name = shared[s.Bot]
		}
		names = append(names, name)
	}
	return platform, names
}

// moodleFeedback gives back the download's own id, which for group work Moodle takes for a group's.
// So an id from the worksheet is used only where that surely has no groups.
func moodleFeedback(s Student, filled *Gradebook) string {
	name, id := cmp.Or(s.Group, s.Name), cmp.Or(s.groupID, s.ID)
	isDownloads := s.Platform == Moodle && s.content != "" && slices.Contains(strings.Split(s.Bot, "-"), id)
	if !isDownloads {
		if filled == nil || filled.groupColumn >= 0 || !filled.isEnglish() {
			return ""
		}
		id = filled.owners[s].ID
	}
	if number(id) == 0 {
		return ""
	}
	return fmt.Sprintf("%s_%d_assignsubmission_file_feedback.txt", fileSafe(name), number(id))
}

// canvasFeedback makes the page a comment on a file that was handed in.
func canvasFeedback(s Student) string {
	switch {
	case s.version == 0:
		return ""
	case s.hasAnonymousID():
		return fmt.Sprintf("%s_%s_%d_feedback.txt", anonymous, word.FindString(s.ID), s.version)
	}
	// The name must be no number, and not that of anonymous grading.
	return fmt.Sprintf("for-%s_%s_%d_feedback.txt", fileSafe(s.Name), fileSafe(sameID(s.ID)), s.version)
}

// fileSafe has no underscore, at which both platforms cut a name to find the ids.
func fileSafe(name string) string { return strings.ReplaceAll(slug(name), "_", "-") }
