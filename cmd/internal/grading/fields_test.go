package grading_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/grading"
	"github.com/pigarena/pigarena/results"
)

// At the school's rules the first wins half of its games, for 70, and the second fewer.
const (
	evenBot = "def choose(my_score, opponent_score, turn_total):\n    return HOLD if turn_total >= 10 or my_score + turn_total >= 16 else ROLL\n"
	weakBot = "def choose():\n    return HOLD\n"
)

func (s *school) take(field string, files map[string]string) {
	s.write("download.zip", zipOf(s, files))
	must(course.ImportDownload(s.Context(), s.path("download.zip"), s.path(field), course.Companions{}))
}

func (s *school) wantGrades(class *grading.Class, want ...string) {
	s.Helper()
	var got []string
	for _, student := range class.Students {
		got = append(got, fmt.Sprintf("%s %s %.0f", student.Name, student.Bot, student.Grade))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		s.Errorf("grades (-want +got):\n%s", diff)
	}
}

func (s *school) hearRemarks() *strings.Builder {
	var said strings.Builder
	s.grading.OnNotice = func(n results.Notice) { said.WriteString(n.String() + "\n") }
	return &said
}

func TestNamesakesInTwoFieldsGetAGradeEach(t *testing.T) {
	s := newSchool(t, "python3")
	s.take("secA", map[string]string{"alex/bot.py": evenBot, "bo/bot.py": evenBot})
	s.take("secB", map[string]string{"alex/notes.txt": "", "cy/bot.py": evenBot})
	s.contest.Fields = []string{s.path("secA"), s.path("secB")}
	s.play("t.db")
	want := []string{"alex secA/alex 70", "alex secB/alex 0", "bo bo 70", "cy cy 70"}
	class, _ := s.grade("t.db")
	s.wantGrades(class, want...)
	must(class.WriteFeedback(s.path("pages")))
	check(os.WriteFile(s.path("pages/secb-alex.txt"), []byte("See me."), 0o600))
	if replaced := must(class.WriteFeedback(s.path("pages"))); !slices.Equal(replaced, []string{"secb-alex.txt"}) {
		t.Errorf("the pages that were replaced are %v", replaced)
	}
	s.wantPhrases(string(must(os.ReadFile(s.path("pages/secb-alex.txt")))), "Grade: 0.00")

	check(os.Mkdir(s.path("moved"), 0o750))
	for _, section := range []string{"secA", "secB"} {
		check(os.Rename(s.path(section), s.path("moved/"+section)))
		s.grading.Fields = append(s.grading.Fields, s.path("moved/"+section))
	}
	class, _ = s.grade("t.db")
	s.wantGrades(class, want...)

	// One roster for both must say which alex it means.
	s.write("all.csv", "bot,name\nalex,Either\nsecB/alex,Alex B\nbo,Bo\n")
	said := s.hearRemarks()
	s.grading.Roster = s.path("all.csv")
	class, _ = s.grade("t.db")
	s.wantGrades(class, "Alex B secB/alex 0", "Bo bo 70")
	s.wantPhrases(said.String(), "not in this tournament: Either", "secA/alex")
}

func TestOneKeyKeepsEachHomeworksOwn(t *testing.T) {
	s := newSchool(t, "python3")
	s.contest.Anonymous = true
	for _, homework := range []string{"hw1", "hw2"} {
		late := map[string]string{"hw2": "_LATE"}[homework]
		s.take(homework, map[string]string{"ann" + late + "_1_5_bot.py": evenBot, "bob_2_6_bot.py": "raise KeyError('" + homework + "')\n" + evenBot})
		s.contest.Fields = []string{s.path(homework)}
		s.play(homework+".db", "easy")
		if homework == "hw1" {
			s.write("copy.key", string(must(os.ReadFile(s.path(bots.KeyFile)))))
		}
	}
	for _, homework := range []string{"hw1", "hw2"} {
		class, students := s.grade(homework + ".db")
		s.wantPhrases(must(class.Feedback(students["bob"])), "KeyError: '"+homework+"'")
		if students["ann"].Late != (homework == "hw2") || !strings.Contains(students["ann"].Source.Spec, homework) {
			t.Errorf("%s has %+v from %s", homework, students["ann"].Student, students["ann"].Source.Spec)
		}
	}
	said := s.hearRemarks()
	s.grading.Fields = []string{s.path("hw2")}
	_, _ = s.tryGrading("hw1.db") // which may go on, as the bots are the same
	s.wantPhrases(said.String(), "check that this is the same assignment")

	s.grading.Key, s.grading.Fields = s.path("copy.key"), nil
	s.wantRefusal("hw2.db", contest.NoKey, "a copy from before this run")
	s.grading.Fields = []string{s.path("hw2")}
	class, _ := s.grade("hw2.db")
	s.wantGrades(class, "ann ann-1 70", "bob bob-2 0")
}

func TestLateWorkCostsThePenaltyOrIsNotGraded(t *testing.T) {
	s := newSchool(t, "python3")
	s.take("class", map[string]string{"ann_1_5_bot.py": evenBot, "bob_LATE_2_6_bot.py": evenBot, "cy_LATE_3_7_notes.txt": ""})
	s.play("t.db")
	s.grading.Points, s.grading.LatePenalty = 200, 10
	class, students := s.grade("t.db")
	s.wantGrades(class, "ann ann-1 140", "bob bob-2 120", "cy cy-3 0")
	s.wantPhrases(must(class.Feedback(students["bob"])), "Grade: 120.00 of 200", "Late: 20.00 taken off")

	s.write("book.csv", "Student,ID,Pig (1)\nAnn,1,\nBob,2,\nCy,3,\n")
	s.grading.OnTimeOnly = true
	class, _ = s.grade("t.db")
	s.wantGrades(class, "ann ann-1 140")
	if filling := class.Fill(must(course.ReadGradebook(s.path("book.csv"), ""))); len(class.Withheld) != 2 || !cmp.Equal(filling, course.Filling{Filled: 1}) {
		t.Errorf("withheld %v, and filled %+v", class.Withheld, filling)
	}

	// The record has the version that was on time, and the roster the lateness of the next.
	s.take("class", map[string]string{"ann_LATE_1_8_bot.py": weakBot})
	s.grading.OnTimeOnly = false
	s.wantRefusal("t.db", contest.CannotGrade, "ann-1 has changed")
	s.take("class", map[string]string{"bob_2_6_bot.py": evenBot}) // an extension
	s.grading.OnTimeOnly, s.grading.LatePenalty = true, 0
	s.wantRefusal("t.db", contest.CannotGrade, "ann-1 has changed")
}

func TestAnotherRosterKeepsTheFieldsLateness(t *testing.T) {
	s := newSchool(t, "python3")
	s.take("class", map[string]string{"ann_LATE_1_5_bot.py": evenBot, "bob_LATE_2_6_bot.py": evenBot})
	s.play("t.db")
	s.write("mine.csv", "bot,name,late\nann-1,Ann,\nbob-2,Bob,excused\n")
	s.grading.Roster, s.grading.LatePenalty = s.path("mine.csv"), 10
	class, _ := s.grade("t.db")
	s.wantGrades(class, "Ann ann-1 60", "Bob bob-2 70")
}

func TestAReleasedKeyThatALaterRunOverwroteIsNoticed(t *testing.T) {
	s := newSchool(t, "python3")
	s.contest.Anonymous = true
	for _, homework := range []string{"hw1", "hw2"} {
		s.take(homework, map[string]string{"ann_1_5_bot.py": evenBot, "bob_2_6_bot.py": "raise KeyError('" + homework + "')\n" + evenBot})
		s.contest.Fields = []string{s.path(homework)}
		s.play(homework+".db", "easy")
	}
	record := must(contest.OpenRecord(s.path("hw1.db")))
	defer record.Close()
	record.Header.Run = "" // so the key has only its latest bots to go by, as a released one has
	said := s.hearRemarks()
	for _, fields := range [][]string{nil, {s.path("hw1")}} {
		said.Reset()
		s.grading.Fields = fields
		class := must(grading.Grade(s.Context(), record, s.grading))
		if page := must(class.Feedback(class.Students[1])); strings.Contains(page, "hw2") {
			t.Errorf("hw1's page has hw2's fault:\n%s", page)
		}
		if isWarned := strings.Contains(said.String(), "other files than were played, for bob-2"); isWarned != (fields == nil) {
			t.Errorf("with the fields %q it says %q", fields, said)
		}
	}
}

func TestAnEarlierVersionPlaysWhereTheSettingsSaySo(t *testing.T) {
	s := newSchool(t, "python3")
	s.take("class", map[string]string{"ann_1_5_bot.py": weakBot, "bob_2_6_bot.py": evenBot, "cy_3_7_bot.py": "def choose(:"})
	s.take("class", map[string]string{"ann_1_8_bot.py": evenBot})
	s.take("class", map[string]string{"ann_1_9_bot.py": "import nothing_like_it\n" + evenBot})
	s.take("class", map[string]string{"ann_LATE_1_10_bot.py": "def choose(:", "bob_LATE_2_11_bot.py": evenBot + "# tidied\n",
		"cy_3_12_bot.py": "def choose(::", "di_LATE_4_13_bot.py": evenBot})
	s.grading.LatePenalty, s.contest.Anonymous = 10, true
	for i, c := range []struct {
		versions contest.Versions
		grades   []string
		problems []string
	}{
		{contest.Versions{}, []string{"ann ann-1 0", "bob bob-2 60", "cy cy-3 0", "di di-4 60"},
			[]string{"ann (1) excluded true", "cy (3) excluded true"}},
		{contest.Versions{KeepPlayable: true}, []string{"ann ann-1 70", "bob bob-2 60", "cy cy-3 0", "di di-4 60"},
			[]string{"ann (1) broken false", "cy (3) excluded false"}},
		{contest.Versions{OnTimeOnly: true}, []string{"ann ann-1 0", "bob bob-2 70", "cy cy-3 0"},
			[]string{"ann (1) late_work false", "ann (1) excluded true", "bob (2) late_work false", "cy (3) excluded true", "di (4) late_work false"}},
		{contest.Versions{OnTimeOnly: true, KeepPlayable: true}, []string{"ann ann-1 70", "bob bob-2 70", "cy cy-3 0"},
			[]string{"ann (1) late_work false", "ann (1) broken false", "bob (2) late_work false", "cy (3) excluded false", "di (4) late_work false"}},
	} {
		record := fmt.Sprint(i, ".db")
		s.contest.Versions, s.grading.OnTimeOnly = c.versions, c.versions.OnTimeOnly
		var problems []string
		for _, p := range s.play(record, "easy").Problems {
			problems = append(problems, fmt.Sprint(p.Students[0], " ", p.Kind, " ", p.Resubmitted))
			if p.Kind != contest.LateWork && !strings.Contains(p.Brief(), "Error") {
				t.Errorf("%+v has no cause", p)
			}
		}
		if !slices.Equal(problems, c.problems) {
			t.Errorf("under %+v the problems are %q", c.versions, problems)
		}
		s.grading.Fields = [][]string{nil, {s.path("class")}}[i%2]
		class, students := s.grade(record)
		s.wantGrades(class, c.grades...)
		if c.versions.KeepPlayable {
			s.wantPhrases(must(class.Feedback(students["ann"])), "An earlier submission of yours was graded")
			must(contest.Verify(t.Context(), s.path(record), contest.Check{Setup: s.grading.Setup, Rerun: true}))
		}
	}
}

func TestAZipForMoodleHasEachGroupsPage(t *testing.T) {
	s := newSchool(t, "python3")
	s.take("class", map[string]string{"Red_2_assignsubmission_file/bot.py": evenBot, "Blue_1_assignsubmission_file/notes.txt": "",
		"Mixed_3_assignsubmission_file/bot.py": weakBot})
	s.play("t.db")
	class, _ := s.grade("t.db")
	if bundle := must(class.ZipFeedback()); bundle.Pages != 3 || bundle.Platform != course.Moodle {
		t.Errorf("without the worksheet, got %d pages for %q", bundle.Pages, bundle.Platform)
	}
	s.write("book.csv", "Identifier,Full name,Status,Group,Grade,Maximum grade,Feedback comments\n"+
		"Participant 1,Ann Lee,Submitted - 3 mins late,Red,,100,\nParticipant 2,Bob Roy,Submitted,Blue,,100,\n"+
		"Participant 3,Cy Wu,Submitted - 3 mins late,Red,,100,\nParticipant 4,Di Oz,Submitted,Mixed,,100,\nParticipant 5,Ed Po,Submitted - 1 day late,Mixed,,100,\n")
	s.grading.Gradebook, s.grading.LatePenalty = must(course.ReadGradebook(s.path("book.csv"), "")), 5
	class, _ = s.grade("t.db")
	class.Fill(s.grading.Gradebook)
	class.Summarise()
	s.wantPhrases(s.grading.Gradebook.String(), "Red,65.00,100,[Pig Arena: 65.00 of 100. Plays: 40.00 of 40.00. Against hold:10: 30.00 of 60.00 (wins 50.0%). Late: 5.00 taken off.]\n",
		"Blue,0.00,100,[Pig Arena: 0.00 of 100. Your bot could not play.]\n")
	bundle := must(class.ZipFeedback())
	pages := must(zip.NewReader(bytes.NewReader(bundle.Zip), int64(len(bundle.Zip))))
	if len(pages.File) != 3 || bundle.LeftOut != nil {
		t.Errorf("%d pages, and %q left out", len(pages.File), bundle.LeftOut)
	}
	s.wantPhrases(string(must(io.ReadAll(must(pages.Open("red_2_assignsubmission_file_feedback.txt"))))),
		"Feedback for Red\n", "Grade: 65.00", "your work was 3 mins late")
}

func TestPartnersWhoseGradesDifferShareNoPage(t *testing.T) {
	s := newSchool(t, "python3")
	s.take("class", map[string]string{"red_LATE_1_5_bot.py": evenBot, "blue_3_6_bot.py": evenBot})
	s.write("class/roster.csv", string(must(os.ReadFile(s.path("class/roster.csv"))))+"red-1,Partner,2,,excused,canvas,5\n")
	s.play("t.db")
	s.grading.LatePenalty = 10
	class, _ := s.grade("t.db")
	if bundle := must(class.ZipFeedback()); bundle.Pages != 1 || !slices.Equal(bundle.LeftOut, []string{"Partner (2)", "red (1)"}) {
		t.Errorf("%d pages, and %q left out", bundle.Pages, bundle.LeftOut)
	}
}
