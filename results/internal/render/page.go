// Package render sets out text, tables and notes for a terminal, Markdown, a spreadsheet or JSON,
// so that none of them obeys the text. It knows nothing of tournaments.
package render

import (
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Page gathers lines for a terminal, or in Markdown. Its tables are fitted to Width, unless that is 0.
type Page struct {
	Markdown bool
	Width    int
	Lines    []string
}

// Block adds lines, if any, after one empty line.
func (p *Page) Block(lines ...string) {
	if n := len(p.Lines); n > 0 && p.Lines[n-1] != "" {
		p.Lines = append(p.Lines, "")
	}
	p.Lines = append(p.Lines, lines...)
}

// Note adds an item of a list. The headline must be safe already. The details, such as a
// bot's output, may be any text, and are shown under it line for line.
func (p *Page) Note(headline string, details ...string) {
	indent := ""
	if p.Markdown {
		headline, indent = "- "+headline, "  "
	}
	if p.Markdown && len(details) > 0 {
		fence := []string{"``" + fenceFor(strings.Join(details, ""))}
		details = slices.Concat(fence, details, fence)
	}
	p.Lines = append(p.Lines, headline)
	for _, detail := range details {
		p.Lines = append(p.Lines, indent+Printable(detail))
	}
}

var markdownEscapes = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "&#64;", "://", `\://`, "www.", `www\.`,
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "(", `\(`, "|", `\|`, "~", `\~`, "$", `\$`,
)

// Text makes users' text safe to put on the page.
func (p *Page) Text(text string) string {
	if p.Markdown {
		return markdownEscapes.Replace(Printable(text))
	}
	return Printable(text)
}

// Code is Text for something to copy.
func (p *Page) Code(text string) string {
	text, fence := Printable(text), fenceFor(text)
	switch {
	case !p.Markdown:
		return text
	case fence == "`":
		return fence + text + fence
	}
	return fence + " " + text + " " + fence
}

// fenceFor returns more backticks than text holds.
func fenceFor(text string) string { return strings.Repeat("`", strings.Count(text, "`")+1) }

// Printable spells out what a terminal would obey.
func Printable(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if isControl(r) || (r == utf8.RuneError && size == 1) {
			quoted := strconv.QuoteToASCII(text[:size])
			out.WriteString(quoted[1 : len(quoted)-1])
		} else {
			out.WriteRune(r)
		}
		text = text[size:]
	}
	return out.String()
}

func isControl(r rune) bool {
	return unicode.IsControl(r) ||
		(r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp))
}

// formulaStart also looks after a semicolon, where many spreadsheets start a new cell.
var formulaStart = regexp.MustCompile(`(^|;)([\s\p{Z}"]*[-=+@＝＋－＠])`)

// SpreadsheetText returns text that a spreadsheet shows, and does not run as a formula.
func SpreadsheetText(text string) string {
	return formulaStart.ReplaceAllString(Printable(text), "$1'$2")
}

// JSON writes a value indented, and escapes the characters that JSON allows raw but a terminal obeys.
func JSON[T any](w io.Writer, value T) error {
	encoded, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	out := make([]byte, 0, len(encoded)+1)
	for _, r := range string(encoded) {
		if r > '~' && isControl(r) {
			out = fmt.Appendf(out, `\u%04x`, r)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	_, err = w.Write(append(out, '\n'))
	return err
}
