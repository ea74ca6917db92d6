package results

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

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
	if l.opponents() != nil {
		rows[0] = append(rows[0], "opponent")
	}
	for _, s := range l.Standings {
		rows = append(rows, []string{
			fmt.Sprint(s.Rank), SpreadsheetText(s.Name), number(s.Elo), number(s.EloLow), number(s.EloHigh),
			number(s.Score), fmt.Sprint(s.Games), fmt.Sprint(s.Wins), fmt.Sprint(s.Faults), fmt.Sprint(s.CloseToNext),
			fmt.Sprint(s.Beats), fmt.Sprint(s.Exact), fmt.Sprint(l.Partial), fmt.Sprint(s.Opponent),
		}[:len(rows[0])])
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// Printable returns text that a terminal shows on one line and does not obey:
// control characters, direction overrides and invalid bytes are spelled out.
func Printable(text string) string { return render.Printable(text) }

// SpreadsheetText returns text that a spreadsheet shows, and does not run as a formula.
func SpreadsheetText(text string) string { return render.SpreadsheetText(text) }

// Columns lays out rows as printable lines. aligns has an l or an r for each column. To fit a width
// other than 0, the widest columns give way: wrap breaks their cells into lines, and what still overruns is cut.
func Columns(rows [][]string, aligns string, width int, wrap func(cell string, width int) []string) []string {
	return render.Columns(rows, aligns, width, wrap)
}

// Nearest returns the index of the first word that takes the fewest edits to reach from what was typed, and that
// number. Letter case is free, and a swap of neighbours is one edit. If no word is near, they are -1 and 3.
func Nearest(typed string, words []string) (index, edits int) {
	letters := []rune(strings.ToLower(typed[:min(len(typed), 100)]))
	index, edits = -1, 3
	for i, word := range words {
		word = strings.ToLower(word)
		least := levenshtein.ComputeDistance(string(letters), word)
		for j := 1; j < len(letters); j++ {
			swapped := slices.Clone(letters)
			swapped[j-1], swapped[j] = swapped[j], swapped[j-1]
			least = min(least, 1+levenshtein.ComputeDistance(string(swapped), word))
		}
		// Two edits turn any short word into another, so it must be half right, or the word's start.
		if least < edits && (least <= len(typed)/2 || (typed != "" && strings.HasPrefix(word, string(letters)))) {
			index, edits = i, least
		}
	}
	return index, edits
}

func commas[T int | int64](n T) string { return humanize.Comma(int64(n)) }

func count[T int | int64](n T, noun string) string { return english.Plural(int(n), noun, "") }
