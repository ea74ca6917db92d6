package host

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/host/ladder"
	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
	"github.com/pigarena/pigarena/cmd/internal/rubric"
	"github.com/pigarena/pigarena/cmd/internal/textfile"
	"github.com/pigarena/pigarena/cmd/internal/web"
	"github.com/pigarena/pigarena/results"
)

//go:embed contest.toml
var firstConfig []byte

const (
	maxAnnouncement = 64 << 10
	// A bot's time in the final, unless the config says, and at most in one run of the ladder.
	finalBudget, ladderBudget = 30 * time.Minute, 5 * time.Minute
)

// A Config is what the ConfigFile says.
type Config struct {
	Title    string
	Deadline time.Time // or the zero time
	// Settings have a Seed only if the file gives the final's, and a Scoring only if it gives that.
	Settings    results.Settings
	FinalRules  *pig.Rules // if set, are kept secret until the final is published
	LadderGames int
	Landmarks   []string // house bots; nil for the usual ones
	// Rubric suits the final's rules.
	Rubric              rubric.Rubric
	Points, LatePenalty float64
	Quota               Quota
	Files               []string          // the rules files that it names
	Written             map[string]string // its values as text, by key
}

// A Quota binds each student.
type Quota struct {
	Upload, Storage int64         // in bytes, unpacked
	Tries           int           // in an hour, and as many submissions
	CPU             time.Duration // in an hour, for both
}

// DefaultConfig returns that of a file which gives only the settings.
func DefaultConfig(settings results.Settings) Config {
	return Config{Title: "Pig contest", Settings: settings, LadderGames: 200, Rubric: rubric.Default(settings),
		Points: 100, Quota: Quota{Upload: 2 << 20, Storage: 50 << 20, Tries: 120, CPU: 10 * time.Minute}}
}

// terms are a config with all that follows from it. They never change.
type terms struct {
	Config
	announcement string // in Markdown
	ladder       ladder.Terms
	final        results.Settings
	id           string // is the same as long as verdicts hold
	examiner     *web.Examiner
	stamp        string // of the files that were read
}

func (c *Contest) currentTerms() *terms {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.terms
}

func (c *Contest) newTerms(config Config) (_ *terms, err error) {
	t, facts := &terms{Config: config, examiner: new(web.Examiner), stamp: c.stamp(config)}, c.Facts()
	if seed := config.Settings.Seed; seed != "" && seed != facts.FinalSeed {
		return nil, refuse(contest.Invalid, "%s gives another seed than the one that this contest has committed to: "+
			"leave it out", ConfigFile)
	}
	if t.announcement, err = textfile.Read(c.path(announcementFile), maxAnnouncement); errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	s := config.Settings
	if c.options.Hub == nil { // workers keep no budget
		s.Limits.Budget = cmp.Or(s.Limits.Budget, finalBudget)
	} else if s.Limits.Budget > 0 {
		return nil, refuse(contest.Invalid, "time-budget cannot bind a hub's workers: leave it out")
	}
	var unfit error
	t.final, unfit = finalSettings(s, config.FinalRules, facts)
	s.Seed, s.Scoring, s.Games = facts.LadderSeed, arena.BestScoring(s), config.LadderGames
	s.Limits.Budget = min(s.Limits.Budget, ladderBudget)
	t.ladder = ladder.Terms{Settings: s, Landmarks: config.Landmarks}
	if config.Landmarks == nil {
		t.ladder.Landmarks = usualLandmarks(s.Rules)
	}
	t.id = fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, s.Rules, s.Rules.Meaning(), s.Limits, s.Edition)))
	return t, contest.AsInvalid(cmp.Or(err, unfit, s.Validate(), checkLandmarks(t.ladder)))
}

func finalSettings(s results.Settings, secret *pig.Rules, facts ledger.Facts) (results.Settings, error) {
	if s.Seed = facts.FinalSeed; secret != nil {
		rules, err := pig.ParseRules(sealedText(*secret, facts))
		if err != nil {
			return s, err
		}
		s.Rules = rules
		s = s.InEdition(s.Edition).InLeastEdition()
	}
	s.Scoring = cmp.Or(s.Scoring, arena.BestScoring(s))
	if err := solver.Covers(s.Rules); err != nil && s.Scoring == results.Exact {
		return s, fmt.Errorf("exact scoring needs the solver, but %w: leave scoring out", err)
	}
	return s, s.Validate()
}

// sealedText is what the published hash is of. Without the salt, short rules could be guessed and tried against it.
func sealedText(rules pig.Rules, facts ledger.Facts) string {
	return "# " + facts.RulesSalt + "\n" + rules.House.Text()
}

// usualLandmarks can fill a table. The first anchors old ratings.
func usualLandmarks(rules pig.Rules) []string {
	plain := max(2, rules.BreakEven())
	names := []string{"hard", "keep-pace", fmt.Sprint("hold:", plain), fmt.Sprint("hold:", plain/2),
		"four-turns", "easy"}
	return names[:max(4, rules.Players)]
}

func checkLandmarks(t ladder.Terms) error {
	for i, name := range t.Landmarks {
		if _, err := bots.House(name); err != nil {
			return fmt.Errorf("the ladder's bots must be house bots, and %w", err)
		} else if err := solver.Covers(t.Settings.Rules); err != nil && name == "optimal" {
			return fmt.Errorf("the bot optimal needs the solver, but %w: use hard", err)
		} else if slices.Contains(t.Landmarks[:i], name) {
			return fmt.Errorf("bots has %s twice: keep one", name)
		}
	}
	return nil
}

// stamp changes when one of a config's files does.
func (c *Contest) stamp(config Config) (stamp string) {
	for _, path := range append([]string{c.path(ConfigFile), c.path(announcementFile)}, config.Files...) {
		if info, err := os.Stat(path); err == nil {
			stamp += fmt.Sprint(path, info.ModTime().UnixNano(), info.Size())
		}
	}
	return stamp
}

// watchConfig follows edits by hand. A config with a mistake leaves the last good one in force.
func (c *Contest) watchConfig() {
	for ticks := time.Tick(time.Second); ; {
		select {
		case <-c.ctx.Done():
			return
		case <-ticks:
		}
		c.editing.Lock()
		c.mu.Lock()
		t, before := c.terms, c.misread
		c.mu.Unlock()
		if before != nil || c.stamp(t.Config) != t.stamp { // a mistake may lie in a file that t does not know
			if err := c.reload(); err != nil && fmt.Sprint(err) != fmt.Sprint(before) {
				c.options.Remark("", "the settings stay as they were, as %v", err)
			}
		}
		c.editing.Unlock()
	}
}

// reload puts the files in force. The caller holds editing.
func (c *Contest) reload() error {
	old := c.currentTerms()
	stamp := c.stamp(old.Config) // first, so that an edit during the reading shows next time
	config, err := c.options.ReadConfig(c.path(ConfigFile))
	var t *terms
	if err == nil {
		t, err = c.newTerms(config)
	}
	c.mu.Lock()
	if c.misread = err; err == nil {
		if slices.Equal(t.Files, old.Files) {
			t.stamp = stamp
		}
		if t.id == old.id {
			t.examiner = old.examiner
		}
		c.terms = t
		c.ladder.SetTerms(t.ladder)
		c.revision++
	}
	c.mu.Unlock()
	if err != nil {
		return err
	}
	c.queue.Allow(t.Quota.CPU)
	return c.reviewAll()
}
