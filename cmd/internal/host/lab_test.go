package host

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
	"github.com/pigarena/pigarena/cmd/internal/rulebook"
	"github.com/pigarena/pigarena/results"
)

func TestMain(m *testing.M) {
	cache := must(os.MkdirTemp("", "pigarena-cache-"))
	defer func() { _ = os.RemoveAll(cache) }()
	check(errors.Join(os.Setenv("PIGARENA_CACHE", cache), os.Setenv("GORACE", "atexit_sleep_ms=0")))
	defer bots.AdoptOrphans()() // as the program does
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

// A lab is a contest to 20 points, with three students.
type lab struct {
	*testing.T
	*Contest
	options     Options
	ada, bo, cy ledger.Student
}

func newLab(t *testing.T, adjust func(*Config)) *lab {
	t.Helper()
	t.Parallel()
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("needs python3")
	}
	l := &lab{T: t, options: Options{Dir: t.TempDir(), ReadConfig: func(path string) (Config, error) { return readConfig(path, adjust) }}}
	l.open()
	t.Cleanup(func() { _ = l.Close() })
	if l.Unconfined() != nil {
		t.Skip(l.Unconfined())
	}
	must(l.UploadRoster(course.File{Content: []byte("name,id\nAda Lovell,1\nBo Chen,2\nCy Okafor,3\n")}))
	l.ada, l.bo, l.cy = l.student(1), l.student(2), l.student(3)
	return l
}

// readConfig has the few keys that these tests change; the program's own reader is tested with the program.
func readConfig(path string, adjust func(*Config)) (Config, error) {
	var keys map[string]string
	err := toml.Unmarshal(must(os.ReadFile(path)), &keys)
	rules := pig.Standard()
	rules.Target = 20
	_, _ = fmt.Sscan(keys["target"], &rules.Target)
	s := results.NewSettings(rules, contest.NewSeed())
	s.Seed, s.Scoring, s.Games, s.Limits.MoveTimeout, s.Limits.StartTimeout = "", "", 20, time.Minute, time.Minute
	c := DefaultConfig(s)
	c.Title, c.Written, c.LadderGames, c.Rubric.Games = keys["title"], keys, 20, 20
	c.Deadline, _ = course.ParseTime(keys["deadline"])
	if name := keys["final-rules"]; name != "" {
		c.FinalRules = new(must(rulebook.Load(name)))
	}
	if adjust != nil {
		adjust(&c)
	}
	return c, errors.Join(err, rules.Validate())
}

func (l *lab) open() { l.Contest = must(Open(l.Context(), l.options)) }

func (l *lab) restart() {
	check(l.Close())
	l.open()
}

func (l *lab) student(id int64) ledger.Student { return must(l.ledger.Student(id)) }

func program(code string) Upload {
	return func(int64) ([]course.File, error) { return []course.File{{Name: "bot.py", Content: []byte(code)}}, nil }
}

func holdsAt(total int) string {
	return fmt.Sprintf("def should_hold(a, b, t): return t >= %d\n", total)
}

const broken = "def should_hold(a, b, t):\n    return secret_word\n"

func (l *lab) until(what string, holds func() bool) {
	l.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			l.Fatalf("waited in vain for %s: %+v", what, must(l.Class()))
		}
	}
}

// settle waits until the ladder has everybody who belongs on it, and nobody else.
func (l *lab) settle() {
	l.Helper()
	l.until("the ladder", func() bool {
		front := l.Front()
		return front.Pending == 0 && !front.IsPartial && len(front.Rows) == len(l.ladder.Entries())+len(l.currentTerms().ladder.Landmarks)
	})
}

func (l *lab) submit(s ledger.Student, code string) int64 {
	l.Helper()
	receipt := must(l.Submit(s, program(code)))
	l.settle()
	return receipt.Version
}

func (l *lab) try(s ledger.Student, code string) Try {
	must(l.Try(s, program(code)))
	l.until("a try", func() bool { return must(l.Desk(s)).Try.State == Done })
	return *must(l.Desk(s)).Try
}

func (l *lab) set(key, value string) { check(l.Edit(Form{Values: map[string]string{key: value}})) }

// finish waits for the task that has been started, which must succeed.
func (l *lab) finish(err error) Class {
	l.Helper()
	check(err)
	l.until("a task", func() bool { return !must(l.Class()).Task.IsRunning })
	class := must(l.Class())
	if class.Task.Error != "" {
		l.Fatal(class.Task.Error)
	}
	return class
}

// wantStates takes a team's, the newest first, with a star for one that is late.
func (l *lab) wantStates(s ledger.Student, want string) {
	l.Helper()
	l.settle()
	var states []string
	for _, v := range must(l.Desk(l.student(s.ID))).Team.Versions {
		states = append(states, string(v.State)+map[bool]string{true: "*"}[v.IsLate])
	}
	wantSame(l.T, "the versions of "+s.Listed.Name, want, strings.Join(states, " "))
}

func wantSame[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func wantText(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is missing from:\n%s", phrase, text)
		}
	}
}

func wantRefusal(t *testing.T, err error, code contest.Code, phrase string) {
	t.Helper()
	if refusal, ok := errors.AsType[*contest.Refusal](err); !ok || refusal.Code != code || !strings.Contains(err.Error(), phrase) {
		t.Errorf("got %v, want the refusal %q with %q", err, code, phrase)
	}
}

func failure[T any](_ T, err error) error { return err }
