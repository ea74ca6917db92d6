package arena_test

// What verify and rerun make of a record with tables.

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// An archive is a Journal in memory.
type archive struct {
	mu      sync.Mutex
	record  results.Record
	batches []results.Batch
}

func archiveOf(t *testing.T, tournament arena.Tournament) *archive {
	t.Helper()
	a := &archive{record: results.Record{Settings: tournament.Settings}}
	tournament.Journal = a
	leaderboardOf(t, tournament)
	return a
}

func replayerOf(t *testing.T, a *archive) *arena.Replayer {
	t.Helper()
	replayer, err := arena.NewReplayer(a)
	if err != nil {
		t.Fatal(err)
	}
	return replayer
}

func (a *archive) Record() (*results.Record, error) {
	return &results.Record{Settings: a.record.Settings, Entries: slices.Clone(a.record.Entries), Matches: slices.Clone(a.record.Matches)}, nil
}

func (a *archive) Batches(table []string, firstDeal int) (legs []results.Batch, _ error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, b := range a.batches {
		if slices.Equal(b.Table, table) && b.FirstDeal == firstDeal {
			legs = append(legs, b)
		}
	}
	slices.SortFunc(legs, func(a, b results.Batch) int { return a.Leg - b.Leg })
	return legs, nil
}

func (*archive) Sync() error { return nil }

func (a *archive) SaveEntry(e results.Entry) error {
	a.record.Entries = append(a.record.Entries, e)
	slices.SortFunc(a.record.Entries, func(a, b results.Entry) int { return cmp.Compare(a.Name, b.Name) })
	return nil
}

func matchIn(r *results.Record, table ...string) *results.Match {
	i, found := slices.BinarySearchFunc(r.Matches, table, func(m results.Match, table []string) int { return slices.Compare(m.Table, table) })
	if !found {
		r.Matches = slices.Insert(r.Matches, i, results.Match{Table: table})
	}
	return &r.Matches[i]
}

func (a *archive) SaveSolved(table []string, solved results.Solved) error {
	matchIn(&a.record, table...).Solved = &solved
	return nil
}

func (a *archive) SaveBatch(b *results.Batch, round *results.Round) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.batches = append(a.batches, *b); round != nil {
		match := matchIn(&a.record, b.Table...)
		match.Rounds = append(match.Rounds, *round)
		slices.SortFunc(match.Rounds, func(a, b results.Round) int { return a.FirstDeal - b.FirstDeal })
	}
	return nil
}

func wantDiscrepancy(t *testing.T, what string, err error, naming string) {
	t.Helper()
	if !errors.As(err, new(*arena.Discrepancy)) || !strings.Contains(err.Error(), naming) {
		t.Errorf("%s: got %v, want a discrepancy with %q", what, err, naming)
	}
}

func TestVerifyNamesAForgedTableSampleOrFinding(t *testing.T) {
	t.Parallel()
	honest := archiveOf(t, everyKind())
	board, err := arena.Verify(t.Context(), honest, true, nil)
	if diff := gocmp.Diff(leaderboardOf(t, everyKind()), board); err != nil || diff != "" {
		t.Fatalf("%v (-played +verified):\n%s", err, diff)
	}
	type forgery func(*results.Record)
	table := func(name string, edit func([]byte) []byte) forgery {
		return func(r *results.Record) { r.Entry(name).Table = edit(slices.Clone(r.Entry(name).Table)) }
	}
	// After the header, a layer starts with the count of its sets, and then the bits of the opening position.
	flip := func(encoded []byte) []byte { encoded[4] ^= 1 << 4; return encoded }
	solved := func(a, b string, edit func(*results.Solved)) forgery {
		return func(r *results.Record) {
			match := matchIn(r, a, b)
			match.Solved = new(*match.Solved)
			edit(match.Solved)
		}
	}
	found := func(name string, finding results.Finding) forgery {
		return func(r *results.Record) { r.Entry(name).Found = finding }
	}
	for what, c := range map[string]struct {
		forge  forgery
		naming string
	}{
		"an answer of a sample": {table("chance", flip), "chance, errs: the exact chances"},
		"an answer by rolls":    {table("rolls", flip), "chance, rolls: the exact chances"},
		"a table cut short":     {table("errs", func(b []byte) []byte { return b[:len(b)-1] }), `"errs" is damaged`},
		"no table":              {table("rolls", func([]byte) []byte { return nil }), "chance, rolls: an exact result"},
		"fewer samples": {table("errs", func(b []byte) []byte { return slices.Concat([]byte{0, 2, 1}, b[3:], b[3:]) }),
			`"errs" is damaged`},
		"a table beside a policy": {func(r *results.Record) { r.Entry("scores").Table = r.Entry("errs").Table }, `"scores"`},
		"a table for a memory":    {func(r *results.Record) { r.Entry("memory").Table = r.Entry("errs").Table }, `"memory"`},
		"a sample":                {solved("chance", "rolls", func(s *results.Solved) { s.Samples[7] += 1e-6 }), "chance, rolls: the shares by sample"},
		"no samples":              {solved("chance", "scores", func(s *results.Solved) { clear(s.Samples[:]) }), "chance, scores: the shares by sample"},
		"samples of exact bots":   {solved("errs", "rolls", func(s *results.Solved) { s.Samples[0] = 0.5 }), "errs, rolls: the shares by sample"},
		"chance as rolls":         {found("chance", results.OnRolls), `"chance"`},
		"rolls as chance":         {found("rolls", results.OnChance), `"rolls"`},
		"rolls as scores":         {found("rolls", results.OnScores), `"rolls"`},
		"a policy as memory":      {found("scores", results.OnMemory), `"scores"`},
		"memory as scores":        {found("memory", results.OnScores), `"memory"`},
		"no finding for a table":  {found("errs", ""), `"errs"`},
		"an unknown finding":      {found("memory", "the moon"), `"memory"`},
		"memory as pure":          {func(r *results.Record) { r.Entry("memory").Mode = protocol.Pure }, `"memory"`},
	} {
		record, _ := honest.Record()
		c.forge(record)
		_, err := arena.Verify(t.Context(), &archive{record: *record, batches: honest.batches}, true, nil)
		wantDiscrepancy(t, what, err, c.naming)
	}
}

func TestRerunNamesAFunctionThatHasChanged(t *testing.T) {
	t.Parallel()
	record := archiveOf(t, everyKind())
	if err := everyKind().Rerun(t.Context(), record); err != nil {
		t.Fatal(err)
	}
	// No recorded game gets there.
	remote := func(c *call) bool { return c.Score == 0 && c.Opponents[0] == 19 && c.TurnTotal == 2 }
	or := func(hold shouldHold) shouldHold { return func(c *call) bool { return hold(c) || remote(c) } }
	for _, c := range []struct {
		bot    arena.Entrant
		naming string
	}{
		{function("chance", holdsBetween(4, 13)), "chance"},
		{function("errs", holdsAt(9)), "errs"},
		{function("errs", or(holdsAt(9)).erringIf(atSeven)), "errs"},
		{function("rolls", or(holdsAfter(2))), "rolls"},
		{function("memory", holdsEvery(3)), "memory (with"},
		{function("scores", or(holdsAt(8))), "scores"},
		{function("scores", holdsAt(8).erringIf(remote)), "scores"},
	} {
		tournament := everyKind()
		tournament.Entrants[slices.IndexFunc(tournament.Entrants, func(e arena.Entrant) bool { return e.Name == c.bot.Name })] = c.bot
		err := tournament.Rerun(t.Context(), record)
		if found, ok := errors.AsType[*arena.Discrepancy](err); !ok || !strings.Contains(found.Problem, c.naming) {
			t.Errorf("a changed %s gives %v", c.bot.Name, err)
		}
	}
}
