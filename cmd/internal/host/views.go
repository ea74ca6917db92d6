package host

// What strangers and students are shown.

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
	"github.com/pigarena/pigarena/cmd/internal/rulebook"
	"github.com/pigarena/pigarena/results"
)

// A Front is for anybody.
type Front struct {
	Title        string    `json:"title"`
	Announcement string    `json:"announcement"` // in Markdown
	Deadline     time.Time `json:"deadline,omitzero"`
	IsPast       bool      `json:"is_past"`
	Rules        string    `json:"rules"`
	HowToPlay    []string  `json:"how_to_play"`
	Commitment   string    `json:"commitment"`           // to the final's seed
	RulesHash    string    `json:"rules_hash,omitempty"` // of the final's, if they are secret
	IsJoining    bool      `json:"is_joining"`
	IsUnconfined bool      `json:"is_unconfined,omitempty"`

	Rows      []Row     `json:"rows"`
	IsExact   bool      `json:"is_exact"`
	IsPartial bool      `json:"is_partial"`
	Updated   time.Time `json:"updated"`
	Pending   int       `json:"pending"`
	Final     *Final    `json:"final,omitempty"` // once it is published
}

// Front returns what the front page shows.
func (c *Contest) Front() Front {
	c.mu.Lock()
	defer c.mu.Unlock()
	t, s := c.terms, c.standing
	f := Front{Title: t.Title, Announcement: t.announcement, Deadline: t.Deadline, IsPast: t.isPast(),
		Rules: t.Settings.Rules.String(), HowToPlay: rulebook.HowToPlay(t.Settings.Rules),
		Commitment: results.Commitment(c.facts.FinalSeed), IsJoining: c.facts.ClassCode != "",
		IsUnconfined: c.unconfined != nil, Rows: s.rows, IsExact: s.record.Board.Scoring == results.Exact,
		IsPartial: s.record.Board.Partial && len(s.rows) > 0, Updated: s.record.Changed, Pending: c.pending()}
	if t.FinalRules != nil {
		f.RulesHash = fmt.Sprintf("%x", sha256.Sum256([]byte(t.final.Rules.House.Text())))
	}
	if c.published != nil {
		f.Final = c.published.show(s.names)
	}
	return f
}

// Title returns the contest's.
func (c *Contest) Title() string { return c.currentTerms().Title }

// Game returns the rules and limits of the ladder.
func (c *Contest) Game() (pig.Rules, results.Limits) {
	s := c.currentTerms().Settings
	return s.Rules, s.Limits
}

// A Team is for its members and the instructor.
type Team struct {
	ID       int64     `json:"id"`
	Name     string    `json:"name"`
	Key      string    `json:"key"` // its pseudonym
	IsFixed  bool      `json:"is_fixed"`
	Removed  bool      `json:"removed"`
	Members  int       `json:"members"`
	Deadline time.Time `json:"deadline,omitzero"` // with any extension
	Versions []Version `json:"versions"`          // the newest first
}

// A Version is one line of a team's history.
type Version struct {
	ID       int64        `json:"id"`
	Number   int          `json:"number"`
	Label    string       `json:"label"`
	Arrived  time.Time    `json:"arrived"`
	Author   int64        `json:"author"`
	State    VersionState `json:"state"`
	IsLate   bool         `json:"is_late"`
	Accepted bool         `json:"accepted"`
	// Problem says why it cannot play, or what goes wrong when it does. Brief is that on one line.
	Problem string  `json:"problem,omitempty"`
	Brief   string  `json:"brief,omitempty"`
	Elo     float64 `json:"elo,omitempty"` // its last on the ladder, on today's scale
	Place   int     `json:"place,omitempty"`
}

// A VersionState is what has become of a version.
type VersionState string

// The states.
const (
	Unjudged   VersionState = "unjudged"
	CannotPlay VersionState = "cannot_play"
	CanPlay    VersionState = "can_play" // but another does, or it does not count
	Entering   VersionState = "entering" // it is the team's bot, and is about to be ranked
	Ranked     VersionState = "ranked"
)

func (c *Contest) teamOf(r record) Team {
	team := Team{ID: r.ID, Name: cmp.Or(r.Name, c.pseudonym(r.ID)), Key: c.pseudonym(r.ID), IsFixed: r.IsFixed,
		Removed: r.Removed, Members: len(r.members), Deadline: r.deadline, Versions: []Version{}}
	p, shift := r.plan(), c.currentStanding().shift
	for i, v := range r.versions {
		shown := Version{ID: v.ID, Number: len(r.versions) - i, Label: v.Label, Arrived: v.Arrived, Author: v.Student,
			State: CanPlay, IsLate: r.isLate(v), Accepted: v.Accepted, Place: v.Place}
		if v.Place > 0 {
			shown.Elo = math.Round(10*(v.Elo+shift)) / 10
		}
		switch {
		case v.Terms == "" || p.rival == &r.versions[i]:
			shown.State, v.Notice = Unjudged, results.Notice{}
		case !v.CanPlay:
			shown.State, v.Notice.Kind = CannotPlay, ""
		case p.chosen == &r.versions[i]:
			v.Notice = c.onLadder(v, &shown)
		}
		if v.Notice.Bot = "It"; v.Notice.Message != "" {
			shown.Problem, shown.Brief = strings.Join(v.Notice.Lines(), "\n"), v.Notice.Brief()
		}
		team.Versions = append(team.Versions, shown)
	}
	return team
}

// onLadder fills in how a team's chosen version stands, and returns what goes wrong for it there.
func (c *Contest) onLadder(v ledger.Version, shown *Version) results.Notice {
	c.mu.Lock()
	defer c.mu.Unlock()
	if shown.State = Entering; !c.isShown(v) {
		return v.Notice
	}
	name, record := c.pseudonym(v.Team), c.standing.record
	shown.State = Ranked
	if row := c.rowOf(&v); row != nil {
		shown.Elo, shown.Place = row.Elo, row.Place
	}
	i := slices.IndexFunc(record.Board.Standings, func(s results.Standing) bool { return s.Name == name })
	switch {
	case i < 0:
		shown.State = CanPlay
		return shorten(record.Facts.Entry(name).Notice(), c.pathOf(v))
	case record.Board.Standings[i].OutOfTime:
		return results.Notice{Message: "has run out of time on the ladder, and forfeits its games there",
			Fix: "make it answer sooner and fault less, and submit it again"}
	case record.Board.Standings[i].Faults > 0 && v.Notice.Message == "":
		return results.Notice{Message: "has forfeited games on the ladder", Fix: "try it, to see why"}
	}
	return v.Notice
}

// A Desk is for one student.
type Desk struct {
	Student    int64  `json:"student"`
	Name       string `json:"name"`
	Link       string `json:"link"`
	Team       Team   `json:"team"`
	Teams      int    `json:"teams"` // on the ladder
	Try        *Try   `json:"try,omitempty"`
	IsLate     bool   `json:"is_late"` // a submission would be
	IsOver     bool   `json:"is_over"`
	FinalPlace int    `json:"final_place,omitempty"`
	MaxUpload  int64  `json:"max_upload"`
	Feedback   string `json:"feedback,omitempty"`
}

// Desk returns a student's.
func (c *Contest) Desk(s ledger.Student) (Desk, error) {
	r, err := c.recordOf(s.Team)
	facts := c.Facts()
	d := Desk{Student: s.ID, Name: s.Listed.Name, Link: LinkTo(facts.URL, s.Link), Team: c.teamOf(r),
		IsLate: r.isLate(ledger.Version{Arrived: time.Now()}), IsOver: facts.Published > 0,
		MaxUpload: r.terms.Quota.Upload}
	var playedAs string
	if d.IsOver {
		finalist, _ := c.ledger.Finalist(facts.Published, s.ID) // not everybody was one
		playedAs = c.pseudonym(finalist.Team)
		if facts.ShowsFeedback {
			d.Feedback = finalist.Feedback
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, row := range c.standing.rows {
		d.Teams += min(row.Place, 1)
	}
	if c.published != nil {
		for _, row := range rowsOf(c.published.board, c.standing.names) {
			if row.Key == playedAs {
				d.FinalPlace = row.Place
			}
		}
	}
	if b := c.benches[s.ID]; b != nil && b.try != nil {
		d.Try = new(b.try.Try)
	}
	return d, err
}
