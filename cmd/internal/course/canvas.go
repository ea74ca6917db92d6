package course

// Canvas's names for the files of a download, and its list of groups.

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/pigarena/pigarena/cmd/internal/sheet"
)

// anonymous is every student's name in Canvas's anonymous grading, whose ids differ by letter case.
const anonymous = "anon"

var (
	canvasName     = regexp.MustCompile(`^([^/]*?)(?i:(_LATE))?_(\d+)_(?:(\d+)_(.+)|((?:text|link)\.html))$`)
	canvasAnonName = regexp.MustCompile(`^(LATE_)?anon_([0-9A-Za-z]+)_(?:(\d+)_)?(.+)$`)
)

// canvasReadings returns each way to read NAME_USER_FILEID_file. There are several if more numbers stand in a row,
// as a group's name may end in one, and a file's may start with one.
func canvasReadings(path string) (readings []label) {
	if m := canvasAnonName.FindStringSubmatch(path); m != nil {
		owner := Student{Name: anonymous, ID: m[2]}
		return []label{{owner: owner, inside: m[4], late: m[1] != "", version: number(m[3])}}
	}
	const mostReadings = 4
	name := ""
	for m := canvasName.FindStringSubmatch(path); m != nil && len(readings) < mostReadings; {
		name += m[1]
		l := label{owner: Student{Name: name, ID: m[3]}, inside: m[5] + m[6], late: m[2] != "", version: number(m[4])}
		if l.late { // which marks where the name ends
			return []label{l}
		}
		readings, name = append(readings, l), name+"_"+m[3]
		m = canvasName.FindStringSubmatch("_" + m[4] + "_" + m[5])
		if m != nil && strings.Trim(m[1], "_0123456789") != "" { // those numbers are further on in the file's name
			break
		}
	}
	return readings
}

// canvasLabels settles each file's reading by the rest of the download.
func canvasLabels(files []file, groups groupList) func(file) label {
	type upload struct {
		owner   Student
		version int64
	}
	known, uploads := map[Student]bool{}, map[upload]int{}
	var fileIDs []int64
	for _, f := range files {
		readings := canvasReadings(f.path)
		for _, l := range readings {
			known[l.owner] = known[l.owner] || len(readings) == 1 || groups.of(l.owner) != nil
			if !strings.Contains(f.path, "/") {
				uploads[upload{l.owner, l.version}]++
			}
		}
		if len(readings) == 1 && readings[0].version > 0 {
			fileIDs = append(fileIDs, readings[0].version)
		}
	}
	var usual int64
	if slices.Sort(fileIDs); fileIDs != nil {
		usual = fileIDs[len(fileIDs)/2]
	}
	const spread = 4 // the files of one assignment are numbered close together
	clues := []func(label) bool{
		func(l label) bool { return known[l.owner] },
		func(l label) bool { return l.version == 0 || uploads[upload{l.owner, l.version}] < 2 },
		func(l label) bool { return l.version == 0 }, // nobody uploads a text.html
		func(l label) bool { return usual > 0 && l.version/spread <= usual && usual/spread <= l.version },
	}
	return func(f file) label {
		readings := canvasReadings(f.path)
		for _, fits := range clues {
			if slices.ContainsFunc(readings, fits) {
				readings = slices.DeleteFunc(readings, func(l label) bool { return !fits(l) })
			}
		}
		if len(readings) < 2 || fileIDs == nil {
			return likeliest(readings)
		}
		gap := func(l label) float64 { return math.Abs(math.Log(float64(l.version) / float64(usual))) }
		nearest := slices.MinFunc(readings, func(a, b label) int { return cmp.Compare(gap(a), gap(b)) })
		nearest.doubtful = true
		return nearest
	}
}

// likeliest takes a small number for the end of a group's name, and knows that Canvas has more files than users.
func likeliest(readings []label) label {
	if len(readings) == 0 {
		return label{}
	}
	i := 0
	for ; i+1 < len(readings); i++ {
		user, file := number(readings[i].owner.ID), readings[i].version
		if (user >= 100 && user < file) || readings[i+1].version < file {
			break
		}
	}
	l := readings[i]
	l.doubtful = len(readings) > 1
	return l
}

// hasAnonymousID is false once the instructor has typed another id than the one that named the folder.
func (s Student) hasAnonymousID() bool {
	return s.Platform == Canvas && s.Name == anonymous && strings.Contains(s.Bot, s.FileName())
}

// A groupList has each student's group, by sameID.
type groupList map[string]*group

type group struct {
	name    string
	members []Student
}

var notAlphanumeric = regexp.MustCompile(`[^a-z0-9]`)

// alphanumeric leaves what Canvas surely keeps of a name, in any encoding.
func alphanumeric(name string) string {
	return notAlphanumeric.ReplaceAllString(strings.ToLower(norm.NFC.String(name)), "")
}

// of returns the members of the group whose name, and one of whose ids, a file carries.
func (g groupList) of(owner Student) []Student {
	if found := g[sameID(owner.ID)]; found != nil && alphanumeric(found.name) == alphanumeric(owner.Name) {
		return found.members
	}
	return nil
}

// addPartners gives each group's submission all of its members.
func (d *download) addPartners(g groupList) {
	handedIn := map[*group]int{}
	for _, s := range d.submissions {
		if owner := s.students[0]; g.of(owner) != nil {
			handedIn[g[sameID(owner.ID)]]++
		}
	}
	for _, s := range d.submissions {
		owner := s.students[0]
		switch found := g[sameID(owner.ID)]; {
		case found == nil:
		case g.of(owner) == nil:
			s.note("it does not carry the name of its student's group, %s, so no partner shares it", found.name)
		case handedIn[found] > 1:
			s.note("its group has handed in under several ids, so no partner shares it")
		default:
			s.students, s.namedFor = slices.Clone(found.members), owner
		}
	}
}

// readGroups reads the CSV that Canvas exports of a set of groups. A download alone names one member of each.
func readGroups(path string) (groupList, error) {
	idHeadings, groupHeadings := []string{"canvas_user_id", "ID"}, []string{"group_name", "group"}
	s, err := sheet.Read(path, func(row, _ sheet.Row) bool {
		return row.Column(idHeadings...) >= 0 && row.Column(groupHeadings...) >= 0
	})
	if err != nil {
		return nil, err
	} else if s == nil {
		return nil, fmt.Errorf("%s is no list of groups: it needs the columns canvas_user_id and group_name", path)
	}
	id, team, name := s.Header.Column(idHeadings...), s.Header.Column(groupHeadings...), s.Header.Column("name")
	teamID := s.Header.Column("canvas_group_id")
	all, byName := groupList{}, map[string]*group{}
	for _, row := range s.Rows {
		student, key := Student{ID: sameID(row.Cell(id))}, row.Cell(team)+"\n"+row.Cell(teamID) // names may repeat
		student.Name = cmp.Or(rosterText(row.Cell(name)), rosterText(row.Cell(team)))
		byName[key] = cmp.Or(byName[key], &group{name: row.Cell(team)})
		switch earlier := all[student.ID]; {
		case row.Cell(team) == "" || row.Cell(id) == s.Header.Cell(id) || earlier == byName[key]:
		case number(student.ID) <= 0:
			return nil, fmt.Errorf("%s, line %d: %.40q is no id of Canvas's; export the groups again",
				path, row.Line, row.Cell(id))
		case earlier != nil:
			return nil, fmt.Errorf("%s, line %d puts the id %s in a second group: keep one", path, row.Line, student.ID)
		default:
			all[student.ID], byName[key].members = byName[key], append(byName[key].members, student)
		}
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("%s puts nobody in a group: export the assignment's set of groups again", path)
	}
	return all, nil
}
