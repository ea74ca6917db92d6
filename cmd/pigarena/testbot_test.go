package main

// The bots that these tests share with those of package bots, and the files that they leave.

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
)

const botsTestdata = "../../bots/testdata/"

// installTestbot builds the bot that misbehaves as its flags say, and puts it on the PATH.
// As part of this program it would be ten times as slow to hash and to start.
func installTestbot(dir string) error {
	output, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s", "-o", dir, botsTestdata+"testbot").CombinedOutput()
	if err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	return os.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// honestSource returns a bot that plays as score-base.
func honestSource(t testing.TB, name string) string {
	t.Helper()
	source, err := os.ReadFile(botsTestdata + "honest/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

func (w workspace) mkdir(name string) {
	w.t.Helper()
	if err := os.MkdirAll(w.path(name), 0o755); err != nil {
		w.t.Fatal(err)
	}
}

// namesIn lists a folder, which must not be empty.
func (w workspace) namesIn(dir string) []string {
	w.t.Helper()
	entries, err := os.ReadDir(w.path(dir))
	if err != nil || len(entries) == 0 {
		w.t.Fatalf("nothing in %s: %v", dir, err)
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func (w workspace) contentsOf(dir string) []string {
	w.t.Helper()
	var contents []string
	for _, name := range w.namesIn(dir) {
		content, err := os.ReadFile(w.path(dir + "/" + name))
		if err != nil {
			w.t.Fatal(err)
		}
		contents = append(contents, string(content))
	}
	return contents
}
