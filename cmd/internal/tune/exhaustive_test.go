//go:build exhaustive

package tune

func init() {
	paceSeeds = 3
	languages = append(languages,
		language{"node", "bot.js", `const HOLD_AT = 2;
function choose(a, b, total) { return total >= HOLD_AT ? "hold" : "roll"; }`},
		language{"cc", "bot.c", `#define HOLD_AT 2
const char *choose(int a, int b, int total) { return total >= HOLD_AT ? "hold" : "roll"; }`},
		language{"c++", "bot.cpp", `constexpr int HOLD_AT{2};
const char *choose(int a, int b, int total) { return total >= HOLD_AT ? "hold" : "roll"; }`},
		language{"javac", "Bot.java", `class Bot { static final int HOLD_AT = 2;
static String choose(int a, int b, int total) { return total >= HOLD_AT ? "hold" : "roll"; } }`},
		language{"go", "bot.go", `package main
const HOLD_AT = 2
func choose(a, b, total int) string { if total >= HOLD_AT { return "hold" }; return "roll" }`},
		language{"python3", "bot.ipynb", `{"cells":[{"cell_type":"code","source":["HOLD_AT = 2\n",
"def should_hold(turn_total):\n","    return turn_total >= HOLD_AT"]}]}`})
}
