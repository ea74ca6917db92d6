package lang

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/pigarena/pigarena/bots/internal/confine"
	"github.com/pigarena/pigarena/bots/internal/fspath"
)

const describePython = `import sys
assert sys.version_info[0] == 3
print(sys.executable, sys.prefix, sys.base_prefix, sep="\n")`

var python = &Language{
	Name: "python", Title: "Python", Aliases: []string{"py", "python3"}, Extensions: []string{".py"}, Starter: "bot.py",
	Script: regexp.MustCompile(`(?s)\A#!.*\bpython`),
	Probe: Probe{
		Names: []string{"python3", "python", "py"}, Install: "Python 3",
		Args: []string{"-I", "-X", "utf8", "-c", describePython},
		Offered: func(folder string) []string {
			if !fspath.IsVirtualEnvironment(folder) {
				return nil
			}
			return []string{filepath.Join(folder, "bin", "python"), filepath.Join(folder, "Scripts", "python")}
		},
		Read: func(_, output string) Toolchain {
			lines := outputLines(output)
			base, prefix := confine.Installation(lines[len(lines)-1]), confine.Installation(lines[len(lines)/2])
			return Toolchain{Path: lines[0], Homes: slices.Concat(base, prefix)}
		},
	},
	Run: func(b Build) (Command, error) {
		// -B keeps __pycache__ out of the bot's folder. A fixed hash seed keeps sets in one order.
		env := []string{"PYTHONHASHSEED=0", "PYTHONUTF8=1"}
		if !b.Folder {
			env = append(env, "PYTHONSAFEPATH=1") // or a classmate's random.py would be imported
		}
		return Command{Args: []string{b.Tools.Path, "-B", b.path(b.Entry)}, Env: env}, nil
	},
	Idioms: Idioms{
		Function: "choose()", Hold: "if turn_total >= 20: return HOLD", Roll: "return ROLL",
		Loop: "for line in sys.stdin:", LoopToEnd: "for line in sys.stdin:",
		Flush: "print(..., flush=True)", Encode: "print(json.dumps(reply), flush=True)", Prompt: `input("...")`,
		Debug: "print(..., file=sys.stderr)", Mode: `MODE = "interleaved"`, Seed: `random.seed(message["seed"])`,
	},
}

var javaScript = &Language{
	Name: "javascript", Title: "JavaScript", Aliases: []string{"js", "node"},
	Extensions: []string{".js", ".mjs", ".cjs"}, Starter: "bot.js",
	Script: regexp.MustCompile(`(?s)\A#!.*\bnode\b`),
	Probe: Probe{
		Names: []string{"node", "nodejs"}, Args: []string{"-p", "process.execPath"}, Install: "Node.js",
		Read: func(_, output string) Toolchain {
			path := outputLines(output)[0]
			return Toolchain{Path: path, Homes: []string{path, filepath.Join(path, "..", "..", "lib")}}
		},
	},
	Run:   func(b Build) (Command, error) { return Command{Args: []string{b.Tools.Path, b.path(b.Entry)}}, nil },
	Limit: func(heapMiB int64, _ int) []string { return []string{fmt.Sprint("--max-old-space-size=", heapMiB)} },
	Idioms: Idioms{
		Function: "choose()", Hold: "if (turnTotal >= 20) return HOLD;", Roll: "return ROLL;",
		Loop:      `readline.createInterface({input: process.stdin}).on("line", ...)`,
		LoopToEnd: `process.stdin.on("data", ...), with no timer left running`,
		Flush:     "console.log(...)", Encode: "console.log(JSON.stringify(reply))", Prompt: `question("...")`,
		Debug: "console.error(...)", Mode: `const MODE = "interleaved";`,
		Seed: "seedRandom(message.seed), from the starter",
	},
}
