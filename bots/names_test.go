package bots_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/bots"
)

func namesOf(t *testing.T, texts ...string) []string {
	t.Helper()
	named, err := bots.Name(parseAll(t, texts...))
	if err != nil {
		t.Fatal(err)
	}
	names := make([]string, len(named))
	for i, spec := range named {
		names[i] = spec.Name
	}
	return names
}

func TestDefaultNamesDoNotDependOnTheOrder(t *testing.T) {
	inFolderWith(t, "ada.lovelace/main.py")
	for _, c := range []struct{ specs, want []string }{
		{[]string{"hold:20", "class/ada.py", "ada.lovelace/"}, []string{"hold:20", "ada", "ada.lovelace"}},
		{[]string{"a/bot.py", "b/bot.py", "c/other.py"}, []string{"a/bot", "b/bot", "other"}},
		{[]string{"a/src/bot.py", "b/src/bot.py"}, []string{"a/src/bot", "b/src/bot"}},
		{[]string{"bot.py", "bot.js"}, []string{"bot.py", "bot.js"}},
		{[]string{"random", "random.py"}, []string{"random", "random.py"}},
		{[]string{"easy", "cmd:easy"}, []string{"easy", "easy#2"}},
		{[]string{"ada=easy", "ada.py"}, []string{"ada", "ada.py"}},
		{[]string{"Zoe\u0308.py", "e\u0301=easy"}, []string{"Zo\u00eb", "\u00e9"}},
		{[]string{"a/Zoe\u0308.py", "b/Zo\u00eb.py"}, []string{"a/Zo\u00eb", "b/Zo\u00eb"}},
		{[]string{"cmd:/usr/bin/ruby club/bot.rb 20"}, []string{"ruby bot.rb 20"}},
		{[]string{"cmd:ruby a/bot.rb", "cmd:ruby b/bot.rb"}, []string{"ruby a/bot.rb", "ruby b/bot.rb"}},
		{[]string{"bad\xff.py"}, []string{"bad\uFFFD"}},
	} {
		for range 2 {
			if got := namesOf(t, c.specs...); !slices.Equal(got, c.want) {
				t.Errorf("%q are named %q, want %q", c.specs, got, c.want)
			}
			slices.Reverse(c.specs)
			slices.Reverse(c.want)
		}
	}
}

func TestCopiesAreNumbered(t *testing.T) {
	got := namesOf(t, "easy", "easy", "easy", "bot.py", "./bot.py", "easy#2=hard")
	if want := []string{"easy", "easy#3", "easy#4", "bot", "bot#2", "easy#2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLongDefaultNamesStayValidAndDistinct(t *testing.T) {
	tail := strings.Repeat("é", 400)
	got := namesOf(t, "cmd:a "+tail, "cmd:b "+tail)
	if got[0] == got[1] || max(len([]rune(got[0])), len([]rune(got[1]))) > arena.MaxName {
		t.Errorf("the names are %q", got)
	}
}
