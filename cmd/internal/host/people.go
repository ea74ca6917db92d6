package host

import (
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
	"github.com/pigarena/pigarena/cmd/internal/sheet"
	"github.com/pigarena/pigarena/results"
)

const (
	maxStudents = 1000
	maxTeamName = 32
	maxName     = 100
)

// newClassCode has 40 bits, in letters that cannot be taken for each other on a projector.
func newClassCode() string {
	const letters = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"
	code := make([]byte, 8)
	_, _ = rand.Read(code) // never fails
	for i := range code {
		code[i] = letters[int(code[i])%len(letters)]
	}
	return string(code[:4]) + "-" + string(code[4:])
}

// SetJoining makes a new class code, or leaves none.
func (c *Contest) SetJoining(isOpen bool) error {
	return c.changeFacts(func(f *ledger.Facts) {
		if f.ClassCode = ""; isOpen {
			f.ClassCode = newClassCode()
		}
	})
}

// ErrWrongCode is Join's refusal of a guess.
var ErrWrongCode = refuse(Unknown, "that is not the class code: check it, or ask your instructor")

// Join adds a student who knows the class code. The id may be empty.
func (c *Contest) Join(code, name, id string) (s ledger.Student, err error) {
	bare := func(code string) []byte {
		return []byte(strings.NewReplacer("-", "", " ", "").Replace(sheet.Fold(code)))
	}
	if own := c.Facts().ClassCode; own == "" {
		return s, refuse(Closed, "this contest takes no class code: use your private link, or ask your instructor")
	} else if subtle.ConstantTimeCompare(bare(code), bare(own)) != 1 {
		return s, ErrWrongCode
	}
	if s.Listed, err = relist(s.Listed, name, id); err != nil {
		return s, err
	}
	s.HasCome = true
	err = c.change(func(tx ledger.Change) error {
		all, err := tx.Students()
		if len(all) >= maxStudents {
			return refuse(Closed, "this contest is full")
		}
		if err = cmp.Or(err, tx.SaveStudent(&s)); errors.Is(err, ledger.ErrTaken) {
			return refuse(contest.Invalid, "somebody has joined with that id: if it was you, open your private link, "+
				"or ask your instructor for it")
		}
		return err
	})
	return s, err
}

func relist(s course.Student, name, id string) (course.Student, error) {
	name, wrongName := oneLine(name, "a name", maxName)
	id, wrongID := oneLine(id, "an id", maxName)
	s, err := s.Renamed(name, id)
	return s, cmp.Or(wrongName, wrongID, contest.AsInvalid(err))
}

// oneLine tidies typed text, and refuses what could not be shown as it is.
func oneLine(text, what string, most int) (string, error) {
	text = norm.NFC.String(strings.Join(strings.Fields(text), " "))
	if utf8.RuneCountInString(text) > most {
		return "", refuse(contest.Invalid, "%s can have %d characters at most", what, most)
	} else if results.Printable(text) != text {
		return "", refuse(contest.Invalid, "%s cannot have hidden or control characters", what)
	}
	return text, nil
}

func (c *Contest) editStudent(id int64, edit func(*ledger.Student)) error {
	return c.change(func(tx ledger.Change) error {
		s, err := tx.Student(id)
		if err != nil {
			return err
		}
		edit(&s)
		return tx.SaveStudent(&s)
	})
}

// A StudentEdit is the instructor's. What is left out stays as it is.
type StudentEdit struct {
	Name      *string `json:"name"`
	ID        *string `json:"id"`
	Extension *string `json:"extension"` // a time, or empty for none
	Partner   *int64  `json:"partner"`   // the student whose team to join, or 0 to be alone
	ResetLink bool    `json:"reset_link"`
}

// EditStudent makes all of the changes, or none.
func (c *Contest) EditStudent(id int64, edit StudentEdit) error {
	var before, s ledger.Student
	err := c.change(func(tx ledger.Change) (err error) {
		if before, err = tx.Student(id); err != nil {
			return err
		}
		s = before
		s.Listed, err = relist(s.Listed, *cmp.Or(edit.Name, &s.Listed.Name), *cmp.Or(edit.ID, &s.Listed.ID))
		if err != nil {
			return err
		}
		if edit.Extension != nil {
			if s.Extension, err = course.ParseTime(*edit.Extension); err != nil && *edit.Extension != "" {
				return refuse(contest.Invalid, "for an extension, %w", err)
			}
		}
		if edit.Partner != nil {
			if s.Team, err = teamWith(tx, s, *edit.Partner); err != nil {
				return err
			}
		}
		if edit.ResetLink {
			s.Link = ""
		}
		if err = tx.SaveStudent(&s); errors.Is(err, ledger.ErrTaken) {
			return refuse(contest.Invalid, "another student has the id %s", s.Listed.ID)
		}
		return err
	})
	if err != nil {
		return err
	}
	return cmp.Or(c.review(before.Team), c.review(s.Team))
}

// teamWith returns 0 for a new team.
func teamWith(tx ledger.Change, s ledger.Student, partner int64) (int64, error) {
	if partner != 0 {
		other, err := tx.Student(partner)
		return other.Team, err
	}
	members, err := tx.Members(s.Team)
	if len(members) > 1 {
		return 0, err
	}
	return s.Team, err
}
