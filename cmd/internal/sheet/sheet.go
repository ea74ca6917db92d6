// Package sheet reads CSV files as spreadsheets really save them, and changes single cells while leaving every other
// byte as it was. encoding/csv cannot: it forgets quotes, empty lines and line ends.
package sheet

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/pigarena/pigarena/cmd/internal/textfile"
)

const (
	maxSize    = 32 << 20
	delimiters = ",;\t|" // tried in order
)

// A Sheet is a table below a header, perhaps with other rows above.
type Sheet struct {
	Path   string
	Header Row
	Rows   []Row // without the empty ones

	file      textfile.Verbatim
	delimiter byte
	edits     map[place]string
}

// A Row is one line's cells.
type Row struct {
	Line  int // from 1
	cells []cell
}

type cell struct {
	value      string
	start, end int // in the file
}

var excelText = regexp.MustCompile(`^="(.*)"$`)

// Cell returns a cell's text without surrounding space, or "" for a column that the row lacks.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return Tidy(r.cells[column].value)
}

// Tidy returns a text as Cell would: in NFC, without surrounding space or Excel's ="…".
func Tidy(value string) string {
	value = strings.TrimFunc(value, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' })
	if strings.HasPrefix(value, "=") {
		value = excelText.ReplaceAllString(value, "$1")
	}
	return norm.NFC.String(value)
}

// Cells returns every Cell.
func (r Row) Cells() []string {
	values := make([]string, len(r.cells))
	for i := range values {
		values[i] = r.Cell(i)
	}
	return values
}

// isEmpty also holds for the mark with which DOS ended a file.
func (r Row) isEmpty() bool { return strings.Trim(strings.Join(r.Cells(), ""), "\x1a") == "" }

// Fold makes texts equal that differ only in letter case, width and spacing.
func Fold(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(norm.NFKC.String(text), "_", " ")), " "))
}

// Column returns where the row has the first of the names, or -1.
func (r Row) Column(names ...string) int {
	cells := r.Cells()
	for _, name := range names {
		if i := slices.IndexFunc(cells, func(cell string) bool { return Fold(cell) == Fold(name) }); i >= 0 {
			return i
		}
	}
	return -1
}

// Read finds the delimiter and the header: the first row that isHeader accepts,
// given the row after it. If there is none, the Sheet is nil.
func Read(path string, isHeader func(row, next Row) bool) (*Sheet, error) {
	const mostTitleRows = 30
	file, err := textfile.ReadVerbatim(path, maxSize)
	if err != nil {
		return nil, err
	}
	for _, delimiter := range []byte(delimiters) {
		rows, unclosed := split(file, delimiter)
		next := append(slices.Clip(rows), Row{})[1:]
		for i, row := range rows[:min(len(rows), mostTitleRows)] {
			if !isHeader(row, next[i]) {
				continue
			}
			if unclosed {
				return nil, fmt.Errorf("%s, line %d: a quotation mark is never closed; "+
					"the file may be cut short, so export it again", path, rows[len(rows)-1].Line)
			}
			s := &Sheet{path, row, rows[i+1:], file, delimiter, map[place]string{}}
			return s, s.checkWidths()
		}
	}
	return nil, nil
}

// Spellings returns what a cell that was given the text may read as.
func (s *Sheet) Spellings(text string) []string { return s.file.Spellings(text) }

// MayMisread reports whether a cell would read otherwise in another code page.
func (s *Sheet) MayMisread(cell string) bool {
	return s.file.InCodePage && strings.ContainsFunc(cell, func(r rune) bool { return r > unicode.MaxASCII })
}

// checkWidths refuses a row whose cells have slipped, as after an unquoted comma in a name.
func (s *Sheet) checkWidths() error {
	width := len(s.Header.cells)
	// If no row fits the header, a delimiter ends every row.
	someFit := slices.ContainsFunc(s.Rows, func(row Row) bool { return len(row.cells) == width })
	for _, row := range s.Rows {
		if len(row.cells) > width && (someFit || strings.Join(row.Cells()[width:], "") != "") {
			return fmt.Errorf("%s, line %d has %d cells under %d headings: put quotes around a cell that holds a %q",
				s.Path, row.Line, len(row.cells), width, s.delimiter)
		}
	}
	return nil
}

func split(file textfile.Verbatim, delimiter byte) (rows []Row, unclosed bool) {
	text := file.Bytes
	at, row := len(text)-len(strings.TrimLeft(text, textfile.ByteOrderMark)), Row{Line: 1}
	for line := 1; at <= len(text); {
		var c cell
		c, unclosed = readCell(text, at, delimiter)
		c.value = file.Decode(c.value)
		row.cells = append(row.cells, c)
		line += strings.Count(c.value, "\n") + strings.Count(c.value, "\r") - strings.Count(c.value, "\r\n")
		at = c.end + 1
		if c.end < len(text) && text[c.end] == delimiter {
			continue
		}
		if strings.HasPrefix(text[c.end:], "\r\n") {
			at++
		}
		if !row.isEmpty() {
			rows = append(rows, row)
		}
		line++
		row = Row{Line: line}
	}
	return rows, unclosed
}

func readCell(text string, start int, delimiter byte) (c cell, unclosed bool) {
	rest, closed := strings.TrimLeft(text[start:], " "), true
	var quoted []string // a doubled quotation mark ends one part and starts the next
	for strings.HasPrefix(rest, `"`) {
		var part string
		part, rest, closed = strings.Cut(rest[1:], `"`)
		quoted = append(quoted, part)
	}
	end := strings.IndexAny(rest, "\r\n"+string(delimiter))
	if end < 0 {
		end = len(rest)
	}
	return cell{strings.Join(quoted, `"`) + rest[:end], start, len(text) - len(rest) + end}, !closed
}
