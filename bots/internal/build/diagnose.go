package build

// What a bot that cannot play really is, where its own error would mislead.

import (
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/bots/internal/lang"
	"github.com/pigarena/pigarena/results"
)

var otherLanguages = map[string]string{
	".cs": "C#", ".dart": "Dart", ".fs": "F#", ".hs": "Haskell", ".jl": "Julia", ".kt": "Kotlin", ".lua": "Lua",
	".m": "MATLAB or Objective-C", ".ml": "OCaml", ".pas": "Pascal", ".php": "PHP", ".pl": "Perl", ".r": "R",
	".rb": "Ruby", ".rkt": "Racket", ".rs": "Rust", ".sb3": "Scratch", ".scala": "Scala", ".swift": "Swift",
	".ts": "TypeScript", ".vb": "Visual Basic", ".zig": "Zig",
}

// OtherLanguage names the language of a file that the arena does not build, or returns "".
func OtherLanguage(file string) string { return otherLanguages[strings.ToLower(path.Ext(file))] }

var document = regexp.MustCompile(`(?i)\.(docx?|odt|pages|pdf|rtf)$`)

// withoutProgram looks for a program that is in another language, or that an editor has saved as text.
func (s *Source) withoutProgram() error {
	const message = "is a folder with no program to start"
	titles := lang.List(func(l *lang.Language) string { return l.Title })
	for _, file := range s.files {
		if other := OtherLanguage(file); other != "" {
			return markedFault{unfit("write it in "+titles+", or hand in an executable that speaks the protocol",
				"is written in %s (%s), which the arena does not build", other, file), ErrOtherLanguage}
		}
	}
	if !s.Folder {
		return unfit("enter "+Kinds, "is neither a known kind of source file nor executable")
	}
	for _, file := range s.files {
		name, isText := strings.CutSuffix(strings.ToLower(path.Base(file)), ".txt")
		if _, isSource := lang.Of(name); isText && (isSource || name == "bot" || name == "main") {
			advice := "if " + file + " is the program, rename it to end in its language's extension, as in bot.py"
			return markedFault{unfit(advice, message), ErrSavedAsText}
		}
	}
	if sources := s.sources(lang.All...); len(sources) > 0 {
		return s.noStrategy(sources[0])
	}
	if i := slices.IndexFunc(s.files, document.MatchString); i >= 0 {
		return unfit("copy the code into a plain text file, such as bot.py", message+": %s is a document", s.files[i])
	}
	return unfit("put a "+titles+" program in it", message)
}

// Unusable returns the fault of an entry that there is no use in building or starting.
func (s *Source) Unusable() error {
	entry := s.entry
	if first, _, _ := strings.Cut(startOf(s.path(entry.File), 256), "\n"); entry.Language == lang.Executable &&
		strings.HasPrefix(first, "#!") && strings.HasSuffix(first, "\r") && !strings.Contains(first, " -") {
		return unfit("save it with Unix line ends (LF), or run dos2unix on it",
			"is a script with Windows line ends, so the system cannot read the #! line of %s", entry.File)
	}
	if mark := startOf(s.path(entry.File), 2); mark == "\xff\xfe" || mark == "\xfe\xff" {
		return unfit("save it again as UTF-8", "is saved as UTF-16, so %s cannot be read as a program", entry.File)
	}
	if lang.IsNotebook(entry.File) && s.text(entry.File) == "" {
		content, _ := os.ReadFile(s.path(entry.File)) // it has just been hashed
		if _, err := lang.NotebookCode(content); err != nil {
			return unfit("download it again, as .ipynb",
				"is no notebook that can be read: %s has an %v", entry.File, err)
		}
	}
	return nil
}

var (
	curlyQuote = regexp.MustCompile(`[“”‘’„]`)
	// talksAtAll is in any attempt at a protocol loop, however broken.
	talksAtAll = regexp.MustCompile(`["']((?i:ready|decide)|hello|action|type)\\?["']|\bsys\.stdin\b|` +
		`\b(?i:json)\.(dumps|loads|parse|stringify|New|Marshal|Unmarshal)`)
	asksPerson = regexp.MustCompile(`\b(input|scanf|getchar|prompt|question|readln|Scanln|Scanf?)\s*\(|` +
		`\bcin\s*>>|getline\s*\(\s*(std::)?cin|\bScanner\s*\(\s*System\.in`)
)

// misquoted puts the cause into the fault of a source with a word processor's quotes, and reports whether it has any.
func (s *Source) misquoted(fault *results.Fault) bool {
	for _, f := range s.used(s.read(s.entry.File)) {
		// Node names no file for an error in an imported module.
		isBlamed := strings.Contains(fault.Output, path.Base(f.name)) || strings.HasPrefix(fault.Output, "SyntaxError")
		if at := curlyQuote.FindStringIndex(f.Bare); at != nil && isBlamed {
			where := f.name
			if !lang.IsNotebook(f.name) { // whose lines count by cell
				where = fmt.Sprintf("line %d of %s", 1+strings.Count(f.Bare[:at[0]], "\n"), f.name)
			}
			fault.Advice = fmt.Sprintf(`%s has a word processor's curly quote, %s: type each again as a plain " `+
				"in a code editor", where, f.Bare[at[0]:at[1]])
			return true
		}
	}
	return false
}

// isNoBot reports whether the entry has neither a strategy nor any attempt at a loop.
func (s *Source) isNoBot() bool {
	talks := func(f *file) bool { return talksAtAll.MatchString(f.Live) || s.speaks(f) }
	return s.entry.Function == "" && s.entry.Language != lang.Executable &&
		!slices.ContainsFunc(s.used(s.read(s.entry.File)), talks)
}

// noStrategy returns the fault of a file that defines no strategy, with the function that may have been meant as one.
func (s *Source) noStrategy(name string) *results.Fault {
	f := s.read(name)
	fault := &results.Fault{Kind: results.Crash, Message: "has no function called choose in " + name,
		Advice: "write one that returns \"roll\" or \"hold\": " + startAdvice(f.language)}
	for _, header := range s.used(f) {
		if strategy := f.language.Function.In(header.Bare); lang.IsHeader(header.name) && strategy != "" {
			fault.Message = fmt.Sprintf("has its %s() in the header %s", strategy, header.name)
			fault.Advice = "move the function into " + name
			return fault
		}
	}
	others := slices.DeleteFunc(slices.Clone(f.functions()), func(name string) bool { return name == "main" })
	if i, _ := results.Nearest("choose", others); slices.ContainsFunc(others, lang.IsStrategy) {
		return f.enclosed()
	} else if i >= 0 || len(others) == 1 {
		fault.Advice = fmt.Sprintf("if %s() is the strategy, rename it to choose", others[max(i, 0)])
	}
	return fault
}

// enclosed returns the fault of a file whose strategy cannot be called from outside.
func (f *file) enclosed() *results.Fault {
	advice := "move it out, and define it at the start of a line"
	if f.words()["self"] {
		advice += ", with no self"
	}
	return &results.Fault{Kind: results.Crash,
		Message: "has its strategy inside a class or another block of " + f.name, Advice: advice}
}

// isGame reports whether a file asks a person, other than in a test under its guard.
func (f *file) isGame() bool {
	code := f.Bare
	if guard := f.language.Guard; guard != nil && len(f.functions()) > 0 {
		code = guard.Split(code, 2)[0]
	}
	return asksPerson.MatchString(code)
}

func startAdvice(language *lang.Language) string {
	return fmt.Sprintf(`"pigarena new mybot%s" writes a bot to start from`, language.Extensions[0])
}

// Explain returns the plainest account of a failure to start. With erred, the program stopped at an error of its own.
func (p *Program) Explain(fault *results.Fault, erred bool) *results.Fault {
	s := p.source
	s.mu.Lock()
	defer s.mu.Unlock()
	if p.Language == lang.Executable || (erred && s.misquoted(fault)) || !s.isNoBot() {
		return fault
	}
	if slices.ContainsFunc(s.used(s.read(s.entry.File)), (*file).isGame) {
		return &results.Fault{Kind: results.Crash,
			Message: "is a game for a person, not a bot: " + s.entry.File + " waits for somebody to type",
			Advice: "the arena rolls the dice and keeps the score, so a bot is just a function that chooses; " +
				startAdvice(p.Language)}
	}
	plain := s.noStrategy(s.entry.File)
	if !erred {
		plain.Output = fault.Output
	} else if !asksPerson.MatchString(s.read(s.entry.File).Bare) { // else its test has choked on the arena's hello
		return fault
	}
	return plain
}

var (
	missingLibrary = regexp.MustCompile(`package ([\w.]+) does not exist|` +
		`fatal error: '?([^\s:']+)'?(?:: No such file| file not found)|package ([\w./-]+)(?:[;:]| is not in std)`)
	lacksMain = regexp.MustCompile(`no main method|reference to .(main|WinMain)\b|"_main"|function main is undeclared`)
	// inLoop starts what a compiler says of the code that follows a C or C++ function.
	inLoop        = regexp.MustCompile(`(?m)^(pigarena-call|<command.line>)`)
	undeclared    = regexp.MustCompile(`\A.*(not declared|undeclared identifier)`)
	windowsHeader = regexp.MustCompile(`(?i)^(conio|windows|stdafx)\.h$`)
)

// explainBuild improves the fault of a source that does not compile.
func (s *Source) explainBuild(fault *results.Fault) *results.Fault {
	if at := inLoop.FindStringIndex(fault.Output); at != nil && at[0] > 0 {
		fault.Output = strings.TrimSpace(fault.Output[:at[0]])
	} else if f := s.read(s.entry.File); at != nil && strings.Count(f.Bare, "{") > strings.Count(f.Bare, "}") {
		return &results.Fault{Kind: results.Crash, Advice: "add the missing }",
			Message: "does not compile: " + f.name + " has a { that is never closed"}
	} else if at != nil && undeclared.MatchString(fault.Output) {
		return f.enclosed()
	}
	if names := lang.Names(missingLibrary, fault.Output); !s.misquoted(fault) && names != nil {
		fault.Advice = names[0] + " is neither among the bot's files nor in the standard library: " +
			"if it is yours, hand it in with the bot, as a folder"
		if windowsHeader.MatchString(names[0]) {
			fault.Advice = names[0] + " is found only on Windows: remove its #include, and whatever needs it"
		}
	}
	if lacksMain.MatchString(fault.Message+fault.Output) && s.isNoBot() && !s.read(s.entry.File).canStart() {
		return s.noStrategy(s.entry.File)
	}
	return fault
}
