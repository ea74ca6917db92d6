package course

import (
	"errors"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
)

const teamsBook = `Identifier,Full name,Email address,Status,Group,Grade,Maximum grade,Last modified (submission),Feedback comments
Participant 1,Ada Quill,a@example.edu,Submitted for grading,R&D_Team,,20.00,-,
Participant 2,Ben Rook,b@example.edu,Submitted for grading,R&D_Team,,20.00,-,
Participant 3,Cy Team,c@example.edu,Submitted for grading - 2 hours 5 mins late,Blue Team,,20.00,"Monday, 2 March 2026, 2:05 AM",
Participant 4,Di Thorn,d@example.edu,Submitted for grading - 2 hours 5 mins late,Blue Team,,20.00,"Monday, 2 March 2026, 2:05 AM",
Participant 5,Ed Lone,e@example.edu,Submitted for grading,Default group,,20.00,-,
`

// The groups' ids are also those of students in other groups.
var teams = tree{
	"RD Team_3_assignsubmission_file/bot.py": "1", "Blue Team_1_assignsubmission_file/bot.py": "22",
	"Default group_assignsubmission_file/bot.py": "333",
}

var inCzech = strings.NewReplacer("Identifier,Full name,Email address,Status,Group,Grade,Maximum grade,Last modified (submission),Feedback comments",
	"Identifikátor,Celý název,E-mail,Stav,Skupina,Známka,Maximální známka,Naposledy změněno,Komentáře", "Participant", "Účastník",
	"Submitted for grading", "Odesláno", "2 hours 5 mins late", "zpoždění 2 hodiny")

func TestEachMemberOfAMoodleGroupGetsItsGrade(t *testing.T) {
	t.Parallel()
	f := newField(t)
	outcome := f.takeZip(teams)
	equal(t, "ungrouped", []string{"Default group_assignsubmission_file"}, outcome.Ungrouped)
	inCodePage, err := charmap.Windows1250.NewEncoder().String(inCzech.Replace(teamsBook))
	must(t, err)
	for _, book := range []string{teamsBook, inCzech.Replace(teamsBook), inCodePage} {
		_, filling, cells := f.graded(book)
		equal(t, "cells", []string{"1.00", "1.00", "2.00", "2.00", ""}, cells)
		equal(t, "filling", Filling{Filled: 4, Ungrouped: []string{"Ed Lone (5)"}}, filling)
	}
}

func TestAGroupsIDIsNeverTakenForAStudents(t *testing.T) {
	t.Parallel()
	f := newField(t)
	f.takeZip(tree{"Red Side_3_assignsubmission_file/bot.py": "1", "Blue Team_1_assignsubmission_file/bot.py": "22"})
	none := []string{"", "", "", "", ""}
	for name, c := range map[string]struct {
		edit     *strings.Replacer
		cells    []string
		reported func(Filling) []string
	}{
		"a group that is not in it": {strings.NewReplacer("Cy Team", "Cy Red"), []string{"", "", "2.00", "2.00", ""},
			func(f Filling) []string { return f.NotInGradebook }},
		"no column of groups": {strings.NewReplacer(",Group", "", ",R&D_Team", "", ",Blue Team", "", ",Default group", ""), none,
			func(f Filling) []string { return f.Misnamed }},
		"two names that a download spells alike": {strings.NewReplacer("R&D_Team", "Blue_Team"), none,
			func(f Filling) []string { return f.Unclear }},
		"one name for two groups": {strings.NewReplacer("Submitted for grading,R&D_Team", "No submission,Blue Team"), none,
			func(f Filling) []string { return f.Unclear }},
	} {
		_, filling, cells := f.graded(c.edit.Replace(teamsBook))
		equal(t, name, c.cells, cells)
		if c.reported(filling) == nil {
			t.Errorf("%s is not reported: %+v", name, filling)
		}
	}
}

func TestADownloadOfOnlyTheDefaultGroupIsExplained(t *testing.T) {
	t.Parallel()
	wantRefused(t, saved(t, tree{"Standardgruppe_assignsubmission_file/bot.py": ""}.zipped(t)), "all who are in no group")
}

func TestAGroupThatTakesAStudentsIDDoesNotKeepTheirName(t *testing.T) {
	t.Parallel()
	f := newField(t)
	f.takeZip(tree{"Cy Team_3_assignsubmission_file/bot.py": "4444"})
	f.takeZip(teams)
	_, _, cells := f.graded(teamsBook)
	equal(t, "cells", []string{"1.00", "1.00", "2.00", "2.00", ""}, cells)
}

func TestAStudentIsKnownUnderTheNamesThatMoodleGives(t *testing.T) {
	t.Parallel()
	const book = "ID,Name,Status,Bewertung,Bestwertung\nTeilnehmer/in7,Zoë O'Neil,-,,20\n"
	for _, name := range []string{"Zoë ONeil", "ONeil Zoë", "Zoe Married", "Teilnehmerin"} {
		f := newField(t)
		f.takeZip(tree{name + "_7_assignsubmission_file/bot.py": "1"})
		_, _, cells := f.graded(book)
		equal(t, name, []string{"1.00"}, cells)
	}
}

func TestTheMaximumIsFoundByPositionInAnyLanguage(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ book, column, heading, points string }{
		{"Kimlik,Ad,Durum,Not,En yüksek,Değişir\nKatılımcı 1,A B,x,,\"50,00\",Evet\nKatılımcı 2,C D,x,\"7,50\",\"50,00\",Evet\n", "", "Not", "50,00"},
		{"Kimlik,Ad,No,Durum,Not,En yüksek\nKatılımcı 1,A B,20,x,,50\n", "", "Not", "50"},
		{"Kimlik,Ad,Durum,Not,En yüksek\nKatılımcı 1,A B,x,,50\n", "not", "Not", "50"},
		// Here Note is the instructor's own column, and no French grade.
		{"Kimlik,Ad,Durum,Not,En yüksek,Note\nKatılımcı 1,A B,x,,50,ill\n", "Not", "Not", "50"},
		{"Identifier,Full name,Grade,Grade can be changed\nParticipant 1,A B,,Yes\n", "", "Grade", ""},
	} {
		book, _ := fill(t, c.book, c.column, nil)
		equal(t, c.book, []string{c.heading, c.points}, []string{book.Column, book.Points})
	}
	_, err := ReadGradebook(saved(t, "Kimlik,Ad,Durum,Kim,Not,En yüksek\nKatılımcı 1,A B,x,,10,50\n"), "")
	if !errors.As(err, new(*ColumnError)) {
		t.Errorf("where two columns fit, got %v", err)
	}
}

func TestAScaleIsRefusedByName(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ book, column, says string }{
		{"Identifier,Full name,Grade,Scale\nParticipant 1,A B,,\"Not yet\r\nGood\"\n", "", "on a scale (Not yet, Good)"},
		{"Identifier,Full name,Grade,Scale\nParticipant 1,A B,,5\n", "Grade", "on a scale (5)"},
		{"Kimlik,Ad,Durum,Not,Ölçek\nKatılımcı 1,A B,x,İyi,\"1\n2\n3\"\n", "", "on a scale (1, 2, 3)"},
	} {
		_, err := ReadGradebook(saved(t, c.book), c.column)
		wantError(t, err, c.says)
	}
}

func TestAGradeAboveMoodlesMaximumIsPointedOut(t *testing.T) {
	t.Parallel()
	_, filling := fill(t, withCells(moodleBook, "", ""), "", []Grade{{Student{ID: "101", Platform: Moodle}, 20.01}, {Student{ID: "102", Platform: Moodle}, 20}})
	equal(t, "above", []string{"Zoë Müller (101)"}, filling.AboveMaximum)
}

func TestALockedGradeIsPointedOut(t *testing.T) {
	t.Parallel()
	_, filling := fill(t, "Identifier,Full name,Grade,Maximum grade,Grade can be changed\nParticipant 1,A B,,20,Yes\nParticipant 2,C D,,20,No\n",
		"", []Grade{{Student{ID: "1", Platform: Moodle}, 5}, {Student{ID: "2", Platform: Moodle}, 5}})
	equal(t, "locked", []string{"C D (2)"}, filling.Locked)
}

func TestAnOverdueDraftIsPointedOut(t *testing.T) {
	t.Parallel()
	const overdue = "Draft (not submitted) - Assignment is overdue by: 3 days"
	onMoodle := Student{ID: "1", Platform: Moodle}
	for _, c := range []struct {
		status  string
		student Student
		listed  int
	}{
		{overdue, onMoodle, 1},
		{"Entwurf - Abgabe überfällig seit: 3 Tage - Bewertet", onMoodle, 1},
		{"Draft (not submitted) - Extension granted until: 9 March 2026, 11:59", onMoodle, 0},
		{"Submitted for grading - 5 secs late", onMoodle, 0},
		{overdue, Student{ID: "1", Platform: Moodle, Timing: Timing{Late: true}}, 0},
		{overdue, Student{ID: "1"}, 0}, // the work came another way
	} {
		_, filling := fill(t, "Identifier,Full name,Status,Grade,Maximum grade\nParticipant 1,A B,\""+c.status+"\",,20\n", "", []Grade{{c.student, 5}})
		equal(t, c.status, []int{1, c.listed}, []int{filling.Filled, len(filling.Overdue)})
	}
}

func TestWordsBesideASummaryAreKept(t *testing.T) {
	t.Parallel()
	for _, comment := range []string{"[Pig Arena: 1 of 20.] See me.", "See me. [Pig Arena: 1 of 20.]", "[Pig Arena: 1 of 20.] [see me]", "Pig Arena: is fun"} {
		const row = "Identifier,Full name,Grade,Maximum grade,Feedback comments\nParticipant 1,A B,5.00,20,"
		book, _ := fill(t, row+comment+"\n", "", []Grade{{Student{ID: "1", Platform: Moodle}, 5}})
		_, kept := book.Summarise(func(Student) string { return "5 of 20." })
		equal(t, "kept", []string{"A B (1)"}, kept)
		equal(t, "the worksheet", row+comment+"\n", book.String())
	}
}

func TestAGradebookInAnyCodePageKeepsItsBytes(t *testing.T) {
	t.Parallel()
	for page, words := range map[encoding.Encoding][]string{
		charmap.Windows1251: {"Иванов Ђорђе Ќ", "Свинья", "Участник"}, charmap.Windows1253: {"Νίκος", "Χοίρος", "Χρήστης"},
		japanese.ShiftJIS: {"山田 ポー表", "豚", "参加者"}, simplifiedchinese.GBK: {"王伟", "猪", "参与者"},
	} {
		name, heading, title := words[0], words[1], words[2]
		for platform, text := range map[Platform]string{
			Canvas: "Student,ID,Quiz (1)," + heading + " (2)\r\n" + name + ",7,3,<1>\r\n",
			Moodle: "x" + title + ";" + name + ";S;" + heading + ";Max\r\n" + title + " 7;" + name + ";-;<1>;20.00\r\n",
		} {
			raw, err := page.NewEncoder().String(text)
			must(t, err)
			book, _ := fill(t, withCells(raw, "", ""), heading, []Grade{{Student{Bot: "b", Name: name, ID: "7", Platform: platform}, 5}})
			equal(t, text, withCells(raw, "5.00", ""), book.String())
		}
	}
}

func TestMoodlesStatusSaysWhoIsLate(t *testing.T) {
	t.Parallel()
	for status, want := range map[string]Timing{
		"Submitted for grading":                                                {OnTime: true},
		"Submitted for grading - 1 day 2 hours late - Graded":                  {Late: true, Delay: "1 day 2 hours late"},
		"Zur Bewertung abgegeben – 5 Minuten zu spät -  - ":                    {Late: true, Delay: "5 Minuten zu spät"},
		"Submitted for grading - Extension granted until: 9 March 2026, 11:59": {OnTime: true},
		"Lähetetty - Lisäaikaa myönnetty 6. maaliskuuta 2026, 23.59 asti":      {OnTime: true},
		"Draft (not submitted) - Assignment is overdue by: 2 days":             {OnTime: true},
	} {
		for _, heading := range []string{"Identifier,Full name,Dept,Status,Grade,Maximum grade", "Kimlik,Ad,Bölüm,Durum,Not,En yüksek"} {
			book, _ := fill(t, heading+"\nParticipant 1,A B,CS - 101 lab,\""+status+"\",,20\n", "", nil)
			equal(t, status, want, book.Enrol([]Student{{Name: "A B", ID: "1", Platform: Moodle}})[0].Timing)
			excused := Student{Name: "A B", ID: "1", Platform: Moodle, Timing: Timing{OnTime: true}}
			equal(t, "excused", excused.Timing, book.Enrol([]Student{excused})[0].Timing)
		}
	}
}

func TestTheStatusIsFoundAmongOtherColumns(t *testing.T) {
	t.Parallel()
	ann := []Student{{Name: "A B", ID: "1", Platform: Moodle}}
	for heading, want := range map[string]Timing{"Statut": {Late: true, Delay: "2 heures en retard"}, "Būsena": {}} {
		book, _ := fill(t, "Identifiant,Nom,"+heading+",Évaluateur,Note,Max\nParticipant 1,A B,Remis - 2 heures en retard,Marie Prof,,20\n", "", nil)
		equal(t, heading, want, book.Enrol(ann)[0].Timing)
	}
	book, _ := fill(t, "Kodas,Vardas,Būsena,Balas,Max\nDalyvis 1,A B,Pateikta - 2 val. vėliau,,20\n", "", nil)
	equal(t, "by position", true, book.Enrol(ann)[0].Late)
}

func TestAMarkersColumnIsNotOneOfGroups(t *testing.T) {
	t.Parallel()
	f := newField(t)
	f.takeZip(tree{"Ada Quill_1_assignsubmission_file/bot.py": "1", "Cy Stone_2_assignsubmission_file/bot.py": "22"})
	for _, heading := range []string{"Identifier,Full name,Status,Marker,Grade,Maximum grade", "Kimlik,Ad,Durum,Kim,Not,En yüksek"} {
		_, _, cells := f.graded(heading + "\nParticipant 1,Ada Quill,x,Cy Stone,,20\nParticipant 2,Cy Stone,x,Marie Prof,,20\n")
		equal(t, heading, []string{"1.00", "2.00"}, cells)
	}
}

func TestOneSharedWordIsNotEnoughAmongGroups(t *testing.T) {
	t.Parallel()
	f := newField(t)
	f.takeZip(tree{"Team Ada_1_assignsubmission_file/bot.py": "1", "Blue_2_assignsubmission_file/bot.py": "22"})
	_, filling, cells := f.graded("Identifier,Full name,Grade\nParticipant 1,Ada Quill,\nParticipant 2,Ben Rook,\n")
	equal(t, "cells", []string{"", ""}, cells)
	equal(t, "misnamed", 2, len(filling.Misnamed))
}

func TestANameThatASpreadsheetHasLostGoesByItsID(t *testing.T) {
	t.Parallel()
	f := newField(t)
	f.takeZip(tree{"王伟_1_assignsubmission_file/bot.py": "1"})
	_, _, cells := f.graded("Identifier,Full name,Grade\nParticipant 1,??,\n")
	equal(t, "cells", []string{"1.00"}, cells)
}

func TestAnExtensionInALaterWorksheetIsReportedAndThenImported(t *testing.T) {
	t.Parallel()
	f := newField(t)
	f.takeWith(teams, Companions{Worksheet: saved(t, teamsBook)})
	// One member's extension is the group's.
	extended := strings.Replace(teamsBook, "2 hours 5 mins late", "Extension granted until: 9 March 2026", 1)
	book, _ := fill(t, extended, "", nil)
	di := book.Enrol(f.roster())[1]
	equal(t, "late and disputed", []bool{true, true}, []bool{di.Late, di.Disputed})
	equal(t, "from the worksheet alone", Timing{OnTime: true}, book.Enrol([]Student{{Name: "Blue Team", ID: "1", Platform: Moodle}})[1].Timing)

	f.takeWith(teams, Companions{Worksheet: saved(t, extended)})
	di = book.Enrol(f.roster())[1]
	equal(t, "once imported", []bool{false, false}, []bool{di.Late, di.Disputed})
}

func TestAWorksheetDoesNotMakeAnEarlierVersionLate(t *testing.T) {
	t.Parallel()
	f := newField(t)
	f.takeZip(teams)
	f.takeZip(tree{"Blue Team_1_assignsubmission_file/bot.py": "new"})
	history, err := ReadHistory(f.dir)
	must(t, err)
	students, _ := history.Timed(history.Roster[:1], history.Earlier("blue-team-1")[0])
	book, _ := fill(t, teamsBook, "", nil)
	equal(t, "untimed", Moodle, book.Enrol(students)[0].Untimed(time.Time{}))
}

func TestAnImportWithTheWorksheetKeepsWhoIsLate(t *testing.T) {
	t.Parallel()
	f, with := newField(t), Companions{Worksheet: saved(t, teamsBook)}
	wantTimings := func(want ...Timing) {
		t.Helper()
		equal(t, "timings", want, []Timing{f.roster()[0].Timing, f.roster()[1].Timing})
	}
	f.takeZip(teams)
	wantTimings(Timing{}, Timing{})
	const delay = "2 hours 5 mins late, on Monday, 2 March 2026, 2:05 AM"
	equal(t, "delay", delay, f.takeWith(teams, with).Submissions[0].Delay)
	wantTimings(Timing{Late: true, Delay: delay}, Timing{OnTime: true})
	// What the worksheet said of one version says nothing of the next.
	f.takeZip(tree{"RD Team_3_assignsubmission_file/bot.py": "new"})
	wantTimings(Timing{Late: true, Delay: delay}, Timing{})
}

func TestFeedbackGoesToEachGroupAndSparesTheInstructorsWords(t *testing.T) {
	t.Parallel()
	f := newField(t)
	f.takeZip(teams)
	for _, text := range []string{teamsBook, inCzech.Replace(teamsBook)} {
		lines := strings.Split(text, "\n")
		lines[1], lines[2], lines[3] = lines[1]+"See me", lines[2]+"[Pig Arena: last time]", strings.TrimSuffix(lines[3], ",")
		book, _, _ := f.graded(strings.Join(lines, "\n"))
		written, kept := book.Summarise(func(s Student) string { return s.Group + ", done" })
		equal(t, "written", 3, written)
		equal(t, "kept", []string{"Ada Quill (1)"}, kept)
		after, _ := fill(t, book.String(), "", nil)
		var comments []string
		for _, row := range after.Rows {
			comments = append(comments, row.Cell(8))
		}
		equal(t, "comments", []string{"See me", "[Pig Arena: RD Team, done]", "[Pig Arena: Blue Team, done]", "[Pig Arena: Blue Team, done]", ""}, comments)

		_, names := FeedbackNames(append(book.Enrol(f.roster()), Student{Name: "Stranger", ID: "5", Platform: Moodle}), book)
		// For group work Moodle takes every id in a zip for a group's.
		const blue, red = "blue-team_1_assignsubmission_file_feedback.txt", "rd-team_3_assignsubmission_file_feedback.txt"
		equal(t, "names", []string{blue, blue, red, red, ""}, names)
	}
	book, _ := fill(t, withCells(germanBook, "", ""), "", bothGrades(Moodle))
	written, _ := book.Summarise(func(Student) string { return "x" })
	equal(t, "summaries where the last column has dates", 0, written)
	book, _ = fill(t, "ID,Name,Status,Bewertung,Max,Geändert,Meine Notiz\nTeilnehmer/in101,Zoë,x,,20,-,\n", "", bothGrades(Moodle))
	written, _ = book.Summarise(func(Student) string { return "x" })
	equal(t, "summaries where it is the instructor's", 0, written)
}

func TestWorkFromElsewhereGetsMoodlesIDsOnlyWhereThereAreNoGroups(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		withCells(moodleBook, "", ""):                                "zoë_101_assignsubmission_file_feedback.txt",
		strings.Replace(teamsBook, "a@", "zoe@", 1):                  "",
		inCzech.Replace(strings.Replace(teamsBook, "a@", "zoe@", 1)): "",
	} {
		zoe := Student{Name: "Zoë", Email: "zoe@example.edu", Platform: Gradescope}
		book, filling := fill(t, text, "", []Grade{{zoe, 5}})
		_, names := FeedbackNames([]Student{zoe}, book)
		equal(t, "filled", 1, filling.Filled)
		equal(t, "names", []string{want}, names)
	}
}
