// Package grading says who is who in a finished tournament, and what each student's bot earns, as data.
package grading

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/cmd/internal/coach"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/measure"
	"github.com/pigarena/pigarena/cmd/internal/rubric"
	"github.com/pigarena/pigarena/results"
)

// Stage is the last that Grade reports.
const Stage arena.Stage = "grading"

// A Config says how to grade.
type Config struct {
	contest.Setup // runs the bots that have no policy in the record; its Fields also have the rosters
	Rubric        rubric.Rubric
	Points        float64 // a full grade
	Roster        string  // if set, takes the place of those in the fields
	Coach         bool    // asks for advice on each bot, for Feedback
	// Gradebook, if set, is the one to fill. Moodle's also says who is in which group, and who was late.
	Gradebook   *course.Gradebook
	Deadline    time.Time // as in contest.Versions
	OnTimeOnly  bool      // late work is not graded
	LatePenalty float64   // what it costs otherwise, in percent of a full grade
	// Entrances are a hosted contest's, by the bots' names in the roster.
	Entrances     map[string]Entrance
	HasOtherRules bool // the final has, than those under which its versions were chosen
}

// An Entrance is how a bot came into a hosted final, which no record says.
type Entrance struct {
	Team    string // the name that it goes by
	Version int    // in the team's history, from 1; 0 if that is not known
	// PassedOver says why newer versions did not play. The Bot of each names its version.
	PassedOver []results.Notice
}

func (c Config) mindsLateness() bool { return c.OnTimeOnly || c.LatePenalty > 0 }

// A Class is the students of a tournament, graded.
type Class struct {
	Students    []Student     // in order of name
	Contestants []measure.Bot // their bots that can play, under their real names
	// Withheld are those whose work was late, where only work on time is graded.
	Withheld []course.Student

	config Config
	record *contest.Entered
	works  map[string]*Work // each bot that is some student's, by its name in the record
	docked map[string]bool  // those that lose points or their grade for being late
}

// A Student shares a Work with any partners.
type Student struct {
	course.Student
	*Work
	Penalty float64 // for lateness, in points
	Grade   float64 // after that
}

// A Work is one bot, graded.
type Work struct {
	Entry    results.Entry
	Source   results.Source   // the Entry's, with what an anonymous record leaves out
	Measured []measure.Result // nil if the bot cannot play
	Place    int              // 0 then
	Marks    []rubric.Mark
	Advice   *coach.Report
	content  string // the true hash of its files, where that is known
	entrance Entrance
}

// IsEarlier reports whether the work is a version from before the student's latest.
func (w *Work) IsEarlier() bool {
	return course.IsEarlier(w.Source.Spec) || w.entrance.PassedOver != nil
}

// Grade enrols a record's students, and measures their bots against the rubric's opponents.
func Grade(ctx context.Context, record *contest.Record, config Config) (*Class, error) {
	if !record.Finished() {
		return nil, contest.Refuse(contest.Unfinished, record.Path, "%s is unfinished", record.Path)
	}
	entered, err := record.Unlock(config.Setup)
	if err := cmp.Or(err, contest.AsInvalid(config.Rubric.Validate(record.Board.Rules))); err != nil {
		return nil, err
	}
	c := &Class{config: config, record: entered, works: map[string]*Work{}, docked: map[string]bool{}}
	if err := c.enrol(); err != nil {
		return nil, err
	}
	var warning string
	if c.config.Rubric, warning, err = config.Rubric.Fit(ctx, record.Facts.Settings); err != nil {
		return nil, err
	} else if warning != "" {
		config.Remark("", "%s", warning)
	}
	if err := c.measure(ctx); err != nil {
		return nil, err
	}
	c.mark()
	return c, nil
}

func (c *Class) measure(ctx context.Context) error {
	// Lateness needs the bot unchanged too, as a later import has another version's.
	needsRunning := func(e results.Entry) bool {
		return c.docked[e.Name] || (c.works[e.Name] != nil && e.Policy == nil)
	}
	field, err := c.record.Reopen(ctx, contest.CannotGrade, needsRunning)
	if err != nil {
		return err
	}
	var works []*Work
	for i, entrant := range field.Entrants {
		if w := c.works[entrant.Name]; w != nil && w.Entry.Excluded == "" {
			bot := measure.Bot{Settings: field.Settings, Entry: w.Entry, Live: entrant.Launcher, Workers: 1}
			bot.Entry.Name, w.content = field.Specs[i].Name, field.Sources[i].Hash
			works, c.Contestants = append(works, w), append(c.Contestants, bot)
		}
	}
	done := c.config.Counter(Stage, len(works))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(field.Workers, 2*runtime.GOMAXPROCS(0)))
	for i, w := range works {
		group.Go(func() (err error) {
			defer done()
			if w.Measured, err = c.config.Rubric.Measure(ctx, c.Contestants[i]); err == nil && c.config.Coach {
				w.Advice, err = adviceFor(ctx, c.Contestants[i])
			}
			return err
		})
	}
	return group.Wait()
}

func (c *Class) mark() {
	board, marking, points := c.record.Board, c.config.Rubric, c.config.Points
	places := contest.Places(board, func(s results.Standing) bool { return c.works[s.Name] != nil })
	for name, place := range places {
		c.works[name].Place = place
	}
	for _, w := range c.works {
		w.Marks = marking.Marks(w.Measured, board.Rules.Players, points)
		if w.Measured != nil && marking.Bonus > 0 {
			w.Marks = append(w.Marks, c.bonus(w, len(places)))
		}
	}
	for i := range c.Students {
		s := &c.Students[i]
		if s.Grade = rubric.Grade(s.Marks, points); s.Late {
			s.Penalty = min(s.Grade, rubric.Round(points*c.config.LatePenalty/100))
			s.Grade = rubric.Round(s.Grade - s.Penalty)
		}
	}
}

// bonus goes by the best place of any bot that is the same as this one, since only luck has parted them.
func (c *Class) bonus(w *Work, among int) rubric.Mark {
	best := w.Place
	for _, other := range c.works {
		sameFiles := w.content != "" && w.content == other.content
		sameAnswers := w.Entry.Answers() != nil && bytes.Equal(w.Entry.Answers(), other.Entry.Answers())
		if other.Place > 0 && (sameFiles || sameAnswers) {
			best = min(best, other.Place)
		}
	}
	return c.config.Rubric.BonusMark(best, among, c.config.Points)
}

// Fill enters the grades in a gradebook, which should be the config's.
func (c *Class) Fill(book *course.Gradebook) course.Filling {
	var grades []course.Grade
	for _, s := range c.Students {
		grades = append(grades, course.Grade{Student: s.Student, Points: s.Grade})
	}
	return book.Fill(grades, c.Withheld...)
}

// WriteCSV writes a row for each student.
func (c *Class) WriteCSV(w io.Writer) error {
	number := func(x float64) string { return strconv.FormatFloat(x, 'f', 2, 64) }
	opponents, anonymous := c.config.Rubric.Opponents, c.record.Anonymous()
	rows := [][]string{{"name", "id", "email", "bot", "grade", "out_of", "late", "place", "note"}}
	for _, opponent := range opponents {
		rows[0] = append(rows[0], "percent_against_"+opponent.Bot)
	}
	if anonymous {
		rows[0] = append(rows[0], "pseudonym")
	}
	for _, s := range c.Students {
		row := []string{s.Name, s.ID, s.Email, s.Bot, number(s.Grade), number(c.config.Points),
			map[bool]string{true: "late"}[s.Late]}
		if s.Measured == nil {
			row = append(append(row, "", s.note()), make([]string, len(opponents))...)
		} else {
			row = append(row, strconv.Itoa(s.Place), s.note())
		}
		for _, result := range s.Measured {
			row = append(row, number(100*result.WinRate))
		}
		if anonymous {
			row = append(row, s.Entry.Name)
		}
		for i := range row {
			row[i] = results.SpreadsheetText(row[i])
		}
		rows = append(rows, row)
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// note says what an instructor should know before trusting the grade.
func (s Student) note() string {
	w, notes := s.Work, []string(nil)
	if s.Delay != "" {
		notes = append(notes, s.Delay)
	}
	if s.Penalty > 0 {
		notes = append(notes, fmt.Sprintf("%.2f taken off for lateness", s.Penalty))
	}
	if s.IsEarlier() {
		notes = append(notes, "an earlier version was graded")
	}
	if w.Measured == nil {
		notes = append(notes, "cannot play")
	}
	for _, result := range w.Measured {
		if slices.ContainsFunc(result.Notices, func(n results.Notice) bool { return n.Kind == results.LostRest }) {
			notes = append(notes, "out of time against "+result.Opponent)
		}
	}
	if doubt, exists := w.Source.Doubt(); exists {
		notes = append(notes, doubt.Message)
	}
	return strings.Join(notes, "; ")
}
