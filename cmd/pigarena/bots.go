package main

import (
	"cmp"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

func botsCommand(out *console) *cli.Command {
	return &cli.Command{
		Name:      "bots",
		Usage:     "list the house bots",
		UsageText: "pigarena bots",
		Flags:     []cli.Flag{formatFlag(results.Table, results.JSON)},
		Action: func(c *cli.Context) error {
			o := newOptions(c)
			format := o.format(results.Table, results.JSON)
			if _, err := arguments(c); err != nil || o.err != nil {
				return cmp.Or(err, o.err)
			}
			if format == results.JSON {
				return results.WriteJSON(out.stdout, bots.HouseBots())
			}
			rows := [][]string{{"Name", "Mode", "Strategy"}}
			for _, bot := range bots.HouseBots() {
				rows = append(rows, []string{bot.Name, string(bot.Mode), bot.Strategy})
			}
			return out.print(alignColumns(rows, "lll")...)
		},
	}
}

func botCommand() *cli.Command {
	return &cli.Command{
		Name:      "bot",
		Usage:     "run a house bot as a process that speaks protocol 1",
		UsageText: "pigarena bot SPEC",
		Description: `Example:
  pigarena run "cmd:pigarena bot hold:20 --mode sequential" keep-pace`,
		Flags: []cli.Flag{textFlag(general, "mode", "promise this `MODE`: sequential, interleaved or pure", "the bot's own")},
		Action: func(c *cli.Context) error {
			args, err := arguments(c, "SPEC")
			if err != nil {
				return err
			}
			o := newOptions(c)
			bot, err := bots.House(args[0])
			o.fail(err)
			if parse(o, "mode", &bot.Mode, oneOf(protocol.Sequential, protocol.Interleaved, protocol.Pure)); o.err != nil {
				return o.err
			}
			return protocol.Serve(os.Stdin, os.Stdout, bot)
		},
	}
}
