package checkup_test

import (
	"strings"
	"testing"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/cmd/internal/checkup"
	"github.com/pigarena/pigarena/cmd/internal/contest/contesttest"
	"github.com/pigarena/pigarena/cmd/internal/rubric"
	"github.com/pigarena/pigarena/protocol"
)

func TestUnderHouseRulesAHabitIsAMistakeUnlessTheBestPlayHasIt(t *testing.T) {
	for _, c := range []struct {
		rules string
		holds func(total int) bool
		says  string
	}{
		{"[[hold]]\nwhen = 'score == 7'\nscore = '9'", func(total int) bool { return total < 12 }, "look swapped"},
		{"weights = [1, 90, 90, 90, 90, 90]", func(int) bool { return true }, "always holds"},
		{"weights = [1, 90, 90, 90, 90, 90]", func(int) bool { return false }, "no common mistake"},
	} {
		settings := contesttest.Settings("classic", 40, 2)
		settings.Rules = contesttest.Must(pig.ParseRules("name = 'Ours'\ntarget = 40\n" + c.rules + "\n[[roll]]\nwhen = 'ones > 0'\nthen = 'pig-out'\n"))
		bot := arena.InProcess("mine", protocol.PureBot(func(p pig.Position) pig.Action { return pig.HoldIf(c.holds(p.TurnTotal)) }))
		tournament := arena.Tournament{Settings: settings, Entrants: []arena.Entrant{bot}}
		report := contesttest.Must(checkup.Check(t.Context(), tournament, rubric.Default(settings), checkup.Options{}))
		if text := strings.Join(report.Lines(), "\n"); !strings.Contains(text, c.says) {
			t.Errorf("%q is missing from:\n%s", c.says, text)
		}
	}
}
