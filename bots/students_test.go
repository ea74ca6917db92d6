package bots_test

// Bots as students hand them in: each plays, or is told what it really has to mend.

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// ours finds the arena's own code, or its copy of a bot, in what a student is shown.
var ours = regexp.MustCompile(`loop\.(py|cjs|c|go)|pigarena[-_./]|[pP]igArena|pig_(ask|value|call)|node:|data:|<frozen`)

// launch opens and starts one bot.
func (w workspace) launch(name string, c contest) (arena.Player, error) {
	w.t.Helper()
	entrants, err := bots.Open(w.context(), []bots.Spec{{Path: w.path(name)}}, bots.Options{Cleanup: w.t.Cleanup})
	w.check(err)
	settings := c.settings()
	player, err := entrants[0].Launcher.Launch(w.context(), protocol.Hello{Rules: settings.Rules}, settings.Limits)
	if err == nil {
		w.t.Cleanup(player.Close)
	}
	return player, err
}

// holdsAtTwenty asks a bot on both sides of that total.
func (w workspace) holdsAtTwenty(name string) error {
	w.t.Helper()
	player, err := w.launch(name, contest{Rules: pig.Rules{Target: 100}})
	if err != nil {
		return err
	}
	at := func(total int) protocol.Request {
		return protocol.Request{Position: pig.Position{Score: 3, Opponents: []int{7}, TurnTotal: total, Rolls: 4}}
	}
	actions := make([]pig.Action, 2)
	if err = player.Decide([]protocol.Request{at(19), at(20)}, actions); err != nil {
		return err
	}
	if !slices.Equal(actions, []pig.Action{pig.Roll, pig.Hold}) {
		w.t.Errorf("at 19 and 20, %s answers %v", name, actions)
	}
	return nil
}

// wantTold wants a fault with the phrases, and without those that start with "!".
func wantTold(t *testing.T, err error, phrases ...string) {
	t.Helper()
	fault, ok := errors.AsType[*results.Fault](err)
	if !ok {
		t.Fatalf("got %v, want a fault that says %q", err, phrases)
	}
	told := strings.Join([]string{fault.Message, fault.Output, fault.Advice, fault.Setting}, "\n")
	for _, phrase := range phrases {
		if unwanted, isBanned := strings.CutPrefix(phrase, "!"); !isBanned {
			wantPhrases(t, told, phrase)
		} else if strings.Contains(told, unwanted) {
			t.Errorf("%q has no place in:\n%s", unwanted, told)
		}
	}
	if found := ours.FindString(told); found != "" {
		t.Errorf("the arena's own %q shows in:\n%s", found, told)
	}
}

// unpack writes an archive of testdata/students. It returns the entries, and what those that cannot play are told.
func (w workspace) unpack(name string) (entries []string, told map[string][]string) {
	w.t.Helper()
	archive := txtar.Parse([]byte(w.testdata("students/" + name + ".txtar")))
	for _, file := range archive.Files {
		if strings.Contains(file.Name, "notepad") {
			file.Data = append([]byte("\uFEFF"), bytes.ReplaceAll(file.Data, []byte("\n"), []byte("\r\n"))...)
		}
		w.write(file.Name, string(file.Data))
		entry, _, _ := strings.Cut(file.Name, "/")
		entries = append(entries, entry)
	}
	told = map[string][]string{}
	for line := range strings.Lines(string(archive.Comment)) {
		entry, phrases, _ := strings.Cut(strings.TrimSpace(line), ": ")
		if told[entry] = strings.Split(phrases, " | "); !slices.Contains(entries, entry) {
			w.t.Fatalf("%s has no entry %s", name, entry)
		}
	}
	return slices.Compact(entries), told
}

func TestBotsAsStudentsHandThemIn(t *testing.T) {
	t.Parallel()
	for _, c := range some(7, []struct {
		archive, tool string
		usual         int
	}{
		{"python", "python3", 20}, {"notebook", "python3", 5}, {"javascript", "node", 6},
		{"c", "cc", 5}, {"cpp", "c++", 2}, {"java", "javac", 1}, {"go", "go", 2},
	}) {
		t.Run(c.archive, func(t *testing.T) {
			t.Parallel()
			need(t, c.tool)
			w := newWorkspace(t)
			entries, told := w.unpack(c.archive)
			for _, entry := range some(c.usual, entries) {
				t.Run(entry, func(t *testing.T) {
					t.Parallel()
					if err := (workspace{t, w.dir}).holdsAtTwenty(entry); told[entry] != nil {
						wantTold(t, err, told[entry]...)
					} else if err != nil {
						t.Error(err)
					}
				})
			}
		})
	}
}
