package bots_test

// The sandbox changes nothing for an honest bot, and tells one that trips a rule what to change.

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// wantHonestPlay checks that the bots, given as files or folders, play as score-base does.
func (s site) wantHonestPlay(c contest, paths ...string) {
	s.t.Helper()
	var names []string
	for _, path := range paths {
		names = append(names, strings.TrimSuffix(path, ".py"))
	}
	c.Games, c.Target = 6, 45
	s.wantScoreBase(s.play(c, append(paths, "hold:9")...), names, "hold:9")
}

func TestThreadedBotsPlayAlikeConfinedAndNot(t *testing.T) {
	long(t)
	t.Parallel()
	useThreads := strings.NewReplacer(
		"from strategy", "from threaded", `"./strategy"`, `"./threaded"`, "Strategy.holds", "Threaded.holds",
		`"strategy.h`, `"threaded.h`, "= holds(", "= threaded(", "if holds(m.", "if threaded(m.")
	for _, c := range some(6, []struct {
		tool, folder, entry string
		settings            []setting
	}{
		{"python3", "python", "player.py", fewSettings},
		{"node", "javascript", "index.js", fewSettings},
		{"javac", "java", "pig/Player.java", fewSettings},
		{"cc", "c", "player.c", fewSettings},
		{"c++", "cpp", "player.cpp", fewSettings},
		{"go", "go", "player.go", ownSettings},
	}) {
		t.Run(c.folder, func(t *testing.T) {
			t.Parallel()
			inSettings(t, some(1, c.settings), func(t *testing.T, s site) {
				s.need(c.tool)
				s.check(os.CopyFS(s.path("mine"), os.DirFS("testdata/honest/folders/"+c.folder)),
					os.CopyFS(s.path("mine"), os.DirFS("testdata/sandbox/threaded/"+c.folder)))
				entry := useThreads.Replace(s.honest("folders/"+c.folder+"/"+c.entry, protocol.Sequential))
				wantPhrases(t, entry, "hreaded")
				s.write("mine/"+c.entry, entry)
				s.wantHonestPlay(contest{}, "mine")
			})
		})
	}
}

func TestScriptsAndWrappersPlayConfined(t *testing.T) {
	t.Parallel()
	inSettings(t, some(1, fewSettings), func(_ *testing.T, s site) {
		s.need("python3")
		source := s.honest("files/in_python.py", protocol.Sequential)
		s.write("script", "#!/usr/bin/env python3\n"+source)
		s.write("wrapped/run", "#!/bin/sh\nexec python3 strategy.txt\n")
		s.write("wrapped/strategy.txt", source)
		s.wantHonestPlay(contest{}, "script", "wrapped")
	})
}

func TestASharedVirtualEnvironmentRunsPythonBots(t *testing.T) {
	long(t)
	t.Parallel()
	inSettings(t, some(1, fewSettings), func(t *testing.T, s site) {
		s.need("python3")
		// Through a shell, so that it is the Python on the site's PATH.
		s.wantStatus(0, s.asOwner(s.command("sh", "-c", "python3 -m venv --without-pip home/venv")))
		packages, err := filepath.Glob(s.path("home/venv/lib/*/site-packages"))
		if len(packages) != 1 {
			t.Fatalf("site-packages: %q, %v", packages, err)
		}
		s.check(os.WriteFile(filepath.Join(packages[0], "coursekit.py"), nil, 0o644))
		s.write("mine.py", "import coursekit\n"+s.honest("files/in_python.py", protocol.Sequential))
		offered := contest{AllowRead: []string{s.path("home/venv")}}
		s.wantHonestPlay(offered, "mine.py")
		s.write("function.py", "import coursekit\ndef choose(): return HOLD\n")
		s.play(offered, "function.py", "hold:9").wantNoFaults(2)

		got := s.play(contest{}, "mine.py", "hold:9", "hold:5")
		got.wantExcluded("mine", "No module named 'coursekit'", "ask the organiser to offer it", "allow-read")
	})
}

// Node does so from version 24, and prints an error if it is refused.
func TestAConfinedBotMayAskHowItIsScheduled(t *testing.T) {
	t.Parallel()
	inSettings(t, some(1, fewSettings), func(_ *testing.T, s site) {
		s.need("python3")
		s.write("mine.py", "import os\nos.sched_getparam(0), os.sched_getscheduler(0)\ndef choose(): return HOLD\n")
		s.play(contest{}, "mine.py", "hold:9").wantNoFaults(2)
	})
}

func TestABotThatTripsARuleIsToldWhatToChange(t *testing.T) {
	long(t)
	t.Parallel()
	const wrapperAdvice, fileAdvice = "one line that starts with exec", "write only in the scratch folder that $TMPDIR names"
	inSettings(t, some(2, fewSettings), func(_ *testing.T, s site) {
		s.need("python3", "bash")
		s.write("table.txt", "")
		source := s.honest("files/in_python.py", protocol.Sequential)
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
			"logger": fileAdvice, "reader": "allow-read", "lone": "other files as a folder",
		}

		got := s.play(contest{Field: "class", Tables: 7}, "hold:9", "hold:5")
		if s.level == results.SandboxOff {
			got.wantNoFaults(len(advice) + 2)
			return
		}
		for name, phrase := range advice {
			got.wantExcluded(name, "in the sandbox", phrase)
		}
	})
}
