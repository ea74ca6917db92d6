package bots_test

// What each fault costs a bot, and what is no fault.

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// trounce plays the test bot, as "tested", against a bot so weak that only a forfeit
// loses a game. Unless the contest says otherwise, that is two batches of 20 games to 100.
func (w workspace) trounce(c contest, flags string, others ...string) outcome {
	w.t.Helper()
	c.Games, c.Target = cmp.Or(c.Games, 40), cmp.Or(c.Target, 100)
	return w.play(c, append(others, "tested="+w.testbot(flags), "rolls:1")...)
}

func (o outcome) wantTally(wins, faults int64) {
	o.t.Helper()
	if got := o.standing("tested"); got.Games != 40 || got.Wins != wins || got.Faults != faults {
		o.t.Errorf("%d wins and %d faults in %d games, want %d and %d in 40", got.Wins, got.Faults, got.Games, wins, faults)
	}
	if got := o.standing("rolls:1"); got.Wins != 40-wins || got.Faults != 0 {
		o.t.Errorf("the opponent has %d wins and %d faults, want %d and 0", got.Wins, got.Faults, 40-wins)
	}
}

// Whatever the fault and the mode, the same game is lost at the same point, so the digest is one.
func TestEachFaultCostsOneGame(t *testing.T) {
	t.Parallel()
	reference := newWorkspace(t).trounce(contest{}, "-mode sequential -act crash -in 7")
	for _, c := range []struct {
		act  string
		kind results.FaultKind
		says []string
	}{
		{"crash", results.Crash, []string{"exited with status 3 while a request was waiting", "my last words", "mend the error that its output names"}},
		{"quit", results.Crash, []string{"exited with status 0", "in a loop until the input ends"}},
		{"close", results.Crash, []string{"closed its output", "keep standard output open"}},
		{"hang", results.Timeout, []string{"did not reply within the move timeout of 500ms", "flush", "move-timeout"}},
		{"wrong-id", results.WrongID, []string{"replied with id", `echo its "id"`}},
		{"no-id", results.WrongID, []string{"without its id", `echo its "id"`}},
		{"unknown-action", results.BadReply, []string{`unknown action "pass"`, `"roll" or "hold"`}},
		{"long-line", results.LongLine, []string{"longer than 64 KiB", "xxxx", "newline"}},
		{"endless-line", results.LongLine, []string{"longer than 64 KiB", "xxxx", "newline"}},
		{"flood", results.Flood, []string{"flooded its output", "spam spam", "endless loop"}},
	} {
		for _, mode := range []string{"sequential", "interleaved"} {
			t.Run(c.act+"/"+mode, func(t *testing.T) {
				t.Parallel()
				var limits results.Limits
				if c.kind == results.Timeout {
					limits.MoveTimeout = 500 * time.Millisecond
				}
				got := newWorkspace(t).trounce(contest{Limits: limits}, "-in 7 -mode "+mode+" -act "+c.act)
				got.wantTally(38, 2)
				got.wantGamesOf(reference, "a sequential bot that crashes on the same request")
				wantPhrases(t, got.Warnings, c.says...)
				if n := strings.Count(got.Warnings, "tested forfeits a game"); n != 1 || len(got.Warnings) > 1900 {
					t.Errorf("want one short warning, got %d in %d bytes:\n%.3000s", n, len(got.Warnings), got.Warnings)
				}
				if charges := got.charges(); len(charges) != 2 || charges[0].Kind != c.kind || charges[1].Kind != c.kind {
					t.Errorf("want two faults of the kind %s, got %+v", c.kind, charges)
				}
			})
		}
	}
}

func TestOdditiesAreNoFault(t *testing.T) {
	t.Parallel()
	reference := newWorkspace(t).trounce(contest{}, "")
	reference.wantTally(40, 0)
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
			got := newWorkspace(t).trounce(contest{}, c.flags)
			got.wantTally(40, 0)
			got.wantGamesOf(reference, "a plain bot")
			wantPhrases(t, got.Warnings, c.warning)
			if n, want := strings.Count(got.Warnings, "\n"), min(1, len(c.warning)); n != want {
				t.Errorf("%d warnings, want %d:\n%s", n, want, got.Warnings)
			}
		})
	}
}

func TestASlowStartIsNotASlowMove(t *testing.T) {
	t.Parallel()
	delay := "500ms"
	if exhaustive {
		delay = "3s" // longer than the grace of the move average too
	}
	c := contest{Limits: results.Limits{MoveTimeout: 100 * time.Millisecond}, Workers: 2}
	newWorkspace(t).trounce(c, "-start-delay "+delay).wantTally(40, 0)
}

func TestMaxFaultsForfeitsTheRestOfTheBatch(t *testing.T) {
	t.Parallel()
	play := func(mode string, maxFaults int) outcome {
		return newWorkspace(t).trounce(contest{Limits: results.Limits{MaxFaults: maxFaults}}, "-act crash -in 3,5,7,9,11,13 -mode "+mode)
	}
	play("sequential", 2).wantTally(2*3, 2*2) // games 1, 2 and 4 of each batch are won
	play("sequential", 0).wantTally(2*6, 2*5) // the default
	play("sequential", 7).wantTally(2*14, 2*6)
	// No game ends before the first two faults, and those in flight are lost too.
	play("interleaved", 2).wantTally(0, 2*2)
}

func TestBotsThatCannotPlayAreExcluded(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.write("empty/notes.txt", "with every permission, as a memory stick gives it")
	cases := []struct{ name, spec, reason string }{
		{"missing", "nowhere/bot.py", "is missing"},
		{"unknown", "cmd:no-such-program-for-pig", "could not be started"},
		{"empty", "empty", "no program to start"},
		{"stillborn", w.testbot("-act crash -in start"), `exited with status 3 before it said ready; its last output was "my last words"`},
		{"hasty", w.testbot("-act no-id -in start"), "answered before it said ready"},
		{"babbler", w.testbot("-act flood -in start"), "flooded its output"},
		{"boaster", w.testbot("-mode fastest"), `unknown mode "fastest": use sequential, interleaved or pure`},
		{"hopeless", w.testbot("-act unknown-action -in all"), `trial games: it gave a bad reply: unknown action "pass"`},
	}
	long, specs := contest{Rules: pig.Rules{Target: 30}, Games: 100}, []string{"hold:20", "random"}
	alone := w.play(long, specs...)
	for _, c := range cases {
		specs = append(specs, c.name+"="+c.spec)
	}
	got := w.play(long, specs...)
	for _, c := range cases {
		got.wantExcluded(c.name, c.reason)
		wantPhrases(t, got.Warnings, c.name+" is excluded")
	}
	got.wantNoFaults(2)
	got.wantGamesOf(alone, "the others alone")
}

func TestABrokenPromiseIsPlayedAsSequential(t *testing.T) {
	t.Parallel()
	for name, rules := range map[string]pig.Rules{"with a policy": {Target: 40}, "without": {FinalRound: true}} {
		for _, reads := range some(4, []string{"rolls", "game", "seed", "memory"}) {
			t.Run(name+"/"+reads, func(t *testing.T) {
				t.Parallel()
				w := newWorkspace(t)
				got := w.trounce(contest{Rules: rules}, "-mode pure -reads "+reads)
				wantPhrases(t, got.Warnings, "tested says that it is pure, but both rolled and held", "played as sequential")
				if s := got.standing("tested"); s.Mode != protocol.Sequential || s.Faults != 0 {
					t.Errorf("mode %s and %d faults, want sequential and none", s.Mode, s.Faults)
				}
				got.wantGamesOf(w.trounce(contest{Rules: rules}, "-mode sequential -reads "+reads), "the same bot when it says sequential")
			})
		}
	}
}

func TestAPureBotTooSlowForAPolicyIsPlayedLive(t *testing.T) {
	long(t)
	t.Parallel()
	w := newWorkspace(t)
	// Each question for the policy is a game of its own, and no real game has so high a number.
	got := w.trounce(contest{}, "-mode pure -act dawdle -in 201,202,203,204,205,206,207,208,209,210")
	got.wantTally(40, 0)
	wantPhrases(t, got.Warnings, "tested answers too slowly", "played live")
	got.wantGamesOf(w.trounce(contest{}, ""), "a quick bot")
}
