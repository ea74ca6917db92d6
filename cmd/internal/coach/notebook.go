package coach

import (
	"cmp"
	"slices"
	"sync"

	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/results"
)

// A notebook is an arena.Journal in memory, for one table. It keeps only what a replay needs.
type notebook struct {
	mu      sync.Mutex
	record  results.Record
	batches map[int][]results.Batch // by first deal
}

func (n *notebook) Record() (*results.Record, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return &results.Record{Settings: n.record.Settings, Entries: slices.Clone(n.record.Entries)}, nil
}

func (n *notebook) Batches(_ []string, firstDeal int) ([]results.Batch, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.SortedFunc(slices.Values(n.batches[firstDeal]), func(a, b results.Batch) int { return a.Leg - b.Leg }), nil
}

func (n *notebook) SaveEntry(entry results.Entry) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.record.Entries = append(n.record.Entries, entry)
	slices.SortFunc(n.record.Entries, func(a, b results.Entry) int { return cmp.Compare(a.Name, b.Name) })
	return nil
}

func (n *notebook) SaveBatch(batch *results.Batch, _ *results.Round) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.batches[batch.FirstDeal] = append(n.batches[batch.FirstDeal], *batch)
	return nil
}

// SaveSolved is never needed: the coach plays only what cannot be computed.
func (n *notebook) SaveSolved([]string, results.Solved) error { return nil }

func (n *notebook) Sync() error { return nil }

// turns returns nil for a bot that has no policy.
func (n *notebook) turns(name string) (*solver.Turns, error) {
	encoded := n.record.Entry(name).Policy
	if encoded == nil {
		return nil, nil
	}
	policy, err := solver.ReadPolicy(n.record.Settings.Rules, encoded)
	if err != nil {
		return nil, err
	}
	return policy.Turns(), nil
}
