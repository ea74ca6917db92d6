package export

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/pigarena/pigarena/results"
)

// A sheet writes rows a cell at a time. There may be billions, so each name is made safe only once.
type sheet struct {
	out     *bufio.Writer
	format  results.Format
	columns []string
	spelt   map[string]string // each name as the format has it
	row     []byte
	column  int
	rows    int64
	err     error
}

func newSheet(w io.Writer, format results.Format, columns []string) *sheet {
	s := &sheet{out: bufio.NewWriterSize(w, 64<<10), format: format, columns: columns, spelt: map[string]string{}}
	switch format {
	case results.CSV:
		s.row = []byte(strings.Join(columns, ",") + "\n")
	case results.JSON:
		s.row = []byte("[")
	}
	return s
}

// cell adds one that is spelt already.
func (s *sheet) cell(text string) {
	switch {
	case s.column > 0:
		s.row = append(s.row, ',')
	case s.format == JSONLines:
		s.row = append(s.row, '{')
	case s.format == results.JSON && s.rows > 0:
		s.row = append(s.row, ",\n{"...)
	case s.format == results.JSON:
		s.row = append(s.row, "\n{"...)
	}
	if s.format != results.CSV {
		s.row = append(append(append(s.row, '"'), s.columns[s.column]...), `":`...)
	}
	s.row, s.column = append(s.row, text...), s.column+1
}

func (s *sheet) numbers(all ...int) {
	for _, n := range all {
		s.cell(strconv.Itoa(n))
	}
}

func (s *sheet) truth(is bool) { s.cell(strconv.FormatBool(is)) }

func (s *sheet) blank() {
	if s.format == results.CSV {
		s.cell("")
	} else {
		s.cell("null")
	}
}

// word is for the arena's own, which need no escapes.
func (s *sheet) word(text string) {
	if s.format != results.CSV {
		text = `"` + text + `"`
	}
	s.cell(text)
}

func (s *sheet) names(all ...string) {
	for _, name := range all {
		if s.spelt[name] == "" {
			var text strings.Builder // which cannot fail
			if s.format == results.CSV {
				_ = csv.NewWriter(&text).WriteAll([][]string{{results.SpreadsheetText(name)}})
			} else {
				_ = results.WriteJSON(&text, name)
			}
			s.spelt[name] = strings.TrimSuffix(text.String(), "\n")
		}
		s.cell(s.spelt[name])
	}
}

func (s *sheet) endRow() {
	if s.format != results.CSV {
		s.row = append(s.row, '}')
	}
	if s.format != results.JSON {
		s.row = append(s.row, '\n')
	}
	_, s.err = s.out.Write(s.row)
	s.row, s.column, s.rows = s.row[:0], 0, s.rows+1
}

func (s *sheet) close() error {
	if s.format == results.JSON {
		s.row = append(s.row, "\n]\n"...)
	}
	_, err := s.out.Write(s.row)
	return cmp.Or(err, s.out.Flush())
}
