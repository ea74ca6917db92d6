package host

// Trying a bot in private.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/cmd/internal/checkup"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
	"github.com/pigarena/pigarena/cmd/internal/measure"
	"github.com/pigarena/pigarena/cmd/internal/notebook"
	"github.com/pigarena/pigarena/cmd/internal/rubric"
	"github.com/pigarena/pigarena/cmd/internal/web"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

const (
	checkTime, sampleTime = 15 * time.Second, 5 * time.Second
	mostPrinted           = 8 << 10
	// practiceSeed is no secret, and gives the same bot the same result each time.
	practiceSeed = results.SeedPrefix + "practice"
)

// A Try is a student's latest.
type Try struct {
	Number   int64         `json:"number"` // rises with each
	Label    string        `json:"label"`
	State    TryState      `json:"state"`
	Notes    []string      `json:"notes,omitempty"`
	CanPlay  bool          `json:"can_play"`
	Hurried  bool          `json:"hurried,omitempty"` // as in checkup.Report
	Doubt    string        `json:"doubt,omitempty"`   // why its verdict may yet be that it cannot play
	Steps    []Step        `json:"steps,omitempty"`
	WinRates []WinRate     `json:"win_rates,omitempty"`
	Printed  string        `json:"printed,omitempty"`
	Strategy *web.Strategy `json:"strategy,omitempty"`
}

// A TryState is how far a try has come.
type TryState string

// The states. A try is Broken by the machine's trouble, and never by the bot's.
const (
	Waiting TryState = "waiting"
	Running TryState = "running"
	Done    TryState = "done"
	Broken  TryState = "broken"
)

// A Step is one of a checkup's.
type Step struct {
	Name   string         `json:"name"`
	Status checkup.Status `json:"status"`
	Problem
}

// A Problem is a notice for a page, with the line that its output blames, if any.
type Problem struct {
	Text string `json:"text"`
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

// A WinRate is against one house bot.
type WinRate struct {
	Opponent string  `json:"opponent"`
	Rate     float64 `json:"rate"`
	Text     string  `json:"text"`
}

// A trial is a Try at work. Its files stay for games against it.
type trial struct {
	Try
	dir    string
	cancel context.CancelFunc
}

// Try begins one in place of the student's last.
func (c *Contest) Try(s ledger.Student, upload Upload) (Try, error) {
	if wait := c.queue.Overdrawn(s.Team); wait > 0 {
		return Try{}, refuse(TooOften, "your bots have used their %v of running time for this hour: try again in %v; "+
			"you can still submit", c.currentTerms().Quota.CPU, wait.Truncate(time.Second)+time.Second)
	}
	parcel, _, err := c.receive(s, tries, upload)
	if err != nil {
		return Try{}, err
	}
	t := &trial{Try: Try{Number: time.Now().UnixMicro(), Label: labelOf(parcel), State: Waiting, Notes: parcel.Notes}}
	if t.dir, err = c.spread(parcel); err != nil {
		return Try{}, errors.Join(err, os.RemoveAll(t.dir))
	}
	ctx, cancel := context.WithCancel(c.ctx)
	c.mu.Lock()
	defer c.mu.Unlock()
	b := c.benches[s.ID]
	if old := b.try; old != nil {
		old.cancel()
		c.begin(func() { _ = os.RemoveAll(old.dir) }) // the next start does it otherwise
	}
	t.cancel, b.try = cancel, t
	c.begin(func() { c.run(ctx, s, t, parcel) })
	return t.Try, nil
}

func (c *Contest) run(ctx context.Context, s ledger.Student, t *trial, parcel *course.Parcel) {
	update := func(edit func(*Try)) {
		c.mu.Lock()
		defer c.mu.Unlock()
		edit(&t.Try)
	}
	var stuck string
	err := c.queue.Do(ctx, s.Team, func() (err error) {
		update(func(t *Try) { t.State = Running })
		stuck, err = c.examine(ctx, t.dir, parcel, update)
		return err
	})
	switch {
	case ctx.Err() != nil:
	case err != nil:
		c.options.Remark("", "a try has failed, which is no bot's fault: %v", err)
		update(func(t *Try) { t.State = Broken })
	default:
		_ = c.editStudent(s.ID, func(s *ledger.Student) { s.Stuck = stuck }) // only the instructor's list would lag
		update(func(t *Try) { t.State = Done })
	}
}

// examine returns on one line why the bot cannot play, if that is so.
func (c *Contest) examine(ctx context.Context, dir string, parcel *course.Parcel,
	update func(func(*Try))) (stuck string, _ error) {
	t, printed := c.currentTerms(), new(transcript)
	settings := t.ladder.Settings
	settings.Seed, settings.Limits.Budget = practiceSeed, 0
	field, remove, err := c.open(ctx, settings, dir, printed)
	defer remove()
	if err != nil {
		return "", err
	}
	tell := func(step checkup.Step) error {
		notice := shorten(step.Notice(), dir)
		if step.Status == checkup.Failed {
			stuck = notice.Brief()
		}
		update(func(t *Try) { t.Steps = append(t.Steps, Step{step.Name, step.Status, problemOf(notice, parcel)}) })
		return nil
	}
	options := checkup.Options{Brief: true, Tell: tell, Deadline: time.Now().Add(checkTime)}
	report, err := checkup.Check(ctx, field.Tournament, t.practiceRubric(), options)
	if err != nil {
		return "", err
	}
	update(func(t *Try) {
		t.CanPlay, t.Hurried, t.Printed = report.CanPlay, report.Hurried, withoutFolder(printed.String(), dir)
		t.Doubt = doubtOf(report)
		for _, result := range report.WinRates {
			t.WinRates = append(t.WinRates, WinRate{result.Opponent, result.WinRate, result.String()})
		}
	})
	if report.CanPlay && !report.Unsettled {
		var strategy *web.Strategy
		bot := measure.Bot{Settings: settings, Entry: report.Entry, Live: field.Entrants[0].Launcher}
		strategy, err = t.strategyOf(ctx, bot)
		update(func(t *Try) { t.Strategy = strategy })
	}
	return stuck, err
}

// doubtOf warns of a bot that may miss the admissionTime, which a try is too short to find out.
func doubtOf(report *checkup.Report) string {
	const safePace = admissionTime / 10_000 // a verdict takes some thousands of answers
	if !report.CanPlay || !report.Unsettled || (report.Pace > 0 && report.Pace < safePace) {
		return ""
	}
	return fmt.Sprintf("A submission has to answer some thousands of positions within %v, or it cannot play. "+
		"A try is too short to tell whether this bot will. Make it answer sooner, or submit it to find out: "+
		"a version that cannot play never displaces one that can.", admissionTime)
}

// practiceRubric gives nothing away of a rubric that was made for secret rules.
func (t *terms) practiceRubric() rubric.Rubric {
	if t.FinalRules != nil {
		return rubric.Default(t.ladder.Settings)
	}
	return t.Rubric
}

// strategyOf returns nil for a bot that is too slow for a sample of games.
func (t *terms) strategyOf(ctx context.Context, bot measure.Bot) (*web.Strategy, error) {
	const sampleGames = 400
	rules := bot.Settings.Rules
	if policy := measure.Policy(rules, bot.Entry); policy != nil {
		strategy, err := t.examiner.Policy(ctx, rules, policy)
		return &strategy, err
	}
	brief, cancel := context.WithTimeoutCause(ctx, sampleTime, errTooSlow)
	defer cancel()
	bot.Workers = 1
	table, err := bot.Table("medium")
	var games []*arena.Replay
	if err == nil {
		games, err = notebook.Play(brief, table, sampleGames)
	}
	if errors.Is(err, errTooSlow) || errors.Is(err, arena.ErrTooFewBots) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	strategy, err := t.examiner.Games(ctx, rules, measure.Name, games)
	return &strategy, err
}

// A transcript keeps the start of what a bot prints.
type transcript struct {
	mu   sync.Mutex
	text []byte
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p[:min(len(p), mostPrinted-len(t.text))]...)
	return len(p), nil
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := strings.ToValidUTF8(string(t.text), "?")
	if len(t.text) == mostPrinted {
		text += "\n[and more]"
	}
	return text
}

// Python names the innermost call last. Other runtimes name it first, as compilers do their first error.
var (
	pythonLine = regexp.MustCompile(`File "([^"\n]+)", line (\d+)`)
	otherLine  = regexp.MustCompile(`([^\s():"]+\.\w+):(\d+)(?::\d+)?(: warning)?`)
)

// problemOf blames only a line of the parcel's own files.
func problemOf(notice results.Notice, parcel *course.Parcel) Problem {
	p := Problem{Text: strings.Join(notice.Lines(), "\n")}
	places := pythonLine.FindAllStringSubmatch(notice.Output, -1)
	slices.Reverse(places)
	for _, place := range append(places, otherLine.FindAllStringSubmatch(notice.Output, -1)...) {
		file := strings.TrimPrefix(strings.TrimPrefix(place[1], "//"), "./")
		isIt := func(f course.File) bool { return f.Name == file }
		if place[len(place)-1] != ": warning" && slices.ContainsFunc(parcel.Files(), isIt) {
			p.File = file
			p.Line, _ = strconv.Atoi(place[2]) // one that is too long for a number marks nothing
			break
		}
	}
	return p
}

// OwnBot returns what a student can play against: their last try, or else their version on the ladder.
func (c *Contest) OwnBot(s ledger.Student) (opponents []arena.Entrant) {
	b, path := c.bench(s), c.ladder.PathOf(c.pseudonym(s.Team))
	c.mu.Lock()
	defer c.mu.Unlock()
	if b.try != nil && b.try.CanPlay {
		path = b.try.dir
	}
	if path == "" {
		return nil
	}
	return []arena.Entrant{{Name: "your bot", Launcher: ownBot{c, s, path}}}
}

// An ownBot is built for one game, which counts as a try.
type ownBot struct {
	*Contest
	student ledger.Student
	path    string
}

func (b ownBot) Launch(ctx context.Context, hello protocol.Hello, limits results.Limits) (arena.Player, error) {
	if err := cmp.Or(b.isOpenTo(b.student), b.bench(b.student).allow(tries)); err != nil {
		return nil, err
	}
	field, remove, err := b.open(ctx, b.currentTerms().ladder.Settings, b.path, nil)
	context.AfterFunc(ctx, remove)
	if err != nil {
		return nil, errors.New("your bot cannot be started: try it again first")
	}
	return field.Entrants[0].Launcher.Launch(ctx, hello, limits)
}
