// Package host runs a contest over weeks: it takes in and judges submissions, keeps the ladder, and plays and grades
// the final. It knows no HTTP. docs/hosting.md lists what is in a contest's folder.
//
// All that matters is in the ledger. What is in memory is derived from it again after a restart, so no step needs
// to be undone or remembered.
package host

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/alias"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/host/ladder"
	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
	"github.com/pigarena/pigarena/cmd/internal/host/queue"
	"github.com/pigarena/pigarena/cmd/internal/whole"
)

// The names in a contest's folder.
const (
	ConfigFile       = "contest.toml"
	announcementFile = "announcement.md"
	ledgerFile       = "contest.db"
	ladderDir        = "ladder"
	// scratchDir is emptied at each start.
	scratchDir = ".work"
)

// The kinds of refusal that this package adds to contest.Invalid.
const (
	Unknown  contest.Code = "unknown" // also for what exists, but is somebody else's
	Closed   contest.Code = "closed"
	TooLarge contest.Code = "too large"
	TooOften contest.Code = "too often"
	DiskFull contest.Code = "disk full"
)

func refuse(code contest.Code, format string, args ...any) error {
	return contest.Refuse(code, "", format, args...)
}

// Options are for whoever owns the machine, and last until a restart.
type Options struct {
	// Setup has no bots. Its events are told only of the machine's trouble. Any Sandbox but off is required.
	contest.Setup
	Dir     string
	Program string // as in store.Header
	// ReadConfig reads a file such as the ConfigFile.
	ReadConfig func(path string) (Config, error)
}

// A Contest is safe for concurrent use.
type Contest struct {
	options Options
	lock    *flock.Flock
	ledger  *ledger.Ledger
	queue   *queue.Queue
	ladder  *ladder.Ladder
	key     *alias.Key
	// unconfined is why no entry can be taken on this machine, if that is so.
	unconfined error

	ctx  context.Context // of all work in the background
	stop context.CancelFunc
	work sync.WaitGroup

	// These keep steps apart that end with a change under mu.
	editing, publishing, changingFacts sync.Mutex

	mu                sync.Mutex
	revision          int64 // rises with whatever the front page shows
	facts             ledger.Facts
	terms             *terms
	misread           error // why the config on the disk is not the one in force
	teams             map[int64]*teamState
	benches           map[int64]*bench // by student
	standing          *standing
	moments           []ledger.Moment
	noted             map[int64]Row // by version
	task              Task
	stopTask          context.CancelFunc
	alike             *Alike
	result, published *finalResult // result is the latest final that is done
}

// Open carries on with the contest in a folder, or begins one there.
func Open(ctx context.Context, options Options) (_ *Contest, err error) {
	if options.Dir, err = filepath.Abs(options.Dir); err != nil {
		return nil, err
	}
	if options.Sandbox != bots.SandboxOff {
		options.Sandbox = bots.SandboxRequire
	}
	options.Secrets, options.Cleanup, options.BuildAfresh = append(options.Secrets, options.Dir), nil, true
	c := &Contest{options: options, teams: map[int64]*teamState{}, benches: map[int64]*bench{}}
	c.revision = time.Now().UnixNano() // so that no browser takes an earlier process's for it
	c.ctx, c.stop = context.WithCancel(ctx)
	for _, step := range []func() error{c.claimFolder, c.load, c.trySandbox, c.start} {
		if err := step(); err != nil {
			return nil, errors.Join(err, c.Close())
		}
	}
	return c, nil
}

func (c *Contest) path(parts ...string) string {
	return filepath.Join(c.options.Dir, filepath.Join(parts...))
}

func (c *Contest) claimFolder() error {
	if err := os.MkdirAll(c.options.Dir, 0o700); err != nil {
		return refuse(contest.Invalid, "cannot make the contest's folder: %w", err)
	}
	c.lock = flock.New(c.path(".lock"))
	if isFree, err := c.lock.TryLock(); err != nil {
		return refuse(contest.Invalid, "cannot write in the contest's folder: %w", err)
	} else if !isFree {
		return refuse(contest.Invalid, "%s is being hosted already: stop that first", c.options.Dir)
	}
	if _, err := os.Lstat(c.path(ConfigFile)); errors.Is(err, fs.ErrNotExist) {
		if err := writeFile(c.path(ConfigFile), firstConfig); err != nil {
			return err
		}
	}
	return cmp.Or(os.RemoveAll(c.path(scratchDir)), os.MkdirAll(c.path(scratchDir), 0o700),
		os.MkdirAll(c.path(ladderDir), 0o700))
}

func (c *Contest) load() error {
	config, err := c.options.ReadConfig(c.path(ConfigFile))
	if err != nil {
		return contest.AsInvalid(err)
	}
	if c.ledger, err = ledger.Open(c.ctx, c.path(ledgerFile)); err != nil {
		return contest.AsInvalid(err)
	}
	if c.facts, err = c.ledger.Facts(); errors.Is(err, ledger.ErrNone) {
		err = c.changeFacts(func(f *ledger.Facts) {
			f.FinalSeed, f.LadderSeed = cmp.Or(config.Settings.Seed, contest.NewSeed()), contest.NewSeed()
			f.AliasSecret, f.RulesSalt, f.ClassCode = rand.Text(), rand.Text(), newClassCode()
			f.InstructorLink, f.InstructorSession = rand.Text(), rand.Text()
		})
	}
	if err != nil {
		return err
	}
	c.key = alias.New()
	c.key.Secret = c.facts.AliasSecret
	if c.terms, err = c.newTerms(config); err != nil {
		return err
	}
	c.moments, err = c.ledger.Moments()
	return err
}

// trySandbox opens something that is no bot, as only the sandbox's answer matters.
func (c *Contest) trySandbox() error {
	_, remove, err := c.open(c.ctx, c.terms.ladder.Settings, c.path(scratchDir), nil)
	if remove(); errors.Is(err, bots.ErrUnconfined) {
		c.unconfined, err = err, nil
	}
	return err
}

// Unconfined returns why this machine takes no entries, or nil.
func (c *Contest) Unconfined() error { return c.unconfined }

func (c *Contest) start() error {
	c.queue = queue.New(cmp.Or(c.options.Workers, runtime.GOMAXPROCS(0)), c.terms.Quota.CPU)
	c.ladder = ladder.Open(ladder.Options{Setup: c.options.Setup, Path: c.path(ladderDir, "ladder.db"),
		Program: c.options.Program, Publish: c.publish, Saved: c.saveLadderRoster}, c.terms.ladder)
	c.loadResults()
	if err := cmp.Or(c.ladder.Announce(), c.reviewAll()); err != nil {
		return err
	}
	c.work.Go(func() { c.ladder.Run(c.ctx) })
	c.work.Go(c.watchConfig)
	if c.Facts().Running > 0 {
		return c.startTask(FinalTask, c.playFinal)
	}
	return nil
}

// Close stops all work. What was under way is taken up again by the next Open.
func (c *Contest) Close() (err error) {
	c.mu.Lock() // so that no work begins from here on
	c.stop()
	c.mu.Unlock()
	c.work.Wait()
	if c.ledger != nil {
		err = c.ledger.Close()
	}
	if c.lock != nil {
		err = cmp.Or(err, c.lock.Close())
	}
	return err
}

// begin starts work in the background, unless the contest is closing. The caller holds mu.
func (c *Contest) begin(work func()) {
	if c.ctx.Err() == nil {
		c.work.Go(work)
	}
}

// Facts returns the contest's secrets and progress, which are the instructor's alone.
func (c *Contest) Facts() ledger.Facts {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.facts
}

func (c *Contest) changeFacts(edit func(*ledger.Facts)) error {
	c.changingFacts.Lock()
	defer c.changingFacts.Unlock()
	facts := c.Facts()
	if edit(&facts); facts == c.Facts() {
		return nil
	}
	if err := c.change(func(tx ledger.Change) error { return tx.SaveFacts(facts) }); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.facts = facts
	c.revision++
	return nil
}

// change words the ledger's errors for people.
func (c *Contest) change(do func(ledger.Change) error) error {
	err := c.ledger.Change(do)
	if ledger.IsFull(err) {
		c.options.Remark("", "cannot write %s, so nothing is being taken in: is the disk full? (%v)", ledgerFile, err)
		return refuse(DiskFull, "that was not stored, as the server's disk is full: tell the instructor, and try again")
	}
	return known(err)
}

func known(err error) error {
	if errors.Is(err, ledger.ErrNone) {
		return ErrUnknown
	}
	return err
}

// ErrUnknown refuses a secret or an id that leads to nothing.
var ErrUnknown = refuse(Unknown, "there is no such thing here")

// writeFile replaces a file whole or not at all.
func writeFile(path string, content []byte) error {
	if err := whole.Replace(path, whole.Bytes(content)); err != nil {
		return fmt.Errorf("%s was not saved: %w", filepath.Base(path), err)
	}
	return nil
}
