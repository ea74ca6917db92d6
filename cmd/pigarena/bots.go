package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

func botsCommand(out *terminal.Console) *cli.Command {
	return &cli.Command{
		Name:  "bots",
		Usage: "list the house bots",
		Description: `A house bot's name can stand wherever a command takes a BOT.

Examples:
  pigarena bots
  pigarena run hold:20 rolls:4 keep-pace`,
		Flags:  []cli.Flag{formatFlag(results.Table, results.JSON)},
		Action: action(out, listHouseBots),
	}
}

func listHouseBots(o *options, out *terminal.Console) error {
	if format := o.format(); o.err != nil {
		return o.err
	} else if format == results.JSON {
		return results.WriteJSON(out, bots.HouseBots())
	}
	rows := [][]string{{"Name", "Mode", "Strategy"}}
	for _, bot := range bots.HouseBots() {
		rows = append(rows, []string{bot.Name, string(bot.Mode), bot.Strategy})
	}
	return out.Print(terminal.Columns(rows, "lll", out.Width())...)
}

func botCommand(out *terminal.Console) *cli.Command {
	return &cli.Command{
		Name:      "bot",
		Usage:     "run a house bot as a process that speaks protocol 1",
		ArgsUsage: "SPEC",
		Description: `SPEC is a name that "pigarena bots" lists.

Examples:
  # answer the messages in a file
  pigarena bot hold:20 < messages.jsonl
  pigarena run "cmd:pigarena bot hold:20 --mode sequential" keep-pace`,
		Flags:  []cli.Flag{cmdline.Choice(general, "mode", "promise this `MODE`", "the bot's own", protocol.Sequential, protocol.Interleaved, protocol.Pure)},
		Action: action(out, serveHouseBot),
	}
}

func serveHouseBot(o *options, out *terminal.Console) error {
	bot, err := bots.House(o.Args().First())
	o.fail(err)
	if choose(o, "mode", &bot.Mode); o.err != nil {
		return o.err
	}
	return protocol.Serve(os.Stdin, out, bot)
}
