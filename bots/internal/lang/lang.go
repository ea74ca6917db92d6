// Package lang describes each language that the arena builds and runs. Nothing
// else tells one from another, so a new language is one more descriptor in All.
package lang

import (
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/pigarena/pigarena/protocol"
)

// All lists the languages, in the order of messages.
var All = []*Language{python, javaScript, java, c, cpp, golang}

// A Language says how its bots are recognised, built, run and advised.
type Language struct {
	// Name is for the command line, and Title for a sentence.
	Name, Title string
	// Extensions starts with the usual one.
	Aliases, Extensions []string
	// Starter, if set, names its file in the package starters.
	Starter   string
	Function  Function
	Constants Constants
	// Main, if set, is in the bare Code of each file that can start a bot.
	Main *regexp.Regexp
	// Declares, if set, finds in bare Code the names by which other files use a file. Without it they import the file.
	Declares *regexp.Regexp
	// Implicit, if set, is a name that the language itself calls in every file.
	Implicit string
	// Guard, if set, is in a script that does not start its program when another imports it.
	Guard *regexp.Regexp
	// syntax finds comments and strings, if they are not written as in C.
	syntax *regexp.Regexp
	// Script, if set, matches a script that needs this language's tools.
	Script *regexp.Regexp
	Probe  Probe
	// Compile, if set, prepares a build and returns the compiler's command.
	Compile func(Build) (Command, error)
	// Links, if set, is another language whose files are compiled with this one's.
	Links *Language
	// Trace, if set, turns what the loop of a built function says of an error into files and lines.
	Trace func(Build) func(text string) string
	// Static says that a built bot reads nothing of its toolchain.
	Static bool
	Run    func(Build) (Command, error)
	// Limit, if set, returns the flags that hold a confined bot's runtime to so much heap and so many cores.
	Limit  func(heapMiB int64, cores int) []string
	Idioms Idioms
	// mistakes are beginners' common ones, of which the first that matches is told.
	mistakes []mistake
}

// A mistake is known by the error that it gives. Its fix never quotes that, as a bot's output may have to be hidden.
type mistake struct {
	sign *regexp.Regexp
	fix  string
}

// FixFor returns what to do about an error in a bot's output, or "" if it is no common one.
func (l *Language) FixFor(output string) string {
	for _, m := range l.mistakes {
		if m.sign.MatchString(output) {
			return m.fix
		}
	}
	return ""
}

const (
	quoteFix    = `put the word in quotes, as in: return "hold"`
	spellingFix = "check that name's spelling and capitals, and give it a value before it is used"
)

// Idioms are how a language says the things that advice recommends.
type Idioms struct {
	// Function names the strategy, and Hold and Roll are lines of it.
	Function, Hold, Roll string
	// Loop reads the input, and LoopToEnd also stops with it.
	Loop, LoopToEnd                          string
	Flush, Encode, Prompt, Debug, Mode, Seed string
	// Random is the generator that a function bot's loop seeds.
	Random string
}

// For returns the idioms of a function bot whose strategy has that name. With none, it returns them as they are.
func (i Idioms) For(strategy string) Idioms {
	if strategy == "" {
		return i
	}
	hold, roll := `"hold"`, `"roll"`
	if IsQuestion(strategy) {
		hold, roll = "true", "false"
		if strings.Contains(i.Hold, ":") { // as in Python
			hold, roll = "True", "False"
		}
		if yesLetter(strategy) == protocol.RollLetter {
			hold, roll = roll, hold
		}
	}
	i.Function = strategy + "()"
	i.Hold, i.Roll = answerWord.ReplaceAllString(i.Hold, hold), answerWord.ReplaceAllString(i.Roll, roll)
	return i
}

var answerWord = regexp.MustCompile(`(?i)(Action\.|")?(hold|roll)\b"?`)

// A Probe finds an installed tool and asks where it really lives, as version managers' shims are slow and fork.
type Probe struct {
	// Names are tried in order, with Args.
	Names, Args []string
	// RootArgs, if set, may make it print a further folder that it needs, inside one of its own.
	RootArgs []string
	// Offered, if set, returns the programs to prefer in a folder that every bot may read.
	Offered func(folder string) []string
	// Read interprets the output of the program found. No Path means that it will not do.
	Read    func(found, output string) Toolchain
	Install string
}

// A Toolchain is an installed interpreter or compiler.
type Toolchain struct {
	// Version keeps builds by different compilers apart.
	Path, Version string
	// Homes are the folders that it needs to read, besides the system's.
	Homes              []string
	goCache, goModules string
}

// A Build is one bot on its way to running.
type Build struct {
	Tools Toolchain
	// Dir is a copy of the Files that Compile may change. Out is for the program, and Cache lasts between builds.
	// Where nothing is compiled, Run may write into Out, which need not exist.
	Dir, Out, Cache string
	Folder          bool
	// Function names the strategy, if the arena supplies the loop.
	Function string
	// These are relative to Dir. Units are the Entry, and the sources that are not programs of their own.
	// If Lean, they are only those that the Entry uses.
	Entry        string
	Files, Units []string
	Lean         bool
}

// A Command is a program's arguments, and what it adds to the environment.
type Command struct {
	Args, Env []string
	// Caches are further folders that a compiler writes.
	Caches []string
}

// Executable describes a program that is run as it is.
var Executable = &Language{
	Run: func(b Build) (Command, error) { return Command{Args: []string{b.path(b.Entry)}}, nil },
	Idioms: Idioms{
		Function: "your strategy", Hold: "hold once turn_total is 20 or more", Roll: `return "roll"`,
		Loop: "for line in sys.stdin:", LoopToEnd: "a loop over the input's lines",
		Flush: "print(..., flush=True) in Python, fflush(stdout) in C", Encode: `{"id":7,"action":"roll"}`,
		Prompt: `input("...")`, Debug: "stderr", Mode: `"mode":"interleaved"`, Seed: `the "seed" of "hello"`,
	},
}

// Of returns the language of a source file, by its name, or else Executable and false.
func Of(file string) (*Language, bool) {
	for _, l := range All {
		if slices.Contains(l.Extensions, strings.ToLower(path.Ext(file))) {
			return l, true
		}
	}
	return Executable, false
}

// Named returns the language with that name or alias, or else Executable.
func Named(name string) *Language {
	for _, l := range All {
		if name == l.Name || slices.Contains(l.Aliases, name) {
			return l
		}
	}
	return Executable
}

// List words every language for a message, as in "this, that or the other".
func List(word func(*Language) string) string {
	var words []string
	for _, l := range All {
		words = append(words, word(l))
	}
	return english.WordSeries(words, "or")
}

func (b Build) path(file string) string { return filepath.Join(b.Dir, filepath.FromSlash(file)) }

func (b Build) binary() string {
	return filepath.Join(b.Out, "bot"+map[string]string{"windows": ".exe"}[runtime.GOOS])
}

func runBinary(b Build) (Command, error) { return Command{Args: []string{b.binary()}}, nil }

func outputLines(output string) []string {
	return strings.Split(strings.TrimSpace(strings.ReplaceAll(output, "\r", "")), "\n")
}
