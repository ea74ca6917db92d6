package lang

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/pigarena/pigarena/bots/internal/confine"
	"github.com/pigarena/pigarena/bots/internal/fspath"
)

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
