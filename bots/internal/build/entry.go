package build

// Which language a bot is in, and where it starts.

import (
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A Language is one that the arena builds and runs.
type Language string

// The languages. Executable is a program that is run as it is.
const (
	Executable Language = ""
	Python     Language = "python"
	JavaScript Language = "javascript"
	Java       Language = "java"
	C          Language = "c"
	CPP        Language = "c++"
	Go         Language = "go"
)

var extensions = map[string]Language{
	".py": Python, ".js": JavaScript, ".mjs": JavaScript, ".cjs": JavaScript, ".java": Java,
	".c": C, ".cpp": CPP, ".cc": CPP, ".cxx": CPP, ".go": Go,
}

// LanguageOf returns the language of a source file, by its name.
func LanguageOf(file string) (Language, bool) {
	language, ok := extensions[strings.ToLower(path.Ext(file))]
	return language, ok
}

// Kinds lists what can be entered as a bot, for messages.
const Kinds = "a .py, .js, .java, .c, .cpp or .go file, an executable or a folder"

var (
	mainFunction = map[Language]*regexp.Regexp{
		Java: regexp.MustCompile(`\bvoid\s+main\s*\(`),
		C:    regexp.MustCompile(`(?m)^[\w\s]*\bmain\s*\([^;{]*\{`),
		CPP:  regexp.MustCompile(`(?m)^[\w\s]*\bmain\s*\([^;{]*\{`),
		Go:   regexp.MustCompile(`(?m)^func main\(\)`),
	}
	saysReady = regexp.MustCompile(`["']ready\\?["']`)
	testName  = regexp.MustCompile(`(^|/)([Tt]ests?[/_.]|[Tt]est[A-Z])|[_.]test\.\w+$|Tests?\.java$`)
)

// sources returns the files in some languages, leaving out installed packages,
// and tests unless there is nothing else.
func (s *Source) sources(languages ...Language) []string {
	all := slices.DeleteFunc(slices.Clone(s.files), func(file string) bool {
		language, ok := LanguageOf(file)
		return !ok || !slices.Contains(languages, language) || slices.Contains(strings.Split(file, "/"), "node_modules")
	})
	return narrow(all, func(file string) bool { return !testName.MatchString(file) })
}

// narrow returns the preferred files, or all if none is.
func narrow(files []string, prefer func(string) bool) []string {
	if better := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !prefer(file) }); len(better) > 0 {
		return better
	}
	return files
}

// Entry returns the file at which the bot starts.
func (s *Source) Entry() (file string, language Language, err error) {
	candidates := s.sources(slices.Collect(maps.Values(extensions))...)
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
		language, _ = LanguageOf(candidates[0])
		return candidates[0], language, nil
	case len(candidates) > 1:
		return "", "", unfit("call the one that starts the bot main, or remove the others", "could start at any of %s", strings.Join(candidates[:min(5, len(candidates))], ", "))
	case s.Folder:
		return "", "", unfit(s.adviceWithoutProgram(), "is a folder with no program to start")
	default:
		return "", "", unfit("enter "+Kinds, "is neither a known kind of source file nor executable")
	}
}

// adviceWithoutProgram looks for a program that an editor has saved as text.
func (s *Source) adviceWithoutProgram() string {
	for _, file := range s.files {
		stem, isText := strings.CutSuffix(strings.ToLower(path.Base(file)), ".txt")
		if _, isSource := LanguageOf(stem); isText && (isSource || stem == "bot" || stem == "main") {
			return "if " + file + " is the program, rename it to end in its language's extension, as in bot.py"
		}
	}
	return "put a Python, JavaScript, Java, C, C++ or Go program in it"
}

func (s *Source) refuseEmpty(entry string) error {
	if info, err := os.Stat(s.path(entry)); err == nil && info.Size() == 0 {
		return unfit("save the program in that file, and enter it again", "has no program: the file %s is empty", entry)
	}
	return nil
}

func (s *Source) canStart(file string) bool {
	language, _ := LanguageOf(file)
	return mainFunction[language] == nil || mainFunction[language].MatchString(bareCode(s.text(file)))
}

// text returns "" for a file that is too large to be written by hand.
func (s *Source) text(file string) string {
	const maxSource = 4 << 20
	if info, err := os.Stat(s.path(file)); err != nil || info.Size() > maxSource {
		return ""
	}
	text, _ := os.ReadFile(s.path(file)) // it has just been hashed
	return strings.TrimPrefix(string(text), "\uFEFF")
}

var commentsAndStrings = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`)

// bareCode blanks the comments and strings of the languages that write them as C does.
func bareCode(text string) string { return commentsAndStrings.ReplaceAllString(text, " ") }
