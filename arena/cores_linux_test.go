package arena_test

import (
	"testing"

	"golang.org/x/sys/unix"

	"github.com/pigarena/pigarena/protocol"
)

func TestARerunAsksForTablesOnOneCoreAsTheRunDid(t *testing.T) {
	t.Parallel()
	tournament := computing(latestOf(1, quickRules(2), 2, houseEntrants("hold:10", "random")...))
	for i := range tournament.Entrants {
		tapInto(&tournament.Entrants[i]).onLaunch = func(protocol.Hello) error {
			var cores unix.CPUSet
			if err := unix.SchedGetaffinity(0, &cores); err != nil || cores.Count() != 1 {
				t.Errorf("a bot starts with %d cores (%v)", cores.Count(), err)
			}
			return nil
		}
	}
	if err := tournament.Rerun(t.Context(), archiveOf(t, tournament)); err != nil {
		t.Error(err)
	}
}
