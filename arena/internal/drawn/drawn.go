// Package drawn draws house rules for property tests.
package drawn

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"

	"github.com/pigarena/pigarena/arena/pig"
)

// Rules draws valid two-player rules with a target from 2 to highest. All that a file can say comes up.
func Rules(t *rapid.T, highest int) pig.Rules {
	pick := func(what string, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, what) }
	lines := []string{
		fmt.Sprint("target = ", highest-rapid.IntRange(0, highest-2).Draw(t, "lower by")),
		"final-round = " + pick("final round", "false", "true"),
		pick("dice", "faces = [1, 2, 3, 4]", "dice = 2\nfaces = [1, 2, 3]",
			"faces = [1, 2, 5]\nweights = [101, 200, 99]", "weights = [2, 1, 1, 1, 1, 3]"),
		"[[roll]]\nwhen = 'ones > 0'", pick("a 1", "then = 'pig-out'", "then = 'pig-out'", "then = 'wipe'"),
		"[[roll]]\nwhen = 'high == 2'",
		pick("a 2", "then = 'roll-again'", "add = 7", "then = 'wipe'", "add = 1\nthen = 'roll-again'", "add = 'total'"),
	}
	for range rapid.IntRange(0, 2).Draw(t, "hold rules") {
		lines = append(lines, "[[hold]]",
			"when = "+pick("when", "'score % 3 == opponent % 3'", "'score % 4 == 0'", "'score > opponent + 5'"),
			pick("then", "score = 'opponent'\nopponent = 'score'", "opponent = 'opponent - 3'", "score = 'score + 4'",
				"score = 'score / 2'", "score = 'score + 1'\nopponent = 'opponent + 2'"))
	}
	text := strings.Join(lines, "\n")
	rules, err := pig.ParseRules(text)
	if err != nil || rules.Validate() != nil {
		t.Fatalf("%v, %v:\n%s", err, rules.Validate(), text)
	}
	t.Log(text)
	return rules
}
