package terminal

import (
	"regexp"
	"strconv"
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

// Wrap breaks a line between words to fit a width, unless 0. The terminal must fold a long word or command.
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

// Explain returns a notice's lines, with the flag of its setting.
func Explain(notice results.Notice) []string {
	if notice.Setting != "" && notice.Fix != "" {
		notice.Fix += " (--" + notice.Setting + ")"
	} else if notice.Setting != "" {
		notice.Message += " (--" + notice.Setting + ")"
	}
	return notice.Lines()
}

// Text joins lines that stay text, wrapped to a width unless that is 0.
func Text(lines []string, width int) string {
	var text strings.Builder
	for _, line := range lines {
		for _, part := range Wrap(results.Printable(line), width) {
			text.WriteString(part + "\n")
		}
	}
	return text.String()
}

var plainWord = regexp.MustCompile(`^[\pL\pN_@%+:,./-][\pL\pN_@%+=:,./-]*$`)

// ShellLine quotes words for a POSIX shell, without any character that a terminal obeys.
func ShellLine(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		switch {
		case plainWord.MatchString(word):
			quoted[i] = word
		case results.Printable(word) == word:
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		default:
			escaped := strconv.QuoteToASCII(word)
			quoted[i] = "$'" + strings.ReplaceAll(escaped[1:len(escaped)-1], "'", `\'`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
