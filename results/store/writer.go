package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/pigarena/pigarena/results"
)

// commitDelay is how long a result may wait to share a transaction with later ones, and so the most that a kill loses.
const commitDelay = 100 * time.Millisecond

// A Writer is a record that a run is writing, and an arena.Journal. Reading through it shows what has been committed.
type Writer struct {
	*File
	lock lock

	mu         sync.Mutex
	writer     *sql.DB
	conn       *sql.Conn
	statements map[string]*sql.Stmt // prepared on conn, by their text
	commit     *time.Timer          // set while a transaction is open
	failure    error                // makes every later write fail, so that no gap goes unnoticed
	closed     bool
}

// Create begins a record of the given bots. It fails with fs.ErrExist if the
// file exists. Only its owner can read the file, as it holds the seed.
func Create(path string, header Header, entries []results.Entry) (*Writer, error) {
	if _, err := os.Lstat(path); err == nil {
		return nil, fmt.Errorf("%s: %w", path, fs.ErrExist)
	}
	return newWriter(path, func() error { return publish(path, header, entries) })
}

// Resume opens a record to write the rest of it, and brings it to the newest format.
func Resume(path string) (*Writer, error) {
	// Reading first keeps a foreign file from being touched.
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	if err := f.Close(); err != nil {
		return nil, err
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return nil, err
	}
	return newWriter(path, func() error { return nil })
}

// newWriter takes the lock, under which it runs create and then opens the record.
func newWriter(path string, create func() error) (*Writer, error) {
	held, err := lockFile(path)
	if err != nil {
		return nil, err
	}
	if err := create(); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot create %s: %w", path, err), held.release())
	}
	w := &Writer{lock: held, statements: map[string]*sql.Stmt{}}
	if err := w.connect(path); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot write %s: %w", path, err), held.release())
	}
	return w, nil
}

func (w *Writer) connect(path string) (err error) {
	// The write-ahead log lets others read during the run.
	if w.writer, err = connect(path, "mode=rw&_pragma=journal_mode(wal)&_pragma=synchronous(normal)"); err != nil {
		return err
	}
	if w.File, err = open(path, "mode=ro"); err != nil {
		return errors.Join(err, w.writer.Close())
	}
	if w.format < newestFormat {
		err, w.format = migrate(w.writer, w.format, newestFormat), newestFormat
	}
	if err == nil {
		w.conn, err = w.writer.Conn(context.Background())
	}
	if err != nil {
		return errors.Join(err, w.File.Close(), w.writer.Close())
	}
	return nil
}

// exec does nothing once a write has failed.
func (w *Writer) exec(statement string, args ...any) {
	if w.failure != nil {
		return
	}
	prepared, err := w.statements[statement], error(nil)
	if prepared == nil {
		prepared, err = w.conn.PrepareContext(context.Background(), statement)
	}
	if err == nil {
		w.statements[statement] = prepared
		_, err = prepared.Exec(args...)
	}
	if err != nil {
		w.failure = fmt.Errorf("cannot write %s (is the disk full?): %w", w.path, err)
	}
}

// save runs some writes within one transaction.
func (w *Writer) save(write func()) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return sql.ErrConnDone
	}
	if w.commit == nil {
		w.exec(`BEGIN IMMEDIATE`)
		w.commit = time.AfterFunc(commitDelay, func() {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.flush()
		})
	}
	write()
	return w.failure
}

func (w *Writer) flush() {
	if w.commit != nil {
		w.commit.Stop()
		w.commit = nil
		w.exec(`COMMIT`)
	}
}

// Sync commits now what would otherwise wait a moment.
func (w *Writer) Sync() error { return w.save(w.flush) }

// SaveEntry records how a bot was admitted.
func (w *Writer) SaveEntry(e results.Entry) error {
	table := compress(e.Table)
	return w.save(func() {
		w.exec(`UPDATE bots SET sandbox = ?, late = ?, mode = ?, warning = ?, excluded = ?, policy = ? WHERE id = ?`,
			string(e.Source.Sandbox), e.Late, string(e.Mode), e.Warning, e.Excluded, compress(e.Policy), w.ids[e.Name])
		if e.Found != "" || e.Table != nil { // a bot that promised to be pure has a table under a final round
			w.exec(`INSERT OR REPLACE INTO findings VALUES (?, ?, ?)`, w.ids[e.Name], string(e.Found), table)
		}
		if e.Opponent {
			w.exec(`INSERT OR IGNORE INTO opponents VALUES (?)`, w.ids[e.Name])
		}
		if n := e.Cause; n != nil {
			w.exec(`INSERT OR REPLACE INTO notices VALUES (?, ?, ?, ?, ?, ?, ?)`,
				w.ids[e.Name], string(n.Kind), string(n.Fault), n.Message, n.Output, n.Fix, n.Setting)
		}
	})
}

// SaveBatch records a batch, unless it is there already, and its round if that is not nil.
func (w *Writer) SaveBatch(b *results.Batch, round *results.Round) error {
	key, seats, wins := w.tableKey(b.Table), make([]int, len(b.Seats)), make([]int, len(b.Seats))
	for seat, bot := range b.Seats {
		seats[seat], wins[seat] = w.ids[b.Table[bot]], b.Wins[bot]
	}
	return w.save(func() {
		w.exec(`INSERT OR IGNORE INTO batches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			key, b.FirstDeal, b.Leg, b.Deals, list(seats), list(wins), b.Hash[:], encodeForfeits(b), b.Decisions)
		for _, c := range b.Charges {
			w.exec(`INSERT OR IGNORE INTO faults VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
				key, b.FirstDeal, b.Leg, c.Deal, seats[c.Seat], string(c.Kind), c.Message, c.Advice, c.Output)
		}
		if round != nil {
			w.exec(`INSERT INTO rounds VALUES (?, ?, ?, ?, ?)`,
				key, round.FirstDeal, round.Scores.Deals, list(round.Scores.Mean), list(round.Scores.Scatter))
		}
	})
}

// SaveSolved records a computed pairing.
func (w *Writer) SaveSolved(table []string, solved results.Solved) error {
	key := w.tableKey(table)
	return w.save(func() {
		w.exec(`INSERT INTO solved VALUES (?, ?, ?)`, key, solved.First, solved.Second)
		if solved.Sampled() {
			w.exec(`INSERT INTO samples VALUES (?, ?)`, key, list(solved.Samples[:]))
		}
	})
}

// Finish marks the tournament as ended with this leaderboard.
func (w *Writer) Finish(board *results.Leaderboard) error {
	return w.save(func() {
		w.exec(`UPDATE tournament SET digest = ?`, board.Digest)
		sum, err := w.checksum(w.conn)
		w.failure = cmp.Or(w.failure, err)
		w.exec(`UPDATE tournament SET checksum = ?`, sum)
		w.flush()
	})
}

// Close commits what is left, and leaves a file that stands alone. Closing twice is harmless.
func (w *Writer) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return w.failure
	}
	w.closed = true
	w.flush()
	err := w.File.Close()
	w.exec(`PRAGMA wal_checkpoint(TRUNCATE)`)
	if w.failure == nil {
		// This fails while somebody is reading, which is harmless: the log is empty.
		_, _ = w.conn.ExecContext(context.Background(), `PRAGMA busy_timeout = 200; PRAGMA journal_mode = DELETE`)
	}
	for _, statement := range w.statements {
		err = cmp.Or(err, statement.Close())
	}
	w.failure = cmp.Or(w.failure, err, w.conn.Close(), w.writer.Close(), w.lock.release())
	return w.failure
}

// publish writes the file under another name first, so that a record that exists always opens.
func publish(path string, header Header, entries []results.Entry) error {
	_ = os.Remove(path + ".draft") // left by a run that was killed; the lock is ours
	draft, err := os.OpenFile(path+".draft", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }() // already gone if it was renamed
	if err := cmp.Or(draft.Close(), initialise(draft.Name(), header, entries)); err != nil {
		return err
	}
	if _, err := os.Lstat(path); err == nil {
		return fs.ErrExist
	}
	for _, suffix := range []string{"-wal", "-shm", "-journal"} {
		_ = os.Remove(path + suffix) // SQLite would apply a deleted record's log to this one
	}
	return os.Rename(draft.Name(), path)
}

func initialise(path string, header Header, entries []results.Entry) (err error) {
	db, err := connect(path, "mode=rw&_pragma=journal_mode(off)")
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, db.Close()) }()
	if err := migrate(db, 0, newestFormat); err != nil {
		return err
	}
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after the commit
	if err := insertHeader(tx, header); err != nil {
		return err
	}
	byName := func(a, b results.Entry) int { return cmp.Compare(a.Name, b.Name) }
	for i, e := range slices.SortedFunc(slices.Values(entries), byName) {
		_, err := tx.Exec(`INSERT INTO bots VALUES (?, ?, ?, ?, ?, ?, ?, '', '', '', NULL)`,
			i+1, e.Name, e.Source.Spec, e.Source.Dir, e.Source.Hash, e.Source.Sandbox, e.Late)
		if err == nil && e.Source.File != "" {
			_, err = tx.Exec(`INSERT INTO files VALUES (?, ?, ?)`, i+1, e.Source.File, e.Source.Rivals)
		}
		if err == nil && e.Opponent {
			_, err = tx.Exec(`INSERT INTO opponents VALUES (?)`, i+1)
		}
		if err != nil {
			return err
		}
	}
	return tx.Commit()
}
