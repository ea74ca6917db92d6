package pig_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/arena/pig"
)

const onesPigOut = "[[roll]]\nwhen = 'ones > 0'\nthen = 'pig-out'\n"

func load(text string) (pig.Rules, error) {
	rules, err := pig.ParseRules(text)
	if err == nil {
		err = rules.Validate()
	}
	return rules, err
}

func house(t *testing.T, text string) pig.Rules {
	t.Helper()
	rules, err := load(text)
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

func TestAMistakeGetsItsLineItsCauseAndAFix(t *testing.T) {
	roll := func(lines string) string { return onesPigOut + "[[roll]]\n" + lines }
	hold := func(lines string) string { return onesPigOut + "[[hold]]\n" + lines }
	twenty := "[1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20]"
	for _, c := range []struct {
		text       string
		line       int
		cause, fix string
	}{
		{"name = Swap", 1, "not TOML", `"quotes"`},
		{"traget = 50", 1, `no key "traget"`, "did you mean target?"},
		{"target = 50\nTarget = 60", 2, "twice", "keep one"},
		{"target = 1", 1, "out of range", "2 to 10000"},
		{"target = 50.5", 1, `cannot be "50.5"`, "whole number"},
		{"dice = '2d6'", 1, `cannot be "2d6"`, "1 to 6"},
		{"players = 7", 1, "out of range", "2 to 6"},
		{"final-round = 'yes'", 1, "switch", "true or false"},
		{"name = ''", 1, "1 to 60", "Swap"},
		{`name = "a\u001b[2J"`, 1, "visible", "Swap"},
		{"when = 'ones > 0'", 1, `no key "when"`, "put [[roll]]"},
		{"[[rolls]]", 1, "no section", "did you mean [[roll]]?"},
		{"[roll]\nthen = 'wipe'\n[roll]", 3, "not TOML", "double brackets"},
		{onesPigOut + "target = 50", 4, `no key "target"`, "move it above"},
		{onesPigOut + "when = 'same'", 4, "not TOML", "begin another rule"},
		{"dice = 7", 1, "out of range", "1 to 6"},
		{"dice = 6\nfaces = " + twenty, 1, "64000000 ways", "fewer dice"},
		{"faces = [" + strings.Repeat("1,", 101) + "]", 1, "1 to 100 numbers", "[1, 2, 3]"},
		{"faces = []", 1, "1 to 100 numbers", "[1, 2, 3]"},
		{"faces = [1, -2]", 1, `"-2"`, "0 to 1000"},
		{"weights = [1, 2]", 1, "2 weights for 6 faces", "one weight for each"},
		{"weights = [0.5, 1, 1, 1, 1, 1]", 1, `"0.5"`, "whole numbers"},
		{"weights = [9999, 2, 1, 1, 1, 1]", 1, "add up to 10005", "smaller"},
		{"dice = 3\nfaces = " + twenty + "\n" + roll("add = 'dice[0] * 40 + dice[1]'"), 2, "more than 200 different", "fewer faces"},
		{roll("when = 'one > 0'\nadd = 1"), 5, `no name "one"`, "did you mean ones?"},
		{roll("when = 'score > 0'\nadd = 1"), 5, `no name "score"`, "use dice, total"},
		{hold("when = 'total > 0'\nscore = 1"), 5, `no name "total"`, "use score, opponent or target"},
		{roll("when = 'total = 7'\nadd = 1"), 5, "cannot be read", "=="},
		{roll("when = '(total > 2'\nadd = 1"), 5, "cannot be read", "bracket"},
		{roll("when = ''\nadd = 1"), 5, "cannot be read", "leave the line out"},
		{roll("when = 'total'\nadd = 1"), 5, "does not fit", "true or false"},
		{roll("add = 'total > 2'"), 5, "does not fit", "whole number"},
		{roll("add = 'total // 2 + 1'"), 5, "cannot hold //", "divide with /"},
		{roll("when = 'same == True'\nadd = 1"), 5, `no name "True"`, "write true"},
		{roll("add = 'total * 1.5'"), 5, "no whole number", "divide"},
		{roll("add = 'ceil(total / 2)'"), 5, "no function ceil", "abs"},
		{roll("add = 'len(repeat(\"x\", 99))'"), 5, "cannot use", "whole numbers"},
		{roll("add = 'Divide(4, 2)'"), 5, "no name", "use dice"},
		{roll("add = 'dice[1]'"), 5, "no such item for a roll of 2", "dice[0]"},
		{roll("add = '12 / (total - 4)'"), 5, "the points are -6 for a roll of 2", "1 to 1000"},
		{roll("add = 'abs(12 / (total - 4))'"), 5, "divides by zero for a roll of 4", "rule that case out"},
		{roll("add = '2 ** 99'"), 5, "too large", "rule that case out"},
		{hold("when = 'score % opponent == 0'\nscore = 1"), 5, "divides by zero when score is 1 and opponent is 0", "x > 0 &&"},
		{roll("then = 'pigout'"), 5, "cannot be", `did you mean "pig-out"?`},
		{roll("then = 'wipe'\nadd = 3"), 6, "adds no points", "either"},
		{roll("when = 'same'"), 4, "what happens", "then ="},
		{hold("when = 'true'"), 4, "what happens", "score ="},
		{"faces = [0, 1, 2]\n" + onesPigOut, 1, "the points are 0 for a roll of 0", "pig-out"},
		{"[[roll]]\nwhen = 'total > 0'\nthen = 'pig-out'", 2, "no way to score", "narrow"},
		{roll("then = 'roll-again'"), 4, "no way to score", "narrow"},
		{"[[roll]]\nthen = 'roll-again'", 1, "no way to end a turn", "narrow"},
		{"faces = [2, 3]\n" + onesPigOut, 3, "no way to end a turn", "rule that applies"},
		{"", 0, "no way to end a turn", "[[roll]]"},
		{"dice = 6\nweights = [1, 9, 9, 9, 9, 9]\n[[roll]]\nwhen = 'ones == 6'\nthen = 'wipe'", 4, "hardly a way to end", "[[roll]]"},
		{"target = 1001\n" + hold("score = 1"), 5, "up to a target of 1000", "lower"},
		{strings.Repeat(onesPigOut, 21), 61, "more than 20 rules", "||"},
		{roll("add = '" + strings.Repeat("1 + ", 150) + "1'"), 5, "more than 200 parts", "split"},
		{hold("when = 'all(1..999999, all(1..999999, # > 0))'\nscore = 1"), 5, "takes too long", "simpler"},
		{"#" + strings.Repeat("x", pig.MaxRulesText), 0, "the limit is 8192", "shorten"},
		{"name = '\xff'", 0, "not text", "UTF-8"},
	} {
		_, err := load(c.text)
		got, ok := errors.AsType[*pig.RulesError](err)
		if !ok || got.Line != c.line || !strings.Contains(got.Cause, c.cause) || !strings.Contains(got.Fix, c.fix) {
			t.Errorf("%.80q gives %v; want line %d, %q and %q", c.text, err, c.line, c.cause, c.fix)
		} else if strings.ContainsAny(err.Error(), "\x1b\n") {
			t.Errorf("%q has a control character", err)
		}
	}
}

func TestExpressionsAreOverWholeNumbers(t *testing.T) {
	for expression, want := range map[string]pig.Points{
		"total / 2 * 2": 6, "floor(total / 4)": 1, "high ** 2": 25, "dice[0] * 10 + dice[-1]": 52, "sum(dice) % 4": 3,
		"count(dice, # > 2) + len(uniq(dice))": 3, "total in 5..8 ? 9 : 1": 9, "total not in [7, 11] ? 9 : 1": 1,
		"none(2..total - 1, total % # == 0) ? 50 : 1": 50, "max(dice) - min(low, 9)": 3, "if same { 1 } else { 2 }": 2,
		"total / 2 == 3 && 1 < low < 3 ? 4 : 5": 4, "sum(map(filter(dice, # > 2), # * 2))": 10,
	} {
		rules := house(t, fmt.Sprintf("dice = 2\n[[roll]]\nwhen = 'dice != [5, 2]'\nthen = 'pig-out'\n[[roll]]\nadd = %q", expression))
		if got := rules.Points([]int{5, 2}); got != want {
			t.Errorf("%s is %d for 5 and 2, want %d", expression, got, want)
		}
	}
}

func TestSpellingsOfOneFileMeanTheSame(t *testing.T) {
	want := house(t, "final-round = true\n"+onesPigOut+"[[hold]]\nwhen = 'score == 50'\nscore = '0'")
	for _, text := range []string{
		"FINAL_ROUND = true\ndice = '1'\n[Roll]\nWhen = '''\nones > 0\n'''\nthen = ' Pig Out '\n[hold]\nwhen = 'score==50'\nscore = 0",
		"final_round = true\nroll = [{when = 'total == 1', then = 'pig_out'}]\nhold = [{score = 'score == 50 ? -5 : score'}]",
	} {
		if got := house(t, text); !got.Equal(want) {
			t.Errorf("%q means something else", text)
		}
	}
	if other := house(t, "final-round = true\n"+onesPigOut); other.Equal(want) || other.Equal(pig.Standard()) {
		t.Error("different rules are equal")
	}
}

func TestARollAgainIsNotHeldEvenPastTheTarget(t *testing.T) {
	rules := house(t, "target = 5\n"+onesPigOut+"[[roll]]\nwhen = 'total == 6'\nthen = 'roll-again'")
	g := pig.NewGame(rules)
	if outcome := g.Throw(rules.Throw([]int{6})); outcome != pig.Asked || g.Over() || g.TurnTotal() != 6 {
		t.Fatalf("after a 6: %v, %d", outcome, g.TurnTotal())
	}
	lost := g
	if lost.Throw(rules.Throw([]int{1})); lost.Over() || lost.Seat() != 1 {
		t.Error("a 1 did not lose the turn")
	}
	if g.Throw(rules.Throw([]int{2})); g.Winner() != 0 || g.Scores()[0] != 8 {
		t.Errorf("a 2 gave %v", g.Scores())
	}
}

func TestHoldRules(t *testing.T) {
	const rules = onesPigOut + "[[hold]]\nwhen = 'score == 7'\nscore = 'opponent'\nopponent = 'score'\n" +
		"[[hold]]\nwhen = 'score % 7 == 0'\nscore = 'target + 5'\nopponent = 'opponent - 50'"
	const dropsOut = -1
	for name, c := range map[string]struct {
		top   string
		turns []int
		want  []int
		rule  int
	}{
		"both read the scores from before":   {"", []int{20, 7}, []int{7, 20}, 1},
		"new scores are kept within bounds":  {"", []int{20, 14}, []int{0, 99}, 2},
		"none applies":                       {"", []int{20, 8}, []int{20, 8}, 0},
		"nor to a hold that wins":            {"", []int{20, 105}, []int{20, 105}, 0},
		"the opponent is the best":           {"players = 4", []int{10, 30, 20, 7}, []int{10, 7, 20, 30}, 1},
		"and the next to play among equals":  {"players = 4", []int{30, 2, 2, 30, 2, 2, 5}, []int{7, 4, 32, 30}, 1},
		"or round the table":                 {"players = 4", []int{30, 2, 2, 32, 2, 2, 5}, []int{32, 4, 32, 7}, 1},
		"and has not dropped out":            {"players = 3", []int{0, dropsOut, 0, 7}, []int{0, 0, 7}, 1},
		"they stop once a final round began": {"players = 3\nfinal-round = true", []int{100, 7}, []int{100, 7, 0}, 0},
	} {
		g := pig.NewGame(house(t, c.top+"\n"+rules))
		for _, points := range c.turns {
			if points == dropsOut {
				g.DropOut(g.Seat())
			} else if g.Roll(pig.Points(points)) == pig.Asked {
				g.Hold()
			}
		}
		if !slices.Equal(g.Scores(), c.want) || g.HoldRule() != c.rule {
			t.Errorf("%s: the scores are %v by rule %d", name, g.Scores(), g.HoldRule())
		}
	}
}

func TestHoldRulesFollowTheTarget(t *testing.T) {
	rules := house(t, onesPigOut+"[[hold]]\nscore = 'target / 2'")
	for _, rules.Target = range []int{100, 30, 100} {
		if score, _, _ := rules.Holds().After(3, 0); score != rules.Target/2 {
			t.Errorf("at %d the score is %d", rules.Target, score)
		}
	}
}

func TestJSONGivesTheOutcomesAndTrustsOnlyTheText(t *testing.T) {
	rules := house(t, "name = 'Coin'\nfaces = [0, 2, 3]\nweights = [2, 1, 1]\n[[roll]]\nwhen = 'low == 0'\nthen = 'wipe'\n[[roll]]\nwhen = 'low == 3'\nthen = 'roll-again'")
	encoded, _ := json.Marshal(rules)
	const outcomes = `"outcomes":[{"add":0,"then":"wipe","chance":0.5},{"add":2,"then":"choose","chance":0.25},{"add":3,"then":"roll-again","chance":0.25}]`
	if text := string(encoded); !strings.HasPrefix(text, `{"variant":"house",`) || !strings.Contains(text, outcomes) {
		t.Errorf("the JSON is %s", encoded)
	}
	var back pig.Rules
	if err := json.Unmarshal([]byte(strings.ReplaceAll(string(encoded), "0.25", "9")), &back); err != nil || !back.Equal(rules) {
		t.Errorf("it reads as %v, %v", back, err)
	}
	for _, forged := range []string{`{"variant":"house","target":9,"players":2}`, `{"variant":"house","target":9,"players":2,"house":{"text":"dice = 99"}}`,
		strings.Replace(string(encoded), `"house"`, `"classic"`, 1)} {
		var rules pig.Rules
		if json.Unmarshal([]byte(forged), &rules) == nil && rules.Validate() == nil {
			t.Errorf("%s is accepted", forged)
		}
	}
}

func TestRulesInWords(t *testing.T) {
	rules := house(t, `dice = 2
roll = [{when = "ones == 2", then = "wipe", name = "Snake eyes"}, {when = "same && (high > 4 || total in [4, 6])", add = "total / 2", then = "roll-again"},
  {when = "all(dice, # > 4)", add = "2 * (total + 1)"}, {when = "3 in dice", then = "pig-out"}]
hold = [{when = "abs(score - opponent) % 7 == 0", score = "score + 5", opponent = "max(opponent, 10) - 10"},
  {when = "score > 50", score = "0", opponent = "score"}, {score = "score - 1"}]`)
	want := []string{
		"Snake eyes: if every die shows a 1, you pig out and lose your whole score.",
		"If you roll a double and (the highest die is more than 4 or the total of the dice is 4 or 6), you add half of the total of the dice (dropping the remainder), and must roll again.",
		"If `all(dice, # > 4)`, you add twice (the total of the dice plus 1).",
		"If any die shows 3, you pig out.",
		"If you hold and then the gap between your score and the opponent's score is a multiple of 7, you gain 5 and the opponent's score becomes (the higher of the opponent's score and 10) minus 10.",
		"If you hold and then your score is more than 50, your score becomes 0 and the opponent's score becomes your score, where your score is the one from before this rule.",
		"Whenever you hold, you lose 1.",
	}
	if diff := cmp.Diff(want, append(rules.House.RollRules(), rules.House.HoldRules()...)); diff != "" {
		t.Error(diff)
	}
}

func FuzzParseRules(f *testing.F) {
	f.Add("target = 9\ndice = 2\nweights = [1,2,3,4,5,6]\n" + onesPigOut + "[[hold]]\nwhen = 'any(1..3, score % # == 0)'\nscore = 'opponent / 2'")
	f.Add("roll = [{when = 'dice[0] in [1, 2]', then = 'wipe'}, 3]")
	f.Fuzz(func(t *testing.T, text string) {
		rules, err := load(text)
		if err != nil {
			if !errors.As(err, new(*pig.RulesError)) {
				t.Errorf("%v is no mistake of the file's", err)
			}
			return
		}
		sum := 0.0
		for _, o := range rules.Odds() {
			sum += o.Chance
		}
		if sum < 0.999 || sum > 1.001 || len(rules.House.RollRules()) == 0 || len(rules.House.HoldRules()) > 20 {
			t.Errorf("the chances add up to %v", sum)
		}
	})
}
