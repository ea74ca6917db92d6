package main

// Wrong input gets one line, status 2 and no game.

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
)

// wantRefusal checks that nothing was printed but one line, and that nothing was recorded.
func (w workspace) wantRefusal(args []string, says string) {
	w.t.Helper()
	got := w.pigarena(args...)
	if got.status != exitUsage || got.stdout != "" || strings.Count(got.stderr, "\n") != 1 || !strings.HasPrefix(got.stderr, "pigarena: ") {
		w.t.Errorf("want status 2 and one line on stderr, got %+v", got)
	}
	wantPhrases(w.t, got.stderr, says)
	if _, err := os.Stat(w.path("runs")); err == nil {
		w.t.Error("a record was begun")
	}
}

func TestWrongCommandLinesAreRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("starts the program many times")
	}
	t.Parallel()
	for line, says := range map[string]string{
		"runn":                            `no command "runn": did you mean run?`,
		"tournament":                      `"pigarena --help" lists them`,
		"run --game 5":                    `no flag "--game": did you mean --games?`,
		"run easy hard --frobnicate":      `"pigarena run --help" lists them`,
		"run --games":                     "--games needs a value",
		"run --seed --no-record":          "--seed needs a value",
		"run --games 1,000":               `--games cannot be "1,000": write a whole number`,
		"run --games 0":                   "above 0",
		"run --games -5":                  "above 0",
		"run --games 0x10":                "in digits alone",
		"run --games 9999999999999999999": "out of range",
		"run --games 1000000001":          "use 1 to 1,000,000,000",
		"run --games 999999999":           "the limit is 10,000,000,000",
		"run --tables 1":                  "use at least 5",
		"run --workers 5000":              "use 1 to 1024",
		"run --final-round=maybe":         "--final-round is a switch",
		"run --format xml":                "use table, json, csv or markdown",
		"run --scoring elo":               "use wins, adjusted or exact",
		"run --scoring exact --players 3": "use adjusted scoring",
		"run --variant swap":              "use --rules swap",
		"run --variant hogg":              "use classic, two-dice, big-pig or hog",
		"run --target 1":                  "use 2 to 10000",
		"run --target 10001":              "use 2 to 10000",
		"run --players 7":                 "use 2 to 6",
		"run --move-timeout 5":            "with its unit, such as 500ms",
		"run --start-timeout -1s":         "use a time above 0",
		"run --move-average 0s":           "use a time above 0",
		"run --max-faults 0":              "above 0",
		"run --memory 512":                "with its unit, such as 512MiB",
		"run --memory 1KiB":               "use 16MiB to 1TiB",
		"run --seed ''":                   "the seed is empty",
		"run --seed 1 --seed-file taken":  "keep one",
		"run --seed-file nothing":         "cannot read the seed",
		"run --out taken":                 "never overwritten",
		"run --out ''":                    "--out is empty",
		"run --out a.db --no-record":      "keep one",
		"run --config nothing.toml":       "cannot read the config",
		"run --field nothing":             "must be a folder",
		"run --field taken":               "must be a folder",
		"run --field empty":               "is empty",
		"run easy":                        "needs at least 2 bots, not 1",
		"run easy hard --players 3":       "needs at least 3 bots, not 2",
		"run easy keeppace":               "did you mean keep-pace?",
		"run easy hold20":                 "did you mean hold:20?",
		"run easy help":                   `"help" is neither a house bot nor a file`,
		"run easy '\x1b[2J'":              `"\x1b[2J" is neither`,
		"run easy taken":                  "cannot run \"taken\"",
		"run easy hold:x":                 "needs a whole number",
		"run easy nothing.py":             "nothing.py is missing",
		"run easy ''":                     "a bot is empty",
		"run easy =hard":                  "write NAME=SPEC",
		"run easy cmd:":                   "has no command",
		`run easy 'cmd:a "b'`:             "close its quotes",
		"run a=easy a=hard":               `two bots are named "a"`,
		"run \u00e9=easy e\u0301=hard":    "two bots are named",
		"run easy optimal --target 251":   "enter hard or keep-pace instead",
		"bot":                             "bot needs the argument SPEC",
		"completion":                      "where SHELL is bash, zsh, fish or powershell",
		"new mybot":                       "end its name in .py, .js, .java, .c, .cpp or .go",
		"new mybot python":                "the language comes first: write pigarena new python mybot",
		"duel --games 5":                  "did you mean --max-games?",
		"run --exact":                     "did you mean --scoring exact?",
		"run hard":                        `as in "pigarena run hard hold:20"`,
		"play hrad":                       "did you mean hard?",
		"check ampty":                     "did you mean empty?",
		"bot radnom":                      "did you mean random?",
		"bot easy --mode quick":           "use sequential, interleaved or pure",
		"bots easy":                       `does not expect "easy"`,
	} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			args, err := shellquote.Split(line)
			if err != nil {
				t.Fatal(err)
			}
			w := newWorkspace(t)
			w.write("taken", "precious")
			w.mkdir("empty")
			w.wantRefusal(args, says)
		})
	}
}

func TestWrongConfigsAreRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("starts the program many times")
	}
	t.Parallel()
	for _, c := range []struct{ config, says string }{
		{"game = 10", `pig.toml has the unknown key "game": did you mean games?`},
		{"[rules]\ntarget = 50", "with no [section] above them"},
		{`config = "pig.toml"`, `unknown key "config"`},
		{"max-faults = 1\nmax_faults = 2", "keep one"},
		{"games = 1\ngames = 2", "games is already defined"},
		{"games = 2.5", `games in pig.toml cannot be "2.5"`},
		{"games = [1, 2]", "games in pig.toml must be one whole number"},
		{"seed = 1.10", "seed in pig.toml must be one whole number, or one text"},
		{`final-round = "yes"`, "must be true or false"},
		{"move-timeout = 5", "with its unit"},
		{"target = 1", "use 2 to 10000"},
		{`bots = ["easy", 20]`, "must be a list of texts"},
		{`bots = ["easy", "hadr"]`, "did you mean hard?"},
		{"games = 10\nvariant = hog", `pig.toml, line 2, "variant = hog"`},
		{"variant = “hog”", "not curly ones"},
		{`field = "C:\Users\class"`, "write Windows paths with /"},
		{`field = "bots\new"`, "write Windows paths with /"},
		{"games = 10\x00\x00", "not a text file"},
		{strings.Repeat("#", maxConfigSize+1), "larger than the limit"},
	} {
		t.Run(fmt.Sprintf("%.30s", c.config), func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t)
			w.write("pig.toml", c.config)
			w.wantRefusal([]string{"run", "--config", "pig.toml"}, c.says)
		})
	}
}

func TestOversizedInputIsRefused(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.wantRefusal(append([]string{"run"}, slices.Repeat([]string{"easy"}, 2001)...), "2001 bots are too many: the limit is 2000")
	w.wantRefusal([]string{"run", "easy", strings.Repeat("x", 256) + "=hard"}, "use 1 to 255 characters")
	w.wantRefusal([]string{"run", "--seed", strings.Repeat("x", 1025)}, "at most 1024 bytes")
	for i := range 2001 {
		w.write(fmt.Sprintf("class/%d.c", i), "")
	}
	w.wantRefusal([]string{"run", "--field", "class"}, "has 2001 entries, and the limit is 2000 bots")
}

func TestWrongInputStartsNoBot(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	args := []string{"run", "cmd:testbot -act crash -in start -once started", "easy", "hard", "--games", "2"}
	for _, wrong := range []string{"hadr", "--workers=5000", "--format=xml", "--players=4", "--out=."} {
		w.wantRefusal(append(args, wrong), "")
	}
	if _, err := os.Stat(w.path("started")); err == nil {
		t.Error("a bot was started")
	}
	w.leaderboard(args...)
	if _, err := os.Stat(w.path("started")); err != nil {
		t.Error("the bot leaves no trace even when it is started")
	}
}
