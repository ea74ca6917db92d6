package course

// Which row of the roster, and which folder, a student of a download already has.

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// find returns the index of a student's row in the roster, or -1.
func (im *importer) find(s Student, version int64) int {
	id := sameID(s.ID)
	i := slices.IndexFunc(im.roster, func(row Student) bool {
		switch {
		case row.Platform != im.platform && row.Platform != "":
			return false
		case im.platform == Folders:
			return row.Name == s.Name || row.ID == s.ID
		case s.ID != "" && row.ID != "":
			return sameID(row.ID) == id && (row.ID == s.ID || im.platform != Canvas || row.Name != anonymous)
		case s.Email != "" && row.Email != "":
			return strings.EqualFold(row.Email, s.Email)
		default:
			return row.Name == s.Name && (im.namesakes[s.Name] == 1 || row.version == version)
		}
	})
	if i >= 0 || (im.platform != Folders && im.platform != Canvas) {
		return i
	}
	// The instructor may have filled in the real name and id.
	return slices.IndexFunc(im.roster, func(row Student) bool {
		if im.platform == Canvas {
			isRetyped := row.content != "" && slug(row.ID) != slug(s.ID) && !im.present[sameID(row.ID)]
			return row.Platform == Canvas && row.Bot == s.FileName() && isRetyped && !im.claimed[row.Bot]
		}
		anothers := im.claimed[row.Bot] || im.namesakes[row.Name] > 0 || im.namesakes[row.ID] > 0
		return (row.Platform == Folders || row.Platform == "") && row.Bot == slug(s.Name) && !anothers
	})
}

// mayReplace reports whether a submission may take the folder that a student has had so far.
func (im *importer) mayReplace(bot string) bool {
	// Partners whom the download could not have named were added by the instructor, and go with the bot.
	leftBehind := func(row Student) bool {
		isNamed := im.namesakes[row.Name] > 0 && row.ID == "" // else it is a namesake
		return row.Bot == bot && (row.Platform == Gradescope || (im.namesPartners && row.Platform == im.platform)) &&
			!isNamed && !im.present[sameID(row.ID)]
	}
	return !im.claimed[bot] && !slices.ContainsFunc(im.roster, leftBehind)
}

func (im *importer) hasNewer(row Student, s *submission) bool {
	_, missing := im.root.Lstat(row.Bot)
	return missing == nil && s.version != 0 && s.version < row.version
}

// recall returns each student's index in the roster, or -1, and the row whose folder the submission takes, if any.
func (im *importer) recall(s *submission) (rows []int, known *Student) {
	for _, student := range s.students {
		i := im.find(student, s.version)
		rows = append(rows, i)
		if i < 0 || known != nil {
			continue
		}
		row := im.roster[i]
		if filepath.IsLocal(row.Bot) && path.Base(row.Bot) == row.Bot &&
			(im.mayReplace(row.Bot) || im.hasNewer(row, s)) {
			known = &row
		}
	}
	return rows, known
}

// enrol adds the students that recall did not find, and returns the indexes of all who share the submission.
func (im *importer) enrol(s *submission, rows []int, outcome Imported) []int {
	for i, student := range s.students {
		if rows[i] < 0 {
			im.roster, rows[i] = append(im.roster, student), len(im.roster)
		} else if outcome.Change != Refused {
			im.followName(&im.roster[rows[i]], student, s)
		}
	}
	for i, row := range im.roster { // partners from an earlier list of groups
		if !im.namesPartners && im.platform == Canvas && row.Platform == Canvas && row.Bot == outcome.Bot &&
			row.content != "" && !im.present[sameID(row.ID)] {
			rows = append(rows, i)
		}
	}
	return rows
}

// followName gives a row the name that Moodle now has for its id. A group is graded by its name, and may have the id
// that a student had in another download. Under blind marking everybody has one name, which says nothing.
func (im *importer) followName(row *Student, now Student, s *submission) {
	isBlind := im.namesakes[now.Name] == len(im.present) && len(im.present) > 1
	if im.platform == Moodle && row.Platform == Moodle && !isBlind && !sameWords(row.Name, now.Name) {
		s.note("its id was that of %s, and the roster now has the new name", row.Name)
		row.Name, row.Email = now.Name, ""
	}
}
