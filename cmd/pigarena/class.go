package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/contest"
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
		Flags: []cli.Flag{formatFlag(results.Table, results.JSON),
			cmdline.Text(general, "groups", "take the partners from Canvas's `CSV` of groups", ""),
			cmdline.Text(general, "worksheet", "take who is late from Moodle's grading worksheet, a `CSV`", ""),
			deadlineFlag(), cmdline.Text(general, "config", "read these settings from a TOML `FILE`", "")},
		Action: cmdline.Interruptible(action(importClass)),
	}, {
		Name: "grades", ArgsUsage: "FILE [--gradebook CSV]",
		Usage: "grade a tournament's bots, and fill a gradebook",
		Description: `Grades come from play against fixed house bots; rank is only a bonus. Bots that
have no policy in the record are run again.

Examples:
  # a plain CSV, with a row for each student
  pigarena grades final.db --out grades.csv
  # an exported gradebook, filled in, and pages that the platform hands back
  pigarena grades final.db --gradebook export.csv --feedback pages.zip --out filled.csv`,
		Flags: append(recordedBotFlags(),
			cmdline.Text(general, "gradebook", "fill this exported Canvas or Moodle `CSV`", "write a plain CSV"),
			cmdline.Text(general, "column", "the `HEADING` of the column to fill", "the only one that can be meant"),
			cmdline.Text(general, "points", "a full grade is `N` points", "the gradebook's maximum, or 100"),
			cmdline.Text(general, "roster", "read who is who from `FILE`", "roster.csv in the field"),
			cmdline.Text(general, "feedback",
				"write each student a page in `DIR`, or in a .zip for Canvas or Moodle", ""),
			cmdline.Text(general, "out", "save the CSV in a new `FILE`", "print it"),
			deadlineFlag(), onTimeFlag("give late work no grade"),
			cmdline.Text(general, "late-penalty", "late work loses `PERCENT` of a full grade", "0"),
			cmdline.Text(general, "config", "read the [rubric] and these settings from a TOML `FILE`", "")),
		Action: botAction(grades),
	}}
}

func importClass(o *options) error {
	dir := o.Args().Get(1)
	with := course.Companions{Groups: o.path("groups"), Worksheet: o.path("worksheet"), Deadline: o.deadline()}
	if o.err != nil {
		return o.err
	}
	outcome, err := course.ImportDownload(o.ctx, o.Args().First(), dir, with)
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
	feedback, path := o.path("feedback"), o.typedOut()
	config := grading.Config{Setup: o.setup(), Rubric: o.rubric(r.Facts.Settings), Roster: o.path("roster"),
		Coach: feedback != "", Deadline: o.deadline(), OnTimeOnly: o.Bool("on-time-only")}
	config.Gradebook, config.Points = o.gradebook()
	parse(o, "late-penalty", &config.LatePenalty, percentage)
	info, err := os.Stat(feedback)
	isZip := strings.EqualFold(filepath.Ext(feedback), ".zip") && (err != nil || !info.IsDir())
	if o.fail(checkNewFile(path)); isZip {
		o.fail(checkNewFile(feedback))
	}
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
	book, filling := config.Gradebook, course.Filling{}
	if book != nil {
		filling = class.Fill(book)
	}
	if isZip && (book == nil || filling.Filled > 0) {
		err = zipFeedback(o, class, feedback)
	} else if feedback != "" && !isZip {
		err = writeFeedback(o, class, feedback)
	}
	var result bytes.Buffer
	if err == nil && book == nil {
		err = class.WriteCSV(&result)
	} else if err == nil {
		if err = present.Filling(o.out, book, filling, config.Points); err == nil && feedback != "" {
			present.Summaries(o.out, class)
		}
		result.WriteString(present.Gradebook(book, path == "" && o.out.OnTerminal()))
	}
	if err != nil {
		return err
	} else if path == "" {
		_, err = result.WriteTo(o.out)
		return err
	}
	return o.save(path, result.Bytes())
}

func writeFeedback(o *options, class *grading.Class, folder string) error {
	replaced, err := class.WriteFeedback(folder)
	if replaced != nil {
		o.out.Say("Earlier pages that were replaced: %s", contest.ListNames(replaced))
	}
	if err == nil {
		o.out.Say("Pages of feedback written in %s: %d", folder, len(class.Students))
	}
	return err
}

func zipFeedback(o *options, class *grading.Class, path string) error {
	bundle, err := class.ZipFeedback()
	if err == nil {
		err = createFile(path, bundle.Zip, 0o640, chooseAnother)
	}
	if err == nil {
		present.Bundle(o.out, bundle, path)
	}
	return err
}

func deadlineFlag() cli.Flag {
	return cmdline.Text(general, "deadline", "work that Gradescope took in after `TIME` is late", "")
}

func onTimeFlag(usage string) cli.Flag { return cmdline.Switch(general, "on-time-only", usage) }

func (o *options) deadline() (deadline time.Time) {
	parse(o, "deadline", &deadline, course.ParseTime)
	return deadline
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
