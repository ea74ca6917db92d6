package cmdline

// Every flag with a value is text to urfave/cli, so that the program can parse
// it and say what to write. Its help names the value in `BACKQUOTES`.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"
)

// Text returns a flag with one value. byDefault is only for the help.
func Text(category, name, help, byDefault string) *cli.StringFlag {
	return &cli.StringFlag{Category: category, Name: name, Usage: help, DefaultText: byDefault}
}

// List returns a flag that may be repeated.
func List(category, name, help string) cli.Flag {
	return &cli.StringSliceFlag{Category: category, Name: name, Usage: help, KeepSpace: true}
}

// Switch returns a flag with no value.
func Switch(category, name, help string) cli.Flag {
	return &cli.BoolFlag{Category: category, Name: name, Usage: help}
}

type choiceFlag struct {
	*cli.StringFlag
	choices []string
}

// Choice returns a flag whose value is one of some words, which its help lists.
func Choice[T ~string](category, name, help string, byDefault T, choices ...T) cli.Flag {
	var words []string
	for _, choice := range choices {
		words = append(words, string(choice))
	}
	return choiceFlag{Text(category, name, help+": "+english.WordSeries(words, "or"), string(byDefault)), words}
}

// Choices returns nil unless Choice made the flag.
func Choices(flag cli.Flag) []string {
	choice, _ := flag.(choiceFlag)
	return choice.choices
}

// FindFlag returns nil if none has that name.
func FindFlag(flags []cli.Flag, name string) cli.Flag {
	if i := slices.Index(FlagNames(flags), name); i >= 0 {
		return flags[i]
	}
	return nil
}

// FlagNames returns the names without their dashes.
func FlagNames(flags []cli.Flag) []string {
	names := make([]string, len(flags))
	for i, flag := range flags {
		names[i] = flag.Names()[0]
	}
	return names
}

// describe returns the name of a flag's value, which a switch lacks, and its help.
func describe(flag cli.Flag) (placeholder, help string) {
	help = flag.(cli.DocGenerationFlag).GetUsage()
	_, rest, _ := strings.Cut(help, "`")
	placeholder, _, _ = strings.Cut(rest, "`")
	return placeholder, strings.ReplaceAll(help, "`", "")
}

// Address reads a value of --listen, where a port alone is on this machine alone.
func Address(text string) string {
	if _, err := strconv.Atoi(text); err == nil {
		return "127.0.0.1:" + text
	}
	return text
}
