package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/text/unicode/norm"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/present"
	"github.com/pigarena/pigarena/results"
)

func replayCommand() *cli.Command {
	return &cli.Command{
		Name:      "replay",
		Usage:     "show a recorded game roll by roll, or list a bot's forfeits",
		ArgsUsage: "FILE [--bots A,B --game N | --forfeits NAME]",
		Description: `It runs no bot. With two players, games 1 and 2 are one deal with the seats
swapped, and so on.

Examples:
  pigarena replay final.db --bots ada,keep-pace --game 7
  pigarena replay final.db --forfeits ada`,
		Flags: []cli.Flag{
			cmdline.List(general, "bots", "the `NAMES` at the table, between commas"),
			cmdline.Text(general, "game", "the table's game `N`, counting from 1", "1"),
			cmdline.Text(general, "forfeits", "list the games that the bot `NAME` forfeited, with their causes", ""),
			formatFlag(results.Table, results.JSON),
		},
		Action: action(replay),
	}
}

func replay(o *options) error {
	format, number := o.format(), 1
	parse(o, "game", &number, positive)
	if o.IsSet("forfeits") && (o.IsSet("bots") || o.IsSet("game")) {
		o.fail(errors.New("--forfeits lists games, and --bots and --game show one: give one or the other"))
	}
	r, err := o.record()
	if err != nil {
		return err
	}
	defer r.Close()
	replayer, err := r.Replayer()
	if err != nil {
		return cmdline.Usage(err)
	}
	if o.IsSet("forfeits") {
		bot := norm.NFC.String(o.String("forfeits"))
		if entry := r.Facts.Entry(bot); entry == nil {
			return unknownBot(r, bot)
		} else if entry.Excluded != "" {
			return cmdline.Usagef("%s played no games, as it was excluded before play: it %s", bot, entry.Notice().Message)
		}
		forfeits, err := replayer.Forfeits(bot)
		if err != nil {
			return cmdline.Usage(err)
		}
		return present.Forfeits(o.out, format, bot, forfeits)
	}
	table, err := splitNames(r, o.StringSlice("bots"))
	if err != nil {
		return err
	}
	game, err := replayer.Game(o.ctx, table, number)
	if err != nil {
		return cmdline.Usage(err)
	}
	return present.Game(o.out, format, r.Board.Rules, game)
}

func unknownBot(r *contest.Record, name string) error {
	hint := cmdline.Suggest(name, r.Facts.Playing(), "", "its bots are "+contest.ListNames(r.Facts.Playing()))
	if r.Anonymous() {
		return cmdline.Usagef(`the record has no bot %q: it is anonymous, so give the pseudonym, `+
			`which is on the student's feedback page and in the CSV of "pigarena grades"; %s`, name, hint)
	}
	return cmdline.Usagef("the record has no bot %q: %s", name, hint)
}

// splitNames finds a way to read the lists as one table, as a name may hold a comma.
func splitNames(r *contest.Record, lists []string) ([]string, error) {
	seats := r.Facts.Settings.Rules.Players
	if playing := r.Facts.Playing(); len(lists) == 0 {
		if len(playing) == seats {
			return playing, nil
		}
		return nil, cmdline.Usagef("replay needs the table's bots, as in --bots A,B; the record has %s",
			contest.ListNames(playing))
	}
	parts := strings.Split(norm.NFC.String(strings.Join(lists, ",")), ",")
	var split func(parts []string, count int) ([]string, bool)
	split = func(parts []string, count int) ([]string, bool) {
		for length := min(len(parts), arena.MaxName); length > 0 && count > 0; length-- {
			name := strings.Join(parts[:length], ",")
			if r.Facts.Entry(name) == nil {
				name = strings.TrimSpace(name)
			}
			if r.Facts.Entry(name) == nil {
				continue
			}
			if rest, ok := split(parts[length:], count-1); ok {
				return append(rest, name), true
			}
		}
		return nil, len(parts) == 0 && count == 0
	}
	if names, ok := split(parts, seats); ok {
		slices.Reverse(names)
		return names, nil
	}
	for i := range parts {
		if parts[i] = strings.TrimSpace(parts[i]); r.Facts.Entry(parts[i]) == nil {
			return nil, unknownBot(r, parts[i])
		}
	}
	return parts, nil // the replayer says what is wrong with them
}
