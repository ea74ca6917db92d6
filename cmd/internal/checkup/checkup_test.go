package checkup_test

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/bots/starters"
	"github.com/pigarena/pigarena/cmd/internal/checkup"
	"github.com/pigarena/pigarena/cmd/internal/rubric"
	"github.com/pigarena/pigarena/results"
)

// exhaustive is set by the build tag of that name.
var exhaustive bool

var programs = map[string]string{fromScratch: "python3", "python": "python3", "javascript": "node", "java": "javac", "c": "cc", "go": "go"}

// fromScratch stands for a bot that a student wrote in Python without the starter.
const fromScratch = "from scratch"

const scratchBot = `import json, random, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps({"type": "ready", "mode": "pure"}), flush=True)
    elif message["type"] == "decide":
        action = "hold" if message["turn_total"] >= 20 else "roll"
        print(json.dumps({"id": message["id"], "action": action}), flush=True)
`

func TestCheckDiagnosesMistakes(t *testing.T) {
	if testing.Short() {
		t.Skip("checks many bots")
	}
	cache, tried := t.TempDir(), map[string]bool{}
	const (
		reply           = `json.dumps({"id": message["id"], "action": action})`
		answer          = "print(" + reply + ", flush=True)"
		failed, warning = checkup.Failed, checkup.Warning
	)
	for _, c := range []struct {
		name, language     string
		edits              []string
		step               string
		status             checkup.Status
		cause, output, fix string
	}{
		{"never flushes", fromScratch, []string{", flush=True", ""}, "start-up", failed, "did not say ready", "", "flush=True"},
		{"never flushes in C", "c", []string{"fflush(arena);", ""}, "start-up", failed, "did not say ready", "", "with fflush(stdout)"},
		{"prints a dict", fromScratch, []string{reply, `{"id": message["id"], "action": action}`}, "replies", failed, "did not reply", "{'id': 1, 'action'", "json.dumps"},
		{"prompts", fromScratch, []string{"in sys.stdin", `in iter(lambda: input("Your move: "), "")`}, "start-up", failed, "did not say ready", "Your move: ", `input("...")`},
		{"prompts in the starter", "python", []string{"if turn_total >= 10", `if input("Hold? ")`}, "replies", failed, "exited", "EOFError", `input("...")`},
		{"prompts in Java", "java", []string{"if (turnTotal >= 10", "if (new java.util.Scanner(System.in).nextBoolean()"}, "replies", failed, "exited", "NoSuchElementException", "before a Scanner"},
		{"returns nothing", "python", []string{"    return ROLL\n", ""}, "replies", failed, "the action is null", `"action":null`, "return ROLL"},
		{"returns nothing in JavaScript", "javascript", []string{"  return ROLL;\n", ""}, "replies", failed, "the action is null", `"action":null`, "return ROLL;"},
		{"returns nothing in C", "c", []string{"    return ROLL;\n", ""}, "build", failed, "compile", "return-type", ""},
		{"returns nothing in Go", "go", []string{"\treturn Roll\n", ""}, "build", failed, "compile", "missing return", ""},
		{"exits after one move", fromScratch, []string{answer, answer + "; break"}, "replies", failed, "exited with status 0", "", "for line in sys.stdin:"},
		{"swaps roll and hold", "python", []string{"if turn_total >= 10 or my_score + turn_total >= goal", "if turn_total < 15"}, "strategy", warning, "look swapped", `turn total of 2: {"action":"hold"}`, "if turn_total >= 20: return HOLD"},
		{"swaps them in Java", "java", []string{"if (turnTotal >= 10", "if (turnTotal < 15"}, "strategy", warning, "look swapped", `{"action":"roll"}`, "return Action.HOLD;"},
		{"never holds", "python", []string{"return HOLD", "return ROLL"}, "strategy", warning, "never holds", `turn total of 39: {"action":"roll"}`, "if turn_total >= 20: return HOLD"},
		{"never holds in C", "c", []string{"return HOLD", "return ROLL"}, "strategy", warning, "never holds", `{"action":"roll"}`, "if (turn_total >= 20) return HOLD;"},
		{"never rolls", "python", []string{"return ROLL", "return HOLD"}, "strategy", warning, "always holds", `{"action":"hold"}`, "return HOLD"},
		{"prints debugging", fromScratch, []string{answer, `print("thinking"); ` + answer}, "replies", warning, "no replies", "thinking", "file=sys.stderr"},
		{"insists on known types", fromScratch, []string{`elif message["type"] == "decide":`, "else:"}, "unknown fields and messages", warning, "does not know", "KeyError", ""},
		{"insists on known fields", fromScratch, []string{"action = ", "assert len(message) == 7; action = "}, "unknown fields and messages", warning, "does not know", "AssertionError", ""},
		{"trips at an edge", fromScratch, []string{`"pure"`, `"interleaved"`, "action = ", `1 / (message["opponents"][0] + message["turn_total"] - 78); action = `}, "edge positions", warning, "with 0 against 39 and a turn total of 39", "ZeroDivisionError", "before dividing"},
		{"is random but says pure", "python", []string{"if turn_total >= 10", "if random.random() < 0.3"}, "mode's promise", warning, "pure", "", `MODE = "interleaved"`},
		{"ignores the seed", fromScratch, []string{`"pure"`, `"interleaved"`, ">= 20", ">= random.randint(5, 30)"}, "same seed, same play", warning, "plays differently", "", `random.seed(message["seed"])`},
		{"is slow", fromScratch, []string{"random, sys", "sys, time", `"pure"`, `"interleaved"`, "action = ", `message["turn_total"] >= 30 and time.sleep(0.1); action = `}, "speed", warning, "the limit is 40ms", "", "never sleep"},
		{"crashes at the end", fromScratch, []string{"in sys.stdin", "in iter(input, None)"}, "clean exit", warning, "status 1", "", "for line in sys.stdin:"},
	} {
		// By default only Python is tried, and one mistake at each step.
		if !exhaustive && (programs[c.language] != "python3" || tried[c.step]) {
			continue
		}
		tried[c.step] = true
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			tournament := arena.Tournament{Settings: settingsFor(c.cause), Entrants: editedBot(t, cache, c.language, c.edits)}
			marking := rubric.Default(results.Settings{})
			marking.Games = 40
			report, err := checkup.Check(t.Context(), tournament, marking, checkup.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if report.CanPlay != (c.status != failed) || !slices.ContainsFunc(report.Steps, func(s checkup.Step) bool {
				return s.Name == c.step && s.Status == c.status &&
					strings.Contains(s.Detail, c.cause) && strings.Contains(s.Output, c.output) && strings.Contains(s.Fix, c.fix)
			}) {
				t.Errorf("want %q %s with %q, %q and %q:\n%s", c.step, c.status, c.cause, c.output, c.fix, strings.Join(report.Lines(), "\n"))
			}
		})
	}
}

// settingsFor has a target that is just far enough for strategies to be judged.
// Only the wait that is meant to run out is short.
func settingsFor(cause string) results.Settings {
	rules := pig.Standard()
	rules.Target = 40
	s := results.NewSettings(rules, "a seed too long to guess, number 1")
	short := func(limit time.Duration, its string) time.Duration {
		return cmp.Or(map[string]time.Duration{its: limit}[cause], time.Minute)
	}
	s.Limits.StartTimeout = short(3*time.Second, "did not say ready")
	s.Limits.MoveTimeout = short(500*time.Millisecond, "did not reply")
	s.Limits.MoveAverage = short(40*time.Millisecond, "the limit is 40ms")
	return s
}

// editedBot opens a language's starter, with pairs of old and new text replaced.
func editedBot(t *testing.T, cache, language string, edits []string) []arena.Entrant {
	t.Helper()
	if _, err := exec.LookPath(programs[language]); err != nil {
		t.Skip("needs " + programs[language])
	}
	file, source := "bot.py", scratchBot
	if starter, err := starters.For(language); err == nil {
		file, source = starter.File, string(starter.Source)
	}
	for edit := range slices.Chunk(edits, 2) {
		if !strings.Contains(source, edit[0]) {
			t.Fatalf("%s lacks %q", file, edit[0])
		}
	}
	path := filepath.Join(t.TempDir(), file)
	unwritten := os.WriteFile(path, []byte(strings.NewReplacer(edits...).Replace(source)), 0o600)
	entrants, err := bots.Open(t.Context(), []bots.Spec{{Path: path}}, bots.Options{Cache: cache})
	if err := errors.Join(unwritten, err); err != nil {
		t.Fatal(err)
	}
	return entrants
}
