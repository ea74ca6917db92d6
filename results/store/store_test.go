package store_test

import (
	"bytes"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

func TestHeaderAndEntriesComeBackAsWritten(t *testing.T) {
	t.Parallel()
	header := store.Header{
		Settings: sample().Settings, Program: "v1.2.3", Created: time.Unix(1e9, 0), Rerun: "pigarena run 'a b'",
		HideSeed: true, AllowRead: []string{"/data", `quo"te`}, Secrets: []string{"/data/seed.txt"},
	}
	header.Settings.Seed, header.Settings.Tables = "007", 3 // a seed that looks like a number stays text
	entries := []results.Entry{
		{Name: "010", Source: results.Source{Spec: "cmd:a b", Dir: "/class", Hash: "h1", Sandbox: "off"}, Late: true},
		{Name: "x'); DROP TABLE bots; --", Source: results.Source{Spec: "/class/x.py", Hash: "h2"}},
		{Name: "Ångström 猪"},
	}
	path := filepath.Join(t.TempDir(), "odd #1 100% é&mode=ro.db") // SQLite is given it as a URI
	w := must(store.Create(path, header, []results.Entry{entries[2], entries[0], entries[1]}))
	entries[0].Mode, entries[0].Policy, entries[0].Warning = "pure", []byte{1, 0, 255}, "is slow"
	entries[2].Excluded = "crashed\x00\xff"
	check(t, errors.Join(w.SaveEntry(entries[0]), w.SaveEntry(entries[2]), w.Close()))

	f := must(store.Open(path))
	defer func() { check(t, f.Close()) }()
	if diff := cmp.Diff(header, f.Header(), cmpopts.IgnoreUnexported(store.Header{})); diff != "" {
		t.Errorf("header (-written +read):\n%s", diff)
	}
	if diff := cmp.Diff(entries, must(f.Record()).Entries); diff != "" {
		t.Errorf("entries (-written +read):\n%s", diff)
	}
}

// A copyingJournal keeps the batches that it passes on.
type copyingJournal struct {
	*store.Writer
	batches []results.Batch
}

func (j *copyingJournal) SaveBatch(b *results.Batch, round *results.Round) error {
	j.batches = append(j.batches, *b)
	return j.Writer.SaveBatch(b, round)
}

func TestBatchesComeBackAsWritten(t *testing.T) {
	t.Parallel()
	path, tournament := newPath(t), sample()
	journal := &copyingJournal{Writer: must(create(path, tournament))}
	tournament.Journal = journal
	must(tournament.Run(t.Context()))
	check(t, journal.Close())

	f := must(store.Open(path))
	defer func() { check(t, f.Close()) }()
	charges, forfeits := 0, 0
	byDeal := cmpopts.SortSlices(func(a, b results.Charge) bool { return a.Deal < b.Deal })
	for _, want := range journal.batches {
		if diff := cmp.Diff(want, must(f.Batches(want.Table, want.FirstDeal))[want.Leg], cmpopts.EquateEmpty(), byDeal); diff != "" {
			t.Errorf("(-written +read):\n%s", diff)
		}
		charges, forfeits = charges+len(want.Charges), forfeits+len(want.Forfeits)
	}
	if charges == 0 || forfeits <= charges {
		t.Errorf("the sample has %d faults and %d forfeits, but should have faults, and games forfeited with the rest of a batch", charges, forfeits)
	}
}

func TestFinishedRecordIsOneFileThatReadingLeavesAlone(t *testing.T) {
	t.Parallel()
	path := newPath(t)
	want := finish(t, must(create(path, sample())), sample())
	before := must(os.ReadFile(path))
	for _, read := range []func(string) (*results.Leaderboard, error){show, verify} {
		if diff := cmp.Diff(want, must(read(path))); diff != "" {
			t.Errorf("(-played +read):\n%s", diff)
		}
	}
	if !bytes.Equal(before, must(os.ReadFile(path))) {
		t.Error("reading changed the file")
	}
	if files := must(os.ReadDir(filepath.Dir(path))); len(files) != 1 {
		t.Errorf("the folder holds %v", files)
	}
	if mode := must(os.Stat(path)).Mode().Perm(); runtime.GOOS != "windows" && mode != 0o600 {
		t.Errorf("the file holds the seed, but has the mode %v", mode)
	}
}

func TestRecordStandsAloneThoughAReaderOutlastsTheRun(t *testing.T) {
	t.Parallel()
	path := newPath(t)
	w := must(create(path, sample()))
	reader := must(store.Open(path))
	defer func() { check(t, reader.Close()) }()
	want := finish(t, w, sample())
	if diff := cmp.Diff(want, must(verify(fileWith(t, must(os.ReadFile(path)))))); diff != "" {
		t.Errorf("(-played +copy):\n%s", diff)
	}
}

func TestCreateNeverOverwrites(t *testing.T) {
	t.Parallel()
	for _, content := range []string{"", "precious"} {
		path := fileWith(t, []byte(content))
		if _, err := create(path, sample()); !errors.Is(err, fs.ErrExist) {
			t.Errorf("got %v, want %v", err, fs.ErrExist)
		}
		if got := string(must(os.ReadFile(path))); got != content {
			t.Errorf("%q became %.40q", content, got)
		}
	}
}

func TestOneOfManyRacingWritersWins(t *testing.T) {
	t.Parallel()
	path := newPath(t)
	for _, open := range []func() (*store.Writer, error){
		func() (*store.Writer, error) { return create(path, sample()) },
		func() (*store.Writer, error) { return store.Resume(path) },
	} {
		var racers sync.WaitGroup
		winners := make(chan *store.Writer, 8)
		for range cap(winners) {
			racers.Go(func() {
				if w, err := open(); err == nil {
					winners <- w
				} else if !errors.Is(err, store.ErrBusy) && !errors.Is(err, fs.ErrExist) {
					t.Error(err)
				}
			})
		}
		racers.Wait()
		if close(winners); len(winners) != 1 {
			t.Errorf("%d writers hold the file", len(winners))
		}
		for w := range winners {
			check(t, w.Close())
		}
	}
}

func TestLinkDoesNotGetAroundTheLock(t *testing.T) {
	t.Parallel()
	path, link := newPath(t), newPath(t)
	w := must(create(path, sample()))
	defer func() { check(t, w.Close()) }()
	if err := os.Symlink(path, link); err != nil {
		t.Skip(err)
	}
	if _, err := store.Resume(link); !errors.Is(err, store.ErrBusy) {
		t.Errorf("got %v, want %v", err, store.ErrBusy)
	}
}

func TestAReaderSeesWhetherARunIsWriting(t *testing.T) {
	t.Parallel()
	path := newPath(t)
	w := must(create(path, sample()))
	during := store.IsBeingWritten(path)
	check(t, w.Close())
	after := store.IsBeingWritten(path)
	check(t, os.WriteFile(path+".lock", nil, 0o600)) // as a killed run leaves it
	if killed := store.IsBeingWritten(path); !during || after || killed {
		t.Errorf("during the run %v, after it %v, and after a kill %v", during, after, killed)
	}
}

func TestLogOfADeletedRecordIsNotAppliedToANewOne(t *testing.T) {
	t.Parallel()
	old, path, tournament := newPath(t), newPath(t), sample()
	w := must(create(old, tournament))
	tournament.Journal = w
	check(t, w.Finish(must(tournament.Run(t.Context()))))
	check(t, errors.Join(os.WriteFile(path+"-wal", must(os.ReadFile(old+"-wal")), 0o600), w.Close()))

	check(t, must(create(path, sample())).Close())
	if board := must(show(path)); len(board.Matches) != 0 {
		t.Errorf("a new record has the matches %v", board.Matches)
	}
}

func TestWriterReportsEveryLostWrite(t *testing.T) {
	t.Parallel()
	table := []string{"bold", "meek"}
	w := must(create(newPath(t), sample()))
	check(t, w.SaveSolved(table, results.Solved{}))
	if w.SaveSolved(table, results.Solved{}) == nil {
		t.Error("a pairing was saved twice")
	}
	if w.SaveEntry(results.Entry{Name: "bold"}) == nil || w.Close() == nil {
		t.Error("the writer went on after a failure, which would leave a gap")
	}

	w = must(create(newPath(t), sample()))
	check(t, errors.Join(w.Close(), w.Close()))
	if w.SaveSolved(table, results.Solved{}) == nil {
		t.Error("a closed writer took a result")
	}
}

// A failingJournal takes only so many writes.
type failingJournal struct {
	*store.Writer
	left int
}

var errStopped = errors.New("stopped")

func (j *failingJournal) save(write func() error) error {
	if j.left--; j.left < 0 {
		return errStopped
	}
	return write()
}

func (j *failingJournal) SaveEntry(e results.Entry) error {
	return j.save(func() error { return j.Writer.SaveEntry(e) })
}

func (j *failingJournal) SaveBatch(b *results.Batch, round *results.Round) error {
	return j.save(func() error { return j.Writer.SaveBatch(b, round) })
}

func (j *failingJournal) SaveSolved(table []string, solved results.Solved) error {
	return j.save(func() error { return j.Writer.SaveSolved(table, solved) })
}

func TestResumingAfterEachWriteGivesTheUnbrokenResult(t *testing.T) {
	t.Parallel()
	_, want := recordSample(t)
	const writes = 4 + 1 + 12 // entries, exact pairings and batches
	for n := range writes {
		path, tournament := newPath(t), sample()
		w := must(create(path, tournament))
		tournament.Journal = &failingJournal{w, n}
		if _, err := tournament.Run(t.Context()); !errors.Is(err, errStopped) {
			t.Fatalf("after %d writes: %v", n, err)
		}
		check(t, w.Close())
		if board, err := verify(path); err != nil || !board.Partial {
			t.Fatalf("after %d writes the record does not verify as partial: %v", n, err)
		}
		if diff := cmp.Diff(want, finish(t, must(store.Resume(path)), sample())) + cmp.Diff(want, must(verify(path))); diff != "" {
			t.Errorf("after %d writes (-unbroken +resumed):\n%s", n, diff)
		}
	}
}

func TestRecordThatEndsWithinAPageIsCalledCutShort(t *testing.T) {
	t.Parallel()
	whole, _ := recordSample(t)
	for _, lost := range []int{1, 100} {
		if _, err := show(fileWith(t, whole[:len(whole)-lost])); !errors.Is(err, store.ErrDamaged) || !strings.Contains(err.Error(), "cut short or corrupt") {
			t.Errorf("without its last %d bytes: %v", lost, err)
		}
	}
}

func TestHalfCopiedPageIsNoDamageBesideALog(t *testing.T) {
	t.Parallel()
	whole, _ := recordSample(t)
	path := fileWith(t, whole)
	db := must(sql.Open("sqlite", path))
	defer func() { check(t, db.Close()) }()
	must(db.Exec(`PRAGMA journal_mode = WAL; PRAGMA user_version = 2`)) // a write, which stays in the log
	torn := fileWith(t, append(must(os.ReadFile(path)), make([]byte, 100)...))
	check(t, os.WriteFile(torn+"-wal", must(os.ReadFile(path+"-wal")), 0o600))
	check(t, must(store.Open(torn)).Close())
}
