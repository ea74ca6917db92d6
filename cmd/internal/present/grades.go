package present

import (
	"fmt"
	"strings"

	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/grading"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
)

func withDelay(s course.Student) string {
	if s.Delay == "" {
		return s.String()
	}
	return fmt.Sprintf("%v [%s]", s, s.Delay)
}

// Exceptions names the students whose bots cannot play, came late, or may be the wrong one of several.
func Exceptions(out *terminal.Console, class *grading.Class) {
	var late, penalised, withheld, unfit, earlier []string
	for _, s := range class.Students {
		if s.Penalty > 0 {
			penalised = append(penalised, fmt.Sprintf("%s -%.2f", withDelay(s.Student), s.Penalty))
		} else if s.Late {
			late = append(late, withDelay(s.Student))
		}
		if s.Measured == nil {
			unfit = append(unfit, s.String())
		}
		if s.IsEarlier() {
			earlier = append(earlier, s.String())
		}
		if doubt, exists := s.Source.Doubt(); exists {
			out.Say("Check the grade of %s, whose folder %s", s, doubt.Message)
		}
	}
	for _, s := range class.Withheld {
		withheld = append(withheld, withDelay(s))
	}
	for _, l := range []list{
		{"Graded 0, as their bots cannot play", unfit}, {"Graded on an earlier version", earlier},
		{"Late, with no penalty applied", late}, {"Late, with the penalty applied", penalised},
		{"Late, and so not graded", withheld},
	} {
		if l.names != nil {
			out.Say("%s: %s", l.heading, strings.Join(l.names, ", "))
		}
	}
}

type list struct {
	heading string
	names   []string
}

func (l list) tell(out *terminal.Console) {
	if len(l.names) > 0 {
		out.Say("%s:", l.heading)
	}
	for _, name := range l.names {
		out.Say("  %s", name)
	}
}

// Filling says who did not fit a gradebook, and refuses one that nobody did.
func Filling(out *terminal.Console, book *course.Gradebook, filling course.Filling, points float64) error {
	for _, l := range []list{
		{"Graded, but not in the gradebook", filling.NotInGradebook},
		{"Graded, but not entered, as the id has another name in the worksheet. A group needs a worksheet with its " +
			"column Group; for a student whose name has changed, correct or empty it in the roster", filling.Misnamed},
		{"Graded, but not entered, as the name fits several groups, or one that has not handed in", filling.Unclear},
		{"Graded, but not entered. " + course.AboutAnonymousIDs, filling.Anonymous},
		{"In the gradebook with no submission, and left as they were", filling.NoSubmission},
		{"In no group, and left as they were. " + course.AboutDefaultGroup, filling.Ungrouped},
		{"Graded alone for what looks like a group's work, as Canvas names only one member; " +
			"for the partners, import again with --groups", filling.Alone},
		{"Matched more than once, and left as they were; mend the ids in the roster", filling.Ambiguous},
		{"Excused, and left so", filling.Excused},
		{"Earlier grades that were replaced", filling.Replaced},
		{"Above the worksheet's maximum of " + book.Points + ", so Moodle will skip them; lower --points",
			filling.AboveMaximum},
		{"Locked or overridden in Moodle's gradebook, so it will skip them", filling.Locked},
		{"Graded as on time, though their work is an overdue draft; to count one as late, say so in the roster",
			filling.Overdue},
	} {
		l.tell(out)
	}
	if filling.Filled+len(filling.Excused) == 0 {
		advice := "check that it is this course's, or put the students' ids in the roster"
		if filling.Anonymous != nil {
			advice = "the download was anonymous, and a gradebook has no anonymous ids"
		}
		return contest.Refuse(contest.Invalid, book.Path, "no student matches a row of %s: %s", book.Path, advice)
	}
	out.Say("Grades entered in %q, out of %g points: %d", book.Column, points, filling.Filled)
	return nil
}

// Summaries adds them to a filled Moodle worksheet, and says so.
func Summaries(out *terminal.Console, class *grading.Class) {
	written, kept := class.Summarise()
	list{"No summary was entered, as they have a comment already", kept}.tell(out)
	if written > 0 {
		out.Say("Summaries entered as feedback comments: %d", written)
	}
}

// Gradebook returns a filled gradebook, as its own bytes or as text that a terminal will not obey.
func Gradebook(book *course.Gradebook, onTerminal bool) string {
	if !onTerminal {
		return book.String()
	}
	text := strings.ReplaceAll(strings.TrimRight(book.Readable(), "\r\n"), "\r", "")
	return terminal.Text(strings.Split(text, "\n"), 0)
}

// Bundle says what a zip of feedback holds, and where it goes.
func Bundle(out *terminal.Console, bundle *grading.Bundle, path string) {
	where := map[course.Platform]string{
		course.Canvas: `In Canvas, give it to the assignment's "Re-Upload Submissions".`,
		course.Moodle: `In Moodle, give it to "Upload multiple feedback files in a zip".`,
		"":            "Hand them out yourself: the work came from neither Canvas nor Moodle.",
	}
	out.Say("Pages of feedback written in %s: %d. %s", path, bundle.Pages, where[bundle.Platform])
	const heading = "Left out, as the platform could not give them their own page; --feedback DIR writes them all"
	list{heading, bundle.LeftOut}.tell(out)
}
