package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/urfave/cli/v2"
)

// arrange moves a command's flags before its arguments, where urfave/cli wants
// them, and words the mistakes that it would answer with a page of help.
func arrange(app *cli.App, args []string) ([]string, error) {
	if len(args) < 2 || slices.Contains([]string{"-h", "--help", "-v", "--version"}, args[1]) {
		return args, nil
	}
	name, rest := args[1], args[2:]
	if name == "help" {
		if len(rest) == 0 {
			return args, nil
		}
		name, rest = rest[0], []string{"--help"}
	}
	command := app.Command(name)
	if command == nil {
		// Flags may come before the command too.
		if i := slices.IndexFunc(rest, func(arg string) bool { return app.Command(arg) != nil }); i >= 0 && strings.HasPrefix(name, "-") {
			return arrange(app, slices.Concat(args[:1], rest[i:i+1], args[1:i+2], rest[i+1:]))
		}
		var names []string
		for _, command := range app.Commands {
			names = append(names, command.Name)
		}
		return nil, usagef("there is no command %q: %s", name, suggest(name, names, "", `"pigarena --help" lists them`))
	}
	flags, arguments, err := splitFlags(command, rest)
	return slices.Concat([]string{args[0], name}, flags, arguments), err
}

func splitFlags(command *cli.Command, args []string) (flags, arguments []string, err error) {
	arguments = []string{"--"}
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" {
			return flags, append(arguments, args[i+1:]...), nil
		}
		if len(arg) < 2 || arg[0] != '-' {
			arguments = append(arguments, arg)
			continue
		}
		name, value, hasValue := strings.Cut(strings.TrimPrefix(arg[1:], "-"), "=")
		if name == "h" || name == "help" {
			return []string{"--help"}, nil, nil
		}
		flag := findFlag(command.Flags, name)
		_, isSwitch := flag.(*cli.BoolFlag)
		switch {
		case flag == nil:
			return nil, nil, usagef("%s has no flag %q: %s", command.Name, arg,
				suggest(name, flagNames(command.Flags), "--", fmt.Sprintf(`"pigarena %s --help" lists them`, command.Name)))
		case isSwitch && hasValue && value != "true" && value != "false":
			return nil, nil, usagef("--%s is a switch, and cannot be %q: give it alone, or as --%[1]s=false", name, value)
		case isSwitch || hasValue:
			flags = append(flags, arg)
		case i+1 == len(args) || (strings.HasPrefix(args[i+1], "--") && findFlag(command.Flags, args[i+1][2:]) != nil):
			return nil, nil, usagef(`--%s needs a value: see "pigarena %s --help"`, name, command.Name)
		default:
			i++
			flags = append(flags, "--"+name+"="+args[i])
		}
	}
	return flags, arguments, nil
}

func findFlag(flags []cli.Flag, name string) cli.Flag {
	if i := slices.Index(flagNames(flags), name); i >= 0 {
		return flags[i]
	}
	return nil
}

func flagNames(flags []cli.Flag) []string {
	names := make([]string, len(flags))
	for i, flag := range flags {
		names[i] = flag.Names()[0]
	}
	return names
}

// suggest offers the choice that is nearest to what was typed, if any is near.
func suggest(typed string, choices []string, prefix, otherwise string) string {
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

// arguments returns a command's arguments, which must be as many as the names.
func arguments(c *cli.Context, names ...string) ([]string, error) {
	switch args := c.Args().Slice(); {
	case len(args) < len(names):
		return nil, usagef("%s lacks %s: write %s", c.Command.Name, names[len(args)], c.Command.UsageText)
	case len(args) > len(names):
		return nil, usagef("%s does not expect %q: write %s", c.Command.Name, args[len(names)], c.Command.UsageText)
	default:
		return args, nil
	}
}
