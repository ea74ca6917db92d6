package sheet

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// read takes the row with the heading "mark" for the header.
func read(t *testing.T, text string) *Sheet {
	t.Helper()
	path := filepath.Join(t.TempDir(), "sheet.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := Read(path, func(row, _ Row) bool { return row.Column("mark") >= 0 })
	if s == nil || err != nil {
		t.Fatalf("%q: no sheet, and the error %v", text, err)
	}
	return s
}

func TestCellsAndTheirLines(t *testing.T) {
	s := read(t, "title\r\n\r\nname, MARK \r\n\"two\nlines, \"\"quoted\"\"\",=\"007\"\r\n,\r\n\u00a0Zoe\u0308\u200b, \"a,b\"\r\n\x1a")
	want := []struct {
		line  int
		cells []string
	}{{4, []string{"two\nlines, \"quoted\"", "007"}}, {7, []string{"Zoë", "a,b"}}}
	if len(s.Rows) != len(want) {
		t.Fatalf("rows %+v, want %+v", s.Rows, want)
	}
	for i, row := range s.Rows {
		if row.Line != want[i].line || !slices.Equal(row.Cells(), want[i].cells) {
			t.Errorf("line %d has %q, want %+v", row.Line, row.Cells(), want[i])
		}
	}
}

func TestOnlyTheSetCellChanges(t *testing.T) {
	for before, after := range map[string]string{
		"a,mark,b\n \"x\" ,\"old\", y \n\n": "a,mark,b\n \"x\" ,2.50, y \n\n",
		"a,b,mark\r\nx\r\ny,1,\r\n":         "a,b,mark\r\nx,,2.50\r\ny,1,\r\n",
		"a,mark\nx,":                        "a,mark\nx,2.50",
		"a,mark\nx,,\ny,,\n":                "a,mark\nx,2.50,\ny,,\n",
		"sep=;\na;mark\nx;\n":               "sep=;\na;mark\nx;2,50\n",
		"a;mark\n1.5;\n":                    "a;mark\n1.5;2.50\n",
		"a,mark\n\"1,5\",\n":                "a,mark\n\"1,5\",\"2,50\"\n",
		"a\tmark\n1,5\t\n":                  "a\tmark\n1,5\t2,50\n",
		"a|mark\nx, y|\n":                   "a|mark\nx, y|2.50\n",
	} {
		s := read(t, before)
		if s.SetNumbers(s.Header.Column("mark"), map[int]float64{0: 2.5}); s.String() != after {
			t.Errorf("%q became %q, want %q", before, s, after)
		}
	}
}

func TestNumber(t *testing.T) {
	for text, want := range map[string]float64{"100": 100, "12.5": 12.5, "12,50": 12.5, "-1": -1} {
		if got, ok := Number(text); !ok || got != want {
			t.Errorf("%q is read as %v, %v", text, got, ok)
		}
	}
	for _, text := range []string{"1,000", "1.000", "", "EX", "NaN", "1e3"} {
		if got, ok := Number(text); ok {
			t.Errorf("%q is read as %v", text, got)
		}
	}
}

func TestLineEndsInsideACellCountInEverySpelling(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		if s := read(t, "mark"+end+`"two`+end+`lines"`+end+"last"); s.Rows[1].Line != 4 {
			t.Errorf("with %q, the last row is on line %d", end, s.Rows[1].Line)
		}
	}
}
