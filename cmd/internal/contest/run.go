package contest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/cmd/internal/measure"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

// A Config is a tournament to run.
type Config struct {
	Setup
	Settings       results.Settings // an empty Seed means that of Reuse, or else a random one
	Edition        results.Edition  // 0 for that of Reuse, if the seed is from there, or else the seed's
	HouseCommand   []string         // as in bots.Options
	Out            string           // the record to make: by default a new file in RecordDir
	NoRecord       bool
	Reuse          string // a record whose unchanged matches are taken over
	Anonymous      bool
	HideSeed       *bool  // nil to hide only a seed that Reuse hid
	Program, Rerun string // as in store.Header
	Versions              // which of the work in the Fields plays
}

// A Result is a finished tournament.
type Result struct {
	Board       *results.Leaderboard
	Header      store.Header
	Path        string        // the record, if one was written
	Contestants []measure.Bot // those that played, are not the house's and can be run here, under their real names
	Problems    []Problem     // in order of student
}

// A Stopped error leaves a record that can be resumed.
type Stopped struct {
	Path string
	error
}

func (s Stopped) Unwrap() error { return s.error }

// Run plays a tournament into its record.
func Run(ctx context.Context, c Config) (_ *Result, err error) {
	if _, err := os.Lstat(c.Out); c.Out != "" && err == nil {
		return nil, Refuse(RecordExists, c.Out, "%s already exists, and is never overwritten", c.Out)
	}
	var earlier *Record
	if c.Reuse != "" {
		if earlier, err = OpenRecord(c.Reuse); err != nil {
			return nil, err
		}
		defer earlier.Close()
	}
	header := c.header(earlier)
	class, specs, err := c.chooseVersions(ctx, header.Settings)
	options, unreadable := c.options(c.Out, c.Reuse)
	if err := cmp.Or(unreadable, err); err != nil {
		return nil, err
	}
	options.HouseCommand, header.AllowRead, header.Secrets = c.HouseCommand, options.AllowRead, options.Secrets
	f, err := c.open(ctx, header.Settings, specs, options)
	if err != nil {
		return nil, err
	}
	c.checkSeed(header)
	hidden := new(disguise)
	if c.Anonymous {
		if hidden, err = c.anonymise(f, &header, earlier); err != nil {
			return nil, err
		}
		defer c.redact(f, hidden)()
	}
	lostBatch, notify := false, f.Notify
	f.Notify = func(notice results.Notice) {
		class.hear(notice)
		if lostBatch = lostBatch || notice.Setting == "max-faults"; notify != nil {
			notify(notice)
		}
	}
	result := &Result{Header: header}
	entries := c.enter(f, earlier)
	var writer *store.Writer
	if !c.NoRecord {
		if writer, result.Path, err = createRecord(c.Out, header, entries); err != nil {
			return nil, err
		}
	}
	if result.Board, err = c.play(ctx, f, writer, result.Path); err != nil {
		if writer != nil && neverBegan(err) {
			_ = os.Remove(result.Path) // it holds no game, and would block the next try
		}
		return nil, err
	}
	c.adviseEdition(result.Board, f.Entries, lostBatch)
	result.Problems = class.problems(f, result.Board, hidden)
	for i, entrant := range f.Entrants {
		entry, cheap := f.Entries[entrant.Name], earlier == nil && c.Hub == nil
		if specs[i].House == "" && !entry.Opponent && entry.Excluded == "" && (cheap || entry.Policy != nil) {
			entry.Name = specs[i].Name
			result.Contestants = append(result.Contestants,
				measure.Bot{Settings: f.Settings, Entry: entry, Live: entrant.Launcher})
		}
	}
	return result, nil
}

// header settles the seed and the edition.
func (c Config) header(earlier *Record) store.Header {
	h := store.Header{Settings: c.Settings, Program: c.Program, Created: time.Now(), Rerun: c.Rerun}
	edition := c.Edition
	if c.Settings.Seed == "" && earlier != nil {
		h.Settings.Seed, h.HideSeed = earlier.Facts.Settings.Seed, earlier.Header.HideSeed
		edition = cmp.Or(edition, earlier.Facts.Settings.Edition)
	}
	h.Settings.Seed = cmp.Or(h.Settings.Seed, NewSeed())
	h.Settings = h.Settings.InEdition(cmp.Or(edition, results.EditionOf(h.Settings.Seed))).InLeastEdition()
	if c.HideSeed != nil {
		h.HideSeed = *c.HideSeed
	}
	return h
}

func (c Config) checkSeed(header store.Header) {
	if chosen := c.Settings.Seed; chosen != "" && guessable(chosen) {
		c.Notify(results.Notice{Kind: GuessableSeed,
			Message: "this seed is short enough for a bot to guess, and so to foresee the dice"})
	} else if chosen == "" && header.HideSeed && c.NoRecord && c.Reuse == "" {
		c.Remark("", "the seed is random, hidden and not recorded, so this run can never be repeated")
	}
}

// enter returns the entries that a record begins with. It marks the late ones now, and does not leave that to
// admission, as a run that is interrupted before then is resumed without the earlier record.
func (c Config) enter(f *Field, earlier *Record) (entries []results.Entry) {
	var late []string
	for _, entrant := range f.Entrants {
		isLate := earlier != nil && earlier.Facts.IsLate(f.Settings.Seed, entrant.Name, entrant.Source)
		entries = append(entries,
			results.Entry{Name: entrant.Name, Source: entrant.Source, Late: isLate, Opponent: entrant.Opponent})
		if isLate {
			late = append(late, entrant.Name)
		}
	}
	if earlier != nil {
		f.Earlier = earlier
		if conflict := earlier.Facts.Settings.Conflict(f.Settings); conflict != "" {
			c.Remark("", "no match is taken from %s, as this run differs from it in %s", earlier.Path, conflict)
		}
	}
	if late != nil {
		c.Notify(results.Notice{Kind: LateEntry, Setting: "hide-seed", Message: ListNames(late) +
			" came after this seed was first used. That is fair only if the seed has stayed secret, since a bot" +
			" that knows it can foresee every roll; hide it in what you publish"})
	}
	return entries
}

func createRecord(path string, header store.Header, entries []results.Entry) (*store.Writer, string, error) {
	if err := os.MkdirAll(filepath.Dir(cmp.Or(path, RecordDir+"/")), 0o750); err != nil {
		return nil, "", Refuse(NoRecordFolder, path, "cannot make a folder for the record: %w", err)
	}
	stem := filepath.Join(RecordDir, header.Created.Format("2006-01-02-150405"))
	for n := 1; ; n++ {
		name := cmp.Or(path, fmt.Sprintf("%s-%d.db", stem, n))
		writer, err := store.Create(name, header, entries)
		switch taken := errors.Is(err, fs.ErrExist) || errors.Is(err, store.ErrBusy); {
		case taken && path == "" && n < 1000:
		case taken, errors.Is(err, fs.ErrPermission):
			return nil, "", &Refusal{Unwritable, name, err}
		default:
			return writer, name, err
		}
	}
}

// Resume finishes a tournament. If it is finished already, the result has no Path.
func Resume(ctx context.Context, path string, setup Setup) (*Result, error) {
	r, err := OpenRecord(path)
	if err != nil {
		return nil, err
	}
	r.Close()
	r.Warn(setup.Events)
	if r.Finished() {
		return &Result{Board: r.Board, Header: r.Header}, nil
	}
	entered, err := r.Unlock(setup)
	if err != nil {
		return nil, err
	}
	writer, err := store.Resume(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = writer.Close() }() // play has reported any error
	f, err := entered.Reopen(ctx, CannotResume, everyBot)
	if err != nil {
		return nil, err
	}
	hidden := &disguise{key: entered.key, path: entered.keyFile, run: r.Header.Run, bots: entered.run.Bots}
	defer setup.redact(f, hidden)()
	board, err := setup.play(ctx, f, writer, path)
	return &Result{Board: board, Header: r.Header, Path: path}, err
}

// play runs the tournament, and closes the writer, which may be nil.
func (s Setup) play(ctx context.Context, f *Field, writer *store.Writer, path string) (*results.Leaderboard, error) {
	if writer == nil {
		return s.RunAnywhere(ctx, f, path)
	}
	f.Journal = writer
	board, err := s.RunAnywhere(ctx, f, path)
	if err == nil {
		err = writer.Finish(board)
	}
	err = cmp.Or(err, writer.Close())
	if err != nil && !neverBegan(err) && !errors.As(err, new(*arena.Discrepancy)) {
		err = Stopped{path, err}
	}
	return board, err
}

func neverBegan(err error) bool {
	return errors.Is(err, arena.ErrTooFewBots) || errors.As(err, new(unreachedError))
}
