package host

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pigarena/pigarena/cmd/internal/checkup"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
	"github.com/pigarena/pigarena/results"
)

func TestAVersionThatCannotPlayDisplacesNone(t *testing.T) {
	l := newLab(t, nil)
	first := l.submit(l.ada, holdsAt(3))
	l.submit(l.ada, holdsAt(12))
	l.submit(l.ada, broken)
	l.wantStates(l.ada, "cannot_play ranked can_play")
	l.restart()
	l.wantStates(l.ada, "cannot_play ranked can_play")
	versions := must(l.Desk(l.ada)).Team.Versions
	wantText(t, versions[0].Problem, `File "bot.py", line 2`, "secret_word")
	if versions[2].Elo == 0 || versions[2].Elo >= versions[1].Elo {
		t.Errorf("the weaker version has the rating %v, and the stronger %v", versions[2].Elo, versions[1].Elo)
	}

	must(l.Restore(l.ada, first))
	l.wantStates(l.ada, "ranked cannot_play can_play can_play")
	// Its old rating is on today's scale, though another bot has moved them all.
	l.submit(l.bo, holdsAt(1))
	if now := must(l.Desk(l.ada)).Team.Versions; math.Abs(now[0].Elo-now[3].Elo) > 15 || math.Abs(now[0].Elo-versions[2].Elo) < 20 {
		t.Errorf("the same files have the ratings %v and %v, and had %v", now[0].Elo, now[3].Elo, versions[2].Elo)
	}
	wantRefusal(t, failure(l.Restore(l.bo, first)), Unknown, "no such thing")
	if chart := l.Chart(""); len(chart.Times) < 2 || len(chart.Lines) != 6 {
		t.Errorf("the chart is %+v", chart)
	}
}

func TestLateWorkIsKeptAndCountsOnlyByTheInstructorsLeave(t *testing.T) {
	l := newLab(t, nil)
	onTime := l.submit(l.ada, holdsAt(3))
	// An upload that began in time has not arrived until it is whole.
	slow := func(limit int64) ([]course.File, error) {
		check(l.CloseNow())
		return program(holdsAt(4))(limit)
	}
	must(l.Submit(l.bo, slow))
	l.wantStates(l.bo, "can_play*")
	wantSame(t, "the same files again", onTime, l.submit(l.ada, holdsAt(3)))

	late := l.submit(l.ada, holdsAt(9))
	l.wantStates(l.ada, "can_play* ranked")
	check(l.Accept(late, true))
	l.wantStates(l.ada, "ranked* can_play")
	check(l.Accept(late, false))
	l.wantStates(l.ada, "can_play* ranked")

	check(l.EditStudent(l.ada.ID, StudentEdit{Extension: new(time.Now().Add(time.Hour).Format(time.RFC3339))}))
	l.wantStates(l.ada, "ranked can_play")
	l.wantStates(l.bo, "can_play*")
	wantRefusal(t, l.EditStudent(l.bo.ID, StudentEdit{Extension: new("2027-01-01 12:00")}), contest.Invalid, "zone")
}

func TestNewRulesHaveEachTeamJudgedAgain(t *testing.T) {
	l := newLab(t, nil)
	l.submit(l.ada, holdsAt(3))
	l.submit(l.ada, "def should_hold(a, b, t, goal):\n    assert goal == 20\n    return t >= 9\n")
	l.set("target", "25")
	l.wantStates(l.ada, "cannot_play ranked")
	wantSame(t, "the ladder's target", 25, must(l.Ladder()).Rules.Target)
}

func TestEachStudentIsBounded(t *testing.T) {
	l := newLab(t, func(c *Config) { c.Quota = Quota{Upload: 20 << 10, Storage: 40 << 10, Tries: 4, CPU: time.Hour} })
	padded := func(size int) Upload { return program(holdsAt(5) + strings.Repeat("#", size)) }
	wantRefusal(t, failure(l.Submit(l.ada, padded(30<<10))), contest.Invalid, "limit of 20 KiB")
	must(l.Submit(l.ada, padded(19<<10)))
	wantRefusal(t, failure(l.Submit(l.ada, padded(18<<10))), TooLarge, "limit of 40 KiB")
	must(l.Submit(l.ada, padded(0)))
	unread := func(int64) ([]course.File, error) { panic("a refused upload was read") }
	wantRefusal(t, failure(l.Submit(l.ada, unread)), TooOften, "submit 4 times an hour")
	l.wantStates(l.ada, "ranked can_play")
	for range 4 {
		must(l.Try(l.ada, padded(0)))
	}
	wantRefusal(t, failure(l.Try(l.ada, unread)), TooOften, "try again in")
	wantRefusal(t, failure(l.SaveDraft(l.ada, ledger.Draft{File: "bot.py", Text: strings.Repeat("#", MaxDraft+1)})), TooLarge, "256 KiB")

	l.queue.Allow(time.Millisecond)
	l.try(l.bo, holdsAt(5))
	wantRefusal(t, failure(l.Try(l.bo, unread)), TooOften, "running time")
	must(l.Submit(l.bo, padded(0)))
	l.try(l.cy, holdsAt(5))
	wantSame(t, "waiting", 1, l.Front().Pending)
	l.queue.Allow(time.Hour)
	l.wantStates(l.bo, "ranked")
}

func TestATryTellsAllAndChangesNothing(t *testing.T) {
	l := newLab(t, nil)
	failed := l.try(l.ada, broken)
	wantSame(t, "the line", "failed bot.py:2", fmt.Sprintf("%s %s:%d", failed.Steps[2].Status, failed.Steps[2].File, failed.Steps[2].Line))
	wantText(t, must(l.Class()).Students[0].Stuck, "NameError")
	wantSame(t, "bots to play against", 0, len(l.OwnBot(l.ada)))

	for code, isSampled := range map[string]bool{"print('hello')\n" + holdsAt(3): false,
		"import random\nprint('hello')\ndef should_hold(a, b, t): return t >= random.randint(2, 4)": true} {
		got := l.try(l.ada, code)
		if !got.CanPlay || len(got.WinRates) != 3 || len(got.Strategy.Advice) == 0 || got.Strategy.Holds[0][0] == 0 || got.Strategy.Sampled != isSampled {
			t.Errorf("the try is %+v, with %+v", got, got.Strategy)
		}
		wantText(t, got.Printed, "hello")
	}
	wantSame(t, "stuck", "", must(l.Class()).Students[0].Stuck)
	wantSame(t, "bots to play against", []int{1, 0}, []int{len(l.OwnBot(l.ada)), len(l.OwnBot(l.bo))})
	l.wantStates(l.ada, "")
}

func TestATryDoesNotPromiseWhatItHadNoTimeToFindOut(t *testing.T) {
	if testing.Short() {
		t.Skip("waits out a try")
	}
	l := newLab(t, func(c *Config) { c.Settings.Limits.MoveAverage = time.Minute })
	try := l.try(l.ada, "import time\ndef should_hold(a, b, t):\n    time.sleep(0.1)\n    return t >= 5\n")
	wantText(t, try.Doubt, "within 45s, or it cannot play")
}

func TestATryDoubtsOnlyABotThatMayMissItsVerdict(t *testing.T) {
	for _, c := range []struct {
		report    checkup.Report
		isDoubted bool
	}{
		{checkup.Report{CanPlay: true, Unsettled: true, Pace: 10 * time.Millisecond}, true},
		{checkup.Report{CanPlay: true, Unsettled: true}, true},
		{checkup.Report{CanPlay: true, Unsettled: true, Pace: time.Millisecond}, false},
		{checkup.Report{CanPlay: true, Pace: 10 * time.Millisecond}, false},
		{checkup.Report{Unsettled: true, Pace: 10 * time.Millisecond}, false},
	} {
		wantSame(t, fmt.Sprintf("the doubt of %+v", c.report), c.isDoubted, doubtOf(&c.report) != "")
	}
}

func TestTheLineIsFoundInEachLanguagesOutput(t *testing.T) {
	var files []course.File
	for _, name := range []string{"my bot.py", "bot.js", "Bot.java", "bot.c", "bot.go"} {
		files = append(files, course.File{Name: name})
	}
	parcel := must(course.Unpack(files, 1))
	for output, want := range map[string]string{
		"File \"my bot.py\", line 9, in choose\nFile \"my bot.py\", line 3, in f\nFile \"/usr/random.py\", line 70": "my bot.py:3",
		"ReferenceError\n    at f (bot.js:6:20)\n    at Object.choose (bot.js:2:1)":                                 "bot.js:6",
		"java.lang.Error\n\tat java.base/java.util.List.get(List.java:5)\n\tat Bot.choose(Bot.java:7)":              "Bot.java:7",
		"./bot.c:2:1: warning: unused\n./bot.c:6:23: error: undeclared":                                             "bot.c:6",
		"# bot\n./bot.go:8:18: undefined: zz":                                                                       "bot.go:8",
		"at 12:30 it stopped":                                                                                       ":0",
	} {
		p := problemOf(results.Notice{Output: output}, parcel)
		wantSame(t, output, want, fmt.Sprint(p.File, ":", p.Line))
	}
}

func TestAVersionAsLargeAsTheLimitCanBeRestored(t *testing.T) {
	l := newLab(t, func(c *Config) { c.Quota.Upload = 20 << 10 })
	noise := make([]byte, 20<<10-len(holdsAt(5)))
	must(rand.NewChaCha8([32]byte{}).Read(noise))
	files := []course.File{{Name: "bot.py", Content: []byte(holdsAt(5))}, {Name: "table.bin", Content: noise}}
	large := must(l.Submit(l.ada, func(int64) ([]course.File, error) { return files, nil })).Version
	l.submit(l.ada, holdsAt(6))
	must(l.Restore(l.ada, large))
	l.wantStates(l.ada, "ranked can_play can_play")
}

func TestNoBuildOutlastsItsTry(t *testing.T) {
	l := newLab(t, nil)
	if _, err := exec.LookPath("cc"); err != nil {
		t.Skip("needs cc")
	}
	code := []byte(`const char *choose(int a, int b, int t) { return t >= 5 ? "hold" : "roll"; }`)
	must(l.Try(l.ada, func(int64) ([]course.File, error) { return []course.File{{Name: "bot.c", Content: code}}, nil }))
	l.until("the try", func() bool { return must(l.Desk(l.ada)).Try.State == Done })
	kept, _ := os.ReadDir(filepath.Join(os.Getenv("PIGARENA_CACHE"), "builds"))
	if !must(l.Desk(l.ada)).Try.CanPlay || len(kept) > 0 {
		t.Errorf("the try is %+v, and the cache has %v", must(l.Desk(l.ada)).Try, kept)
	}
}

func TestNoBotCanReadTheContestsFolder(t *testing.T) {
	l := newLab(t, nil)
	other := must(l.ledger.Version(l.submit(l.bo, holdsAt(5))))
	l.options.AllowRead = []string{l.path("..")} // even if all around it is offered
	l.restart()
	l.settle()
	code := "import os\n"
	for _, path := range []string{l.path(ledgerFile), l.path(ConfigFile), l.path(ladderDir, "ladder.db"), l.pathOf(other) + "/bot.py"} {
		code += fmt.Sprintf("try:\n    open(%q).close()\n    print('read')\nexcept OSError:\n    print('refused')\n", path)
	}
	printed := l.try(l.ada, code+holdsAt(5)).Printed
	if !strings.HasPrefix(printed, strings.Repeat("refused\n", 4)) || strings.Contains(printed, "read") {
		t.Errorf("it printed:\n%s", printed)
	}
}

func TestAVerdictTellsOfASecondBotAmongTheFiles(t *testing.T) {
	l := newLab(t, nil)
	for _, main := range []string{holdsAt(5), broken} {
		files := []course.File{{Name: "bot.py", Content: []byte(main)}, {Name: "better.py", Content: []byte(holdsAt(9))}}
		must(l.Submit(l.ada, func(int64) ([]course.File, error) { return files, nil }))
		l.settle()
		wantText(t, must(l.Desk(l.ada)).Team.Versions[0].Problem, "bot.py plays, and not better.py")
	}
}
