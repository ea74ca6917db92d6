package results

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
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
	case Markdown:
		return l.writePage(w, markdownStyle, 0)
	case Table:
		return l.writePage(w, terminalStyle, 0)
	default:
		return fmt.Errorf("unknown format %q: use table, json, csv or markdown", format)
	}
}

// WriteJSON prints a value as indented JSON that is safe to show on a terminal.
func WriteJSON[T any](w io.Writer, value T) error {
	encoded, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	_, err = w.Write(append(escapeJSONControls(encoded), '\n'))
	return err
}

func (l *Leaderboard) writeCSV(w io.Writer) error {
	number := func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
	rows := [][]string{{"rank", "name", "elo", "elo_low", "elo_high", "score", "games", "wins", "faults", "close_to_next", "beats", "exact_tables", "partial"}}
	for _, s := range l.Standings {
		rows = append(rows, []string{
			fmt.Sprint(s.Rank), SpreadsheetText(s.Name), number(s.Elo), number(s.EloLow), number(s.EloHigh), number(s.Score),
			fmt.Sprint(s.Games), fmt.Sprint(s.Wins), fmt.Sprint(s.Faults), fmt.Sprint(s.CloseToNext), fmt.Sprint(s.Beats),
			fmt.Sprint(s.Exact), fmt.Sprint(l.Partial),
		})
	}
	return csv.NewWriter(w).WriteAll(rows)
}
