package host

// Private links, and the sessions that they are traded for.

import (
	"cmp"
	"context"
	"crypto/rand"

	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
	"github.com/pigarena/pigarena/results"
)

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

// ResetInstructor makes a new link, and signs out every browser.
func (c *Contest) ResetInstructor() error {
	return c.changeFacts(func(f *ledger.Facts) { f.InstructorLink, f.InstructorSession = rand.Text(), rand.Text() })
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
