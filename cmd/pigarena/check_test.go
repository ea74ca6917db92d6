package main

import (
	"bufio"
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/cmd/internal/checkup"
)

// quickCheck has a target that is just far enough for strategies to be judged.
const quickCheck = `target = 40
start-timeout = "5m"
move-timeout = "5m"
move-average = "1m"
time-limit = "1h"
[rubric]
games = 40
`

var patientCheck = append([]string{"--time-limit", "1h"}, patientLimits...)

// checkup checks a bot, and wants an exit status and a verdict that agree.
func (w workspace) checkup(status int, bot string, flags ...string) (report checkup.Report) {
	w.t.Helper()
	w.write("quick.toml", quickCheck)
	got := w.pigarena(append([]string{"check", bot, "--config", "quick.toml", "--format", "json", "--seed", longSeed}, flags...)...).endsWith(w.t, status)
	if err := json.Unmarshal([]byte(got.stdout), &report); err != nil || report.CanPlay != (status == 0) {
		w.t.Fatalf("%v in %s", err, got.stdout)
	}
	return report
}

// wantTrouble wants a step to have a status, and the phrases in its cause, output and fix. An empty phrase wants nothing.
func wantTrouble(t *testing.T, report checkup.Report, name string, status checkup.Status, cause, output, fix string) {
	t.Helper()
	i := slices.IndexFunc(report.Steps, func(s checkup.Step) bool { return s.Name == name && s.Status == status })
	if i < 0 {
		t.Fatalf("the step %q is not %s:\n%s", name, status, strings.Join(report.Lines(), "\n"))
	}
	wantPhrases(t, report.Steps[i].Detail, cause)
	wantPhrases(t, report.Steps[i].Output, output)
	wantPhrases(t, report.Steps[i].Fix, fix)
}

func wantNoOtherTrouble(t *testing.T, report checkup.Report, except string) {
	t.Helper()
	for _, step := range report.Steps {
		if step.Name != except && step.Status != checkup.Passed {
			t.Errorf("unexpected trouble: %+v", step)
		}
	}
}

func TestCheckReportsEachStepOfAGoodBot(t *testing.T) {
	if testing.Short() {
		t.Skip("plays or solves long games")
	}
	t.Parallel()
	w := newWorkspace(t)
	got := w.pigarena(append([]string{"check", "good=cmd:pigarena bot hold:25"}, patientCheck...)...).endsWith(t, 0)
	for _, step := range []string{"build", "start-up", "replies", "unknown fields and messages", "edge positions", "mode's promise", "same seed, same play", "speed", "clean exit", "strategy", "games"} {
		wantPhrases(t, got.stdout, "\nok       "+step+": ")
	}
	// Value iteration gives 0.5435 and 0.4800 for the two seats.
	wantPhrases(t, got.stdout, "Wins 51.2% against hold:20 (exact)", "against hard", "good can play.")
}

func TestCheckShowsAFailureAndSkipsTheRest(t *testing.T) {
	t.Parallel()
	need(t, "python3")
	w := newWorkspace(t)
	bot := w.writeStarter("mine", "if turn_total >= 10", "if turn_totl >= 10")
	got := w.pigarena(append([]string{"check", bot}, patientCheck...)...).endsWith(t, exitFailed)
	wantPhrases(t, got.stdout, "failed   replies: ", "| NameError: name 'turn_totl'", "Fix: ", "skipped  games", "cannot play yet")
}

func TestCheckRefusesWrongInput(t *testing.T) {
	if testing.Short() {
		t.Skip("starts the program many times")
	}
	t.Parallel()
	w := newWorkspace(t)
	w.wantRefusal([]string{"check"}, "BOT")
	w.wantRefusal([]string{"check", "gone.py"}, "gone.py is missing")
	w.wantRefusal([]string{"check", "easy", "--format", "csv"}, "gradescope")
	w.wantRefusal([]string{"check", "easy", "--points", "0"}, "above 0")
	w.wantRefusal([]string{"check", "easy", "--time-limit", "0s"}, "at least 1s")
	for rubric, says := range map[string]string{
		"bonsu = 1":                             `line 2: the rubric has no key "bonsu"`,
		"target = 50":                           "other settings go above [rubric]",
		`plays = "much"`:                        "line 2",
		`opponents = [{bot = "easy", wt = 1}]`:  `no key "wt"`,
		`opponents = [{bot = "mine.py"}]`:       "must be house bots",
		"[[rubric.opponents]]\nbot = 'hold:20'": "zero_at below full_at",
	} {
		w.write("c.toml", "[rubric]\n"+rubric)
		w.wantRefusal([]string{"check", "easy", "--config", "c.toml"}, says)
	}
}

func TestCheckWritesGradescopesResults(t *testing.T) {
	if testing.Short() {
		t.Skip("plays or solves long games")
	}
	t.Parallel()
	// The names are Gradescope's, and so are spelled out again here.
	type autograded struct {
		Score  *float64 `json:"score"`
		Output string   `json:"output"`
		Tests  []struct {
			Name     string  `json:"name"`
			Score    float64 `json:"score"`
			MaxScore float64 `json:"max_score"`
			Status   string  `json:"status"`
		} `json:"tests"`
		Leaderboard []struct {
			Name  string  `json:"name"`
			Value float64 `json:"value"`
			Order string  `json:"order"`
		} `json:"leaderboard"`
	}
	w := newWorkspace(t)
	w.write("c.toml", "[rubric]\nplays = 1\nopponents = [{bot = 'hold:20', weight = 1, zero_at = 50, full_at = 60}]\n")
	grade := func(bot string, status int) (got autograded) {
		stdout := w.pigarena("check", bot, "--format", "gradescope", "--points", "20", "--config", "c.toml").endsWith(t, status).stdout
		if err := json.Unmarshal([]byte(stdout), &got); err != nil || got.Score == nil || len(got.Tests) != 2 {
			t.Fatalf("%v in %s", err, stdout)
		}
		return got
	}
	got := grade("hold:25", 0) // which wins 51.17%
	if plays, wins := got.Tests[0], got.Tests[1]; math.Abs(*got.Score-11.17) > 1e-9 || plays.Score != 10 || plays.Status != "passed" || wins.Score != 1.17 || wins.MaxScore != 10 {
		t.Errorf("the score is %v, from %+v", *got.Score, got.Tests)
	}
	if len(got.Leaderboard) != 1 || got.Leaderboard[0].Value != 51.17 || got.Leaderboard[0].Order != "desc" {
		t.Errorf("the leaderboard has %+v", got.Leaderboard)
	}
	w.write("essay/essay.pdf", "%PDF")
	for bot, says := range map[string]string{"essay": "no program", "gone.py": "is missing"} {
		got := grade(bot, exitFailed)
		if wantPhrases(t, got.Output, says); *got.Score != 0 || got.Tests[0].Status != "failed" {
			t.Errorf("%s scores %v, from %+v", bot, *got.Score, got.Tests)
		}
	}
}

func TestABotThatCannotPlayIsSentToCheck(t *testing.T) {
	t.Parallel()
	need(t, "python3")
	w := newWorkspace(t)
	w.writeStarter("syn", "if turn_total >= 10", "if turn_total >= >= 10")
	for _, line := range []string{"coach syn", "duel syn easy", "duel easy syn", "play syn"} {
		got := w.pigarena(append(strings.Fields(line), patientLimits...)...).endsWith(t, exitUsage, "\n  | SyntaxError", "\n  Fix: ")
		if got.stdout != "" || !strings.HasSuffix(got.stderr, `syn cannot play: "pigarena check syn" shows why`+"\n") {
			t.Errorf("%s: %+v", line, got)
		}
	}
	w.pigarena("run", "syn", "easy", "--no-record").endsWith(t, exitFailed, "too few bots can play", `"pigarena check BOT"`)
}

func TestCheckTellsOfEachStepAsItEnds(t *testing.T) {
	t.Parallel()
	cmd := newWorkspace(t).command("pigarena", "check", "cmd:testbot -start-delay 1h", "--start-timeout", "1h", "--sandbox", "off")
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	told := false
	for lines := bufio.NewScanner(stdout); !told && lines.Scan(); {
		told = strings.HasPrefix(lines.Text(), "ok       build")
	}
	if cmd.Process.Signal(os.Interrupt) != nil { // as on Windows
		_ = cmd.Process.Kill()
	}
	if _ = cmd.Wait(); !told {
		t.Error("the first step was never shown")
	}
}

func TestCheckIsBriefWithASequentialBotUnlessItGrades(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.write("c.toml", "target = 10\n[rubric]\ngames = 600\n")
	args := append([]string{"check", "cmd:pigarena bot hold:5 --mode sequential", "--config", "c.toml"}, patientCheck...)
	got := w.pigarena(args...).endsWith(t, 0).stdout
	wantPhrases(t, got, "(500 games)", "\nskipped  strategy: too few answers")
	wantUnshown(t, got, "--logs")
	wantPhrases(t, w.pigarena(append(args, "--format", "gradescope")...).endsWith(t, 0).stdout, "(600 games)")
}

func TestCheckSaysHowToKeepWhatABotPrints(t *testing.T) {
	long(t)
	t.Parallel()
	need(t, "python3")
	w := newWorkspace(t)
	w.write("quick.toml", quickCheck)
	bot := w.writeStarter("mine", "if turn_total >= 10", `if print("thinking " * 20) or turn_total >= 10`)
	wantPhrases(t, w.pigarena("check", bot, "--config", "quick.toml").endsWith(t, 0).stdout, "printed lines of its own: add --logs DIR")
	wantUnshown(t, w.pigarena("check", bot, "--config", "quick.toml", "--logs", "logs").endsWith(t, 0).stdout, "--logs")
	if log := w.contentsOf("logs")[0]; len(log) != maxLogSize || !strings.HasSuffix(log, logCut) {
		t.Errorf("the log has %d bytes, and ends with %q", len(log), log[max(0, len(log)-100):])
	}
}

func TestCheckTellsASleepingBotNotToSleep(t *testing.T) {
	long(t)
	t.Parallel()
	need(t, "python3")
	w := newWorkspace(t)
	bot := w.writeStarter("mine", "if turn_total >= 10", "if time.sleep(1.5) or turn_total >= 10")
	got := w.pigarena("check", bot, "--move-timeout", "2s", "--start-timeout", "5m", "--time-limit", "1h").endsWith(t, exitFailed)
	_, fixes, _ := strings.Cut(got.stdout, "Fix: ")
	wantPhrases(t, fixes, "remove any sleep")
}

// Without its limit, this check would take hours.
func TestCheckTriesLessOfASlowBot(t *testing.T) {
	t.Parallel()
	need(t, "python3")
	w := newWorkspace(t)
	w.write("slow.py", "import time\ndef should_hold(turn_total):\n    time.sleep(0.05)\n    return turn_total >= 20\n")
	got := w.pigarena(append([]string{"check", "slow.py", "--time-limit", "2s"}, patientLimits...)...).endsWith(t, 0)
	wantPhrases(t, got.stdout, "skipped  games: the bot is too slow", "not tried in full: a longer --time-limit", "slow.py can play")
}
