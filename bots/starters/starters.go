// Package starters holds a one-file bot in each language, for a student to begin from.
package starters

import (
	"cmp"
	"embed"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/pigarena/pigarena/bots/internal/lang"
)

//go:embed _files/*
var files embed.FS

// PlaysLike is the house bot whose strategy the starters have.
const PlaysLike = "hold:10"

// A Starter is a bot's source file.
type Starter struct {
	File   string
	Source []byte
}

// Languages lists those that have a starter.
func Languages() (names []string) {
	for _, language := range lang.All {
		if language.Starter != "" {
			names = append(names, language.Name)
		}
	}
	return names
}

// Installed returns a function bot in each language whose tools are on the PATH.
func Installed() (all []Starter) {
	isFound := func(tool string) bool {
		_, err := exec.LookPath(tool)
		return err == nil
	}
	for _, language := range lang.All {
		if slices.ContainsFunc(language.Probe.Names, isFound) {
			file := cmp.Or(language.Starter, "bot"+language.Extensions[0])
			all = append(all, Starter{file, language.Function.Starter()})
		}
	}
	return all
}

// Function returns a function bot in the language of a file's name. It has no loop, as the arena supplies one.
func Function(file string) ([]byte, error) {
	language, known := lang.Of(file)
	if !known || lang.IsNotebook(file) {
		return nil, fmt.Errorf("there is no starter for %q: end its name in %s", file,
			lang.List(func(l *lang.Language) string { return l.Extensions[0] }))
	}
	return language.Function.Starter(), nil
}

// For returns the starter in one of the Languages.
func For(language string) (s Starter, err error) {
	s.File = lang.Named(strings.ToLower(language)).Starter
	if s.File == "" {
		return s, fmt.Errorf("there is no starter in %q: use %s", language, english.WordSeries(Languages(), "or"))
	}
	s.Source, err = files.ReadFile("_files/" + s.File)
	return s, err
}
