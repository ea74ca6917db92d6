package lang

import (
	"fmt"
	"path/filepath"
	"regexp"
)

var javaScript = &Language{
	Name: "javascript", Title: "JavaScript", Aliases: []string{"js", "node"},
	Extensions: []string{".js", ".mjs", ".cjs"}, Starter: "bot.js", Constants: bracedConstants,
	Function: Function{starter: "bot.js", camelCase: true, defines: strategyPattern(`(?m)\bfunction\s+STRATEGY\s*\(|` +
		`\bSTRATEGY\s*[=:]\s*(?:function\b|(?:\([^()]*\)|\w+)\s*=>)|(?:^|[{,])\s*STRATEGY\s*\([^()]*\)\s*\{`)},
	Guard:  regexp.MustCompile(`require\.main|import\.meta|module\.parent`),
	Script: regexp.MustCompile(`(?s)\A#!.*\bnode\b`),
	Probe: Probe{
		Names: []string{"node", "nodejs"}, Args: []string{"-p", "process.execPath"}, Install: "Node.js",
		Read: func(_, output string) Toolchain {
			path := outputLines(output)[0]
			return Toolchain{Path: path, Homes: []string{path, filepath.Join(path, "..", "..", "lib")}}
		},
	},
	Run: func(b Build) (Command, error) {
		if b.Function == "" {
			return Command{Args: []string{b.Tools.Path, b.path(b.Entry)}}, nil
		}
		loop, err := writeLoop("loop.cjs", filepath.Join(b.Out, "loop.cjs"))
		return Command{Args: []string{b.Tools.Path, loop, b.path(b.Entry), b.Function}}, err
	},
	Limit: func(heapMiB int64, _ int) []string { return []string{fmt.Sprint("--max-old-space-size=", heapMiB)} },
	mistakes: []mistake{
		{regexp.MustCompile(`ReferenceError: (?i:hold|roll) is not`), quoteFix},
		{regexp.MustCompile(`ReferenceError: \w+ is not defined`), spellingFix},
	},
	Idioms: Idioms{
		Function: "choose()", Hold: "if (turnTotal >= 20) return HOLD;", Roll: "return ROLL;",
		Loop:      `readline.createInterface({input: process.stdin}).on("line", ...)`,
		LoopToEnd: `process.stdin.on("data", ...), with no timer left running`,
		Flush:     "console.log(...)", Encode: "console.log(JSON.stringify(reply))", Prompt: `question("...")`,
		Debug: "console.error(...)", Mode: `const MODE = "interleaved";`,
		Seed: "seedRandom(message.seed), from the starter", Random: "Math.random()",
	},
}
