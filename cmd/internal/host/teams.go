package host

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
	"github.com/pigarena/pigarena/cmd/internal/sheet"
)

// A TeamEdit is the instructor's. What is left out stays as it is.
type TeamEdit struct {
	Name    *string `json:"name"` // which the team then cannot change; an empty one lets it choose again
	Removed *bool   `json:"removed"`
}

// EditTeam renames a team, takes it out of the contest, or puts it back. Its versions are kept.
func (c *Contest) EditTeam(id int64, edit TeamEdit) error {
	return cmp.Or(c.editTeam(id, func(t *ledger.Team) (err error) {
		if t.Removed = *cmp.Or(edit.Removed, &t.Removed); edit.Name != nil {
			t.Name, err = teamName(*edit.Name)
			t.IsFixed = t.Name != ""
		}
		return err
	}), c.review(id))
}

// Rename is a team's own choice of name. An empty one brings back its pseudonym.
func (c *Contest) Rename(s ledger.Student, name string) error {
	if err := c.bench(s).allow(edits); err != nil {
		return err
	}
	return c.editTeam(s.Team, func(t *ledger.Team) (err error) {
		if t.IsFixed || c.Facts().Published > 0 {
			return refuse(Closed, "only your instructor can change your team's name now")
		}
		if name == c.pseudonym(t.ID) {
			name = ""
		}
		t.Name, err = teamName(name)
		return err
	})
}

func (c *Contest) editTeam(id int64, edit func(*ledger.Team) error) error {
	err := c.change(func(tx ledger.Change) error {
		t, err := tx.Team(id)
		if err = cmp.Or(err, edit(&t)); err != nil {
			return err
		}
		if err = tx.SaveTeam(t); errors.Is(err, ledger.ErrTaken) {
			return refuse(contest.Invalid, "another team is called that: choose a different name")
		}
		return err
	})
	if err == nil {
		err = c.rename()
	}
	return err
}

var likeAPseudonym = regexp.MustCompile(`^[a-z]+-[a-z]+-[0-9a-f]{6}$`)

func teamName(typed string) (string, error) {
	name, err := oneLine(typed, "a team's name", maxTeamName)
	isSeen := func(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number, unicode.Symbol) }
	if _, notHouse := bots.House(sheet.Fold(name)); notHouse == nil || likeAPseudonym.MatchString(sheet.Fold(name)) {
		err = refuse(contest.Invalid, "that looks like the name of a house bot or a pseudonym: choose a different one")
	} else if name != "" && !strings.ContainsFunc(name, isSeen) {
		err = refuse(contest.Invalid, "a team's name needs a letter, a digit or a symbol")
	}
	return name, err
}

// folderOf names a team's bot for the instructor, and pseudonym for everybody else. Neither ever changes.
func folderOf(team int64) string { return fmt.Sprint("team-", team) }

func (c *Contest) pseudonym(team int64) string { return c.key.Pseudonym(folderOf(team)) }

// deadlineOf is the zero time if there is none. Partners share the longest extension.
func deadlineOf(t *terms, members []ledger.Student) time.Time {
	deadline := t.Deadline
	for _, s := range members {
		if !deadline.IsZero() && s.Extension.After(deadline) {
			deadline = s.Extension
		}
	}
	return deadline
}
