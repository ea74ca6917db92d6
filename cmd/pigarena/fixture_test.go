package main

import (
	"context"
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

const sampleRecordSeed = "5f0c1d7e9a3b48c2a6e4d8f1b7039c55"

var writeFixture = flag.Bool("write-fixture", false, "write the fixture of a new record format, which must not exist yet")

// People keep their records for years. If this test fails, mend the program:
// the fixture and these figures never change.
func TestFormat1RecordStillVerifies(t *testing.T) {
	t.Parallel()
	const (
		fixture = "testdata/records/format1.db"
		digest  = "e1b0ff330db33088b29940ecaed44f6ba3f412417e7c3acf001c1bd5d205795b"
	)
	if *writeFixture {
		writeSampleRecord(t, fixture)
	}
	content, err := os.ReadFile(fixture)
	if err != nil {
		t.Fatal(err)
	}
	w := newWorkspace(t)
	w.write("t.db", string(content))
	want := results.Leaderboard{
		Digest: digest,
		Standings: []results.Standing{
			{Name: "bold", Score: 0.6776268, Games: 120, Wins: 85},
			{Name: "coin", Score: 0.5336410, Games: 180, Wins: 98},
			{Name: "meek", Score: 0.5158207, Games: 120, Wins: 69},
			{Name: "shaky", Score: 0.2729115, Games: 180, Wins: 48, Faults: 32},
		},
		Excluded: []results.Exclusion{{Name: "unfit", Reason: "panicked: no start"}},
	}
	for _, args := range [][]string{{"show"}, {"resume"}, {"verify", "--commitment", results.Commitment(sampleRecordSeed)}} {
		board, _ := w.leaderboard(append(args, "t.db")...)
		got := results.Leaderboard{Digest: board.Digest, Partial: board.Partial, Excluded: board.Excluded}
		for _, s := range board.Standings {
			got.Standings = append(got.Standings, results.Standing{Name: s.Name, Score: s.Score, Games: s.Games, Wins: s.Wins, Faults: s.Faults})
		}
		equalBoards(t, want, got, cmpopts.EquateApprox(0, 1e-6))
	}
	w.pigarena("replay", "t.db", "--bots", "coin,shaky", "--game", "60").endsWith(t, 0)
}

// writeSampleRecord records a tournament that has every kind of fact. By id, its
// bots are bold (tabulated), coin (live), meek (tabulated), shaky (faulting)
// and unfit (excluded).
func writeSampleRecord(t *testing.T, path string) {
	t.Helper()
	rules := pig.Standard()
	rules.Target = 20
	settings := results.NewSettings(rules, sampleRecordSeed)
	settings.Games, settings.Scoring, settings.Limits.MaxFaults = 60, results.Exact, 2
	settings.Batching = results.Batching{First: 10, Largest: 20, Window: 4}
	holdAt := func(total int) protocol.Bot {
		return protocol.PureBot(func(p pig.Position) pig.Action { return pig.HoldIf(p.TurnTotal >= total) })
	}
	coin := protocol.Bot{Mode: protocol.Interleaved, New: func(hello protocol.Hello) (protocol.Strategy, error) {
		random := rand.NewPCG(uint64(hello.Seed), 0)
		return protocol.StrategyFunc(func(protocol.Request) pig.Action { return pig.HoldIf(random.Uint64()%3 == 0) }), nil
	}}
	tournament := arena.Tournament{Settings: settings, Workers: 1, Entrants: []arena.Entrant{
		arena.InProcess("bold", holdAt(14)), arena.InProcess("coin", coin), arena.InProcess("meek", holdAt(6)), {Name: "shaky", Launcher: shakyBot{}},
		arena.InProcess("unfit", protocol.Bot{New: func(protocol.Hello) (protocol.Strategy, error) { panic("no start") }}),
	}}
	var entries []results.Entry
	for i := range tournament.Entrants {
		e := &tournament.Entrants[i]
		e.Source = results.Source{Spec: "class/" + e.Name + ".py", Hash: results.Commitment(e.Name)}
		entries = append(entries, results.Entry{Name: e.Name, Source: e.Source})
	}
	header := store.Header{Settings: settings, Program: "(devel)", Created: time.Unix(1e9, 0), Rerun: "pigarena run --field class"}
	writer, err := store.Create(path, header, entries)
	if err != nil {
		t.Fatal(err)
	}
	tournament.Journal = writer
	board, err := tournament.Run(t.Context())
	if err == nil {
		err = writer.Finish(board)
	}
	if err := errors.Join(err, writer.Close()); err != nil {
		t.Fatal(err)
	}
}

// shakyBot times out and crashes, without the wait or the process.
type shakyBot struct{}

func (b shakyBot) Launch(context.Context, protocol.Hello, results.Limits) (arena.Player, error) {
	return b, nil
}
func (shakyBot) Mode() protocol.Mode     { return protocol.Sequential }
func (shakyBot) Observe(*protocol.Event) {}
func (shakyBot) Close()                  {}

func (shakyBot) Decide(requests []protocol.Request, actions []pig.Action) error {
	for i, r := range requests {
		switch r.TurnTotal {
		case 13:
			return &results.Fault{Kind: results.Timeout, Message: "gave no reply in 1s", Advice: "flush each reply"}
		case 14:
			return &results.Fault{Kind: results.Crash, Message: "exited with status 1", Output: "IndexError"}
		}
		actions[i] = pig.HoldIf(r.TurnTotal >= 10)
	}
	return nil
}
