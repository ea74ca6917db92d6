package course

import (
	"strings"
	"testing"
)

func TestRosterSurvivesBeingSaved(t *testing.T) {
	t.Parallel()
	students := []Student{
		{Bot: "a", Name: `Müller, "Zoë"`, ID: "007", Email: "z@example.edu", Timing: Timing{Late: true}, Platform: Gradescope},
		{Bot: "b", Name: "=SUM(A1);-1", ID: "@b", Platform: Folders},
		{Bot: "c", Name: "a;\u00a0-b"},
	}
	got, err := ReadRoster(saved(t, string(EncodeRoster(students))))
	must(t, err)
	equal(t, "roster", students, got)
}

func TestRostersWrittenByHand(t *testing.T) {
	t.Parallel()
	for text, want := range map[string][]Student{
		"bot\nann\n": {{Bot: "ann", Name: "ann"}},
		"Class list\n\nID\tLate\tBOT\n7\tNo\tann\n8\tyes\tbob\n": {{Bot: "ann", Name: "ann", ID: "7", Timing: Timing{OnTime: true}}, {Bot: "bob", Name: "bob", ID: "8", Timing: Timing{Late: true}}},
		"bot\na\x01\n":                       {{Bot: `a\x01`, Name: `a\x01`}},
		"bot,name\nann,A\nbot,name\nbob,B\n": {{Bot: "ann", Name: "A"}, {Bot: "bob", Name: "B"}},
	} {
		got, err := ReadRoster(saved(t, text))
		must(t, err)
		equal(t, text, want, got)
	}
	for text, says := range map[string]string{
		"bot,name\n":               "no students",
		"name,id\nAnn,1\n":         "is no roster",
		"bot,name\nann,A\n,B\n":    "line 3 names no bot",
		"bot,id\nann,1.23E+11\n":   "line 2: a spreadsheet has turned the id into 1.23E+11",
		"bot,name\nann,Lee, Ann\n": "line 2 has 3 cells",
	} {
		_, err := ReadRoster(saved(t, text))
		wantError(t, err, says)
	}
}

func TestARosterInACodePageIsPointedOut(t *testing.T) {
	t.Parallel()
	f := newField(t)
	tree{"roster.csv": "bot,name\nivan,\xc8\xe2\xe0\xed\n"}.writeIn(t, f.dir)
	for _, says := range []bool{true, false} { // the import saves it as UTF-8
		warning := f.takeZip(tree{"ann_1_5_bot.py": ""}).Warning
		equal(t, warning, says, strings.Contains(warning, `"Èâàí" were read as Windows-1252`))
	}
}
