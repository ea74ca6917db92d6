package results_test

import (
	"testing"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/results"
)

func TestDigestCoversRulesNamesBatchesAndPolicies(t *testing.T) {
	seen := map[results.Hash]string{}
	for name, change := range map[string]func(*results.Record){
		"nothing":         func(*results.Record) {},
		"the variant":     func(r *results.Record) { r.Settings.Rules.Variant = pig.Hog },
		"the target":      func(r *results.Record) { r.Settings.Rules.Target++ },
		"the players":     func(r *results.Record) { r.Settings.Rules.Players++ },
		"the final round": func(r *results.Record) { r.Settings.Rules.FinalRound = true },
		"a name":          func(r *results.Record) { r.Entries[2].Name = "d" },
		"a name's end":    func(r *results.Record) { r.Matches[0].Table = []string{"ab", ""} },
		"a batch":         func(r *results.Record) { r.Matches[0].Rounds[0].Hashes[1][31]++ },
		"the legs' order": func(r *results.Record) { r.Matches[0].Rounds[0].Hashes = []results.Hash{{2}, {1}} },
		"a solved policy": func(r *results.Record) { r.Entries[2].Policy = []byte{1} },
	} {
		record := recordOf(2, played("a", "b", 1, 0, 0), solved("a", "c", 0.5))
		record.Matches[0].Rounds[0].Hashes = []results.Hash{{1}, {2}}
		change(record)
		if other, ok := seen[record.Digest()]; ok {
			t.Errorf("changing %s gives the same digest as changing %s", name, other)
		}
		seen[record.Digest()] = name
	}
}
