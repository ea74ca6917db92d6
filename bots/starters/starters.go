// Package starters holds a one-file bot in each language, for a student to begin from.
package starters

import (
	"cmp"
	"embed"
	"fmt"
	"strings"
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

var fileNames = map[string]string{"python": "bot.py", "javascript": "bot.js", "java": "Bot.java", "c": "bot.c", "go": "bot.go"}

var otherNames = map[string]string{"py": "python", "python3": "python", "js": "javascript", "node": "javascript", "golang": "go"}

// For returns the starter in a language: python, javascript, java, c or go.
func For(language string) (Starter, error) {
	name := strings.ToLower(language)
	s := Starter{File: fileNames[cmp.Or(otherNames[name], name)]}
	if s.File == "" {
		return s, fmt.Errorf("there is no starter in %q: use python, javascript, java, c or go", language)
	}
	var err error
	s.Source, err = files.ReadFile("_files/" + s.File)
	return s, err
}
