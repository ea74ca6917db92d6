package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/arena/cluster"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/present"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/results"
)

// houseField plays, as real processes, when no bot is named. It can fill the largest table.
var houseField = []string{"keep-pace", "score-base", "four-turns", "hold:20", "rolls:3", "random"}

func runCommand() *cli.Command {
	return &cli.Command{
		Name: "run", ArgsUsage: "[[NAME=]BOT...] [--field DIR] [--against BOT]",
		Usage: "play a round robin and print the leaderboard",
		Description: `A BOT is a house bot ("pigarena bots" lists them); a .py, .js, .java, .c, .cpp
or .go file, an executable or a folder; or "cmd:COMMAND LINE". A range such as
hold:15..30 enters a house bot for each number.

Adjusted scoring subtracts the luck of each roll. Exact scoring computes the
results between bots that remember nothing.

Examples:
  # six house bots
  pigarena run
  # a leaderboard with no luck in it
  pigarena run mine.py hold:20 keep-pace --scoring exact
  # each file and folder in class is a bot
  pigarena run --field class --games 10000 --out final.db
  # a gauntlet: which of these does best against optimal?
  pigarena run hold:15..30 --against optimal --scoring exact`,
		Flags: append(append(playFlags(), hubFlags()...),
			cmdline.List(general, "field", "enter each file and folder in `DIR` as a bot"),
			cmdline.List(general, "against", "play a gauntlet, in which the bots meet only each such `BOT`"),
			cmdline.Text(general, "games", "`N` games at each table, rounded up to whole seat rotations", "2000"),
			cmdline.Text(general, "tables", "play a balanced sample of `N` tables",
				"all; with 3 or more players, about 1000 at most"),
			cmdline.Choice(general, "scoring", "`HOW` to score", results.Wins,
				results.Wins, results.Adjusted, results.Exact),
			cmdline.Choice(general, "rank-by", "`WHAT` orders the leaderboard: the rating, or the opponents beaten",
				results.ByElo, results.ByElo, results.ByBeats),
			cmdline.Text(limitGroup, "time-budget", "`TIME` that each bot may use in the whole tournament", "no limit"),
			cmdline.Text(general, "out", "record the tournament in a new `FILE`", "a new file under runs/"),
			cmdline.Switch(general, "no-record", "keep no record"),
			cmdline.Text(general, "reuse", "take the seed and all unchanged matches from the record `FILE`", ""),
			cmdline.Switch(general, "anonymous",
				"enter the bots under stable pseudonyms, so that the record names nobody"),
			cmdline.Switch(general, "keep-playable", "if a resubmission cannot play, enter the last one that can"),
			deadlineFlag(), onTimeFlag("enter each student's last version that was on time, or none"),
			keyFlag(), hideSeedFlag(), formatFlag(leaderboardFormats...)),
		Action: botAction(run),
	}
}

// runGarbage is recordGarbage for a run that may hold much: a bot's policy takes 0.2 MB, and an exact run has some
// 10 MB of turns for each random bot. It would cost a small run 2% of its speed.
const runGarbage, manyBots = 50, 300

func run(o *options) error {
	config := o.runConfig()
	if o.err != nil {
		return o.err
	}
	if config.Settings.Scoring == results.Exact || len(config.Fields) > 0 || len(config.Bots) > manyBots {
		debug.SetGCPercent(runGarbage)
	}
	result, err := contest.Run(o.ctx, config)
	if err != nil {
		return err
	}
	if result.Path != "" {
		o.out.Say("Recorded in %s", result.Path)
	}
	err = present.Leaderboard(o.out, result.Board, o.format, result.Header)
	if err != nil || (len(config.Fields) == 0 && !config.Anonymous) {
		return err
	}
	present.Problems(o.out, result.Problems)
	return present.Likenesses(o.ctx, o.out, result.Contestants, config.Workers)
}

// runSettings adds those of a round robin.
func (o *options) runSettings() results.Settings {
	s := o.settings()
	parse(o, "games", &s.Games, positive)
	parse(o, "tables", &s.Tables, positive)
	choose(o, "rank-by", &s.RankBy)
	parse(o, "time-budget", &s.Limits.Budget, duration)
	if o.IsSet("time-budget") && s.Limits.Budget == 0 {
		o.fail(errors.New("time-budget must be above 0: leave it out for no limit"))
	}
	o.fail(s.Validate())
	return s
}

func (o *options) runConfig() contest.Config {
	c := contest.Config{Settings: o.runSettings(), Setup: o.setup(o.expand(o.Args().Slice())...),
		Out: o.path("out"), NoRecord: o.Bool("no-record"), Reuse: o.path("reuse"), Anonymous: o.Bool("anonymous"),
		Program: cmdline.Version(), Rerun: o.rerunCommand(), Edition: o.edition()}
	c.Versions = contest.Versions{Deadline: o.deadline(), OnTimeOnly: o.Bool("on-time-only"),
		KeepPlayable: o.Bool("keep-playable")}
	if c.Out != "" && c.NoRecord {
		o.fail(errors.New("--out and --no-record are both given: keep one"))
	}
	if !o.IsSet("seed") && !o.IsSet("seed-file") {
		c.Settings.Seed = ""
	}
	if o.IsSet("hide-seed") {
		c.HideSeed = new(o.Bool("hide-seed"))
	}
	c.Bots, c.Hub = append(c.Bots, o.specs(o.configDir, o.expand(o.bots))...), o.hub(cluster.OrganiserUser)
	if o.wasTyped("against") { // a config's is for the coach, and leaves a round robin as it is
		c.Against = o.opponents(c.Settings.Rules)
	}
	if len(c.Bots)+len(c.Fields) == 0 {
		self, err := os.Executable()
		o.fail(err)
		c.Bots, c.HouseCommand = o.specs("", houseField), []string{self, "bot"}
	}
	return c
}

// incidental flags change no result, or would get in the way of a rerun.
var incidental = []string{"seed", "seed-file", "hide-seed", "out", "no-record", "reuse", "format",
	"workers", "logs", "key", "hub", "hub-file", "hub-creds", "hub-ca"}

// rerunCommand returns this command line without the incidental flags.
func (o *options) rerunCommand() string {
	words := []string{"pigarena", "run"}
	// An anonymous record must not repeat a name or a path.
	discreet := func(name, value string) string {
		telling := name == "bot" || name == "against" || name == "config" || slices.Contains(pathKeys, name)
		if o.Bool("anonymous") && telling && !isHouseBot(value) && !isExample(name, value) {
			return strings.ToUpper(name)
		}
		return value
	}
	for _, arg := range o.Args().Slice() {
		arg = discreet("bot", arg)
		// Neither change touches the bot's name, and both keep it from being read as a flag.
		if _, notFile := os.Stat(arg); strings.HasPrefix(arg, "-") && strings.Contains(arg, "=") && notFile != nil {
			arg = " " + arg
		} else if strings.HasPrefix(arg, "-") {
			arg = "./" + arg
		}
		words = append(words, arg)
	}
	for _, name := range o.typed {
		if slices.Contains(incidental, name) {
			continue
		}
		switch cmdline.FindFlag(o.Command.Flags, name).(type) {
		case *cli.BoolFlag:
			words = append(words, strings.TrimSuffix(fmt.Sprintf("--%s=%t", name, o.Bool(name)), "=true"))
		case *cli.StringSliceFlag:
			for _, value := range o.StringSlice(name) {
				words = append(words, "--"+name, discreet(name, value))
			}
		default:
			words = append(words, "--"+name, discreet(name, o.String(name)))
		}
	}
	if o.IsSet("out") && !o.wasTyped("out") {
		words = append(words, "--no-record") // the config's file exists by then
	}
	return terminal.ShellLine(words...)
}
