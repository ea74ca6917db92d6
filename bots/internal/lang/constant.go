package lang

// A constant is a name that is given a plain number outside any function.

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// A Constant is one in a file's text.
type Constant struct {
	Name string
	// Start and End are the offsets of its number, with its sign and without a suffix such as L or f.
	Start, End int
	// Whole is set if it is declared with a type that holds no fraction.
	Whole bool
}

// Constants says how a language writes them.
type Constants struct {
	// pattern has the groups name and number. The number ends its expression, and that end is part of the match.
	pattern *regexp.Regexp
	// depth is how many braces may stand around one, as a class's do.
	depth int
}

// plainNumber has no 0 before a digit, which in C would make it octal.
const plainNumber = `(?P<number>[-+]?(?:(?:0|[1-9][\d_]*)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?)`

var (
	pythonConstants = Constants{pattern: regexp.MustCompile(
		`(?m)^\x{FEFF}?(?P<name>[\pL_][\pL\d_]*)[ \t]*(?::[^=\n]+)?=[ \t]*` + plainNumber + `[ \t\r;]*$`)}
	// bracedConstants takes "#define NAME 1", "NAME = 1" after a type or before one, and "NAME{1}".
	bracedConstants = Constants{pattern: regexp.MustCompile(`(?m)` +
		`^[ \t]*#[ \t]*define[ \t]+(?P<name>\w+)[ \t(]+` + plainNumber + `[fFlLuU]*[ \t\r)]*$|` +
		`(?P<name>[\pL_$][\pL\d_$]*)(?:[ \t]+(?:u?int|float)\d*)?(?:\s*=\s*|[ \t]*\{[ \t]*)` + plainNumber +
		`[fFdDlLuU]*[ \t\r]*(?:[;,)}]|$)`)}
	classConstants = Constants{bracedConstants.pattern, 1}

	wholeType = regexp.MustCompile(`\b(u?int\d*(_t)?|Integer|[lL]ong|short|byte|unsigned|size_t|enum)\b`)
	// scopeStart opens braces that hold constants, as those of a function do not.
	scopeStart = regexp.MustCompile(`\b(enum|namespace)\b[\w\s:]*$`)
	groupStart = regexp.MustCompile(`\b(const|var)\s*$`)
)

// FindConstants returns those of a source file, in order.
func FindConstants(file string, content []byte) (found []Constant) {
	language, _ := Of(file)
	syntax, text := language.Constants, string(content)
	switch {
	case IsHeader(file):
		syntax = bracedConstants
	case IsNotebook(file):
		text = codeInPlace(content)
	case syntax.pattern == nil:
		return nil
	}
	bare, names := Scan(file, text).Bare, syntax.pattern.SubexpNames()
	var open brackets
	for _, at := range syntax.pattern.FindAllStringSubmatchIndex(bare, -1) {
		var c Constant
		for group, name := range names {
			if start, end := at[2*group], at[2*group+1]; start >= 0 && name == "name" {
				c.Name = bare[start:end]
			} else if start >= 0 && name == "number" {
				c.Start, c.End = start, end
			}
		}
		if open.advance(bare, at[0]); open.hidesWhatFollows(syntax.depth) {
			continue
		}
		line := bare[strings.LastIndexAny(bare[:at[0]], ";\n")+1 : c.Start]
		c.Whole = language != python && wholeType.MatchString(line)
		found = append(found, c)
	}
	return found
}

// brackets are those that are open at some offset of bare code.
type brackets struct {
	offset int
	kinds  []byte // each is the bracket itself, or 0 if it only groups constants
}

func (b *brackets) advance(bare string, to int) {
	const lookBack = 100
	for ; b.offset < to; b.offset++ {
		switch kind := bare[b.offset]; kind {
		case '{', '(', '[':
			before := bare[max(0, b.offset-lookBack):b.offset]
			if (kind == '{' && scopeStart.MatchString(before)) || (kind == '(' && groupStart.MatchString(before)) {
				kind = 0
			}
			b.kinds = append(b.kinds, kind)
		case '}', ')', ']':
			b.kinds = b.kinds[:max(0, len(b.kinds)-1)]
		}
	}
}

func (b *brackets) hidesWhatFollows(depth int) bool {
	return bytes.Count(b.kinds, []byte{'{'}) > depth || bytes.ContainsAny(b.kinds, "([")
}

var jsonStringPart = regexp.MustCompile(`(\\")+|\\.|"`)

// codeInPlace returns a notebook with all but its code blanked, and that code unquoted at its old offsets.
func codeInPlace(notebook []byte) string {
	code, from := bytes.Repeat([]byte{' '}, len(notebook)), 0
	cells, _ := cellsOf(notebook) // one that cannot be read has no code
	for _, cell := range cells {
		from += bytes.Index(notebook[from:], cell.Source)
		var lines []json.RawMessage
		if json.Unmarshal(cell.Source, &lines) != nil {
			lines = []json.RawMessage{cell.Source}
		}
		for _, line := range slices.DeleteFunc(lines, func(json.RawMessage) bool { return cell.Type != "code" }) {
			from += bytes.Index(notebook[from:], line)
			from += copy(code[from:], jsonStringPart.ReplaceAllFunc(line, unquoteInPlace))
		}
	}
	return string(code)
}

func unquoteInPlace(part []byte) []byte {
	switch string(part) {
	case `"`:
		return []byte("\n")
	case `\n`, `\r`:
		return []byte(" \n")
	case `\t`:
		return []byte("  ")
	}
	if quotes := len(part) / 2; part[1] == '"' { // which must stay together, as three begin a long string
		return []byte(strings.Repeat(" ", quotes) + strings.Repeat(`"`, quotes))
	}
	return part
}
