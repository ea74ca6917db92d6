package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/alias"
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
	long(t)
	t.Parallel()
	need(t, "python3", "cc")
	w := newWorkspace(t)
	w.fixKey()
	w.writeStarter("quixotes/quixote-plain")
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
	w.write("quixote.toml", "games = 10\ntables = 14\ntarget = 16\nmax-faults = 1\n")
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
	public.wantRefusal([]string{"replay", "t.db", "--forfeits", "quixote-crashes"}, "it is anonymous")
	public.pigarena("run", "--anonymous", "ann=hold:5", "easy", "--games", "2", "--no-record", "--key", "other.key").endsWith(t, 0, "Made the key other.key")
	public.wantRefusal([]string{"grades", "t.db", "--key", "other.key"}, "another tournament's")
}

func TestLikenessesAreToldToTheOrganiserAlone(t *testing.T) {
	t.Parallel()
	need(t, "python3")
	w := newWorkspace(t)
	w.writeStarter("class/lazy")
	w.writeStarter("class/reader", ">= 10", ">= 7")
	w.writeStarter("class/twin-1", ">= 10", ">= 4 + my_score")
	w.writeStarter("class/twin-2", "turn_total >= 10", "turn_total - my_score > 3", `= "pure"`, `= "interleaved"`)
	w.writeStarter("class/original", ">= 10", ">= 6 + my_score")
	run := []string{"run", "--anonymous", "--field", "class", "hold:7", "--target", "16", "--games", "2", "--out", "t.db"}
	got := w.pigarena(append(run, patientLimits...)...).endsWith(t, 0,
		`not an accusation.*\n  identical: twin-1, twin-2\n  like the unchanged starter: lazy\n  like the house bot hold:7: reader\nEach bot.s nearest`,
		`\n  twin-1 +twin-2 +100.0%\n`)
	if strings.Contains(got.stdout+w.recordBytes("t.db"), "starter") {
		t.Error("the likenesses are published")
	}
}

const scratchBot = `import json, random, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps({"type": "ready", "mode": "pure"}), flush=True)
    elif message["type"] == "decide":
        action = "hold" if message["turn_total"] >= 20 else "roll"
        print(json.dumps({"id": message["id"], "action": action}), flush=True)
`
