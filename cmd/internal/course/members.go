package course

// Whom a Moodle download's names stand for in a worksheet: a student, or the members of a group.

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/pigarena/pigarena/cmd/internal/sheet"
)

// uncleaned is what Moodle takes out of a name to make a folder's.
var uncleaned = regexp.MustCompile("&?amp;|[&<>\"`|':\\\\/*?]")

// folderName returns a student's or a group's name as it is in a download.
func folderName(name string) string { return sheet.Fold(uncleaned.ReplaceAllString(name, "")) }

var accent = regexp.MustCompile(`\pM`)

func words(name string) []string {
	return word.FindAllString(accent.ReplaceAllString(norm.NFD.String(folderName(name)), ""), -1)
}

// commonWords counts the words that two names share, and those of the shorter name.
func commonWords(one, other string) (common, most int) {
	ours, theirs := words(one), words(other)
	most = min(len(ours), len(theirs))
	return len(slices.DeleteFunc(ours, func(w string) bool { return !slices.Contains(theirs, w) })), most
}

// sameWords allows for another order, and for a middle name.
func sameWords(one, other string) bool {
	common, most := commonWords(one, other)
	return common >= most
}

// isCalled guards a match by Moodle's id, since groups are numbered apart from students and a download does not say
// which it has. Outside group work one word will do, as names change, and a spreadsheet may have put ? for letters.
func (g *Gradebook) isCalled(row bookRow, s Student) bool {
	isUnnamed := s.Name == "" || s.Name == s.Bot || s.Name == s.ID || s.Group != ""
	hasNoNames := g.isEnglish() && g.Header.Column("Full name") < 0 && g.groupColumn < 0
	if isUnnamed || hasNoNames || g.isCalledExactly(row, s) {
		return true
	}
	title := participant.ReplaceAllString(g.cell(row, g.idColumn), "$1") // everybody's name under blind marking
	return g.groupColumn < 0 && !g.hasGroupIDs && slices.ContainsFunc(g.Spellings(s.Name), func(name string) bool {
		common, _ := commonWords(name, row.Name)
		return common > 0 || strings.Contains(row.Name, "?") || folderName(name) == folderName(row.Name) ||
			folderName(name) == folderName(title)
	})
}

func (g *Gradebook) isCalledExactly(row bookRow, s Student) bool {
	return slices.ContainsFunc(g.Spellings(s.Name), func(name string) bool {
		common, most := commonWords(name, row.Name)
		return common > 0 && common == max(most, len(words(row.Name)))
	})
}

// members returns the rows of each group in a column, by folderName.
func (g *Gradebook) members(column int) map[string][]bookRow {
	members := map[string][]bookRow{}
	for _, row := range g.students {
		if name := folderName(g.cell(row, column)); name != "" {
			members[name] = append(members[name], row)
		}
	}
	return members
}

func (g *Gradebook) rowsOfGroup(s Student, members map[string][]bookRow) (rows []bookRow) {
	if s.Platform != Moodle {
		return nil
	}
	var names []string
	for _, spelling := range g.Spellings(s.Name) {
		if name := folderName(spelling); !slices.Contains(names, name) {
			names, rows = append(names, name), append(rows, members[name]...)
		}
	}
	return rows
}

// findGroups weighs the download's names that are surely students' against those that are not. In another language it
// knows the column of groups by those names in it, where a marker's column may have one by chance.
func (g *Gradebook) findGroups(roster []Student) {
	students, strangers := 0, 0
	for _, s := range roster {
		switch rows := g.byID[sameID(s.ID)]; {
		case s.Platform != Moodle || rows == nil:
		case g.isCalledExactly(rows[0], s):
			students++
		case !g.isCalled(rows[0], s):
			strangers++
		}
	}
	g.hasGroupIDs = g.hasGroupIDs || strangers > students
	for column := g.gradeColumn - 1; column > g.nameColumn && g.groupColumn < 0 && !g.isEnglish(); column-- {
		members := g.members(column)
		groups := slices.DeleteFunc(slices.Clone(roster), func(s Student) bool {
			return g.rowsOfGroup(s, members) == nil
		})
		if len(groups) >= max(1, students) {
			g.groupColumn = column
		}
	}
}

// Enrol adds what a Moodle worksheet knows to a roster: each group gives way to its members, and who is late is so.
func (g *Gradebook) Enrol(roster []Student) (enrolled []Student) {
	if g.platform != Moodle {
		return roster
	}
	g.findGroups(roster)
	members, claims := g.members(g.groupColumn), map[int][]string{}
	for _, s := range roster {
		for _, row := range g.rowsOfGroup(s, members) {
			claims[row.index] = slices.Compact(append(claims[row.index], s.Bot))
		}
	}
	for _, s := range roster {
		rows := g.rowsOfGroup(s, members)
		s.unclear = rows != nil && (len(claims[rows[0].index]) > 1 || !g.isOneGroup(rows))
		if rows == nil || s.unclear {
			if own, _ := g.rowsOf(s); len(own) == 1 && s.Platform == Moodle {
				s = g.timed(s, own)
			}
			enrolled = append(enrolled, s)
			continue
		}
		s = g.timed(s, rows)
		for _, row := range rows {
			member := s
			member.Name, member.ID, member.Email = rosterText(row.Name), row.ID, ""
			member.Group, member.groupID = s.Name, s.ID
			enrolled = append(enrolled, member)
		}
	}
	return enrolled
}

// isOneGroup is false for two whose names a download cannot tell apart, and for one that has handed in nothing.
func (g *Gradebook) isOneGroup(rows []bookRow) bool {
	return !slices.ContainsFunc(rows, func(row bookRow) bool {
		return g.cell(row, g.groupColumn) != g.cell(rows[0], g.groupColumn) ||
			g.status(row)[0] != g.status(rows[0])[0] || sheet.Fold(g.status(row)[0]) == "no submission"
	})
}
