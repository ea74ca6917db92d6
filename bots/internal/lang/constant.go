package lang

// A constant is a name that is given a plain number outside any function.

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
)

// A Constant is one in a file's text.
type Constant struct {
	Name string
	// Start and End are the offsets of its number, with its sign and without a suffix such as L or f.
	Start, End int
	// Whole is set if it is declared with a type that holds no fraction.
	Whole bool
	// Suffix must follow a number with a point in its place.
	Suffix string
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
	floatType = regexp.MustCompile(`\b[fF]loat\b`)
	// scopeStart opens braces that hold constants, as those of a function do not.
	scopeStart = regexp.MustCompile(`\b(enum|namespace)\b[\w\s:]*$`)
	groupStart = regexp.MustCompile(`\b(const|var)\s*$`)
)

// FindConstants returns those of a source file, in order.
func FindConstants(file string, content []byte) (found []Constant) {
	if !IsNotebook(file) {
		return findConstants(file, string(content), 0)
	}
	from := len(content) - len(bytes.TrimPrefix(content, []byte("\uFEFF")))
	cells, _ := cellsOf(content[from:]) // one that cannot be read has no code
	for _, cell := range cells {        // each alone, as a broken one does not keep the others from running
		if from += bytes.Index(content[from:], cell.Source); cell.Type == "code" {
			found = append(found, findConstants(file, codeInPlace(cell.Source), from)...)
		}
		from += len(cell.Source)
	}
	return found
}

// findConstants takes a text that stands at an offset in its file.
func findConstants(file, text string, offset int) (found []Constant) {
	language, _ := Of(file)
	syntax := language.Constants
	if IsHeader(file) {
		syntax = bracedConstants
	} else if syntax.pattern == nil {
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
		if open.advance(bare, at[0]); open.hidesWhatFollows(syntax.depth) || strings.HasSuffix(bare[:at[0]], ".") {
			continue
		}
		const lookBack = 200
		declaration := bare[max(0, at[0]-lookBack):at[0]]
		declaration = declaration[strings.LastIndexAny(declaration, ";\n")+1:] + bare[at[0]:c.Start]
		c.Whole = language != python && wholeType.MatchString(declaration)
		if language == java && floatType.MatchString(declaration) && !strings.ContainsAny(bare[c.End:at[1]], "fF") {
			c.Suffix = "f"
		}
		c.Start, c.End = c.Start+offset, c.End+offset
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
		case '\\': // as in a regular expression
			b.offset++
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

// codeInPlace returns a cell's source unquoted, at its old offsets.
func codeInPlace(source json.RawMessage) string {
	code, from := bytes.Repeat([]byte{' '}, len(source)), 0
	var lines []json.RawMessage
	if json.Unmarshal(source, &lines) != nil {
		lines = []json.RawMessage{source}
	}
	for _, line := range lines {
		from += bytes.Index(source[from:], line)
		from += copy(code[from:], jsonStringPart.ReplaceAllFunc(line, unquoteInPlace))
	}
	return string(code)
}

func unquoteInPlace(part []byte) []byte {
	switch string(part) {
	case `"`:
		return []byte("\n")
	case `\n`, `\r`:
		return []byte(" \n")
	case `\\`:
		return []byte(` \`)
	case `\t`:
		return []byte("  ")
	}
	if quotes := len(part) / 2; part[1] == '"' { // which must stay together, as three begin a long string
		return []byte(strings.Repeat(" ", quotes) + strings.Repeat(`"`, quotes))
	}
	return part
}
