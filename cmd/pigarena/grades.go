package main

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/rubric"
	"github.com/pigarena/pigarena/cmd/internal/sheet"
	"github.com/pigarena/pigarena/results"
)

func gradesFlags() []cli.Flag {
	return append(recordedBotFlags(),
		textFlag(general, "gradebook", "fill this exported Canvas or Moodle `CSV`", "write a plain CSV"),
		textFlag(general, "column", "the `HEADING` of the column to fill", "the only one that can be meant"),
		textFlag(general, "points", "a full grade is `N` points", "the gradebook's maximum, or 100"),
		textFlag(general, "roster", "read who is who from `FILE`", "roster.csv in the field"),
		textFlag(general, "feedback", "write each student a page in `DIR`", ""),
		textFlag(general, "config", "read the [rubric] and these settings from a TOML `FILE`", ""),
	)
}

func gradesCommand(out *console) *cli.Command {
	return &cli.Command{
		Name:      "grades",
		Usage:     "grade a tournament's bots, and fill a gradebook",
		UsageText: "pigarena grades FILE [--gradebook CSV]",
		Description: `Grades come from play against fixed house bots; rank is only a bonus. The result
goes to stdout. Bots that have no table in the record are run again.

Example:
  pigarena grades final.db --gradebook export.csv --column "Pig bot" --feedback pages > filled.csv`,
		Flags:  gradesFlags(),
		Action: interruptible(func(c *cli.Context) error { return grades(newOptions(c), out) }),
	}
}

func grades(o *options, out *console) error {
	args, err := arguments(o.Context, "FILE")
	if err != nil || o.err != nil {
		return cmp.Or(err, o.err)
	}
	r, err := openRecord(args[0])
	if err != nil {
		return err
	}
	defer r.close()
	if r.Header().Digest == "" {
		return usagef("%s is unfinished: finish it first, with %s", args[0], shellLine("pigarena", "resume", args[0]))
	}
	t, err := o.stored(args[0], r)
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
		return c.writeCSV(out.stdout)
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

func (c *class) fill(out *console, book *course.Gradebook) error {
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
			out.say("%s:", list.heading)
		}
		for _, name := range list.names {
			out.say("  %s", name)
		}
	}
	if filling.Filled+len(filling.Excused) == 0 {
		return usagef("no student matches a row of %s: check that it is this course's, or put the students' ids in the roster", book.Path)
	}
	out.say("Grades entered in %q, out of %g points: %d", book.Column, c.points, filling.Filled)
	text := book.String()
	if out.onTerminal {
		return out.print(strings.Split(strings.ReplaceAll(strings.TrimRight(text, "\r\n"), "\r", ""), "\n")...)
	}
	_, err := io.WriteString(out.stdout, text)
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
