package cmdline

// urfave/cli stops reading flags at the first argument, takes none before the command, and words
// mistakes in its own way. So the line is read here, once, and urfave/cli is given the values.

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/results"
)

// Every command has these flags.
const (
	helpFlag    = "help"
	versionFlag = "version"
)

// A call is a command line, sorted out but not yet checked.
type call struct {
	command   *cli.Command
	flags     []setting
	arguments []string
}

// A setting is a flag as it was typed.
type setting struct {
	word, name, value string
	hasValue          bool
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

// read takes for the command the first word that names one and is no flag's value.
func (p *Program) read(words []string) call {
	if len(words) > 0 && (words[0] == helpFlag || words[0] == versionFlag) { // as in "help run"
		c := p.read(words[1:])
		c.flags = append(c.flags, setting{name: words[0]})
		return c
	}
	c, ended := call{command: p.root}, false
	for i := 0; i < len(words); i++ {
		// Flags may come before the command too, unless they can be the program's own.
		open := c.command == p.root && (i == 0 || (isFlag(words[0]) && len(p.Flags) == 0))
		word := words[i]
		switch {
		case open && p.Command(word) != nil:
			c.command = p.Command(word)
		case ended || !isFlag(word):
			c.arguments = append(c.arguments, word)
		case word == "--":
			ended = true
		default:
			s := setting{word: word}
			s.name, s.value, s.hasValue = strings.Cut(strings.TrimPrefix(word[1:], "-"), "=")
			if !s.hasValue && valueFollows(c.command, s.name, words[i+1:]) {
				i++
				s.value, s.hasValue = words[i], true
			}
			c.flags = append(c.flags, s)
		}
	}
	return c
}

// valueFollows reports whether the first of the words after a flag is its value.
func valueFollows(command *cli.Command, name string, after []string) bool {
	if !takesValue(FindFlag(command.Flags, name)) || len(after) == 0 {
		return false
	}
	// In "--seed run" the value was forgotten, unless a command follows or is being typed.
	isCommand := func(word string) bool { return command.Command(word) != nil || strings.HasSuffix(word, cursor) }
	if next := command.Command(after[0]); next != nil && FindFlag(next.Flags, name) != nil {
		return slices.ContainsFunc(after[1:], isCommand)
	}
	next, isLong := strings.CutPrefix(after[0], "--")
	return !isLong || FindFlag(command.Flags, next) == nil
}

func takesValue(flag cli.Flag) bool { return flag != nil && flag.(cli.DocGenerationFlag).TakesValue() }

// set gives the flag to urfave/cli, or words what is wrong with it.
func (s setting) set(c *cli.Context) error {
	flag := FindFlag(c.Command.Flags, s.name)
	switch {
	case flag == nil:
		return Usagef("%s has no flag %q: %s", c.Command.Name, s.word, suggestFlag(c.Command, s.name))
	case takesValue(flag) && !s.hasValue:
		return Usagef(`--%s needs a value: see "%s --help"`, s.name, c.Command.HelpName)
	case !s.hasValue:
		return c.Set(s.name, "true")
	case !takesValue(flag) && s.value != "true" && s.value != "false":
		return Usagef("--%s is a switch, and cannot be %q: give it alone, or as --%[1]s=false", s.name, s.value)
	}
	return c.Set(s.name, s.value)
}

var lastCapitals = regexp.MustCompile(`([A-Z]+)[].]*$`)

// parameter returns what ArgsUsage calls the argument number i, from 0, or "" if there is none.
func parameter(command *cli.Command, i int) (placeholder string, required bool) {
	for n, word := range strings.Fields(command.ArgsUsage) {
		if isFlag(strings.TrimLeft(word, "[")) {
			break
		}
		if n == i || strings.Contains(word, "...") {
			return lastCapitals.FindStringSubmatch(word)[1], n == i && word[0] != '['
		}
	}
	return "", false
}

func (p *Program) countArguments(c *cli.Context) error {
	if next, required := parameter(c.Command, c.NArg()); required {
		return Usagef("%s needs the argument %s: write %s%s",
			c.Command.Name, next, synopsis(c.Command), p.firstChoices(c.Command))
	}
	for i, argument := range c.Args().Slice() {
		if placeholder, _ := parameter(c.Command, i); placeholder == "" {
			return Usagef("%s does not expect %q: write %s", c.Command.Name, argument, synopsis(c.Command))
		}
	}
	return nil
}

// firstChoices lists what a command's first argument can be, if that is one of a few bare words.
func (p *Program) firstChoices(command *cli.Command) string {
	first, _ := parameter(command, 0)
	kind, verb := p.kinds[first], "is"
	if kind.Paths != "" || len(kind.Words) == 0 || kind.Words[0].Meaning != "" {
		return ""
	}
	if second, _ := parameter(command, 1); second != "" {
		verb = "comes first and is"
	}
	return fmt.Sprintf(", where %s %s %s", first, verb, english.WordSeries(texts(kind.Words), "or"))
}

// suggestFlag also knows a flag by the end of its name, or by one of its choices.
func suggestFlag(command *cli.Command, typed string) string {
	otherwise := fmt.Sprintf(`"%s --help" lists them`, command.HelpName)
	for _, flag := range slices.Backward(command.Flags) { // so that the first has the last word
		name := flag.Names()[0]
		if slices.Contains(Choices(flag), typed) {
			return fmt.Sprintf("did you mean --%s %s?", name, typed)
		}
		if strings.HasSuffix(name, "-"+typed) && !strings.HasPrefix(name, "no-") {
			otherwise = "did you mean --" + name + "?"
		}
	}
	return Suggest(typed, FlagNames(command.Flags), "--", otherwise)
}

func synopsis(command *cli.Command) string {
	return strings.TrimSpace(command.HelpName + " " + command.ArgsUsage)
}

// Suggest offers the choice that is nearest to what was typed, if any is near.
func Suggest(typed string, choices []string, prefix, otherwise string) string {
	if i, _ := results.Nearest(typed, choices); i >= 0 {
		return "did you mean " + prefix + choices[i] + "?"
	}
	return otherwise
}

// Every flag with a value is text to urfave/cli, so that the program can parse
// it and say what to write. Its help names the value in `BACKQUOTES`.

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
