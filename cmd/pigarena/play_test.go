package main

import (
	"bufio"
	"io"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// playTyping plays with fixed dice, and with a line of input for each character typed.
func (w workspace) playTyping(typed string, args ...string) outcome {
	cmd := w.command("pigarena", slices.Concat([]string{"play", "--seed", "1"}, patient, args)...)
	cmd.Stdin = strings.NewReader(strings.Join(append(strings.Split(typed, ""), ""), "\r\n"))
	return capture(cmd)
}

func TestPlayBetweenPeople(t *testing.T) {
	t.Parallel()
	got := newWorkspace(t).playTyping("xR Hhrrrrr", "--humans", "2", "--target", "12").endsWith(t, 0)
	wantShown(t, "game", `Playing classic Pig to 12, 2 players. Type r or just Enter to roll, h to hold, ? for a hint and q to quit.
Roll-off: Player 1 (3), Player 2 (6)
Player 2 starts.

Player 2 rolls 1, and pigs out.
Scores: Player 2 (0), Player 1 (0)

Player 1 rolls 5: 5 this turn
Player 1: roll, or hold for a score of 5?
Type r to roll, h to hold, ? for a hint or q to quit.
Player 1: roll, or hold for a score of 5?
Player 1 rolls 3: 8 this turn
Player 1: roll, or hold for a score of 8?
Player 1 rolls 1, and pigs out.
Scores: Player 2 (0), Player 1 (0)

Player 2 rolls 1, and pigs out.
Scores: Player 2 (0), Player 1 (0)

Player 1 rolls 4: 4 this turn
Player 1: roll, or hold for a score of 4?
Player 1 holds 4.
Scores: Player 2 (0), Player 1 (4)

Player 2 rolls 5: 5 this turn
Player 2: roll, or hold for a score of 5?
Player 2 holds 5.
Scores: Player 2 (5), Player 1 (4)

Player 1 rolls 3: 3 this turn
Player 1: roll, or hold for a score of 7?
Player 1 rolls 2: 5 this turn
Player 1: roll, or hold for a score of 9?
Player 1 rolls 4, and holds 9.
Scores: Player 2 (5), Player 1 (13)

Player 1 wins!
`, strings.ReplaceAll(got.stdout, "? \n", "?\n"))
}

func TestPlayToTheEnd(t *testing.T) {
	t.Parallel()
	for args, says := range map[string]string{
		"":                                `Roll-off: Player 1 \(\d\), medium \(\d\)\n`,
		"--humans 0 easy hard":            `Roll-off: easy \(\d\), hard \(\d\)\n`,
		"--players 4 --variant hog easy":  `Roll-off: Player 1 \(\d\), easy \(\d\), medium\S* \(\d\), medium\S* \(\d\)\n(?s:.*) rolls \d and \d and \d`,
		"--humans 6 --final-round":        `Final round, with \d+ to beat`,
		"--humans 6 --variant two-dice":   `loses the whole score`,
		"--variant big-pig p=cmd:testbot": `p rolls \d and \d`,
		"--humans 2 --hints --target 20":  `Chance to win: \d+\.\d% if you roll, \d+\.\d% if you hold`,
		"--target 20 optimal":             `optimal rolls`,
	} {
		got := newWorkspace(t).playTyping(strings.Repeat("rh", 500), strings.Fields(args)...).endsWith(t, 0)
		if !regexp.MustCompile(says).MatchString(got.stdout) || !strings.HasSuffix(got.stdout, " wins!\n") {
			t.Errorf("play %s does not say %q and end:\n%.600s", args, says, got.stdout)
		}
	}
}

func TestPlayOffersTheScoreThatAHoldRuleLeaves(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.write("bonus.toml", "[[roll]]\nwhen = 'ones > 0'\nthen = 'pig-out'\n[[hold]]\nscore = 'score + 30'")
	wantPhrases(t, w.playTyping("hq", "--humans", "2", "--rules", "bonus.toml").endsWith(t, 0).stdout,
		"5 this turn\nPlayer 1: roll, or hold for a score of 35?", "Player 1 (35)")
}

func TestPlayHintsWhenAsked(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	wantShown(t, "hints", 1, strings.Count(w.playTyping("h?hq", "--humans", "2", "--target", "20").endsWith(t, 0).stdout, "Chance to win"))
	wantPhrases(t, w.playTyping("?q", "--humans", "3").endsWith(t, 0).stdout, "Estimated chance to win")
}

func TestPlayTellsOfACrashInPlainText(t *testing.T) {
	t.Parallel()
	got := newWorkspace(t).playTyping(strings.Repeat("h", 50), "b=cmd:testbot --act shout --in all").endsWith(t, 0)
	wantPhrases(t, got.stdout, "b drops out: it exited with status 3", "Player 1 wins!")
	wantUnshown(t, got.stdout, "\x1b", "\u202e")
}

func TestPlayRefuses(t *testing.T) {
	t.Parallel()
	for args, says := range map[string]string{
		"--humans 7":            "use 0 to 6",
		"--humans 5 easy hard":  "too many for the table",
		"--players 2 easy hard": "too many for the table",
		"--humans 2 optimal":    "needs the solver",
		"--rules swop":          "did you mean swap?",
		"missing.py":            "missing.py",
	} {
		newWorkspace(t).playTyping("", strings.Fields(args)...).endsWith(t, 2, says)
	}
}

func TestPlayEndsWithItsInput(t *testing.T) {
	t.Parallel()
	newWorkspace(t).playTyping("h", "--humans", "2").endsWith(t, 1, "the input ended before the game did")
}

func TestPlayStopsAtCtrlCWithoutWaitingForEnter(t *testing.T) {
	if t.Parallel(); runtime.GOOS == "windows" {
		t.Skip("a test cannot send Ctrl-C on Windows")
	}
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	cmd := newWorkspace(t).command("pigarena", "play", "--humans", "2")
	_, err := cmd.StdinPipe()
	must(err)
	stdout, err := cmd.StdoutPipe()
	must(err)
	must(cmd.Start())
	for screen, seen := bufio.NewReader(stdout), ""; !strings.Contains(seen, "roll, or hold"); {
		seen, err = screen.ReadString('?')
		must(err)
	}
	must(cmd.Process.Signal(os.Interrupt))
	_, err = io.Copy(io.Discard, stdout)
	must(err)
	wantShown(t, "exit status", 130, statusOf(cmd.Wait()))
}

func TestPlayTakesAContestsRulesButNotItsDice(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	const rules = "rules = \"swap\"\nplayers = 3\ngames = 10\n"
	w.write("typed.toml", rules+"seed = \"e2-1\"\n")
	w.write("kept.toml", rules+"seed-file = \"not-handed-out.txt\"\n")
	watch := func(args ...string) string {
		return w.pigarena(append([]string{"play", "--humans", "0"}, args...)...).endsWith(t, 0).stdout
	}
	for _, config := range []string{"typed.toml", "kept.toml"} {
		first := watch("--config", config)
		wantPhrases(t, first, "Swap", "3 players")
		wantPhrases(t, watch("--config", config, "hold:4", "hold:5", "hold:6", "hold:7"), "4 players")
		if first == watch("--config", config) {
			t.Errorf("%s gives the same game twice", config)
		}
		wantShown(t, "game", watch("--rules", "swap", "--players", "3", "--seed", "1"), watch("--config", config, "--seed", "1"))
	}
}
