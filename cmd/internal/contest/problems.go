package contest

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/results"
)

// A Problem is what went wrong for a student's bot, in full and under real names, for the organiser alone.
type Problem struct {
	Students []string
	results.Notice
	// Resubmitted marks a bot that cannot play, and has earlier versions that were not tried.
	Resubmitted bool
}

// A class is the students behind a tournament's bots, and what is heard of those.
type class struct {
	entries map[string]*classEntry    // by real name
	losses  map[string]results.Notice // each bot's gravest, by its name in the tournament
	tried   bool                      // earlier versions have been
}

type classEntry struct {
	history    *course.History
	bot        string           // its name in the roster
	passedOver []results.Notice // why its latest version does not play
}

// readClass stops at a roster that cannot be read only if the choice of versions depends on it.
func (c *Config) readClass(specs []bots.Spec) (*class, error) {
	all := &class{map[string]*classEntry{}, map[string]results.Notice{}, c.KeepPlayable}
	histories, untimed := map[string]*course.History{}, []course.Student(nil)
	for _, spec := range specs {
		field, bot := course.Locate(spec.Path)
		if _, isRead := histories[field]; spec.InField && !isRead {
			history, err := course.ReadHistory(field)
			if err != nil && (c.OnTimeOnly || c.KeepPlayable) {
				return nil, AsInvalid(err)
			}
			histories[field] = history
		}
		entry := &classEntry{history: new(course.History), bot: bot}
		if spec.InField {
			entry.history = cmp.Or(histories[field], entry.history)
		}
		all.entries[spec.Name] = entry
		untimed = append(untimed, course.StudentsOf(entry.history.Roster, bot)...)
	}
	if c.OnTimeOnly {
		c.RemarkOnUntimed(untimed, c.Deadline)
	}
	return all, nil
}

// RemarkOnUntimed warns that a rule on lateness cannot reach some students.
func (e Events) RemarkOnUntimed(students []course.Student, deadline time.Time) {
	names := map[course.Platform][]string{}
	for _, s := range students {
		platform := s.Untimed(deadline)
		names[platform] = append(names[platform], s.String())
	}
	if names := names[course.Moodle]; names != nil {
		e.Remark("worksheet", "taken as on time: %s. Moodle says who is late only in its grading worksheet, "+
			"under the heading Status, so import with that", ListNames(names))
	}
	if names := names[course.Gradescope]; names != nil {
		e.Remark("deadline", "taken as on time: %s. Gradescope gives only the time of a submission, "+
			"which needs a deadline", ListNames(names))
	}
}

func (c *class) hear(notice results.Notice) {
	gravity := func(kind results.NoticeKind) int {
		return slices.Index([]results.NoticeKind{results.LostGame, results.LostBatch, results.LostRest}, kind)
	}
	if gravity(notice.Kind) > gravity(c.losses[notice.Bot].Kind) {
		c.losses[notice.Bot] = notice
	}
}

func (c *class) problems(f *Field, board *results.Leaderboard, hidden *disguise) (problems []Problem) {
	notices := map[string][]results.Notice{}
	for i, entrant := range f.Entrants {
		if f.Specs[i].House != "" {
			continue
		}
		name, loss := f.Specs[i].Name, c.losses[entrant.Name]
		faulted := func(s results.Standing) bool { return s.Name == entrant.Name && s.Faults > 0 }
		if loss.Kind == "" && slices.ContainsFunc(board.Standings, faulted) {
			loss = results.Notice{Kind: results.LostGame, Fault: results.Crash, Message: "faults in a reused match"}
		}
		heard := []results.Notice{f.Entries[entrant.Name].Notice(), loss}
		if doubt, exists := f.Sources[i].Doubt(); exists {
			heard = append(heard, doubt)
		}
		for _, notice := range heard {
			if whole, withheld := hidden.fault(entrant.Name); withheld && notice.Fault != "" {
				whole.Kind = notice.Kind
				notice = whole
			}
			if notice.Message != "" {
				notices[name] = append(notices[name], notice)
			}
		}
	}
	for name, entry := range c.entries {
		var students []string
		for _, s := range course.StudentsOf(entry.history.Roster, entry.bot) {
			students = append(students, s.String())
		}
		if students == nil || strings.Contains(name, "/") { // which tells namesakes in two fields apart
			students = slices.Compact(append(students, name))
		}
		for _, notice := range append(entry.passedOver, notices[name]...) {
			notice.Bot = name
			isUntried := notice.Kind == results.Excluded && !c.tried && entry.history.Earlier(entry.bot) != nil
			problems = append(problems, Problem{students, notice, isUntried})
		}
	}
	slices.SortStableFunc(problems, func(a, b Problem) int {
		byName := cmp.Compare(strings.ToLower(a.Students[0]), strings.ToLower(b.Students[0]))
		return cmp.Or(byName, cmp.Compare(a.Bot, b.Bot))
	})
	return problems
}
