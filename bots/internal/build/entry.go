package build

// Where a bot starts.

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/bots/internal/lang"
)

// Kinds lists what can be entered as a bot, for messages.
var Kinds = "a " + lang.List(func(l *lang.Language) string { return l.Extensions[0] }) +
	" file, an executable or a folder"

var (
	saysReady = regexp.MustCompile(`["']ready\\?["']`)
	testName  = regexp.MustCompile(`(^|/)([Tt]ests?[/_.]|[Tt]est[A-Z])|[_.]test\.\w+$|Tests?\.java$`)
)

// sources returns the files in some languages, leaving out installed packages,
// and tests unless there is nothing else.
func (s *Source) sources(languages ...*lang.Language) []string {
	all := slices.DeleteFunc(slices.Clone(s.files), func(file string) bool {
		language, _ := lang.Of(file)
		return !slices.Contains(languages, language) || slices.Contains(strings.Split(file, "/"), "node_modules")
	})
	return narrow(all, func(file string) bool { return !testName.MatchString(file) })
}

// narrow returns the preferred files, or all if none is.
func narrow(files []string, prefer func(string) bool) []string {
	better := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !prefer(file) })
	if len(better) > 0 {
		return better
	}
	return files
}

// Entry returns the file at which the bot starts.
func (s *Source) Entry() (file string, language *lang.Language, err error) {
	candidates := s.sources(lang.All...)
	if len(candidates) > 1 {
		candidates = slices.DeleteFunc(candidates, func(file string) bool { return !s.canStart(file) })
	}
	if len(candidates) == 0 {
		candidates = slices.DeleteFunc(slices.Clone(s.files), func(file string) bool {
			return strings.Contains(file, "/") || !IsExecutable(s.path(file))
		})
	}
	named := func(stems ...string) func(string) bool {
		return func(file string) bool {
			return slices.Contains(stems, strings.ToLower(strings.TrimSuffix(path.Base(file), path.Ext(file))))
		}
	}
	for _, prefer := range []func(string) bool{
		named("main", "__main__"),
		func(file string) bool { return saysReady.MatchString(s.text(file)) },
		named("bot", "index", "run"),
		func(file string) bool { return !strings.Contains(file, "/") },
	} {
		candidates = narrow(candidates, prefer)
	}
	switch {
	case len(candidates) == 1:
		language, _ = lang.Of(candidates[0])
		return candidates[0], language, nil
	case len(candidates) > 1:
		return "", nil, unfit("call the one that starts the bot main, or remove the others",
			"could start at any of %s", strings.Join(candidates[:min(5, len(candidates))], ", "))
	case s.Folder:
		return "", nil, unfit(s.adviceWithoutProgram(), "is a folder with no program to start")
	default:
		return "", nil, unfit("enter "+Kinds, "is neither a known kind of source file nor executable")
	}
}

// adviceWithoutProgram looks for a program that an editor has saved as text.
func (s *Source) adviceWithoutProgram() string {
	for _, file := range s.files {
		stem, isText := strings.CutSuffix(strings.ToLower(path.Base(file)), ".txt")
		if _, isSource := lang.Of(stem); isText && (isSource || stem == "bot" || stem == "main") {
			return "if " + file + " is the program, rename it to end in its language's extension, as in bot.py"
		}
	}
	return "put a " + lang.List(func(l *lang.Language) string { return l.Title }) + " program in it"
}

func (s *Source) refuseEmpty(entry string) error {
	if sizeOf(s.path(entry)) == 0 {
		return unfit("save the program in that file, and enter it again", "has no program: the file %s is empty", entry)
	}
	return nil
}

func (s *Source) canStart(file string) bool {
	language, _ := lang.Of(file)
	return language.Main == nil || language.Main.MatchString(lang.BareCode(s.text(file)))
}

// text returns "" for a file that is too large to be written by hand.
func (s *Source) text(file string) string {
	const maxSource = 4 << 20
	if sizeOf(s.path(file)) > maxSource {
		return ""
	}
	text, _ := os.ReadFile(s.path(file)) // it has just been hashed
	return strings.TrimPrefix(string(text), "\uFEFF")
}
