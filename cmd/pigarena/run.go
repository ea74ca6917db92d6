package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

const defaultRecordDir = "runs"

// houseField plays, as real processes, when no bot is named. It can fill the largest table.
var houseField = []string{"keep-pace", "score-base", "four-turns", "hold:20", "rolls:3", "random"}

func runFlags() []cli.Flag {
	return append(append(playFlags(), hubFlags()...),
		cmdline.List(general, "field", "enter each file and folder in `DIR` as a bot"),
		cmdline.Text(general, "games", "`N` games at each table, rounded up to whole seat rotations", "2000"),
		cmdline.Text(general, "tables", "play a balanced sample of `N` tables", "all; with 3 or more players, about 1000 at most"),
		cmdline.Choice(general, "scoring", "`HOW` to score", results.Wins, results.Wins, results.Adjusted, results.Exact),
		cmdline.Text(general, "out", "record the tournament in a new `FILE`", "a new file under runs/"),
		cmdline.Switch(general, "no-record", "keep no record"),
		cmdline.Text(general, "reuse", "take the seed and all unchanged matches from the record `FILE`", ""),
		cmdline.Switch(general, "anonymous", "enter the bots under stable pseudonyms, so that the record names nobody"),
		keyFlag(), hideSeedFlag(), formatFlag(leaderboardFormats...),
	)
}

func runCommand(out *terminal.Console) *cli.Command {
	return &cli.Command{
		Name:      "run",
		Usage:     "play a round robin and print the leaderboard",
		ArgsUsage: "[[NAME=]BOT...] [--field DIR]",
		Description: `A BOT is a house bot ("pigarena bots" lists them); a .py, .js, .java, .c, .cpp
or .go file, an executable or a folder; or "cmd:COMMAND LINE".

Adjusted scoring subtracts the luck of each roll. Exact scoring computes the
results between pure bots.

Examples:
  # six house bots
  pigarena run
  # a leaderboard with no luck in it
  pigarena run mine.py hold:20 keep-pace --scoring exact
  # each file and folder in class is a bot
  pigarena run --field class --games 10000 --out final.db`,
		Flags:  runFlags(),
		Action: cmdline.Interruptible(action(out, run)),
	}
}

func run(o *options, out *terminal.Console) error {
	settings, format, path := o.settings(), o.format(), o.recordPath()
	parse(o, "games", &settings.Games, positive)
	parse(o, "tables", &settings.Tables, positive)
	choose(o, "scoring", &settings.Scoring)
	specs := slices.Concat(o.specs(o.Args().Slice()...), o.specsIn(o.configDir, o.bots), o.fieldSpecs())
	reuse := o.path("reuse")
	botOptions := o.botOptions(path, reuse)
	if len(specs) == 0 {
		self, err := os.Executable()
		o.fail(err)
		specs, botOptions.HouseCommand = o.specs(houseField...), []string{self, "bot"}
	}
	header := store.Header{Program: cmdline.Version(), Created: time.Now(), Rerun: o.rerunCommand(), HideSeed: o.Bool("hide-seed"), AllowRead: botOptions.AllowRead, Secrets: botOptions.Secrets}
	if o.err != nil {
		return o.err
	}
	var earlier *record
	if reuse != "" {
		var err error
		if earlier, err = openRecord(reuse); err != nil {
			return err
		}
		defer earlier.close()
		if !o.hasSeed() {
			settings.Seed = earlier.facts.Settings.Seed
			header.HideSeed = o.reveal(earlier.Header()).HideSeed
		}
	}
	remote := o.useHub(out, &botOptions)
	s, err := openField(o, out, settings, specs, botOptions)
	if err != nil {
		return err
	}
	defer s.close()
	if header.HideSeed && o.Bool("no-record") && !o.hasSeed() && earlier == nil {
		out.Warn("the seed is random, hidden and not recorded, so this run can never be repeated")
	}
	if o.hasSeed() && guessable(settings.Seed) {
		out.Warn(`this seed is short enough for a bot to guess, and so to foresee the dice; for a contest, get one from "pigarena seed"`)
	}
	if o.Bool("anonymous") {
		key, err := s.anonymise(o, out, &header)
		if err != nil {
			return err
		}
		defer s.censor(out, key, o.keyPath())()
	}
	entries := make([]results.Entry, len(s.Entrants))
	for i, entrant := range s.Entrants {
		entries[i] = results.Entry{Name: entrant.Name, Source: entrant.Source}
	}
	if earlier != nil {
		s.Earlier = earlier
		announceReuse(out, reuse, earlier.facts, settings, entries)
	}
	var writer *store.Writer
	if header.Settings = settings; !o.Bool("no-record") {
		if writer, path, err = createRecord(path, header, entries); err != nil {
			return err
		}
	}
	board, err := s.play(o.Context.Context, out, remote, writer, path)
	if writer != nil && neverBegan(err) {
		_ = os.Remove(path) // it holds no game, and would block the next try
	}
	if err != nil {
		return err
	}
	if err := present(out, board, format, header); err != nil || (!o.IsSet("field") && !o.Bool("anonymous")) {
		return err
	}
	return tellLikenesses(o.Context.Context, out, s.contestants(earlier == nil && remote == nil), s.Workers)
}

// recordPath returns "" for the default.
func (o *options) recordPath() string {
	path := o.path("out")
	if path == "" {
		return ""
	}
	if o.Bool("no-record") {
		o.fail(errors.New("--out and --no-record are both given: keep one"))
	}
	if _, err := os.Lstat(path); err == nil {
		o.fail(fmt.Errorf(`%s already exists, and is never overwritten: choose another --out, or finish it with "pigarena resume"`, path))
	}
	return path
}

func createRecord(path string, header store.Header, entries []results.Entry) (*store.Writer, string, error) {
	if err := os.MkdirAll(filepath.Dir(cmp.Or(path, defaultRecordDir+"/")), 0o750); err != nil {
		return nil, "", cmdline.Usagef("cannot make a folder for the record: %w; choose another with --out, or give --no-record", err)
	}
	for n := 1; ; n++ {
		name := cmp.Or(path, filepath.Join(defaultRecordDir, fmt.Sprintf("%s-%d.db", header.Created.Format("2006-01-02-150405"), n)))
		writer, err := store.Create(name, header, entries)
		switch taken := errors.Is(err, fs.ErrExist) || errors.Is(err, store.ErrBusy); {
		case taken && path == "" && n < 1000:
		case taken, errors.Is(err, fs.ErrPermission):
			return nil, "", cmdline.Usagef("%w: choose another --out", err)
		default:
			return writer, name, err
		}
	}
}

// announceReuse says what reusing means here. It marks the late entries now, and does not leave that to
// admission, as a run that is interrupted before then is resumed without the earlier record.
func announceReuse(out *terminal.Console, path string, earlier *results.Record, settings results.Settings, entries []results.Entry) {
	if conflict := earlier.Settings.Conflict(settings); conflict != "" {
		out.Warn(fmt.Sprintf("no match is taken from %s, as this run differs from it in %s", path, conflict))
	}
	var late []string
	for i, entry := range entries {
		if entries[i].Late = earlier.IsLate(settings.Seed, entry.Name, entry.Source); entries[i].Late {
			late = append(late, entry.Name)
		}
	}
	if len(late) > 0 {
		out.Warn(fmt.Sprintf("%s came after this seed was first used. That is fair only if the seed has stayed secret, "+
			"since a bot that knows it can foresee every roll; --hide-seed keeps it out of what you publish", listNames(late)))
	}
}
