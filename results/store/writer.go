package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/pigarena/pigarena/results"
)

// commitDelay is how long a result may wait to share a transaction with later
// ones. It is the most that a kill can lose.
const commitDelay = 100 * time.Millisecond

// A Writer is a record that a run is writing. It implements arena.Journal.
// Reading through it shows what has been committed.
type Writer struct {
	*File
	lock lock

	mu     sync.Mutex
	writer *sql.DB
	conn   *sql.Conn
	// statements are prepared on conn, by their text.
	statements map[string]*sql.Stmt
	// commit is set while a transaction is open.
	commit *time.Timer
	// failure makes every later write fail, so that no gap goes unnoticed.
	failure error
	closed  bool
}

func newWriter(path string, held lock) (*Writer, error) {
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
		w.statements[statement] = prepared
	}
	if err == nil {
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
	return w.save(func() {
		w.exec(`UPDATE bots SET sandbox = ?, late = ?, mode = ?, warning = ?, excluded = ?, policy = ? WHERE id = ?`,
			string(e.Source.Sandbox), e.Late, string(e.Mode), e.Warning, e.Excluded, compress(e.Policy), w.ids[e.Name])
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
			w.exec(`INSERT INTO rounds VALUES (?, ?, ?, ?, ?)`, key, round.FirstDeal, round.Scores.Deals, list(round.Scores.Mean), list(round.Scores.Scatter))
		}
	})
}

// SaveSolved records an exact pairing.
func (w *Writer) SaveSolved(table []string, solved results.Solved) error {
	return w.save(func() { w.exec(`INSERT INTO solved VALUES (?, ?, ?)`, w.tableKey(table), solved.First, solved.Second) })
}

// Finish marks the tournament as ended with this leaderboard.
func (w *Writer) Finish(board *results.Leaderboard) error {
	return w.save(func() {
		w.exec(`UPDATE tournament SET digest = ?`, board.Digest)
		sum, err := w.checksum(connQuerier{w.conn})
		w.failure = cmp.Or(w.failure, err)
		w.exec(`UPDATE tournament SET checksum = ?`, sum)
		w.flush()
	})
}

type connQuerier struct{ conn *sql.Conn }

func (c connQuerier) Query(query string, args ...any) (*sql.Rows, error) {
	return c.conn.QueryContext(context.Background(), query, args...)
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
		if statement != nil {
			err = cmp.Or(err, statement.Close())
		}
	}
	w.failure = cmp.Or(w.failure, err, w.conn.Close(), w.writer.Close(), w.lock.release())
	return w.failure
}
