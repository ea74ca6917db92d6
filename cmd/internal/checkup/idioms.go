package checkup

// idioms are fixes in one language. Those for faults come with the fault.
type idioms struct{ function, hold, debug, mode, seed, loop string }

var languageIdioms = map[string]idioms{
	"python": {
		"choose()", "if turn_total >= 20: return HOLD", "print(..., file=sys.stderr)", `MODE = "interleaved"`,
		`random.seed(message["seed"])`, "for line in sys.stdin:",
	},
	"javascript": {
		"choose()", "if (turnTotal >= 20) return HOLD;", "console.error(...)", `const MODE = "interleaved";`,
		"seedRandom(message.seed), from the starter", `process.stdin.on("data", ...), with no timer left running`,
	},
	"java": {
		"choose()", "if (turnTotal >= 20) return Action.HOLD;", "System.err.println(...)", `MODE = "interleaved";`,
		"new Random(seed), not Math.random()", "while ((line = input.readLine()) != null)",
	},
	"c": {
		"choose()", "if (turn_total >= 20) return HOLD;", "fprintf(stderr, ...)", `#define MODE "interleaved"`,
		"srand(seed), not srand(time(NULL))", "while (fgets(line, sizeof line, stdin)) { ... } return 0;",
	},
	"c++": {
		"your strategy", `if (turn_total >= 20) return "hold";`, "std::cerr << ...", `"mode":"interleaved"`,
		"std::mt19937 random(seed)", "while (std::getline(std::cin, line))",
	},
	"go": {
		"choose()", "if turnTotal >= 20 { return Hold }", "fmt.Fprintln(os.Stderr, ...)", `const mode = "interleaved"`,
		"rand.New(rand.NewSource(seed))", "for scanner.Scan() { ... }",
	},
	"": {"your strategy", "hold once turn_total is 20 or more", "stderr", `"mode":"interleaved"`, `the "seed" of "hello"`, "a loop over the input's lines"},
}

func (c *checkup) idiom() idioms {
	say := languageIdioms[c.language]
	say.debug = "print debugging with " + say.debug
	say.mode = "if it is meant to be random or to count rolls, write " + say.mode
	say.seed = `take all randomness from the "seed" of "hello": ` + say.seed
	say.loop = "stop when the input does: " + say.loop
	return say
}
