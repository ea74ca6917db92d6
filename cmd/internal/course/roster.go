// Package course speaks the course platforms' formats: their downloads of
// submissions, and their gradebooks. A roster in the field ties the two together.
package course

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pigarena/pigarena/cmd/internal/sheet"
	"github.com/pigarena/pigarena/results"
)

// A Platform is where a download or a gradebook comes from.
type Platform string

// The platforms.
const (
	Canvas     Platform = "canvas"
	Moodle     Platform = "moodle"
	Gradescope Platform = "gradescope"
	Folders    Platform = "folders"
)

// A Student is one row of a roster. Partners share a Bot.
type Student struct {
	Bot, Name string // Bot is the entry of the field
	ID, Email string // ID is the one that the Platform knows the student by
	Platform  Platform
	Timing
	// Group is set by Gradebook.Enrol, for a member of a Moodle group.
	Group, groupID string
	// unclear marks a group whose members the gradebook does not give for certain.
	unclear bool
	// version and content identify the submission that was imported.
	version int64
	content string
}

func (s Student) String() string {
	if s.ID == "" || s.ID == s.Name {
		return s.Name
	}
	return fmt.Sprintf("%s (%s)", s.Name, s.ID)
}

var rosterColumns = []string{"bot", "name", "id", "email", "late", "platform", "version", "content", "handed_in"}

// rosterText returns a text as it will be once a roster has been saved and read, so that it can be known again.
func rosterText(text string) string {
	for {
		tidy := unguard(results.Printable(sheet.Tidy(text)))
		if tidy == text {
			return text
		}
		text = tidy
	}
}

// unguard removes the apostrophes with which results.SpreadsheetText disarms a formula.
func unguard(text string) string {
	parts := strings.Split(text, ";")
	for i, part := range parts {
		if rest, ok := strings.CutPrefix(part, "'"); ok && results.SpreadsheetText(rest) == part {
			parts[i] = rest
		}
	}
	return strings.Join(parts, ";")
}

// ReadRoster reads a roster, which may have been edited in a spreadsheet. Only its column bot is required.
func ReadRoster(path string) ([]Student, error) {
	s, err := sheet.Read(path, func(row, _ sheet.Row) bool { return row.Column("bot") >= 0 })
	switch {
	case err != nil:
		return nil, err
	case s == nil:
		return nil, fmt.Errorf("%s is no roster: it needs a heading row such as bot,name,id,email", path)
	case len(s.Rows) == 0:
		return nil, fmt.Errorf("%s has headings but no students: fill it in, or delete it", path)
	}
	columns := map[string]int{}
	for _, heading := range rosterColumns {
		columns[heading] = s.Header.Column(heading)
	}
	var students []Student
	for _, row := range s.Rows {
		get := func(column string) string { return rosterText(row.Cell(columns[column])) }
		student := Student{
			Bot: get("bot"), Name: cmp.Or(get("name"), get("bot")), ID: get("id"), Email: get("email"),
			Timing: readTiming(get("late")), Platform: Platform(sheet.Fold(get("platform"))), content: get("content"),
			version: number(get("version")), // without one, any download counts as newer
		}
		student.HandedIn, err = ParseTime(get("handed_in"))
		switch {
		case sheet.Fold(student.Bot) == "bot" && sheet.Fold(student.Name) == "name":
			continue // the heading again, from pasting two lists together
		case student.Bot == "":
			return nil, fmt.Errorf("%s, line %d names no bot: fill in the student's folder, or delete the row",
				path, row.Line)
		case mangledID.MatchString(student.ID):
			return nil, fmt.Errorf("%s, line %d: a spreadsheet has turned the id into %s; "+
				"format the column as text and type it again", path, row.Line, student.ID)
		case err != nil && get("handed_in") != "":
			return nil, fmt.Errorf("%s, line %d: handed_in cannot be %.40q: %w", path, row.Line, get("handed_in"), err)
		}
		students = append(students, student)
	}
	return students, nil
}

var mangledID = regexp.MustCompile(`^\d([.,]\d+)?E\+\d+$`)

func encodeRoster(students []Student) []byte {
	width := len(rosterColumns)
	if !slices.ContainsFunc(students, func(s Student) bool { return !s.HandedIn.IsZero() }) {
		width--
	}
	rows := [][]string{rosterColumns[:width]}
	for _, s := range students {
		row := []string{s.Bot, s.Name, s.ID, s.Email, s.lateCell(), string(s.Platform), fmt.Sprint(s.version),
			s.content, ""}
		if !s.HandedIn.IsZero() {
			row[len(row)-1] = s.HandedIn.Format(time.RFC3339)
		}
		for i := range row {
			row[i] = results.SpreadsheetText(row[i])
		}
		rows = append(rows, row[:width])
	}
	var out bytes.Buffer
	_ = csv.NewWriter(&out).WriteAll(rows) // a buffer cannot fail
	return out.Bytes()
}

var wholeID = regexp.MustCompile(`^'?0*(\d+?)([.,]0+)?$`)

// sameID is the form in which ids are compared. Spreadsheets drop leading zeros and add decimals.
func sameID(id string) string {
	return wholeID.ReplaceAllString(strings.ToLower(strings.TrimSpace(id)), "$1")
}
