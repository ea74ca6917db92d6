package results

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Printable returns text that a terminal shows on one line and does not obey:
// control characters, direction overrides and invalid bytes are spelled out.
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
	return unicode.IsControl(r) || (r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp))
}

// formulaStart also looks after a semicolon, where many spreadsheets start a new cell.
var formulaStart = regexp.MustCompile(`(^|;)([\s\p{Z}"]*[-=+@＝＋－＠])`)

// SpreadsheetText returns text that a spreadsheet shows, and does not run as a formula.
func SpreadsheetText(text string) string {
	return formulaStart.ReplaceAllString(Printable(text), "$1'$2")
}

var markdownEscapes = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "&#64;", "://", `\://`, "www.", `www\.`,
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "(", `\(`, "|", `\|`, "~", `\~`, "$", `\$`,
)

func markdownText(text string) string { return markdownEscapes.Replace(Printable(text)) }

// markdownCode fences text with more backticks than it holds.
func markdownCode(text string) string {
	text = Printable(text)
	if !strings.Contains(text, "`") {
		return "`" + text + "`"
	}
	fence := strings.Repeat("`", strings.Count(text, "`")+1)
	return fence + " " + text + " " + fence
}

// escapeJSONControls escapes the characters that JSON allows raw but a terminal obeys.
func escapeJSONControls(encoded []byte) []byte {
	out := make([]byte, 0, len(encoded))
	for _, r := range string(encoded) {
		if r > '~' && isControl(r) {
			out = fmt.Appendf(out, `\u%04x`, r)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	return out
}

func commas[T int | int64](n T) string { return humanize.Comma(int64(n)) }

func count[T int | int64](n T, noun string) string { return english.Plural(int(n), noun, "") }
