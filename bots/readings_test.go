package bots_test

import (
	"testing"

	"github.com/pigarena/pigarena/bots"
)

// Each own loop holds at 20 only through itself, and each function only without its driver.
func TestABotThatReadsTwoWaysPlaysTheWayThatWorks(t *testing.T) {
	t.Parallel()
	need(t, "python3")
	w := newWorkspace(t)
	entries, _ := w.unpack("readings")
	for _, entry := range entries {
		t.Run(entry, func(t *testing.T) {
			t.Parallel()
			if err := (workspace{t, w.dir}).holdsAtTwenty(entry); err != nil {
				t.Error(err)
			}
		})
	}
	for folder, want := range map[string][2]string{
		"library": {"bot.py", ""}, "game": {"strategy.py", ""}, "prompting": {"strategy.py", ""},
		"sparring": {"mybot.py", "compare.py"}, "wrapped": {"outer.py", "inner.py"},
	} {
		entrants, err := bots.Open(w.context(), []bots.Spec{{Path: w.path(folder)}}, bots.Options{Cleanup: t.Cleanup})
		w.check(err)
		if got := entrants[0].Source; [2]string{got.File, got.Rivals} != want {
			t.Errorf("in %s, %q plays and not %q; want %q", folder, got.File, got.Rivals, want)
		}
	}
}
