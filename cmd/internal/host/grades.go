package host

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/grading"
	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
	"github.com/pigarena/pigarena/cmd/internal/sheet"
)

// What grading leaves in a final's folder.
const (
	gradesFile    = "grades.csv"
	gradebookFile = "gradebook.csv"
	feedbackFile  = "feedback.zip"
)

// Grade starts a task that grades the latest final again. A gradebook, which may be nil, is filled in its column.
func (c *Contest) Grade(gradebook *course.File, column string) error {
	result, err := c.latestFinal()
	var book *course.Gradebook
	if err == nil && gradebook != nil {
		err = c.withUpload(*gradebook, func(path string) (err error) {
			book, err = course.ReadGradebook(path, column)
			return contest.AsInvalid(err)
		})
	}
	if err != nil {
		return err
	}
	return c.startTask(GradesTask, func(ctx context.Context) error { return c.grade(ctx, result.number, book) })
}

func (c *Contest) grade(ctx context.Context, final int, book *course.Gradebook) error {
	t := c.currentTerms()
	setup, cleanUp := c.finalSetup(final)
	defer cleanUp()
	setup.Hub = nil
	setup.OnProgress = func(p arena.Progress) {
		if p.Stage != grading.Stage { // building the bots again would look as if the final had started over
			p = arena.Progress{Stage: grading.Stage}
		}
		c.progress(p)
	}
	config := grading.Config{Setup: setup, Rubric: t.Rubric, Points: t.Points, LatePenalty: t.LatePenalty, Coach: true,
		Gradebook: book, HasOtherRules: t.FinalRules != nil}
	if book != nil && book.Points != "" && t.Written["points"] == "" {
		var isNumber bool
		if config.Points, isNumber = sheet.Number(book.Points); !isNumber || config.Points <= 0 {
			return fmt.Errorf("the gradebook gives its maximum as %q: set the points of a full grade", book.Points)
		}
	}
	finalists, roster, err := c.layOut(final)
	if err == nil {
		config.Entrances, err = c.entrances(finalists)
	}
	if err != nil {
		return err
	}
	record, err := contest.OpenRecord(c.finalPath(final, recordFile))
	if err != nil {
		return err
	}
	defer record.Close()
	played := record.Facts.Settings
	if !played.Rules.Equal(t.final.Rules) || played.Edition.Method() != t.final.Edition.Method() {
		return errors.New("the rules or the edition have changed since this final began, and the rubric goes by " +
			"them: put them back, or run the final again")
	}
	class, err := grading.Grade(ctx, record, config)
	if err != nil {
		return err
	}
	_ = os.Remove(c.finalPath(final, gradebookFile)) // it would have the earlier grades
	if book != nil {
		err = c.fill(final, class, book)
	}
	for i := 0; err == nil && i < len(finalists); i++ {
		isIt := func(s grading.Student) bool {
			return s.Bot == roster[i].Bot && s.Name == roster[i].Name && s.ID == roster[i].ID
		}
		if n := slices.IndexFunc(class.Students, isIt); n >= 0 {
			finalists[i].Grade = class.Students[n].Grade
			finalists[i].Feedback, err = class.Feedback(class.Students[n])
		}
	}
	if err != nil {
		return err
	}
	return cmp.Or(c.saveGrades(final, class),
		c.change(func(tx ledger.Change) error { return tx.SaveFinalists(final, finalists) }))
}

func (c *Contest) entrances(finalists []ledger.Finalist) (map[string]grading.Entrance, error) {
	names, err := c.teamNames()
	entrances := map[string]grading.Entrance{}
	for _, f := range finalists {
		entrances[folderOf(f.Team)] = grading.Entrance{Team: names[c.pseudonym(f.Team)], Version: f.Entrance.Number,
			PassedOver: f.Entrance.PassedOver}
	}
	return entrances, err
}

func (c *Contest) saveGrades(final int, class *grading.Class) error {
	bundle, err := class.ZipFeedback()
	if err == nil && bundle.LeftOut != nil { // a platform takes a page only for work that was handed in there
		bundle, err = class.ZipPages()
	}
	var table bytes.Buffer
	if err := cmp.Or(err, class.WriteCSV(&table)); err != nil {
		return err
	}
	return cmp.Or(writeFile(c.finalPath(final, gradesFile), table.Bytes()),
		writeFile(c.finalPath(final, feedbackFile), bundle.Zip))
}

func (c *Contest) fill(final int, class *grading.Class, book *course.Gradebook) error {
	f := class.Fill(book)
	_, commented := class.Summarise()
	for _, list := range []struct {
		heading string
		names   []string
	}{
		{"Graded, but not entered; check their ids",
			slices.Concat(f.NotInGradebook, f.Misnamed, f.Unclear, f.Anonymous)},
		{"In the gradebook but not in this final, and left as they were", slices.Concat(f.NoSubmission, f.Ungrouped)},
		{"Matched more than once, and left as they were", f.Ambiguous},
		{"Excused, and left so", f.Excused},
		{"Earlier grades that were replaced", f.Replaced},
		{"Above the worksheet's maximum, so Moodle will skip them", f.AboveMaximum},
		{"Locked or overridden in Moodle's gradebook, so it will skip them", f.Locked},
		{"No summary was entered, as they have a comment already", commented},
	} {
		if len(list.names) > 0 {
			c.note("%s: %s", list.heading, strings.Join(list.names, "; "))
		}
	}
	if f.Filled+len(f.Excused) == 0 {
		return errors.New("no student matches a row of that gradebook: check that it is this course's, and their ids")
	}
	c.note("Grades entered in %q: %d", book.Column, f.Filled)
	return writeFile(c.finalPath(final, gradebookFile), []byte(book.String()))
}

// ShowFeedback lets each student read their grade and their page of the published final, or ends that.
func (c *Contest) ShowFeedback(isShown bool) error {
	return c.changeFacts(func(f *ledger.Facts) { f.ShowsFeedback = isShown })
}

func (c *Contest) downloads(final int) []string {
	return slices.DeleteFunc([]string{gradebookFile, gradesFile, feedbackFile, recordFile}, func(name string) bool {
		_, err := os.Stat(c.finalPath(final, name))
		return err != nil
	})
}

// Download returns the path of one of the latest final's files, for the instructor.
func (c *Contest) Download(name string) (string, error) {
	if final := c.Facts().Done; slices.Contains(c.downloads(final), name) {
		return c.finalPath(final, name), nil
	}
	return "", ErrUnknown
}
