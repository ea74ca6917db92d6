package present

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
)

// Import words what was imported into a folder.
func Import(outcome *course.Import, dir string) []string {
	const rivals, chosen = "More than one bot", "The file that plays, of several"
	const broken = "Resubmitted with nothing that can play; run --keep-playable takes the last version that could"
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
			lists["Late"] = append(lists["Late"], strings.TrimSuffix(who+": "+s.Delay, ": "))
		}
		if s.Broken {
			lists[broken] = append(lists[broken], who)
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
		"Refused", broken, rivals, "Notes", chosen, absent, retired, strays} {
		if len(lists[heading]) > 0 {
			lines = append(lines, "", heading+":")
		}
		for _, item := range lists[heading] {
			lines = append(lines, "  "+item)
		}
	}
	if outcome.Ungrouped != nil {
		lines = append(lines, "", outcome.Ungrouped[0]+" is no group's. "+course.AboutDefaultGroup+".")
	}
	if outcome.Anonymous {
		lines = append(lines, "", "This download cannot fill a gradebook. "+course.AboutAnonymousIDs+".")
	}
	if outcome.Warning != "" {
		lines = append(lines, "", "Check the names: "+outcome.Warning+".")
	}
	next := terminal.ShellLine("pigarena", "run", "--field", dir)
	return append(lines, "", "The roster is "+filepath.Join(dir, bots.RosterFile)+". Next: "+next)
}

// Problems lists what went wrong for whom in a class's tournament, for the organiser alone.
func Problems(out *terminal.Console, problems []contest.Problem) {
	rows := [][]string{{"  Student", "Problem", "Fix"}}
	for _, p := range problems {
		problem, fix := p.Brief(), p.Fix
		if fix == "" || p.Kind == contest.Broken {
			fix = strings.TrimPrefix(fix+`; "pigarena check" shows more`, "; ")
		}
		if p.Setting != "" {
			fix += " (--" + p.Setting + ")"
		}
		switch {
		case p.Kind == contest.Broken:
			problem = "plays an earlier version, as the resubmission " + problem
		case p.Resubmitted:
			problem = "was resubmitted, and " + problem
			fix += "; --keep-playable takes the last version that could play"
		}
		rows = append(rows, []string{"  " + strings.Join(p.Students, ", "), problem, fix})
	}
	if len(problems) > 0 {
		out.Say("Problems, for you alone:")
		out.TellColumns(rows, "lll")
	}
}
