package lang

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/bots/internal/confine"
	"github.com/pigarena/pigarena/bots/internal/fspath"
)

var c = &Language{
	Name: "c", Title: "C", Extensions: []string{".c"}, Starter: "bot.c", Constants: bracedConstants,
	Function: Function{starter: "bot.c", defines: bracedStrategy}, Declares: cNames, Trace: traceC,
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
		Mode: `#define MODE "interleaved"`, Seed: "srand(seed), not srand(time(NULL))", Random: "rand()",
	},
}

var cpp = &Language{
	Name: "c++", Title: "C++", Extensions: []string{".cpp", ".cc", ".cxx"}, Main: c.Main, Links: c,
	Function: c.Function, Constants: bracedConstants, Declares: cNames, Trace: traceC,
	Probe:   probeC("g++ or clang++", "c++", "g++", "clang++"),
	Compile: func(b Build) (Command, error) { return compileC(b, "-std=gnu++20") },
	Run:     runBinary,
	Idioms: Idioms{
		Function: "your strategy", Hold: `if (turn_total >= 20) return "hold";`, Roll: `return "roll";`,
		Loop: "while (std::getline(std::cin, line))", LoopToEnd: "while (std::getline(std::cin, line))",
		Encode: `std::cout << "{\"id\":" << id << ",\"action\":\"roll\"}" << std::endl`,
		Flush:  "std::endl or fflush(stdout)", Prompt: `std::cout << "..." before std::cin`,
		Debug: "std::cerr << ...", Mode: `"mode":"interleaved"`, Seed: "std::mt19937 random(seed)", Random: "rand()",
	},
}

func probeC(install string, names ...string) Probe {
	read := func(found, output string) Toolchain {
		prefix := filepath.Join(fspath.Resolve(found), "..", "..")
		return Toolchain{Path: found, Version: output, Homes: confine.Installation(prefix)}
	}
	return Probe{Names: names, Args: []string{"--version"}, RootArgs: []string{"-print-sysroot"},
		Read: read, Install: install}
}

var (
	includedSource = regexp.MustCompile(`#\s*include\s*"([^"]+)"`)
	// cNames finds functions and global variables.
	cNames = regexp.MustCompile(`(?m)(\w+)\s*\([^;{}()]*\)[\w\s]*[{:]|^\w[\w \t*:<>]*\b(\w+)(?:\[[^\]]*\])*\s*=`)
)

// IsHeader goes by a file's name.
func IsHeader(file string) bool {
	return slices.Contains([]string{".h", ".hh", ".hpp", ".hxx"}, strings.ToLower(path.Ext(file)))
}

// headerFolders are those that hold a header at any depth, the nearest to the entry first.
func headerFolders(b Build) (folders []string) {
	const most = 200
	for _, file := range NearestFirst(b.Entry, b.Files) {
		for dir := path.Dir(file); IsHeader(file) && dir != "." && len(folders) < most; dir = path.Dir(dir) {
			if !slices.Contains(folders, dir) {
				folders = append(folders, dir)
			}
		}
	}
	return folders
}

func compileC(b Build, flags ...string) (Command, error) {
	// Contraction would make a bot's arithmetic differ between processors.
	args := append([]string{b.Tools.Path, "-O2", "-ffp-contract=off", "-I.", "-o", b.binary()}, flags...)
	for _, folder := range headerFolders(b) {
		args = append(args, "-idirafter", "./"+folder) // last, so that a bot's time.h is not taken for the system's
	}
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
	if b.Function != "" {
		more, loop, err := addLoopC(b)
		if err != nil {
			return Command{}, err
		}
		args, b.Units = append(args, more...), append(slices.Clone(b.Units), loop)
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

var (
	cMain = regexp.MustCompile(`(?m)((?:^|[;}])[ \t]*)((?:int|void|auto)\s+)?main(\s*\([^;{]*\{)`)
	// clockSeed and randomDevice would keep a bot's games from being played again.
	clockSeed    = regexp.MustCompile(`\b(std::)?srand *\([\w :<>(]*\btime *\( *\w* *\)[ )]*;`)
	randomDevice = regexp.MustCompile(`\b(std::)?random_device\b`)
	cInteger     = regexp.MustCompile(`^(bool|char|short|int|long|unsigned|\w+_t)$`)
)

// addLoopC joins a function to the loop. It returns the compiler's further flags, and the loop's file.
func addLoopC(b Build) (flags []string, loop string, _ error) {
	call, err := b.readCall(bracedStrategy, cParameter)
	if err != nil {
		return nil, "", err
	}
	code, err := b.rewrite(func(file string) bool { return IsHeader(file) || slices.Contains(b.Units, file) },
		func(_, text string) string {
			// A test driver stays, under another name. Only main may end without a return.
			text = cMain.ReplaceAllString(text,
				`${1}_Pragma("GCC diagnostic ignored \"-Wreturn-type\"") int pig_driver$3`)
			text = clockSeed.ReplaceAllString(text, "(void)0;")
			return randomDevice.ReplaceAllString(text, "pigarena::random_device")
		})
	number := "pig_number(n, 0, 0)"
	switch {
	case definesWords(code):
		// In C++ they may be strings or scoped, and then are neither numbers nor needed.
		if strings.EqualFold(path.Ext(b.Entry), ".c") || cInteger.MatchString(call.result) {
			number = "pig_number(n, n == (long)(__INTPTR_TYPE__)(ROLL), n == (long)(__INTPTR_TYPE__)(HOLD))"
		}
	case regexp.MustCompile(`\bAction\s+choose\b`).MatchString(code) && !strings.Contains(code, "enum"):
		number, flags = "pig_number(n, n == ROLL, n == HOLD)", []string{"-DPIG_ACTION"}
	default:
		for _, word := range []string{"ROLL", "HOLD"} {
			if !definesWord(code, word) {
				flags = append(flags, "-DPIG_"+word)
			}
		}
	}
	loop = "pigarena_loop" + path.Ext(b.Entry)
	_, noHeader := writeLoop("pigarena.h", b.path("pigarena.h"))
	_, noLoop := writeLoop("loop.c", b.path(loop))
	err = cmp.Or(err, noHeader, noLoop, appendTo(b.path(b.Entry), "\n"+loopText("call.c")))
	// With -g1 and whole stacks, an error can be traced to its line.
	return append(flags, "-include", "pigarena.h", "-g1", "-fno-optimize-sibling-calls", "-Werror=return-type",
		"-DPIG_CALL="+call.text("pig_given"), "-DPIG_NUMBER(n)="+number,
		fmt.Sprint("-DPIG_YES=", yesLetter(b.Function)),
		fmt.Sprint("-DPIG_READS_ROLLS=", map[bool]int{true: 1}[call.readsRolls])), loop, err
}

// cParameter is one that an int can be passed to, in C, C++ or Java.
var cParameter = regexp.MustCompile(`^(?:(?:\[\[\w+\]\]|const|final|unsigned|signed|short|int|long|float|double|` +
	`Integer|auto|(?:std::)?\w+_t)\b[\s&]*)+(\w*)\s*(?:=.*)?$`)
