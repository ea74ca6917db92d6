package results

import (
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/pigarena/pigarena/results/internal/render"
)

// A Format is a way to print a leaderboard.
type Format string

// The formats.
const (
	Table    Format = "table"
	JSON     Format = "json"
	CSV      Format = "csv"
	Markdown Format = "markdown"
)

// Write prints the leaderboard. Names and reasons stay text in every format.
func (l *Leaderboard) Write(w io.Writer, format Format) error {
	switch format {
	case JSON:
		return WriteJSON(w, l)
	case CSV:
		return l.writeCSV(w)
	case Markdown, Table:
		lines := l.page(&render.Page{Markdown: format == Markdown})
		_, err := io.WriteString(w, strings.Join(lines, "\n")+"\n")
		return err
	default:
		return fmt.Errorf("unknown format %q: use table, json, csv or markdown", format)
	}
}

// Lines returns the leaderboard as Write prints a Table, but with its tables fitted to
// a terminal's width, unless that is 0. The other lines are left for the caller to wrap.
func (l *Leaderboard) Lines(width int) ([]string, error) {
	return l.page(&render.Page{Width: width}), nil
}

// WriteJSON prints a value as indented JSON that is safe to show on a terminal.
func WriteJSON[T any](w io.Writer, value T) error { return render.JSON(w, value) }

func (l *Leaderboard) writeCSV(w io.Writer) error {
	number := func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
	rows := [][]string{strings.Fields(
		"rank name elo elo_low elo_high score games wins faults close_to_next beats exact_tables partial")}
	for _, s := range l.Standings {
		rows = append(rows, []string{
			fmt.Sprint(s.Rank), SpreadsheetText(s.Name), number(s.Elo), number(s.EloLow), number(s.EloHigh),
			number(s.Score), fmt.Sprint(s.Games), fmt.Sprint(s.Wins), fmt.Sprint(s.Faults), fmt.Sprint(s.CloseToNext),
			fmt.Sprint(s.Beats), fmt.Sprint(s.Exact), fmt.Sprint(l.Partial),
		})
	}
	return csv.NewWriter(w).WriteAll(rows)
}
