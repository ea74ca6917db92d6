package lang

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var golang = &Language{
	Name: "go", Title: "Go", Aliases: []string{"golang"}, Extensions: []string{".go"}, Starter: "bot.go",
	Function: Function{starter: "bot.go", camelCase: true, defines: goStrategy},
	Main:     goMain, Implicit: "init", Constants: bracedConstants,
	Declares: regexp.MustCompile(`(?m)^(?:func|type|var|const)\s+(?:\([^()\n]*\)\s*)?(\w+)|^\t(\w+)[\w ]* = `),
	Probe: Probe{
		Names: []string{"go"}, Args: []string{"env", "GOROOT", "GOCACHE", "GOMODCACHE", "GOVERSION"}, Install: "Go",
		Read: func(_, output string) Toolchain {
			lines := outputLines(output)
			if len(lines) != 4 {
				return Toolchain{}
			}
			// Distributions link parts of the root to /usr/share, which every program may read.
			return Toolchain{
				Path: filepath.Join(lines[0], "bin", "go"), Version: lines[3], Homes: []string{lines[0], lines[2]},
				goCache: lines[1], goModules: lines[2],
			}
		},
	},
	Compile: compileGo, Static: true,
	Run: func(b Build) (Command, error) {
		command, err := runBinary(b)
		if b.Function != "" {
			command.Env = []string{"GODEBUG=randseednop=0"} // or rand.Seed would do nothing
		}
		return command, err
	},
	Idioms: Idioms{
		Function: "choose()", Hold: "if turnTotal >= 20 { return Hold }", Roll: "return Roll",
		Loop: "for scanner.Scan()", LoopToEnd: "for scanner.Scan() { ... }",
		Flush: "Flush on the bufio.Writer", Encode: "json.NewEncoder(os.Stdout).Encode(reply)",
		Prompt: `fmt.Print("...") before fmt.Scan`, Debug: "fmt.Fprintln(os.Stderr, ...)",
		Mode: `const mode = "interleaved"`, Seed: "rand.New(rand.NewSource(seed))",
		Random: "the functions of math/rand",
	},
}

var (
	goStrategy  = strategyPattern(`(?m)^func\s+STRATEGY\s*\(`)
	goRelease   = regexp.MustCompile(`(?m)(?:^| )go(1\.\d+)`)
	goMain      = regexp.MustCompile(`(?m)^func main\(\)`)
	goPackage   = regexp.MustCompile(`(?m)^package \w+`)
	goParameter = regexp.MustCompile(`^(\w+)(?:\s+int)?$`)
	goClockSeed = regexp.MustCompile(`(?m)^([ \t]*)rand\.Seed\(time\.Now\(\)[.\w()]*\)`)
)

func compileGo(b Build) (Command, error) {
	module := path.Dir(b.Entry)
	for !slices.Contains(b.Files, path.Join(module, "go.mod")) && module != "." {
		module = path.Dir(module)
	}
	var err error
	if !slices.Contains(b.Files, path.Join(module, "go.mod")) {
		// Without a go line, the language would be that of Go 1.16.
		release := goRelease.FindStringSubmatch(b.Tools.Version + " go1.21")[1]
		err = os.WriteFile(b.path("go.mod"), []byte("module bot\n\ngo "+release+"\n"), 0o600)
	}
	var added []string
	if b.Function != "" && err == nil {
		if added, err = addLoopGo(b); err != nil {
			return Command{}, err
		}
	}
	targets := []string{"."}
	if b.Lean {
		targets = added
		for _, unit := range b.Units {
			if path.Dir(unit) == path.Dir(b.Entry) {
				targets = append(targets, "./"+path.Base(unit))
			}
		}
	}
	if !b.Folder {
		targets = slices.Concat(added, []string{"./main.go"}) // named, it is built even if it says go:build ignore
		// A name such as my_linux.go or _draft.go would change what is built.
		err = errors.Join(err, os.Rename(b.path(b.Entry), b.path("main.go")))
	}
	cache, modules := b.Tools.goCache, cmp.Or(b.Tools.goModules, filepath.Join(b.Cache, "go-modules"))
	if !filepath.IsAbs(cache) { // there is no home folder
		cache = filepath.Join(b.Cache, "go")
	}
	dir := b.path(path.Dir(b.Entry))
	args := []string{b.Tools.Path, "build", "-C", dir, "-trimpath", "-buildvcs=false", "-o", b.binary()}
	return Command{
		Args: append(args, targets...),
		Env: []string{"GOCACHE=" + cache, "GOMODCACHE=" + modules, "GOROOT=" + b.Tools.Homes[0], "CGO_ENABLED=0",
			"GOTOOLCHAIN=local", "GOPROXY=off", "GOWORK=off", "GOFLAGS=", "GOOS=", "GOARCH="},
		Caches: []string{cache},
	}, errors.Join(err, os.MkdirAll(cache, 0o700))
}

// goDeclaration finds a name's, alone or in a group.
const goDeclaration = `(?m)^(?:const|var|type|func)\s+(?:\w+,\s*)?NAME\b|` +
	`^\s+(?:\w+,\s*)?NAME\b(?:,\s*\w+)*[ \t\r\w]*(?:=[^=]|$)`

// addLoopGo joins a function to the loop, and returns the files that it adds beside the entry.
func addLoopGo(b Build) ([]string, error) {
	call, err := b.readCall(goStrategy, goParameter)
	if err != nil {
		return nil, err
	}
	dir := path.Dir(b.Entry)
	inPackage := func(file string) bool {
		return path.Dir(file) == dir && path.Ext(file) == path.Ext(b.Entry) &&
			(!b.Lean || slices.Contains(b.Units, file))
	}
	code, err := b.rewrite(inPackage, func(file, text string) string {
		text = goMain.ReplaceAllString(goPackage.ReplaceAllString(text, "package main"), "func _()")
		text = goClockSeed.ReplaceAllString(text, "${1}_, _ = rand.Int, time.Now") // the imports stay in use
		if !b.Folder {                                                             // it is built as main.go
			text = "//line " + strings.NewReplacer("\n", " ", ":", " ").Replace(file) + ":1\n" + text
		}
		return text
	})
	glue := fmt.Appendf(nil, "package main\n\nconst pigYes, pigReadsRolls = %d, %t\n\n"+
		"func pigCall(given [5]int) interface{} { return %s }\n",
		yesLetter(b.Function), call.readsRolls, call.text("given"))
	for _, line := range []string{`const ROLL = "roll"`, `const HOLD = "hold"`,
		`const Roll = "roll"`, `const Hold = "hold"`, "type Action string"} {
		declared := strings.ReplaceAll(goDeclaration, "NAME", strings.Fields(line)[1])
		if !regexp.MustCompile(declared).MatchString(code) {
			glue = fmt.Appendln(glue, line)
		}
	}
	_, noLoop := writeLoop("loop.go", b.path(path.Join(dir, "pigarena_loop.go")))
	err = cmp.Or(err, noLoop, appendTo(b.path(path.Join(dir, "pigarena_call.go")), string(glue)))
	return []string{"./pigarena_loop.go", "./pigarena_call.go"}, err
}
