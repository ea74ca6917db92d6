package grading_test

import (
	"strings"
	"testing"

	"github.com/pigarena/pigarena/results"
)

func function(condition string) string {
	return "import random\ndef should_hold(my_score, turn_total, rolls):\n    return " + condition + "\n"
}

func TestFunctionsEarnTheSameHoweverTheyWereScored(t *testing.T) {
	s := newSchool(t, "python3")
	s.write("class/ann.py", function("rolls >= 3"))
	s.write("class/bob.py", function("turn_total >= 9 + 0 / (my_score - 11)"))
	s.write("class/cy.py", function("turn_total >= random.randint(5, 12)"))
	s.play("played.db")
	s.contest.Settings.Scoring = results.Exact
	s.play("exact.db")
	_, played := s.grade("played.db")
	_, exact := s.grade("exact.db")
	for name, isSampled := range map[string]bool{"ann": false, "bob": false, "cy": true} {
		got, want := played[name].Measured[0], exact[name].Measured[0]
		if got.WinRate != want.WinRate || got.Games != 0 || got.Sampled != isSampled || got.Exact == isSampled {
			t.Errorf("%s is measured as %+v after games, and as %+v after an exact run", name, got, want)
		}
	}
}

func TestAGradeSaysWhichFileItIsFor(t *testing.T) {
	for name, isAnonymous := range map[string]bool{"named": false, "anonymous": true} {
		t.Run(name, func(t *testing.T) {
			s := newSchool(t, "python3")
			s.contest.Anonymous = isAnonymous
			s.write("class/ann/bot.py", function("turn_total >= 4"))
			s.write("class/ann/better.py", function("turn_total >= 10"))
			s.write("class/bob/main.py", "import plan\nprint(plan.should_hold(0, 5, 1))\n")
			s.write("class/bob/plan.py", function("turn_total >= 10"))
			s.play("t.db")
			class, students := s.grade("t.db")
			const doubt = "has more than one bot: bot.py plays, and not better.py"
			var csv strings.Builder
			check(class.WriteCSV(&csv))
			s.wantPhrases(csv.String(), doubt, "bob,70.00,")
			s.wantPhrases(must(class.Feedback(students["ann"])), doubt)
			s.wantPhrases(must(class.Feedback(students["bob"])), "The file that ran is plan.py.")
		})
	}
}
