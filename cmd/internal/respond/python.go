package respond

import (
	_ "embed" // for the bot's text
	"io"
	"strconv"
	"strings"
	"text/template"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/results"
)

//go:embed bot.py.tmpl
var botText string

// WriteBot writes a strategy as a Python function bot. best must hold from the solver's ceiling on.
func WriteBot(w io.Writer, title string, rules pig.Rules, best func(solver.Spot) pig.Action) error {
	lines, ceiling := make([]string, rules.Target), solver.Ceiling(rules)
	for score := range lines {
		words := make([]string, rules.Target)
		for opponent := range words {
			var changes []string
			for total, action := 1, pig.Roll; score+total <= ceiling; total++ {
				if next := best(solver.Spot{Score: score, Opponent: opponent, TurnTotal: total}); next != action {
					action, changes = next, append(changes, strconv.Itoa(total))
				}
			}
			words[opponent] = strings.Join(changes, ",")
		}
		lines[score] = strings.Join(words, " ")
	}
	// In one of the first two lines, Python would take "coding:" in a name for the file's encoding.
	comment := func(text string) string { return strings.ReplaceAll(results.Printable(text), "coding", "coding ") }
	return template.Must(template.New("").Parse(botText)).Execute(w, struct {
		Title, Rules  string
		Target, Usual int
		Lines         []string
	}{comment(title), comment(rules.String()), rules.Target, rules.BreakEven(), lines})
}
