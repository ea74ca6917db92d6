package main

// Beginners' mistakes, each made by editing an honest bot, and the advice that they get.

import (
	"path/filepath"
	"strings"
	"testing"
)

// edited returns an honest bot with some text replaced, in pairs of old and new.
func edited(t *testing.T, file string, edits ...string) string {
	t.Helper()
	source := honestSource(t, "files/"+file)
	for i := 0; i < len(edits); i += 2 {
		if !strings.Contains(source, edits[i]) {
			t.Fatalf("%s lacks %q", file, edits[i])
		}
		source = strings.ReplaceAll(source, edits[i], edits[i+1])
	}
	return source
}

func TestBeginnersMistakesGetAdvice(t *testing.T) {
	long(t)
	t.Parallel()
	need(t, "python3", "cc")
	const (
		python = "in_python.py"
		reply  = `json.dumps({"id": message["id"], "action": action})`
		answer = "print(" + reply + ", flush=True)"
	)
	cases := []struct {
		name, file  string
		edits, says []string
	}{
		{"never flushes", python, []string{", flush=True", ""}, []string{"did not say ready", "flush=True"}},
		{"flushes only ready", python, []string{answer, "print(" + reply + ")"}, []string{"did not reply", "a sleep or an endless loop", "flush=True"}},
		{"never flushes in C", "in_c.c", []string{"fflush(stdout);", ""}, []string{"did not say ready", "with fflush(stdout)"}},
		{"prints a dict", python, []string{reply, `{"id": message["id"], "action": action}`}, []string{"{'id': 1", "double quotes", "json.dumps"}},
		{"prints only dicts", python, []string{"json.dumps", "dict"}, []string{"{'type': 'ready'", "double quotes", "json.dumps"}},
		{"prompts", python, []string{"in sys.stdin", `in iter(lambda: input("Your move: "), "")`}, []string{"Your move: ", "remove any prompt"}},
		{"prints a word", python, []string{reply, "action"}, []string{"not a bare word", "json.dumps"}},
		{"omits the newline", python, []string{answer, "print(" + reply + `, end="", flush=True)`}, []string{"end each reply with a newline"}},
		{"answers on stderr", python, []string{answer, "print(" + reply + ", file=sys.stderr)"}, []string{"standard output, not standard error"}},
		{"returns nothing", python, []string{`"action": action`, `"action": None`}, []string{"the action is null", "every path"}},
		{"exits after one move", python, []string{answer, answer + "; break"}, []string{"exited with status 0", "in a loop"}},
		{"imports a package", python, []string{"import sys", "import sys, no_such_package"}, []string{"no_such_package", "standard library"}},
		{"raises", python, []string{`ask["score"]`, `ask["points"]`}, []string{"exited with status 1", "KeyError: 'points'"}},
	}
	w := newWorkspace(t)
	for _, c := range cases {
		w.write("class/"+c.name+filepath.Ext(c.file), edited(t, c.file, c.edits...))
	}
	// The target is too far for a trial game to need only one move.
	cmd := []string{"run", "--field", "class", "easy", "rolls:3", "--target", "300", "--games", "2", "--no-record", "--start-timeout", "2s", "--move-timeout", "300ms"}
	board, _ := w.leaderboard(cmd...)
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) { wantPhrases(t, exclusionOf(t, board, c.name), c.says...) })
	}
}

// These are legal, so the bots play, and lose.
func TestBadStrategiesAreNoFault(t *testing.T) {
	t.Parallel()
	need(t, "python3")
	w := newWorkspace(t)
	w.write("swaps.py", edited(t, "in_python.py", `"hold" if`, `"hold" if not`, "pure", "interleaved"))
	w.write("never holds.py", edited(t, "in_python.py", `"hold" if`, `"roll" if`, "pure", "interleaved"))
	board, stderr := w.leaderboard(append([]string{"run", "swaps.py", "never holds.py", "hold:20", "--games", "100", "--seed", longSeed, "--no-record"}, patient...)...)
	if wantNoFaults(t, board, stderr, 3); board.Standings[0].Name != "hold:20" || board.Standings[0].CloseToNext {
		t.Errorf("hold:20 does not lead clearly: %+v", board.Standings)
	}
}
