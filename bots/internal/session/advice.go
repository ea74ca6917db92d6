package session

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/bots/internal/confine"
	"github.com/pigarena/pigarena/bots/internal/lang"
	"github.com/pigarena/pigarena/results"
)

func (s *Session) idioms() lang.Idioms {
	return lang.Named(s.program.Language).Idioms.For(s.program.Function)
}

var (
	replyInside = regexp.MustCompile(`\{.*"(actions?|ready)".*\}`)
	almostJSON  = regexp.MustCompile(`^\s*\{.*(action|ready)`)
	bareAction  = regexp.MustCompile(`(?i)^\s*"?(roll|hold|ready)"?\s*$`)
	endOfInput  = regexp.MustCompile(`EOFError|NoSuchElementException.*\s+at .*java\.util\.Scanner`)
	// missingPackage has the name of a Python or Node module.
	missingPackage = regexp.MustCompile(`(?:No module named|Cannot find (?:module|package)) '([^']+)'`)
)

const promptAdvice = "nobody is there to type, and the strategy is given all that it needs: remove any prompt, as in "

func (s *Session) mendAdvice(output string) string {
	return cmp.Or(lang.Named(s.program.Language).FixFor(output), "mend the error that its output names")
}

// valueAdvice is for a strategy that gave this value, as its language prints it.
func (s *Session) valueAdvice(value string) string {
	say, name := s.idioms(), s.program.Function
	if value == "NULL" && !lang.IsQuestion(name) { // which gcc also puts in the place of a local array
		return "return the word itself, and neither NULL nor an array inside the function, as in: " + say.Roll
	}
	value = strings.ToLower(strings.TrimSpace(value))
	isNothing := slices.Contains([]string{"null", "none", "undefined", "", `""`}, value)
	switch {
	case lang.IsQuestion(name) && isNothing:
		return "every path through " + name + "() must end in a return, of true or false"
	case lang.IsQuestion(name):
		return name + "() is a question, so return true or false, or else call the function choose"
	case isNothing:
		return `make sure that every path through the strategy returns "roll" or "hold", as printing is no answer; ` +
			"a function that returns nothing needs a last line, outside any if, such as: " + say.Roll
	case !slices.Contains([]string{"true", "false", "np.true_", "np.false_", "0", "1"}, value):
		return `the answer must be the word "roll" or "hold", as in: ` + say.Roll
	}
	ambiguous := `True or False could mean either: return the word "roll" or "hold"`
	if value == "0" || value == "1" {
		ambiguous = strings.Replace(ambiguous, "True or False", "1 or 0, like true or false,", 1)
	}
	if name == "" {
		return ambiguous + ", as in: " + say.Hold
	}
	return ambiguous + ", or rename the function to " + lang.Named(s.program.Language).Function.Questions()
}

// errorAdvice is for the trace of an error at one position.
func (s *Session) errorAdvice(trace string) (advice, setting string) {
	switch jail := s.program.Jail; {
	case missingPackage.MatchString(trace):
		return s.packageAdvice(trace)
	case endOfInput.MatchString(trace):
		return promptAdvice + s.idioms().Prompt, ""
	case jail != nil:
		if breach := jail.Limits.Diagnose(trace); breach != nil {
			return breach.Advice, breach.Setting
		}
		advice, setting = jail.Limits.Advise(trace, s.program.Dir == confine.Scratch)
	}
	return cmp.Or(advice, s.mendAdvice(trace)), setting
}

// packageAdvice tells a file that was left behind from a package that is not installed.
func (s *Session) packageAdvice(output string) (advice, setting string) {
	name := missingPackage.FindStringSubmatch(output)[1]
	isIt := func(file string) bool {
		stem, _, _ := strings.Cut(file, ".")
		wanted, _, _ := strings.Cut(path.Base(name), ".")
		return stem == wanted
	}
	switch {
	case s.program.Beside != nil && slices.ContainsFunc(s.program.Beside(), isIt):
		return fmt.Sprintf("%.60s is another file of yours: enter a bot of several files as a folder", name), ""
	case strings.HasPrefix(name, ".") || filepath.IsAbs(name):
		return fmt.Sprintf("%.200s is not among the bot's files: put it in the bot's folder, and enter that", name), ""
	}
	return fmt.Sprintf("%.60s is neither among the bot's files nor installed for bots: if it is yours, hand it in "+
		"with the bot, as a folder; if it is a package, use the standard library, or ask the organiser to offer it",
		name), "allow-read"
}

// functionAdvice is for a bot whose loop is the arena's, and so cannot be what is wrong.
func (s *Session) functionAdvice(fault *results.Fault) string {
	switch {
	case fault.Kind == results.Crash && strings.TrimSpace(s.output.String()) == "":
		return "look for anything that ends the program, such as exit()"
	case fault.Kind == results.Crash:
		return s.mendAdvice(s.output.String())
	case s.clock.playing:
		fault.Setting = "move-timeout"
		return "look for a sleep or an endless loop in " + s.program.Function + "()"
	}
	fault.Setting = "start-timeout"
	return "code outside the functions runs at each start: look there for an endless loop, a game or a long test"
}

// advise names the likeliest cause of a timeout or a crash. If that is a limit, it sets the fault's Setting.
// Unfinished is the output that has no newline yet.
func (s *Session) advise(fault *results.Fault, unfinished string) string {
	say, logged := s.idioms(), s.output.String()
	switch {
	case endOfInput.MatchString(logged):
		return promptAdvice + say.Prompt
	case s.program.Function != "":
		return s.functionAdvice(fault)
	case replyInside.MatchString(unfinished):
		return "end each reply with a newline"
	case strings.TrimSpace(s.chatter) == "}":
		return "a reply must be one line, with no indent: write " + say.Encode
	case almostJSON.MatchString(s.chatter):
		return "that line is not valid JSON, which needs double quotes and one line: write " + say.Encode
	case replyInside.MatchString(s.chatter):
		return "a reply must be alone on its line: remove any prompt, as in " + say.Prompt +
			", and end other prints with a newline"
	case bareAction.MatchString(s.chatter):
		return "a reply must be a JSON object, not a bare word: write " + say.Encode
	case fault.Kind == results.Crash:
		return s.mendAdvice(logged)
	case strings.TrimSpace(unfinished) != "":
		return "that looks like a prompt, but nobody is there to type: remove any, as in " + say.Prompt
	case replyInside.MatchString(logged):
		return "replies go to standard output, not standard error; flush after each, with " + say.Flush
	case !s.clock.playing:
		fault.Setting = "start-timeout"
		return `reply to "hello" with {"type":"ready"} and flush the output, with ` + say.Flush +
			"; a slow start needs a longer start timeout"
	default:
		fault.Setting = "move-timeout"
		return `look for a sleep or an endless loop; if there is none, ` +
			`answer every "` + s.requestType() + `" and flush the output, with ` + say.Flush +
			", or raise the move timeout"
	}
}

func startAdvice(cause error, confined bool) (advice, setting string) {
	switch {
	case confined && errors.Is(cause, fs.ErrPermission):
		return "make it executable; if its #! line names a program outside the system's folders, " +
			"ask the organiser to let bots read that", "allow-read"
	case errors.Is(cause, exec.ErrDot):
		return "to run a program in the working folder, start its name with ./", ""
	case errors.Is(cause, exec.ErrNotFound), errors.Is(cause, fs.ErrNotExist):
		return "check the program's name, and for a script its #! line", ""
	case errors.Is(cause, fs.ErrPermission):
		return "make the file executable, with chmod +x", ""
	}
	return "check that it was built for this system, or that a script starts with a #! line", ""
}
