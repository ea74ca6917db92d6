package build

// What a bot's source files say of each other. Nothing is run or parsed: patterns read their code.

import (
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pigarena/pigarena/bots/internal/lang"
)

// A file is a source file or a header.
type file struct {
	lang.Code
	name     string
	language *lang.Language // Executable for a header
	// words are the names in its code, and imports those in its lines that load other files.
	words, imports func() map[string]bool
	// declares are the names by which other files can use it, and functions those of all that it defines.
	declares, functions func() []string
}

var (
	word         = regexp.MustCompile(`[\pL\pN_$]+`)
	importLine   = regexp.MustCompile(`(?m)^.*(import|require|include|run_path|run_module|exec)(.*\([^()]*\)|.*)`)
	functionName = regexp.MustCompile(`\b(?:def|func|function)\s+(\w+)|(\w+)\s*\([^;{}()]*\)[\w\s,]*\{`)
)

func wordsOf(text string) map[string]bool {
	words := map[string]bool{}
	for _, w := range word.FindAllString(text, -1) {
		words[w] = true
	}
	return words
}

// read returns each file's code, which it scans once.
func (s *Source) read(name string) *file {
	if known := s.scanned[name]; known != nil {
		return known
	}
	f := &file{Code: lang.Scan(name, s.text(name)), name: name}
	f.language, _ = lang.Of(name)
	f.words = sync.OnceValue(func() map[string]bool { return wordsOf(f.Bare) })
	f.imports = sync.OnceValue(func() map[string]bool {
		return wordsOf(strings.Join(importLine.FindAllString(f.Live, -1), "\n"))
	})
	f.functions = sync.OnceValue(func() []string { return lang.Names(functionName, f.Bare) })
	f.declares = sync.OnceValue(func() []string {
		if f.language.Declares == nil {
			return nil
		}
		return lang.Names(f.language.Declares, f.Bare)
	})
	s.scanned[name] = f
	return f
}

// text returns "" for a file that is too large to be written by hand, and of a notebook its code.
func (s *Source) text(name string) string {
	const maxSource, maxNotebook = 4 << 20, 64 << 20
	if size := sizeOf(s.path(name)); size > maxNotebook || (size > maxSource && !lang.IsNotebook(name)) {
		return ""
	}
	content, _ := os.ReadFile(s.path(name)) // it has just been hashed
	text := strings.TrimPrefix(string(content), "\uFEFF")
	if lang.IsNotebook(name) {
		text, _ = lang.NotebookCode([]byte(text)) // a damaged one is named when it is built
	}
	return text
}

func (f *file) strategy() string { return f.language.Function.In(f.Bare) }

func (f *file) canStart() bool { return f.language.Main == nil || f.language.Main.MatchString(f.Bare) }

// module is the name that the file is imported by.
func (f *file) module() string {
	name := stem(f.name)
	if name == "__init__" || name == "index" {
		return path.Base(path.Dir(f.name))
	}
	return name
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// used returns a file and all that it needs. Of several that offer the same name, it takes the nearest.
func (s *Source) used(entry *file) []*file {
	const mostFiles = 500 // past this, the search would be slower than any build
	names := s.sources(entry.language, entry.language.Links)
	if entry.language.Declares != nil {
		names = append(names, only(s.files, lang.IsHeader)...)
	}
	var rest []*file
	for _, name := range lang.NearestFirst(entry.name, names)[:min(len(names), mostFiles)] {
		if name != entry.name && !lang.IsNotebook(name) {
			rest = append(rest, s.read(name))
		}
	}
	var used []*file
	mentioned, imported, declared, modules := map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}
	isWanted := func(name string) bool {
		return name == entry.language.Implicit || (mentioned[name] && !declared[name])
	}
	isNeeded := func(f *file) bool {
		if f.language.Declares != nil {
			return slices.ContainsFunc(f.declares(), isWanted) && (f.language.Script != nil || !f.canStart())
		}
		parts, isAbsent := word.FindAllString(f.module(), -1), func(w string) bool { return !imported[w] }
		return !modules[f.module()+path.Ext(f.name)] && !slices.ContainsFunc(parts, isAbsent)
	}
	for next := entry; ; {
		used, modules[next.module()+path.Ext(next.name)] = append(used, next), true
		maps.Copy(mentioned, next.words())
		maps.Copy(imported, next.imports())
		for _, name := range next.declares() {
			declared[name] = true
		}
		i := slices.IndexFunc(rest, isNeeded)
		if i < 0 {
			return used
		}
		next, rest = rest[i], slices.Delete(slices.Clone(rest), i, i+1)
	}
}

var (
	protocolWord = regexp.MustCompile(`["'\x60](ready|decide)\\?["'\x60]`)
	// No loop can do without these keys.
	actionKey, typeKey = regexp.MustCompile(`\bactions?\b`), regexp.MustCompile(`(?i)\btype\b`)
	// handsOver is a call that gives the strategy to a library's loop.
	handsOver = regexp.MustCompile(`\bprotocol\.(Serve)\(|\b((?i:serve|run|play|start|loop|main|connect)\w*)\s*\(` +
		`(?:[^()\n]*[ .=])?` + anyStrategy + `\s*[,)]`)
	runsScript = regexp.MustCompile(`\b(runpy|exec\w*|subprocess)\b`)
)

// speaks reports whether a file holds a part of a protocol loop.
func (s *Source) speaks(f *file) bool {
	isOwn := func(name string) bool {
		return slices.ContainsFunc(s.used(f), func(g *file) bool { return slices.Contains(g.functions(), name) })
	}
	if names := lang.Names(handsOver, f.Bare); names != nil && !slices.ContainsFunc(names, isOwn) {
		return true
	}
	has := func(key *regexp.Regexp) bool {
		return key.MatchString(f.Live) ||
			slices.ContainsFunc(s.code(), func(name string) bool { return key.MatchString(s.read(name).Live) })
	}
	return protocolWord.MatchString(f.Live) && has(actionKey) && has(typeKey)
}

// reachesLoop reports whether starting a file would start a protocol loop. Borrowing a bot's strategy does not.
func (s *Source) reachesLoop(entry *file) bool {
	used := s.used(entry)
	return slices.ContainsFunc(used, func(loop *file) bool {
		if !s.speaks(loop) {
			return false
		}
		guard := loop.language.Guard
		if loop == entry || loop.strategy() == "" || (guard != nil && !guard.MatchString(loop.Bare)) {
			return true
		}
		return slices.ContainsFunc(used, func(f *file) bool { return f != loop && f.starts(loop) })
	})
}

// starts reports whether a file calls for more of a whole bot than its strategy.
func (f *file) starts(bot *file) bool {
	return runsScript.MatchString(f.Bare) || slices.ContainsFunc(bot.functions(), func(name string) bool {
		if slices.Contains(f.functions(), name) {
			return regexp.MustCompile(`(\.|::)\s*` + name + `\b|\b` + name + `\s+as\b`).MatchString(f.Bare)
		}
		return f.words()[name] && !lang.IsStrategy(name)
	})
}

// workingFolder returns the entry's own folder if its code names a file that is there, and not at the top.
func (s *Source) workingFolder() string {
	home := path.Dir(s.entry.File)
	for _, name := range s.files {
		beside, isBeside := strings.CutPrefix(name, home+"/")
		if _, isSource := lang.Of(name); !isBeside || isSource || slices.Contains(s.files, beside) {
			continue
		}
		quoted := regexp.MustCompile(`["'](\./)?` + regexp.QuoteMeta(strings.ToValidUTF8(beside, "?")) + `["']`)
		if slices.ContainsFunc(s.used(s.read(s.entry.File)), func(f *file) bool { return quoted.MatchString(f.Live) }) {
			return s.path(home)
		}
	}
	return s.dir()
}
