package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// fairRubric leaves out the bonus, so that bots which play alike earn the same.
const fairRubric = "[rubric]\nbonus = 0\ngames = 200\nopponents = [{bot = 'hold:10', weight = 60, zero_at = 0, full_at = 100}]\n"

func TestAClassGoesFromDownloadToGradebook(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("plays four classes of 30")
	}
	need(t, "python3", "node", "javac", "cc", "go")
	for _, platform := range coursePlatforms {
		t.Run(platform.name, func(t *testing.T) {
			t.Parallel()
			w, class := newWorkspace(t), inventClass(t)
			w.write("download.zip", zipOf(t, platform.download(class)))
			w.writeAll("unpacked", platform.download(class))
			imported := w.pigarena("import", "download.zip", "class").endsWith(t, 0).stdout
			wantPhrases(t, imported, "Submissions from "+platform.name+": 30 (30 new,", "Empty:\n", "essay.pdf", "Ambiguous:\n", "one.py, two.py")
			wantPhrases(t, w.pigarena("import", "unpacked", "class").endsWith(t, 0).stdout, "30 unchanged")
			switch platform.name {
			case "Canvas":
				wantPhrases(t, imported, "Late:\n  oneilpat-104\n")
			case "Gradescope":
				wantPhrases(t, imported, "Partners:\n", "Part Ner")
				class = append(class, gradescopePartner)
			}

			w.playField("final.db", "--seed", longSeed).endsWith(t, 0, "like the unchanged starter: [^,]+, [^,]+, [^,]+, [^,]+\n")
			grades := w.gradeClass(platform, class)
			earned := map[string]float64{"": 0}
			for i, c := range class {
				grade, err := strconv.ParseFloat(grades[i], 64)
				if other, known := earned[c.strategy]; err != nil || (known && grade != other) {
					t.Errorf("%s has %q, and others who play so have %v", c.name, grades[i], other)
				}
				earned[c.strategy] = grade
				w.wantPage(c, grades[i])
			}
			// Playing earns 8 points, and an even match 6 more.
			if earned["10"] != 14 || !slices.IsSorted([]float64{8.01, earned["3"], earned["6"] - 0.01, 13.99, earned["14"], 20}) {
				t.Errorf("the strategies earn %v", earned)
			}
		})
	}
}

// gradeClass returns each student's grade, having checked that nothing else in the gradebook changed.
func (w workspace) gradeClass(platform coursePlatform, class []classmate) (grades []string) {
	w.t.Helper()
	w.write("fair.toml", fairRubric)
	command := []string{"grades", "final.db", "--config", "fair.toml", "--feedback", "pages"}
	if platform.row == nil {
		byName := csvColumn(w.t, w.pigarena(append(command, "--points", "20")...).endsWith(w.t, 0).stdout, "grade")
		for _, c := range class {
			grades = append(grades, byName[fmt.Sprint("pig-", c.id)])
		}
		return grades
	}
	book := func(grades []string) string {
		text := platform.heading + platform.row(classmate{name: "Never Came", id: 300}, "")
		for i, c := range class {
			text += platform.row(c, grades[i])
		}
		return text
	}
	w.write("book.csv", book(make([]string, len(class))))
	got := w.pigarena(append(command, "--gradebook", "book.csv")...).endsWith(w.t, 0, `no submission.*\n  Never Came \(300\)\n`, fmt.Sprint("out of 20 points: ", len(class)))
	rows := csvRows(w.t, got.stdout)
	for _, row := range rows[len(rows)-len(class):] {
		grades = append(grades, row[platform.column])
	}
	if got.stdout != book(grades) {
		w.t.Errorf("other cells have changed:\n%s", got.stdout)
	}
	return grades
}

func (w workspace) wantPage(c classmate, grade string) {
	w.t.Helper()
	names := w.namesIn("pages")
	i := slices.IndexFunc(names, func(name string) bool { return strings.HasSuffix(name, fmt.Sprint(c.id, ".txt")) })
	if i < 0 {
		w.t.Fatalf("%s has no page among %q", c.name, names)
	}
	page := w.recordBytes("pages/" + names[i])
	wantPhrases(w.t, page, "Grade: "+grade+" of 20", c.flaw)
	switch {
	case c.strategy == "":
		wantPhrases(w.t, page, "could not play")
	case c.flaw == "":
		wantPhrases(w.t, page, " of 26, with an Elo", "None in the tournament", "The coach's advice\n  Your bot")
	}
	if strings.Contains(page, longSeed) {
		w.t.Errorf("%s gives the seed away", names[i])
	}
}

func TestImportSpeaksJSONAndRefusesWrongInput(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.write("download/ann_LATE_1_5_bot.py", "pass")
	got := strings.Join(strings.Fields(w.pigarena("import", "download", "class", "--format", "json").endsWith(t, 0).stdout), "")
	wantPhrases(t, got, `"platform":"canvas"`, `"bot":"ann-1"`, `"change":"new"`, `"late":true`, `"entry":"bot.py"`, `"unrecognised":[]`)
	w.wantRefusal([]string{"import", "gone.zip", "class"}, "gone.zip")
	w.wantRefusal([]string{"import", "download/ann_LATE_1_5_bot.py", "class"}, "no whole zip file")
	w.wantRefusal([]string{"import", "download", "class/roster.csv"}, "roster.csv")
	w.wantRefusal([]string{"import", "download"}, "DIR")
}
