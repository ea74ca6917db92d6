package build

import (
	"strings"
	"testing"
)

const (
	pyFunction = "def choose(turn_total):\n    return 'hold'\n"
	pyServe    = "def serve(strategy):\n    say({'type': 'ready'}, {'action': strategy()})\n"
	pyLoop     = pyFunction + pyServe + "if __name__ == '__main__':\n    serve(choose)\n"

	javaFunction = `class Bot { static String choose() { return "hold"; } }`
	javaLoop     = `class Bot { public static void main(String[] a) { say("type", "ready", "action"); } ` +
		`static String choose() { return "hold"; } }`
	cFunction = "const char *choose(void) { return \"hold\"; }\n"
)

func TestTheFileThatIsABotPlays(t *testing.T) {
	t.Parallel()
	// Each want is the entry, its function if the arena adds the loop, and its rivals.
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"a driver beside a function": {
			files{"main.py": "from mine import choose\nprint(choose(1))", "mine.py": pyFunction}, "mine.py choose"},
		"a driver beside a loop": {
			files{"main.py": "import mine\nprint(mine.choose(1))", "mine.py": pyLoop}, "mine.py"},
		"an editor's empty main": {files{"main.py": "", "mine.py": pyLoop}, "mine.py"},
		"a Java driver": {
			files{"src/Main.java": "class Main { void main() { Bot.choose(); } }", "src/Bot.java": javaLoop},
			"src/Bot.java"},
		"a C driver": {files{"main.c": "int main() { choose(); }", "pig.c": cFunction}, "pig.c choose"},
		"a game beside a function": {
			files{"game.py": "action = input('type it')\nprint('Get ready')", "ai.py": pyFunction}, "ai.py choose"},

		"two functions": {files{"bot.py": pyFunction, "bot_v2.py": pyFunction + "#"}, "bot.py choose bot_v2.py"},
		"two loops":     {files{"bot.py": pyLoop, "final.py": pyLoop + "#"}, "bot.py final.py"},
		"a loop and a function": {
			files{"bot.py": pyFunction, "starter.py": pyLoop}, "starter.py bot.py"},
		"an exact copy": {files{"bot.py": pyFunction, "bot (1).py": pyFunction}, "bot.py choose"},
		"an old copy": {
			files{"Bot.java": javaFunction, "old/Bot.java": javaFunction + " "}, "Bot.java choose old/Bot.java"},
		"a borrowed strategy": {
			files{"bot.py": pyFunction, "mine.py": "import bot\ndef choose(t): return bot.choose(t)"},
			"mine.py choose bot.py"},
		"a notebook and its export": {
			files{"hw.py": pyFunction, "hw.ipynb": `{"cells": [{"cell_type": "code", "source": "def choose(): 1"}]}`},
			"hw.py choose hw.ipynb"},
		"tests and packages": {
			files{"mine.js": "function choose() {}", "mine.test.js": "function choose() { 1 }",
				"node_modules/x/index.js": "function choose() { 2 }"}, "mine.js choose"},

		// These played before there were function bots, and start where they did.
		"a main that starts the loop": {
			files{"main.py": "import bot\nbot.serve(bot.choose)", "bot.py": pyLoop}, "main.py"},
		"a main that imports a loop with no guard": {
			files{"main.py": "import bot", "bot.py": pyFunction + pyServe + "serve(choose)"}, "main.py"},
		"a main that runs the script": {
			files{"main.py": "import runpy\nrunpy.run_path('bot.py', run_name='__main__')", "bot.py": pyLoop},
			"main.py"},
		"a strategy and the course's loop": {
			files{"main.py": "from kit import serve\n" + pyFunction + "serve(choose)", "kit.py": pyServe}, "main.py"},
		"a loop in an installed package": {
			files{"bot.py": "import kit\n" + pyFunction + "kit.run(choose)", "notes.txt": ""}, "bot.py"},
		"a loop and its strategy": {
			files{"player.py": "from plan import choose\n" + pyServe, "plan.py": pyFunction}, "player.py"},
		"a Java main that starts the loop": {
			files{"Main.java": "class Main { void main() { Bot.main(null); } }", "Bot.java": javaLoop}, "Main.java"},
		"a loop in a header": {
			files{"bot.c": "#include \"kit.h\"\n" + cFunction + "int main() { talk(); }",
				"kit.h": `void talk() { say("type", "ready", "action"); }`}, "bot.c"},
		"a loop in backquotes": {
			files{"bot.js": "function choose() {}\nsay({type: `ready`}, {action: choose()})", "notes.txt": ""},
			"bot.js"},
	} {
		entry, err := c.files.source(t).Entry()
		got := strings.Fields(entry.File + " " + entry.Function + " " + strings.Join(entry.Rivals, " "))
		if strings.Join(got, " ") != c.want || err != nil {
			t.Errorf("%s: got %q, %v; want %s", name, got, err, c.want)
		}
	}
}

func TestTwoBotsWithNothingBetweenThemAreBothNamed(t *testing.T) {
	t.Parallel()
	_, err := files{"bold.py": pyFunction, "timid.py": pyFunction + "#", "main.py": "print(1)"}.source(t).Entry()
	wantFault(t, err, "could start at any of bold.py, timid.py")
}

func TestTheHashCoversALoopThatTheArenaAdds(t *testing.T) {
	t.Parallel()
	for code, isAdded := range map[string]bool{pyFunction: true, pyLoop: false} {
		if s := (files{"bot.py": code}).source(t); (s.Hash != s.Content) != isAdded {
			t.Errorf("%q has the hash %s and the content %s", code, s.Hash, s.Content)
		}
	}
}
