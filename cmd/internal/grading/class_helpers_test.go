package grading_test

// An invented class, and what each platform makes of it.

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A classmate is an invented student.
type classmate struct {
	name  string
	id    int
	files map[string]string
	// strategy is shared by those whose bots play alike. Without one, the bot cannot play.
	strategy string
	// flaw is what the student's page must mention.
	flaw string
}

func (c classmate) email() string { return fmt.Sprintf("s%d@example.edu", c.id) }

// holdingAt returns a starter in which only the threshold is changed.
func holdingAt(t testing.TB, language string, total int) map[string]string {
	file, source := editedStarter(t, language, ">= 10", fmt.Sprint(">= ", total))
	return map[string]string{file: source}
}

// inventClass returns 15 students who write Python or C, or if exhaustive, 30 in every language.
// Their ids rise from 101.
func inventClass(t *testing.T) []classmate {
	size, in := 15, func(string) string { return "c" }
	if exhaustive {
		size, in = 30, func(language string) string { return language }
	}
	_, coin := editedStarter(t, "python", `= "pure"`, `= "interleaved"`, "if turn_total >= 10", "if random.random() < 0.3")
	_, shaky := editedStarter(t, "python", `= "pure"`, `= "interleaved"`, "if turn_total >= 10", "if 1 / (turn_total - 13) > 0")
	class := []classmate{
		{name: "Li Wei", files: holdingAt(t, "python", 3), strategy: "3"},
		{name: "Li Wei", files: holdingAt(t, "python", 14), strategy: "14"},
		{name: "Zoë Müller", files: holdingAt(t, in("javascript"), 10), strategy: "10"},
		{name: "O'Neil, Pat", files: holdingAt(t, in("java"), 10), strategy: "10"},
		{name: "José da Silva", files: holdingAt(t, "c", 10), strategy: "10"},
		{name: "Gopal Rao", files: holdingAt(t, in("go"), 10), strategy: "10"},
		{name: "Zip Lock", files: map[string]string{"hw.zip": zipOf(t, map[string]string{"hw/bot.py": holdingAt(t, "python", 14)["bot.py"], "__MACOSX/hw/._bot.py": "fork"})}, strategy: "14"},
		{name: "Rand Olph", files: map[string]string{"bot.py": coin}, strategy: "coin"},
		{name: "Shay Key", files: map[string]string{"bot.py": shaky}, strategy: "shaky", flaw: "ZeroDivisionError"},
		{name: "Syn Tax", files: map[string]string{"bot.py": "def choose(:"}, flaw: "SyntaxError"},
		{name: "Semi Colon", files: map[string]string{"bot.c": "int main(void) { return 0 }"}, flaw: "compile"},
		{name: "Es Say", files: map[string]string{"essay.pdf": "%PDF"}, flaw: "no program"},
		{name: "Am Big", files: map[string]string{"one.py": "pass", "two.py": "pass"}, flaw: "one.py, two.py"},
	}
	// The rest share three builds of C, which starts fastest.
	for i := len(class); i < size; i++ {
		total := []int{3, 6, 14}[i%3]
		class = append(class, classmate{name: fmt.Sprintf("Student %c", 'A'+i-13), files: holdingAt(t, "c", total), strategy: strconv.Itoa(total)})
	}
	for i := range class {
		class[i].id = 101 + i
	}
	return class
}

func zipOf(t testing.TB, files map[string]string) string {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, err := archive.Create(name)
		if err == nil {
			_, err = entry.Write([]byte(files[name]))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// A coursePlatform lays out a class's download, and names the gradebook that goes with it.
type coursePlatform struct {
	name string
	// place returns where a student's file is in the download.
	place func(c classmate, file string) string
	// The gradebook has the heading, a row and a row for each student.
	heading string
	row     func(c classmate, grade string) string
}

const canvasHeading = "Student,ID,SIS User ID,Section,Pig bot (77),Current Score\r\n    Points Possible,,,,20.00,(read only)\r\n"

func canvasRow(c classmate, grade string) string {
	return fmt.Sprintf("\"%s\",%d,00%d,\"A\",%s,81.50\r\n", c.name, c.id, c.id+9000, grade)
}

var coursePlatforms = []coursePlatform{
	{"Canvas", func(c classmate, file string) string {
		name := strings.NewReplacer(" ", "", ",", "", "'", "").Replace(strings.ToLower(c.name))
		if c.id == 104 { // who was late, with a second try
			name, file = name+"_LATE", strings.TrimSuffix(file, path.Ext(file))+"-1"+path.Ext(file)
		}
		return fmt.Sprintf("%s_%d_%d_%s", name, c.id, 5000+c.id, file)
	}, canvasHeading, canvasRow},
	{"Moodle", func(c classmate, file string) string {
		return fmt.Sprintf("%s_%d_assignsubmission_file_/%s", c.name, c.id, file)
	}, "\uFEFFIdentifier,\"Full name\",Grade,\"Maximum Grade\",\"Feedback comments\"\n", func(c classmate, grade string) string {
		return fmt.Sprintf("\"Participant %d\",\"%s\",%s,20.00,\n", c.id, c.name, grade)
	}},
	{"Gradescope", func(c classmate, file string) string {
		return fmt.Sprintf("assignment_1_export/submission_%d/%s", 7000+c.id, file)
	}, canvasHeading, canvasRow},
	{name: "plain folders", place: func(c classmate, file string) string { return fmt.Sprintf("pig-%d/%s", c.id, file) }},
}

// gradescopePartner works with the class's second student, where the platform can say so.
var gradescopePartner = classmate{name: "Part Ner", id: 200, strategy: "14"}

func (p coursePlatform) download(class []classmate) map[string]string {
	files := map[string]string{}
	for i, c := range class {
		for file, text := range c.files {
			files[p.place(c, file)] = text
		}
		if p.name == "Gradescope" {
			entry := fmt.Sprintf("submission_%d:\n  :submitters:\n", 7000+c.id)
			for _, who := range []classmate{c, gradescopePartner}[:map[bool]int{false: 1, true: 2}[i == 1]] {
				entry += fmt.Sprintf("  - :name: %s\n    :sid: '00%d'\n    :email: %s\n", who.name, who.id+9000, who.email())
			}
			files["assignment_1_export/submission_metadata.yml"] += entry
		}
	}
	return files
}
