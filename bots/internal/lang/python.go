package lang

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/bots/internal/confine"
	"github.com/pigarena/pigarena/bots/internal/fspath"
)

const describePython = `import sys
assert sys.version_info[0] == 3
print(sys.executable, sys.prefix, sys.base_prefix, sep="\n")`

var python = &Language{
	Name: "python", Title: "Python", Aliases: []string{"py", "python3"},
	Extensions: []string{".py", notebookExtension}, Starter: "bot.py", Constants: pythonConstants,
	Function: Function{starter: "bot.py",
		defines: strategyPattern(`(?m)^def\s+STRATEGY\s*\(|^STRATEGY\s*=\s*lambda\b`)},
	Guard:  regexp.MustCompile(`__name__`),
	syntax: regexp.MustCompile(`(?s)#[^\n]*|""".*?"""|'''.*?'''|` + quoted),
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
	Run: runPython,
	mistakes: []mistake{
		{regexp.MustCompile(`NameError: name '(?i:hold|roll)' is not`), quoteFix},
		{regexp.MustCompile(`NameError: name '(true|false)' is not`), "write True and False with a capital"},
		{regexp.MustCompile(`NameError: name`), spellingFix},
		{regexp.MustCompile(`UnboundLocalError`), "give the variable a value on every path before it is used; " +
			"to change one from outside the function, begin the function with global and its name"},
		{regexp.MustCompile(`(?m)^ *(If|Elif|Else|Return|Def|For|While|Import)\b.*\n[ ^~]+\nSyntaxError`),
			"write the first word of that line in small letters"},
		{regexp.MustCompile(`=[<>].*\n[ ^~]+\nSyntaxError`), "compare with >= or <=: the = comes last"},
		{regexp.MustCompile(`SyntaxError: expected ':'`), "end that line with a colon; for else if, write elif"},
		{regexp.MustCompile(`'return' outside function`), "indent that line, so that it is inside the function"},
		{regexp.MustCompile(`IndentationError|TabError`),
			"indent by four more spaces after a line that ends in a colon, and all lines of one block alike"},
		{regexp.MustCompile(`ZeroDivisionError`), "a score or a difference can be 0, so test for that before dividing"},
	},
	Idioms: Idioms{
		Function: "choose()", Hold: "if turn_total >= 20: return HOLD", Roll: "return ROLL",
		Loop: "for line in sys.stdin:", LoopToEnd: "for line in sys.stdin:",
		Flush: "print(..., flush=True)", Encode: "print(json.dumps(reply), flush=True)", Prompt: `input("...")`,
		Debug: "print(..., file=sys.stderr)", Mode: `MODE = "interleaved"`, Seed: `random.seed(message["seed"])`,
		Random: "the module random",
	},
}

var packageImport = regexp.MustCompile(`(?m)^\s*from\s+\.`)

func runPython(b Build) (Command, error) {
	// -B keeps __pycache__ out of the bot's folder. A fixed hash seed keeps sets in one order.
	command := Command{Args: []string{b.Tools.Path, "-B", b.path(b.Entry)},
		Env: []string{"PYTHONHASHSEED=0", "PYTHONUTF8=1"}}
	root := b.Dir
	if !b.Folder {
		command.Env, root = append(command.Env, "PYTHONSAFEPATH=1"), "" // or a classmate's random.py would be imported
	}
	text, err := os.ReadFile(b.path(b.Entry))
	inPackage := b.Folder &&
		(path.Dir(b.Entry) != "." || slices.Contains(b.Files, "__init__.py") || packageImport.Match(text))
	if err != nil || (b.Function == "" && !inPackage && !IsNotebook(b.Entry)) {
		return command, err
	}
	loop, err := writeLoop("loop.py", filepath.Join(b.Out, "loop.py"))
	command.Args = []string{b.Tools.Path, "-B", loop, root, b.path(b.Entry), b.Function}
	if b.Function != "" {
		command.Args[1] = "-BS" // the loop runs site itself
	}
	return command, err
}

const notebookExtension = ".ipynb"

// IsNotebook goes by a file's name.
func IsNotebook(file string) bool { return strings.EqualFold(path.Ext(file), notebookExtension) }

type cell struct {
	Type   string          `json:"cell_type"`
	Source json.RawMessage `json:"source"`
}

func cellsOf(notebook []byte) ([]cell, error) {
	var content struct {
		Cells []cell `json:"cells"`
	}
	err := json.Unmarshal(notebook, &content)
	return content.Cells, err
}

// NotebookCode returns the text of a notebook's code cells.
func NotebookCode(notebook []byte) (string, error) {
	cells, err := cellsOf(notebook)
	var code strings.Builder
	for _, cell := range cells {
		lines := []string{""} // the source is a list of lines, or one text
		if cell.Type == "code" &&
			(json.Unmarshal(cell.Source, &lines[0]) == nil || json.Unmarshal(cell.Source, &lines) == nil) {
			code.WriteString(strings.Join(lines, "") + "\n")
		}
	}
	return code.String(), err
}
