package host

import (
	"os"
	"strings"
	"testing"

	"github.com/dustin/go-humanize"

	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
)

func (l *lab) feedbackOf(s ledger.Student) string {
	return must(l.ledger.Finalist(l.Facts().Done, s.ID)).Feedback
}

func wantNoText(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			t.Errorf("%q stands in:\n%s", phrase, text)
		}
	}
}

func TestFeedbackSaysWhichVersionWasGradedAndWhyNoNewerOne(t *testing.T) {
	l := newLab(t, nil)
	check(l.Rename(l.ada, "Boar Hunters"))
	l.submit(l.ada, holdsAt(5))
	l.submit(l.ada, "older_mistake\n")
	l.submit(l.ada, broken)
	l.submit(l.bo, holdsAt(6))
	l.submit(l.cy, "cys_mistake\n")
	check(l.CloseNow())
	late := l.submit(l.ada, holdsAt(7))
	l.finish(l.RunFinal())

	wantText(t, l.feedbackOf(l.ada), "Version 1 was graded.", "As Boar Hunters ("+l.pseudonym(l.ada.Team)+" in the record), your bot came",
		"Version 4 came after the deadline, and was not accepted for this final.", "Version 3 could not play: it ", "secret_word")
	wantNoText(t, l.feedbackOf(l.ada), "Version 2", "older_mistake", "cys_mistake", l.options.Dir, "pigarena check")
	wantText(t, l.feedbackOf(l.bo), "Version 1 was graded.", "As "+l.pseudonym(l.bo.Team)+", your bot came")
	wantText(t, l.feedbackOf(l.cy), "Version 1 was graded.", "Your bot could not play", "cys_mistake")
	wantNoText(t, l.feedbackOf(l.bo)+l.feedbackOf(l.cy), "secret_word", "Boar", "pigarena check")
	for row := range strings.Lines(string(must(os.ReadFile(must(l.Download(gradesFile)))))) {
		wantSame(t, "the note in "+row, strings.HasPrefix(row, "Ada"), strings.Contains(row, "an earlier version was graded"))
	}

	// Only another final changes who played with what.
	before := l.feedbackOf(l.ada) + l.feedbackOf(l.bo)
	check(l.Accept(late, true))
	check(l.EditStudent(l.ada.ID, StudentEdit{Partner: &l.bo.ID}))
	l.finish(l.Grade(nil, ""))
	wantSame(t, "the feedback", before, l.feedbackOf(l.ada)+l.feedbackOf(l.bo))
	l.finish(l.Publish())
	for _, s := range []ledger.Student{l.student(l.ada.ID), l.bo} {
		wantText(t, l.feedbackOf(s), "your bot came "+humanize.Ordinal(must(l.Desk(s)).FinalPlace))
	}
}

func TestPartnersWhoPartAfterTheFinalKeepItsGradeAndSeeNoLaterWork(t *testing.T) {
	l := newLab(t, func(c *Config) { c.LatePenalty = 10 })
	check(l.EditStudent(l.bo.ID, StudentEdit{Partner: &l.ada.ID, Extension: new("2999-01-01T00:00Z")}))
	l.submit(l.cy, holdsAt(6))
	check(l.CloseNow())
	l.submit(l.ada, holdsAt(5))
	l.submit(l.ada, "shared_mistake\n")
	l.finish(l.RunFinal())
	wantText(t, l.feedbackOf(l.bo), "Version 1 was graded.", "shared_mistake")
	wantNoText(t, l.feedbackOf(l.ada), "Late")
	before := l.feedbackOf(l.ada) + l.feedbackOf(l.bo)

	check(l.EditStudent(l.bo.ID, StudentEdit{Partner: new(int64(0))}))
	check(l.Accept(l.submit(l.ada, broken), true))
	l.finish(l.Grade(nil, ""))
	wantSame(t, "the feedback", before, l.feedbackOf(l.ada)+l.feedbackOf(l.bo))
	wantSame(t, "the partners' grades", l.gradeOf(l.bo), l.gradeOf(l.ada))
}

func TestAFinalIsGradedOnlyUnderItsOwnRules(t *testing.T) {
	l := newLab(t, nil)
	l.submit(l.ada, holdsAt(5))
	l.submit(l.bo, holdsAt(6))
	check(l.CloseNow())
	l.finish(l.RunFinal())
	before := l.feedbackOf(l.ada)

	l.set("target", "25")
	check(l.Grade(nil, ""))
	l.until("grading", func() bool { return !must(l.Class()).Task.IsRunning })
	wantText(t, must(l.Class()).Task.Error, "have changed since this final began")
	wantSame(t, "the feedback", before, l.feedbackOf(l.ada))

	l.set("target", "20")
	const worksheet = "Identifier,Full name,ID number,Grade,Maximum grade,Feedback comments\n" +
		"Participant 71,Ada Lovell,1,,100,See me.\nParticipant 72,Bo Chen,2,,100,\n"
	notes := l.finish(l.Grade(&course.File{Content: []byte(worksheet)}, "")).Task.Notes
	wantSame(t, "the feedback", before, l.feedbackOf(l.ada))
	wantText(t, strings.Join(notes, "\n"), "they have a comment already: Ada Lovell (71)\n")
}
