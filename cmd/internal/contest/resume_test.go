package contest_test

import (
	"os"
	"testing"

	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// broken leaves t.db stopped at one of the starts of the puppet "pup", and returns an unbroken run's leaderboard.
func (l *lab) broken(start int, others ...string) *results.Leaderboard {
	l.Helper()
	c := l.config("t.db", append(others, "random", l.puppet("pup", protocol.Interleaved, "coin()"))...)
	c.Settings.Scoring = results.Adjusted
	l.interrupt(c, "pup", start)
	counted := l.read("pup.py.starts")
	defer l.write("pup.py.starts", counted)
	c.Out, c.NoRecord = "", true
	return l.run(c)
}

// resumesTo finishes t.db, which must then be the unbroken run in every way of reading it.
func (l *lab) resumesTo(unbroken *results.Leaderboard, setup contest.Setup) {
	l.Helper()
	l.wantEqual(unbroken, l.board(l.resume(setup)))
	l.wantEqual(unbroken, l.verified("t.db", contest.Check{}).Board)
	r := must(contest.OpenRecord(l.path("t.db")))
	defer r.Close()
	l.wantEqual(unbroken, r.Board)
}

func TestResumePlaysOnlyWhatIsMissing(t *testing.T) {
	for moment, start := range map[string]int{"in admission": 1, "between two legs": 3, "between two rounds": 4} {
		t.Run(moment, func(t *testing.T) {
			l := newLab(t)
			l.resumesTo(l.broken(start), l.setup())
			if got := l.starts("pup"); got != 6 {
				t.Errorf("the bot was started %d times, want the 5 of an unbroken run and the one that was cut short", got)
			}
		})
	}
}

func TestResumeRefusesAChangedBotByName(t *testing.T) {
	l := newLab(t)
	unbroken, original := l.broken(3), l.read("pup.py")
	l.write("pup.py", original+"\n")
	_, err := l.resume(l.setup())
	l.wantRefusal(err, contest.CannotResume, "the bot pup has changed")
	if len(l.plan.Bots) != 2 || l.plan.Bots[0].Name != "pup" || l.plan.Bots[0].Command == "" {
		t.Errorf("the plan is %+v", l.plan)
	}
	l.write("pup.py", original)
	_, err = l.resume(l.setup("pup=hold:20"))
	l.wantRefusal(err, contest.CannotResume, "the bot pup has changed")
	_, err = l.resume(l.setup("stranger=hold:20"))
	l.wantRefusal(err, contest.Invalid, `no bot "stranger"`)
	if got := l.starts("pup"); got != 3 {
		t.Errorf("a refused resume started the bot %d times", got-3)
	}
	l.resumesTo(unbroken, l.setup())
}

func TestResumeFindsABotFileThatHasMoved(t *testing.T) {
	l := newLab(t)
	source := l.bot(protocol.Pure, "t > 6")
	l.write("class/ada.py", source)
	unbroken := l.broken(3, "class/ada.py")

	l.write("class/ada.py", source+"# changed\n")
	_, err := l.resume(l.setup())
	l.wantRefusal(err, contest.CannotResume, "the bot ada has changed")
	check(os.RemoveAll(l.path("class")))
	_, err = l.resume(l.setup())
	l.wantRefusal(err, contest.CannotResume, "cannot resume: the bot ada ")
	l.write("moved/ada.py", source)
	l.resumesTo(unbroken, contest.Setup{Fields: []string{l.path("moved")}})
}
