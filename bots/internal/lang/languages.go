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
	"unicode/utf8"

	"github.com/pigarena/pigarena/bots/internal/confine"
	"github.com/pigarena/pigarena/bots/internal/fspath"
	"github.com/pigarena/pigarena/results"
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

var c = &Language{
	Name: "c", Title: "C", Extensions: []string{".c"}, Starter: "bot.c",
	Main:    regexp.MustCompile(`(?m)^[\w\s]*\bmain\s*\([^;{]*\{`),
	Probe:   probeC("gcc or clang", "cc", "gcc", "clang"),
	Compile: func(b Build) (Command, error) { return compileC(b) },
	Run:     runBinary,
	Idioms: Idioms{
		Function: "choose()", Hold: "if (turn_total >= 20) return HOLD;", Roll: "return ROLL;",
		Loop:      "while (fgets(line, sizeof line, stdin))",
		LoopToEnd: "while (fgets(line, sizeof line, stdin)) { ... } return 0;",
		Flush:     "fflush(stdout)", Encode: `printf("{\"id\":%d,\"action\":\"roll\"}\n", id)`,
		Prompt: `printf("...") before scanf`, Debug: "fprintf(stderr, ...)",
		Mode: `#define MODE "interleaved"`, Seed: "srand(seed), not srand(time(NULL))",
	},
}

var cpp = &Language{
	Name: "c++", Title: "C++", Extensions: []string{".cpp", ".cc", ".cxx"}, Main: c.Main, Links: c,
	Probe:   probeC("g++ or clang++", "c++", "g++", "clang++"),
	Compile: func(b Build) (Command, error) { return compileC(b, "-std=gnu++20") },
	Run:     runBinary,
	Idioms: Idioms{
		Function: "your strategy", Hold: `if (turn_total >= 20) return "hold";`, Roll: `return "roll";`,
		Loop: "while (std::getline(std::cin, line))", LoopToEnd: "while (std::getline(std::cin, line))",
		Encode: `std::cout << "{\"id\":" << id << ",\"action\":\"roll\"}" << std::endl`,
		Flush:  "std::endl or fflush(stdout)", Prompt: `std::cout << "..." before std::cin`,
		Debug: "std::cerr << ...", Mode: `"mode":"interleaved"`, Seed: "std::mt19937 random(seed)",
	},
}

func probeC(install string, names ...string) Probe {
	read := func(found, output string) Toolchain {
		prefix := filepath.Join(fspath.Resolve(found), "..", "..")
		return Toolchain{Path: found, Version: output, Homes: confine.Installation(prefix)}
	}
	return Probe{Names: names, Args: []string{"--version"}, Read: read, Install: install}
}

var includedSource = regexp.MustCompile(`#\s*include\s*"([^"]+)"`)

func compileC(b Build, flags ...string) (Command, error) {
	// Contraction would make a bot's arithmetic differ between processors.
	args := append([]string{b.Tools.Path, "-O2", "-ffp-contract=off", "-I.", "-o", b.binary()}, flags...)
	included := map[string]bool{}
	for _, unit := range b.Units {
		text, err := os.ReadFile(b.path(unit))
		if err != nil {
			return Command{}, err
		}
		for _, match := range includedSource.FindAllSubmatch(text, -1) {
			included[path.Join(path.Dir(unit), string(match[1]))] = true
		}
	}
	for _, unit := range b.Units {
		dialect := "c++"
		if strings.EqualFold(path.Ext(unit), ".c") {
			dialect = "c"
		}
		if !included[unit] {
			args = append(args, "-x", dialect, "./"+unit) // "./" keeps a name from being an option
		}
	}
	return Command{Args: append(args, "-lm", "-pthread")}, nil
}

var golang = &Language{
	Name: "go", Title: "Go", Aliases: []string{"golang"}, Extensions: []string{".go"}, Starter: "bot.go",
	Main: regexp.MustCompile(`(?m)^func main\(\)`),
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
	Compile: compileGo, Static: true, Run: runBinary,
	Idioms: Idioms{
		Function: "choose()", Hold: "if turnTotal >= 20 { return Hold }", Roll: "return Roll",
		Loop: "for scanner.Scan()", LoopToEnd: "for scanner.Scan() { ... }",
		Flush: "Flush on the bufio.Writer", Encode: "json.NewEncoder(os.Stdout).Encode(reply)",
		Prompt: `fmt.Print("...") before fmt.Scan`, Debug: "fmt.Fprintln(os.Stderr, ...)",
		Mode: `const mode = "interleaved"`, Seed: "rand.New(rand.NewSource(seed))",
	},
}

var goRelease = regexp.MustCompile(`(?m)(?:^| )go(1\.\d+)`)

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
	target := "."
	if !b.Folder {
		target = "main.go" // named, it is built even if it says go:build ignore
		// A name such as my_linux.go or _draft.go would change what is built.
		err = errors.Join(err, os.Rename(b.path(b.Entry), b.path("main.go")))
	}
	cache, modules := b.Tools.goCache, cmp.Or(b.Tools.goModules, filepath.Join(b.Cache, "go-modules"))
	if !filepath.IsAbs(cache) { // there is no home folder
		cache = filepath.Join(b.Cache, "go")
	}
	dir := b.path(path.Dir(b.Entry))
	return Command{
		Args: []string{b.Tools.Path, "build", "-C", dir, "-trimpath", "-buildvcs=false", "-o", b.binary(), target},
		Env: []string{"GOCACHE=" + cache, "GOMODCACHE=" + modules, "GOROOT=" + b.Tools.Homes[0], "CGO_ENABLED=0",
			"GOTOOLCHAIN=local", "GOPROXY=off", "GOWORK=off", "GOFLAGS=", "GOOS=", "GOARCH="},
		Caches: []string{cache},
	}, errors.Join(err, os.MkdirAll(cache, 0o700))
}

var java = &Language{
	Name: "java", Title: "Java", Extensions: []string{".java"}, Starter: "Bot.java",
	Main: regexp.MustCompile(`\bvoid\s+main\s*\(`), Script: regexp.MustCompile(`(?s)\A#!.*\bjava\b`),
	Probe: Probe{
		Names: []string{"javac"}, Args: []string{"-J-XshowSettings:properties", "-J-version"},
		Install: "a Java Development Kit",
		Read: func(_, output string) Toolchain {
			match := javaHome.FindStringSubmatch(output)
			if match == nil {
				return Toolchain{}
			}
			release, _ := os.ReadFile(filepath.Join(match[1], "release"))
			settings, _ := filepath.Glob("/etc/java*") // where distributions link part of its home to
			program := filepath.Join(match[1], "bin", "java")
			return Toolchain{Path: program, Version: match[1] + string(release), Homes: append(settings, match[1])}
		},
	},
	Compile: compileJava,
	Run: func(b Build) (Command, error) {
		class, err := os.ReadFile(filepath.Join(b.Out, mainClassFile))
		return Command{Args: []string{b.Tools.Path, "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Dfile.encoding=UTF-8",
			"-cp", b.Out, string(class)}}, err
	},
	Limit: func(heapMiB int64, cores int) []string {
		return []string{fmt.Sprintf("-Xmx%dm", heapMiB), fmt.Sprint("-XX:ActiveProcessorCount=", cores),
			"-Xms8m", "-Djava.io.tmpdir=" + confine.Scratch, "-XX:+DisableAttachMechanism"}
	},
	Idioms: Idioms{
		Function: "choose()", Hold: "if (turnTotal >= 20) return Action.HOLD;", Roll: "return Action.ROLL;",
		Loop: "while ((line = input.readLine()) != null)", LoopToEnd: "while ((line = input.readLine()) != null)",
		Flush: "System.out.flush()", Encode: `System.out.println("{\"id\":" + id + ",\"action\":\"roll\"}")`,
		Prompt: `System.out.print("...") before a Scanner`, Debug: "System.err.println(...)",
		Mode: `MODE = "interleaved";`, Seed: "new Random(seed), not Math.random()",
	},
}

// mainClassFile, in a build, names the class to run.
const mainClassFile = "main-class"

var (
	javaHome    = regexp.MustCompile(`java\.home = (.*?)\r?\n`)
	javaPackage = regexp.MustCompile(`(?m)^\s*package\s+([\pL\pN_.$]+)\s*;`)
	javaToken   = regexp.MustCompile(`[{}]|(public\s+(?:(?:final|abstract)\s+)?)?` +
		`\b(?:class|record|enum|interface)\s+([\pL\pN_$]+)|\bvoid\s+main\s*\(`)
)

// readJava returns a file's public class, if any, and the full name of the class that has main.
func readJava(text string) (public, main string) {
	text = BareCode(text)
	depth, class := 0, ""
	for _, token := range javaToken.FindAllStringSubmatch(text, -1) {
		switch {
		case token[0] == "{":
			depth++
		case token[0] == "}":
			depth--
		case token[2] != "" && depth == 0:
			class = token[2]
			if token[1] != "" {
				public = class
			}
		case token[2] == "" && main == "":
			main = class
		}
	}
	if match := javaPackage.FindStringSubmatch(text); match != nil && main != "" {
		main = match[1] + "." + main
	}
	return public, main
}

func compileJava(b Build) (Command, error) {
	text, err := os.ReadFile(b.path(b.Entry))
	if err != nil {
		return Command{}, err
	}
	public, main := readJava(string(text))
	if main == "" {
		const advice = "add public static void main(String[] args) to its class"
		return Command{}, &results.Fault{Kind: results.Crash, Message: "has no main method", Advice: advice}
	}
	if public != "" && path.Base(b.Entry) != public+".java" {
		// javac insists on the name, which a download or a teacher has often changed.
		b.Units[0] = path.Join(path.Dir(b.Entry), public+".java")
		if err := os.Rename(b.path(b.Entry), b.path(b.Units[0])); err != nil {
			return Command{}, err
		}
	}
	encoding := "UTF-8"
	for i, unit := range b.Units {
		if text, err := os.ReadFile(b.path(unit)); err == nil && !utf8.Valid(text) {
			encoding = "ISO-8859-1" // reads any byte, such as an accent in a comment saved on Windows
		}
		b.Units[i] = "./" + unit
	}
	// A class with a main of its own is compiled only if it is used, and is found from here.
	root := path.Join(path.Dir(b.Entry), strings.Repeat("../", strings.Count(main, ".")))
	if !filepath.IsLocal(root) {
		root = "."
	}
	// -proc:none keeps the bot from running code of its own at build time.
	args := []string{b.Tools.Path + "c", "-J-Xms32m", "-J-Xmx1g", "-J-XX:+UseSerialGC", "-J-XX:-UsePerfData",
		"-J-XX:TieredStopAtLevel=1", "-proc:none", "-nowarn", "-encoding", encoding, "-cp", "./" + root, "-d", b.Out}
	err = os.WriteFile(filepath.Join(b.Out, mainClassFile), []byte(main), 0o600)
	return Command{Args: append(args, b.Units...)}, err
}
