package ledger

import (
	"time"

	"github.com/pigarena/pigarena/results"
)

// Facts are what a contest has drawn for itself, and how far it has come.
type Facts struct {
	FinalSeed, LadderSeed             string
	AliasSecret                       string // makes the teams' pseudonyms
	RulesSalt                         string // keeps secret rules from being guessed by their hash
	InstructorLink, InstructorSession string
	ClassCode                         string // empty while nobody may join
	RosterHash                        string // of the last that was given at a start
	URL                               string // at which it was last hosted
	// Finals are numbered from 1, and 0 is none. Done is the latest that has ended.
	Running, Done, Published int
	ShowsFeedback            bool
}

const factColumns = `final_seed, ladder_seed, alias_secret, rules_salt, instructor_link, instructor_session,
	class_code, roster_hash, url, final_running, final_done, final_published, shows_feedback`

func (f *Facts) fields() []any {
	return []any{&f.FinalSeed, &f.LadderSeed, &f.AliasSecret, &f.RulesSalt, &f.InstructorLink, &f.InstructorSession,
		&f.ClassCode, &f.RosterHash, &f.URL, &f.Running, &f.Done, &f.Published, &f.ShowsFeedback}
}

// Facts fails with ErrNone until there are some.
func (r Reader) Facts() (Facts, error) {
	return first(all(r, (*Facts).fields, `SELECT `+factColumns+` FROM contest`))
}

// SaveFacts replaces them.
func (c Change) SaveFacts(f Facts) error {
	return c.do(`REPLACE INTO contest (id, `+factColumns+`) VALUES (1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		f.fields()...)
}

// A Moment has the ladder's ratings at one time, by the names in its record.
// They are shifted so that one house bot always has 1500, and so can be compared with those of other times.
type Moment struct {
	At  time.Time
	Elo map[string]float32
}

// Moments returns the oldest first.
func (r Reader) Moments() ([]Moment, error) {
	fields := func(m *Moment) []any { return []any{&m.At, inJSON[map[string]float32]{&m.Elo}} }
	return all(r, fields, `SELECT at, elo FROM moments ORDER BY at`)
}

// AddMoment also drops those that are later than a time.
func (c Change) AddMoment(m Moment, after time.Time) error {
	if err := c.do(`DELETE FROM moments WHERE at > ?`, after.UTC()); err != nil {
		return err
	}
	return c.do(`REPLACE INTO moments VALUES (?, ?)`, m.At.UTC(), asJSON(m.Elo))
}

// A Finalist is a student whose team has a version in a final.
type Finalist struct {
	Student, Team, Version int64
	Grade                  float64
	Feedback               string // empty until it has been graded
	Entrance               Entrance
}

// An Entrance is how a team's history stood when a final began, as partners and verdicts may change afterwards.
type Entrance struct {
	Number int `json:"number"` // of the version, from 1; 0 if that is not known
	// PassedOver says why newer versions did not play. The Bot of each names its version.
	PassedOver []results.Notice `json:"passed_over,omitempty"`
}

func (f *Finalist) fields() []any {
	return []any{&f.Student, &f.Team, &f.Version, &f.Grade, &f.Feedback, inJSON[Entrance]{&f.Entrance}}
}

const selectFinalists = `SELECT student, team, version, grade, feedback, entrance FROM finalists WHERE final = ?`

// Finalists returns those of one final.
func (r Reader) Finalists(final int) ([]Finalist, error) {
	return all(r, (*Finalist).fields, selectFinalists+` ORDER BY student`, final)
}

// Finalist fails with ErrNone for a student who was not in the final.
func (r Reader) Finalist(final int, student int64) (Finalist, error) {
	return first(all(r, (*Finalist).fields, selectFinalists+` AND student = ?`, final, student))
}

// SaveFinalists replaces those of one final.
func (c Change) SaveFinalists(final int, finalists []Finalist) error {
	err := c.do(`DELETE FROM finalists WHERE final = ?`, final)
	for i := 0; err == nil && i < len(finalists); i++ {
		f := finalists[i]
		err = c.do(`INSERT INTO finalists VALUES (?, ?, ?, ?, ?, ?, ?)`,
			final, f.Student, f.Team, f.Version, f.Grade, f.Feedback, asJSON(f.Entrance))
	}
	return err
}
