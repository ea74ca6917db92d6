// Package drawn draws house rules for property tests.
package drawn

import (
	"fmt"

	"pgregory.net/rapid"

	"github.com/pigarena/pigarena/arena/pig"
)

// Rules draws valid two-player rules with a target from 2 to highest. All that a file can say comes up.
func Rules(t *rapid.T, highest int) pig.Rules {
	pick := func(what string, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, what) }
	text := fmt.Sprintf("target = %d\nfinal-round = %s\n", highest-rapid.IntRange(0, highest-2).Draw(t, "lower by"),
		pick("final round", "false", "true"))
	text += pick("dice", "faces = [1, 2, 3, 4]", "dice = 2\nfaces = [1, 2, 3]", "faces = [1, 2, 5]\nweights = [101, 200, 99]",
		"faces = [1, 2, 3, 4, 5, 6]\nweights = [2, 1, 1, 1, 1, 3]") + "\n"
	text += "[[roll]]\nwhen = 'ones > 0'\nthen = " + pick("a 1", "'pig-out'", "'pig-out'", "'wipe'") + "\n"
	text += "[[roll]]\nwhen = 'high == 2'\n" +
		pick("a 2", "then = 'roll-again'", "add = 7", "then = 'wipe'", "add = 1\nthen = 'roll-again'", "add = 'total'") + "\n"
	for range rapid.IntRange(0, 2).Draw(t, "hold rules") {
		text += "[[hold]]\nwhen = '" + pick("when", "score % 3 == opponent % 3", "score % 4 == 0", "score > opponent + 5") +
			"'\n" + pick("then", "score = 'opponent'\nopponent = 'score'", "opponent = 'opponent - 3'", "score = 'score + 4'",
			"score = 'score / 2'", "score = 'score + 1'\nopponent = 'opponent + 2'") + "\n"
	}
	rules, err := pig.ParseRules(text)
	if err != nil || rules.Validate() != nil {
		t.Fatalf("%v, %v:\n%s", err, rules.Validate(), text)
	}
	t.Log(text)
	return rules
}
