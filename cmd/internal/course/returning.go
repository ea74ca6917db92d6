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
	if i >= 0 || im.platform != Folders {
		return i
	}
	// The instructor may have filled in the real name and id.
	return slices.IndexFunc(im.roster, func(row Student) bool {
		anothers := im.claimed[row.Bot] || im.namesakes[row.Name] > 0 || im.namesakes[row.ID] > 0
		return (row.Platform == Folders || row.Platform == "") && row.Bot == slug(s.Name) && !anothers
	})
}

// mayReplace reports whether a submission may take the folder that a student has had so far.
func (im *importer) mayReplace(bot string) bool {
	// Only Gradescope names partners. Elsewhere the instructor added them, and they go with the bot.
	leftBehind := func(row Student) bool {
		return row.Bot == bot && row.Platform == Gradescope &&
			im.namesakes[row.Name] == 0 && !im.present[sameID(row.ID)]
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
