package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/rubric"
	"github.com/pigarena/pigarena/cmd/internal/sheet"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/results"
)

func gradesFlags() []cli.Flag {
	return append(recordedBotFlags(),
		cmdline.Text(general, "gradebook", "fill this exported Canvas or Moodle `CSV`", "write a plain CSV"),
		cmdline.Text(general, "column", "the `HEADING` of the column to fill", "the only one that can be meant"),
		cmdline.Text(general, "points", "a full grade is `N` points", "the gradebook's maximum, or 100"),
		cmdline.Text(general, "roster", "read who is who from `FILE`", "roster.csv in the field"),
		cmdline.Text(general, "feedback", "write each student a page in `DIR`", ""),
		cmdline.Text(general, "config", "read the [rubric] and these settings from a TOML `FILE`", ""),
	)
}

func gradesCommand(out *terminal.Console) *cli.Command {
	return &cli.Command{
		Name:      "grades",
		Usage:     "grade a tournament's bots, and fill a gradebook",
		ArgsUsage: "FILE [--gradebook CSV]",
		Description: `Grades come from play against fixed house bots; rank is only a bonus. The result
goes to stdout. Bots that have no table in the record are run again.

Examples:
  # a plain CSV, with a row for each student
  pigarena grades final.db > grades.csv
  # an exported gradebook, filled in, and a page for each student
  pigarena grades final.db --gradebook export.csv --column "Pig bot" --feedback pages > filled.csv`,
		Flags:  gradesFlags(),
		Action: cmdline.Interruptible(action(out, grades)),
	}
}

func grades(o *options, out *terminal.Console) error {
	r, err := o.record()
	if err != nil {
		return err
	}
	defer r.close()
	if r.Header().Digest == "" {
		return cmdline.Usagef("%s is unfinished: finish it first, with %s", r.path, shellLine("pigarena", "resume", r.path))
	}
	t, err := o.stored(r)
	if err != nil {
		return err
	}
	book, points := o.gradebook()
	c := &class{stored: t, board: r.board, rubric: o.rubric(r.facts.Settings.Rules), points: points, feedback: o.path("feedback")}
	if o.err != nil {
		return o.err
	}
	if err := c.enrol(o, out); err != nil {
		return err
	}
	if err := c.grade(o, out); err != nil {
		return err
	}
	if c.feedback != "" {
		if err := c.writeFeedback(out, r); err != nil {
			return err
		}
	}
	if book == nil {
		return c.writeCSV(out)
	}
	return c.fill(out, book)
}

// gradebook returns nil if none was given.
func (o *options) gradebook() (book *course.Gradebook, points float64) {
	points = 100
	if path := o.path("gradebook"); path != "" {
		var err error
		book, err = course.ReadGradebook(path, o.String("column"))
		o.fail(err)
		if err == nil && book.Points != "" && !o.IsSet("points") {
			var ok bool
			if points, ok = sheet.Number(book.Points); !ok || points <= 0 {
				o.fail(fmt.Errorf("%s gives the maximum of %q as %q: say what a full grade is with --points", path, book.Column, book.Points))
			}
		}
	} else if o.wasTyped("column") {
		o.fail(errors.New("--column needs a --gradebook"))
	}
	parse(o, "points", &points, fullGrade)
	return book, points
}

func (c *class) fill(out *terminal.Console, book *course.Gradebook) error {
	var all []course.Grade
	for _, p := range c.pupils {
		all = append(all, course.Grade{Student: p.Student, Points: rubric.Grade(p.marks, c.points)})
	}
	filling := book.Fill(all)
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
		return cmdline.Usagef("no student matches a row of %s: check that it is this course's, or put the students' ids in the roster", book.Path)
	}
	out.Say("Grades entered in %q, out of %g points: %d", book.Column, c.points, filling.Filled)
	text := book.String()
	if out.OnTerminal() {
		text = terminal.Text(strings.Split(strings.ReplaceAll(strings.TrimRight(text, "\r\n"), "\r", ""), "\n"), 0)
	}
	_, err := io.WriteString(out, text)
	return err
}

func (c *class) writeCSV(w io.Writer) error {
	number := func(x float64) string { return strconv.FormatFloat(x, 'f', 2, 64) }
	rows := [][]string{{"name", "id", "email", "bot", "grade", "out_of", "late", "place", "note"}}
	for _, opponent := range c.rubric.Opponents {
		rows[0] = append(rows[0], "percent_against_"+opponent.Bot)
	}
	if c.key != nil {
		rows[0] = append(rows[0], "pseudonym")
	}
	for _, p := range c.pupils {
		row := []string{p.Name, p.ID, p.Email, p.Bot, number(rubric.Grade(p.marks, c.points)), number(c.points), map[bool]string{true: "late"}[p.Late], "", ""}
		if p.measured == nil {
			row[8] = "cannot play"
			row = append(row, make([]string, len(c.rubric.Opponents))...)
		} else {
			row[7] = strconv.Itoa(p.place)
		}
		for _, result := range p.measured {
			row = append(row, number(100*result.WinRate))
		}
		if c.key != nil {
			row = append(row, p.entry.Name)
		}
		for i := range row {
			row[i] = results.SpreadsheetText(row[i])
		}
		rows = append(rows, row)
	}
	return csv.NewWriter(w).WriteAll(rows)
}
