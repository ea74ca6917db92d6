package sheet

import (
	"encoding/csv"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/cmd/internal/textfile"
)

var sheetSeeds = []string{
	"title\r\n\r\nname, MARK \r\n\"two\nlines, \"\"quoted\"\"\",=\"007\"\r\n,\r\n\u00a0Zoe\u0308\u200b,\"a,b\"\r\n\x1a",
	"a,mark,b\n \"x\" ,\"old\", y \n\n", "\uFEFFa;b;mark\rx\ry;1,5;\r", "a\tmark\n1.5\t\t\n", "mark|a\n\"x|\n", "a,mark\n\"1,5\",",
}

// What encoding/csv accepts must be read alike. It refuses much that a spreadsheet opens.
func FuzzSplitAgreesWithCSV(f *testing.F) {
	for i, text := range sheetSeeds {
		f.Add(text, uint8(i))
		f.Add(text, uint8(0))
	}
	f.Fuzz(func(t *testing.T, text string, which uint8) {
		delimiter := delimiters[int(which)%len(delimiters)]
		got, unclosed := split(textfile.Verbatim{Bytes: text}, delimiter)
		// It knows only one line end, and no byte-order mark.
		plain := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace
		reader := csv.NewReader(strings.NewReader(plain(strings.TrimLeft(text, textfile.ByteOrderMark))))
		reader.Comma, reader.FieldsPerRecord = rune(delimiter), -1
		var want []Row
		for values, err := reader.Read(); err != io.EOF; values, err = reader.Read() {
			if err != nil {
				return
			}
			var row Row
			row.Line, _ = reader.FieldPos(0)
			for _, value := range values {
				row.cells = append(row.cells, cell{value: value})
			}
			if !row.isEmpty() {
				want = append(want, row)
			}
		}
		if unclosed || !slices.EqualFunc(got, want, func(a, b Row) bool {
			return a.Line == b.Line && slices.EqualFunc(a.cells, b.cells, func(a, b cell) bool { return Tidy(plain(a.value)) == Tidy(b.value) })
		}) {
			t.Errorf("got %+v, unclosed: %t; want %+v", got, unclosed, want)
		}
	})
}

func FuzzOnlyTheSetCellChanges(f *testing.F) {
	for _, text := range sheetSeeds {
		f.Add([]byte(text), uint8(0), uint16(250))
	}
	path := filepath.Join(f.TempDir(), "sheet.csv")
	f.Fuzz(func(t *testing.T, content []byte, which uint8, hundredths uint16) {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		s, err := Read(path, func(row, _ Row) bool { return row.Column("mark") >= 0 })
		if s == nil || err != nil || len(s.Rows) == 0 {
			return
		}
		file, err := textfile.ReadVerbatim(path, maxSize)
		before := file.Bytes
		if err != nil || s.String() != before {
			t.Fatalf("unedited, %q becomes %q, %v", before, s, err)
		}
		index, column, number := int(which)%len(s.Rows), s.Header.Column("mark"), float64(hundredths)/100
		s.SetNumbers(column, map[int]float64{index: number})
		after := s.String()
		rows, unclosed := split(textfile.Verbatim{Bytes: after, InCodePage: file.InCodePage}, s.delimiter)
		if unclosed || len(rows) <= len(s.Rows) {
			t.Fatalf("%q becomes %q", before, after)
		}
		was, row := s.Rows[index], rows[len(rows)-len(s.Rows)+index]
		if got, ok := Number(row.Cell(column)); !ok || got != number || len(row.cells) != max(len(was.cells), column+1) {
			t.Fatalf("%v is not in its cell of %q", number, after)
		}
		// Putting back what stood there must give the file.
		old, set := was.cells[min(column, len(was.cells)-1)], row.cells[column]
		restored := after[:set.start] + before[old.start:old.end] + after[set.end:]
		if column >= len(was.cells) {
			restored = after[:set.start-(column+1-len(was.cells))] + after[set.end:]
		}
		if restored != before {
			t.Errorf("%q becomes %q", before, after)
		}
	})
}
