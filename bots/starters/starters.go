// Package starters holds a one-file bot in each language, for a student to begin from.
package starters

import (
	"embed"
	"fmt"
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

// For returns the starter in one of the Languages.
func For(language string) (s Starter, err error) {
	s.File = lang.Named(strings.ToLower(language)).Starter
	if s.File == "" {
		return s, fmt.Errorf("there is no starter in %q: use %s", language, english.WordSeries(Languages(), "or"))
	}
	s.Source, err = files.ReadFile("_files/" + s.File)
	return s, err
}
