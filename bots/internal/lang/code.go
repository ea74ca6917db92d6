package lang

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Code is a source file's text with parts of it blanked. All that is left stands at its old offset.
type Code struct {
	// Live has no comments, and Bare no strings either.
	Live, Bare string
}

// quoted is a string on one line.
const quoted = `"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`

var cSyntax = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|""".*?"""|` + quoted + "|`[^`]*`")

// Scan reads a file's text by the language of its name.
func Scan(file, text string) Code {
	language, _ := Of(file)
	return scan(cmp.Or(language.syntax, cSyntax), text)
}

// bareC returns the bare code of a compiled language's text.
func bareC(text string) string { return scan(cSyntax, text).Bare }

func scan(syntax *regexp.Regexp, text string) Code {
	live, bare := []byte(text), []byte(text)
	for _, span := range syntax.FindAllStringIndex(text, -1) {
		isComment := text[span[0]] == '/' || text[span[0]] == '#'
		for i := span[0]; i < span[1]; i++ {
			if text[i] != '\n' {
				bare[i] = ' '
			}
			if isComment {
				live[i] = bare[i]
			}
		}
	}
	return Code{string(live), string(bare)}
}

// Names returns what the groups of a pattern find in bare code.
func Names(pattern *regexp.Regexp, bare string) (names []string) {
	notNames := []string{"", "if", "for", "while", "switch", "catch", "function", "func", "synchronized", "return"}
	for _, match := range pattern.FindAllStringSubmatch(bare, -1) {
		if name := cmp.Or(match[1:]...); !slices.Contains(notNames, name) {
			names = append(names, name)
		}
	}
	return names
}

// NearestFirst sorts files by how many folders lie between them and one file. Among equals a
// short name comes first, as a copy's is longer than its original's.
func NearestFirst(to string, files []string) []string {
	from := strings.Split(path.Dir("/"+to), "/")
	distance := func(file string) int {
		folders, shared := strings.Split(path.Dir("/"+file), "/"), 0
		for shared < min(len(from), len(folders)) && from[shared] == folders[shared] {
			shared++
		}
		return len(from) + len(folders) - 2*shared
	}
	return slices.SortedStableFunc(slices.Values(files), func(a, b string) int {
		return cmp.Or(distance(a)-distance(b), len(a)-len(b))
	})
}
