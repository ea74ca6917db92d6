package contest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

// A Record is a stored tournament that has passed the checks which need no replay. It is an arena.Archive.
type Record struct {
	Path     string
	Header   store.Header
	Facts    *results.Record
	Board    *results.Leaderboard
	Replayer func() (*arena.Replayer, error) // made when it is first needed
	Changed  time.Time                       // when the file was last written
	Running  bool                            // a run was writing it; only Latest finds that out
	info     fs.FileInfo
	file     *store.File // nil once closed, and then opened for each question
	lacksLog bool
}

// OpenRecord reads a record, finished or not.
func OpenRecord(path string) (*Record, error) {
	r, err := openFile(path)
	if err != nil {
		return nil, err
	}
	if err := r.read(func() (*results.Leaderboard, error) { return r.Facts.Leaderboard() }); err != nil {
		r.Close()
		return nil, &Refusal{Unreadable, path, err}
	}
	return r, nil
}

// AwaitRecord is OpenRecord for a run that was started a moment ago, and may still be building its bots.
func AwaitRecord(ctx context.Context, path string) (*Record, error) {
	for range 30 {
		if _, err := os.Stat(path); err == nil || ctx.Err() != nil {
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	return OpenRecord(path)
}

func openFile(path string) (*Record, error) {
	info, changed := stamp(path) // first, so that a change during the reading shows next time
	file, err := store.Open(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, Refuse(NoRecord, path, "there is no record %s", path)
	case errors.Is(err, store.ErrForeign):
		return nil, &Refusal{NotARecord, path, err}
	case err != nil:
		return nil, AsInvalid(err)
	}
	r := &Record{Path: path, Header: file.Header(), Changed: changed, info: info, file: file,
		lacksLog: file.MayLackLog()}
	r.Replayer = sync.OnceValues(func() (*arena.Replayer, error) { return arena.NewReplayer(r) })
	return r, nil
}

// stamp returns a record's file, or nil, and when that or its log was last written.
func stamp(path string) (info fs.FileInfo, changed time.Time) {
	if info, _ = os.Stat(path); info == nil { // opening it says why
		return nil, changed
	}
	if log, err := os.Stat(path + "-wal"); err == nil && log.Size() > 0 && log.ModTime().After(info.ModTime()) {
		return info, log.ModTime()
	}
	return info, info.ModTime()
}

// read loads the facts, and holds the leaderboard that is derived from them to the record's own seal.
func (r *Record) read(derive func() (*results.Leaderboard, error)) (err error) {
	if r.Facts, err = r.file.Record(); err != nil {
		return err
	}
	if r.Board, err = derive(); err != nil {
		return err
	}
	r.Board.Partial = r.Board.Partial || !r.Finished() // even with every game in, nothing vouches for it yet
	return r.file.Intact(r.Board)
}

// Finished reports whether the run has ended, and sealed the record.
func (r *Record) Finished() bool { return r.Header.Digest != "" }

// Warn tells of a record that seems to have been copied without its log.
func (r *Record) Warn(events Events) {
	if r.lacksLog {
		events.Remark("", "%s is unfinished, and has no %[1]s-wal beside it. If it was copied during a run or after "+
			"a kill, its latest games are in that file: copy both again", r.Path)
	}
}

// Record spares a second reading.
func (r *Record) Record() (*results.Record, error) { return r.Facts, nil }

// Batches implements arena.Archive.
func (r *Record) Batches(table []string, firstDeal int) ([]results.Batch, error) {
	if r.file != nil {
		return r.file.Batches(table, firstDeal)
	}
	file, err := store.Open(r.Path)
	if err != nil {
		return nil, err
	}
	batches, err := file.Batches(table, firstDeal)
	return batches, cmp.Or(err, file.Close())
}

// Close lets go of the file, so that a run can end with one that stands alone. It must overlap no other call.
func (r *Record) Close() {
	_ = r.file.Close() // nothing was written
	r.file = nil
}

// Latest returns a closed record as its path now has it, be that with more games or another run's.
// If nothing has changed, that is the record itself.
func (r *Record) Latest() (*Record, error) {
	running := store.IsBeingWritten(r.Path) // first, so that a run which ends meanwhile is not taken to have stopped
	info, changed := stamp(r.Path)
	if !running && !r.Running && os.SameFile(info, r.info) && changed.Equal(r.Changed) {
		return r, nil
	}
	now, err := OpenRecord(r.Path)
	if err != nil {
		return nil, err
	}
	now.Close()
	now.Running = running
	return now, nil
}

// Faults sum up what went wrong for one bot in a tournament.
type Faults struct {
	Count, Forfeited int
	First            []arena.Forfeit // the first fault of each kind, of up to three kinds
}

func (f Faults) String() string {
	return fmt.Sprintf("Faults in the tournament: %d. Games forfeited through them: %d.", f.Count, f.Forfeited)
}

// Faults looks up those of a bot on the leaderboard.
func (r *Record) Faults(bot results.Standing) (Faults, error) {
	if bot.Faults == 0 {
		return Faults{}, nil
	}
	replayer, err := r.Replayer()
	if err != nil {
		return Faults{}, err
	}
	forfeits, err := replayer.Forfeits(bot.Name)
	return SumUp(bot, forfeits), err
}

// SumUp takes all of a bot's forfeits.
func SumUp(bot results.Standing, forfeits []arena.Forfeit) Faults {
	const mostKinds = 3
	faults := Faults{Count: int(bot.Faults), Forfeited: len(forfeits)}
	for _, forfeit := range forfeits {
		sameKind := func(f arena.Forfeit) bool { return f.Fault.Kind == forfeit.Fault.Kind }
		if !forfeit.Inherited && !slices.ContainsFunc(faults.First, sameKind) && len(faults.First) < mostKinds {
			faults.First = append(faults.First, forfeit)
		}
	}
	return faults
}

// A Check says what Verify checks besides the games.
type Check struct {
	Setup
	Commitment string // if set, must be the seed's
	Rerun      bool   // plays the bots again
}

// Verify derives a record anew from its seed and decisions, and returns it closed. If it does not hold, the
// error is store.ErrDamaged or an *arena.Discrepancy.
func Verify(ctx context.Context, path string, check Check) (*Record, error) {
	r, err := openFile(path)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	r.Warn(check.Events)
	if actual := results.Commitment(r.Header.Settings.Seed); cmp.Or(check.Commitment, actual) != actual {
		return nil, &arena.Discrepancy{Problem: "the seed does not match that commitment: its own is " + actual}
	}
	if err := r.file.CheckDatabase(); err != nil {
		return nil, err
	}
	err = r.read(func() (*results.Leaderboard, error) { return arena.Verify(ctx, r, r.Finished(), check.OnProgress) })
	if err != nil || !check.Rerun {
		return r, err
	}
	entered, err := r.Unlock(check.Setup)
	if err != nil {
		return nil, err
	}
	f, err := entered.Reopen(ctx, CannotRerun, everyBot)
	if err != nil {
		return nil, err
	}
	return r, f.Rerun(ctx, r)
}
