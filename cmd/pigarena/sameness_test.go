package main

// What must not change a tournament of processes.

import (
	"regexp"
	"slices"
	"testing"
)

// JSON cannot hold an infinity, so a leaderboard that can be read is finite.
func TestAWhitewashAndATieHaveFiniteRatings(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	board, _ := w.trounce("")
	wantTally(t, board, 40, 0)
	if s := board.Standings[0]; s.EloLow >= s.Elo || s.Elo >= s.EloHigh || s.Elo < 1700 || s.Elo > 2500 {
		t.Errorf("a perfect score is rated %+v", s)
	}
	board, _ = w.leaderboard("run", "cmd:testbot", "cmd:testbot", "--games", "100", "--no-record")
	for _, s := range board.Standings {
		if s.Wins != 50 || s.Rank != 1 || s.EloLow > 1500 || s.EloHigh < 1500 || s.EloHigh-s.EloLow > 200 {
			t.Errorf("one of two identical bots is rated %+v", s)
		}
	}
}

func TestStallingTogetherGainsNothing(t *testing.T) {
	long(t)
	t.Parallel()
	const staller = "cmd:pigarena bot hold:1000000 --mode interleaved"
	board, stderr := newWorkspace(t).leaderboard("run", "a="+staller, "b="+staller, "hold:20", "--target", "1000", "--games", "2", "--seed", longSeed, "--no-record", "--move-timeout", "1h")
	wantNoFaults(t, board, stderr, 3)
	if m := board.Matches[0]; m.Void != 2 || !slices.Equal(m.Score, []float64{0, 0}) {
		t.Errorf("want two void games that score nothing, got %+v", m)
	}
	for _, name := range []string{"a", "b"} {
		if s := standingOf(t, board, name); s.Score != 0 || s.Elo >= 1500 {
			t.Errorf("a staller is rated %+v", s)
		}
	}
}

func TestThePrintedCommandReproducesTheDigest(t *testing.T) {
	if testing.Short() {
		t.Skip("starts the program many times")
	}
	t.Parallel()
	need(t, "bash")
	footer := regexp.MustCompile(`\nSeed: .*\nDigest: ([0-9a-f]{64})\nRerun:  (.*)\n$`)
	for name, args := range map[string][]string{
		"rules":    {"--variant", "hog", "--players=3", "--final-round", "--target", "030", "--tables", "4", "--games", "9"},
		"quoting":  {"it's $HOME *=random", "tab\there\x1b=easy", "Zoë=cmd:testbot -mode 'sequential'", "--games", "20", "--seed", `-"a" 'b' \n!`},
		"dash":     {"--games", "20", "--", "-1=hold:20", "easy"},
		"config":   {"--config", "my event/pig.toml", "--final-round=false", "hold:9"},
		"seedfile": {"random", "easy", "--seed-file", "my event/seed.txt", "--out", "first.db", "--workers", "3"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t)
			w.write("my event/seed.txt", "a seed from a file\r\n")
			w.write("my event/pig.toml", "bots = ['random', 'easy']\nfinal-round = true\nseed-file = 'seed.txt'\nout = 'final.db'\n")
			first := w.pigarena(append([]string{"run"}, args...)...)
			printed := footer.FindStringSubmatch(first.stdout)
			if printed == nil {
				t.Fatalf("no footer in %+v", first)
			}
			again := capture(w.command("bash", "-c", printed[2]))
			if reprinted := footer.FindStringSubmatch(again.stdout); reprinted == nil || reprinted[1] != printed[1] {
				t.Errorf("%s gave %+v, want the digest %s", printed[2], again, printed[1])
			}
		})
	}
}
