package build

import (
	"errors"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/bots/internal/lang"
)

// An Entry is where a bot starts.
type Entry struct {
	File     string
	Language *lang.Language
	// Function names the strategy of a bot that has no loop of its own.
	Function string
	// Rivals are other files that are bots too, and do not play.
	Rivals []string
}

// Entry returns where the bot starts.
func (s *Source) Entry() (Entry, error) { return s.entry, s.noEntry }

var (
	saysReady = regexp.MustCompile(`["']ready\\?["']`)
	// strategyBody is a definition with its indented lines.
	strategyBody = regexp.MustCompile(`(?m)^(def|function|func) ` + anyStrategy + `\b.*\n([ \t].*\n|\r?\n)*`)
	testName     = regexp.MustCompile(`(^|/)([Tt]ests?[/_.]|[Tt]est[A-Z])|[_.]test\.\w+$|Tests?\.java$`)
)

// sources returns the files in some languages, leaving out installed packages, and tests unless there is nothing else.
func (s *Source) sources(languages ...*lang.Language) []string {
	all := only(s.files, func(file string) bool {
		language, _ := lang.Of(file)
		return slices.Contains(languages, language) && !slices.Contains(strings.Split(file, "/"), "node_modules")
	})
	programs := only(all, func(file string) bool { return !lang.IsNotebook(file) })
	isNoTest := func(file string) bool { return !testName.MatchString(file) }
	return append(narrow(programs, isNoTest), narrow(only(all, lang.IsNotebook), isNoTest)...)
}

// code returns the sources and the headers.
func (s *Source) code() []string {
	return append(s.sources(lang.All...), only(s.files, lang.IsHeader)...)
}

// Programs yields the name and the path of each file of code.
func (s *Source) Programs() iter.Seq2[string, string] {
	return func(yield func(name, path string) bool) {
		for _, name := range s.code() {
			if !yield(name, s.path(name)) {
				return
			}
		}
	}
}

func only(files []string, keep func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !keep(file) })
}

// narrow returns the preferred files, or all if none is.
func narrow(files []string, prefer func(string) bool) []string {
	if better := only(files, prefer); len(better) > 0 {
		return better
	}
	return files
}

// findEntry keeps the file that the names point to if that starts a protocol loop, so that a folder
// which has ever played starts where it always did. Otherwise it looks for a file that is a bot.
func (s *Source) findEntry() (Entry, error) {
	sources, chosen := s.sources(lang.All...), s.prefer(s.programs())
	loops := only(sources, func(name string) bool { return s.read(name).canStart() && s.speaks(s.read(name)) })
	functions := only(sources, func(name string) bool {
		return s.read(name).strategy() != "" && !s.speaks(s.read(name))
	})
	isFunction := false
	switch {
	case len(chosen) == 1 && (!slices.Contains(sources, chosen[0]) || s.reachesLoop(s.read(chosen[0]))):
	case len(loops) > 0:
		starts := func(name string) bool { return s.read(name).canStart() && s.reachesLoop(s.read(name)) }
		chosen = s.prefer(s.outermost(only(sources, starts)))
	case slices.ContainsFunc(s.code(), func(name string) bool { return s.speaks(s.read(name)) }):
	case len(functions) > 0:
		chosen, isFunction = s.preferFunction(functions), true
	case len(chosen) == 0:
		chosen = s.prefer(only(sources, lang.IsNotebook))
	}
	switch {
	case len(chosen) > 1:
		fault := unfit("name the one that starts the bot main, as in main.py, or remove the others",
			"could start at any of %s", strings.Join(chosen[:min(5, len(chosen))], ", "))
		return Entry{}, markedFault{fault, ErrSeveralEntries}
	case len(chosen) == 0:
		return Entry{}, s.withoutProgram()
	}
	return s.entryAt(chosen[0], isFunction), nil
}

// entryAt reads a file as a function bot, or else as a program.
func (s *Source) entryAt(name string, isFunction bool) Entry {
	entry := Entry{File: name}
	if entry.Language, _ = lang.Of(name); entry.Language == lang.Executable {
		return entry
	}
	if isFunction {
		entry.Function = s.read(name).strategy()
	}
	used := s.used(s.read(name))
	entry.Rivals = only(s.sources(lang.All...), func(other string) bool {
		f := s.read(other)
		if slices.Contains(used, f) { // then it is a part, unless it has the very same function
			return other != name && isFunction && f.strategy() == entry.Function
		}
		isBot := (f.strategy() != "" && s.asksNobody(other)) ||
			(f.canStart() && s.speaks(f) && (!isFunction || f.hasWholeLoop()))
		return isBot && s.text(other) != s.text(name)
	})
	return entry
}

// programs returns the files that can be started, whatever they would do.
func (s *Source) programs() []string {
	programs := only(s.sources(lang.All...), func(name string) bool { return !lang.IsNotebook(name) })
	if len(programs) > 1 {
		programs = only(programs, func(name string) bool { return s.read(name).canStart() })
	}
	if len(programs) > 0 {
		return programs
	}
	return only(s.files, func(name string) bool { return !strings.Contains(name, "/") && IsExecutable(s.path(name)) })
}

// preferFunction narrows down files that define a strategy. A test may define one too, as a sparring partner,
// and a console game one that asks the player.
func (s *Source) preferFunction(names []string) []string {
	isTheBot := func(name string) bool {
		return strings.TrimPrefix(strings.ToLower(stem(name)), "my") == "bot" &&
			!slices.ContainsFunc(names, func(other string) bool { return s.buildsOn(other, name) })
	}
	return s.prefer(s.outermost(narrow(narrow(names, s.asksNobody), isTheBot)))
}

// buildsOn reports whether a file's strategy calls that of another.
func (s *Source) buildsOn(name, other string) bool {
	call := `\b` + regexp.QuoteMeta(stem(other)+"."+s.read(other).strategy()) + `\(`
	return regexp.MustCompile(call).MatchString(strategyBody.FindString(s.read(name).Bare + "\n"))
}

// asksNobody reports whether a file's strategy decides by itself.
func (s *Source) asksNobody(name string) bool {
	return !asksPerson.MatchString(strategyBody.FindString(s.read(name).Bare))
}

// mostCandidates bounds the files whose uses are followed.
const mostCandidates = 50

// outermost leaves out the files that another of them uses.
func (s *Source) outermost(names []string) []string {
	isUsed := map[string]bool{}
	for _, name := range names[:min(len(names), mostCandidates)] {
		for _, f := range s.used(s.read(name))[1:] {
			isUsed[f.name] = true
		}
	}
	return narrow(names, func(name string) bool { return !isUsed[name] })
}

// prefer narrows files down to those whose names and places mark them as the start.
func (s *Source) prefer(files []string) []string {
	named := func(stems ...string) func(string) bool {
		return func(file string) bool { return slices.Contains(stems, strings.ToLower(stem(file))) }
	}
	for _, isPreferred := range []func(string) bool{
		named("main", "__main__"),
		func(file string) bool { return saysReady.MatchString(s.text(file)) },
		named("bot", "index", "run"),
		func(file string) bool { return !strings.Contains(file, "/") },
		func(file string) bool { return !lang.IsNotebook(file) },
	} {
		if len(files) > 1 {
			files = narrow(files, isPreferred)
		}
	}
	return files
}

// These tell Entry's faults apart.
var (
	ErrSeveralEntries = errors.New("several files could start the bot")
	ErrSavedAsText    = errors.New("the program seems to be saved as text")
	ErrOtherLanguage  = errors.New("the program is in a language that the arena does not build")
)

// A markedFault reads as the fault alone, but errors.Is also finds its mark.
type markedFault struct {
	error
	mark error
}

func (m markedFault) Unwrap() []error { return []error{m.error, m.mark} }
