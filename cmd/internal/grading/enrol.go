package grading

// Whose each bot of a record is.

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/course"
)

// An entrant is a bot of the record that may be a student's.
type entrant struct {
	*Work
	spec          bots.Spec // where it is now
	field, folder string
	isListed      bool
}

// A listing is a bot that a roster has students for. Two fields may each have one of a name.
type listing struct {
	field, bot string // the field is empty for the config's roster
	history    *course.History
	entrant    *entrant
}

// enrol matches the rosters to the record. Without any, each bot but the house's is a student.
func (c *Class) enrol() error {
	entrants, err := c.entrants()
	if err != nil {
		return err
	}
	listings, err := c.readRosters(entrants)
	if err != nil {
		return contest.AsInvalid(err)
	}
	match(listings, entrants)
	roster, works := c.gather(listings, entrants)
	if c.config.Gradebook != nil {
		roster = c.config.Gradebook.Enrol(roster)
	}
	if warning := course.AboutCodePage(roster); warning != "" {
		c.config.Remark("", "%s", warning)
	}
	var absent, disputed []string
	for _, s := range roster {
		s.Timing = s.At(c.config.Deadline)
		w := works[s.Bot]
		if s.Disputed {
			disputed = append(disputed, s.String())
		}
		if w != nil && s.Late && c.config.mindsLateness() {
			c.docked[w.Entry.Name] = true
		}
		switch {
		case s.Late && c.config.OnTimeOnly:
			c.Withheld = append(c.Withheld, s)
		case w == nil:
			absent = append(absent, s.String())
		default:
			w.entrance = c.config.Entrances[s.Bot]
			c.Students, c.works[w.Entry.Name] = append(c.Students, Student{Student: s, Work: w}), w
		}
	}
	if absent != nil {
		c.config.Remark("", "not graded, as their bots are in the roster but not in this tournament: %s",
			strings.Join(absent, ", "))
	}
	if disputed != nil {
		c.config.Remark("", "the worksheet and the roster differ on who was late, and the roster is followed: %s. "+
			"After an extension or a resubmission, import again with this worksheet", strings.Join(disputed, ", "))
	}
	if c.config.mindsLateness() {
		c.config.RemarkOnUntimed(roster, c.config.Deadline)
	}
	if len(c.Students) == 0 && c.Withheld != nil {
		return contest.Refuse(contest.Invalid, c.record.Path, "%s has no student's bot that was on time", c.record.Path)
	} else if len(c.Students) == 0 {
		return contest.Refuse(contest.NoStudents, c.record.Path, "%s has no student's bot", c.record.Path)
	}
	slices.SortStableFunc(c.Students,
		func(a, b Student) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return nil
}

func (c *Class) entrants() (entrants []*entrant, _ error) {
	specs, err := c.record.Whereabouts()
	if err != nil {
		return nil, err
	}
	var doubled []string
	stale := c.record.ForgetStale()
	for i, entry := range c.record.Facts.Entries {
		e := &entrant{Work: &Work{Entry: entry, Source: c.record.Source(entry)}, spec: specs[i]}
		if entry.Opponent || (e.spec.House != "" && strings.HasPrefix(e.spec.Name, e.spec.House)) {
			continue
		}
		if e.spec.Path != "" {
			e.field, e.folder = course.Locate(absolute(e.spec.Path))
		}
		if was, _ := course.Locate(e.Source.Spec); e.spec.InField && hasRoster(was) && !isSameFile(was, e.field) {
			doubled = append(doubled, "the tournament played "+was+", but the roster is read from "+e.field)
		}
		entrants = append(entrants, e)
	}
	if stale != nil && len(c.config.Fields) == 0 {
		c.config.Remark("field", "the key's paths lead to other files than were played, for %s. If a later run with "+
			"this seed has overwritten them, the roster is that run's too: name this one's field",
			contest.ListNames(stale))
	} else if stale == nil && doubled != nil && c.config.Roster == "" {
		c.config.Remark("field", "%s: check that this is the same assignment", doubled[0])
	}
	return entrants, nil
}

func absolute(path string) string {
	whole, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	return whole
}

func hasRoster(field string) bool {
	_, err := os.Stat(filepath.Join(field, bots.RosterFile))
	return field != "" && err == nil
}

func isSameFile(one, other string) bool {
	a, errA := os.Stat(one)
	b, errB := os.Stat(other)
	return one == other || (errA == nil && errB == nil && os.SameFile(a, b))
}

// readRosters reads the config's, or else those of the fields that the bots are in.
func (c *Class) readRosters(entrants []*entrant) (listings []*listing, err error) {
	list := func(field string, history *course.History) {
		seen := map[string]bool{}
		for _, s := range history.Roster {
			if !seen[s.Bot] {
				listings, seen[s.Bot] = append(listings, &listing{field: field, bot: s.Bot, history: history}), true
			}
		}
	}
	if c.config.Roster != "" {
		given := new(course.History)
		given.Roster, err = course.ReadRoster(c.config.Roster)
		list("", given)
		return listings, err
	}
	var fields []string
	for _, field := range c.config.Fields {
		fields = append(fields, absolute(field))
	}
	for _, e := range entrants {
		if e.field != "" && len(c.config.Fields) == 0 {
			fields = append(fields, e.field)
		}
	}
	for _, field := range slices.Compact(slices.Sorted(slices.Values(fields))) {
		history, err := course.ReadHistory(field)
		if err != nil {
			return nil, err
		}
		list(field, history)
	}
	return listings, nil
}

// match gives each listing one bot at most, and never guesses between two. The surest signs come first.
func match(listings []*listing, entrants []*entrant) {
	isOwn := func(l *listing, e *entrant) bool { return l.field == "" || isSameFile(l.field, e.field) }
	// A bot that is entered from elsewhere, such as a repaired copy, may stand for a field's.
	isFree := func(e *entrant) bool { return !e.isListed && !hasRoster(e.field) }
	for _, fits := range []func(*listing, *entrant) bool{
		func(l *listing, e *entrant) bool { return l.bot == e.folder && l.field != "" && isOwn(l, e) },
		func(l *listing, e *entrant) bool { return l.bot == e.spec.Name && isOwn(l, e) },
		func(l *listing, e *entrant) bool { return l.bot == e.folder && isOwn(l, e) },
		func(l *listing, e *entrant) bool { return l.bot == path.Base(e.spec.Name) && isOwn(l, e) },
		func(l *listing, e *entrant) bool { return l.bot == e.spec.Name && isFree(e) },
		func(l *listing, e *entrant) bool { return l.bot == e.folder && isFree(e) },
	} {
		fitting, fields := map[*listing][]*entrant{}, map[*entrant]int{}
		for _, l := range listings {
			for _, e := range entrants {
				if l.entrant == nil && fits(l, e) {
					fitting[l] = append(fitting[l], e)
					fields[e]++
				}
			}
		}
		for l, candidates := range fitting {
			if e := candidates[0]; len(candidates) == 1 && fields[e] == 1 {
				l.entrant, e.isListed = e, true
			}
		}
	}
}

// gather returns one roster, in which a bot's name means one work, and those works.
func (c *Class) gather(listings []*listing, entrants []*entrant) (roster []course.Student, works map[string]*Work) {
	works = map[string]*Work{}
	uses, histories := map[string]int{}, map[string]*course.History{} // only a field knows when its versions came
	for _, l := range listings {
		uses[l.bot]++
		histories[l.field] = l.history
	}
	for _, l := range listings {
		name, students := l.bot, course.StudentsOf(l.history.Roster, l.bot)
		if uses[l.bot] > 1 {
			name = filepath.Join(l.field, l.bot)
		}
		if e := l.entrant; e != nil {
			if uses[l.bot] > 1 && uses[e.spec.Name] == 0 {
				name = e.spec.Name
			}
			works[name] = e.Work
			if histories[e.field] == nil && e.field != "" {
				histories[e.field], _ = course.ReadHistory(e.field) // a broken roster may be why another was given
			}
			var isKnown bool
			if students, isKnown = cmp.Or(histories[e.field], l.history).Timed(students, e.spec.Path); !isKnown {
				c.config.Remark("", "%s is timed like the latest version, as files are missing from %s",
					e.spec.Path, course.EarlierDir)
			}
		}
		for _, s := range students {
			s.Bot = name
			roster = append(roster, s)
		}
	}
	var strangers []string
	for _, e := range entrants {
		if name := e.spec.Name; listings == nil {
			roster, works[name] = append(roster, course.Student{Bot: name, Name: name, ID: name}), e.Work
		} else if !e.isListed {
			strangers = append(strangers, name)
		}
	}
	if strangers != nil {
		c.config.Remark("", "not graded, as they are in the tournament but not in the roster: %s",
			strings.Join(strangers, ", "))
	}
	return roster, works
}
