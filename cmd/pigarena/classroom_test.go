package main

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const fairRubric = "[rubric]\nbonus = 0\ngames = 200\nopponents = [{bot = 'hold:10', weight = 60, zero_at = 0, full_at = 100}]\n"

func TestImportSpeaksJSONAndRefusesWrongInput(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.write("download/ann_LATE_1_5_bot.py", "pass")
	got := strings.Join(strings.Fields(w.pigarena("import", "download", "class", "--format", "json").endsWith(t, 0).stdout), "")
	wantPhrases(t, got, `"platform":"canvas"`, `"bot":"ann-1"`, `"change":"new"`, `"late":true`, `"entry":"bot.py"`, `"unrecognised":[]`)
	wantPhrases(t, w.pigarena("import", "download", "class").endsWith(t, 0).stdout, "from Canvas: 1 (0 new, 0 resubmitted, 1 unchanged")
	w.wantRefusal([]string{"import", "gone.zip", "class"}, "gone.zip")
	w.wantRefusal([]string{"import", "download/ann_LATE_1_5_bot.py", "class"}, "no whole zip file")
	w.wantRefusal([]string{"import", "download", "class/roster.csv"}, "roster.csv")
	w.wantRefusal([]string{"import", "download"}, "DIR")
}

func TestGradesListWhoIsUnmatched(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.leaderboard("run", "--target", "30", "--out", "t.db", "ann=hold:10", "bob=hold:10", "cy=hold:10", "stranger=hold:10")
	w.write("fair.toml", "roster = 'people.csv'\n"+fairRubric)
	w.write("people.csv", "bot,name,id,late\nann,Ann,1,\nann,Partner,2,\nbob,Bob,3,late\ncy,Cy,4,\ngone,Dropout,5,\n")
	const book = "Student;ID;Quiz (1);Pig (2)\nPoints Possible;;5,00;20,00\nAnn;1;4,50;<a>\nPartner;2;;<b>\nBob;3;;EX\nDropout;5;;\n"
	w.write("book.csv", strings.NewReplacer("<a>", "", "<b>", "3").Replace(book))
	grades := []string{"grades", "t.db", "--config", "fair.toml", "--gradebook", "book.csv"}
	got := w.pigarena(append(grades, "--column", "pig", "--points", "12.5", "--feedback", "pages")...).endsWith(t, 0,
		`not in this tournament: Dropout \(5\)`, `not in the roster: stranger`, `not in the gradebook:\n  Cy \(4\) with 8.75`,
		`no submission.*\n  Dropout \(5\)`, `Excused.*\n  Bob \(3\)`, `replaced:\n  Partner \(2\) had 3`, `Late, .*Bob \(3\)`,
		`out of 12.5 points: 2\n`, `feedback written in pages: 4\n`)
	if diff := cmp.Diff(strings.NewReplacer("<a>", "8,75", "<b>", "8,75").Replace(book), got.stdout); diff != "" {
		t.Errorf("gradebook (-want +got):\n%s", diff)
	}
	wantPhrases(t, w.recordBytes("pages/ann-1.txt"), "Grade: 8.75 of 12.5", "The coach's advice\n  Your bot")
	wantPhrases(t, w.pigarena(grades[:4]...).endsWith(t, 0).stdout, "name,id,email,bot,grade,", "\nAnn,1,,ann,70.00,100.00,")

	w.write("people.csv", "bot,id\nann,1\nbob,2\ncy,3\nstranger,4\n")
	w.wantRefusal(grades, `give --column, one of "Quiz (1)", "Pig (2)"`)
	w.wantRefusal(append(grades, "--column", "Essay"), `no column "Essay" to fill: give --column, one of "Quiz (1)"`)
	w.wantRefusal([]string{"grades", "t.db", "--column", "Pig"}, "--column needs a --gradebook")
	w.wantRefusal([]string{"grades", "t.db", "--roster", "gone.csv"}, "gone.csv")
	w.wantRefusal([]string{"grades", "t.db", "--field", "nowhere"}, "nowhere")
	w.write("book.csv", "Student,ID,Pig (2)\nPoints Possible,,\"1,000\"\nAnn,1,\n")
	w.wantRefusal(grades, "say what a full grade is with --points")
	w.write("book.csv", "Student,ID,Pig (2)\nPoints Possible,,20.00\nAnn,1,\n")
	w.pigarena(grades...).endsWith(t, 0, `out of 20 points: 1\n`)
	w.write("book.csv", "Student,ID,Pig (2)\nAnn,77,\n")
	if got := w.pigarena(grades...).endsWith(t, exitUsage, "no student matches"); got.stdout != "" {
		t.Errorf("another course's gradebook was written:\n%s", got.stdout)
	}
}
