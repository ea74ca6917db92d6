package contest_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/kballard/go-shellquote"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/contest/contesttest"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

const longSeed = "a seed too long to guess, number 1"

func TestMain(m *testing.M) { contesttest.Main(m) }

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// A lab is a folder for contests, and what they have reported.
type lab struct {
	*testing.T
	dir     string
	mu      sync.Mutex
	notices []results.Notice
	plan    contest.Plan
}

func newLab(t *testing.T) *lab {
	t.Parallel()
	return &lab{T: t, dir: t.TempDir()}
}

func (l *lab) path(name string) string { return filepath.Join(l.dir, name) }
func (l *lab) read(name string) string { return string(must(os.ReadFile(l.path(name)))) }

func (l *lab) write(name, content string) {
	check(os.MkdirAll(filepath.Dir(l.path(name)), 0o750))
	check(os.WriteFile(l.path(name), []byte(content), 0o600))
}

func (l *lab) setup(entries ...string) contest.Setup {
	s := contest.Setup{KeyDir: l.dir}
	s.OnPlan = func(plan contest.Plan) { l.plan = plan }
	s.OnNotice = func(notice results.Notice) {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.notices = append(l.notices, notice)
	}
	for _, entry := range entries {
		s.Bots = append(s.Bots, must(bots.Parse(entry, l.dir)))
	}
	return s
}

// config has two rounds of two legs, and limits that no busy machine meets. With no out, it keeps no record.
func (l *lab) config(out string, entries ...string) contest.Config {
	rules := pig.Standard()
	rules.Target = 12
	c := contest.Config{Setup: l.setup(entries...), Settings: results.NewSettings(rules, longSeed), NoRecord: out == ""}
	if out != "" {
		c.Out = l.path(out)
	}
	c.Settings.Games, c.Settings.Batching.First = 104, 50
	limits := &c.Settings.Limits
	limits.StartTimeout, limits.MoveTimeout, limits.MoveAverage = 5*time.Minute, 5*time.Minute, time.Minute
	return c
}

func (l *lab) board(result *contest.Result, err error) *results.Leaderboard {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
	return result.Board
}

func (l *lab) run(c contest.Config) *results.Leaderboard {
	l.Helper()
	l.notices = nil
	return l.board(contest.Run(l.Context(), c))
}

func (l *lab) resume(setup contest.Setup) (*contest.Result, error) {
	return contest.Resume(l.Context(), l.path("t.db"), setup)
}

func (l *lab) verified(record string, check contest.Check) *contest.Record {
	l.Helper()
	r, err := contest.Verify(l.Context(), l.path(record), check)
	if err != nil {
		l.Fatal(err)
	}
	return r
}

// told returns the messages of the last run's notices of a kind.
func (l *lab) told(kind results.NoticeKind) (messages string) {
	for _, notice := range l.notices {
		if notice.Kind == kind {
			messages += notice.Message + "\n"
		}
	}
	return messages
}

func (l *lab) wantEqual(want, got *results.Leaderboard, options ...cmp.Option) {
	l.Helper()
	if diff := cmp.Diff(want, got, options...); diff != "" {
		l.Errorf("leaderboard (-want +got):\n%s", diff)
	}
}

func (l *lab) wantRefusal(err error, code contest.Code, pattern string) {
	l.Helper()
	refusal, ok := errors.AsType[*contest.Refusal](err)
	if !ok || refusal.Code != code || !regexp.MustCompile(pattern).MatchString(err.Error()) {
		l.Errorf("got %#v (%[1]v), want a refusal with the code %q that matches %q", err, code, pattern)
	}
}

func hasFaults(s results.Standing) bool { return s.Faults > 0 }

func lateBots(board *results.Leaderboard) string {
	var late []string
	for _, s := range board.Standings {
		if s.Late {
			late = append(late, s.Name)
		}
	}
	slices.Sort(late)
	return strings.Join(late, " ")
}

// python is the interpreter itself, as a version manager's shim is slow to start.
var python = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("python3", "-c", "import sys; print(sys.executable, end='')").Output()
})

// bot returns a bot that holds when a Python expression is true, of its score s and turn total t.
func (l *lab) bot(mode protocol.Mode, holds string) string {
	if _, err := python(); err != nil {
		l.Skip("needs python3")
	}
	return fmt.Sprintf(`import json, sys
def coin():
    global seed
    seed = (seed * 6364136223846793005 + 1) %% 2**64
    return (seed >> 33) %% 3 == 0
def crash():
    sys.exit("my strings are cut")
for n, line in enumerate(sys.stdin):
    m = json.loads(line)
    if m["type"] == "hello":
        seed = m["seed"]
        print('{"type": "ready", "mode": "%s"}', flush=True)
    elif m["type"] == "decide":
        s, t = m["score"], m["turn_total"]
        print(json.dumps({"id": m["id"], "action": "hold" if %s else "roll"}), flush=True)
`, mode, holds)
}

// gate adds a byte to FILE.starts, and waits while there is a FILE.gateN for that many.
const gate = `import os, time
with open(__file__ + ".starts", "a") as starts:
    starts.write(".")
    gate = __file__ + ".gate%d" % starts.tell()
while os.path.exists(gate):
    time.sleep(0.01)
`

// puppet writes a bot whose starts can be counted and held up, and returns the entry for it.
func (l *lab) puppet(name string, mode protocol.Mode, holds string) string {
	l.write(name+".py", gate+l.bot(mode, holds))
	return name + "=cmd:" + shellquote.Join(string(must(python())), "-S", name+".py")
}

func (l *lab) starts(puppet string) int {
	content, _ := os.ReadFile(l.path(puppet + ".py.starts")) // there is none before the first
	return len(content)
}

// hold runs a contest up to a puppet's start, counted from now: the first is for admission, and each
// later one for a leg. It returns a function that lets the contest end.
func (l *lab) hold(ctx context.Context, c contest.Config, puppet string, start int) func() (*contest.Result, error) {
	l.Helper()
	gate := fmt.Sprint(puppet, ".py.gate", start)
	l.write(puppet+".py.starts", "")
	l.write(gate, "")
	var result *contest.Result
	var err error
	ended := make(chan struct{})
	c.Workers = 1
	go func() {
		defer close(ended)
		result, err = contest.Run(ctx, c)
	}()
	for l.starts(puppet) < start {
		select {
		case <-ended:
			l.Fatalf("the run ended too soon: %v", err)
		case <-time.After(5 * time.Millisecond):
		}
	}
	return func() (*contest.Result, error) {
		if ctx.Err() != nil { // a cancelled run must not wait for the bot
			<-ended
		}
		check(os.Remove(l.path(gate)))
		<-ended
		return result, err
	}
}

// interrupt cancels a contest at a puppet's start.
func (l *lab) interrupt(c contest.Config, puppet string, start int) {
	l.Helper()
	ctx, cancel := context.WithCancel(l.Context())
	end := l.hold(ctx, c, puppet, start)
	cancel()
	_, err := end()
	if stopped, ok := errors.AsType[contest.Stopped](err); !ok || stopped.Path != c.Out {
		l.Fatalf("got %v, want a stopped run of %s", err, c.Out)
	}
}
