package host

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
)

// LoadNewRoster is for a roster that is given at each start. If it is the same as the last time, it does
// nothing, so that what the instructor has changed since then stays.
func (c *Contest) LoadNewRoster(path string) (notes []string, _ error) {
	listed, err := course.ReadClassList(path)
	if err != nil {
		return nil, contest.AsInvalid(err)
	}
	hash := ledger.HashOf(course.EncodeRoster(listed))
	if hash == c.Facts().RosterHash {
		return nil, nil
	}
	if notes, err = c.loadRoster(listed); err != nil {
		return nil, err
	}
	return notes, c.changeFacts(func(f *ledger.Facts) { f.RosterHash = hash })
}

// loadRoster adds the students who are new, and ends joining by the class code. Nobody is removed.
// It returns what the instructor should be told.
func (c *Contest) loadRoster(listed []course.Student) (notes []string, _ error) {
	err := c.change(func(tx ledger.Change) error {
		students, err := tx.Students()
		absent, added, renamed := slices.Clone(students), 0, []string(nil)
		for _, l := range listed {
			s, isSame := ledger.Student{}, func(s ledger.Student) bool { return s.Listed.Key() == l.Key() }
			if i := slices.IndexFunc(students, isSame); i < 0 {
				added++
			} else if s, absent = students[i], slices.DeleteFunc(absent, isSame); !l.MayBe(s.Listed) {
				return refuse(contest.Invalid, "the roster gives the id %s to %s, but here it is %s's: "+
					"correct the roster, or that student on the instructor's page, so that no grade goes astray",
					l.ID, l.Name, s.Listed.Name)
			}
			if s.ID != 0 && s.Listed.Name != l.Name {
				renamed = append(renamed, s.Listed.Name+" is now "+l.Name)
			}
			l.Platform = cmp.Or(l.Platform, s.Listed.Platform)
			if s.Listed = l; len(students)+added > maxStudents {
				return refuse(contest.Invalid, "a contest can have %d students at most", maxStudents)
			}
			err = cmp.Or(err, tx.SaveStudent(&s))
		}
		notes = describeRoster(listed, added, renamed, absent)
		return err
	})
	if err != nil {
		return nil, err
	}
	return notes, c.SetJoining(false)
}

func describeRoster(listed []course.Student, added int, renamed []string, absent []ledger.Student) []string {
	notes := []string{fmt.Sprintf("Students on the roster: %d, of whom %d are new.", len(listed), added)}
	if renamed != nil {
		notes = append(notes, strings.Join(renamed, "; ")+".")
	}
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

// UploadRoster loads one from a browser.
func (c *Contest) UploadRoster(upload course.File) ([]string, error) {
	var listed []course.Student
	err := c.withUpload(upload, func(path string) (err error) {
		listed, err = course.ReadClassList(path)
		return contest.AsInvalid(err)
	})
	if err != nil {
		return nil, err
	}
	return c.loadRoster(listed)
}
