package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/grading"
	"github.com/pigarena/pigarena/cmd/internal/present"
	"github.com/pigarena/pigarena/cmd/internal/sheet"
	"github.com/pigarena/pigarena/results"
)

// classCommands take in a class, and grade it.
func classCommands() []*cli.Command {
	return []*cli.Command{{
		Name: "import", ArgsUsage: "ARCHIVE DIR",
		Usage: "turn a course platform's download into a field of bots",
		Description: `ARCHIVE is a Canvas, Moodle or Gradescope download, zipped or unpacked, or a
folder of repositories. Import again to take in resubmissions.

Examples:
  pigarena import submissions.zip class
  pigarena run --field class`,
		Flags:  []cli.Flag{formatFlag(results.Table, results.JSON)},
		Action: cmdline.Interruptible(action(importClass)),
	}, {
		Name: "grades", ArgsUsage: "FILE [--gradebook CSV]",
		Usage: "grade a tournament's bots, and fill a gradebook",
		Description: `Grades come from play against fixed house bots; rank is only a bonus. The result
goes to stdout. Bots that have no policy in the record are run again.

Examples:
  # a plain CSV, with a row for each student
  pigarena grades final.db > grades.csv
  # an exported gradebook, filled in, and a page for each student
  pigarena grades final.db --gradebook export.csv --column "Pig bot" --feedback pages > filled.csv`,
		Flags: append(recordedBotFlags(),
			cmdline.Text(general, "gradebook", "fill this exported Canvas or Moodle `CSV`", "write a plain CSV"),
			cmdline.Text(general, "column", "the `HEADING` of the column to fill", "the only one that can be meant"),
			cmdline.Text(general, "points", "a full grade is `N` points", "the gradebook's maximum, or 100"),
			cmdline.Text(general, "roster", "read who is who from `FILE`", "roster.csv in the field"),
			cmdline.Text(general, "feedback", "write each student a page in `DIR`", ""),
			cmdline.Text(general, "config", "read the [rubric] and these settings from a TOML `FILE`", "")),
		Action: botAction(grades),
	}}
}

func importClass(o *options) error {
	dir := o.Args().Get(1)
	outcome, err := course.ImportDownload(o.ctx, o.Args().First(), dir)
	if errors.Is(err, course.ErrBadInput) {
		return cmdline.Usage(err)
	} else if err != nil {
		return err
	}
	return printAs(o, outcome, present.Import(outcome, dir))
}

func grades(o *options) error {
	r, err := o.record()
	if err != nil {
		return err
	}
	book, points := o.gradebook()
	feedback := o.path("feedback")
	config := grading.Config{Setup: o.setup(), Rubric: o.rubric(r.Facts.Settings), Points: points,
		Roster: o.path("roster"), Coach: feedback != ""}
	if o.err != nil {
		return o.err
	}
	class, err := grading.Grade(o.ctx, r, config)
	if err != nil {
		return err
	}
	present.Exceptions(o.out, class)
	if err := present.Likenesses(o.ctx, o.out, class.Contestants, config.Workers); err != nil {
		return err
	}
	if feedback != "" {
		if err := class.WriteFeedback(feedback); err != nil {
			return err
		}
		o.out.Say("Pages of feedback written in %s: %d", feedback, len(class.Students))
	}
	if book == nil {
		return class.WriteCSV(o.out)
	}
	return present.Gradebook(o.out, book, class.Fill(book), points)
}

// gradebook returns nil if none was given.
func (o *options) gradebook() (book *course.Gradebook, points float64) {
	points = 100
	if path := o.path("gradebook"); path != "" {
		var err error
		book, err = course.ReadGradebook(path, o.String("column"))
		if unclear, ok := errors.AsType[*course.ColumnError](err); ok {
			err = fmt.Errorf("%s: give --column, one of %s", unclear.Problem, unclear.Choices)
		}
		o.fail(err)
		if err == nil && book.Points != "" && !o.IsSet("points") {
			var ok bool
			if points, ok = sheet.Number(book.Points); !ok || points <= 0 {
				o.fail(fmt.Errorf("%s gives the maximum of %q as %q: say what a full grade is with --points",
					path, book.Column, book.Points))
			}
		}
	} else if o.wasTyped("column") {
		o.fail(errors.New("--column needs a --gradebook"))
	}
	parse(o, "points", &points, fullGrade)
	return book, points
}
