package grading_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/bots/starters"
	"github.com/pigarena/pigarena/cmd/internal/alias"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/grading"
	"github.com/pigarena/pigarena/cmd/internal/rubric"
	"github.com/pigarena/pigarena/results"
)

const longSeed = "a seed too long to guess, number 1"

// exhaustive is set by the build tag of that name.
var exhaustive bool

func TestMain(m *testing.M) {
	cache := must(os.MkdirTemp("", "pigarena-cache-"))
	defer func() { _ = os.RemoveAll(cache) }()
	check(os.Setenv("PIGARENA_CACHE", cache))
	m.Run()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// A school is a folder, with the tournament to play in it and the way to grade that.
type school struct {
	*testing.T
	dir     string
	contest contest.Config
	grading grading.Config
}

// newSchool leaves out the bonus, so that bots which play alike earn the same.
func newSchool(t *testing.T, programs ...string) *school {
	t.Parallel()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip("needs " + program)
		}
	}
	s, rules := &school{T: t, dir: t.TempDir()}, pig.Standard()
	rules.Target = 16
	s.contest = contest.Config{Setup: contest.Setup{KeyDir: s.dir}, Settings: results.NewSettings(rules, longSeed)}
	s.contest.Settings.Games = 2
	limits := &s.contest.Settings.Limits
	limits.StartTimeout, limits.MoveTimeout, limits.MoveAverage = 5*time.Minute, 5*time.Minute, time.Minute
	fair := rubric.Rubric{Plays: 40, Games: 200, Opponents: []rubric.Opponent{{Bot: "hold:10", Weight: 60, FullAt: rubric.Level{Percent: 100}}}}
	s.grading = grading.Config{Rubric: fair, Points: 100}
	key := alias.New()
	key.Secret = longSeed // which fixes the pseudonyms, and with them the dice
	check(key.Save(s.path(bots.KeyFile)))
	return s
}

func (s *school) path(name string) string { return filepath.Join(s.dir, name) }

func (s *school) write(name, content string) {
	check(os.MkdirAll(filepath.Dir(s.path(name)), 0o750))
	check(os.WriteFile(s.path(name), []byte(content), 0o600))
}

// editedStarter returns a starter's file name, and its text with pairs of old and new replaced.
func editedStarter(t testing.TB, language string, edits ...string) (file, source string) {
	t.Helper()
	starter := must(starters.For(language))
	for edit := range slices.Chunk(edits, 2) {
		if !strings.Contains(string(starter.Source), edit[0]) {
			t.Fatalf("%s lacks %q", starter.File, edit[0])
		}
	}
	return starter.File, strings.NewReplacer(edits...).Replace(string(starter.Source))
}

func (s *school) writeStarter(dir string, edits ...string) {
	file, source := editedStarter(s, "python", edits...)
	s.write(dir+"/"+file, source)
}

// play records a tournament of the folder class, if there is one, and of house bots, which are students if named.
func (s *school) play(record string, entries ...string) *contest.Result {
	s.Helper()
	c := s.contest
	c.Out = s.path(record)
	if _, err := os.Stat(s.path("class")); err == nil {
		c.Fields = []string{s.path("class")}
	}
	for _, entry := range entries {
		c.Bots = append(c.Bots, must(bots.Parse(entry, s.dir)))
	}
	result, err := contest.Run(s.Context(), c)
	if err != nil {
		s.Fatal(err)
	}
	return result
}

func (s *school) tryGrading(record string) (*grading.Class, error) {
	r := must(contest.OpenRecord(s.path(record)))
	s.Cleanup(r.Close)
	return grading.Grade(s.Context(), r, s.grading)
}

// grade also returns the students by name.
func (s *school) grade(record string) (*grading.Class, map[string]grading.Student) {
	s.Helper()
	class, err := s.tryGrading(record)
	if err != nil {
		s.Fatal(err)
	}
	students := map[string]grading.Student{}
	for _, student := range class.Students {
		students[student.Name] = student
	}
	return class, students
}

func (s *school) wantRefusal(record string, code contest.Code, says string) {
	s.Helper()
	_, err := s.tryGrading(record)
	if refusal, ok := errors.AsType[*contest.Refusal](err); !ok || refusal.Code != code || !strings.Contains(err.Error(), says) {
		s.Errorf("got %#v (%[1]v), want a refusal with the code %q that says %q", err, code, says)
	}
}

func (s *school) wantPhrases(text string, phrases ...string) {
	s.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			s.Errorf("%q is missing from:\n%s", phrase, text)
		}
	}
}
