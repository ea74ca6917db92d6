package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/results"
)

func importCommand(out *terminal.Console) *cli.Command {
	return &cli.Command{
		Name:      "import",
		Usage:     "turn a course platform's download into a field of bots",
		ArgsUsage: "ARCHIVE DIR",
		Description: `ARCHIVE is a Canvas, Moodle or Gradescope download, zipped or unpacked, or a
folder of repositories. Import again to take in resubmissions.

Examples:
  pigarena import submissions.zip class
  pigarena run --field class`,
		Flags:  []cli.Flag{formatFlag(results.Table, results.JSON)},
		Action: cmdline.Interruptible(action(out, importClass)),
	}
}

func importClass(o *options, out *terminal.Console) error {
	format, archive, dir := o.format(), o.Args().Get(0), o.Args().Get(1)
	if o.err != nil {
		return o.err
	}
	outcome, err := course.ImportDownload(o.Context.Context, archive, dir)
	switch {
	case errors.Is(err, course.ErrBadInput):
		return cmdline.Usage(err)
	case err != nil:
		return err
	case format == results.JSON:
		return results.WriteJSON(out, outcome)
	default:
		return out.Print(describeImport(outcome, dir)...)
	}
}

func describeImport(outcome *course.Import, dir string) []string {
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
	const absent, retired, strays = "Not in this download, and kept", "Moved to .earlier, as their students are now in other groups", "Left out, as they are nobody's"
	lists[absent], lists[retired], lists[strays] = outcome.Absent, outcome.Retired, outcome.Unrecognised
	source := map[course.Platform]string{course.Canvas: "Canvas", course.Moodle: "Moodle", course.Gradescope: "Gradescope", course.Folders: "plain folders"}[outcome.Platform]
	lines := []string{fmt.Sprintf("Submissions from %s: %d (%d new, %d resubmitted, %d unchanged, %d refused)",
		source, len(outcome.Submissions), counts[course.Added], counts[course.Updated], counts[course.Unchanged], counts[course.Refused])}
	for _, heading := range []string{"Resubmitted", "Partners", "Late", "Empty", "Ambiguous", "Refused", "Notes", absent, retired, strays} {
		if len(lists[heading]) > 0 {
			lines = append(lines, "", heading+":")
		}
		for _, item := range lists[heading] {
			lines = append(lines, "  "+item)
		}
	}
	return append(lines, "", "The roster is "+filepath.Join(dir, bots.RosterFile)+". Next: "+shellLine("pigarena", "run", "--field", dir))
}
