package course

import (
	"strings"
	"testing"
)

const aUUID = "0b9c1f52-6f0e-4d57-9a41-3c2d7e8f1a60"

func TestCanvasUUIDsAreTakenOffAName(t *testing.T) {
	t.Parallel()
	f := newField(t)
	f.takeZip(tree{
		"ann_1_5_bot-" + aUUID + ".py": "import helper", "ann_1_6_helper-" + strings.ToUpper(aUUID) + ".py": "new",
		"ann_1_4_helper-7.py": "old", "ann_1_7_Makefile-" + aUUID: "m", "ann_1_8_odds-2-" + aUUID + ".txt": "o",
		"bob_2_9_bot-0b9c1f52.py": "no UUID",
	})
	f.wantFiles(tree{
		"ann-1/bot.py": "import helper", "ann-1/helper.py": "new", "ann-1/.superseded/4-helper-7.py": "old",
		"ann-1/Makefile": "m", "ann-1/odds.txt": "o", "bob-2/bot-0b9c1f52.py": "no UUID",
	})
}

func TestNumbersInCanvasNamesAreReadRightly(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		download []string
		want     []string
		doubtful int
	}{
		"groups alone":            {[]string{"lab1_1_101_9001_bot.py", "lab2_1_103_9002_bot.py"}, []string{"lab1_1-101/bot.py", "lab2_1-103/bot.py"}, 2},
		"groups beside a late":    {[]string{"lab1_1_101_9001_bot.py", "lab2_2_LATE_105_9003_bot.py"}, []string{"lab1_1-101/bot.py", "lab2_2-105/bot.py"}, 0},
		"a group of two files":    {[]string{"team_300_501_9001_bot.py", "team_300_501_9002_odds.py"}, []string{"team_300-501/bot.py", "team_300-501/odds.py"}, 0},
		"a group named by year":   {[]string{"fall_2026_101_9001_bot.py"}, []string{"fall_2026-101/bot.py"}, 1},
		"two numbers, late":       {[]string{"lab_1_2_LATE_105_9003_bot.py"}, []string{"lab_1_2-105/bot.py"}, 0},
		"a group's typed text":    {[]string{"lab_1_101_text.html"}, []string{"lab_1-101/text.html"}, 0},
		"a numbered file":         {[]string{"ann_3_9001_5_bot.py"}, []string{"ann-3/5_bot.py"}, 1},
		"a file named by an id":   {[]string{"ann_4101_9001_20231234_bot.py"}, []string{"ann-4101/20231234_bot.py"}, 1},
		"a group named by a room": {[]string{"room_1204_4711_9001_bot.py", "bob_4712_9002_bot.py"}, []string{"room_1204-4711/bot.py", "bob-4712/bot.py"}, 1},
		"that, in a small class":  {[]string{"ann_3_9001_20231234_bot.py", "bob_4_9002_bot.py"}, []string{"ann-3/20231234_bot.py", "bob-4/bot.py"}, 0},
		"beside a plain file":     {[]string{"ann_3_90_95_bot.py", "ann_3_91_odds.py"}, []string{"ann-3/95_bot.py", "ann-3/odds.py"}, 0},
		"numbers further on":      {[]string{"ann_3_90_hw_1_200_bot.py"}, []string{"ann-3/hw_1_200_bot.py"}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			f, download, want, doubtful := newField(t), tree{}, tree{}, 0
			for i, file := range c.download {
				download[file], want[c.want[i]] = file, file
			}
			for _, s := range f.takeZip(download).Submissions {
				doubtful += strings.Count(strings.Join(s.Notes, ""), "check the id in the roster")
			}
			f.wantFiles(want)
			equal(t, "doubts", c.doubtful, doubtful)
		})
	}
}

func TestAnIDThatTheInstructorCorrectsSurvivesAnImport(t *testing.T) {
	t.Parallel()
	f := newField(t)
	wantNote(t, f.takeZip(tree{"room_1204_4711_9001_bot.py": "a"}).Submissions[0], "check the id in the roster")
	roster := f.roster()
	roster[0].ID = "4711"
	tree{"roster.csv": string(EncodeRoster(roster))}.writeIn(t, f.dir)
	wantChanges(t, f.takeZip(tree{"room_1204_4711_9007_bot.py": "b"}), map[string]Change{"room-1204": Updated})
	equal(t, "the roster", roster, f.roster())
}

const (
	groupsList = "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n" +
		"\"Lee, Ann\",101,,a,A,Lab1_1,7,\n\"Roy, Bob\",102,,b,A,Lab1_1,7,\n\"Wu, Cy\",103,,c,A,lab2_1,8,\n\"Oz, Di\",104,,d,A,lab2_1,8,\n\"No, Group\",105,,e,A,,,\n"
	groupsBook = "Student,ID,Pig (1)\n\"Lee, Ann\",101,\n\"Roy, Bob\",102,\n\"Wu, Cy\",103,\n\"Oz, Di\",104,\n"
)

func (f field) takeWith(files tree, with Companions) *Import {
	f.t.Helper()
	outcome, err := ImportDownload(f.t.Context(), saved(f.t, files.zipped(f.t)), f.dir, with)
	must(f.t, err)
	return outcome
}

// graded fills a book with grades that say whose they are: each bot earns the length of its bot.py.
func (f field) graded(text string) (book *Gradebook, filling Filling, cells []string) {
	f.t.Helper()
	book, err := ReadGradebook(saved(f.t, text), "")
	must(f.t, err)
	var grades []Grade
	for _, s := range book.Enrol(f.roster()) {
		grades = append(grades, Grade{s, float64(len(readTree(f.t, f.dir)[s.Bot+"/bot.py"]))})
	}
	filling = book.Fill(grades)
	filled, err := ReadGradebook(saved(f.t, book.String()), "")
	must(f.t, err)
	for _, row := range filled.students {
		cells = append(cells, filled.cell(row, book.column))
	}
	return book, filling, cells
}

func TestCanvasPartnersComeFromItsListOfGroups(t *testing.T) {
	t.Parallel()
	f, download := newField(t), tree{"lab1_1_101_9001_bot.py": "1", "lab2_1_104_9002_bot.py": "22"}
	f.takeZip(download)
	_, filling, cells := f.graded(groupsBook)
	equal(t, "without the list", []string{"1.00", "", "", "2.00"}, cells)
	equal(t, "alone", []string{"Lee, Ann (101) for lab1_1", "Oz, Di (104) for lab2_1"}, filling.Alone)

	with := Companions{Groups: saved(t, groupsList)}
	wantChanges(t, f.takeWith(download, with), map[string]Change{"lab1_1-101": Unchanged, "lab2_1-104": Unchanged})
	_, filling, cells = f.graded(groupsBook)
	equal(t, "with it", []string{"1.00", "1.00", "2.00", "2.00"}, cells)
	equal(t, "filling", Filling{Filled: 4}, filling)

	// The next download carries the other member's id, and comes without the list.
	wantChanges(t, f.takeZip(tree{"lab1_1_LATE_102_9005_bot.py": "333"}), map[string]Change{"lab1_1-101": Updated})
	_, _, cells = f.graded(groupsBook)
	equal(t, "resubmitted", []string{"3.00", "3.00", "2.00", "2.00"}, cells)
	for _, s := range StudentsOf(f.roster(), "lab1_1-101") {
		equal(t, s.Name+" is late", true, s.Late)
	}

	// Bob moves to the other group, which hands in again. Ann keeps her work.
	with.Groups = saved(t, strings.Replace(groupsList, "b,A,Lab1_1,7", "b,A,lab2_1,8", 1))
	f.takeWith(tree{"lab2_1_102_9009_bot.py": "4444"}, with)
	_, _, cells = f.graded(groupsBook)
	equal(t, "regrouped", []string{"3.00", "4.00", "4.00", "4.00"}, cells)
}

func TestAListOfGroupsThatDoesNotFitAddsNoPartner(t *testing.T) {
	t.Parallel()
	f := newField(t)
	outcome := f.takeWith(tree{"leeann_101_9001_bot.py": "1"}, Companions{Groups: saved(t, groupsList)})
	wantNote(t, outcome.Submissions[0], "does not carry the name of its student's group, Lab1_1")
	equal(t, "students", 1, len(f.roster()))

	for list, says := range map[string]string{
		"name,id\nAnn,1\n":                            "needs the columns canvas_user_id and group_name",
		"canvas_user_id,group_name\n1,a\n1,b\n":       "line 3 puts the id 1 in a second group",
		"canvas_user_id,group_name\n1.2E+11,a\n":      `line 2: "1.2E+11" is no id`,
		"canvas_user_id,group_name\n1,\n":             "puts nobody in a group",
		"canvas_user_id,group_name\n1,\"a\n2,b\n3,c,": "never closed",
	} {
		_, err := ImportDownload(t.Context(), saved(t, tree{"a_1_5_bot.py": ""}.zipped(t)), newField(t).dir, Companions{Groups: saved(t, list)})
		wantError(t, err, says)
	}
}

func TestAnAnonymousIDIsNeverTakenForAUsers(t *testing.T) {
	t.Parallel()
	f := newField(t)
	equal(t, "anonymous", true, f.takeZip(tree{"anon_101_9001_bot.py": "1", "anon_aB3xZ_9002_bot.py": "22"}).Anonymous)
	_, filling, cells := f.graded(groupsBook)
	equal(t, "cells", []string{"", "", "", ""}, cells)
	equal(t, "anonymous", []string{"anon (101) with 1.00", "anon (aB3xZ) with 2.00"}, filling.Anonymous)

	roster := f.roster()
	roster[1].ID = "103" // the instructor has found out
	tree{"roster.csv": string(EncodeRoster(roster))}.writeIn(t, f.dir)
	_, _, cells = f.graded(groupsBook)
	equal(t, "cells", []string{"", "", "2.00", ""}, cells)
}

func TestCanvasTotalsAreNoColumnsToFill(t *testing.T) {
	t.Parallel()
	const book = "Student,ID,Final Score (77),Current Score (Fall),Labs Unposted Final Points (Fall 2026),Current Grade (2026),Gesamt\n" +
		"Points Possible,,20,,,(read only),(nur lesen)\nAnn,1,,90,9,A,90\n"
	got, _ := fill(t, book, "", nil)
	equal(t, "the only column", "Final Score (77)", got.Column)
	_, err := ReadGradebook(saved(t, book), "Current Score")
	wantError(t, err, `choose one of "Final Score (77)"`)
}

func TestFeedbackIsNamedAsCanvasReadsIt(t *testing.T) {
	t.Parallel()
	f := newField(t)
	f.takeWith(tree{"lab1_1_102_9001_bot.py": "", "lab1_1_102_9004_odds.py": "", "7_LATE_200_9002_bot.py": "",
		"typed_201_text.html": "", "anon_aB3xZ_9003_bot.py": ""}, Companions{Groups: saved(t, groupsList)})
	platform, names := FeedbackNames(f.roster(), nil)
	equal(t, "platform", Canvas, platform)
	// Canvas cuts a name at underscores, and takes the first two numbers for the user and a file of theirs.
	equal(t, "names", []string{"for-7_200_9002_feedback.txt", "anon_aB3xZ_9003_feedback.txt", "for-lee-ann_101_9004_feedback.txt",
		"for-lee-ann_101_9004_feedback.txt", ""}, names)
}
