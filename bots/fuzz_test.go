package bots_test

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

var specSeeds = []string{
	"hold:20", "rolls:+3", "hold:0", "Keep_Pace", " my bot =random", "a=n=20.py", "a/bot.py", "b/../bot.JS", "team/", "Zoe\u0308.py",
	"cmd:ruby club/bot.rb --n=20", `a=cmd: "my python" 'b\'`, "cmd:''", "=", "bad\xff.c",
}

func FuzzSpec(f *testing.F) {
	for _, text := range specSeeds {
		f.Add(text)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		spec, err := bots.Parse(text, dir)
		if err != nil {
			return
		}
		if kinds := slices.DeleteFunc([]string{spec.House, spec.Path, spec.Command}, func(s string) bool { return s == "" }); len(kinds) != 1 {
			t.Fatalf("%q is not one kind of bot: %#v", text, spec)
		}
		if _, err := bots.House(spec.House); spec.House != "" && err != nil {
			t.Errorf("%q is taken for a house bot, but %v", text, err)
		}
		if recorded := bots.SpecOf(results.Source{Spec: spec.String(), Dir: spec.Dir}); recorded.House != spec.House || recorded.Path != spec.Path || recorded.Command != spec.Command {
			t.Errorf("%#v is read from a record as %#v", spec, recorded)
		}
		spec.Name = "it"
		if again, err := bots.Parse("it="+spec.String(), dir); again != spec || err != nil {
			t.Errorf("%#v comes back as %#v, %v", spec, again, err)
		}
	})
}

// Names decide the dice, so the order of the arguments must not reach them.
func FuzzNames(f *testing.F) {
	f.Add(strings.Join(specSeeds, "\n"))
	f.Add("easy\neasy\neasy#2=hard\ncmd:easy\neasy.py\na/easy.py\n./easy.py")
	f.Add("a/Zoe\u0308.py\na/Zo\u00eb.py\ncmd:a/x y\ncmd:b/x y\nx y=easy")
	f.Add("cmd:a " + strings.Repeat("é", 260) + "\ncmd:b " + strings.Repeat("é", 260))
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, lines string) {
		t.Chdir(dir)
		var specs []bots.Spec
		for text := range strings.SplitSeq(lines, "\n") {
			if spec, err := bots.Parse(text, ""); err == nil {
				if spec.Path != "" {
					spec.Path, _ = filepath.Abs(spec.Path) // so that copies of one bot are equal
				}
				specs = append(specs, spec)
			}
		}
		named, err := bots.Name(specs)
		slices.Reverse(specs)
		reversed, reversedErr := bots.Name(specs)
		if (err == nil) != (reversedErr == nil) {
			t.Fatalf("one order gives %v, and the other %v", err, reversedErr)
		}
		slices.Reverse(specs)
		owners := map[string]bots.Spec{}
		for i, spec := range named {
			tooLong := specs[i].Name == "" && utf8.RuneCountInString(spec.Name) > arena.MaxName
			if _, taken := owners[spec.Name]; taken || tooLong || spec.Name == "" || !utf8.ValidString(spec.Name) || !norm.NFC.IsNormalString(spec.Name) {
				t.Errorf("%#v cannot be named %q", specs[i], spec.Name)
			}
			owners[spec.Name] = spec
		}
		for _, spec := range reversed {
			if owners[spec.Name] != spec {
				t.Errorf("%q names %#v in one order, and %#v in the other", spec.Name, owners[spec.Name], spec)
			}
		}
	})
}

// "pigarena bot" answers whatever is typed to it, also positions that no game reaches.
func FuzzHouseBotsAnswerAnyRequest(f *testing.F) {
	house := bots.HouseBots()
	for i := range house {
		f.Add(uint8(i), uint8(18), 4, 11, 6, false)
		f.Add(uint8(i), uint8(0), -1, 200, 0, true)
	}
	f.Fuzz(func(t *testing.T, which, target uint8, score, opponent, total int, finalRound bool) {
		name := strings.Replace(house[int(which)%len(house)].Name, ":N", ":3", 1)
		bot, err := bots.House(name)
		if err != nil {
			t.Fatal(err)
		}
		position := pig.Position{Score: score, Opponents: []int{opponent}, TurnTotal: total, InFinalRound: finalRound}
		in := protocol.AppendHello(nil, protocol.Hello{Rules: pig.Rules{Target: 2 + int(target%20), Players: 2}})
		var out bytes.Buffer
		err = protocol.Serve(bytes.NewReader(protocol.AppendRequest(in, 7, &protocol.Request{Position: position})), &out, bot)
		if err != nil || !strings.Contains(out.String(), `{"id":7,"action":`) {
			t.Errorf("%s answers %+v with %q, %v", name, position, &out, err)
		}
	})
}
