// Package notebook keeps a tournament in memory.
package notebook

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/results"
)

// A Notebook is an arena.Journal. A run plays only what it lacks, so between runs bots can be taken out and put in.
type Notebook struct {
	settings results.Settings

	mu      sync.Mutex
	entries map[string]results.Entry
	tables  map[string]*table // by keyOf
}

type table struct {
	results.Match
	batches []results.Batch
}

// keyOf sorts as the tables do.
func keyOf(names []string) string { return strings.Join(names, "\x00") }

// New returns an empty one.
func New(settings results.Settings) *Notebook {
	return &Notebook{settings: settings, entries: map[string]results.Entry{}, tables: map[string]*table{}}
}

// Record returns what there is so far, which later changes leave alone.
func (n *Notebook) Record() (*results.Record, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	record := &results.Record{Settings: n.settings, Entries: n.sortedEntries()}
	record.Matches = make([]results.Match, 0, len(n.tables))
	for _, key := range slices.Sorted(maps.Keys(n.tables)) {
		if match := n.tables[key].Match; match.Solved != nil || match.Rounds != nil {
			record.Matches = append(record.Matches, match)
		}
	}
	return record, nil
}

// Entries returns them in order of name.
func (n *Notebook) Entries() []results.Entry {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.sortedEntries()
}

func (n *Notebook) sortedEntries() []results.Entry {
	byName := func(a, b results.Entry) int { return cmp.Compare(a.Name, b.Name) }
	return slices.SortedFunc(maps.Values(n.entries), byName)
}

// Batches implements arena.Archive.
func (n *Notebook) Batches(names []string, firstDeal int) (legs []results.Batch, _ error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, batch := range cmp.Or(n.tables[keyOf(names)], new(table)).batches {
		if batch.FirstDeal == firstDeal {
			legs = append(legs, batch)
		}
	}
	slices.SortFunc(legs, func(a, b results.Batch) int { return a.Leg - b.Leg })
	return legs, nil
}

// SaveEntry implements arena.Journal.
func (n *Notebook) SaveEntry(entry results.Entry) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.entries[entry.Name] = entry
	return nil
}

// edit replaces a table with a copy, as a clone may share the old one.
func (n *Notebook) edit(names []string) *table {
	key := keyOf(names)
	t := *cmp.Or(n.tables[key], &table{Match: results.Match{Table: names}})
	t.Rounds, t.batches, n.tables[key] = slices.Clone(t.Rounds), slices.Clone(t.batches), &t
	return &t
}

// SaveBatch implements arena.Journal.
func (n *Notebook) SaveBatch(batch *results.Batch, round *results.Round) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	t := n.edit(batch.Table)
	isSame := func(b results.Batch) bool { return b.FirstDeal == batch.FirstDeal && b.Leg == batch.Leg }
	if !slices.ContainsFunc(t.batches, isSame) {
		t.batches = append(t.batches, *batch)
	}
	if round != nil {
		t.Rounds = append(t.Rounds, *round)
		slices.SortFunc(t.Rounds, func(a, b results.Round) int { return a.FirstDeal - b.FirstDeal })
	}
	return nil
}

// SaveSolved implements arena.Journal.
func (n *Notebook) SaveSolved(names []string, solved results.Solved) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.edit(names).Solved = &solved
	return nil
}

// Sync has nothing to do.
func (n *Notebook) Sync() error { return nil }

// Forget takes out some bots, with their tables. No run may be going on.
func (n *Notebook) Forget(bots map[string]bool) {
	n.KeepTables(func(names []string) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return bots[name] })
	})
	n.mu.Lock()
	defer n.mu.Unlock()
	maps.DeleteFunc(n.entries, func(name string, _ results.Entry) bool { return bots[name] })
}

// KeepTables takes out all others. No run may be going on.
func (n *Notebook) KeepTables(isWanted func(names []string) bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	maps.DeleteFunc(n.tables, func(_ string, t *table) bool { return !isWanted(t.Table) })
}

// Clone returns a notebook that later changes to this one leave alone.
func (n *Notebook) Clone() *Notebook {
	n.mu.Lock()
	defer n.mu.Unlock()
	return &Notebook{settings: n.settings, entries: maps.Clone(n.entries), tables: maps.Clone(n.tables)}
}

// Copy saves a record in a journal. Its batches come from the archive.
func Copy(to arena.Journal, record *results.Record, from arena.Archive) (err error) {
	for _, entry := range record.Entries {
		err = cmp.Or(err, to.SaveEntry(entry))
	}
	for i := 0; err == nil && i < len(record.Matches); i++ {
		match := record.Matches[i]
		if match.Solved != nil {
			err = to.SaveSolved(match.Table, *match.Solved)
		}
		for _, round := range match.Rounds {
			legs, unread := from.Batches(match.Table, round.FirstDeal)
			err = cmp.Or(err, unread)
			for leg := range legs {
				var completed *results.Round
				if leg == len(legs)-1 {
					completed = &round
				}
				err = cmp.Or(err, to.SaveBatch(&legs[leg], completed))
			}
		}
	}
	return err
}

// Play runs a tournament of one table, and returns its games. Nothing is computed in their place.
func Play(ctx context.Context, t arena.Tournament, games int) (played []*arena.Replay, _ error) {
	t.Settings.Games, t.Settings.Scoring = games, results.Wins
	book := New(t.Settings)
	t.Journal = book
	board, err := t.Run(ctx)
	if err != nil {
		return nil, err
	}
	replayer, err := arena.NewReplayer(book)
	if err != nil {
		return nil, err
	}
	err = replayer.Games(ctx, board.Matches[0].Bots, func(game *arena.Replay) { played = append(played, game) })
	return played, err
}
