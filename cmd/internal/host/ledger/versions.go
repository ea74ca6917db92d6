package ledger

import (
	"crypto/sha256"
	"fmt"
	"path"
	"time"

	"github.com/pigarena/pigarena/results"
)

// A Version is one submission. It stays its author's, so a team has those of whoever is in it now.
type Version struct {
	ID, Student, Team int64
	Source            string // the hash of its files
	Label             string // names them for people
	Arrived           time.Time
	Accepted          bool // it counts even if it is late
	Verdict
	// Elo and Place are the last that it had on the ladder, or 0. Elo is on the scale of a Moment.
	Elo   float64
	Place int
}

// A Verdict says whether a version can play.
type Verdict struct {
	Terms   string // identifies the rules and limits that it was judged under; empty until it has been
	CanPlay bool
	Notice  results.Notice
}

const selectVersions = `SELECT v.id, student, team, source, label, arrived, accepted, terms, can_play, notice, elo,
	place FROM versions v JOIN students s ON s.id = student `

func (v *Version) fields() []any {
	return []any{&v.ID, &v.Student, &v.Team, &v.Source, &v.Label, &v.Arrived, &v.Accepted, &v.Terms, &v.CanPlay,
		inJSON[results.Notice]{&v.Notice}, &v.Elo, &v.Place}
}

// Versions returns a team's, the newest first.
func (r Reader) Versions(team int64) ([]Version, error) {
	return all(r, (*Version).fields, selectVersions+`WHERE team = ? ORDER BY v.id DESC`, team)
}

// Version fails with ErrNone for an unknown id.
func (r Reader) Version(id int64) (Version, error) {
	return first(all(r, (*Version).fields, selectVersions+`WHERE v.id = ?`, id))
}

// Source returns the zip that has a hash.
func (r Reader) Source(hash string) ([]byte, error) {
	return first(all(r, itself[[]byte], `SELECT zip FROM sources WHERE hash = ?`, hash))
}

// Usage is what one student has stored.
type Usage struct {
	Versions int
	Bytes    int64
}

// Usage counts the same files once.
func (r Reader) Usage(student int64) (Usage, error) {
	return first(all(r, func(u *Usage) []any { return []any{&u.Versions, &u.Bytes} },
		`SELECT (SELECT count(*) FROM versions WHERE student = ?1), coalesce(sum(size), 0) FROM sources
		WHERE hash IN (SELECT source FROM versions WHERE student = ?1)`, student))
}

// HashOf returns the name under which a zip is stored.
func HashOf(zip []byte) string { return fmt.Sprintf("%x", sha256.Sum256(zip)) }

// AddVersion stores a version's Student, Label and Arrived with its files, which count for so many bytes.
// It returns its id.
func (c Change) AddVersion(v Version, zip []byte, size int64) (int64, error) {
	if err := c.do(`INSERT OR IGNORE INTO sources VALUES (?, ?, ?)`, HashOf(zip), size, zip); err != nil {
		return 0, err
	}
	return c.exec(`INSERT INTO versions (student, source, label, arrived) VALUES (?, ?, ?, ?)`,
		v.Student, HashOf(zip), v.Label, v.Arrived.UTC())
}

// SaveVerdict replaces a version's.
func (c Change) SaveVerdict(version int64, v Verdict) error {
	return c.do(`UPDATE versions SET terms = ?, can_play = ?, notice = ? WHERE id = ?`,
		v.Terms, v.CanPlay, asJSON(v.Notice), version)
}

// SaveRating replaces a version's.
func (c Change) SaveRating(version int64, elo float64, place int) error {
	return c.do(`UPDATE versions SET elo = ?, place = ? WHERE id = ?`, elo, place, version)
}

// Accept lets a version count though it is late, or takes that back.
func (c Change) Accept(version int64, accepted bool) error {
	return c.do(`UPDATE versions SET accepted = ? WHERE id = ?`, accepted, version)
}

// A Draft is the text in a student's editor. They have one for each extension.
type Draft struct {
	File     string `json:"file"`
	Text     string `json:"text"`
	Revision int    `json:"revision"` // counts the times that it has been saved
}

// Drafts returns the last that was saved first.
func (r Reader) Drafts(student int64) ([]Draft, error) {
	return all(r, func(d *Draft) []any { return []any{&d.File, &d.Text, &d.Revision} },
		`SELECT file, text, revision FROM drafts WHERE student = ? ORDER BY rowid DESC`, student)
}

// SaveDraft replaces the one with its extension.
func (c Change) SaveDraft(student int64, d Draft) error {
	return c.do(`REPLACE INTO drafts VALUES (?, ?, ?, ?, ?)`, student, path.Ext(d.File), d.File, d.Text, d.Revision)
}
