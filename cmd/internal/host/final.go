package host

// The final is an ordinary anonymous run of a field, in a folder of its own.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/alias"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
	"github.com/pigarena/pigarena/cmd/internal/host/queue"
	"github.com/pigarena/pigarena/results"
)

// The names in a final's folder.
const (
	recordFile = "final.db"
	reportFile = "report.html"
	rulesFile  = "rules.toml"
	fieldDir   = "field"
)

func (c *Contest) finalPath(final int, parts ...string) string {
	return c.path(append([]string{fmt.Sprint("final-", final)}, parts...)...)
}

// RunFinal starts one as a task. Earlier ones are kept.
func (c *Contest) RunFinal() error {
	if !c.currentTerms().isPast() {
		return refuse(Closed, "the final comes after the deadline: wait for that, or close the contest now")
	} else if c.unconfined != nil {
		return refuse(Closed, "%w", c.unconfined)
	}
	return c.startTask(FinalTask, func(ctx context.Context) error {
		if err := c.enterFinalists(ctx); err != nil {
			return err
		}
		return c.playFinal(ctx)
	})
}

// enterFinalists waits for the verdicts that decide which versions play.
func (c *Contest) enterFinalists(ctx context.Context) error {
	for ; ctx.Err() == nil; queue.Sleep(ctx, 200*time.Millisecond) {
		records, err := c.records()
		if err != nil {
			return err
		}
		var undecided []string
		for _, r := range records {
			if r.plan().rival != nil {
				c.queue.Forgive(r.ID)
				undecided, err = append(undecided, r.members[0].Listed.Name), cmp.Or(err, c.review(r.ID))
			}
		}
		if err != nil {
			return err
		} else if undecided != nil {
			stage := arena.Stage("judging the last submissions of " + contest.ListNames(undecided))
			c.progress(arena.Progress{Stage: stage})
			continue
		}
		finalists, final := finalistsOf(records), c.Facts().Done+1
		if finalists == nil {
			return errors.New("nobody has a submission that counts")
		}
		for _, r := range records {
			if r.deadline.After(time.Now()) && !r.Removed {
				c.note("%v has an extension that has not ended: run the final again after it", r.members[0].Listed)
			}
		}
		err = cmp.Or(os.RemoveAll(c.finalPath(final)), // of one that was stopped
			c.change(func(tx ledger.Change) error { return tx.SaveFinalists(final, finalists) }))
		if err != nil {
			return err
		}
		return c.changeFacts(func(f *ledger.Facts) { f.Running = final })
	}
	return context.Cause(ctx)
}

// layOut writes a final's field from the ledger, with a roster that has the names, ids and extensions as they are now.
// It returns that, in the order of the finalists.
func (c *Contest) layOut(final int) (finalists []ledger.Finalist, roster []course.Student, err error) {
	field := c.finalPath(final, fieldDir)
	finalists, err = c.ledger.Finalists(final)
	if err := cmp.Or(err, os.RemoveAll(field)); err != nil {
		return nil, nil, err
	}
	members := map[int64][]ledger.Student{} // of each team, as it was in this final
	for _, f := range finalists {
		s, err := c.ledger.Student(f.Student)
		if err != nil {
			return nil, nil, err
		}
		roster, members[f.Team] = append(roster, s.Listed), append(members[f.Team], s)
	}
	for i, f := range finalists {
		v, err := c.ledger.Version(f.Version)
		if err != nil {
			return nil, nil, err
		}
		parcel, err := c.parcelOf(v)
		if err == nil {
			err = parcel.Write(filepath.Join(field, folderOf(f.Team)))
		}
		if err != nil {
			return nil, nil, err
		}
		timing := course.Timing{HandedIn: v.Arrived}.At(deadlineOf(c.currentTerms(), members[f.Team]))
		roster[i].Bot = folderOf(f.Team)
		roster[i].Timing = course.Timing{Late: timing.Late, Delay: timing.Delay, OnTime: !timing.Late}
	}
	return finalists, roster, writeFile(filepath.Join(field, bots.RosterFile), course.EncodeRoster(roster))
}

func (c *Contest) finalSetup(final int) (_ contest.Setup, cleanUp func()) {
	var removals []func()
	setup := c.taskSetup()
	setup.Fields, setup.Key = []string{c.finalPath(final, fieldDir)}, c.finalPath(final, bots.KeyFile)
	setup.Cleanup = func(remove func()) { removals = append(removals, remove) }
	return setup, func() {
		for _, remove := range removals {
			remove()
		}
	}
}

// playFinal plays or resumes the one that is running, and grades it.
func (c *Contest) playFinal(ctx context.Context) error {
	final := c.Facts().Running
	setup, cleanUp := c.finalSetup(final)
	defer cleanUp()
	finalists, _, err := c.layOut(final)
	if err == nil {
		setup.Barred, err = c.tooSlow(finalists)
	}
	if err != nil {
		return err
	}
	path := c.finalPath(final, recordFile)
	if _, missing := os.Stat(path); missing == nil {
		setup.Fields = nil // they are where they were
		_, err = contest.Resume(ctx, path, setup)
	} else {
		err = c.playAnew(ctx, path, setup)
	}
	if err != nil {
		return err
	}
	// It is graded first, so that a restart does that too; but a rubric's mistake does not undo it.
	ungraded := c.grade(ctx, final, nil)
	if c.ctx.Err() != nil {
		return ungraded
	}
	if err := c.changeFacts(func(f *ledger.Facts) { f.Done, f.Running = final, 0 }); err != nil {
		return err
	}
	c.loadResults()
	return ungraded
}

// tooSlow returns the verdicts that a final would not repeat, since its trials have no time limit of their own.
func (c *Contest) tooSlow(finalists []ledger.Finalist) (map[string]*results.Fault, error) {
	barred := map[string]*results.Fault{}
	for _, f := range finalists {
		v, err := c.ledger.Version(f.Version)
		if err != nil {
			return nil, err
		} else if why := v.Notice; !v.CanPlay && why.Fault == results.OutOfTime {
			barred[folderOf(f.Team)] = &results.Fault{Kind: results.Timeout, Message: why.Message, Advice: why.Fix}
		}
	}
	return barred, nil
}

// playAnew adds house bots, one at a time, for as long as too few of the teams' can play to fill a table.
func (c *Contest) playAnew(ctx context.Context, path string, setup contest.Setup) error {
	key, settings := alias.New(), c.currentTerms().final
	key.Secret = c.key.Secret // so that the pseudonyms are the ladder's
	err := key.Save(setup.Key)
	config := contest.Config{Setup: setup, Settings: settings, Edition: settings.Edition, Out: path, Anonymous: true,
		Program: c.options.Program}
	if err == nil {
		_, err = contest.Run(ctx, config)
	}
	for _, name := range slices.Backward(usualLandmarks(settings.Rules)) { // the weakest first
		if errors.Is(err, arena.ErrTooFewBots) || errors.Is(err, results.ErrSmallField) {
			config.Bots = append(config.Bots, bots.Spec{House: name})
			_, err = contest.Run(ctx, config)
		}
	}
	return err
}
