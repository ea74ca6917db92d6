package store_test

// The tournament that this package's tests record, and the ways they read it back.

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

// sample fills every table of the schema but the functionTables: it has tabulated, live, faulting and excluded bots.
func sample() arena.Tournament {
	rules := pig.Standard()
	rules.Target = 20
	settings := results.NewSettings(rules, "the sample's seed")
	settings.Games, settings.Scoring, settings.Limits.MaxFaults = 60, results.Exact, 2
	settings.Batching = results.Batching{First: 10, Largest: 20, Window: 4}
	holdAt := func(total int) protocol.Bot {
		return protocol.PureBot(func(p pig.Position) pig.Action { return pig.HoldIf(p.TurnTotal >= total) })
	}
	shaky := protocol.Bot{Mode: protocol.Interleaved, New: func(hello protocol.Hello) (protocol.Strategy, error) {
		coin := rand.New(rand.NewPCG(uint64(hello.Seed), 0))
		return protocol.StrategyFunc(func(r protocol.Request) pig.Action {
			if r.TurnTotal == 11 {
				panic("eleven")
			}
			return pig.HoldIf(coin.IntN(3) == 0)
		}), nil
	}}
	broken := protocol.Bot{New: func(protocol.Hello) (protocol.Strategy, error) { panic("no start") }}
	return arena.Tournament{Settings: settings, Entrants: []arena.Entrant{
		arena.InProcess("bold", holdAt(14)), arena.InProcess("meek", holdAt(6)), arena.InProcess("shaky", shaky), arena.InProcess("unfit", broken),
	}}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func create(path string, tournament arena.Tournament) (*store.Writer, error) {
	var entries []results.Entry
	for _, entrant := range tournament.Entrants {
		entries = append(entries, results.Entry{Name: entrant.Name, Source: entrant.Source})
	}
	return store.Create(path, store.Header{Settings: tournament.Settings, Program: "v1", Created: time.Unix(1e9, 0)}, entries)
}

// finish plays the rest of the tournament into the writer, and closes it.
func finish(t testing.TB, w *store.Writer, tournament arena.Tournament) *results.Leaderboard {
	t.Helper()
	tournament.Journal = w
	board, err := tournament.Run(t.Context())
	check(t, err)
	check(t, cmp.Or(w.Finish(board), w.Close()))
	return board
}

// recordSample returns the finished file's content and its leaderboard.
func recordSample(t *testing.T) ([]byte, *results.Leaderboard) {
	t.Helper()
	path := newPath(t)
	board := finish(t, must(create(path, sample())), sample())
	return must(os.ReadFile(path)), board
}

func newPath(t testing.TB) string { return filepath.Join(t.TempDir(), "record.db") }

func fileWith(t *testing.T, content []byte) string {
	t.Helper()
	path := newPath(t)
	check(t, os.WriteFile(path, content, 0o600))
	return path
}

// edit runs SQL on a file, as anybody with the sqlite3 program could.
func edit(path, statements string) error {
	db, err := sql.Open("sqlite", path+"?_pragma=synchronous(off)")
	if err != nil {
		return err
	}
	_, err = db.Exec(statements)
	return cmp.Or(err, db.Close())
}

// editUnchecked also stores values of the wrong type, by hiding for a moment that the tables are strict.
func editUnchecked(path, statements string) error {
	const rewrite = `PRAGMA writable_schema = 1; UPDATE sqlite_schema SET sql = replace(sql, '%s', '%s'); PRAGMA writable_schema = RESET;`
	const strict, lax = "STRICT", "/* lax */"
	hide := fmt.Sprintf(rewrite, strict, lax)
	return edit(path, hide+statements+";"+fmt.Sprintf(rewrite, lax, strict))
}

// verify takes the steps of "pigarena verify".
func verify(path string) (*results.Leaderboard, error) {
	f, err := store.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	if err := f.CheckDatabase(); err != nil {
		return nil, err
	}
	board, err := arena.Verify(context.Background(), f, f.Header().Digest != "", nil)
	if err != nil {
		return nil, err
	}
	return board, f.Intact(board)
}

// show takes the steps of "pigarena show".
func show(path string) (*results.Leaderboard, error) {
	f, err := store.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	record, err := f.Record()
	if err != nil {
		return nil, err
	}
	board, err := record.Leaderboard()
	if err != nil {
		return nil, err
	}
	return board, f.Intact(board)
}
