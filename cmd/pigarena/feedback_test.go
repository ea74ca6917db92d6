package main

import (
	"strings"
	"testing"
)

func TestFeedbackQuotesATracebackAsCheckDoes(t *testing.T) {
	t.Parallel()
	need(t, "python3")
	for name, flags := range map[string][]string{"named": nil, "anonymous": {"--anonymous"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t)
			w.write("private/ada/bot.py", "def choose():\n    return turn_totl\nchoose()\n")
			w.write("private/bo.py", "def choose():\n    return turn_totl\nchoose()\n")
			w.leaderboard(append([]string{"run", "--field", "private", "easy", "medium", "--games", "2", "--target", "10", "--out", "a.db"}, flags...)...)
			w.pigarena("grades", "a.db", "--feedback", "pages").endsWith(t, 0)
			for i, file := range []string{"bot.py", "bo.py"} {
				page := w.recordBytes("pages/" + w.namesIn("pages")[i])
				wantPhrases(t, page, "\n    |   File \""+file+"\", line 2, in choose\n    |     return turn_totl\n", "\n    | NameError", "\n    Fix: ")
				if strings.Contains(page, "private") {
					t.Errorf("the page has the instructor's path:\n%s", page)
				}
			}
		})
	}
}

func TestAnAnonymousCrashIsExplainedToItsAuthor(t *testing.T) {
	t.Parallel()
	need(t, "python3")
	w := newWorkspace(t)
	w.fixKey()
	w.write("class/ada.py", strings.NewReplacer("action = ", `assert message["turn_total"] != 13, "unlucky"; action = `).Replace(scratchBot))
	w.write("short.toml", "[rubric]\ngames = 40\n")
	w.leaderboard(append([]string{
		"run", "--anonymous", "--field", "class", "easy", "--games", "40", "--target", "16", "--max-faults", "1", "--seed", longSeed, "--out", "t.db",
	}, patientLimits...)...)
	w.pigarena("grades", "t.db", "--config", "short.toml", "--feedback", "pages").endsWith(t, 0)
	page := w.recordBytes("pages/ada.txt")
	wantPhrases(t, page, "came 2nd of 2", "the limit of 1 fault in one forfeits the rest of that batch.\n  In the tournament, it crashed or exited during play\n", "AssertionError: unlucky")
	if strings.Contains(page, "the warnings") {
		t.Errorf("the page points to warnings that its reader has not seen:\n%s", page)
	}
	w.wantRefusal([]string{"replay", "t.db", "--forfeits", "ada"}, "it is anonymous")
}
