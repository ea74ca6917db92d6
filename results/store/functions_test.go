package store_test

// Records of bots that promise nothing.

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

// function gives hold a number from 0 to 3 that is random, and one that counts its calls. It errs at a total of 11.
func function(name string, hold func(p pig.Position, random, calls int) bool) arena.Entrant {
	entrant := arena.InProcess(name, protocol.Bot{Mode: protocol.Auto, New: func(hello protocol.Hello) (protocol.Strategy, error) {
		source, calls := rand.NewPCG(uint64(hello.Seed), 0), 0
		return protocol.StrategyFunc(func(r protocol.Request) pig.Action {
			if calls++; r.Seed != 0 {
				source.Seed(uint64(r.Seed), 0)
			}
			if r.TurnTotal == 11 {
				panic("eleven")
			}
			return pig.HoldIf(hold(r.Position, int(source.Uint64()%4), calls))
		}), nil
	}})
	entrant.Source = results.Source{Hash: name, File: name + ".py", Rivals: map[string]string{"chance": "old.py"}[name]}
	return entrant
}

// functionTables are the tables of the schema that functions fills, and sample does not.
var functionTables = []string{"files", "findings", "samples"}

// filling returns a tournament whose record has rows in a table.
func filling(table string) arena.Tournament {
	if slices.Contains(functionTables, table) {
		return functions()
	}
	tournament := sample()
	tournament.Entrants[1].Opponent = table == "opponents"
	return tournament
}

func functions() arena.Tournament {
	tournament := sample()
	tournament.Settings.Rules.Target, tournament.Settings.Games = 14, 20
	tournament.Entrants = []arena.Entrant{
		function("chance", func(p pig.Position, random, _ int) bool { return p.TurnTotal > 4+random }),
		function("memory", func(_ pig.Position, _, calls int) bool { return calls%3 == 0 }),
		function("rolls", func(p pig.Position, _, _ int) bool { return p.Rolls > 1 }),
		function("scores", func(p pig.Position, _, _ int) bool { return p.TurnTotal > 4 }),
	}
	return tournament
}

func recordFunctions(t *testing.T) (string, *results.Leaderboard) {
	t.Helper()
	path := newPath(t)
	return path, finish(t, must(create(path, functions())), functions())
}

func TestFilesFindingsAndSamplesComeBackAsWritten(t *testing.T) {
	t.Parallel()
	path, want := recordFunctions(t)
	f := must(store.Open(path))
	defer func() { check(t, f.Close()) }()
	record := must(f.Record())
	if diff := cmp.Diff(must(functions().Admit(t.Context())), record.Entries) + cmp.Diff(want, must(show(path))) +
		cmp.Diff(want, must(verify(path))); diff != "" {
		t.Errorf("(-played +read):\n%s", diff)
	}
	if rolls := record.Entry("rolls"); rolls.Table == nil || rolls.Notice().Kind != results.Errs || !record.Matches[1].Solved.Sampled() {
		t.Errorf("the record lacks a table, an error or samples: %+v", want)
	}
	check(t, functions().Rerun(t.Context(), f))
}

func TestEditsOfFilesFindingsAndSamplesAreCaught(t *testing.T) {
	t.Parallel()
	path, _ := recordFunctions(t)
	record := must(os.ReadFile(path))
	const labelOnly = "" // which no game depends on
	for statement, resealed := range map[string]string{
		`UPDATE files SET file = 'other.py'`:                       labelOnly,
		`UPDATE files SET rivals = ''`:                             labelOnly,
		`DELETE FROM files WHERE bot = 2`:                          labelOnly,
		`INSERT INTO files VALUES (5, '', '')`:                     "fits no bot",
		`UPDATE findings SET depends_on = 'unknown' WHERE bot = 2`: labelOnly,
		`UPDATE findings SET depends_on = 'scores' WHERE bot = 1`:  `"chance" is said to depend on "scores"`,
		`UPDATE findings SET bot = 0 WHERE bot = 2`:                "fits no bot",
		`UPDATE findings SET answers = x'00' WHERE bot = 3`:        `"rolls"`,
		`UPDATE findings SET answers = NULL WHERE bot = 3`:         "must be played",
		`DELETE FROM findings WHERE bot = 1`:                       "must be played",
		`UPDATE bots SET mode = 'auto' WHERE id = 2`:               "unknown mode",
		`DELETE FROM samples WHERE bots = '[1,3]'`:                 "shares by sample",
		`UPDATE samples SET shares = '[1,1,1,1,1,1,1,1]'`:          "shares by sample",
		`UPDATE samples SET shares = '[1,1,1,1,1,1,1,2]'`:          "fit no computed pairing",
		`UPDATE samples SET shares = '[1,1]'`:                      "a pairing's samples",
		`UPDATE samples SET bots = '[1,2]' WHERE bots = '[1,3]'`:   "fit no computed pairing",
		`UPDATE samples SET bots = '[3,4]' WHERE bots = '[1,3]'`:   "shares by sample",
	} {
		path := fileWith(t, record)
		check(t, edit(path, statement))
		if _, err := show(path); !errors.Is(err, store.ErrDamaged) {
			t.Errorf("%s: got %v, want %v", statement, err, store.ErrDamaged)
		}
		err := reseal(path)
		if err == nil {
			_, err = verify(path)
		}
		if (err == nil) != (resealed == labelOnly) || (err != nil && !strings.Contains(err.Error(), resealed)) {
			t.Errorf("%s, resealed: got %v, want %q", statement, err, resealed)
		}
	}
}

func TestFunctionsResumeAfterEachWrite(t *testing.T) {
	t.Parallel()
	_, want := recordFunctions(t)
	const writes = 4 + 3 + 6 // entries, computed pairings and batches
	for n := range writes {
		path, tournament := newPath(t), functions()
		w := must(create(path, tournament))
		tournament.Journal = &failingJournal{w, n}
		if _, err := tournament.Run(t.Context()); !errors.Is(err, errStopped) {
			t.Fatalf("after %d writes: %v", n, err)
		}
		check(t, w.Close())
		if board, err := verify(path); err != nil || !board.Partial {
			t.Fatalf("after %d writes the record does not verify as partial: %v", n, err)
		}
		if diff := cmp.Diff(want, finish(t, must(store.Resume(path)), functions())) + cmp.Diff(want, must(verify(path))); diff != "" {
			t.Errorf("after %d writes (-unbroken +resumed):\n%s", n, diff)
		}
	}
}

// unneeded stands for a bot whose table is known.
type unneeded struct{}

func (unneeded) Launch(context.Context, protocol.Hello, results.Limits) (arena.Player, error) {
	return nil, errors.New("a bot was asked again")
}

func TestTablesAreReusedOnlyOnTheirSeed(t *testing.T) {
	t.Parallel()
	path, _ := recordFunctions(t)
	earlier := must(store.Open(path))
	defer func() { check(t, earlier.Close()) }()
	for _, suffix := range []string{"", "2"} {
		tournament := functions()
		tournament.Settings.Seed += suffix
		tournament.Entrants[1] = function("new", func(p pig.Position, random, _ int) bool { return p.Rolls > random })
		want := must(tournament.Run(t.Context()))
		if tournament.Earlier = earlier; suffix == "" {
			for _, i := range []int{0, 2, 3} {
				tournament.Entrants[i].Launcher = unneeded{}
			}
		}
		path := newPath(t)
		got := finish(t, must(create(path, tournament)), tournament)
		if diff := cmp.Diff(want, got, unprovable...) + cmp.Diff(got, must(verify(path))); diff != "" {
			t.Errorf("with the seed's suffix %q (-afresh +reused):\n%s", suffix, diff)
		}
	}
}
