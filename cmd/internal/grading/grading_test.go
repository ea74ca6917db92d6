package grading_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/alias"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/rubric"
	"github.com/pigarena/pigarena/results"
)

func TestOnlyTheBonusHangsOnClassmatesOrDice(t *testing.T) {
	s := newSchool(t)
	s.contest.Settings.Rules.Target, s.contest.Settings.Games = 30, 2000
	s.play("weak.db", "ann=hold:8", "bob=hold:2")
	s.contest.Settings.Seed = "2"
	s.play("strong.db", "ann=hold:8", "cy=hold:30", "hard")
	s.grading.Rubric = rubric.Default(results.Settings{})
	_, first := s.grade("weak.db")
	_, last := s.grade("strong.db")
	s.grading.Rubric.Bonus = 0
	_, weak := s.grade("weak.db")
	_, strong := s.grade("strong.db")
	fair := weak["ann"].Grade
	if strong["ann"].Grade != fair {
		t.Errorf("one bot earns %v in one class and %v in another", fair, strong["ann"].Grade)
	}
	if bonus := first["ann"].Grade - fair; fair < 40 || bonus < 4.99 || bonus > 5.01 || last["ann"].Grade != fair || len(last) != 2 {
		t.Errorf("ann has %v with no bonus, %v as the first, and %v as the last of %d", fair, first["ann"].Grade, last["ann"].Grade, len(last))
	}
}

func TestBotsThatAreTheSameShareTheirBestPlace(t *testing.T) {
	for name, pair := range map[string][]string{
		"the same content":            {"ann=random", "bob=random"},
		"the same content, disguised": {"ann=random", "bob=random"},
		"the same policy":             {"ann=hold:40", "bob=hold:50"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSchool(t)
			s.contest.Settings.Rules.Target, s.contest.Settings.Games = 30, 100
			s.contest.Anonymous = strings.HasSuffix(name, "disguised")
			s.play("t.db", append(pair, "cy=hold:2")...)
			s.grading.Rubric.Bonus, s.grading.Rubric.Opponents[0].ZeroAt.Percent = 5, 99
			class, got := s.grade("t.db")
			// The bonus must not tell the lower of the two that it is shared, in words or by another place.
			if one, other := got["ann"].Marks[2], got["bob"].Marks[2]; one != other || one.Reason != got["cy"].Marks[2].Reason {
				t.Errorf("the bonuses differ: %+v, %+v", one, other)
			}
			if page := must(class.Feedback(got["ann"])) + must(class.Feedback(got["bob"])); strings.Contains(page, "same") {
				t.Errorf("a page hints at a twin:\n%s", page)
			}
			if ann, bob := got["ann"], got["bob"]; ann.Place == bob.Place || ann.Grade != 45 || bob.Grade != 45 || got["cy"].Grade != 40 {
				t.Errorf("want two places, and the first's bonus for both: %+v, %+v, %+v", ann.Work, bob.Work, got["cy"].Work)
			}
		})
	}
}

func TestThePlainCSVCannotHoldAFormula(t *testing.T) {
	s := newSchool(t)
	s.play("t.db", "ann=hold:10", "easy")
	s.write("people.csv", "bot,name,id,email\nann,\"=1+1, Ann\",7,ann@example.edu\n")
	s.grading.Roster = s.path("people.csv")
	class, _ := s.grade("t.db")
	var got strings.Builder
	check(class.WriteCSV(&got))
	const want = `name,id,email,bot,grade,out_of,late,place,note,percent_against_hold:10
"'=1+1, Ann",7,ann@example.edu,ann,70.00,100.00,,1,,50.00
`
	if got.String() != want {
		t.Errorf("got\n%swant\n%s", &got, want)
	}
}

func TestOnlyAFinishedTournamentOfStudentsIsGraded(t *testing.T) {
	s := newSchool(t)
	s.play("house.db", "easy", "hard")
	s.wantRefusal("house.db", contest.NoStudents, "has no student's bot")

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	c := s.contest
	c.Out, c.Bots, c.Settings.Games = s.path("t.db"), []bots.Spec{{Name: "ann", House: "random"}, {House: "easy"}}, 10_000_000
	c.OnProgress = func(p arena.Progress) {
		if p.Stage == arena.Playing {
			cancel()
		}
	}
	if _, err := contest.Run(ctx, c); !errors.As(err, new(contest.Stopped)) {
		t.Fatalf("got %v, want a stopped run", err)
	}
	s.wantRefusal("t.db", contest.Unfinished, "is unfinished")
}

func TestABotThatMustBeRunAgainIsGradedOnlyAsRecorded(t *testing.T) {
	s := newSchool(t, "python3")
	s.writeStarter("class/ann", `= "pure"`, `= "interleaved"`)
	s.write("class/roster.csv", "bot,name\nann,Ann Lee\n")
	s.play("t.db", "easy")
	_, before := s.grade("t.db")
	check(os.Rename(s.path("class"), s.path("moved")))
	s.wantRefusal("t.db", contest.CannotGrade, "ann is missing")
	s.grading.Fields = []string{s.path("moved")}
	if _, after := s.grade("t.db"); len(after) != 1 || after["Ann Lee"].Grade != before["Ann Lee"].Grade {
		t.Errorf("the grades were %v, and are %v", before, after)
	}
	s.writeStarter("moved/ann", ">= 10", ">= 20")
	s.wantRefusal("t.db", contest.CannotGrade, "ann has changed")
}

func TestTheKeyOpensAnAnonymousRecord(t *testing.T) {
	s := newSchool(t, "python3")
	s.writeStarter("class/a")
	s.writeStarter("class/b", `= "pure"`, `= "interleaved"`, ">= 10", ">= 5")
	s.write("class/roster.csv", "bot,name\na,Ann\nb,Bob\n")
	s.contest.Anonymous = true
	s.play("t.db")
	class, got := s.grade("t.db")
	if ann, bob := got["Ann"].Grade, got["Bob"].Grade; ann != 70 || bob <= 40 || bob >= 70 {
		t.Errorf("the grades are %v and %v", ann, bob)
	}
	s.wantPhrases(must(class.Feedback(got["Bob"])), "As "+must(alias.Load(s.path(bots.KeyFile))).Pseudonym("b")+", your bot")

	s.writeStarter("class/b", ">= 10", ">= 20")
	s.wantRefusal("t.db", contest.CannotGrade, "the bot b has changed")
	s.grading.Key = s.path("other.key")
	check(alias.New().Save(s.grading.Key))
	s.wantRefusal("t.db", contest.NoKey, "another tournament's")
}

func TestFeedbackQuotesATracebackAsCheckDoes(t *testing.T) {
	for _, anonymous := range []bool{false, true} {
		t.Run(fmt.Sprint("anonymous ", anonymous), func(t *testing.T) {
			s := newSchool(t, "python3")
			s.write("private/ada/bot.py", "def choose():\n    return turn_totl\nchoose()\n")
			s.write("private/bo.py", "def choose():\n    return turn_totl\nchoose()\n")
			s.contest.Anonymous, s.contest.Fields = anonymous, []string{s.path("private")}
			s.play("t.db", "easy", "medium")
			class, students := s.grade("t.db")
			for name, file := range map[string]string{"ada": "bot.py", "bo": "bo.py"} {
				page := must(class.Feedback(students[name]))
				s.wantPhrases(page, "\n    |   File \""+file+"\", line 2, in choose\n    |     return turn_totl\n", "\n    | NameError", "\n    Fix: ")
				if strings.Contains(page, "private") {
					t.Errorf("the page has the instructor's path:\n%s", page)
				}
			}
		})
	}
}

func TestAnAnonymousCrashIsExplainedToItsAuthor(t *testing.T) {
	s := newSchool(t, "python3")
	s.writeStarter("class/ada", "if turn_total >= 10", `assert turn_total != 13, "unlucky"`+"\n    if turn_total >= 20")
	s.contest.Anonymous, s.contest.Settings.Games, s.contest.Settings.Limits.MaxFaults = true, 40, 1
	s.play("t.db", "easy")
	s.grading.Rubric.Games, s.grading.Coach = 40, true
	class, students := s.grade("t.db")
	page := must(class.Feedback(students["ada"]))
	s.wantPhrases(page, "came 2nd of 2", "AssertionError: unlucky",
		"the limit of 1 fault in one forfeits the rest of that batch.\n  In the tournament, it crashed or exited during play\n")
	if strings.Contains(page, "the warnings") {
		t.Errorf("the page points to warnings that its reader has not seen:\n%s", page)
	}
}
