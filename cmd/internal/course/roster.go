// Package course speaks the course platforms' formats: their downloads of
// submissions, and their gradebooks. A roster in the field ties the two together.
package course

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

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
	// Bot is the entry of the field.
	Bot, Name string
	// ID is the one that the Platform knows the student by.
	ID, Email string
	Late      bool
	Platform  Platform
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

var rosterColumns = []string{"bot", "name", "id", "email", "late", "platform", "version", "content"}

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
	if err != nil {
		return nil, err
	}
	if s == nil {
		return nil, fmt.Errorf("%s is no roster: it needs a heading row such as bot,name,id,email", path)
	}
	if len(s.Rows) == 0 {
		return nil, fmt.Errorf("%s has headings but no students: fill it in, or delete it", path)
	}
	columns := map[string]int{}
	for _, heading := range rosterColumns {
		columns[heading] = s.Header.Column(heading)
	}
	var students []Student
	for _, row := range s.Rows {
		get := func(column string) string { return rosterText(row.Cell(columns[column])) }
		student := Student{Bot: get("bot"), Name: get("name"), ID: get("id"), Email: get("email"), Platform: Platform(sheet.Fold(get("platform"))), content: get("content")}
		if sheet.Fold(student.Bot) == "bot" && sheet.Fold(student.Name) == "name" {
			continue // the heading again, from pasting two lists together
		}
		if student.Bot == "" {
			return nil, fmt.Errorf("%s, line %d names no bot: fill in the student's folder, or delete the row", path, row.Line)
		}
		if mangledID.MatchString(student.ID) {
			return nil, fmt.Errorf("%s, line %d: a spreadsheet has turned the id into %s; format the column as text and type it again", path, row.Line, student.ID)
		}
		if student.Name == "" {
			student.Name = student.Bot
		}
		student.Late = !slices.Contains([]string{"", "no", "n", "false", "0"}, sheet.Fold(get("late")))
		student.version, _ = strconv.ParseInt(get("version"), 10, 64) // without one, any download counts as newer
		students = append(students, student)
	}
	return students, nil
}

var mangledID = regexp.MustCompile(`^\d([.,]\d+)?E\+\d+$`)

func encodeRoster(students []Student) []byte {
	rows := [][]string{rosterColumns}
	for _, s := range students {
		row := []string{s.Bot, s.Name, s.ID, s.Email, map[bool]string{true: "late"}[s.Late], string(s.Platform), strconv.FormatInt(s.version, 10), s.content}
		for i := range row {
			row[i] = results.SpreadsheetText(row[i])
		}
		rows = append(rows, row)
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
