package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/alias"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// telltale is in the name of every student, folder and file of these tests, and in all that the bots print.
const telltale = "quixote"

func (w workspace) wantNobodyNamed(what, text string) {
	w.t.Helper()
	for _, secret := range []string{telltale, filepath.Base(filepath.Dir(w.dir)), "pigarena-cache"} {
		if at := strings.Index(text, secret); at >= 0 {
			w.t.Errorf("%s has %q", what, text[max(0, at-80):min(len(text), at+80)])
		}
	}
}

func (w workspace) pseudonym(name string) string {
	w.t.Helper()
	key, err := alias.Load(w.path(bots.KeyFile))
	if err != nil {
		w.t.Fatal(err)
	}
	return key.Pseudonym(name)
}

// fixKey fixes the pseudonyms, and with them the dice.
func (w workspace) fixKey() {
	w.t.Helper()
	key := alias.New()
	key.Secret = longSeed
	if err := key.Save(w.path(bots.KeyFile)); err != nil {
		w.t.Fatal(err)
	}
}

func TestAnAnonymousRecordNamesNobody(t *testing.T) {
	t.Parallel()
	need(t, "python3", "cc")
	w := newWorkspace(t)
	w.fixKey()
	w.writeStarter("quixotes/quixote-plain", "python")
	for name, edits := range map[string][]string{
		"crashes":  {"action = ", `assert message["turn_total"] != 13, "quixote"; action = `},
		"babbles":  {`else "roll"`, `else "quixote" if message["turn_total"] == 13 else "roll"`},
		"miscount": {`message["id"]`, `"quixote" if message["turn_total"] == 13 else message["id"]`},
		"chats":    {"action = ", `print("quixote"); action = `},
		"dies":     {"import json", "import quixote, json"},
		"stalls":   {"action = ", `message["turn_total"] == 13 and print("quixote" * 20000); action = `},
		"lies":     {">= 20", ">= random.randint(2, 9)"},
	} {
		w.write("quixotes/quixote-"+name+".py", strings.NewReplacer(edits...).Replace(scratchBot))
	}
	w.write("quixotes/quixote-typo.c", "int main(void) { return quixote; }")
	w.write("quixotes/quixote-essay/quixote.pdf", "")
	w.write("quixotes/quixote-two/quixote1.py", "")
	w.write("quixotes/quixote-two/quixote2.py", "")
	w.write("quixote-data/table", "")
	w.write("quixote.seed", longSeed)
	w.write("quixote.toml", "games = 10\ntarget = 16\nmax-faults = 1\n")
	got := w.pigarena(append([]string{
		"run", "--anonymous", "--field", "quixotes", "easy", "quixote-house=hold:7", "quixote-gone.py", "quixote-cmd=cmd:quixote-program",
		"--config", "quixote.toml", "--seed-file", "quixote.seed", "--allow-read", "quixote-data", "--logs", "quixote-logs", "--out", "t.db",
	}, patientLimits...)...).endsWith(t, 0, `quixote-dies, entered as \w+-\w+-\w+, `, "like the unchanged starter: quixote-plain\n")
	w.wantNobodyNamed("stdout", got.stdout)
	w.wantNobodyNamed("the record", w.recordBytes("t.db"))

	// Whoever gets the record has neither the key nor the bots.
	public := newWorkspace(t)
	public.write("t.db", w.recordBytes("t.db"))
	public.pigarena("verify", "t.db").endsWith(t, 0)
	board, _ := public.leaderboard("show", "t.db")
	for _, name := range []string{"dies", "typo", "essay", "two", "gone", "cmd"} {
		exclusionOf(t, board, w.pseudonym("quixote-"+name))
	}
	for _, name := range []string{"crashes", "babbles", "miscount", "stalls"} {
		if standingOf(t, board, w.pseudonym("quixote-"+name)).Faults == 0 {
			t.Errorf("%s never faulted, so it had no chance to give itself away", name)
		}
	}
	standingOf(t, board, "easy")
	public.wantRefusal([]string{"grades", "t.db"}, "--key FILE")
	public.wantRefusal([]string{"verify", "t.db", "--rerun"}, "this step is the organiser's, who gives the private key with --key FILE")
}

func TestPseudonymsAreStableAndThrowTheDice(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	play := func(args ...string) results.Leaderboard {
		board, _ := w.leaderboard(append([]string{"run", "--seed", longSeed, "--games", "50", "--no-record"}, args...)...)
		return board
	}
	first := play("--anonymous", "ann=hold:15", "bob=random")
	equalBoards(t, first, play("--anonymous", "bob=random", "ann=hold:15"))
	equalBoards(t, first, play(w.pseudonym("ann")+"=hold:15", w.pseudonym("bob")+"=random"), cmpopts.IgnoreFields(results.Leaderboard{}, "Rerun"))
	if joined := play("--anonymous", "aaron=hold:5", "ann=hold:15", "bob=random"); !slices.ContainsFunc(joined.Matches, func(m results.MatchResult) bool { return cmp.Equal(m, first.Matches[0]) }) {
		t.Errorf("a late entry changed %+v into one of %+v", first.Matches, joined.Matches)
	}
	if other := play("--anonymous", "ann=hold:15", "bob=random", "--key", "other.key"); slices.Contains(other.Matches[0].Bots, w.pseudonym("ann")) {
		t.Error("another key gives the same pseudonym")
	}
	w.write("damaged.key", "{")
	w.pigarena("run", "--anonymous", "ann=hold:15", "easy", "--key", "damaged.key").endsWith(t, exitUsage, "is not a key")
}

func TestTheKeyOpensAnAnonymousRecord(t *testing.T) {
	t.Parallel()
	need(t, "python3")
	w := newWorkspace(t)
	w.writeStarter("class/quixote-a", "python")
	w.writeStarter("class/quixote-b", "python", `= "pure"`, `= "interleaved"`, ">= 10", ">= 5")
	w.write("class/roster.csv", "bot,name\nquixote-a,Ann\nquixote-b,Bob\n")
	w.write("fair.toml", fairRubric)
	w.playField("t.db", "--anonymous")
	w.pigarena("verify", "t.db", "--rerun").endsWith(t, 0)
	if grades := w.gradeColumn("t.db", "--config", "fair.toml", "--feedback", "pages"); grades["Ann"] != "70.00" || grades["Bob"] <= "40.00" || grades["Bob"] >= "70" {
		t.Errorf("the grades are %v", grades)
	}
	wantPhrases(t, w.recordBytes("pages/bob.txt"), "As "+w.pseudonym("quixote-b")+", your bot")

	w.writeStarter("class/quixote-c", "python", ">= 10", ">= 7")
	got := w.playField("late.db", "--anonymous", "--reuse", "t.db")
	w.wantNobodyNamed("the second run", got.stdout+w.recordBytes("late.db"))
	if board, _ := w.leaderboard("show", "late.db"); lateBots(board) != w.pseudonym("quixote-c") {
		t.Errorf("the late bots are %q", lateBots(board))
	}
	w.pigarena("verify", "late.db").endsWith(t, 0)

	w.writeStarter("class/quixote-b", "python", ">= 10", ">= 20")
	w.pigarena("grades", "t.db").endsWith(t, exitUsage, "quixote-b has changed")
	w.playBots("other.db", "--anonymous", "ann=hold:5", "easy", "--key", "other.key")
	w.wantRefusal([]string{"grades", "t.db", "--key", "other.key"}, "another tournament's")
}

func TestAnAnonymousRunResumes(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.fixKey()
	run := append([]string{
		"run", "--anonymous", "random", w.puppet(telltale, puppet{Mode: protocol.Interleaved, CrashAt: [2]int{9, 2}}),
		"--target", "12", "--games", "400", "--seed", longSeed, "--workers", "1",
	}, patientLimits...)
	unbroken, _ := w.leaderboard(append(run, "--no-record")...)
	w.holdPuppet(telltale, 1)
	live := w.startLive(append(run, "--out", "t.db")...)
	live.untilStart(telltale, 1)
	live.stop(os.Kill)
	w.releasePuppet(telltale)
	w.wantRefusal([]string{"grades", "t.db"}, "is unfinished")
	w.wantRefusal([]string{"resume", "t.db", "--key", "gone.key"}, "--key FILE")
	resumed, _ := w.leaderboard("resume", "t.db")
	equalBoards(t, unbroken, resumed)
	w.wantNobodyNamed("the record", w.recordBytes("t.db"))
	if standingOf(t, resumed, w.pseudonym(telltale)).Faults == 0 || strings.Contains(w.recordBytes("t.db"), "my strings are cut") {
		t.Error("want a crash after resuming, and its output kept out of the record")
	}
}

func TestLikenessesAreToldToTheOrganiserAlone(t *testing.T) {
	t.Parallel()
	need(t, "python3")
	w := newWorkspace(t)
	w.writeStarter("class/lazy", "python")
	w.writeStarter("class/reader", "python", ">= 10", ">= 7")
	w.writeStarter("class/twin-1", "python", ">= 10", ">= 4 + my_score")
	w.writeStarter("class/twin-2", "python", "turn_total >= 10", "turn_total - my_score > 3", `= "pure"`, `= "interleaved"`)
	w.writeStarter("class/original", "python", ">= 10", ">= 6 + my_score")
	got := w.playField("t.db", "--anonymous", "hold:7").endsWith(t, 0,
		`not an accusation.*\n  identical: twin-1, twin-2\n  like the unchanged starter: lazy\n  like the house bot hold:7: reader\n$`)
	if strings.Contains(got.stdout+w.recordBytes("t.db"), "starter") {
		t.Error("the likenesses are published")
	}
}
