package main

// Bots that are one function, through the real program.

import (
	"slices"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/results"
)

func TestANewFunctionPassesCheck(t *testing.T) {
	t.Parallel()
	for _, c := range firstOrAll([2]string{"py", "python3"}, [2]string{"js", "node"}, [2]string{"java", "javac"},
		[2]string{"c", "cc"}, [2]string{"cpp", "c++"}, [2]string{"go", "go"}) {
		t.Run(c[0], func(t *testing.T) {
			t.Parallel()
			need(t, c[1])
			w, file := newWorkspace(t), "week 1/my bot."+c[0]
			wantPhrases(t, w.pigarena("new", file).endsWith(t, 0).stdout, "choose()", "pigarena check ")
			if source := w.recordBytes(file); strings.Count(source, "\n") > 12 || strings.Contains(strings.ToLower(source), "mode") {
				t.Errorf("this is too much for a first bot:\n%s", source)
			}
			report := w.checkup(0, file, "--final-round")
			wantTrouble(t, report, "strategy", "warning", "like the unchanged starter", "turn total of 10", "edit choose()")
			wantNoOtherTrouble(t, report, "strategy")
			w.wantRefusal([]string{"new", file}, "never overwritten")
		})
	}
}

// Each bot plays as hold:7 only if it has read the rules rightly, whose text tries to mislead a parser.
func TestAFunctionCanReadHouseRules(t *testing.T) {
	t.Parallel()
	for _, c := range firstOrAll(
		[3]string{"bot.py", "python3", `def should_hold(turn_total, rules):
    o = rules.house.outcomes[-1]
    return turn_total >= (o.add if o.then == "roll-again" and o.chance == 0.25 and "é" in rules.house.name else 1)`},
		[3]string{"bot.js", "node", `function shouldHold(a, b, total) { const o = pigArena.rules.house.outcomes.at(-1);
  return total >= (o.then === "roll-again" && o.chance === 0.25 && pigArena.rules.house.name.includes("é") ? o.add : 1); }`},
		[3]string{"Bot.java", "javac", `class Bot { static boolean shouldHold(int a, int b, int total) { PigArena.Outcome o = PigArena.outcomes[2];
  return total >= (o.then.equals("roll-again") && o.chance == 0.25 && PigArena.house.endsWith("]}") && PigArena.target == 20 ? o.add : 1); } }`},
		[3]string{"bot.c", "cc", `int should_hold(int a, int b, int total) { int n = pig_arena.outcomes - 1;
  return total >= (pig_arena.outcome[n].then[0] == 'r' && pig_arena.outcome[n].chance == 0.25 && pig_arena.target == 20 ? pig_arena.outcome[n].add : 1); }`},
		[3]string{"bot.cpp", "c++", `bool should_hold(int a, int b, int total) { return total >= (pig_arena.house[0] == '{' ? pig_arena.outcome[2].add : 1); }`},
		[3]string{"bot.go", "go", "package main\nfunc shouldHold(a, b, total int) bool { return total >= pigArena.House.Outcomes[2].Add }"},
	) {
		t.Run(c[0], func(t *testing.T) {
			t.Parallel()
			need(t, c[1])
			w := newWorkspace(t)
			w.write(c[0], c[2])
			w.write("ours.toml", `# "outcomes":[{"add":1}]} "target":5, "seed":1 \u003c <
name = 'é "house":{'
target = 20
faces = [0, 2, 2, 7]
roll = [{when = "total == 0", then = "pig-out"}, {when = "total == 7", then = "roll-again"}]`)
			run := strings.Fields("run hold:7 --rules ours.toml --scoring exact --no-record")
			board, _ := w.leaderboard(slices.Concat(run, []string{c[0]}, patientLimits)...)
			wantShown(t, "twins", 1, board.Standings[0].Twins)
		})
	}
}

// writeFunctions writes a class with a bot of each kind, in whose names and errors the telltale stands.
func (w workspace) writeFunctions() {
	need(w.t, "python3")
	for name, answer := range map[string]string{
		"scores.py":       "turn_total >= 9",
		"rolls.py":        "rolls >= 3",
		"chance.py":       "turn_total >= random.randint(5, 12)",
		"memory.py":       "turn_total >= 5 + len(calls.append(0) or calls) % 7",
		"raises.py":       "quixote if my_score == 11 else turn_total >= 9",
		"babbles.py":      `"quixote" if my_score == 11 else turn_total >= 9`,
		"two/bot.py":      "turn_total >= 6",
		"two/quixote2.py": "turn_total >= 7",
	} {
		w.write("class/quixote-"+name, "import random\ncalls = []\ndef should_hold(my_score, turn_total, rolls):\n    return "+answer+"\n")
	}
}

var smallExactClass = strings.Fields("--field class --target 20 --games 40 --scoring exact")

func TestAClassOfFunctionsIsRunAndVerifiedWithNobodyNamed(t *testing.T) {
	if testing.Short() {
		t.Skip("starts many bots")
	}
	t.Parallel()
	w := newWorkspace(t)
	w.fixKey()
	w.writeFunctions()
	run := append([]string{"run", "--anonymous", "--seed", longSeed, "--out", "t.db"}, smallExactClass...)
	board, warnings := w.leaderboard(append(run, patientLimits...)...)
	wantPhrases(t, warnings, "NameError: name 'quixote'", "bot.py plays, and not quixote2.py")
	for name, want := range map[string]results.Standing{
		"scores": {Found: results.OnScores, Exact: 4}, "rolls": {Found: results.OnRolls, Exact: 4},
		"chance": {Found: results.OnChance}, "memory": {Found: results.OnMemory},
		"raises": {Found: results.OnScores, Exact: 4, Errs: true}, "babbles": {Found: results.OnScores, Exact: 4, Errs: true},
	} {
		got := standingOf(t, board, w.pseudonym("quixote-"+name))
		if got.Found != want.Found || got.Exact != want.Exact || got.Errs != want.Errs {
			t.Errorf("%s stands as %+v", name, got)
		}
	}
	w.wantNobodyNamed("the record", w.recordBytes("t.db"))
	w.wantNobodyNamed("the report", w.reportPage())
	wantPhrases(t, w.pigarena("verify", "t.db", "--rerun").endsWith(t, 0).stdout, "10 exact pairings, 5 sampled pairings", "same decisions")
}

func TestFunctionsGiveOneDigestOnACluster(t *testing.T) {
	long(t)
	t.Parallel()
	l := newLab(t)
	l.writeFunctions()
	run, local := l.plan(smallExactClass...)
	l.worker()
	equalBoards(t, local, l.organise(append(run, "--out", "t.db")...).finishesAs(local))
	l.pigarena("verify", "t.db").endsWith(t, 0)
}
