package session

import (
	"errors"
	"io/fs"
	"os/exec"
	"regexp"
	"strings"

	"github.com/pigarena/pigarena/bots/internal/lang"
	"github.com/pigarena/pigarena/results"
)

const actionAdvice = `make sure that every path through the strategy gives "roll" or "hold"; ` +
	"a function that returns nothing needs a last line such as: "

func (s *Session) idioms() lang.Idioms { return lang.Named(s.program.Language).Idioms }

var (
	replyInside = regexp.MustCompile(`\{.*"(action|ready)".*\}`)
	almostJSON  = regexp.MustCompile(`^\s*\{.*(action|ready)`)
	bareAction  = regexp.MustCompile(`(?i)^\s*"?(roll|hold|ready)"?\s*$`)
)

// advise names the likeliest cause of a timeout or a crash. If that is a limit, it sets the fault's Setting.
// Unfinished is the output that has no newline yet.
func (s *Session) advise(fault *results.Fault, unfinished string) string {
	say, logged := s.idioms(), s.output.String()
	switch {
	case strings.Contains(logged, "ModuleNotFoundError") || strings.Contains(logged, "Cannot find module"):
		return "use the standard library alone, and enter a bot of several files as a folder"
	case strings.Contains(logged, "EOFError") || strings.Contains(logged, "java.util.Scanner"):
		return "nobody is there to type, and the strategy is given all that it needs: remove any prompt, as in " +
			say.Prompt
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
		return "mend the error that its output names"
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
			`answer every "decide" and flush the output, with ` + say.Flush + ", or raise the move timeout"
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
