package grading_test

// A property over invented classes: a grade lands on its owner's row or is reported, and nowhere else.

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"

	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/results"
)

// A team is one student or a group. Its mark, which no other has, is in its submission, and stands for its grade.
type team struct {
	name     string // empty for a student alone
	id       int    // from a sequence of its own, which overlaps the students'
	members  []pupil
	section  string
	handedIn bool
	mark     int
}

type pupil struct {
	name, login  string
	id, schoolID int
}

type inventedCourse struct {
	*rand.Rand
	platform course.Platform
	book     course.Platform
	grouped  bool
	listed   bool // Canvas's list of groups is given
	foreign  bool // the worksheet is in Russian, and in Windows-1251
	teams    []team
}

func inventCourse(seed uint64) inventedCourse {
	c := inventedCourse{Rand: rand.New(rand.NewPCG(seed, 17))}
	c.platform = []course.Platform{course.Canvas, course.Moodle, course.Gradescope, course.Folders}[seed%4]
	c.book, c.grouped = c.platform, c.platform != course.Folders && c.IntN(3) > 0
	if c.platform == course.Gradescope || c.platform == course.Folders {
		c.book = []course.Platform{course.Canvas, course.Moodle}[c.IntN(2)]
	}
	c.foreign = c.platform == course.Moodle && c.IntN(2) == 0
	c.listed = c.platform == course.Canvas && c.grouped && c.IntN(3) > 0
	names := []string{"Alex Lee", "Alex Lee", "Alex Roy", "Sam Team", "Иван Иванов", "Pat O'Neil"}
	teamNames := []string{"lab1_1", "lab1_2", "lab2_1", "lab1 1", "room_1204", "Alex Lee", "Red Team", "Blue Team", "Синие", "Белые"}
	const size = 12
	ids, schoolIDs, teamIDs := c.Perm(size), c.Perm(size), c.Perm(size)
	for n := 0; n < size; {
		t := team{id: 1 + teamIDs[n], section: fmt.Sprint("sec", c.IntN(2)), handedIn: c.IntN(6) > 0, mark: n + 1}
		for range 1 + c.IntN(3) {
			if n < size && (c.grouped || t.members == nil) {
				login := fmt.Sprint("user", c.IntN(3*size)) // which two sections may share
				t.members, n = append(t.members, pupil{names[c.IntN(len(names))], login, 1 + ids[n], 1 + schoolIDs[n]}), n+1
			}
		}
		if c.grouped {
			t.name = teamNames[c.IntN(len(teamNames))]
		}
		isTaken := func(other team) bool {
			return other.section == t.section && other.members[0].login == t.members[0].login
		}
		if slices.ContainsFunc(c.teams, isTaken) {
			t.members[0].login += fmt.Sprint("-", n)
		}
		c.teams = append(c.teams, t)
	}
	return c
}

func (c inventedCourse) download(section string) map[string]string {
	files := map[string]string{}
	for _, t := range c.teams {
		if t.section != section || !t.handedIn {
			continue
		}
		who, mark := t.members[c.IntN(len(t.members))], fmt.Sprint(t.mark)
		name, id := who.name, who.id
		if t.name != "" {
			name, id = t.name, t.id
		}
		switch c.platform {
		case course.Canvas:
			name = strings.NewReplacer(" ", "", "'", "").Replace(strings.ToLower(name)) + []string{"", "_LATE"}[c.IntN(2)]
			files[fmt.Sprintf("%s_%d_%d_%smark.txt", name, who.id, 9000+t.mark, []string{"", "", "2_"}[c.IntN(3)])] = mark
		case course.Moodle:
			files[fmt.Sprintf("%s_%d_assignsubmission_file/mark.txt", strings.NewReplacer("_", " ", "'", "").Replace(name), id)] = mark
		case course.Gradescope:
			files[fmt.Sprintf("submission_%d/mark.txt", t.id)] = mark
			files["submission_metadata.yml"] += fmt.Sprintf("submission_%d:\n  :submitters:\n", t.id)
			for _, m := range t.members {
				files["submission_metadata.yml"] += fmt.Sprintf("  - {\":name\": %s, \":sid\": %d}\n", m.name, m.schoolID)
			}
		case course.Folders:
			files[who.login+"/mark.txt"] = mark
		}
	}
	return files
}

// gradebook has a row for each student, and the grade in its column 6.
func (c inventedCourse) gradebook(grade func(pupil) string) string {
	rows := [][]string{{"Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz (1)", "Pig (2)", "Current Score"}}
	if c.book == course.Moodle {
		rows[0] = []string{"Identifier", "Full name", "ID number", "Username", "Status", "Group", "Grade", "Maximum grade"}
	}
	title := "Participant "
	if c.foreign {
		rows[0], title = strings.Fields("Идентификатор Имя Номер Логин Статус Группа Балл Максимум"), "Участник "
	}
	for _, t := range c.teams {
		for _, m := range t.members {
			row := []string{m.name, fmt.Sprint(m.id), fmt.Sprint(m.schoolID), m.login, t.section, "5.00", grade(m), "90.00"}
			if c.book == course.Moodle {
				row[0], row[1], row[5] = title+row[1], m.name, t.name
				row[4] = map[bool]string{true: "Submitted", false: "Nothing"}[t.handedIn]
			}
			rows = append(rows, row)
		}
	}
	var out strings.Builder
	check(csv.NewWriter(&out).WriteAll(rows))
	if c.foreign {
		return must(charmap.Windows1251.NewEncoder().String(out.String()))
	}
	return out.String()
}

// isPlain is false where two teams go by one name, which no program could tell apart.
// Nor does a download from Canvas name the partners.
func (c inventedCourse) isPlain(t team) bool {
	return (c.platform != course.Canvas || !c.grouped || c.listed) && !slices.ContainsFunc(c.teams, func(other team) bool {
		sameGroup := t.name != "" && strings.ReplaceAll(other.name, "_", " ") == strings.ReplaceAll(t.name, "_", " ")
		sameLogin := other.members[0].login == t.members[0].login
		return other.mark != t.mark && ((c.platform == course.Moodle && sameGroup) || (c.platform == course.Folders && sameLogin))
	})
}

func (c inventedCourse) importInto(s *school) {
	var with course.Companions
	if c.listed {
		list := "name,canvas_user_id,group_name,canvas_group_id\n"
		for _, t := range c.teams {
			for _, m := range t.members {
				list += fmt.Sprintf("%s,%d,%s,%d\n", m.name, m.id, t.name, t.id)
			}
		}
		s.write("groups.csv", list)
		with.Groups = s.path("groups.csv")
	}
	for _, section := range []string{"sec0", "sec1"} {
		if files := c.download(section); len(files) > 1 || (len(files) == 1 && c.platform != course.Folders) {
			s.write(section+".zip", zipOf(s, files))
			must(course.ImportDownload(s.Context(), s.path(section+".zip"), s.path(section), with))
			s.contest.Fields = append(s.contest.Fields, s.path(section))
		}
	}
}

func TestAGradeLandsOnItsOwnersRowOrIsReported(t *testing.T) {
	classes := uint64(80)
	if exhaustive {
		classes = 800
	}
	for seed := range classes {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s, c := newSchool(t), inventCourse(seed)
			c.importInto(s)
			if s.contest.Fields == nil {
				return
			}
			s.contest.Anonymous = c.IntN(3) == 0
			s.play("t.db", "hold:1", "hold:2")
			s.write("book.csv", c.gradebook(func(pupil) string { return "" }))
			book := must(course.ReadGradebook(s.path("book.csv"), map[course.Platform]string{course.Canvas: "Pig"}[c.book]))
			s.grading.Gradebook, s.grading.Rubric.Opponents = book, nil
			s.grading.OnNotice = func(n results.Notice) { t.Errorf("a student is lost on the way: %v", n) }
			class, _ := s.grade("t.db")
			for i, student := range class.Students {
				file := must(filepath.Glob(filepath.Join(student.Source.Spec, "*mark.txt")))[0]
				must(fmt.Sscan(string(must(os.ReadFile(file))), &class.Students[i].Grade))
			}
			filling := class.Fill(book)

			rows := must(csv.NewReader(strings.NewReader(book.String())).ReadAll())[1:]
			reported := fmt.Sprint(filling.NoSubmission, filling.Ambiguous)
			unentered := fmt.Sprint(filling.NotInGradebook, filling.Misnamed, filling.Unclear)
			cells := map[pupil]string{}
			for _, team := range c.teams {
				isIn := team.handedIn && slices.Contains(s.contest.Fields, s.path(team.section))
				isAccountedFor := strings.Contains(unentered, fmt.Sprintf("with %d.00", team.mark))
				for _, m := range team.members {
					cells[m], rows = rows[0][6], rows[1:]
					isAccountedFor = isAccountedFor || cells[m] != "" || strings.Contains(fmt.Sprint(filling.Ambiguous), fmt.Sprintf("(%d)", m.id))
					switch cell := cells[m]; {
					case cell != "" && (!isIn || cell != fmt.Sprintf("%d.00", team.mark)):
						t.Errorf("%+v of %+v has the grade %s", m, team, cell)
					case cell == "" && !strings.Contains(reported, fmt.Sprintf("(%d)", m.id)):
						t.Errorf("%+v has no grade, and is not reported: %+v", m, filling)
					case cell == "" && isIn && c.isPlain(team):
						t.Errorf("%+v of %+v could have been graded: %+v", m, team, filling)
					}
				}
				if isIn && !isAccountedFor {
					t.Errorf("the grade of %+v is neither entered nor reported: %+v", team, filling)
				}
			}
			if want := c.gradebook(func(m pupil) string { return cells[m] }); book.String() != want {
				t.Errorf("other cells have changed:\n%s", book)
			}
		})
	}
}
