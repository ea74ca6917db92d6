package sheet

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	pointDecimal = regexp.MustCompile(`^-?\d+\.\d{1,2}$`)
	commaDecimal = regexp.MustCompile(`^-?\d+,\d{1,2}$`)
)

// usesDecimalComma goes by the sheet's own numbers, and without any by its delimiter.
func (s *Sheet) usesDecimalComma() bool {
	votes := 0
	for _, row := range s.Rows {
		for _, value := range row.Cells() {
			if commaDecimal.MatchString(value) {
				votes++
			} else if pointDecimal.MatchString(value) {
				votes--
			}
		}
	}
	return votes > 0 || (votes == 0 && s.delimiter == ';')
}

// Number reads a cell such as 100, 12.5 or 12,50. It refuses 1,000 and 1.000, which have two readings.
func Number(text string) (float64, bool) {
	if commaDecimal.MatchString(text) {
		text = strings.Replace(text, ",", ".", 1)
	}
	if _, err := strconv.Atoi(text); err != nil && !pointDecimal.MatchString(text) {
		return 0, false
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil
}

// SetNumbers writes numbers, by the index of their row, into a column.
func (s *Sheet) SetNumbers(column int, numbers map[int]float64) {
	comma := s.usesDecimalComma()
	for row, number := range numbers {
		text := strconv.FormatFloat(number, 'f', 2, 64)
		if comma {
			text = strings.Replace(text, ".", ",", 1)
		}
		s.SetText(row, column, text)
	}
}

// SetText writes a cell. The text must be ASCII, which is the same in every encoding.
func (s *Sheet) SetText(row, column int, text string) {
	if strings.ContainsAny(text, "\"\r\n"+string(s.delimiter)) {
		text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	s.edits[place{row, column}] = text
}

// A place is a cell, by the index of its row.
type place struct{ row, column int }

// String returns the file with its edits, in its own encoding. Only UTF-16 becomes UTF-8.
func (s *Sheet) String() string {
	var out strings.Builder
	at, previous := 0, place{row: -1}
	inOrder := func(a, b place) int { return slices.Compare([]int{a.row, a.column}, []int{b.row, b.column}) }
	for _, p := range slices.SortedFunc(maps.Keys(s.edits), inOrder) {
		cells := s.Rows[p.row].cells
		reached := min(p.column, len(cells)-1)
		target := cells[reached]
		if p.column > reached { // the row was saved without its last, empty cells
			target.start = target.end
		}
		if previous.row == p.row {
			reached = max(reached, previous.column)
		}
		out.WriteString(s.file.Bytes[at:target.start] + strings.Repeat(string(s.delimiter), p.column-reached))
		out.WriteString(s.edits[p])
		at, previous = target.end, p
	}
	return out.String() + s.file.Bytes[at:]
}

// Readable is String as UTF-8, for a terminal.
func (s *Sheet) Readable() string { return s.file.Decode(s.String()) }
