package main

import (
	"encoding/hex"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/text/unicode/norm"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/cluster"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/present"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

// recordCommands take up a record.
func recordCommands() []*cli.Command {
	return []*cli.Command{{
		Name: "resume", ArgsUsage: "FILE [[NAME=]BOT...]",
		Usage: "finish an interrupted tournament",
		Description: `It runs the commands in the record, so resume only records that you trust.
Give a BOT or --field only for bots that have moved; their content must be unchanged.

Examples:
  pigarena resume final.db
  # the bots are now in another folder
  pigarena resume final.db --field moved/class`,
		Flags:  append(append(recordedBotFlags(), hubFlags()...), formatFlag(leaderboardFormats...), hideSeedFlag()),
		Action: botAction(resume),
	}, {
		Name: "show", ArgsUsage: "FILE",
		Usage: "print a recorded tournament's leaderboard",
		Description: `It works while the tournament is still running, and runs no bot.

Examples:
  pigarena show final.db
  # for the course's web page, while the seed is still a secret
  pigarena show final.db --format markdown --hide-seed`,
		Flags:  []cli.Flag{formatFlag(leaderboardFormats...), hideSeedFlag()},
		Action: action(show),
	}, {
		Name: "replay", ArgsUsage: "FILE [--bots A,B --game N | --forfeits NAME]",
		Usage: "show a recorded game roll by roll, or list a bot's forfeits",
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
	}, {
		Name: "verify", ArgsUsage: "FILE [[NAME=]BOT...] [--rerun] [--commitment HEX]",
		Usage: "check that a record's results follow from its seed and decisions",
		Description: `Exits with 0 if all is well, 1 if not, 2 if the command or FILE cannot be used,
and 3 if the tournament is unfinished.
It runs no bot unless --rerun is given, which runs the commands in the record.
Give a BOT or --field only for bots that have moved.

Examples:
  pigarena verify final.db
  # is the seed the one that was promised?
  pigarena verify final.db --commitment HEX
  # do the bots still make the recorded decisions?
  pigarena verify final.db --rerun --field class`,
		Flags: append(recordedBotFlags(),
			cmdline.Text(general, "commitment", "check the seed against the `HEX` that was published beforehand", ""),
			cmdline.Switch(general, "rerun", "also play the bots again, and report the first decision that differs"),
			formatFlag(leaderboardFormats...), hideSeedFlag()),
		Action: botAction(verify),
	}}
}

func show(o *options) error {
	r, err := o.record()
	if err != nil {
		return err
	}
	return present.Leaderboard(o.out, r.Board, o.format, o.reveal(r.Header))
}

// recordGarbage is the percentage by which memory may outgrow what is in use, which for 1,000 bots is 400 MB.
const recordGarbage = 30

// record opens the command's FILE until the command ends, unless a flag was wrong.
func (o *options) record() (*contest.Record, error) {
	if o.err != nil {
		return nil, o.err
	}
	debug.SetGCPercent(recordGarbage)
	r, err := contest.OpenRecord(o.Args().First())
	if err == nil {
		o.atExit(r.Close)
		r.Warn(present.Events(o.out))
	}
	return r, err
}

// reveal lets --hide-seed override the record. Without it a hidden seed stays so, as showing it cannot be undone.
func (o *options) reveal(header store.Header) store.Header {
	if o.IsSet("hide-seed") {
		header.HideSeed = o.Bool("hide-seed")
	}
	return header
}

func resume(o *options) error {
	path, setup := o.Args().First(), o.setup(o.Args().Tail()...)
	setup.Hub = o.hub(cluster.OrganiserUser)
	if o.err != nil {
		return o.err
	}
	result, err := contest.Resume(o.ctx, path, setup)
	switch {
	case err != nil:
		return err
	case result.Path == "":
		o.out.Say("%s is already finished.", path)
	default:
		o.out.Say("Recorded in %s", path)
	}
	return present.Leaderboard(o.out, result.Board, o.format, o.reveal(result.Header))
}

func commitmentHex(text string) (string, error) {
	if decoded, err := hex.DecodeString(text); err != nil || len(decoded) != len(results.Hash{}) {
		return "", errors.New(`write the 64 hexadecimal digits that "pigarena seed" printed`)
	}
	return strings.ToLower(text), nil
}

func verify(o *options) error {
	check := contest.Check{Rerun: o.Bool("rerun")}
	parse(o, "commitment", &check.Commitment, commitmentHex)
	second := o.Args().Get(1)
	if _, err := commitmentHex(second); err == nil {
		o.fail(fmt.Errorf("to check the seed against a commitment, write --commitment %s", second))
	} else if o.NArg() > 1 && !o.Bool("rerun") {
		o.fail(fmt.Errorf("verify does not expect %q: it takes one record, and bots only with --rerun", second))
	}
	check.Setup = o.setup(o.Args().Tail()...)
	if o.err != nil {
		return o.err
	}
	debug.SetGCPercent(recordGarbage)
	r, err := contest.Verify(o.ctx, o.Args().First(), check)
	if errors.Is(err, store.ErrDamaged) || errors.As(err, new(*arena.Discrepancy)) {
		return cmdline.Exit{Status: cmdline.Failed, Cause: fmt.Errorf("NOT VERIFIED: %w", err)}
	} else if err != nil {
		return err
	}
	if err := present.Leaderboard(o.out, r.Board, o.format, o.reveal(r.Header)); err != nil {
		return err
	}
	verdict := present.Verdict(r.Board, r.Header.Settings.Seed, check.Commitment != "", check.Rerun)
	if o.format == results.Table {
		err = o.out.Print(slices.Concat(present.HouseRules(r.Board.Rules), []string{""}, verdict)...)
	} else {
		o.out.Say("%s", strings.Join(verdict, " "))
	}
	if err == nil && r.Board.Partial {
		return cmdline.Exit{Status: cmdline.Undecided}
	}
	return err
}

func replay(o *options) error {
	number := 1
	parse(o, "game", &number, positive)
	if o.IsSet("forfeits") && (o.IsSet("bots") || o.IsSet("game")) {
		o.fail(errors.New("--forfeits lists games, and --bots and --game show one: give one or the other"))
	}
	r, err := o.record()
	if err != nil {
		return err
	}
	replayer, err := r.Replayer()
	if err != nil {
		return cmdline.Usage(err)
	}
	if o.IsSet("forfeits") {
		bot := norm.NFC.String(o.String("forfeits"))
		if entry := r.Facts.Entry(bot); entry == nil {
			return unknownBot(r, bot)
		} else if entry.Excluded != "" {
			why := entry.Notice().Message
			return cmdline.Usagef("%s played no games, as it was excluded before play: it %s", bot, why)
		}
		forfeits, err := replayer.Forfeits(bot)
		if err != nil {
			return cmdline.Usage(err)
		}
		return present.Forfeits(o.out, o.format, bot, forfeits)
	}
	table, err := splitNames(r, o.StringSlice("bots"))
	if err != nil {
		return err
	}
	game, err := replayer.Game(o.ctx, table, number)
	if err != nil {
		return cmdline.Usage(err)
	}
	return present.Game(o.out, o.format, r.Board.Rules, game)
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
	seats, playing := r.Board.Rules.Players, r.Facts.Playing()
	if len(lists) == 0 && len(playing) == seats {
		return playing, nil
	} else if len(lists) == 0 {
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
				return append([]string{name}, rest...), true
			}
		}
		return nil, len(parts) == 0 && count == 0
	}
	if names, ok := split(parts, seats); ok {
		return names, nil
	}
	for i := range parts {
		if parts[i] = strings.TrimSpace(parts[i]); r.Facts.Entry(parts[i]) == nil {
			return nil, unknownBot(r, parts[i])
		}
	}
	return parts, nil // the replayer says what is wrong with them
}
