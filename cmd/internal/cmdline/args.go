package cmdline

// Reading a command line first lets flags stand anywhere, and words the
// mistakes that urfave/cli would answer with a page of help.

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"
)

// Every command has these flags.
const (
	helpFlag    = "help"
	versionFlag = "version"
)

var shortFlags = map[string]string{"h": helpFlag, "v": versionFlag}

// A call is a command line, sorted out.
type call struct {
	command          *cli.Command
	flags, arguments []string
	// asks is helpFlag or versionFlag, if the command is not to run.
	asks string
	// lacking is the last flag, if no value followed it.
	lacking cli.Flag
}

func (c call) words() []string {
	return slices.Concat(strings.Fields(c.command.HelpName), c.flags, []string{"--"}, c.arguments)
}

// root returns the program itself as a command.
func (p *Program) root() *cli.Command {
	return &cli.Command{Name: p.Name, HelpName: p.Name, Usage: p.Usage, ArgsUsage: p.ArgsUsage, Description: p.Description, Flags: p.Flags, Subcommands: p.Commands}
}

func isFlag(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

// findCommand returns the command that the words name, or else the root, and the other words.
func (p *Program) findCommand(args []string) (*cli.Command, []string) {
	i := slices.IndexFunc(args, func(arg string) bool { return p.Command(arg) != nil })
	// Flags may come before the command too, unless they can be the program's own.
	if i == 0 || (i > 0 && isFlag(args[0]) && len(p.Flags) == 0) {
		return p.Command(args[i]), slices.Concat(args[:i], args[i+1:])
	}
	return p.root(), args
}

func (p *Program) read(args []string) (call, error) {
	if len(args) > 0 && (args[0] == helpFlag || args[0] == versionFlag) { // as in "help run"
		args = append(slices.Clone(args[1:]), "--"+args[0])
	}
	command, args := p.findCommand(args)
	if needsCommand := command.Name == p.Name && p.Action == nil; needsCommand && len(args) == 0 {
		args = []string{"--" + helpFlag}
	} else if needsCommand && !isFlag(args[0]) {
		var names []string
		for _, command := range p.Commands {
			names = append(names, command.Name)
		}
		return call{}, Usagef("there is no command %q: %s", args[0], Suggest(args[0], names, "", fmt.Sprintf(`"%s --help" lists them`, p.Name)))
	}
	c, err := sortWords(command, args)
	if err != nil || c.asks != "" {
		return c, err
	}
	return c, c.countArguments(p.kinds)
}

// sortWords goes on past a mistake, as completion needs, and returns the first.
func sortWords(command *cli.Command, args []string) (c call, err error) {
	c.command = command
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" {
			c.arguments = append(c.arguments, args[i+1:]...)
			break
		}
		if !isFlag(arg) {
			c.arguments = append(c.arguments, arg)
			continue
		}
		name, value, hasValue := strings.Cut(strings.TrimPrefix(arg[1:], "-"), "=")
		if name := cmp.Or(shortFlags[name], name); name == helpFlag || name == versionFlag {
			c.asks = name
			break
		}
		flag := FindFlag(command.Flags, name)
		_, isSwitch := flag.(*cli.BoolFlag)
		switch {
		case flag == nil:
			err = cmp.Or(err, Usagef("%s has no flag %q: %s", command.Name, arg, suggestFlag(command, name)))
		case isSwitch && hasValue && value != "true" && value != "false":
			err = cmp.Or(err, Usagef("--%s is a switch, and cannot be %q: give it alone, or as --%[1]s=false", name, value))
		case isSwitch || hasValue:
			c.flags = append(c.flags, arg)
		case i+1 == len(args) || (strings.HasPrefix(args[i+1], "--") && FindFlag(command.Flags, args[i+1][2:]) != nil):
			if err = cmp.Or(err, Usagef(`--%s needs a value: see "%s --help"`, name, command.HelpName)); i+1 == len(args) {
				c.lacking = flag
			}
		default:
			i++
			c.flags = append(c.flags, "--"+name+"="+args[i])
		}
	}
	return c, err
}

// A parameter is an argument as ArgsUsage states it.
type parameter struct {
	placeholder        string
	optional, repeated bool
}

var lastCapitals = regexp.MustCompile(`([A-Z]+)[].]*$`)

func parameters(command *cli.Command) (list []parameter) {
	for word := range strings.FieldsSeq(command.ArgsUsage) {
		if isFlag(strings.TrimLeft(word, "[")) {
			break
		}
		list = append(list, parameter{lastCapitals.FindStringSubmatch(word)[1], word[0] == '[', strings.Contains(word, "...")})
	}
	return list
}

// parameterAt returns what the command's argument number i, from 0, stands for.
func parameterAt(command *cli.Command, i int) (_ parameter, exists bool) {
	list := parameters(command)
	if last := len(list) - 1; i <= last || (last >= 0 && list[last].repeated) {
		return list[min(i, last)], true
	}
	return parameter{}, false
}

func (c call) countArguments(kinds map[string]Kind) error {
	if next, exists := parameterAt(c.command, len(c.arguments)); exists && !next.optional {
		return Usagef("%s needs the argument %s: write %s%s", c.command.Name, next.placeholder, synopsis(c.command), firstChoices(c.command, kinds))
	}
	for i, argument := range c.arguments {
		if _, exists := parameterAt(c.command, i); !exists {
			return Usagef("%s does not expect %q: write %s", c.command.Name, argument, synopsis(c.command))
		}
	}
	return nil
}

// firstChoices lists what a command's first argument can be, if that is one of a few bare words.
func firstChoices(command *cli.Command, kinds map[string]Kind) string {
	list := parameters(command)
	kind := kinds[list[0].placeholder]
	if kind.Paths != "" || len(kind.Words) == 0 || kind.Words[0].Meaning != "" {
		return ""
	}
	var words []string
	for _, word := range kind.Words {
		words = append(words, word.Text)
	}
	verb := "is"
	if len(list) > 1 {
		verb = "comes first and is"
	}
	return fmt.Sprintf(", where %s %s %s", list[0].placeholder, verb, english.WordSeries(words, "or"))
}

// suggestFlag also knows a flag by the end of its name, or by one of its choices.
func suggestFlag(command *cli.Command, typed string) string {
	otherwise := fmt.Sprintf(`"%s --help" lists them`, command.HelpName)
	for _, flag := range slices.Backward(command.Flags) { // so that the first has the last word
		if name := flag.Names()[0]; slices.Contains(Choices(flag), typed) {
			return fmt.Sprintf("did you mean --%s %s?", name, typed)
		} else if strings.HasSuffix(name, "-"+typed) && !strings.HasPrefix(name, "no-") {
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
	typed = strings.ToLower(typed[:min(len(typed), 100)])
	best, distance := "", min(3, len(typed)/2+2)
	for _, choice := range choices {
		if d := levenshtein.ComputeDistance(typed, strings.ToLower(choice)); d < distance {
			best, distance = choice, d
		}
	}
	if best == "" {
		return otherwise
	}
	return "did you mean " + prefix + best + "?"
}
