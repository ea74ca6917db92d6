package main

// The command that plays a tournament again.

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/results"
)

// incidental flags change no result, or would get in the way of a rerun.
var incidental = []string{"seed", "seed-file", "hide-seed", "out", "no-record", "reuse", "format", "workers", "logs", "key", "hub", "hub-file", "hub-creds", "hub-ca"}

// rerunCommand returns this command line without the incidental flags.
func (o *options) rerunCommand() string {
	words := []string{"pigarena", "run"}
	// An anonymous record must not repeat a name or a path.
	discreet := func(name, value string) string {
		if _, notHouse := bots.House(value); o.Bool("anonymous") && notHouse != nil && (name == "bot" || name == "config" || slices.Contains(pathKeys, name)) {
			return strings.ToUpper(name)
		}
		return value
	}
	for _, arg := range o.Args().Slice() {
		arg = discreet("bot", arg)
		// Neither change touches the bot's name, and both keep it from being read as a flag.
		if _, notFile := os.Stat(arg); strings.HasPrefix(arg, "-") && strings.Contains(arg, "=") && notFile != nil {
			arg = " " + arg
		} else if strings.HasPrefix(arg, "-") {
			arg = "./" + arg
		}
		words = append(words, arg)
	}
	for _, name := range o.typed {
		if slices.Contains(incidental, name) {
			continue
		}
		switch cmdline.FindFlag(o.Command.Flags, name).(type) {
		case *cli.BoolFlag:
			if o.Bool(name) {
				words = append(words, "--"+name)
			} else {
				words = append(words, "--"+name+"=false")
			}
		case *cli.StringSliceFlag:
			for _, value := range o.StringSlice(name) {
				words = append(words, "--"+name, discreet(name, value))
			}
		default:
			words = append(words, "--"+name, discreet(name, o.String(name)))
		}
	}
	if o.IsSet("out") && !o.wasTyped("out") {
		words = append(words, "--no-record") // the config's file exists by then
	}
	return shellLine(words...)
}

var plainWord = regexp.MustCompile(`^[\pL\pN_@%+:,./-][\pL\pN_@%+=:,./-]*$`)

// shellLine quotes words for a POSIX shell, without any character that a terminal obeys.
func shellLine(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		switch {
		case plainWord.MatchString(word):
			quoted[i] = word
		case results.Printable(word) == word:
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		default:
			escaped := strconv.QuoteToASCII(word)
			quoted[i] = "$'" + strings.ReplaceAll(escaped[1:len(escaped)-1], "'", `\'`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

func listNames(names []string) string {
	const most = 10
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
