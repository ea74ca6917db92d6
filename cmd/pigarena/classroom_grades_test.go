package main

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/cmd/internal/sheet"
)

// gradeColumn grades a record into the plain CSV, and returns the grades by name.
func (w workspace) gradeColumn(record string, flags ...string) map[string]string {
	w.t.Helper()
	return csvColumn(w.t, w.pigarena(append([]string{"grades", record}, flags...)...).endsWith(w.t, 0).stdout, "grade")
}

// playBots records a tournament of house bots, which count as students when they are named.
func (w workspace) playBots(record string, args ...string) {
	w.t.Helper()
	w.pigarena(append([]string{"run", "--target", "30", "--out", record}, args...)...).endsWith(w.t, 0)
}

func TestOnlyTheBonusHangsOnClassmatesOrDice(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.playBots("weak.db", "ann=hold:8", "bob=hold:2", "--seed", "1")
	w.playBots("strong.db", "ann=hold:8", "cy=hold:30", "hard", "--seed", "2")
	w.write("no bonus.toml", "[rubric]\nbonus = 0\n")
	fair := w.gradeColumn("weak.db", "--config", "no bonus.toml")["ann"]
	if other := w.gradeColumn("strong.db", "--config", "no bonus.toml")["ann"]; fair != other {
		t.Errorf("one bot earns %s in one class and %s in another", fair, other)
	}
	base, _ := sheet.Number(fair)
	first, _ := sheet.Number(w.gradeColumn("weak.db")["ann"])
	strong := w.gradeColumn("strong.db")
	if bonus := first - base; base < 40 || bonus < 4.99 || bonus > 5.01 || strong["ann"] != fair || len(strong) != 2 {
		t.Errorf("ann has %v with no bonus and %v as the first; the class in which she is last has %v", base, first, strong)
	}
}

func TestGradesListWhoIsUnmatched(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.playBots("t.db", "ann=hold:10", "bob=hold:10", "cy=hold:10", "stranger=hold:10")
	w.write("fair.toml", "roster = 'people.csv'\n"+fairRubric)
	w.write("people.csv", "bot,name,id,late\nann,Ann,1,\nann,Partner,2,\nbob,Bob,3,late\ncy,Cy,4,\ngone,Dropout,5,\n")
	const book = "Student;ID;Quiz (1);Pig (2)\nPoints Possible;;5,00;20,00\nAnn;1;4,50;<a>\nPartner;2;;<b>\nBob;3;;EX\nDropout;5;;\n"
	w.write("book.csv", strings.NewReplacer("<a>", "", "<b>", "3").Replace(book))
	grades := []string{"grades", "t.db", "--config", "fair.toml", "--gradebook", "book.csv"}
	got := w.pigarena(append(grades, "--column", "pig", "--points", "12.5")...).endsWith(t, 0,
		`not in this tournament: Dropout \(5\)`, `not in the roster: stranger`, `not in the gradebook:\n  Cy \(4\) with 8.75`,
		`no submission.*\n  Dropout \(5\)`, `Excused.*\n  Bob \(3\)`, `replaced:\n  Partner \(2\) had 3`, `Late, .*Bob \(3\)`)
	if diff := cmp.Diff(strings.NewReplacer("<a>", "8,75", "<b>", "8,75").Replace(book), got.stdout); diff != "" {
		t.Errorf("gradebook (-want +got):\n%s", diff)
	}

	w.write("people.csv", "bot,id\nann,1\nbob,2\ncy,3\nstranger,4\n")
	w.wantRefusal(grades, `give --column, one of "Quiz (1)", "Pig (2)"`)
	w.wantRefusal([]string{"grades", "t.db", "--column", "Pig"}, "--column needs a --gradebook")
	w.wantRefusal([]string{"grades", "t.db", "--roster", "gone.csv"}, "gone.csv")
	w.write("book.csv", "Student,ID,Pig (2)\nPoints Possible,,\"1,000\"\nAnn,1,\n")
	w.wantRefusal(grades, "say what a full grade is with --points")
	w.write("book.csv", "Student,ID,Pig (2)\nAnn,77,\n")
	if got := w.pigarena(grades...).endsWith(t, exitUsage, "no student matches"); got.stdout != "" {
		t.Errorf("another course's gradebook was written:\n%s", got.stdout)
	}
}

func TestThePlainCSVCannotHoldAFormula(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.playBots("t.db", "ann=hold:10", "easy")
	w.write("fair.toml", fairRubric)
	w.write("people.csv", "bot,name,id,email\nann,\"=1+1, Ann\",7,ann@example.edu\n")
	got := w.pigarena("grades", "t.db", "--config", "fair.toml", "--roster", "people.csv").endsWith(t, 0)
	want := [][]string{
		{"name", "id", "email", "bot", "grade", "out_of", "late", "place", "note", "percent_against_hold:10"},
		{"'=1+1, Ann", "7", "ann@example.edu", "ann", "70.00", "100.00", "", "1", "", "50.00"},
	}
	if diff := cmp.Diff(want, csvRows(t, got.stdout)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestABotThatMustBeRunAgainIsGradedOnlyAsRecorded(t *testing.T) {
	t.Parallel()
	need(t, "python3")
	w := newWorkspace(t)
	w.writeStarter("class/ann", "python", `= "pure"`, `= "interleaved"`)
	w.write("class/roster.csv", "bot,name\nann,Ann Lee\n")
	w.write("fair.toml", fairRubric)
	w.playField("t.db", "easy")
	before := w.gradeColumn("t.db", "--config", "fair.toml")
	if err := os.Rename(w.path("class"), w.path("moved")); err != nil {
		t.Fatal(err)
	}
	w.pigarena("grades", "t.db").endsWith(t, exitUsage, "ann is missing", "--field")
	if after := w.gradeColumn("t.db", "--config", "fair.toml", "--field", "moved"); before["Ann Lee"] == "" || !cmp.Equal(before, after) {
		t.Errorf("the grades were %v, and are %v", before, after)
	}
	w.writeStarter("moved/ann", "python", ">= 10", ">= 20")
	w.pigarena("grades", "t.db", "--field", "moved").endsWith(t, exitUsage, "ann has changed")
}

func TestBotsThatAreTheSameShareTheirBestPlace(t *testing.T) {
	t.Parallel()
	for name, args := range map[string][]string{
		"the same content":            {"ann=random", "bob=random"},
		"the same content, disguised": {"ann=random", "bob=random", "--anonymous"},
		"the same table":              {"ann=hold:40", "bob=hold:50"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t)
			w.fixKey()
			w.playBots("t.db", append(args, "cy=hold:2", "--games", "100", "--seed", longSeed)...)
			w.write("bonus.toml", "[rubric]\nopponents = [{ bot = 'hold:10', weight = 60, zero_at = 99, full_at = 100 }]\ngames = 100\n")
			got := w.pigarena("grades", "t.db", "--config", "bonus.toml").endsWith(t, 0).stdout
			places, grades := csvColumn(t, got, "place"), csvColumn(t, got, "grade")
			if places["ann"] == places["bob"] || grades["ann"] != "45.00" || grades["bob"] != "45.00" || grades["cy"] != "40.00" {
				t.Errorf("want two places, and the first's bonus for both:\n%s", got)
			}
		})
	}
}
