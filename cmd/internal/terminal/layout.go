package terminal

import (
	"regexp"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"github.com/pigarena/pigarena/results"
)

var (
	// label is what the rest of a wrapped line hangs under: an indent, with any number or first column.
	label = regexp.MustCompile(`^ *(\d+\. |\S+( \S+)?  +)?`)
	// verbatim starts a command to copy or a quoted line of output, which a line break would spoil.
	verbatim = regexp.MustCompile(`(?:^ *|: +)(pigarena(?:-hub)? [a-z-])|^ +(\| )`)
	word     = regexp.MustCompile(` *[^ ]+`)
)

// Wrap breaks a line between words, to fit a width unless that is 0. A word
// or a command that is too long is left for the terminal to fold.
func Wrap(line string, width int) []string {
	if width <= 0 || twwidth.Width(line) <= width {
		return []string{line}
	}
	hang := twwidth.Width(label.FindString(line))
	if hang > width/3 {
		hang = 2
	}
	whole := len(line)
	if at := verbatim.FindStringSubmatchIndex(line); at != nil {
		whole = len(strings.TrimRight(line[:max(at[2], at[4])], " "))
	}
	words := word.FindAllString(line[:whole], -1)
	if whole < len(line) {
		words = append(words, line[whole:])
	}
	return fill(words, width, hang)
}

// fill lays out words that begin with the spaces before them.
func fill(words []string, width, hang int) []string {
	lines := []string{""}
	for i, word := range words {
		next := strings.Repeat(" ", hang) + strings.TrimLeft(word, " ")
		if last := &lines[len(lines)-1]; i == 0 || twwidth.Width(*last+word) <= max(width, twwidth.Width(next)) {
			*last += word
		} else {
			lines = append(lines, next)
		}
	}
	return lines
}

// Columns lays out rows as lines. aligns has an l or an r for each column. To fit
// a width other than 0, the widest columns give way, and their cells wrap.
func Columns(rows [][]string, aligns string, width int) (lines []string) {
	const (
		gap       = "  "
		narrowest = 6
		widest    = 60 // one very long cell must not push the others off the screen
	)
	widths := make([]int, len(aligns))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], min(widest, twwidth.Width(results.Printable(cell))))
		}
	}
	total := len(gap) * (len(widths) - 1)
	for _, w := range widths {
		total += w
	}
	for ; width > 0 && total > width && slices.Max(widths) > narrowest; total-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	for _, row := range rows {
		cells, height := make([][]string, len(row)), 1
		for i, cell := range row {
			if cells[i] = []string{results.Printable(cell)}; width > 0 {
				cells[i] = fitCell(cells[i][0], widths[i])
			}
			height = max(height, len(cells[i]))
		}
		for n := range height {
			parts := make([]string, len(row))
			for i, cell := range cells {
				if n < len(cell) {
					parts[i] = cell[n]
				}
				if padding := strings.Repeat(" ", max(0, widths[i]-twwidth.Width(parts[i]))); aligns[i] == 'r' {
					parts[i] = padding + parts[i]
				} else {
					parts[i] += padding
				}
			}
			lines = append(lines, strings.TrimRight(strings.Join(parts, gap), " "))
		}
	}
	return lines
}

func fitCell(cell string, width int) []string {
	lines := fill(word.FindAllString(cell, -1), width, 0)
	for i, line := range lines {
		if twwidth.Width(line) > width {
			lines[i] = twwidth.Truncate(line, width-1) + "…"
		}
	}
	return lines
}
