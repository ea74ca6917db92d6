package course

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// In these books <1> and <2> are the empty cells that two students' grades go in.
const (
	canvasBook = `Student,ID,SIS User ID,SIS Login ID,Section,Quiz (11),Pig bot (12),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,20.00,(read only)
"Müller, Zoë",101,0042,zoe@example.edu,"A",9.50,<1>,95.00
"O'Neil, Pat ""PJ""",102,0043,pat@example.edu,B , 7.00,<2>,70.00
`
	moodleBook = `Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Last modified (grade)","Feedback comments"
"Participant 101","Zoë Müller",zoe@example.edu,Submitted,<1>,20.00,-,"Two
lines"
"Participant 102","Pat O'Neil",pat@example.edu,Submitted,<2>,20.00,"Monday, 2 March 2026",
`
	germanBook = `ID;Vollständiger Name;Status;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)
Teilnehmer/in101;Zoë Müller;Abgegeben;<1>;20,00;Montag, 2. März
Teilnehmer/in102;Pat O'Neil;Abgegeben;<2>;20,00;-
`
)

func withCells(book, first, second string) string {
	return strings.NewReplacer("<1>", first, "<2>", second).Replace(book)
}

func bothGrades(platform Platform) []Grade {
	return []Grade{{Student{Bot: "z", ID: "101", Platform: platform}, 17.5}, {Student{Bot: "p", ID: "102", Platform: platform}, 0}}
}

func fill(t *testing.T, text, column string, grades []Grade) (*Gradebook, Filling) {
	t.Helper()
	book, err := ReadGradebook(saved(t, text), column)
	must(t, err)
	return book, book.Fill(grades)
}

func TestGradebooksAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	swap := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	prefix := func(text string) func(string) string { return func(book string) string { return text + book } }
	for name, saving := range map[string]struct {
		edit     func(string) string
		encoding encoding.Encoding
	}{
		"clean":           {swap(), encoding.Nop},
		"byte-order mark": {prefix("\uFEFF"), encoding.Nop},
		"UTF-16":          {prefix("\uFEFF"), unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
		"unmarked UTF-16": {swap(), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
		"Windows-1252":    {swap(), charmap.Windows1252},
		"CRLF":            {swap("\n", "\r\n"), encoding.Nop},
		"CR":              {swap("\n", "\r"), encoding.Nop},
		"empty rows":      {swap("\n", "\n\n \n"), encoding.Nop},
		"a title row":     {prefix("CS 101, spring; grades\n\n"), encoding.Nop},
		"upper case":      {strings.ToUpper, encoding.Nop},
		"lower case":      {strings.ToLower, encoding.Nop},
		"no last newline": {strings.TrimSpace, encoding.Nop},
	} {
		for _, c := range []struct {
			name, book, column string
			platform           Platform
			// The grades and the maximum, as the book must spell them.
			first, second, points string
		}{
			{"Canvas", canvasBook, "pig BOT", Canvas, "17.50", "0.00", "20.00"},
			{"Canvas with semicolons", swap(", ", ", ", ",", ";", ".00", ",00", ".50", ",50")(swap(", 7", ",7")(canvasBook)), "Pig bot (12)", Canvas, "17,50", "0,00", "20,00"},
			{"Moodle", moodleBook, "", Moodle, "17.50", "0.00", "20.00"},
			{"Moodle with tabs", swap(",", "\t")(moodleBook), "", Moodle, "17.50", "0.00", "20.00"},
			{"Moodle with quoted decimal commas", swap("20.00", `"20,00"`)(moodleBook), "", Moodle, `"17,50"`, `"0,00"`, "20,00"},
			{"Moodle in German", germanBook, "", Moodle, "17,50", "0,00", "20,00"},
		} {
			t.Run(c.name+"/"+name, func(t *testing.T) {
				text := saving.edit(c.book)
				raw, err := saving.encoding.NewEncoder().String(withCells(text, "", ""))
				must(t, err)
				book, filling := fill(t, raw, c.column, bothGrades(c.platform))
				equal(t, "filling", Filling{Filled: 2}, filling)
				equal(t, "points", c.points, book.Points)
				want := withCells(text, c.first, c.second)
				equal(t, "book on a terminal", want, book.Readable())
				if saving.encoding == charmap.Windows1252 { // which could be any code page, and so keeps its bytes
					want, err = saving.encoding.NewEncoder().String(want)
					must(t, err)
				}
				equal(t, "book", want, book.String())
			})
		}
	}
}

// A maximum that went unseen would have everybody graded out of 100.
func TestTheMaximumIsNeverOverlooked(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ book, column, old, edited, want string }{
		{canvasBook, "Pig bot", "Points Possible", "Mögliche Punkte", "20.00"},
		{canvasBook, "Pig bot", "(12)", "（12）", "20.00"},
		{moodleBook, "", "<1>,20.00", ",", "20.00"},
		{moodleBook, "", "<1>,20.00", ",#VALUE!", "#VALUE!"},
		{moodleBook, "", "comments\"\n", "comments\"\n,,,,points,points,,\n", "20.00"},
	} {
		book, _ := fill(t, strings.Replace(c.book, c.old, c.edited, 1), c.column, nil)
		equal(t, c.edited, c.want, book.Points)
	}
}

func TestWhatCannotSimplyBeFilledIsListed(t *testing.T) {
	t.Parallel()
	const book = "Student,ID,Section,Pig (1)\nExcused,1,A,ex\nAbsent,2,A,3\nRegraded,3,A,<1>\nSame,4,A,<2>\nTwice,5,A,\n"
	grade := func(bot, id string) Grade {
		return Grade{Student{Bot: bot, Name: "Absent", ID: id, Platform: Canvas}, 9}
	}
	got, filling := fill(t, withCells(book, "4.5", "9"), "", []Grade{grade("a", "1"), grade("b", "3"), grade("b", "4"), grade("c", "5"), grade("d", "5"), grade("e", "6")})
	equal(t, "filling", Filling{
		Filled: 2, Excused: []string{"Excused (1)"}, NoSubmission: []string{"Absent (2)"}, Replaced: []string{"Regraded (3) had 4.5"},
		Ambiguous: []string{"Twice (5)"}, NotInGradebook: []string{"Absent (6) with 9.00"},
	}, filling)
	equal(t, "book", withCells(book, "9.00", "9.00"), got.String())
}

func TestStudentsAreMatchedAcrossPlatforms(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		book    string
		student Student
		matches bool
	}{
		"the school's id":                     {canvasBook, Student{ID: "0042", Platform: Gradescope}, true},
		"the school's id, without its zeros":  {canvasBook, Student{ID: "42", Platform: Gradescope}, true},
		"an address":                          {moodleBook, Student{ID: "9", Email: "Zoe@Example.edu", Platform: Gradescope}, true},
		"an id that was typed in the roster":  {canvasBook, Student{ID: "101", Platform: Folders}, true},
		"a school's id that is also Canvas's": {canvasBook, Student{ID: "101", Platform: Gradescope}, false},
		"a school's id that is also Moodle's": {moodleBook, Student{ID: "101", Platform: Gradescope}, false},
		"another platform's id":               {canvasBook, Student{ID: "101", Platform: Moodle}, false},
		"a name alone":                        {moodleBook, Student{Name: "Zoë Müller", Platform: Moodle}, false},
	} {
		column := map[string]string{canvasBook: "Pig bot"}[c.book]
		book, _ := fill(t, withCells(c.book, "", ""), column, []Grade{{c.student, 5}})
		equal(t, name, withCells(c.book, map[bool]string{true: "5.00"}[c.matches], ""), book.String())
	}
}

func TestAnAddressOnTwoRowsFillsNeither(t *testing.T) {
	t.Parallel()
	text := strings.ReplaceAll(withCells(moodleBook, "", ""), "pat@", "zoe@")
	book, filling := fill(t, text, "", []Grade{{Student{Email: "zoe@example.edu", Platform: Gradescope}, 5}})
	equal(t, "filling", Filling{Ambiguous: []string{"Zoë Müller (101)", "Pat O'Neil (102)"}}, filling)
	equal(t, "book", text, book.String())
}

func TestUnclearGradebooksAreRefusedWithTheCause(t *testing.T) {
	t.Parallel()
	const header = "Student,ID,Section,Pig (1)\n"
	for _, c := range []struct{ text, column, says string }{
		{canvasBook, "", `to fill: choose one of "Quiz (11)", "Pig bot (12)"`},
		{canvasBook, "Essay", `no column "Essay" to fill`},
		{canvasBook, "ID", `no column "ID" to fill`},
		{canvasBook, "Current Score", `no column "Current Score" to fill`},
		{"Student,ID,Pig (1),Pig (2)\nAnn,1,,\n", "Pig", "not clear which column"},
		{"Student,ID,Section\nAnn,1,A\n", "", "create the assignment"},
		{header, "", "no students"},
		{header + "Ann,1,A,\nBob,01,A,\n", "", "on lines 2 and 3"},
		{header + "Ann,1.2E+11,A,\n", "", "line 2: a spreadsheet has turned the id"},
		{header + "Bob,2,A,\nLee, Ann,1,A,\n", "", "line 3 has 5 cells under 4 headings"},
		{header + "Bob,2,A,\n\"Lee, An", "", "line 3: a quotation mark is never closed"},
		{"name,mark\nAnn,1\n", "", "neither a Canvas gradebook"},
		{"", "", "is empty: export it again"},
		{tree{"xl/workbook.xml": ""}.zipped(t), "", "a sheet as CSV"},
	} {
		_, err := ReadGradebook(saved(t, c.text), c.column)
		wantError(t, err, c.says)
	}
}
