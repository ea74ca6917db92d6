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
	// Disputed is set by it too, where the worksheet's word on lateness is not the one that was imported.
	Disputed bool
	// unclear marks a group whose members the gradebook does not give for certain.
	unclear bool
	// verdict is the platform's last word on lateness, by which an instructor's own mark shows.
	verdict verdict
	// timedBy is the platform of the submission that a row typed by hand shares. isEarlier marks a replaced version.
	timedBy   Platform
	isEarlier bool
	// inCodePage marks a name that may have been misread.
	inCodePage bool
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

// rosterColumns are always written, except for the last two, which only some platforms fill.
var rosterColumns = strings.Fields("bot name id email late platform version content imported_late handed_in")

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
			verdict: verdict(sheet.Fold(get("imported_late"))),
			version: number(get("version")), // without one, any download counts as newer
		}
		student.inCodePage = s.MayMisread(student.Name)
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

// AboutCodePage returns a warning if a roster's names may have been misread, or else "".
func AboutCodePage(roster []Student) string {
	i := slices.IndexFunc(roster, func(s Student) bool { return s.inCodePage })
	if i < 0 {
		return ""
	}
	return fmt.Sprintf("the roster is not UTF-8, so names such as %q were read as Windows-1252; "+
		"if that is wrong, save it again as CSV UTF-8", roster[i].Name)
}

var mangledID = regexp.MustCompile(`^\d([.,]\d+)?E\+\d+$`)

// EncodeRoster returns the roster of a field.
func EncodeRoster(students []Student) []byte {
	rows := [][]string{slices.Clone(rosterColumns)}
	for _, s := range students {
		row := []string{s.Bot, s.Name, s.ID, s.Email, s.lateCell(), string(s.Platform), fmt.Sprint(s.version),
			s.content, string(s.verdict), ""}
		if !s.HandedIn.IsZero() {
			row[len(row)-1] = s.HandedIn.Format(time.RFC3339)
		}
		for i := range row {
			row[i] = results.SpreadsheetText(row[i])
		}
		rows = append(rows, row)
	}
	for _, column := range []int{len(rosterColumns) - 1, len(rosterColumns) - 2} {
		if !slices.ContainsFunc(rows[1:], func(row []string) bool { return row[column] != "" }) {
			for i := range rows {
				rows[i] = slices.Delete(rows[i], column, column+1)
			}
		}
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
