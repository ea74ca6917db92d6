package host

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
	"github.com/pigarena/pigarena/results"
)

const gradebook = "Student,ID,SIS User ID,Pig (9)\nPoints Possible,,,20\n\"Lovell, Ada\",3,1,\n\"Chen, Bo\",1,2,\n\"Okafor, Cy\",2,3,\n"

func (l *lab) gradeOf(s ledger.Student) float64 {
	return must(l.ledger.Finalist(l.Facts().Done, s.ID)).Grade
}

func TestTheFinalGradesEachStudentAndAnybodyCanVerifyIt(t *testing.T) {
	l := newLab(t, func(c *Config) { c.LatePenalty, c.Rubric.Bonus = 10, 0 })
	check(l.Edit(Form{FinalRules: &RulesChoice{Name: "piglet"}}))
	announced := l.Front()
	l.submit(l.ada, holdsAt(2))
	l.submit(l.cy, "def should_hold(a, b, t, goal): return t >= 5 if goal == 20 else secret_word\n")
	wantRefusal(t, l.RunFinal(), Closed, "after the deadline")
	check(l.CloseNow())
	late := l.submit(l.bo, holdsAt(1))
	check(l.EditStudent(l.ada.ID, StudentEdit{Extension: new("2999-01-01T00:00Z")}))
	l.queue.Forgive(l.ada.Team)
	l.queue.Allow(time.Millisecond)
	l.try(l.ada, holdsAt(1))
	must(l.Submit(l.ada, program(holdsAt(1)))) // in time, but she has no running time left
	class := l.finish(l.RunFinal())
	l.queue.Allow(time.Hour)
	wantText(t, strings.Join(class.Task.Notes, "\n"), "Ada Lovell (1) has an extension")
	wantSame(t, "the finalists", []int64{1, 3}, []int64{must(l.ledger.Finalists(1))[0].Student, must(l.ledger.Finalists(1))[1].Student})
	wantSame(t, "her version", must(l.Desk(l.ada)).Team.Versions[0].ID, must(l.ledger.Finalist(1, l.ada.ID)).Version)
	wantSame(t, "stale", false, class.IsStale)

	check(l.Accept(late, true))
	l.settle()
	wantSame(t, "stale", true, must(l.Class()).IsStale)
	l.finish(l.RunFinal())
	l.finish(l.Grade(&course.File{Content: []byte(gradebook)}, ""))
	full := l.gradeOf(l.ada)
	want := fmt.Sprintf("Student,ID,SIS User ID,Pig (9)\nPoints Possible,,,20\n\"Lovell, Ada\",3,1,%.2f\n\"Chen, Bo\",1,2,%.2f\n\"Okafor, Cy\",2,3,0.00\n", full, full-2)
	wantSame(t, "the gradebook", want, string(must(os.ReadFile(must(l.Download(gradebookFile))))))
	game := must(l.Exhibit(t.Context()))
	if full < 8 || game.Steps[len(game.Steps)-1].Scores[game.Winner] < 10 {
		t.Errorf("her grade is %v, and the exhibition %+v", full, game)
	}

	check(l.ShowFeedback(true))
	hidden := string(must(json.Marshal([]any{l.Front(), must(l.Desk(l.ada)), must(l.Ladder())})))
	for _, secret := range []string{"Piglet", l.Facts().FinalSeed, l.Facts().LadderSeed, "Grade"} {
		if strings.Contains(hidden, secret) {
			t.Errorf("%q is shown before the final is published", secret)
		}
	}
	wantRefusal(t, failure(l.Published(recordFile)), Unknown, "")

	l.finish(l.Publish())
	record := must(contest.Verify(t.Context(), must(l.Published(recordFile)), contest.Check{Commitment: announced.Commitment}))
	rules := string(must(os.ReadFile(must(l.Published(rulesFile)))))
	wantSame(t, "the rules' hash", announced.RulesHash, results.Commitment(rules))
	wantSame(t, "the record's rules", rules, record.Board.Rules.House.Text())
	wantSame(t, "the digest", record.Board.Digest, l.Front().Final.Digest)
	for _, name := range []string{recordFile, reportFile} {
		for _, secret := range []string{"Lovell", "secret_word", l.options.Dir, "team-"} {
			if bytes.Contains(must(os.ReadFile(must(l.Published(name)))), []byte(secret)) {
				t.Errorf("%s has %q", name, secret)
			}
		}
	}
	wantText(t, must(l.Desk(l.cy)).Feedback, "Feedback for Cy Okafor", "secret_word", "The final had rules of its own")
	wantRefusal(t, failure(l.Submit(l.ada, program(holdsAt(5)))), Closed, "over")

	// A backup is the same contest, in another folder.
	var backup bytes.Buffer
	check(l.Backup(t.Context(), &backup))
	before := l.Front().Final
	check(l.Close())
	check(os.RemoveAll(l.options.Dir))
	l.options.Dir = t.TempDir()
	check(os.CopyFS(l.options.Dir, must(zip.NewReader(bytes.NewReader(backup.Bytes()), int64(backup.Len())))))
	l.open()
	l.wantStates(l.ada, "ranked can_play")
	wantSame(t, "the restored final", before, l.Front().Final)
	l.finish(l.Grade(&course.File{Content: []byte(gradebook)}, ""))
	wantSame(t, "her grade again", full, l.gradeOf(l.ada))
}

func TestARestartGoesOnWithTheFinal(t *testing.T) {
	l := newLab(t, nil)
	l.submit(l.ada, holdsAt(5))
	l.submit(l.bo, holdsAt(5))
	wantSame(t, "who plays alike", 2, len(l.finish(l.FindAlike()).Alike.Groups[0].Bots))
	check(l.CloseNow())
	check(l.enterFinalists(t.Context()))
	l.restart()
	digest := l.finish(nil).Final.Digest

	// As after a kill between its last game and the ledger's word of that.
	check(l.changeFacts(func(f *ledger.Facts) { f.Running, f.Done = 1, 0 }))
	l.restart()
	wantSame(t, "the digest", digest, l.finish(nil).Final.Digest)
	if l.gradeOf(l.bo) == 0 || l.Facts().Running != 0 {
		t.Errorf("the grade is %v, and the facts are %+v", l.gradeOf(l.bo), l.Facts())
	}
}

func TestABotThatWasTooSlowForAVerdictIsNotTriedAgainInTheFinal(t *testing.T) {
	l := newLab(t, nil)
	l.submit(l.ada, holdsAt(5))
	l.submit(l.bo, holdsAt(6))
	slow := ledger.Verdict{Terms: l.currentTerms().id,
		Notice: results.Notice{Kind: results.Excluded, Fault: results.OutOfTime, Message: "did not get through", Fix: "hurry"}}
	version := l.submit(l.cy, holdsAt(7))
	check(l.change(func(tx ledger.Change) error { return tx.SaveVerdict(version, slow) }))
	check(l.CloseNow())
	wantSame(t, "the bots that could not play", 1, len(l.finish(l.RunFinal()).Final.Excluded))
	finalist := must(l.ledger.Finalist(1, l.cy.ID))
	wantSame(t, "the grade", 0, finalist.Grade)
	wantText(t, finalist.Feedback, "could not play: it did not get through", "hurry")
	must(contest.Verify(t.Context(), l.finalPath(1, recordFile), contest.Check{}))
}
