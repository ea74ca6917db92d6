package main

// What check says of each beginner's mistake.

import (
	"strings"
	"testing"

	"github.com/pigarena/pigarena/cmd/internal/checkup"
)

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
	t.Parallel()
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
		{"trips at an edge", fromScratch, []string{`"pure"`, `"interleaved"`, "action = ", `1 / (message["opponents"][0] + message["turn_total"] - 78); action = `}, "edge positions", warning, "with 0 against 39 and a turn total of 39", "ZeroDivisionError", "mend"},
		{"is random but says pure", "python", []string{"if turn_total >= 10", "if random.random() < 0.3"}, "mode's promise", warning, "pure", "", `MODE = "interleaved"`},
		{"ignores the seed", fromScratch, []string{`"pure"`, `"interleaved"`, ">= 20", ">= random.randint(5, 30)"}, "same seed, same play", warning, "plays differently", "", `random.seed(message["seed"])`},
		{"is slow", fromScratch, []string{"random, sys", "sys, time", `"pure"`, `"interleaved"`, "action = ", `message["turn_total"] >= 30 and time.sleep(0.1); action = `}, "speed", warning, "the limit is 40ms", "", "never sleep"},
		{"crashes at the end", fromScratch, []string{"in sys.stdin", "in iter(input, None)"}, "clean exit", warning, "status 1", "", "for line in sys.stdin:"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			program := map[string]string{fromScratch: "python3"}[c.language]
			for _, l := range starterLanguages {
				if l.name == c.language {
					program = l.program
				}
			}
			if testing.Short() && program != "python3" {
				t.Skip("one language is enough for a short run")
			}
			need(t, program)
			w, bot := newWorkspace(t), "bot.py"
			if c.language == fromScratch {
				w.write(bot, strings.NewReplacer(c.edits...).Replace(scratchBot))
			} else {
				bot = w.writeStarter("mine", c.language, c.edits...)
			}
			status := map[checkup.Status]int{failed: exitFailed}[c.status]
			// Only the wait that is meant to run out is short.
			flags := map[string][]string{"did not say ready": {"--start-timeout", "3s"}, "did not reply": {"--move-timeout", "500ms"}, "the limit is 40ms": {"--move-average", "40ms"}}[c.cause]
			wantTrouble(t, w.checkup(status, bot, flags...), c.step, c.status, c.cause, c.output, c.fix)
		})
	}
}
