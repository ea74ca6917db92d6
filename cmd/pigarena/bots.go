package main

// The commands for the bots that come with the arena: the house's, and the starters.

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/bots/starters"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// houseCommands list and run the house bots.
func houseCommands() []*cli.Command {
	return []*cli.Command{{
		Name:  "bots",
		Usage: "list the house bots",
		Description: `A house bot's name can stand wherever a command takes a BOT.

Examples:
  pigarena bots
  pigarena run hold:20 rolls:4 keep-pace`,
		Flags:  []cli.Flag{formatFlag(results.Table, results.JSON)},
		Action: action(listHouseBots),
	}, {
		Name: "bot", ArgsUsage: "SPEC",
		Usage: "run a house bot as a process that speaks protocol 1",
		Description: `SPEC is a name that "pigarena bots" lists.

Examples:
  # answer the messages in a file
  pigarena bot hold:20 < messages.jsonl
  pigarena run "cmd:pigarena bot hold:20 --mode sequential" keep-pace`,
		Flags: []cli.Flag{cmdline.Choice(general, "mode", "promise this `MODE`", "the bot's own",
			protocol.Sequential, protocol.Interleaved, protocol.Pure)},
		Action: action(serveHouseBot),
	}}
}

func listHouseBots(o *options) error {
	rows := [][]string{{"Name", "Mode", "Strategy"}}
	for _, bot := range bots.HouseBots() {
		rows = append(rows, []string{bot.Name, string(bot.Mode), bot.Strategy})
	}
	return printAs(o, bots.HouseBots(), terminal.Columns(rows, "lll", o.out.Width()))
}

func serveHouseBot(o *options) error {
	bot, err := bots.House(o.Args().First())
	if err != nil {
		return cmdline.Usage(err)
	}
	choose(o, "mode", &bot.Mode)
	return protocol.Serve(os.Stdin, o.out, bot)
}

var languages = starters.Languages()

func newCommand() *cli.Command {
	return &cli.Command{
		Name: "new", ArgsUsage: "FILE|LANGUAGE [DIR]",
		Usage: "write a bot to start from",
		Description: `A FILE gets a bot that is one function. Its name picks the language: end it in
.py, .js, .java, .c, .cpp or .go.

LANGUAGE DIR writes a longer bot into a folder, which speaks the protocol itself.
It comes in ` + english.WordSeries(languages, "or") + `.

Examples:
  pigarena new mybot.py
  pigarena check mybot.py
  # with a loop of its own
  pigarena new python mybot`,
		Action: action(func(o *options) error {
			if o.NArg() == 1 {
				return writeFunction(o, o.Args().First())
			}
			return writeStarter(o, o.Args().Get(0), o.Args().Get(1))
		}),
	}
}

func writeFunction(o *options, path string) error {
	source, err := starters.Function(path)
	if starter, unknown := starters.For(path); unknown == nil {
		return cmdline.Usagef("new needs the argument DIR after a language: write %s, or pigarena new mybot%s",
			terminal.ShellLine("pigarena", "new", path, "mybot"), filepath.Ext(starter.File))
	} else if err != nil {
		return cmdline.Usage(err)
	}
	if err := makeFolder(filepath.Dir(path), "the bot"); err != nil {
		return err
	}
	if err := createFile(path, source, 0o644, "is never overwritten: choose another name"); err != nil {
		return err
	}
	return printNextStep(o, path, path)
}

func writeStarter(o *options, language, dir string) error {
	starter, err := starters.For(language)
	if err != nil {
		if _, wrong := starters.For(dir); wrong == nil {
			err = errors.New("the language comes first: write " + terminal.ShellLine("pigarena", "new", dir, language))
		}
		return cmdline.Usage(err)
	}
	if err := makeFolder(dir, "the bot"); err != nil {
		return err
	}
	path := filepath.Join(dir, starter.File)
	if err := createFile(path, starter.Source, 0o644, "is never overwritten: choose another folder"); err != nil {
		return err
	}
	return printNextStep(o, path, dir)
}

func printNextStep(o *options, file, bot string) error {
	if isHouseBot(bot) || strings.HasPrefix(bot, "-") { // which check would not take for a path
		bot = "./" + bot
	}
	return o.out.Print("Wrote "+file+". Edit its function choose(), then try it with:",
		"  "+terminal.ShellLine("pigarena", "check", bot))
}
