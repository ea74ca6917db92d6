package main

// Who is who in a record, and what each bot earns.

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/unicode/norm"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/coach"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/rubric"
	"github.com/pigarena/pigarena/cmd/internal/spar"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/results"
)

// A class is the students of a finished tournament.
type class struct {
	stored
	board    *results.Leaderboard
	rubric   rubric.Rubric
	points   float64
	feedback string
	// works has each bot that is some student's, by its name in the record.
	works  map[string]*work
	pupils []pupil
}

// A pupil shares a work with any partners.
type pupil struct {
	course.Student
	*work
}

// A work is one bot, graded.
type work struct {
	entry results.Entry
	// measured is nil if the bot cannot play.
	measured []spar.Result
	place    int
	marks    []rubric.Mark
	advice   *coach.Report
}

// enrol matches the roster to the record. Without a roster, each bot but the house's is a student.
func (c *class) enrol(o *options, out *terminal.Console) error {
	roster, err := c.readRosters(o)
	if err != nil {
		return cmdline.Usage(err)
	}
	c.works = map[string]*work{}
	var strangers, absent []string
	enrolled := make([]bool, len(roster))
	for _, entry := range c.facts.Entries {
		spec := c.spec(entry)
		if spec.House != "" && strings.HasPrefix(spec.Name, spec.House) {
			continue
		}
		w, before := &work{entry: entry}, len(c.pupils)
		for i, student := range roster {
			if student.Bot == spec.Name || (spec.Path != "" && student.Bot == norm.NFC.String(filepath.Base(spec.Path))) {
				c.pupils, enrolled[i] = append(c.pupils, pupil{student, w}), true
			}
		}
		if len(c.pupils) == before && roster != nil {
			strangers = append(strangers, spec.Name)
			continue
		} else if len(c.pupils) == before {
			c.pupils = append(c.pupils, pupil{course.Student{Bot: spec.Name, Name: spec.Name, ID: spec.Name}, w})
		}
		c.works[entry.Name] = w
	}
	for i, student := range roster {
		if !enrolled[i] {
			absent = append(absent, student.String())
		}
	}
	if len(absent) > 0 {
		out.Warn("not graded, as their bots are in the roster but not in this tournament: " + strings.Join(absent, ", "))
	}
	if len(strangers) > 0 {
		out.Warn("not graded, as they are in the tournament but not in the roster: " + strings.Join(strangers, ", "))
	}
	if len(c.pupils) == 0 {
		return cmdline.Usagef(`%s has no student's bot: grade a tournament that "pigarena run --field" played`, c.path)
	}
	slices.SortStableFunc(c.pupils, func(a, b pupil) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return nil
}

// readRosters reads --roster, or else those of the fields that the bots are in.
func (c *class) readRosters(o *options) (roster []course.Student, err error) {
	if path := o.path("roster"); path != "" {
		return course.ReadRoster(path)
	}
	fields := slices.Clone(o.StringSlice("field"))
	for _, entry := range c.facts.Entries {
		if spec := c.spec(entry); spec.Path != "" && !o.IsSet("field") {
			fields = append(fields, filepath.Dir(spec.Path))
		}
	}
	for _, field := range slices.Compact(slices.Sorted(slices.Values(fields))) {
		students, err := course.ReadRoster(filepath.Join(field, bots.RosterFile))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		roster = append(roster, students...)
	}
	return roster, nil
}

// grade measures every work against the rubric's opponents.
func (c *class) grade(o *options, out *terminal.Console) error {
	needsRunning := func(e results.Entry) bool { return c.works[e.Name] != nil && e.Policy == nil }
	s, err := reopenBots(o, out, c.stored, o.asRecorded(c.stored), needsRunning)
	if err != nil {
		return err
	}
	defer s.close()
	if err := s.eachChanged(o, c.stored, needsRunning, func(name, how string) error {
		return cmdline.Usagef(`cannot grade: the bot %s %s; restore it, say where it is with --field, or play it with "pigarena run --reuse %s"`, name, how, c.path)
	}); err != nil {
		return err
	}
	var sparring []spar.Bot
	for _, entrant := range s.Entrants {
		if w := c.works[entrant.Name]; w != nil && w.entry.Excluded == "" {
			sparring = append(sparring, spar.Bot{Settings: s.Settings, Entry: w.entry, Live: entrant.Launcher, Workers: 1})
		}
	}
	var done atomic.Int64
	group, ctx := errgroup.WithContext(o.Context.Context)
	group.SetLimit(cmp.Or(s.Workers, 2*runtime.GOMAXPROCS(0)))
	for _, bot := range sparring {
		group.Go(func() (err error) {
			defer func() { out.Progress(arena.Progress{Stage: "grading", Done: done.Add(1), Total: int64(len(sparring))}) }()
			w := c.works[bot.Entry.Name]
			if w.measured, err = c.rubric.Measure(ctx, bot); err == nil && c.feedback != "" {
				w.advice, err = adviceFor(ctx, bot)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	c.mark(out)
	for i := range sparring {
		sparring[i].Entry.Name = c.spec(sparring[i].Entry).Name
	}
	return tellLikenesses(o.Context.Context, out, sparring, s.Workers)
}

func (c *class) mark(out *terminal.Console) {
	ranked := slices.DeleteFunc(slices.Clone(c.board.Standings), func(s results.Standing) bool { return c.works[s.Name] == nil })
	for _, standing := range ranked {
		c.works[standing.Name].place = 1 + slices.IndexFunc(ranked, func(s results.Standing) bool { return s.Rank == standing.Rank })
	}
	for _, w := range c.works {
		w.marks = c.rubric.Marks(w.measured, c.board.Rules.Players, c.points)
		if w.measured != nil && c.rubric.Bonus > 0 {
			w.marks = append(w.marks, c.bonus(w, len(ranked)))
		}
	}
	var late, unfit []string
	for _, p := range c.pupils {
		if p.Late {
			late = append(late, p.String())
		}
		if p.measured == nil {
			unfit = append(unfit, p.String())
		}
	}
	if len(unfit) > 0 {
		out.Say("Graded 0, as their bots cannot play: %s", strings.Join(unfit, ", "))
	}
	if len(late) > 0 {
		out.Say("Late, with no penalty applied: %s", strings.Join(late, ", "))
	}
}

// bonus goes by the best place of any bot that is the same as this one, since only luck has parted them.
func (c *class) bonus(w *work, among int) rubric.Mark {
	content := func(w *work) string { return cmp.Or(c.contents[w.entry.Name], w.entry.Source.Hash) }
	best := w.place
	for _, other := range c.works {
		sameFiles := content(w) != "" && content(w) == content(other)
		sameTable := w.entry.Policy != nil && bytes.Equal(w.entry.Policy, other.entry.Policy)
		if other.place > 0 && (sameFiles || sameTable) {
			best = min(best, other.place)
		}
	}
	mark := c.rubric.BonusMark(best, among, c.points)
	if best != w.place {
		mark.Reason += ", shared with a bot that plays the same"
	}
	return mark
}

func (w *work) describeMarks() (lines []string) {
	for _, mark := range w.marks {
		lines = append(lines, fmt.Sprintf("  %s: %.2f of %.2f; %s", mark.Name, mark.Earned, mark.Most, mark.Reason))
	}
	return lines
}
