package main

// The sandbox changes nothing for an honest bot, and tells one that trips a rule what to change.

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/results"
)

// wantHonestPlay checks that the bots, under these names, give the digest of score-base in their place.
func (s site) wantHonestPlay(names []string, args ...string) {
	s.t.Helper()
	common := []string{"hold:9", "--games", "6", "--target", "45", "--no-record"}
	board, stderr := s.play(slices.Concat(common, args)...)
	wantNoFaults(s.t, board, stderr, len(names)+1)
	for _, name := range names {
		common = append(common, name+"=score-base")
	}
	if house, _ := s.play(common...); board.Digest != house.Digest {
		s.t.Errorf("%q do not play as score-base: %+v\n%s", names, board.Standings, stderr)
	}
}

// live makes an honest bot sequential, so that its process plays every game.
func live(source string) string { return strings.ReplaceAll(source, "pure", "sequential") }

func TestThreadedBotsPlayAlikeConfinedAndNot(t *testing.T) {
	t.Parallel()
	useThreads := strings.NewReplacer(
		"from strategy", "from threaded", `"./strategy"`, `"./threaded"`, "Strategy.holds", "Threaded.holds",
		`"strategy.h`, `"threaded.h`, "= holds(", "= threaded(", "if holds(m.", "if threaded(m.")
	for _, c := range []struct {
		tool, folder, entry string
		settings            []setting
	}{
		{"python3", "python", "player.py", fewSettings},
		{"node", "javascript", "index.js", fewSettings},
		{"javac", "java", "pig/Player.java", fewSettings},
		{"cc", "c", "player.c", fewSettings},
		{"c++", "cpp", "player.cpp", fewSettings},
		{"go", "go", "player.go", ownSettings},
	} {
		t.Run(c.folder, func(t *testing.T) {
			t.Parallel()
			inSettings(t, c.settings, func(t *testing.T, s site) {
				s.need(c.tool)
				s.check(os.CopyFS(s.path("mine"), os.DirFS(honestBot(t, "folders/"+c.folder))),
					os.CopyFS(s.path("mine"), os.DirFS(filepath.Join("testdata", "sandbox", "threaded", c.folder))))
				entry := useThreads.Replace(honestSource(t, "folders/"+c.folder+"/"+c.entry))
				wantPhrases(t, entry, "hreaded")
				s.write("mine/"+c.entry, live(entry))
				s.wantHonestPlay([]string{"mine"}, "mine")
			})
		})
	}
}

func TestScriptsAndWrappersPlayConfined(t *testing.T) {
	t.Parallel()
	inSettings(t, fewSettings, func(t *testing.T, s site) {
		s.need("python3")
		source := live(honestSource(t, "files/in_python.py"))
		s.write("script", "#!/usr/bin/env python3\n"+source)
		s.write("wrapped/run", "#!/bin/sh\nexec python3 strategy.txt\n")
		s.write("wrapped/strategy.txt", source)
		s.wantHonestPlay([]string{"script", "wrapped"}, "./script", "wrapped")
	})
}

func TestASharedVirtualEnvironmentRunsPythonBots(t *testing.T) {
	t.Parallel()
	inSettings(t, fewSettings, func(t *testing.T, s site) {
		s.need("python3")
		// Through a shell, so that it is the Python on the site's PATH.
		capture(s.asOwner(s.command("sh", "-c", "python3 -m venv --without-pip home/venv"))).endsWith(t, 0)
		packages, err := filepath.Glob(s.path("home/venv/lib/*/site-packages"))
		if len(packages) != 1 {
			t.Fatalf("site-packages: %q, %v", packages, err)
		}
		s.check(os.WriteFile(filepath.Join(packages[0], "coursekit.py"), nil, 0o644))
		s.write("mine.py", "import coursekit\n"+live(honestSource(t, "files/in_python.py")))
		s.wantHonestPlay([]string{"mine"}, "mine.py", "--allow-read", "home/venv")

		board, _ := s.play("mine.py", "hold:9", "hold:5")
		wantPhrases(t, exclusionOf(t, board, "mine"), "No module named 'coursekit'")
	})
}

func TestABotThatTripsARuleIsToldWhatToChange(t *testing.T) {
	t.Parallel()
	const wrapperAdvice, fileAdvice = "one line that starts with exec", "write only in the scratch folder that $TMPDIR names"
	inSettings(t, fewSettings, func(t *testing.T, s site) {
		s.need("python3", "bash")
		s.write("table.txt", "")
		source := live(honestSource(t, "files/in_python.py"))
		for _, shell := range []string{"sh", "bash"} {
			s.write("class/"+shell+"/run", "#!/bin/"+shell+"\ncd \"$(dirname \"$0\")\"\npython3 strategy.txt\n")
			s.write("class/"+shell+"/strategy.txt", source)
		}
		s.write("class/logger/bot.py", "open('debug.log', 'w')\n"+source)
		s.write("class/reader.py", "open('"+s.path("table.txt")+"')\n"+source)
		s.write("class/runner.py", "import subprocess\nsubprocess.run(['true'])\n"+source)
		s.write("class/lone.py", "open('reader.py')\n"+source)
		advice := map[string]string{
			"sh": wrapperAdvice, "bash": wrapperAdvice, "runner": "use threads",
			"logger": fileAdvice, "reader": "--allow-read", "lone": "other files as a folder",
		}

		board, stderr := s.play("--field", "class", "hold:9", "hold:5", "--tables", "7")
		if s.level == results.SandboxOff {
			wantNoFaults(t, board, stderr, len(advice)+2)
			return
		}
		for name, phrase := range advice {
			wantPhrases(t, exclusionOf(t, board, name), "in the sandbox", phrase)
		}
	})
}
