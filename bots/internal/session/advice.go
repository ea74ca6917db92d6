package session

import (
	"errors"
	"io/fs"
	"os/exec"
	"regexp"
	"strings"

	"github.com/pigarena/pigarena/results"
)

// symptoms are what a failed bot left behind.
type symptoms struct {
	language string
	ready    bool
	// chatter is its last line since a reply, and unfinished is output with no newline yet.
	chatter, unfinished string
	// logged is the tail of its standard error and chatter.
	logged string
}

// idioms are how a language says the things that advice recommends.
type idioms struct{ flush, encode, loop, give, prompt string }

var languageIdioms = map[string]idioms{
	"python":     {"print(..., flush=True)", "print(json.dumps(reply), flush=True)", "for line in sys.stdin:", "return ROLL", `input("...")`},
	"javascript": {"console.log(...)", "console.log(JSON.stringify(reply))", `readline.createInterface({input: process.stdin}).on("line", ...)`, "return ROLL;", `question("...")`},
	"java":       {"System.out.flush()", `System.out.println("{\"id\":" + id + ",\"action\":\"roll\"}")`, "while ((line = input.readLine()) != null)", "return Action.ROLL;", `System.out.print("...") before a Scanner`},
	"c":          {"fflush(stdout)", `printf("{\"id\":%d,\"action\":\"roll\"}\n", id)`, "while (fgets(line, sizeof line, stdin))", "return ROLL;", `printf("...") before scanf`},
	"c++":        {"std::endl or fflush(stdout)", `std::cout << "{\"id\":" << id << ",\"action\":\"roll\"}" << std::endl`, "while (std::getline(std::cin, line))", `return "roll";`, `std::cout << "..." before std::cin`},
	"go":         {"Flush on the bufio.Writer", "json.NewEncoder(os.Stdout).Encode(reply)", "for scanner.Scan()", "return Roll", `fmt.Print("...") before fmt.Scan`},
	"":           {"print(..., flush=True) in Python, fflush(stdout) in C", `{"id":7,"action":"roll"}`, "for line in sys.stdin:", `return "roll"`, `input("...")`},
}

func actionAdvice(language string) string {
	return `make sure that every path through the strategy gives "roll" or "hold"; a function that returns nothing needs a last line such as: ` + languageIdioms[language].give
}

var (
	replyInside = regexp.MustCompile(`\{.*"(action|ready)".*\}`)
	almostJSON  = regexp.MustCompile(`^\s*\{.*(action|ready)`)
	bareAction  = regexp.MustCompile(`(?i)^\s*"?(roll|hold|ready)"?\s*$`)
)

// advise names the likeliest cause of a timeout or a crash.
func advise(fault *results.Fault, s symptoms) string {
	say := languageIdioms[s.language]
	switch {
	case fault.Kind != results.Timeout && fault.Kind != results.Crash:
		return ""
	case strings.Contains(s.logged, "ModuleNotFoundError") || strings.Contains(s.logged, "Cannot find module"):
		return "use the standard library alone, and enter a bot of several files as a folder"
	case strings.Contains(s.logged, "EOFError") || strings.Contains(s.logged, "java.util.Scanner"):
		return "nobody is there to type, and the strategy is given all that it needs: remove any prompt, as in " + say.prompt
	case replyInside.MatchString(s.unfinished):
		return "end each reply with a newline"
	case strings.TrimSpace(s.chatter) == "}":
		return "a reply must be one line, with no indent: write " + say.encode
	case almostJSON.MatchString(s.chatter):
		return "that line is not valid JSON, which needs double quotes and one line: write " + say.encode
	case replyInside.MatchString(s.chatter):
		return "a reply must be alone on its line: remove any prompt, as in " + say.prompt + ", and end other prints with a newline"
	case bareAction.MatchString(s.chatter):
		return "a reply must be a JSON object, not a bare word: write " + say.encode
	case fault.Kind == results.Crash:
		return "mend the error that its output names"
	case strings.TrimSpace(s.unfinished) != "":
		return "that looks like a prompt, but nobody is there to type: remove any, as in " + say.prompt
	case replyInside.MatchString(s.logged):
		return "replies go to standard output, not standard error; flush after each, with " + say.flush
	case !s.ready:
		return `reply to "hello" with {"type":"ready"} and flush the output, with ` + say.flush + "; a slow start needs a longer --start-timeout"
	default:
		return `look for a sleep or an endless loop; if there is none, answer every "decide" and flush the output, with ` + say.flush + ", or raise --move-timeout"
	}
}

func startAdvice(cause error, confined bool) string {
	switch {
	case confined && errors.Is(cause, fs.ErrPermission):
		return "make it executable; if its #! line names a program outside the system's folders, ask the organiser for --allow-read"
	case errors.Is(cause, exec.ErrNotFound), errors.Is(cause, fs.ErrNotExist):
		return "check the program's name, and for a script its #! line"
	case errors.Is(cause, fs.ErrPermission):
		return "make the file executable, with chmod +x"
	default:
		return "check that it was built for this system, or that a script starts with a #! line"
	}
}
