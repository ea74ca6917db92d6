package present

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/grading"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
)

// Import words what was imported into a folder.
func Import(outcome *course.Import, dir string) []string {
	const rivals, chosen = "More than one bot", "The file that plays, of several"
	counts, lists := map[course.Change]int{}, map[string][]string{}
	for _, s := range outcome.Submissions {
		counts[s.Change]++
		who := s.Bot
		if len(s.Students) > 1 {
			who += " (" + strings.Join(s.Students, ", ") + ")"
			lists["Partners"] = append(lists["Partners"], who)
		}
		heading := "Notes"
		switch {
		case s.Change == course.Refused:
			heading = "Refused"
		case s.Empty:
			heading = "Empty"
		case s.Ambiguous:
			heading = "Ambiguous"
		case s.Rivals != "":
			heading = rivals
		}
		if s.Chosen && s.Rivals == "" {
			lists[chosen] = append(lists[chosen], who+": "+s.Entry)
		}
		if len(s.Notes) > 0 || heading != "Notes" {
			lists[heading] = append(lists[heading], strings.TrimSuffix(who+": "+strings.Join(s.Notes, "; "), ": "))
		}
		if s.Late {
			lists["Late"] = append(lists["Late"], who)
		}
		if s.Change == course.Updated {
			lists["Resubmitted"] = append(lists["Resubmitted"], who)
		}
	}
	const absent, strays = "Not in this download, and kept", "Left out, as they are nobody's"
	const retired = "Moved to .earlier, as their students are now in other groups"
	lists[absent], lists[retired], lists[strays] = outcome.Absent, outcome.Retired, outcome.Unrecognised
	source := map[course.Platform]string{course.Canvas: "Canvas", course.Moodle: "Moodle",
		course.Gradescope: "Gradescope", course.Folders: "plain folders"}[outcome.Platform]
	lines := []string{fmt.Sprintf("Submissions from %s: %d (%d new, %d resubmitted, %d unchanged, %d refused)",
		source, len(outcome.Submissions), counts[course.Added], counts[course.Updated],
		counts[course.Unchanged], counts[course.Refused])}
	for _, heading := range []string{"Resubmitted", "Partners", "Late", "Empty", "Ambiguous",
		"Refused", rivals, "Notes", chosen, absent, retired, strays} {
		if len(lists[heading]) > 0 {
			lines = append(lines, "", heading+":")
		}
		for _, item := range lists[heading] {
			lines = append(lines, "  "+item)
		}
	}
	next := terminal.ShellLine("pigarena", "run", "--field", dir)
	return append(lines, "", "The roster is "+filepath.Join(dir, bots.RosterFile)+". Next: "+next)
}

// Exceptions names the students whose bots cannot play, came late, or may be the wrong one of several.
func Exceptions(out *terminal.Console, class *grading.Class) {
	var late, unfit []string
	for _, s := range class.Students {
		if s.Late {
			late = append(late, s.String())
		}
		if s.Measured == nil {
			unfit = append(unfit, s.String())
		}
		if doubt, exists := s.Source.Doubt(); exists {
			out.Say("Check the grade of %s, whose folder %s", s, doubt.Message)
		}
	}
	if unfit != nil {
		out.Say("Graded 0, as their bots cannot play: %s", strings.Join(unfit, ", "))
	}
	if late != nil {
		out.Say("Late, with no penalty applied: %s", strings.Join(late, ", "))
	}
}

// Gradebook prints a filled gradebook, and says who did not fit it.
func Gradebook(out *terminal.Console, book *course.Gradebook, filling course.Filling, points float64) error {
	for _, list := range []struct {
		heading string
		names   []string
	}{
		{"Graded, but not in the gradebook", filling.NotInGradebook},
		{"In the gradebook with no submission, and left as they were", filling.NoSubmission},
		{"Matched more than once, and left as they were; mend the ids in the roster", filling.Ambiguous},
		{"Excused, and left so", filling.Excused},
		{"Earlier grades that were replaced", filling.Replaced},
	} {
		if len(list.names) > 0 {
			out.Say("%s:", list.heading)
		}
		for _, name := range list.names {
			out.Say("  %s", name)
		}
	}
	if filling.Filled+len(filling.Excused) == 0 {
		return contest.Refuse(contest.Invalid, book.Path, "no student matches a row of %s: "+
			"check that it is this course's, or put the students' ids in the roster", book.Path)
	}
	out.Say("Grades entered in %q, out of %g points: %d", book.Column, points, filling.Filled)
	text := book.String()
	if out.OnTerminal() {
		text = terminal.Text(strings.Split(strings.ReplaceAll(strings.TrimRight(text, "\r\n"), "\r", ""), "\n"), 0)
	}
	_, err := io.WriteString(out, text)
	return err
}
