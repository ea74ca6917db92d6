// Command pigarena runs tournaments between bots that play the dice game Pig.
package main

import (
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/rulebook"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
)

func main() { os.Exit(newProgram(terminal.New(os.Stdout, os.Stderr)).Execute(os.Args[1:])) }

func newProgram(out *terminal.Console) *cmdline.Program {
	return cmdline.New(&cli.App{
		Writer: out,
		Name:   "pigarena", ArgsUsage: "COMMAND [ARGUMENT...]",
		Usage: "tournaments for bots that play the dice game Pig",
		Description: `Flags may come before or after the arguments.

Examples:
  # watch six house bots play
  pigarena run
  # write a bot, and enter it
  pigarena new mybot.py
  pigarena run mybot.py hold:20 keep-pace
  # host a contest for a class
  pigarena host cs101
  # explain a command
  pigarena run --help`,
		Commands: commands(),
	}, out, placeholders())
}

func commands() []*cli.Command {
	return slices.Concat([]*cli.Command{runCommand()}, recordCommands(),
		[]*cli.Command{seedCommand(), newCommand(), checkCommand()}, hostCommands(), classCommands(),
		handoutCommands(), pageCommands(), []*cli.Command{playCommand(), rulesCommand()}, strategyCommands(),
		workbenchCommands(), []*cli.Command{workerCommand()}, houseCommands())
}

// placeholders says what Tab offers for the words in capitals in the help.
func placeholders() map[string]cmdline.Kind {
	var house []cmdline.Word
	for _, bot := range bots.HouseBots() {
		house = append(house, cmdline.Word{Text: strings.TrimSuffix(bot.Name, "N"), Meaning: bot.Strategy})
	}
	var examples []cmdline.Word
	for _, example := range rulebook.Examples() {
		examples = append(examples, cmdline.Word{Text: example.Name, Meaning: example.Rules.House.Name()})
	}
	bot, file := cmdline.Kind{Words: house, Paths: cmdline.Files, Named: true}, cmdline.Kind{Paths: cmdline.Files}
	return map[string]cmdline.Kind{
		"BOT": bot, "NEW": bot, "OLD": bot, "SPEC": {Words: house},
		"LANGUAGE": cmdline.OneOf(languages...), "RULES": {Words: examples, Paths: cmdline.Files},
		"ARCHIVE": file, "CSV": file,
	}
}

// action gives a command its options, once its config, its format and its other choices are known to be sound.
func action(do func(*options) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		o := newOptions(c)
		if o.err != nil {
			return o.err
		}
		err := do(o)
		o.out.EndProgress()
		for _, cleanup := range o.cleanups {
			cleanup()
		}
		return o.advise(err)
	}
}

// botAction is for a command that runs bots. No process of theirs outlives it, even after a signal.
func botAction(do func(*options) error) cli.ActionFunc {
	return cmdline.Interruptible(func(c *cli.Context) error {
		defer bots.AdoptOrphans()()
		return action(do)(c)
	})
}
