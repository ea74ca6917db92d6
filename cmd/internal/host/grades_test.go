package host

import (
	"os"
	"strings"
	"testing"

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
		"Version 4 came after the deadline, and was not accepted.", "Version 3 could not play: it ", "secret_word")
	wantNoText(t, l.feedbackOf(l.ada), "Version 2", "older_mistake", "cys_mistake", l.options.Dir, "pigarena check")
	wantText(t, l.feedbackOf(l.bo), "Version 1 was graded.", "As "+l.pseudonym(l.bo.Team)+", your bot came")
	wantText(t, l.feedbackOf(l.cy), "Version 1 was graded.", "Your bot could not play", "cys_mistake")
	wantNoText(t, l.feedbackOf(l.bo)+l.feedbackOf(l.cy), "secret_word", "Boar", "pigarena check")
	for row := range strings.Lines(string(must(os.ReadFile(must(l.Download(gradesFile)))))) {
		wantSame(t, "the note in "+row, strings.HasPrefix(row, "Ada"), strings.Contains(row, "an earlier version was graded"))
	}

	check(l.Accept(late, true))
	l.finish(l.Grade(nil, ""))
	wantText(t, l.feedbackOf(l.ada), "Version 1 was graded.", "Version 4 did not count yet when this final was run.")
}

func TestFeedbackKeepsATeamsLaterWorkFromAPartnerWhoHasLeft(t *testing.T) {
	l := newLab(t, nil)
	check(l.EditStudent(l.bo.ID, StudentEdit{Partner: &l.ada.ID}))
	l.submit(l.ada, holdsAt(5))
	l.submit(l.cy, holdsAt(6))
	check(l.CloseNow())
	l.finish(l.RunFinal())
	wantText(t, l.feedbackOf(l.bo), "Version 1 was graded.")

	check(l.EditStudent(l.bo.ID, StudentEdit{Partner: new(int64(0))}))
	check(l.Accept(l.submit(l.ada, broken), true))
	l.finish(l.Grade(nil, ""))
	wantText(t, l.feedbackOf(l.bo), "your bot came")
	wantNoText(t, l.feedbackOf(l.bo), "secret_word", "Version")
}
