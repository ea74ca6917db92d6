package grading_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/grading"
	"github.com/pigarena/pigarena/cmd/internal/measure"
	"github.com/pigarena/pigarena/cmd/internal/present"
)

func TestAClassGoesFromDownloadToGradebook(t *testing.T) {
	t.Parallel()
	platforms, programs := coursePlatforms[:1], []string{"python3", "cc"}
	if exhaustive {
		platforms, programs = coursePlatforms, append(programs, "node", "javac", "go")
	}
	for _, platform := range platforms {
		t.Run(platform.name, func(t *testing.T) {
			s := newSchool(t, programs...)
			class := s.importClass(platform, inventClass(t))
			s.contest.Settings.Limits.MaxFaults = 1 // each costs a new process
			result := s.play("final.db")
			likenesses, _, err := measure.Likenesses(t.Context(), result.Contestants, 0)
			check(err)
			if !slices.ContainsFunc(likenesses, func(l measure.Likeness) bool { return l.Starter && len(l.Bots) == 4 }) {
				t.Errorf("want four bots like the starter, got %+v", likenesses)
			}

			s.grading.Points, s.grading.Coach = 20, true
			graded, _ := s.grade("final.db")
			must(graded.WriteFeedback(s.path("pages")))
			earned, grades := map[string]float64{"": 0}, map[int]string{}
			for _, c := range class {
				// Gradescope has the school's own ids, which end in the platform's.
				i := slices.IndexFunc(graded.Students, func(s grading.Student) bool { return strings.HasSuffix(s.ID, fmt.Sprint(c.id)) })
				if i < 0 {
					t.Fatalf("%s is not graded", c.name)
				}
				grade := graded.Students[i].Grade
				if other, known := earned[c.strategy]; known && grade != other {
					t.Errorf("%s has %v, and others who play so have %v", c.name, grade, other)
				}
				earned[c.strategy], grades[c.id] = grade, fmt.Sprintf("%.2f", grade)
				s.wantPage(c, grades[c.id], len(result.Board.Standings))
			}
			// Playing earns 8 points, and an even match 6 more.
			if earned["10"] != 14 || !slices.IsSorted([]float64{8.01, earned["3"], earned["6"] - 0.01, 13.99, earned["14"], 20}) {
				t.Errorf("the strategies earn %v", earned)
			}
			if len(result.Board.Excluded) != 4 {
				t.Errorf("want four bots that cannot play, got %+v", result.Board.Excluded)
			}
			if platform.row != nil {
				s.wantGradebook(platform, class, graded, grades)
			}
		})
	}
}

// importClass returns the class with any partner that the platform knows of.
func (s *school) importClass(platform coursePlatform, class []classmate) []classmate {
	s.write("download.zip", zipOf(s, platform.download(class)))
	for name, text := range platform.download(class) {
		s.write("unpacked/"+name, text)
	}
	summary := func(download string) string {
		outcome := must(course.ImportDownload(s.Context(), s.path(download), s.path("class"), course.Companions{}))
		return strings.Join(present.Import(outcome, "class"), "\n")
	}
	imported, counts := summary("download.zip"), fmt.Sprintf("Submissions from %s: %d (%[2]d new,", platform.name, len(class))
	s.wantPhrases(imported, counts, "Empty:\n", "essay.pdf", "Ambiguous:\n", "one.py, two.py")
	s.wantPhrases(summary("unpacked"), fmt.Sprint(len(class), " unchanged"))
	switch platform.name {
	case "Canvas":
		s.wantPhrases(imported, "Late:\n  oneilpat-104\n")
	case "Gradescope":
		s.wantPhrases(imported, "Partners:\n", "Part Ner")
		class = append(class, gradescopePartner)
	}
	return class
}

// wantGradebook wants the grades entered, and nothing else changed.
func (s *school) wantGradebook(platform coursePlatform, class []classmate, graded *grading.Class, grades map[int]string) {
	text := func(grades map[int]string) string {
		text := platform.heading + platform.row(classmate{name: "Never Came", id: 300}, "")
		for _, c := range class {
			text += platform.row(c, grades[c.id])
		}
		return text
	}
	s.write("book.csv", text(nil))
	book := must(course.ReadGradebook(s.path("book.csv"), ""))
	filling := graded.Fill(book)
	if book.Points != "20.00" || filling.Filled != len(class) || !slices.Equal(filling.NoSubmission, []string{"Never Came (300)"}) {
		s.Errorf("out of %s points: %+v", book.Points, filling)
	}
	if book.String() != text(grades) {
		s.Errorf("got\n%s\nwant\n%s", book, text(grades))
	}
}

func (s *school) wantPage(c classmate, grade string, players int) {
	files := must(filepath.Glob(s.path(fmt.Sprint("pages/*", c.id, ".txt"))))
	if len(files) != 1 {
		s.Fatalf("%s has the pages %q", c.name, files)
	}
	page := string(must(os.ReadFile(files[0])))
	s.wantPhrases(page, "Grade: "+grade+" of 20", c.flaw)
	switch {
	case c.strategy == "":
		s.wantPhrases(page, "could not play")
	case c.flaw == "":
		s.wantPhrases(page, fmt.Sprintf(" of %d, with an Elo", players), "None in the tournament", "The coach's advice\n  Your bot")
	}
	if strings.Contains(page, longSeed) {
		s.Errorf("%s gives the seed away", files[0])
	}
}
