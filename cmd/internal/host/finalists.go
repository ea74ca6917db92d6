package host

// Who plays in a final, and with which version. That stands, whoever is paired or parted afterwards.

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
	"github.com/pigarena/pigarena/results"
)

// finalistsOf enters a team that has nothing that plays with its newest version, so that it gets a grade and a reason.
func finalistsOf(records []record) (finalists []ledger.Finalist) {
	for _, r := range records {
		entered := slices.IndexFunc(r.versions, r.counts)
		if chosen := r.plan().chosen; chosen != nil {
			entered = slices.IndexFunc(r.versions, func(v ledger.Version) bool { return v.ID == chosen.ID })
		} else if entered < 0 {
			continue
		}
		f := ledger.Finalist{Team: r.ID, Version: r.versions[entered].ID, Entrance: r.entranceOf(entered)}
		for _, s := range r.members {
			f.Student = s.ID
			finalists = append(finalists, f)
		}
	}
	slices.SortFunc(finalists, func(a, b ledger.Finalist) int { return cmp.Compare(a.Student, b.Student) })
	return finalists
}

// entranceOf takes an index of the versions. Of the newer ones it tells of the last late one, and the last broken one.
func (r record) entranceOf(entered int) ledger.Entrance {
	entrance, isTold := ledger.Entrance{Number: len(r.versions) - entered}, map[bool]bool{}
	for i, v := range r.versions[:entered] {
		counts := r.counts(v)
		why := results.Notice{Message: "came after the deadline, and was not accepted for this final."}
		if counts {
			why = v.Notice
			why.Kind, why.Message = "", "could not play: it "+why.Message
		}
		why.Bot = fmt.Sprint("Version ", len(r.versions)-i)
		if !isTold[counts] {
			isTold[counts], entrance.PassedOver = true, append(entrance.PassedOver, why)
		}
	}
	return entrance
}
