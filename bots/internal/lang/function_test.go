package lang

import (
	"os"
	"strings"
	"testing"
)

func TestAStrategyIsFoundOnlyWhereItIsDefined(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ file, text, want string }{
		{"a.py", "def should_hold(t): pass\ndef choose (\n  t): pass", "choose"},
		{"a.py", "# def choose():\n'''\ndef choose():\n'''\ndef shouldRoll(t): pass", "shouldRoll"},
		{"a.py", "def choose_move(): return choose()", ""},
		{"a.js", "export const should_hold = total => total > 9", "should_hold"},
		{"a.js", "if (choose(1)) { say(`\nfunction choose() {}`) }", ""},
		{"A.java", "static String choose(int a)\n  throws java.io.IOException\n{", "choose"},
		{"A.java", "interface A { String choose(int a); }", ""},
		{"a.c", "char*choose(void){", "choose"},
		{"a.c", "int choose(int);\nint main() { if (1 > choose(2)) {} }", ""},
		{"a.cpp", "auto shouldHold(int a) noexcept -> bool {", "shouldHold"},
		{"a.go", "func (b bot) choose() string {", ""},
	} {
		language, _ := Of(c.file)
		if got := language.Function.In(Scan(c.file, c.text).Bare); got != c.want {
			t.Errorf("%s %q: got %q, want %q", c.file, c.text, got, c.want)
		}
	}
}

func TestReadCall(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		text       string
		parameters int
		readsRolls bool
		fault      string
	}{
		{text: "int choose(void) {}"},
		{text: "int choose(int a, /* b, */ const unsigned int &c = 1) {}", parameters: 2},
		{text: "int choose(int a) {} int choose(int a, int b, int c) {} int choose() {}", parameters: 3},
		{text: "int choose(int a, int b, int c, int d, int n) { return next; } // n", parameters: 5},
		{text: "int choose(int a, int b, int c, int d, int) { return a; }", parameters: 5},
		{text: "int choose(int a, int b, int c, int d, size_t n) { return n; }", parameters: 5, readsRolls: true},
		{text: "int choose(int a, int b, int c, int d, int e, int f) {}", fault: "cannot give: int f"},
		{text: "int choose(GameState state) {}", fault: "cannot give: GameState state"},
		{text: "static void\nchoose(int a) {}", fault: "choose() returns nothing"},
	} {
		b := Build{Dir: t.TempDir(), Entry: "bot.cpp", Function: "choose"}
		if err := os.WriteFile(b.path(b.Entry), []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := b.readCall(bracedStrategy, cParameter)
		if (err == nil) != (c.fault == "") || (err != nil && !strings.Contains(err.Error(), c.fault)) {
			t.Errorf("%q: got %v, want %q", c.text, err, c.fault)
		} else if err == nil && (got.parameters != c.parameters || got.readsRolls != c.readsRolls) {
			t.Errorf("%q: got %+v", c.text, got)
		}
	}
}

func TestAdviceIsWordedForTheStrategy(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ language, strategy, roll string }{
		{"java", "", "return Action.ROLL;"},
		{"java", "choose", `return "roll";`},
		{"python", "should_hold", "return False"},
		{"go", "shouldRoll", "return true"},
	} {
		if got := Named(c.language).Idioms.For(c.strategy).Roll; got != c.roll {
			t.Errorf("%s %s: got %q, want %q", c.language, c.strategy, got, c.roll)
		}
	}
}
