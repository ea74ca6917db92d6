package course

// Importing into a field that has been imported into before.

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestImportingAgainChangesNothing(t *testing.T) {
	t.Parallel()
	f, download := newField(t), tree{"ann_1_5_bot.py": "typo", "bob_LATE_2_6_bot.py": "b"}
	f.takeZip(download)
	tree{"ann-1/bot.py": "mended by the instructor"}.writeIn(t, f.dir)
	before := readTree(t, f.dir)
	wantChanges(t, f.takeZip(download), map[string]Change{"ann-1": Unchanged, "bob-2": Unchanged})
	equal(t, "the field", before, readTree(t, f.dir))
}

func TestResubmissionsLoseNothing(t *testing.T) {
	t.Parallel()
	f, first := newField(t), tree{"ann_1_5_bot.py": "first", "ann_1_6_odds.py": "o", "bob_2_7_bot.py": "b"}
	f.takeZip(first)
	outcome := f.takeZip(tree{"annmarried_LATE_1_8_bot-1.py": "second", "cy_3_9_bot.py": "c"})
	wantChanges(t, outcome, map[string]Change{"ann-1": Updated, "cy-3": Added})
	equal(t, "absent", []string{"bob-2"}, outcome.Absent)
	f.takeZip(tree{"ann_LATE_1_10_bot-2.py": "third"})

	outcome = f.takeZip(first)
	wantNote(t, outcome.Submissions[0], "older submission")
	f.wantFiles(tree{
		"ann-1/bot.py": "third", "bob-2/bot.py": "b", "cy-3/bot.py": "c",
		".earlier/ann-1.1/bot.py": "first", ".earlier/ann-1.1/odds.py": "o", ".earlier/ann-1.2/bot.py": "second",
	})
	equal(t, "roster", []Student{
		{Bot: "ann-1", Name: "ann", ID: "1", Timing: Timing{Late: true}, Platform: Canvas}, {Bot: "bob-2", Name: "bob", ID: "2", Platform: Canvas}, {Bot: "cy-3", Name: "cy", ID: "3", Platform: Canvas},
	}, f.roster())
}

func TestTheInstructorsOwnBotIsNotReplaced(t *testing.T) {
	t.Parallel()
	f := newField(t)
	tree{"ann/bot.py": "the instructor's"}.writeIn(t, f.dir)
	f.takeZip(tree{"ann/bot.py": "a", "bob/bot.py": "b"})
	f.wantFiles(tree{"ann/bot.py": "the instructor's", "ann-2/bot.py": "a", "bob/bot.py": "b"})
}

func TestARosterThatWasFilledInByHandIsKept(t *testing.T) {
	t.Parallel()
	f := newField(t)
	f.takeZip(tree{"ann/bot.py": "a", "bob/bot.py": "b"})
	const byHand = "\uFEFFBot;Name;ID;Tutor\r\nann;Ann Lee;101;Kim\r\nann;Her Partner;102;Kim\r\nbob;;;\r\n"
	tree{"roster.csv": byHand}.writeIn(t, f.dir)
	for _, version := range []string{"second", "third"} {
		f.takeZip(tree{"ann/bot.py": version, "bob/bot.py": "b"})
		var rows []string
		for _, s := range f.roster() {
			rows = append(rows, s.Bot+": "+s.String())
		}
		equal(t, "roster", []string{"ann: Ann Lee (101)", "ann: Her Partner (102)", "bob: bob"}, rows)
		equal(t, "the bot", version, readTree(t, f.dir)["ann/bot.py"])
	}
	equal(t, "the roster with its extra column", byHand, readTree(t, filepath.Join(f.dir, EarlierDir))["roster.csv.1"])
}

func TestANewRepositoryDoesNotTakeAnothersPlace(t *testing.T) {
	t.Parallel()
	f := newField(t)
	f.takeZip(tree{"li-wei/bot.py": "first", "bob/bot.py": "b"})
	f.takeZip(tree{"li-wei/bot.py": "first", "Li Wei/bot.py": "second", "bob/bot.py": "b"})
	f.wantFiles(tree{"li-wei/bot.py": "first", "li-wei-2/bot.py": "second", "bob/bot.py": "b"})
}

// groups makes a Gradescope export from each submission's "name:id" list. A bot's text is its number.
func groups(submissions map[int]string) tree {
	files := tree{}
	for number, students := range submissions {
		files[fmt.Sprintf("submission_%d/bot.py", number)] = fmt.Sprint(number)
		files[gradescopeMetadata] += fmt.Sprintf("submission_%d:\n  :submitters:\n", number)
		for student := range strings.FieldsSeq(students) {
			name, id, _ := strings.Cut(student, ":")
			files[gradescopeMetadata] += fmt.Sprintf("  - :name: %s\n    :sid: %s\n", name, id)
		}
	}
	return files
}

// wantWork checks the text of each student's bot.
func (f field) wantWork(want ...string) {
	f.t.Helper()
	var got []string
	for _, s := range f.roster() {
		got = append(got, s.String()+" has "+readTree(f.t, f.dir)[s.Bot+"/bot.py"])
	}
	equal(f.t, "work", want, got)
}

func TestPartnersJoinAndPart(t *testing.T) {
	t.Parallel()
	f := newField(t)
	f.takeZip(groups(map[int]string{10: "Ann:1", 11: "Bob:2"}))
	outcome := f.takeZip(groups(map[int]string{12: "Ann:1 Bob:2"}))
	f.wantWork("Ann (1) has 12", "Bob (2) has 12")
	equal(t, "retired", []string{"bob-2"}, outcome.Retired)
	f.wantFiles(tree{"ann-1/bot.py": "12", ".earlier/ann-1.1/bot.py": "10", ".earlier/bob-2.1/bot.py": "11"})

	f.takeZip(groups(map[int]string{10: "Ann:1", 11: "Bob:2"})) // the old download, by mistake
	f.wantWork("Ann (1) has 12", "Bob (2) has 12")

	f.takeZip(groups(map[int]string{12: "Ann:1", 13: "Bob:2"}))
	f.wantWork("Ann (1) has 12", "Bob (2) has 13")
}

func TestAPartnerWhoLeavesDoesNotChangeTheOthersBot(t *testing.T) {
	t.Parallel()
	f := newField(t)
	f.takeZip(groups(map[int]string{10: "Ann:1 Bob:2"}))
	f.takeZip(groups(map[int]string{11: "Bob:2"}))
	f.wantWork("Ann (1) has 10", "Bob (2) has 11")
}

func TestNamesakesWithoutIDsStayTwo(t *testing.T) {
	t.Parallel()
	f := newField(t)
	for range 2 {
		f.takeZip(groups(map[int]string{10: "Li", 11: "Li"}))
		f.wantWork("Li has 10", "Li has 11")
	}
}

func TestLatenessThatWasTypedInIsKept(t *testing.T) {
	t.Parallel()
	f, download := newField(t), tree{"ann_1_5_bot.py": "a", "bob_LATE_2_6_bot.py": "b"}
	f.takeZip(download)
	edited := f.roster()
	edited[0].Late, edited[1].Late = true, false
	tree{"roster.csv": string(EncodeRoster(edited))}.writeIn(t, f.dir)
	wantLate := func(download tree, want ...bool) {
		t.Helper()
		listed, roster := f.takeZip(download).Submissions, f.roster()
		equal(t, "late in the roster", want, []bool{roster[0].Late, roster[1].Late})
		equal(t, "listed as late", want, []bool{listed[0].Late, listed[1].Late})
	}
	wantLate(download, true, false)
	wantLate(tree{"ann_1_7_bot.py": "new", "bob_LATE_2_8_bot.py": "b"}, true, true)
}

func TestOddNamesAreKnownAgain(t *testing.T) {
	t.Parallel()
	for _, download := range []tree{
		{"_3_text.html": "nameless", "ann_4_5_bot.py": "a"},
		{"ann  /bot.py": "a", "'=bob/bot.py": "b", "cy\u202e/bot.py": "c", "Cy/bot.py": "C"},
		{"ann_1_5_bot.py": "a", "ann_01_6_odds.py": "o"},
	} {
		f := newField(t)
		f.takeZip(download)
		before := readTree(t, f.dir)
		f.takeZip(download)
		equal(t, "the field", before, readTree(t, f.dir))
	}
}

func TestImportSaysWhichFilePlays(t *testing.T) {
	t.Parallel()
	const bot = "def choose(turn_total):\n    return HOLD\n"
	got := newField(t).takeZip(tree{
		"ann/mine.py": bot, "ann/notes.txt": "",
		"bob/main.py": "import plan\nprint(plan.choose(5))\n", "bob/plan.py": bot,
		"cy/bot.py": bot, "cy/bot_v2.py": bot + "\nLIMIT = 2\n",
		"di/bot.rb": "puts 1",
	}).Submissions
	type choice struct {
		Entry, Rivals string
		Chosen, Empty bool
	}
	var choices []choice
	for _, s := range got {
		choices = append(choices, choice{s.Entry, s.Rivals, s.Chosen, s.Empty})
	}
	equal(t, "the choices", []choice{
		{Entry: "mine.py"}, {Entry: "plan.py", Chosen: true}, {Entry: "bot.py", Rivals: "bot_v2.py", Chosen: true}, {Empty: true},
	}, choices)
	wantNote(t, got[2], "bot.py plays, and not bot_v2.py")
	wantNote(t, got[3], "is written in Ruby")
}
