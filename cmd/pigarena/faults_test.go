package main

// What each fault costs a bot, and what is no fault.

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// patient are limits that no test reaches: a run that waits for one of them hangs.
var patient = []string{"--start-timeout", "1h", "--move-timeout", "1h"}

const longSeed = "a seed too long to guess, number 1"

// trounce plays the test bot, as "tested", for two batches of 20 games against a
// bot so weak that only a forfeit loses a game.
func (w workspace) trounce(botFlags string, flags ...string) (results.Leaderboard, string) {
	w.t.Helper()
	args := []string{"run", "tested=cmd:testbot " + botFlags, "rolls:1", "--games", "40", "--seed", longSeed}
	if !slices.Contains(flags, "--out") {
		args = append(args, "--no-record")
	}
	return w.leaderboard(slices.Concat(args, patient, flags)...)
}

func standingOf(t testing.TB, board results.Leaderboard, name string) results.Standing {
	t.Helper()
	i := slices.IndexFunc(board.Standings, func(s results.Standing) bool { return s.Name == name })
	if i < 0 {
		t.Fatalf("%s did not play: standings %+v, excluded %+v", name, board.Standings, board.Excluded)
	}
	return board.Standings[i]
}

func exclusionOf(t testing.TB, board results.Leaderboard, name string) string {
	t.Helper()
	i := slices.IndexFunc(board.Excluded, func(e results.Exclusion) bool { return e.Name == name })
	if i < 0 {
		t.Fatalf("%s is not excluded: standings %+v", name, board.Standings)
	}
	return board.Excluded[i].Reason
}

func wantTally(t testing.TB, board results.Leaderboard, wins, faults int64) {
	t.Helper()
	if got := standingOf(t, board, "tested"); got.Games != 40 || got.Wins != wins || got.Faults != faults {
		t.Errorf("%d wins and %d faults in %d games, want %d and %d in 40", got.Wins, got.Faults, got.Games, wins, faults)
	}
	if got := standingOf(t, board, "rolls:1"); got.Wins != 40-wins || got.Faults != 0 {
		t.Errorf("the opponent has %d wins and %d faults, want %d and 0", got.Wins, got.Faults, 40-wins)
	}
}

func wantPhrases(t testing.TB, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is missing from:\n%s", phrase, text)
		}
	}
}

func wantNoFaults(t testing.TB, board results.Leaderboard, stderr string, bots int) {
	t.Helper()
	if len(board.Standings) != bots || slices.ContainsFunc(board.Standings, func(s results.Standing) bool { return s.Faults > 0 }) {
		t.Errorf("want %d bots and no faults, got %+v\n%s", bots, board.Standings, stderr)
	}
}

// Whatever the fault and the mode, the same game is lost at the same point, so the digest is one.
func TestEachFaultCostsOneGame(t *testing.T) {
	t.Parallel()
	reference, _ := newWorkspace(t).trounce("-mode sequential -act crash -in 7")
	for _, c := range []struct {
		act, timeout string
		says         []string
	}{
		{"crash", "", []string{"exited with status 3 while a request was waiting", `"my last words"`, "mend the error that its output names"}},
		{"quit", "", []string{"exited with status 0", "in a loop until the input ends"}},
		{"close", "", []string{"closed its output", "keep standard output open"}},
		{"hang", "500ms", []string{"did not reply within the move timeout of 500ms", "flush", "--move-timeout"}},
		{"wrong-id", "", []string{"replied with id", `echo its "id"`}},
		{"no-id", "", []string{"without its id", `echo its "id"`}},
		{"unknown-action", "", []string{`unknown action "pass"`, `"roll" or "hold"`}},
		{"long-line", "", []string{"longer than 64 KiB", "xxxx", "newline"}},
		{"endless-line", "", []string{"longer than 64 KiB", "xxxx", "newline"}},
		{"flood", "", []string{"flooded its output", "spam spam", "endless loop"}},
	} {
		for _, mode := range []string{"sequential", "interleaved"} {
			t.Run(c.act+"/"+mode, func(t *testing.T) {
				t.Parallel()
				board, stderr := newWorkspace(t).trounce("-in 7 -mode "+mode+" -act "+c.act, "--move-timeout", cmp.Or(c.timeout, "1h"))
				wantTally(t, board, 38, 2)
				wantPhrases(t, stderr, c.says...)
				if n := strings.Count(stderr, "tested forfeits a game"); n != 1 || len(stderr) > 2000 {
					t.Errorf("want one short warning, got %d in %d bytes:\n%.3000s", n, len(stderr), stderr)
				}
				if board.Digest != reference.Digest {
					t.Error("the games differ from those of a sequential bot that crashes on the same request")
				}
			})
		}
	}
}

func TestOdditiesAreNoFault(t *testing.T) {
	t.Parallel()
	reference, _ := newWorkspace(t).trounce("")
	wantTally(t, reference, 40, 0)
	for _, c := range []struct{ name, flags, warning string }{
		{"byte-order marks, CRLF and blank lines", "-style windows", ""},
		{"letter case, spaces and unknown fields", "-style loose", ""},
		{"replies in pieces", "-style split", ""},
		{"an action on stderr", "-style stderr", ""},
		{"megabytes on stderr", "-act spill -in 7", ""},
		{"no mode", "-mode ''", ""},
		{"chatter", "-style chatter", `tested printed a line that is no reply, "thinking hard"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			board, stderr := newWorkspace(t).trounce(c.flags)
			if wantTally(t, board, 40, 0); board.Digest != reference.Digest {
				t.Error("the games differ from those of a plain bot")
			}
			wantPhrases(t, stderr, c.warning)
			if got, want := strings.Count(stderr, "warning:"), min(1, len(c.warning)); got != want {
				t.Errorf("%d warnings, want %d:\n%s", got, want, stderr)
			}
		})
	}
}

func TestLogsKeepStderrAndChatterWithinALimit(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.trounce("-style chatter -act spill -in 7", "--logs", "logs")
	log := w.contentsOf("logs")[0]
	if !strings.Contains(log, "thinking hard\n") || !strings.Contains(log, "debug debug") || len(log) != maxLogSize {
		t.Errorf("want %d bytes of chatter and stderr, got %d: %.200q", maxLogSize, len(log), log)
	}
}

func TestASlowStartIsNotASlowMove(t *testing.T) {
	t.Parallel()
	board, _ := newWorkspace(t).trounce("-start-delay 3s", "--start-timeout", "10s", "--move-timeout", "100ms", "--workers", "2")
	wantTally(t, board, 40, 0)
}

func TestMaxFaultsForfeitsTheRestOfTheBatch(t *testing.T) {
	t.Parallel()
	const bot = "-mode sequential -act crash -in 3,5,7,9,11,13"
	w := newWorkspace(t)
	board, _ := w.trounce(bot, "--max-faults", "2")
	wantTally(t, board, 2*3, 2*2) // games 1, 2 and 4 of each batch are won
	board, _ = w.trounce(bot)
	wantTally(t, board, 2*6, 2*5)
	board, _ = w.trounce(bot, "--max-faults", "7")
	wantTally(t, board, 2*14, 2*6)
	// No game ends before the first two faults, and those in flight are lost too.
	board, _ = w.trounce("-mode interleaved -act crash -in 3,5,7,9,11,13", "--max-faults", "2")
	wantTally(t, board, 0, 2*2)
}

func TestPassingTheMoveAverageForfeitsTheRestOfTheBatch(t *testing.T) {
	t.Parallel()
	board, stderr := newWorkspace(t).trounce("-mode sequential -act dawdle -in 3", "--move-timeout", "1500ms", "--move-average", "1ms", "--workers", "2")
	wantTally(t, board, 2*2, 2)
	wantPhrases(t, stderr, "tested forfeits the rest of a batch: it is too slow", "move average of 1ms", "--move-average")
}

func TestBotsThatCannotPlayAreExcluded(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.write("empty/notes.txt", "with every permission, as a memory stick gives it")
	cases := []struct{ name, spec, reason string }{
		{"missing", "nowhere/bot.py", "is missing"},
		{"unknown", "cmd:no-such-program-for-pig", "could not be started"},
		{"empty", "empty", "no program to start"},
		{"stillborn", "cmd:testbot -act crash -in start", `exited with status 3 before it said ready; its last output was "my last words"`},
		{"hasty", "cmd:testbot -act no-id -in start", "answered before it said ready"},
		{"babbler", "cmd:testbot -act flood -in start", "flooded its output"},
		{"boaster", "cmd:testbot -mode fastest", `unknown mode "fastest": use sequential, interleaved or pure`},
		{"hopeless", "cmd:testbot -act unknown-action -in all", `trial games: it gave a bad reply: unknown action "pass"`},
	}
	args := slices.Concat([]string{"run", "hold:20", "random", "--games", "100", "--seed", longSeed, "--no-record"}, patient)
	alone, _ := w.leaderboard(args...)
	for _, c := range cases {
		args = append(args, c.name+"="+c.spec)
	}
	board, stderr := w.leaderboard(args...)
	for _, c := range cases {
		wantPhrases(t, exclusionOf(t, board, c.name), c.reason)
		wantPhrases(t, stderr, "warning: "+c.name+" is excluded")
	}
	if wantNoFaults(t, board, stderr, 2); board.Digest != alone.Digest {
		t.Error("the excluded bots changed the others' games")
	}
}

func TestTooFewBotsLeftIsAFailure(t *testing.T) {
	t.Parallel()
	got := newWorkspace(t).pigarena("run", "hold:20", "mute=cmd:testbot -act hang -in start", "--start-timeout", "200ms")
	if got.status != exitFailed || got.stdout != "" {
		t.Errorf("status %d and output %q, want 1 and none", got.status, got.stdout)
	}
	wantPhrases(t, got.stderr, "mute is excluded: it did not say ready within the start timeout of 200ms", "--start-timeout", "too few bots can play")
}

func TestABrokenPromiseIsPlayedAsSequential(t *testing.T) {
	t.Parallel()
	for _, rules := range []string{"--target=40", "--final-round"} { // with a table, and without
		for _, reads := range []string{"rolls", "game", "seed", "memory"} {
			t.Run(reads+rules, func(t *testing.T) {
				t.Parallel()
				w := newWorkspace(t)
				board, stderr := w.trounce("-mode pure -reads "+reads, rules)
				wantPhrases(t, stderr, "warning: tested says that it is pure, but both rolled and held", "played as sequential")
				if got := standingOf(t, board, "tested"); got.Mode != protocol.Sequential || got.Faults != 0 {
					t.Errorf("mode %s and %d faults, want sequential and none", got.Mode, got.Faults)
				}
				if honest, _ := w.trounce("-mode sequential -reads "+reads, rules); honest.Digest != board.Digest {
					t.Error("the games differ from those of the same bot when it says sequential")
				}
			})
		}
	}
}

func TestAPureBotTooSlowForATableIsPlayedLive(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	board, stderr := w.trounce("-mode pure -delay 500us", "--workers", "2")
	wantTally(t, board, 40, 0)
	wantPhrases(t, stderr, "warning: tested answers too slowly to be put in a table")
	if quick, _ := w.trounce(""); quick.Digest != board.Digest {
		t.Error("the games differ from those of a quick bot")
	}
}
