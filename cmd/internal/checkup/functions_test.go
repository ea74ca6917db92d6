package checkup_test

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/checkup"
	"github.com/pigarena/pigarena/cmd/internal/rubric"
	"github.com/pigarena/pigarena/results"
)

// checkFolder checks a folder of Python files, given as pairs of name and text.
func checkFolder(t *testing.T, options checkup.Options, files ...string) *checkup.Report {
	t.Helper()
	t.Parallel()
	if _, err := exec.LookPath("python3"); err != nil || testing.Short() {
		t.Skip("checks a Python bot")
	}
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(filepath.Join(dir, files[i]), []byte(files[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	entrants, err := bots.Open(t.Context(), []bots.Spec{{Name: "mine", Path: dir}}, bots.Options{Cache: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	marking := rubric.Default(results.Settings{})
	marking.Games = 40
	report, err := checkup.Check(t.Context(), arena.Tournament{Settings: settingsFor(""), Entrants: entrants}, marking, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func wantSaid(t *testing.T, report *checkup.Report, phrases ...string) {
	t.Helper()
	text := strings.Join(report.Lines(), "\n")
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is missing from:\n%s", phrase, text)
		}
	}
	if jargon := regexp.MustCompile(`(?i)\b(mode|protocol|json|pure|sequential|loop\.py)\b`).FindString(text); jargon != "" {
		t.Errorf("a beginner meets %q in:\n%s", jargon, text)
	}
}

func holdingIf(condition string) string {
	return "import random\ncalls = []\ndef choose(my_score, opponent_score, turn_total, goal, rolls):\n" +
		"    return HOLD if " + condition + " else ROLL\n"
}

func TestCheckSaysWhatAFunctionDependsOn(t *testing.T) {
	for found, c := range map[results.Finding]struct{ condition, says, how string }{
		results.OnScores: {"turn_total >= 14", "the scores and the turn total alone", "(exact)"},
		results.OnRolls:  {"rolls >= 4", "the number of rolls too", "(exact)"},
		results.OnChance: {"turn_total >= random.randint(9, 19)", "chance too", "(from a sample of its answers)"},
		results.OnMemory: {"turn_total >= 9 + len(calls.append(0) or calls) % 9", "what it remembers", "(40 games)"},
	} {
		t.Run(string(found), func(t *testing.T) {
			report := checkFolder(t, checkup.Options{}, "bot.py", holdingIf(c.condition))
			wantSaid(t, report, "ok       depends on: "+c.says, c.how, "mine can play.")
			if report.DependsOn != found {
				t.Errorf("it depends on %q", report.DependsOn)
			}
		})
	}
}

func TestCheckAdvisesAFunctionsAuthor(t *testing.T) {
	for name, c := range map[string]struct{ files, says []string }{
		"unknown names": {[]string{"bot.py", "def should_hold(me, you, pot):\n    return pot >= 14\n"},
			[]string{"found should_hold()", "me gets my_score, you gets opponent_score, pot gets turn_total", "mine can play."}},
		"a known name out of place": {[]string{"bot.py", "def should_hold(turn_total, me, you):\n    return turn_total >= 14\n"},
			[]string{"warning  start-up: ", "turn_total gets my_score", "use only my_score, "}},
		"a boolean": {[]string{"bot.py", "def choose(turn_total):\n    return turn_total >= 14\n"},
			[]string{"failed   replies: the bot returned False", "rename the function to should_hold or should_roll"}},
		"swapped answers": {[]string{"bot.py", "def should_roll(turn_total):\n    return turn_total >= 15\n"},
			[]string{"look swapped", "if turn_total >= 20: return False"}},
		"a rare error": {[]string{"bot.py", holdingIf("turn_total >= 14 + 0 / (my_score + opponent_score - 70)")},
			[]string{"loses each game in which it errs", `bot.py", line 4, in choose`, "ZeroDivisionError", "(exact)"}},
		"a driver": {[]string{"main.py", "from mine import choose\nprint(choose(0, 0, 5, 100, 1))\n", "mine.py", holdingIf("turn_total >= 14")},
			[]string{"the file that runs is mine.py", "mine can play."}},
		"two bots": {[]string{"bot.py", holdingIf("turn_total >= 14"), "bot_v2.py", holdingIf("turn_total >= 15")},
			[]string{"warning  build: ", "bot.py plays, and not bot_v2.py"}},
	} {
		t.Run(name, func(t *testing.T) { wantSaid(t, checkFolder(t, checkup.Options{}, c.files...), c.says...) })
	}
}

func TestWithNoTimeLeftABotIsStartedButNotBlamed(t *testing.T) {
	report := checkFolder(t, checkup.Options{Deadline: time.Now()}, "bot.py", holdingIf("turn_total >= 14"))
	wantSaid(t, report, "ok       start-up: found choose()", "skipped  games: the bot is too slow")
	if graded := report.Gradescope(rubric.Default(results.Settings{}), 100); !report.Hurried || math.Abs(graded.Score-40) > 1e-9 {
		t.Errorf("want a hurried report with the marks for playing alone, got %+v", graded)
	}
}
