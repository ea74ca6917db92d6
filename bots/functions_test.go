package bots_test

// A bare function plays in every language, through the loop that the arena adds.

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots/starters"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// The targets at which the bots of functions.txtar are random, and raise an error.
const randomTarget, erringTarget = 21, 22

type functionFile struct{ name, tool string }

var functionFiles = []functionFile{
	{"bot.py", "python3"}, {"bot.c", "cc"}, {"bot.js", "node"}, {"bot.go", "go"},
	{"Bot.java", "javac"}, {"bot.cpp", "c++"}, {"bot.mjs", "node"}, {"bot.ipynb", "python3"},
}

// eachFunction runs a test with the files of functions.txtar, and gives it one bot's name and code.
func eachFunction(t *testing.T, usual int, test func(t *testing.T, w workspace, file, code string)) {
	t.Parallel()
	for _, f := range some(usual, functionFiles) {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			need(t, f.tool)
			w, code := newWorkspace(t), map[string]string{}
			for _, file := range txtar.Parse([]byte(w.testdata("functions.txtar"))).Files {
				code[file.Name] = string(file.Data)
			}
			code["bot.mjs"] = "export " + code["bot.js"]
			cell, err := json.Marshal(code["bot.py"])
			w.check(err)
			code["bot.ipynb"] = `{"cells": [{"cell_type": "code", "source": ` + string(cell) + `}]}`
			w.write("twin.py", code["twin.py"])
			w.write(f.name, code[f.name])
			test(t, w, f.name, code[strings.Replace(f.name, "ipynb", "py", 1)])
		})
	}
}

func TestAFunctionThatPrintsPlaysTheGamesOfItsProtocolTwin(t *testing.T) {
	eachFunction(t, 4, func(t *testing.T, w workspace, file, _ string) {
		need(t, "python3")
		for _, rules := range some(1, []pig.Rules{{Target: 12, Players: 3, FinalRound: true}, {Target: 12}}) {
			c := contest{Rules: rules, Games: 60, Workers: 1}
			w.playStarter(c, file, "easy").wantGamesOf(w.playStarter(c, "twin.py", "easy"), "its twin")
		}
		wantPhrases(t, w.log("mine"), `"actions":"h"`)
	})
}

func TestTheUsualGeneratorIsSeeded(t *testing.T) {
	eachFunction(t, 3, func(t *testing.T, w workspace, file, _ string) {
		c := contest{Rules: pig.Rules{Target: randomTarget}, Games: 40, Workers: 1}
		first := w.playStarter(c, file)
		c.Workers = 2
		w.playStarter(c, file).wantGamesOf(first, "the same seed")
		if found := first.standing("mine").Found; found != results.OnChance {
			t.Errorf("it was found to depend on %q", found)
		}
	})
}

func TestAnErrorCostsOnePositionAndNamesItsLine(t *testing.T) {
	eachFunction(t, 4, func(t *testing.T, w workspace, file, code string) {
		player, err := w.launch(file, contest{Rules: pig.Rules{Target: erringTarget}})
		w.check(err)
		var requests []protocol.Request
		for _, total := range []int{2, 7, 4, 7, 7, 5} {
			position := pig.Position{Opponents: []int{0}, TurnTotal: total, Rolls: 1}
			requests = append(requests, protocol.Request{Position: position})
		}
		before, _, _ := strings.Cut(code, "errs")
		line := 1 + strings.Count(before, "\n")
		place := regexp.MustCompile(fmt.Sprintf(`%s(:|(, cell 1)?", line )%d\b`, file, line))
		for range 2 { // the process goes on
			actions := make([]pig.Action, len(requests))
			slips, _ := errors.AsType[results.Slips](player.Decide(requests, actions))
			var erred []int
			for _, slip := range slips {
				erred = append(erred, slip.Request)
				wantTold(t, slip.Fault, "raised an error", "a turn total of 7")
				if slip.Fault.Kind != results.Raised || !place.MatchString(slip.Fault.Output) {
					t.Errorf("want an error at line %d, got %+v", line, slip.Fault)
				}
			}
			answers := []pig.Action{actions[0], actions[2], actions[5]}
			wanted := []pig.Action{pig.Hold, pig.Hold, pig.Roll}
			if !slices.Equal(erred, []int{1, 3, 4}) || !slices.Equal(answers, wanted) {
				t.Errorf("it erred at %v, and answered the rest with %v", erred, answers)
			}
		}
	})
}

func TestAnErrorCostsOnlyItsGame(t *testing.T) {
	eachFunction(t, 1, func(t *testing.T, w workspace, file, _ string) {
		c := contest{Rules: pig.Rules{Target: erringTarget}, Games: 100, Workers: 1}
		c.MaxFaults = 1 // past which a fault of another kind would cost the rest of the batch
		got := w.play(c, "mine="+file, "hold:20").standing("mine")
		if got.Faults < 5 || got.Wins < 5 || got.Faults+got.Wins >= got.Games {
			t.Errorf("got %+v, want some games each erred in, won and lost", got)
		}
	})
}

func TestFunctionStartersPlayInSilence(t *testing.T) {
	eachFunction(t, 3, func(t *testing.T, w workspace, file, _ string) {
		source, err := starters.Function(file)
		if isNotebook := strings.HasSuffix(file, ".ipynb"); isNotebook != (err != nil) {
			t.Fatalf("the starter for %s: %v", file, err)
		} else if isNotebook {
			return
		}
		w.write(file, string(source))
		w.write("twin.py", "def should_hold(turn_total): return turn_total >= 10\n")
		c := contest{Games: 30, Workers: 1}
		got := w.playStarter(c, file)
		got.wantGamesOf(w.playStarter(c, "twin.py"), "a bot that holds at 10")
		if found := got.standing("mine").Found; found != results.OnScores || w.log("mine") != "" {
			t.Errorf("it depends on %q, and printed %q", found, w.log("mine"))
		}
	})
}

var (
	starterLoop = regexp.MustCompile(`(?s)(#|//) ---- The rest.*`)
	goImports   = regexp.MustCompile(`(?s)import \(.*?\)`)
)

func TestAProtocolStarterPlaysAlikeWithoutItsLoop(t *testing.T) {
	eachStarter(t, some(1, starterLanguages), func(t *testing.T, w workspace, l starterLanguage) {
		bot := w.writeStarter(l.name)
		bare := starterLoop.ReplaceAllString(w.contentsOf(".")[0], map[string]string{"java": "}"}[l.name])
		w.write("bare/"+bot, goImports.ReplaceAllString(bare, `import "math/rand"`))
		c := contest{Games: 30, Workers: 1}
		got := w.playStarter(c, "bare")
		got.wantGamesOf(w.playStarter(c, bot), "the whole starter")
		if found := got.standing("mine").Found; found != results.OnScores {
			t.Errorf("it was found to depend on %q", found)
		}
	})
}
