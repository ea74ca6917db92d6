package main

// The command that plays a tournament again.

import (
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
)

// incidental flags change no result, or would get in the way of a rerun.
var incidental = []string{"seed", "seed-file", "hide-seed", "out", "no-record", "reuse", "format", "workers", "logs", "key", "hub", "hub-file", "hub-creds", "hub-ca"}

// rerunCommand returns this command line without the incidental flags.
func (o *options) rerunCommand() string {
	words := []string{"pigarena", "run"}
	// An anonymous record must not repeat a name or a path.
	discreet := func(name, value string) string {
		if o.Bool("anonymous") && !isHouseBot(value) && (name == "bot" || name == "config" || slices.Contains(pathKeys, name)) {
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
	return terminal.ShellLine(words...)
}
