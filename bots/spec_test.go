package bots_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/bots"
)

// inFolderWith moves the test to a new folder that holds these empty files.
func inFolderWith(t *testing.T, files ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, file := range files {
		save(t, file, "")
	}
}

func save(t *testing.T, file, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func parseAll(t *testing.T, texts ...string) []bots.Spec {
	t.Helper()
	specs := make([]bots.Spec, len(texts))
	for i, text := range texts {
		var err error
		if specs[i], err = bots.Parse(text, ""); err != nil {
			t.Fatal(err)
		}
	}
	return specs
}

func TestParse(t *testing.T) {
	inFolderWith(t, "n=20.py", "team/main.py", "random/main.py", "event/club/main.py")
	absolute := filepath.Join(t.TempDir(), "far.py")
	for _, c := range []struct {
		text, dir string
		want      bots.Spec
	}{
		{"hold:20", "", bots.Spec{House: "hold:20"}},
		{" my bot =keep-pace", "", bots.Spec{Name: "my bot", House: "keep-pace"}},
		{"random", "", bots.Spec{House: "random"}},
		{"./random", "", bots.Spec{Path: "./random"}},
		{"team", "", bots.Spec{Path: "team"}},
		{"missing.PY", "", bots.Spec{Path: "missing.PY"}},
		{"n=20.py", "", bots.Spec{Path: "n=20.py"}},
		{"a=n=20.py", "", bots.Spec{Name: "a", Path: "n=20.py"}},
		{"cmd:ruby bot.rb --n=20", "", bots.Spec{Command: "ruby bot.rb --n=20"}},
		{"a=cmd: ruby --n=20 ", "event", bots.Spec{Name: "a", Command: "ruby --n=20", Dir: "event"}},
		{"club", "event", bots.Spec{Path: filepath.Join("event", "club")}},
		{"a=../../club", "event", bots.Spec{Name: "a", Path: filepath.Join("..", "club")}},
		{absolute, "event", bots.Spec{Path: absolute}},
	} {
		if got, err := bots.Parse(c.text, c.dir); got != c.want || err != nil {
			t.Errorf("Parse(%q, %q) = %#v, %v; want %#v", c.text, c.dir, got, err, c.want)
		}
	}
}

func TestParseSaysWhatToWrite(t *testing.T) {
	inFolderWith(t, "bot.rb")
	for text, says := range map[string]string{
		"":           "a bot is empty",
		"a=":         "write NAME=SPEC",
		"cmd:''":     "has no command",
		"cmd:a 'b":   "close its quotes",
		"hold:0":     "from 1 to 1000000",
		"rolls:2.5":  "whole number",
		"bot.rb":     `"cmd:ruby bot.rb"`,
		"hold":       "did you mean hold:N?",
		"hold-25":    "did you mean hold:25?",
		"roll:3":     "did you mean rolls:3?",
		"Keep_Pace":  "did you mean keep-pace?",
		"a=optimall": "did you mean optimal?",
		"zebra":      `"pigarena bots" lists`,
	} {
		if _, err := bots.Parse(text, ""); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("Parse(%q): got %v, want %q", text, err, says)
		}
	}
}

func TestAFieldLeavesOutClutter(t *testing.T) {
	inFolderWith(t, "class/a=b.py", "class/random/main.py", "class/.git/HEAD", "class/__MACOSX/a.py", "class/__pycache__/a.pyc", "class/desktop.ini", "class/roster.csv")
	want := []bots.Spec{{Path: filepath.Join("class", "a=b.py"), InField: true}, {Path: filepath.Join("class", "random"), InField: true}}
	if got, err := bots.Field("class"); !slices.Equal(got, want) || err != nil {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestSpecOfUndoesOpen(t *testing.T) {
	inFolderWith(t, "random/main.py")
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for _, spec := range []bots.Spec{{House: "random"}, {Path: filepath.Join(dir, "random")}, {Command: "ruby 'my bot.rb'", Dir: dir}} {
		entrants, err := bots.Open(t.Context(), []bots.Spec{spec}, bots.Options{ListOnly: true})
		if err != nil {
			t.Fatal(err)
		}
		if got := bots.SpecOf(entrants[0].Source); got != spec {
			t.Errorf("%#v comes back as %#v", spec, got)
		}
	}
}

func TestAMissingCommandIsTheMachinesLackIfToolsAreNeeded(t *testing.T) {
	for _, needed := range []bool{false, true} {
		_, err := bots.Open(t.Context(), []bots.Spec{{Command: "no-such-interpreter bot"}}, bots.Options{NeedTools: needed})
		if errors.Is(err, exec.ErrNotFound) != needed {
			t.Errorf("with NeedTools %t, got %v", needed, err)
		}
	}
}
