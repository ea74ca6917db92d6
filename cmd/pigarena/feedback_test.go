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
