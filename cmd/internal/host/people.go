package host

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/pigarena/pigarena/bots"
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

func relist(s course.Student, name, id string) (_ course.Student, err error) {
	var wrongID error
	s.Name, err = oneLine(name, "a name", maxName)
	if s.ID, wrongID = oneLine(id, "an id", maxName); err == nil && s.Name == "" {
		err = refuse(contest.Invalid, "a name is needed")
	}
	return s, cmp.Or(err, wrongID)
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

// LoadRoster adds the students who are new, and ends joining by the class code. Nobody is removed.
// It returns what the instructor should be told.
func (c *Contest) LoadRoster(path string) (notes []string, _ error) {
	listed, err := course.ReadClassList(path)
	if err != nil {
		return nil, contest.AsInvalid(err)
	}
	err = c.change(func(tx ledger.Change) error {
		students, err := tx.Students()
		absent, added := slices.Clone(students), 0
		for _, l := range listed {
			s, isSame := ledger.Student{}, func(s ledger.Student) bool { return s.Listed.Key() == l.Key() }
			if i := slices.IndexFunc(students, isSame); i < 0 {
				added++
			} else if s, absent = students[i], slices.DeleteFunc(absent, isSame); !l.MayBe(s.Listed) {
				return refuse(contest.Invalid, "the roster gives the id %s to %s, but here it is %s's: "+
					"correct one of them, so that no grade goes astray", l.ID, l.Name, s.Listed.Name)
			}
			l.Platform = cmp.Or(l.Platform, s.Listed.Platform)
			if s.Listed = l; len(students)+added > maxStudents {
				return refuse(contest.Invalid, "a contest can have %d students at most", maxStudents)
			}
			err = cmp.Or(err, tx.SaveStudent(&s))
		}
		notes = describeRoster(listed, added, absent)
		return err
	})
	if err != nil {
		return nil, err
	}
	return notes, c.SetJoining(false)
}

func describeRoster(listed []course.Student, added int, absent []ledger.Student) []string {
	notes := []string{fmt.Sprintf("Students on the roster: %d, of whom %d are new.", len(listed), added)}
	var names []string
	for _, s := range absent {
		names = append(names, s.Listed.String())
	}
	if names != nil {
		notes = append(notes, "Not on it, and kept: "+contest.ListNames(names)+".")
	}
	if warning := course.AboutCodePage(listed); warning != "" {
		notes = append(notes, "Check the names: "+warning+".")
	}
	return notes
}

// withUpload gives a reader of files one that was uploaded, and has its errors call that by its own name.
func (c *Contest) withUpload(upload course.File, read func(path string) error) error {
	dir, err := os.MkdirTemp(c.path(scratchDir), "upload-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }() // the next start does it otherwise
	path := filepath.Join(dir, "upload")
	if err := os.WriteFile(path, upload.Content, 0o600); err != nil {
		return err
	}
	if err = read(path); err != nil && strings.Contains(err.Error(), path) {
		return contest.AsInvalid(errors.New(strings.ReplaceAll(err.Error(), path, fmt.Sprintf("%.80s", upload.Name))))
	}
	return err
}

// UploadRoster is LoadRoster for a file from a browser.
func (c *Contest) UploadRoster(upload course.File) (notes []string, err error) {
	err = c.withUpload(upload, func(path string) (err error) {
		notes, err = c.LoadRoster(path)
		return err
	})
	return notes, err
}

// Enter returns the student whose link has a secret. The link stays good, as a mail scanner may have come first.
func (c *Contest) Enter(secret string) (ledger.Student, error) {
	s, err := c.ledger.ByLink(secret)
	if err == nil && !s.HasCome {
		_ = c.editStudent(s.ID, func(s *ledger.Student) { s.HasCome = true }) // which must keep nobody out
	}
	return s, known(err)
}

// Visitor returns the student whose browser has a session.
func (c *Contest) Visitor(session string) (ledger.Student, error) {
	s, err := c.ledger.BySession(session)
	return s, known(err)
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

// ResetInstructor makes a new link, and signs out every browser.
func (c *Contest) ResetInstructor() error {
	return c.changeFacts(func(f *ledger.Facts) { f.InstructorLink, f.InstructorSession = rand.Text(), rand.Text() })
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
		if s.Listed, err = relist(s.Listed, *cmp.Or(edit.Name, &s.Listed.Name), *cmp.Or(edit.ID, &s.Listed.ID)); err != nil {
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

// SetURL notes where the contest is hosted, for its links.
func (c *Contest) SetURL(url string) error {
	return c.changeFacts(func(f *ledger.Facts) { f.URL = url })
}

// LinkTo has its secret after the #, which a browser sends to no server: so no log or referrer can have it.
func LinkTo(url, secret string) string { return url + "enter#" + secret }

// Links returns a row for each student, under a heading.
func (c *Contest) Links() ([][]string, error) { return links(c.ledger, c.Facts().URL) }

// ReadLinks is Links for a contest that another process may be hosting. With no URL, it takes the last.
func ReadLinks(ctx context.Context, dir, url string) (_ [][]string, err error) {
	l, err := openLedger(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, l.Close()) }()
	facts, err := l.Facts()
	if err != nil {
		return nil, err
	}
	return links(l, cmp.Or(url, facts.URL))
}

func links(l *ledger.Ledger, url string) ([][]string, error) {
	students, err := l.Students()
	rows := [][]string{{"id", "name", "link"}}
	for _, s := range students {
		rows = append(rows,
			[]string{results.SpreadsheetText(s.Listed.ID), results.SpreadsheetText(s.Listed.Name), LinkTo(url, s.Link)})
	}
	return rows, err
}
