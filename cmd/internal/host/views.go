package host

// What each kind of visitor is shown.

import (
	"cmp"
	"crypto/sha256"
	"fmt"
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
	Elo     float64 `json:"elo,omitempty"` // the last that it had on the ladder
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
	p := r.plan()
	for i, v := range r.versions {
		shown := Version{ID: v.ID, Number: len(r.versions) - i, Label: v.Label, Arrived: v.Arrived, Author: v.Student,
			State: CanPlay, IsLate: r.isLate(v), Accepted: v.Accepted, Elo: v.Elo, Place: v.Place}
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
	Student   int64  `json:"student"`
	Name      string `json:"name"`
	Link      string `json:"link"`
	Team      Team   `json:"team"`
	Teams     int    `json:"teams"` // on the ladder
	Try       *Try   `json:"try,omitempty"`
	IsLate    bool   `json:"is_late"` // a submission would be
	IsOver    bool   `json:"is_over"`
	MaxUpload int64  `json:"max_upload"`
	Feedback  string `json:"feedback,omitempty"`
}

// Desk returns a student's.
func (c *Contest) Desk(s ledger.Student) (Desk, error) {
	r, err := c.recordOf(s.Team)
	facts := c.Facts()
	d := Desk{Student: s.ID, Name: s.Listed.Name, Link: LinkTo(facts.URL, s.Link), Team: c.teamOf(r),
		IsLate: r.isLate(ledger.Version{Arrived: time.Now()}), IsOver: facts.Published > 0,
		MaxUpload: r.terms.Quota.Upload}
	if facts.ShowsFeedback {
		finalist, _ := c.ledger.Finalist(facts.Published, s.ID) // not everybody was one
		d.Feedback = finalist.Feedback
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, row := range c.standing.rows {
		d.Teams += min(row.Place, 1)
	}
	if b := c.benches[s.ID]; b != nil && b.try != nil {
		d.Try = new(b.try.Try)
	}
	return d, err
}

// A Class is for the instructor.
type Class struct {
	Students  []Student `json:"students"`
	Teams     []Team    `json:"teams"` // each with only the versions that say how it stands
	Deadline  time.Time `json:"deadline,omitzero"`
	IsPast    bool      `json:"is_past"`
	ClassCode string    `json:"class_code"`
	Troubles  []string  `json:"troubles"`
	Task      Task      `json:"task"`
	Alike     *Alike    `json:"alike,omitempty"`
	Final     *Final    `json:"final,omitempty"`
	// IsStale is set if a new final would have other entries or settings than that one.
	IsStale       bool     `json:"is_stale"`
	IsPublished   bool     `json:"is_published"` // that one
	ShowsFeedback bool     `json:"shows_feedback"`
	Downloads     []string `json:"downloads"`
}

// A Student is one line of the instructor's list.
type Student struct {
	ID        int64     `json:"id"`
	Name      string    `json:"name"`
	SchoolID  string    `json:"school_id"`
	Team      int64     `json:"team"`
	Link      string    `json:"link"`
	HasCome   bool      `json:"has_come"`
	Stuck     string    `json:"stuck,omitempty"` // why their last try failed
	Extension time.Time `json:"extension,omitzero"`
	Grade     *float64  `json:"grade,omitempty"`
}

// records returns those of the teams that have members.
func (c *Contest) records() (records []record, _ error) {
	teams, err := c.ledger.Teams()
	for _, team := range teams {
		r, unread := c.recordOf(team.ID)
		if err = cmp.Or(err, unread); r.members != nil {
			records = append(records, r)
		}
	}
	return records, err
}

// Class returns the whole of it.
func (c *Contest) Class() (Class, error) {
	facts := c.Facts()
	class := Class{Students: []Student{}, Teams: []Team{}, ClassCode: facts.ClassCode,
		Troubles: c.troubles(), IsPublished: facts.Done > 0 && facts.Published == facts.Done,
		ShowsFeedback: facts.ShowsFeedback, Downloads: c.downloads(facts.Done)}
	records, err := c.records()
	finalists, unread := c.ledger.Finalists(facts.Done)
	for _, r := range records {
		team := c.teamOf(r)
		team.Versions = slices.DeleteFunc(team.Versions, func(v Version) bool {
			return v.Number < len(r.versions) && v.State != Ranked && v.State != Entering
		})
		class.Teams = append(class.Teams, team)
		for _, s := range r.members {
			line := Student{s.ID, s.Listed.Name, s.Listed.ID, s.Team, LinkTo(facts.URL, s.Link), s.HasCome, s.Stuck,
				s.Extension, nil}
			isGraded := func(f ledger.Finalist) bool { return f.Student == s.ID && f.Feedback != "" }
			if i := slices.IndexFunc(finalists, isGraded); i >= 0 {
				line.Grade = &finalists[i].Grade
			}
			class.Students = append(class.Students, line)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	class.Deadline, class.IsPast = c.terms.Deadline, c.terms.isPast()
	if class.Task, class.Alike = c.task, c.alike; c.result != nil {
		class.Final = c.result.show(c.standing.names)
		isSame := func(a, b ledger.Finalist) bool {
			return a.Student == b.Student && a.Team == b.Team && a.Version == b.Version
		}
		class.IsStale = !slices.EqualFunc(finalists, finalistsOf(records), isSame) ||
			c.result.settings.Conflict(c.terms.final) != ""
	}
	return class, cmp.Or(err, unread)
}

func (c *Contest) troubles() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	troubles := []string{}
	if c.unconfined != nil {
		troubles = append(troubles, fmt.Sprintf("No entries are taken: %v.", c.unconfined))
	}
	if c.misread != nil {
		troubles = append(troubles, fmt.Sprintf("The settings stay as they were, as %v.", c.misread))
	}
	for _, state := range c.teams {
		if state.trouble != nil {
			return append(troubles, fmt.Sprintf("A submission cannot be judged just now: %v.", state.trouble))
		}
	}
	return troubles
}

// Team returns one with its whole history.
func (c *Contest) Team(id int64) (Team, error) {
	r, err := c.recordOf(id)
	if err != nil {
		return Team{}, err
	}
	return c.teamOf(r), nil
}
