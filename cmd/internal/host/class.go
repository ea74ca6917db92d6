package host

// What the instructor is shown.

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
)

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
