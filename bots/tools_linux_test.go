package bots_test

import (
	"errors"
	"os"
	"testing"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/results"
)

func TestBrokenToolsAreAnErrorOfTheRun(t *testing.T) {
	w := newWorkspace(t)
	t.Setenv("PATH", w.path("bin")+":"+os.Getenv("PATH"))
	for _, c := range []struct{ tool, title, file, code string }{
		{"cc", "C", "mine.c", `const char *choose(void) { return "hold"; }`},
		{"node", "JavaScript", "mine.js", `function choose() { return "hold"; }`},
	} {
		// It passes for installed, and can do nothing else.
		w.write("bin/"+c.tool,
			"#!/bin/sh\ncase $1 in --version|-p) echo $0;; *) echo no libpig.so >&2; exit 1;; esac\n")
		w.write(c.file, c.code)
		got, err := contest{Sandbox: bots.SandboxOff}.run(w.context(), w.dir, []string{c.file, "hold:9", "hold:5"})
		if err == nil || errors.As(err, new(*results.Fault)) {
			t.Fatalf("with a broken %s, the run gives %v\n%s", c.tool, err, got.Warnings)
		}
		wantPhrases(t, err.Error(), "the tools for "+c.title+" do not work here")
		wantPhrases(t, got.Warnings, "The starter in "+c.title, "no libpig.so")
	}
}
