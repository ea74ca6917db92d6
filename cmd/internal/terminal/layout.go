package terminal

import (
	"regexp"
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
		last := &lines[len(lines)-1]
		if i == 0 || twwidth.Width(*last+word) <= max(width, twwidth.Width(next)) {
			*last += word
		} else {
			lines = append(lines, next)
		}
	}
	return lines
}

// Columns lays out rows as lines. aligns has an l or an r for each column. To fit
// a width other than 0, the widest columns give way, and their cells wrap.
func Columns(rows [][]string, aligns string, width int) []string {
	return results.Columns(rows, aligns, width, func(cell string, width int) []string {
		return fill(word.FindAllString(cell, -1), width, 0)
	})
}
