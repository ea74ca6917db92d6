package host

import (
	"os"
	"testing"

	"github.com/pigarena/pigarena/cmd/internal/contest"
)

func TestAnEditChangesOnlyItsOwnLines(t *testing.T) {
	e := newEditor("# Ours\nTitle = 'Old' \n# target = 50\nmove_timeout = \"2s\" # slow lab\ngames = 10\n\n[rubric]\ngames = 5\n")
	for _, pair := range [][2]string{{"title", "A \"$1\"\nsandbox = 'off'"}, {"target", "30"}, {"move-timeout", ""}, {"games", "20"}, {"final-round", "true"}} {
		e.set(pair[0], pair[1])
	}
	want := "# Ours\ntitle = \"A \\\"$1\\\"\\nsandbox = 'off'\"\ntarget = '30'\n# move_timeout = \"2s\" # slow lab\ngames = '20'\n\nfinal-round = true\n[rubric]\ngames = 5\n"
	wantSame(t, "the config", want, e.String())
}

func TestAMistakeLeavesTheSettingsAsTheyWere(t *testing.T) {
	l := newLab(t, nil)
	before := must(os.ReadFile(l.path(ConfigFile)))
	for why, form := range map[string]Form{
		"cannot be set from here": {Values: map[string]string{"sandbox": "off"}},
		"target":                  {Values: map[string]string{"title": "New", "target": "1"}, Announcement: new("New")},
		"line 1":                  {Rules: &RulesChoice{OwnRules, "dice = ["}},
		"choose from the list":    {FinalRules: &RulesChoice{Name: "../other.toml"}},
	} {
		wantRefusal(t, l.Edit(form), contest.Invalid, why)
	}
	wantSame(t, "the config", string(before), string(must(os.ReadFile(l.path(ConfigFile)))))
	wantSame(t, "the announcement", "", l.Front().Announcement)

	check(os.WriteFile(l.path(ConfigFile), []byte("title = 'By hand"), 0o600))
	l.until("the mistake", func() bool { return len(must(l.Class()).Troubles) == 1 })
	wantSame(t, "the title", "Pig contest", l.Title())
	check(os.WriteFile(l.path(ConfigFile), []byte("title = 'By hand'"), 0o600))
	l.until("the new title", func() bool { return l.Title() == "By hand" && len(must(l.Class()).Troubles) == 0 })
	wantRefusal(t, failure(Open(t.Context(), l.options)), contest.Invalid, "being hosted already")
}
