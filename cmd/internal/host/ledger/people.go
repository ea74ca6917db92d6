package ledger

import (
	"crypto/rand"
	"slices"
	"time"

	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/sheet"
)

// A Student is in one Team, alone or with partners.
type Student struct {
	ID, Team      int64
	Listed        course.Student // its Name, ID, Email and Platform
	Link, Session string         // the secret in the private link, and the one that a browser trades it for
	Extension     time.Time
	HasCome       bool   // the link has been used
	Stuck         string // why the last try failed
}

const selectStudents = `SELECT id, team, name, school_id, email, platform, link, session, extension, has_come, stuck
	FROM students `

func (s *Student) fields() []any {
	return []any{&s.ID, &s.Team, &s.Listed.Name, &s.Listed.ID, &s.Listed.Email, &s.Listed.Platform,
		&s.Link, &s.Session, &s.Extension, &s.HasCome, &s.Stuck}
}

// Students returns them in the order in which they came.
func (r Reader) Students() ([]Student, error) {
	return all(r, (*Student).fields, selectStudents+`ORDER BY id`)
}

// Members returns a team's.
func (r Reader) Members(team int64) ([]Student, error) {
	return all(r, (*Student).fields, selectStudents+`WHERE team = ? ORDER BY id`, team)
}

// Student fails with ErrNone for an unknown id.
func (r Reader) Student(id int64) (Student, error) {
	return first(all(r, (*Student).fields, selectStudents+`WHERE id = ?`, id))
}

// ByLink fails with ErrNone for a secret that is nobody's.
func (r Reader) ByLink(secret string) (Student, error) {
	return first(all(r, (*Student).fields, selectStudents+`WHERE link = ?`, secret))
}

// BySession fails with ErrNone for a secret that is nobody's.
func (r Reader) BySession(secret string) (Student, error) {
	return first(all(r, (*Student).fields, selectStudents+`WHERE session = ?`, secret))
}

// SaveStudent gives a student what they lack of an id, a team and secrets. It fails with ErrTaken if their listed
// id is another's.
func (c Change) SaveStudent(s *Student) (err error) {
	if s.Team == 0 {
		if s.Team, err = c.exec(`INSERT INTO teams DEFAULT VALUES`); err != nil {
			return err
		}
	}
	if s.Link == "" {
		s.Link, s.Session = rand.Text(), rand.Text()
	}
	const columns = `(team, name, school_id, email, platform, link, session, extension, has_come, stuck, id_key)`
	const values = `(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, ''))`
	s.Extension = s.Extension.UTC()
	args := slices.Concat(s.fields()[1:], []any{s.Listed.Key()})
	if s.ID == 0 {
		s.ID, err = c.exec(`INSERT INTO students `+columns+` VALUES `+values, args...)
		return err
	}
	return c.do(`UPDATE students SET `+columns+` = `+values+` WHERE id = ?`, append(args, s.ID)...)
}

// A Team has one place on the ladder.
type Team struct {
	ID      int64
	Name    string // empty until it has chosen one
	IsFixed bool   // the instructor has given it
	Removed bool
}

const selectTeams = `SELECT id, name, name_fixed, removed FROM teams `

func (t *Team) fields() []any { return []any{&t.ID, &t.Name, &t.IsFixed, &t.Removed} }

// Teams also returns those that their students have left.
func (r Reader) Teams() ([]Team, error) { return all(r, (*Team).fields, selectTeams+`ORDER BY id`) }

// Team fails with ErrNone for an unknown id.
func (r Reader) Team(id int64) (Team, error) {
	return first(all(r, (*Team).fields, selectTeams+`WHERE id = ?`, id))
}

// SaveTeam fails with ErrTaken if another has its name, in any letter case.
func (c Change) SaveTeam(t Team) error {
	return c.do(`UPDATE teams SET name = ?, name_key = nullif(?, ''), name_fixed = ?, removed = ? WHERE id = ?`,
		t.Name, sheet.Fold(t.Name), t.IsFixed, t.Removed, t.ID)
}
