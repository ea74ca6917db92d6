package host

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
)

// MaxDraft is the most that the editor holds.
const MaxDraft = 256 << 10

// Drafts returns a student's, the latest first.
func (c *Contest) Drafts(s ledger.Student) ([]ledger.Draft, error) { return c.ledger.Drafts(s.ID) }

// SaveDraft keeps the editor's text on the server, since a lab's browsers are shared. The draft has the
// Revision that it was edited from, so that a stale page cannot replace newer work. It returns the next.
func (c *Contest) SaveDraft(s ledger.Student, draft ledger.Draft) (revision int, _ error) {
	extension := path.Ext(draft.File)
	switch {
	case len(draft.Text) > MaxDraft:
		return 0, refuse(TooLarge, "the editor holds %d KiB at most: upload a longer program as a file", MaxDraft>>10)
	case !bots.IsSource(draft.File) || len(draft.File) > maxName || extension != strings.ToLower(extension):
		return 0, refuse(contest.Invalid, "a draft needs the name of a program, such as bot.py")
	}
	if err := c.bench(s).allow(edits); err != nil {
		return 0, err
	}
	err := c.change(func(tx ledger.Change) error {
		kept, err := tx.Drafts(s.ID)
		i := slices.IndexFunc(kept, func(d ledger.Draft) bool { return path.Ext(d.File) == extension })
		if i >= 0 && kept[i].Revision != draft.Revision && kept[i].Text != draft.Text {
			return refuse(Closed, "this draft has been changed in another tab or browser")
		} else if i >= 0 {
			draft.Revision = kept[i].Revision
		}
		draft.Revision++
		return cmp.Or(err, tx.SaveDraft(s.ID, draft))
	})
	return draft.Revision, err
}
