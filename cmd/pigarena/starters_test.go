package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/bots/starters"
)

// A starterLanguage has the program that its starter needs.
type starterLanguage struct{ name, program string }

var starterLanguages = []starterLanguage{{"python", "python3"}, {"javascript", "node"}, {"java", "javac"}, {"c", "cc"}, {"go", "go"}}

// editedStarter returns a starter's file name, and its text with pairs of old and new replaced.
func editedStarter(t testing.TB, language string, edits ...string) (file, source string) {
	t.Helper()
	starter, err := starters.For(language)
	if err != nil {
		t.Fatal(err)
	}
	source = string(starter.Source)
	for edit := range slices.Chunk(edits, 2) {
		if !strings.Contains(source, edit[0]) {
			t.Fatalf("%s lacks %q", starter.File, edit[0])
		}
		source = strings.ReplaceAll(source, edit[0], edit[1])
	}
	return starter.File, source
}

func (w workspace) writeStarter(dir string, edits ...string) string {
	w.t.Helper()
	file, source := editedStarter(w.t, "python", edits...)
	w.write(dir+"/"+file, source)
	return dir + "/" + file
}

func wantStarterToPassCheck(t *testing.T, l starterLanguage) {
	t.Parallel()
	need(t, l.program)
	w := newWorkspace(t)
	file, _ := editedStarter(t, l.name)
	wantPhrases(t, w.pigarena("new", l.name, "my bot").endsWith(t, 0).stdout, "choose()", "pigarena check ", file)
	report := w.checkup(0, "my bot/"+file)
	wantTrouble(t, report, "strategy", "warning", "like the unchanged starter", "turn total of 10", "edit choose()")
	wantNoOtherTrouble(t, report, "strategy")
	if report.Mode != "pure" || len(report.WinRates) != 3 || !report.WinRates[0].Exact {
		t.Errorf("want a pure bot with exact win rates, got %+v", report)
	}
}

func TestANewBotPassesCheck(t *testing.T) { wantStarterToPassCheck(t, starterLanguages[0]) }

func TestNewNeverOverwrites(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.write("mine/bot.py", "my work")
	w.wantRefusal([]string{"new", "Py", "mine"}, "never overwritten")
	w.wantRefusal([]string{"new", "python", "mine/bot.py"}, "cannot make the folder")
	w.wantRefusal([]string{"new", "cobol", "mine"}, "python, javascript, java, c or go")
	w.wantRefusal([]string{"new", "python"}, "DIR")
	if got := w.recordBytes("mine/bot.py"); got != "my work" {
		t.Errorf("the bot has become %q", got)
	}
}
